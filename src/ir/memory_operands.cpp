#include "ir/memory_operands.hpp"

#include "ir/op_table.hpp"

namespace spvlower {
namespace {

Values with_mask(Module& module, Values operands, const MemoryOperands& access,
                 MemoryAccess scope_bit, Value scope) {
  const uint32_t mask =
      (access.is_volatile ? std::to_underlying(MemoryAccess::Volatile) : 0) |
      (access.alignment != 0 ? std::to_underlying(MemoryAccess::Aligned) : 0) |
      (access.nontemporal ? std::to_underlying(MemoryAccess::Nontemporal) : 0) |
      (access.non_private ? std::to_underlying(MemoryAccess::NonPrivatePointer) : 0) |
      (scope != nullptr ? std::to_underlying(scope_bit) : 0);
  if (mask != 0) operands.push_back(module.literal(mask));
  if (access.alignment != 0) operands.push_back(module.literal(access.alignment));
  if (scope != nullptr) operands.push_back(scope);
  return operands;
}

}  // namespace

MemoryOperands MemoryOperands::take(Operands& operands) {
  MemoryOperands access;
  if (operands.empty()) return access;
  const auto mask = static_cast<uint32_t>(operands[0]->constant_value());
  size_t next = 1;
  access.is_volatile = has_bit(mask, MemoryAccess::Volatile);
  access.nontemporal = has_bit(mask, MemoryAccess::Nontemporal);
  access.non_private = has_bit(mask, MemoryAccess::NonPrivatePointer);
  if (has_bit(mask, MemoryAccess::Aligned))
    access.alignment = static_cast<uint32_t>(operands[next++]->constant_value());
  if (has_bit(mask, MemoryAccess::MakePointerAvailable))
    access.available_scope = resolve_replacement(operands[next++]);
  if (has_bit(mask, MemoryAccess::MakePointerVisible))
    access.visible_scope = resolve_replacement(operands[next]);
  operands = operands.subspan(std::min(memory_operand_count(mask), operands.size()));
  return access;
}

MemoryOperands MemoryOperands::of(const Node& load_or_store) {
  Operands operands = load_or_store.operands().subspan(load_or_store.op == Op::Load ? 1 : 2);
  return take(operands);
}

MemoryOperands MemoryOperands::at_offset(uint32_t offset) const {
  MemoryOperands element = *this;
  if (alignment != 0) element.alignment = (alignment | offset) & (0 - (alignment | offset));
  return element;
}

Values MemoryOperands::for_load(Module& module, Value pointer) const {
  return with_mask(module, {pointer}, *this, MemoryAccess::MakePointerVisible, visible_scope);
}

Values MemoryOperands::for_store(Module& module, Value pointer, Value value) const {
  return with_mask(module, {pointer, value}, *this, MemoryAccess::MakePointerAvailable,
                   available_scope);
}

}  // namespace spvlower
