#pragma once

#include <string>

#include "ir/op_table.hpp"
#include "ir/printer.hpp"
#include "ir/type_rules.hpp"
#include "support/text.hpp"

namespace spvlower {

inline bool is_opaque(const Type* type) { return (type->type_flags & kHasOpaque) != 0; }
inline bool is_integer_scalar(const Type* type) { return type->is_int() && type->is_scalar(); }

// The assertions that type rules are made of. Each returns whether it holds, and otherwise records
// the error, so a rule is a chain of `&&`.
class TypeChecker {
 public:
  explicit TypeChecker(const Node& instruction) : node(instruction), result(instruction.type) {}

  const Node& node;
  Type* const result;
  std::string error;

  Type* get_type(size_t position) const { return node.operand(position)->type; }

  template <class... Arguments>
  SPVLOWER_OUT_OF_LINE bool report(const Arguments&... arguments) {
    error = concat(arguments...);
    return false;
  }
  bool expect_result(bool condition, const char* expected) {
    return condition || report(describe_result_mismatch(node, expected));
  }
  bool expect_result_type(const Type* expected) {
    return result == expected || report(describe_result_mismatch(node, print_type(expected)));
  }
  bool expect_operand(size_t position, bool condition, const char* expected) {
    return condition || report(describe_operand_mismatch(node, position, expected));
  }
  bool expect_type(size_t position, const Type* expected) {
    return get_type(position) == expected || report_type(position, "", expected);
  }
  bool expect_integer_scalar(size_t position) {
    return expect_operand(position, is_integer_scalar(get_type(position)), "an integer scalar");
  }
  bool expect_operand_count(size_t expected) {
    return node.operand_count == expected ||
           report("it has ", node.operand_count, " operands; expected ", expected);
  }
  // The operands from `first` up to `end` have type `expected`, but for signedness.
  bool expect_shape(const Type* expected, size_t first, size_t end) {
    for (size_t position = first; position < end; ++position) {
      if (!get_type(position)->same_shape(expected)) return report_type(position, "", expected);
    }
    return true;
  }
  bool expect_shape(const Type* expected) { return expect_shape(expected, 0, node.operand_count); }

  SPVLOWER_OUT_OF_LINE bool report_type(size_t position, const char* prefix, const Type* expected) {
    std::string name = print_type(expected);
    if (name == print_type(get_type(position))) name += " of another declaration or layout";
    return report(describe_operand_mismatch(node, position, prefix + name));
  }
};

// type_rules_arithmetic.cpp: every signature of a pure operation but Signature::kStructural.
bool check_arithmetic_types(TypeChecker& checker);
// The second result of Modf or Frexp, whether it is returned or stored.
bool check_second_result_type(TypeChecker& checker, const Type* second);

// type_rules_structural.cpp
bool check_structural_types(TypeChecker& checker);
bool check_constituent_types(TypeChecker& checker);

}  // namespace spvlower
