#include "formats/wgsl/expressions.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "formats/wgsl/textures.hpp"
#include "ir/diagnostics.hpp"
#include "ir/op_table.hpp"

namespace spvlower::wgsl {
namespace {

using enum Expression::Form;

enum class Signedness : uint8_t { kAny, kSigned, kUnsigned };

struct Pattern {
  std::string_view text;
  Signedness signedness = Signedness::kAny;
};

Pattern find_pattern(Op op) {
  switch (op) {
#define WGSL(name, signedness, text) \
  case Op::name: return {text, Signedness::k##signedness};
#include "formats/wgsl/operations.def"
#undef WGSL
    default: return {};
  }
}

// Pipeline creation fails if an override's expression overflows a shift or divides by zero, even
// where the shader does not use the result.
Pattern find_pattern(const Node& instruction) {
  Pattern pattern = find_pattern(instruction.op);
  if (!instruction.has(kSpecOp) || !instruction.type->is_scalar()) return pattern;
  if (instruction.op == Op::ShiftLeftLogical)
    return {"$0 * (1u << (#1 & 31u))", Signedness::kUnsigned};
  if (instruction.operands().back()->has(kKnown)) return pattern;
  if (pattern.text == "$0 >> #1") pattern.text = "$0 >> (#1 & 31u)";
  if (pattern.text == "$0 / $1") pattern.text = "$0 / select($1, 1, $1 == 0)";
  if (pattern.text == "$0 % $1") pattern.text = "$0 % select($1, 1, $1 == 0)";
  return pattern;
}

Expression::Form get_form(std::string_view pattern) {
  if (pattern == "$0 < $1") return kLessThan;
  const bool is_call = pattern.starts_with("$T") || (pattern[0] >= 'a' && pattern[0] <= 'z');
  return is_call || pattern.ends_with(']') ? kPrimary : kOperator;
}

// Decimal if that converts back exactly even by way of a double, as parsers do it.
std::string format_float(double magnitude, uint32_t width) {
  std::array<char, 32> buffer{};
  char* const start = buffer.data();
  char* const limit = start + buffer.size();
  if (width == 16) return std::string(start, std::to_chars(start, limit, magnitude).ptr) + "h";
  const auto single = static_cast<float>(magnitude);
  char* end = std::to_chars(start, limit, single).ptr;
  const bool is_ordinary = single == 0 || (single > 1e-20F && single < 1e20F);
  if (is_ordinary) return std::string(start, end) + "f";
  end = std::to_chars(start, limit, magnitude, std::chars_format::hex).ptr;
  return concat("0x", std::string_view(start, end), "f");
}

std::string_view get_component_name(uint64_t index) {
  return std::string_view("xyzw").substr(index, 1);
}

}  // namespace

Expression format_scalar(const Type& type, uint64_t bits, bool is_signed) {
  if (type.is_bool()) return {bits != 0 ? "true" : "false"};
  if (type.is_float()) {
    const double value = float_value(type.width, bits);
    const std::string digits = format_float(std::abs(value), type.width);
    return std::signbit(value) ? Expression{"-" + digits, kOperator} : Expression{digits};
  }
  if (!is_signed) return {(bits < 4096 ? concat(bits) : hex(bits)) + "u"};
  const int64_t value = sign_extend(bits, 32);
  if (value == INT32_MIN) return {concat("i32(", value, ")")};
  return {concat(value, "i"), value < 0 ? kOperator : kPrimary};
}

bool repeats_operands(const Node& instruction) {
  if (instruction.op == Op::VectorShuffle) return instruction.operand(0) != instruction.operand(1);
  if (instruction.op == Op::AtomicCompareExchange || is_image_instruction(instruction.op))
    return true;
  const std::string_view pattern = find_pattern(instruction.op).text;
  return pattern.find("$0") != pattern.rfind("$0");
}

Expression convert_signedness(Expression expression, bool is_signed, const Type* type) {
  if (!type->is_int() || type->is_signed == is_signed) return expression;
  return {concat(TypeWriter::format_integer_type(type, type->is_signed), "(",
                 expression.as_argument(), ")")};
}

Expression ExpressionWriter::format_use(const Node* value) {
  const std::string& name = state_.get_name(value);
  if (name.empty()) return format_definition(*value);
  if (value->op == Op::FunctionParameter && value->type->is_pointer())
    return {"*" + name, kOperator};
  return {name};
}

Expression ExpressionWriter::format_use(const Node* value, bool is_signed) {
  const auto is_inlined_conversion = [&](const Node* node) {
    return node->op == Op::Bitcast && node->operand(0)->type->same_shape(node->type) &&
           state_.get_name(node).empty();
  };
  if (!value->type->is_int()) return format_use(value);
  while (is_inlined_conversion(value)) value = value->operand(0);
  if (value->has(kKnown)) return format_constant(*value, is_signed);
  if (value->type->is_signed == is_signed) return format_use(value);
  return {concat(TypeWriter::format_integer_type(value->type, is_signed), "(",
                 format_use(value).as_argument(), ")")};
}

std::string ExpressionWriter::format_zero(const Type* type, const Node& user) {
  return state_.types.format_type(type, user) + "()";
}

Expression ExpressionWriter::format_constant(const Node& constant, bool is_signed) {
  const Type* type = constant.type;
  const std::string type_name = state_.types.format_type(type, constant);
  if (type->is_scalar()) return format_scalar(*type, constant.constant_value(), is_signed);
  if (!type->is_vector()) return format_call(type_name, constant.operands());
  std::string text = type->is_int() ? TypeWriter::format_integer_type(type, is_signed) : type_name;
  const size_t count = constant.has(kSplat) ? 1 : constant.operand_count;
  for (size_t index = 0; index < count; ++index) {
    text += index == 0 ? "(" : ", ";
    text += format_scalar(*type, constant.operand(index)->constant_value(), is_signed).text;
  }
  return {text + ")"};
}

Expression ExpressionWriter::format_call(std::string callee, Operands arguments) {
  callee += '(';
  for (const Node* const& argument : arguments) {
    if (callee.back() != '(') callee += ", ";
    if (!argument->type->is_pointer()) {
      callee += format_use(argument).as_argument();
    } else {
      callee += argument->op == Op::Variable ? "&" : "";
      callee += state_.get_name(argument);
    }
  }
  return {callee + ")"};
}

std::string ExpressionWriter::format_path(std::string base, const Type* type, Operands indexes) {
  for (const Node* index : indexes) {
    const bool is_constant = index->op == Op::Literal || index->has(kKnown);
    const uint64_t position = is_constant ? index->constant_value() : 0;
    if (type->is_struct()) {
      base += "." + state_.types.get_member_name(type, position);
    } else if (is_constant && type->is_vector()) {
      base += concat(".", get_component_name(position));
    } else {
      base += concat("[", is_constant ? concat(position) : format_use(index).as_argument(), "]");
    }
    type = type->element_type(position);
  }
  return base;
}

Expression ExpressionWriter::format_reference(const Node& pointer) {
  SmallVector<const Node*> chains;
  const Node* root = &pointer;
  for (; is_pointer_derivation(*root); root = root->operand(0)) chains.push_back(root);
  if (root->op == Op::ImageTexelPointer)
    cannot_lower(state_.module, *root, "WGSL has no image atomics");
  if (root->op != Op::Variable && root->op != Op::FunctionParameter)
    cannot_lower(state_.module, *root, "WGSL has no variable pointers");
  std::string text = format_use(root).as_operand();
  for (; !chains.empty(); chains.pop_back()) {
    const Node& chain = *chains.back();
    text =
        format_path(std::move(text), chain.operand(0)->type->element, chain.operands().subspan(1));
  }
  return {text};
}

Expression ExpressionWriter::format_load(const Node& load) {
  Expression reference = format_use(load.operand(0));
  if (is_workgroup_uniform_load(load))
    return {concat("workgroupUniformLoad(&", reference.text, ")")};
  if (!state_.uses.get_use(load.operand(0)).is_atomic) return reference;
  return {concat("atomicLoad(&", reference.text, ")")};
}

Expression ExpressionWriter::format_shuffle(const Node& shuffle) {
  const uint32_t first_count = shuffle.operand(0)->type->component_count;
  // Runs of components from one operand, as swizzles.
  std::vector<std::string> swizzles;
  const Node* previous = nullptr;
  for (const Node* selector : shuffle.operands().subspan(2)) {
    const uint64_t index = selector->constant_value() == ~0U ? 0 : selector->constant_value();
    const Node* source = shuffle.operand(index < first_count ? 0 : 1);
    if (std::exchange(previous, source) != source)
      swizzles.push_back(format_use(source).as_operand() + ".");
    swizzles.back() += get_component_name(index < first_count ? index : index - first_count);
  }
  if (swizzles.size() == 1) return {swizzles[0]};
  std::string text = state_.types.format_type(shuffle.type, shuffle);
  for (const std::string& swizzle : swizzles)
    text += (&swizzle == swizzles.data() ? "(" : ", ") + swizzle;
  return {text + ")"};
}

Expression ExpressionWriter::format_bitcast(const Node& instruction) {
  const Node* source = instruction.operand(0);
  if (source->type->same_shape(instruction.type))
    return format_use(source, instruction.type->is_signed);
  return {concat("bitcast<", state_.types.format_type(instruction.type, instruction), ">(",
                 format_use(source).as_argument(), ")")};
}

Expression ExpressionWriter::format_pattern(const Node& instruction) {
  const auto [pattern, signedness] = find_pattern(instruction);
  if (pattern.empty()) cannot_lower(state_.module, instruction, "WGSL has no such operation");
  if (pattern.starts_with("subgroup") || pattern.starts_with("quad"))
    state_.extensions.insert("subgroups");
  state_.uses_derivatives |= instruction.op >= Op::DPdx && instruction.op <= Op::FwidthCoarse;

  const Type* model = instruction.type;
  if (instruction.op == Op::AtomicStore) model = instruction.operand(3)->type;
  if (instruction.op == Op::IEqual || instruction.op == Op::INotEqual)
    model = instruction.operand(0)->type;
  const bool is_signed =
      signedness == Signedness::kAny ? model->is_signed : signedness == Signedness::kSigned;

  std::string text;
  for (size_t index = 0; index < pattern.size(); ++index) {
    const char marker = pattern[index];
    if (marker != '$' && marker != '#' && marker != '@') {
      text += marker;
      continue;
    }
    const char code = pattern[++index];
    if (code == 'T') {
      text += instruction.type->is_int()
                  ? TypeWriter::format_integer_type(instruction.type, is_signed)
                  : state_.types.format_type(instruction.type, instruction);
    } else if (code == 'G') {
      text += std::array{"", "Inclusive", "Exclusive"}.at(instruction.literal(1));
    } else if (code == 'Q') {
      text += std::array{"X", "Y", "Diagonal"}.at(instruction.literal(2));
    } else {
      const Expression operand = format_use(instruction.operand(static_cast<size_t>(code - '0')),
                                            marker == '$' ? is_signed : marker == '@');
      const bool is_argument = (text.ends_with('(') || text.ends_with(", ")) &&
                               (pattern[index + 1] == ',' || pattern[index + 1] == ')');
      text += is_argument ? operand.as_argument() : operand.as_operand();
    }
  }
  return convert_signedness({text, get_form(pattern)}, is_signed, instruction.type);
}

Expression ExpressionWriter::format_definition(const Node& value) {
  if (value.has(kKnown)) return format_constant(value, value.type->is_signed);
  if (value.type->is_pointer()) return format_reference(value);
  switch (value.op) {
    case Op::Undef:
    case Op::ConstantNull: return {format_zero(value.type, value)};
    case Op::ConstantComposite:
    case Op::SpecConstantComposite:
    case Op::CompositeConstruct:
      return format_call(state_.types.format_type(value.type, value), value.operands());
    case Op::CompositeExtract:
      return {format_path(format_use(value.operand(0)).as_operand(), value.operand(0)->type,
                          value.operands().subspan(1))};
    case Op::VectorShuffle: return format_shuffle(value);
    case Op::CopyObject: return format_use(value.operand(0));
    case Op::Bitcast: return format_bitcast(value);
    case Op::Load: return format_load(value);
    case Op::FunctionCall:
      return format_call(state_.get_name(value.operand(0)), value.operands().subspan(1));
    case Op::ArrayLength: {
      const Node* block = value.operand(0);
      const std::string array =
          format_path(format_use(block).text, block->type->element, value.operands().subspan(1));
      return convert_signedness({concat("arrayLength(&", array, ")")}, false, value.type);
    }
    default:
      return is_image_instruction(value.op) ? format_image_instruction(state_, *this, value)
                                            : format_pattern(value);
  }
}

}  // namespace spvlower::wgsl
