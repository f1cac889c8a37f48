#include "ir/op_table.hpp"

#include <algorithm>
#include <bit>

namespace spvlower {

constexpr std::array<OpInfo, kOpCount> kOpTable = [] {
  std::array<OpInfo, kOpCount> table;
  // With only `table{}`, GCC 16.2 emits zeros for the rows between those that are assigned.
  table.fill({});
#define OP(name, arity, signature, traits) \
  table[std::to_underlying(Op::name)] = {arity, Signature::k##signature, traits, 0};
#define EFFECTS(first, last, mask)                                                          \
  for (size_t op = std::to_underlying(Op::first); op <= std::to_underlying(Op::last); ++op) \
    table[op].effects = mask;
#include "ir/ops.def"
#undef EFFECTS
#undef OP
  return table;
}();

bool is_debug_info_set(const Node& import) {
  const std::string_view name = get_text(import.operand(0));
  return name.starts_with("NonSemantic.Shader.DebugInfo") || name == "OpenCL.DebugInfo.100";
}

bool touches_opaque_type(const Node& instruction) {
  const auto opaque = [](const Node* node) { return (node->type->type_flags & kHasOpaque) != 0; };
  return opaque(&instruction) || std::ranges::any_of(instruction.operands(), opaque);
}

size_t memory_operand_count(uint32_t mask) {
  constexpr uint32_t kWithoutParameter = std::to_underlying(MemoryAccess::Volatile) |
                                         std::to_underlying(MemoryAccess::Nontemporal) |
                                         std::to_underlying(MemoryAccess::NonPrivatePointer);
  return 1 + static_cast<size_t>(std::popcount(mask & ~kWithoutParameter));
}

}  // namespace spvlower
