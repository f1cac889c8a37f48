#include "passes/operations/indexes.hpp"

#include "emulate/words.hpp"
#include "ir/diagnostics.hpp"

namespace spvlower {

void require_32_bit_index(const Module& module, const Node& user, const Node& index) {
  const bool fits =
      index.type->width <= 32 || index.sign_copies >= 32 || index.possible_ones <= low_mask(31);
  if (fits || !module.has(Capability::Shader64BitIndexingEXT)) return;
  cannot_lower(module, user,
               "under Shader64BitIndexingEXT a 64-bit index cannot be truncated to 32 bits; "
               "convert the index to a 32-bit integer, or keep int64");
}

Value lower_index_operands(Builder& builder, const Node& node, size_t first) {
  const auto is_lowered = [&](Value operand) {
    return operand->type->is_int() && builder.plan().lowers_type(operand->type);
  };
  if (first >= node.operand_count ||
      std::ranges::none_of(node.operands().subspan(first), is_lowered))
    return nullptr;
  // The indexes of an access chain, typed or not, are signed.
  const bool is_chain = node.type->is_pointer() || node.type->op == Op::TypeUntypedPointerKHR;
  Values operands(node.operands());
  for (size_t position = first; position < operands.size(); ++position) {
    Value& operand = operands[position];
    if (!is_lowered(operand)) continue;
    if (is_chain && has_host_layout(node.type->storage()))
      require_32_bit_index(builder.module(), node, *operand);
    operand = to_word(builder, operand, is_chain).value;
  }
  return builder.emit_like(node, node.type, operands);
}

Value lower_array_length(Builder& builder, const Node& node) {
  Module& module = builder.module();
  if (!node.type->is_int() || !builder.plan().lowers_type(node.type)) return nullptr;
  if (node.type->width == 64 && module.has(Capability::Shader64BitIndexingEXT)) {
    cannot_lower(module, node,
                 "under Shader64BitIndexingEXT a 64-bit length cannot be computed in 32 bits; "
                 "use a 32-bit result, or keep int64");
  }
  Value length = builder.emit(node.op, module.uint_type(), node.operands());
  return zero_extend(as_int(builder, length), node.type->width).value;
}

}  // namespace spvlower
