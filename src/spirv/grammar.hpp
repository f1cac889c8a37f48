#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "spirv/enums.hpp"

// The syntax of each instruction, from the SPIRV-Headers grammar.
//
// A layout has a letter for each operand after the result: `i` an id, `l` a literal word, `s` a
// string, `p` a switch's literal and label, `q` an id and a literal, and a capital for an enum
// whose values take parameters. `?` after a letter makes it optional and `*` repeats it.
namespace spvlower {

inline constexpr uint32_t kMagicNumber = 0x07230203;
inline constexpr uint32_t kHeaderWords = 5;

inline constexpr std::string_view kGlslSetName = "GLSL.std.450";

constexpr uint32_t spirv_version(uint32_t major, uint32_t minor) {
  return major << 16 | minor << 8;
}

// The minor version of an instruction that only an extension provides.
inline constexpr uint8_t kExtensionOnly = 0xff;

// Strings are offsets into kGrammarStrings.
struct OpSyntax {
  uint32_t name_offset;
  uint32_t layout_offset;
  // If the operand count is in this range, all operands are ids.
  uint8_t min_id_count;
  uint8_t max_id_count;
  bool has_type;
  bool has_result;
  bool in_grammar;
  bool is_type;
  bool is_constant;
  uint8_t minimum_minor_version;  // The first SPIR-V 1.x that has it without an extension.

  const char* layout() const;
};

extern const char kGrammarStrings[];
extern const OpSyntax kOpSyntax[];
extern const uint16_t kSyntaxOfOp[];

inline const char* OpSyntax::layout() const { return &kGrammarStrings[layout_offset]; }

// `op` must be less than kOpCount.
inline const OpSyntax& get_syntax(Op op) {
  return kOpSyntax[kSyntaxOfOp[static_cast<uint32_t>(op)]];
}

// The name without its "Op".
std::string_view get_short_name(Op op);

// The name that a disassembler shows, for messages.
std::string get_display_name(Op op);

// For a capital in a layout: whether the word is a set of bits, and the layout of one value's
// parameters (null if the grammar lacks the value).
bool is_mask(char kind);
const char* get_parameter_layout(char kind, uint32_t value);

// The layout of an OpExtInst, starting at its set. The core specification makes all further
// operands ids; the grammars of a few older sets override that.
const char* get_extended_layout(std::string_view set_name, uint32_t number);

constexpr bool is_extended_instruction(Op op) {
  return op == Op::ExtInst || op == Op::ExtInstWithForwardRefsKHR;
}

// The instructions of SPV_ARM_graph that follow the functions.
constexpr bool is_graph_instruction(Op op) {
  return op == Op::GraphEntryPointARM || op == Op::GraphARM || op == Op::GraphInputARM ||
         op == Op::GraphSetOutputARM || op == Op::GraphEndARM;
}

// The plain composite opcode for one of SPV_EXT_replicated_composites; any other `op` itself.
constexpr Op get_replicated_op(Op op) {
  if (op == Op::ConstantCompositeReplicateEXT) return Op::ConstantComposite;
  if (op == Op::SpecConstantCompositeReplicateEXT) return Op::SpecConstantComposite;
  return op == Op::CompositeConstructReplicateEXT ? Op::CompositeConstruct : op;
}

// The operands are the storage class, the data type if the variable is untyped, and the
// initializer.
constexpr bool is_variable(Op op) { return op == Op::Variable || op == Op::UntypedVariableKHR; }

constexpr bool is_glsl(Op op) {
  return static_cast<uint32_t>(op) >= kGlslOpBase && static_cast<uint32_t>(op) < kPseudoOpBase;
}

// The enumerants of MemoryAccess and MemorySemantics are bit masks.
template <class Enum>
constexpr bool has_bit(uint64_t mask, Enum bit) {
  return (mask & std::to_underlying(bit)) != 0;
}

}  // namespace spvlower
