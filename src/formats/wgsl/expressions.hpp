#pragma once

#include "formats/wgsl/module_state.hpp"

namespace spvlower::wgsl {

struct Expression {
  enum class Form : uint8_t {
    kPrimary,
    kOperator,
    kLessThan,  // In an argument list, `a < b, c > d` would be parsed as a template.
  };

  std::string text;
  Form form = Form::kPrimary;

  // For use beside an operator, or before a member access or an index.
  std::string as_operand() const { return form == Form::kPrimary ? text : "(" + text + ")"; }
  std::string as_argument() const { return form == Form::kLessThan ? as_operand() : text; }
};

// A literal of the scalar type, or of a component of the vector type. A float must be finite.
Expression format_scalar(const Type& type, uint64_t bits, bool is_signed);

// Whether the instruction's expression repeats its operands, so that they need names.
bool repeats_operands(const Node& instruction);

// The text of values. A pointer is printed as a reference to its memory.
class ExpressionWriter {
 public:
  explicit ExpressionWriter(ModuleState& state) : state_(state) {}

  // The value's name if it has one, else its definition.
  Expression format_use(const Node* value);
  // The same, converted if it is an integer of the other signedness.
  Expression format_use(const Node* value, bool is_signed);
  Expression format_definition(const Node& value);

  std::string format_zero(const Type* type, const Node& user);
  // `base` followed by the member accesses and indexes that lead into a value of `type`.
  std::string format_path(std::string base, const Type* type, Operands indexes);

 private:
  Expression format_constant(const Node& constant, bool is_signed);
  Expression format_pattern(const Node& instruction);
  Expression format_bitcast(const Node& instruction);
  Expression format_reference(const Node& pointer);
  Expression format_load(const Node& load);
  Expression format_shuffle(const Node& shuffle);
  Expression format_call(std::string callee, Operands arguments);

  ModuleState& state_;
};

// Converts an integer expression of the shape of `type` from `is_signed` to the type's signedness.
Expression convert_signedness(Expression expression, bool is_signed, const Type* type);

}  // namespace spvlower::wgsl
