#include "formats/spirv/extended_instruction.hpp"

namespace spvlower {

Value take_extended_instruction(Decoder& decoder) {
  const uint32_t set_id = decoder.peek_word(0);
  const uint32_t number = decoder.peek_word(1);
  const Node* set = decoder.get_definition(set_id);
  if (set == nullptr || set->op != Op::ExtInstImport)
    decoder.reject("set %", set_id, " is not an OpExtInstImport");
  const std::string_view set_name = get_text(set->operand(0));
  if (set_name != kGlslSetName) return decoder.take_node(get_extended_layout(set_name, number));

  const uint64_t opcode = uint64_t{kGlslOpBase} + number;
  const auto op = static_cast<Op>(opcode);
  if (opcode >= kPseudoOpBase || !get_syntax(op).in_grammar)
    decoder.reject(kGlslSetName, " has no instruction ", number);
  Value node = decoder.take_node("ili*");
  node->op = op;
  node->operand_data += 2;
  node->operand_count -= 2;
  const size_t expected_count = std::string_view(get_syntax(op).layout()).size();
  if (node->operand_count != expected_count) {
    decoder.reject(get_display_name(op), " has ", node->operand_count, " operands; expected ",
                   expected_count);
  }
  return node;
}

}  // namespace spvlower
