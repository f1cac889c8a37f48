#include "passes/minifloats/minifloat_types.hpp"

#include "ir/diagnostics.hpp"
#include "ir/printer.hpp"

namespace spvlower {

std::optional<MinifloatFormat> MinifloatTypes::find_format(const Type* type) const {
  // FP Encoding values; Debian 12's grammar lacks them.
  constexpr uint32_t kBFloat16Encoding = 0;
  constexpr uint32_t kE4M3Encoding = 4214;
  constexpr uint32_t kE5M2Encoding = 4215;
  if (type->op == Op::TypeVector && type->literal(1) <= 4) type = type->element;
  if (type->op != Op::TypeFloat || type->operand_count != 2 ||
      (type->type_flags & lowered_types_) == 0) {
    return {};
  }
  const std::pair key(type->literal(0), type->literal(1));
  if (key == std::pair(16U, kBFloat16Encoding)) return MinifloatFormat::kBFloat16;
  if (key == std::pair(8U, kE4M3Encoding)) return MinifloatFormat::kE4M3;
  if (key == std::pair(8U, kE5M2Encoding)) return MinifloatFormat::kE5M2;
  return {};
}

Type* MinifloatTypes::map_type(Type* type, const Node& user) {
  if ((type->reachable_type_flags & lowered_types_) == 0) return type;
  const auto found = mapped_.find(type);
  if (found != mapped_.end()) return found->second;
  Type* mapped = remap_type(type, user);
  return mapped_[type] = mapped;
}

Type* MinifloatTypes::remap_type(Type* type, const Node& user) {
  if (const std::optional<MinifloatFormat> format = find_format(type)) {
    return module_.uint_type(format == MinifloatFormat::kBFloat16 ? 16 : 8,
                             type->op == Op::TypeVector ? type->literal(1) : 1);
  }
  if (type->is_address() && type->element->is_struct()) {
    deferred_.emplace_back(type->element, &user);
    add_integer_flags(*type);
    return type;
  }
  if (!type->is_struct() && !type->is_array() && !type->is_pointer() &&
      type->op != Op::TypeFunction) {
    cannot_lower(module_, user,
                 concat("no lowering for ", print_type(type),
                        "; expected bfloat16 or an 8-bit float as a scalar, or in a vector, an "
                        "array or a struct"));
  }
  Values operands(type->operands());
  for (Value& operand : operands) {
    if (is_type(operand->op)) operand = map_type(static_cast<Type*>(operand), user);
  }
  // An unchanged type may have a struct inside it that has changed.
  Type* result = type->is_struct() ? type : module_.type(type->op, operands, type->stride);
  std::ranges::copy(operands, result->operand_data);
  describe_type(*result);
  return result;
}

void MinifloatTypes::add_integer_flags(Type& type) const {
  const TypeFlags lowered = type.reachable_type_flags & lowered_types_;
  if ((lowered & kHasOpaque16) != 0) type.reachable_type_flags |= kHasInt16;
  if ((lowered & kHasOpaque8) != 0) type.reachable_type_flags |= kHasInt8;
}

void MinifloatTypes::map_deferred_structs() {
  while (!deferred_.empty()) {
    const auto [type, user] = deferred_.back();
    deferred_.pop_back();
    map_type(type, *user);
  }
}

Value MinifloatTypes::map_operand(Value operand, const Node& user) {
  operand = resolve_replacement(operand);
  if (is_type(operand->op)) return map_type(static_cast<Type*>(operand), user);
  if (operand->op == Op::Undef) return module_.undef(map_type(operand->type, user));
  if (operand->op == Op::ConstantNull) return module_.null(map_type(operand->type, user));
  if (operand->op != Op::ConstantComposite || !operand->has(kKnown) ||
      (operand->type->reachable_type_flags & lowered_types_) == 0) {
    return operand;
  }
  Values elements;
  for (Value element : operand->operands()) elements.push_back(map_operand(element, user));
  return module_.constant_composite(map_type(operand->type, user), elements);
}

}  // namespace spvlower
