#include "passes/memory/aliasing.hpp"

#include "passes/memory/pointer_syntax.hpp"
#include "passes/memory/qualifiers.hpp"

namespace spvlower {

const Node* find_pointer_base(const Node* pointer) {
  constexpr int kMaxChainCount = 16;
  for (int count = 0; count < kMaxChainCount && is_access_chain(pointer->op); ++count)
    pointer = pointer->operand(0);
  return pointer;
}

const AliasAnalysis::Variable& AliasAnalysis::describe_variable(const Node& variable) {
  const auto [entry, is_new] = variables_.try_emplace(variable.index);
  if (!is_new) return entry->second;
  const Type* block = strip_arrays(variable.type->element);
  Qualifiers qualifiers = 0;
  if (block->is_struct() && block->operand_count != 0)
    qualifiers = *std::ranges::fold_left_first(get_member_qualifiers(*block), merge_qualifiers);
  qualifiers |= get_qualifiers(variable);
  Variable& description = entry->second;
  description.is_aliased = (qualifiers & kAliased) != 0;
  description.is_isolated = (qualifiers & (kNonWritable | kRestrict)) != 0;
  description.binding = uint64_t{get_decoration_literal(variable, Decoration::DescriptorSet)}
                            << 32 |
                        get_decoration_literal(variable, Decoration::Binding);
  return description;
}

bool AliasAnalysis::may_alias(const Node* first_pointer, const Node* second_pointer) {
  if (first_pointer->has(kInvariant) || second_pointer->has(kInvariant)) return false;
  const StorageClass storage = first_pointer->type->storage();
  const StorageClass other_storage = second_pointer->type->storage();
  const bool are_buffers = has_host_layout(storage) && has_host_layout(other_storage);
  if (!are_buffers && storage != other_storage) return false;
  const Node* first = find_pointer_base(first_pointer);
  const Node* second = find_pointer_base(second_pointer);
  if (first == second || first->op != Op::Variable || second->op != Op::Variable) return true;
  const Variable& a = describe_variable(*first);
  const Variable& b = describe_variable(*second);
  return a.is_aliased || b.is_aliased ||
         (are_buffers && (a.binding == b.binding || !(a.is_isolated || b.is_isolated)));
}

}  // namespace spvlower
