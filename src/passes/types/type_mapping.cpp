#include "passes/types/type_mapping.hpp"

#include "ir/limits.hpp"

namespace spvlower {
namespace {

bool is_layout_decoration(const Annotation& annotation) {
  return annotation.is(Decoration::Offset) || annotation.is(Decoration::Block) ||
         annotation.is(Decoration::BufferBlock) || annotation.is(Decoration::MatrixStride) ||
         annotation.is(Decoration::RowMajor) || annotation.is(Decoration::ColMajor);
}

}  // namespace

Type* TypeMapping::map(Type* type, MemoryKind memory_kind) {
  if (!may_change(type->reachable_type_flags)) return type;
  const std::pair key(type->index, memory_kind);
  const auto found = mapped_.find(key);
  if (found != mapped_.end()) return found->second;
  module_.spend(kStepsPerNode + type->operand_count);
  Type* mapped = remap(type, memory_kind);
  return mapped_[key] = mapped;
}

Type* TypeMapping::remap(Type* type, MemoryKind memory_kind) {
  if (type->is_pointer()) {
    Type* pointee = map(type->element, get_memory_kind(type->storage()));
    if (pointee == nullptr || pointee == type->element) return pointee == nullptr ? nullptr : type;
    return module_.pointer_type(type->storage(), pointee, type->stride);
  }
  if (type->op == Op::TypeFunction)
    return replace_elements(type, true,
                            [&](uint32_t index) { return map(type->operand_type(index)); });
  if (!type->is_struct() && !type->is_array()) return type;
  return replace_elements(
      type, true, [&](uint32_t index) { return map(type->element_type(index), memory_kind); });
}

Type* TypeMapping::replace_elements(Type* type, bool keeps_layout,
                                    FunctionRef<Type*(uint32_t)> map_element) {
  Values operands(type->operands());
  const bool lists_elements = type->is_struct() || type->op == Op::TypeFunction;
  for (uint32_t index = 0; index < (lists_elements ? operands.size() : 1); ++index) {
    operands[index] = map_element(index);
    if (operands[index] == nullptr) return nullptr;
  }
  if (std::ranges::equal(operands, type->operands())) return type;
  if (!type->is_struct()) return module_.type(type->op, operands, keeps_layout ? type->stride : 0);
  Type* result = module_.unique_type(type->op, operands);
  module_.copy_annotations(*type, *result, [&](const Annotation& annotation) {
    const bool member_changes = annotation.member != kWhole &&
                                operands[annotation.member] != type->operand(annotation.member);
    return (keeps_layout || !is_layout_decoration(annotation)) &&
           !(member_changes && annotation.is(Decoration::RelaxedPrecision));
  });
  return result;
}

}  // namespace spvlower
