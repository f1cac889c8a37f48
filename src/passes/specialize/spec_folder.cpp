#include "passes/specialize/spec_folder.hpp"

#include <cmath>

#include "ir/evaluate.hpp"
#include "ir/op_table.hpp"

namespace spvlower {
namespace {

// An OpConstantComposite has no specialization constant among its elements, at any depth.
bool is_fixed_constant(const Node* value) {
  return value->op == Op::Constant || value->op == Op::ConstantComposite ||
         value->op == Op::ConstantNull || value->op == Op::Undef;
}

// Types are updated after the constants, so an array's length may still be a replaced node.
uint64_t get_specialized_element_count(const Type& type) {
  if (type.op != Op::TypeArray) return type.element_count();
  const Node* length = resolve_replacement(type.operand(1));
  return length->has(kKnown) ? length->constant_value() : 0;
}

uint64_t get_sign_bit(uint32_t width) { return uint64_t{1} << (width - 1); }

// Zero of the same sign for a subnormal number.
uint64_t flush_subnormal(uint64_t bits, uint32_t width) {
  const uint64_t exponent_mask = float_bits(width, INFINITY);
  return (bits & exponent_mask) == 0 ? bits & get_sign_bit(width) : bits;
}

uint64_t quantize_to_half(uint64_t bits) {
  return widen_half(flush_subnormal(double_to_half(float_value(32, bits)), 16));
}

}  // namespace

Value SpecFolder::fold(const Node& expression) {
  switch (expression.op) {
    case Op::SpecConstantComposite: return make_composite(expression.type, expression.operands());
    case Op::CompositeExtract: return fold_extract(expression);
    case Op::CompositeInsert: return fold_insert(expression);
    case Op::VectorShuffle: return fold_shuffle(expression);
    case Op::Select:
      if (const Node* condition = expression.operand(0);
          condition->has(kSplat) || condition->op == Op::Undef) {
        return expression.operand(condition->equals(1) ? 1 : 2);
      }
      [[fallthrough]];
    default: return fold_componentwise(expression);
  }
}

Value SpecFolder::make_composite(Type* type, Operands elements) {
  const bool is_constant = std::ranges::all_of(
      elements, [](Value element) { return element != nullptr && is_fixed_constant(element); });
  return is_constant ? module_.constant_composite(type, elements) : nullptr;
}

// Null if the element is not a value of its own. An undefined element is zero.
Value SpecFolder::find_element(Value composite, uint32_t index) {
  const Type& type = *composite->type;
  if (index >= get_specialized_element_count(type)) return nullptr;
  if (composite->op == Op::ConstantNull || composite->op == Op::Undef)
    return module_.null(type.element_type(index));
  const bool lists_elements =
      composite->op == Op::ConstantComposite || composite->op == Op::SpecConstantComposite;
  if (!lists_elements || index >= composite->operand_count) return nullptr;
  Value element = resolve_replacement(composite->operand(index));
  return element->op == Op::Undef ? module_.null(element->type) : element;
}

Value SpecFolder::fold_extract(const Node& extract) {
  Value value = extract.operand(0);
  for (size_t index = 1; index < extract.operand_count && value != nullptr; ++index)
    value = find_element(value, extract.literal(index));
  return value;
}

Value SpecFolder::fold_insert(const Node& insert) {
  constexpr uint64_t kMaxConstituents = 65532;  // What one OpConstantComposite can hold.
  Values composites{insert.operand(1)};         // From the outermost to the replaced element.
  for (size_t index = 2; index < insert.operand_count; ++index) {
    if (composites.push_back(find_element(composites.back(), insert.literal(index))) == nullptr)
      return nullptr;
  }
  Value value = insert.operand(0);
  for (size_t level = composites.size() - 1; level-- > 0 && value != nullptr;) {
    const uint64_t count = get_specialized_element_count(*composites[level]->type);
    if (count > std::min<uint64_t>(kMaxConstituents, remaining_copied_elements_)) return nullptr;
    remaining_copied_elements_ -= count;
    Values elements;
    for (uint32_t index = 0; index < count; ++index)
      elements.push_back(find_element(composites[level], index));
    elements[insert.literal(level + 2)] = value;
    value = make_composite(composites[level]->type, elements);
  }
  return value;
}

Value SpecFolder::fold_shuffle(const Node& shuffle) {
  const uint32_t first_count = shuffle.operand(0)->type->element_count();
  if (first_count == 0 || shuffle.type->element_count() + 2 != shuffle.operand_count)
    return nullptr;
  Values components;
  for (size_t position = 2; position < shuffle.operand_count; ++position) {
    const uint32_t index = shuffle.literal(position);
    components.push_back(index == ~0U ? module_.null(shuffle.type->element)
                         : index < first_count
                             ? find_element(shuffle.operand(0), index)
                             : find_element(shuffle.operand(1), index - first_count));
  }
  return make_composite(shuffle.type, components);
}

// Honors the float controls. Gives nothing if they matter and may differ between entry points.
std::optional<uint64_t> SpecFolder::convert_float(uint64_t bits, uint32_t source_width,
                                                  uint32_t width) const {
  const double source = float_value(source_width, bits);
  const uint64_t nearest = float_bits(width, source);
  uint64_t result = nearest;
  if (module_.has_float_mode(ExecutionMode::RoundingModeRTZ, width) &&
      std::abs(float_value(width, result)) > std::abs(source)) {
    --result;
  }
  if (module_.has_float_mode(ExecutionMode::DenormFlushToZero, width))
    result = flush_subnormal(result, width);
  if (module_.has_float_mode(ExecutionMode::DenormFlushToZero, source_width) &&
      flush_subnormal(bits, source_width) != bits) {
    result &= get_sign_bit(width);
  }
  if (result != nearest && module_.entry_points.size() > 1) return {};
  return result;
}

Value SpecFolder::fold_componentwise(const Node& expression) {
  const Op op = expression.op;
  Type* type = expression.type;
  const bool is_quantize = op == Op::QuantizeToF16 && type->is_float() && type->width == 32 &&
                           expression.operand(0)->type == type;
  if (!(get_op_info(op).is_componentwise() || is_quantize) || type->component_count == 0 ||
      touches_opaque_type(expression) ||
      !std::ranges::all_of(expression.operands(), is_fixed_constant)) {
    return nullptr;
  }
  const uint32_t source_width = expression.operand(0)->type->width;
  Values components;
  for (uint32_t component = 0; component < type->component_count; ++component) {
    SmallVector<uint64_t, 4> bits;
    for (Value operand : expression.operands()) {
      const Node* scalar = operand->type->is_vector() ? find_element(operand, component) : operand;
      if (scalar == nullptr || (!scalar->has(kKnown) && scalar->op != Op::Undef)) return nullptr;
      bits.push_back(scalar->has(kKnown) ? scalar->constant_value() : 0);
    }
    std::optional<uint64_t> result;
    if (is_quantize) {
      result = quantize_to_half(bits[0]);
    } else if (op == Op::FConvert) {
      result = convert_float(bits[0], source_width, type->width);
    } else {
      result = evaluate(op, type->width, source_width, bits);
      // Division by zero and oversized shifts are undefined, so any value is correct.
      if (!result && type->is_int() && expression.operand(0)->type->is_int()) result = 0;
    }
    if (!result) return nullptr;
    components.push_back(module_.constant(type->component_type(), *result));
  }
  return type->is_vector() ? module_.constant_composite(type, components) : components[0];
}

}  // namespace spvlower
