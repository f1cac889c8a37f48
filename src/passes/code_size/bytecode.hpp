#pragma once

#include <vector>

#include "ir/module.hpp"

namespace spvlower {

// A sequence of scalar operations, encoded for an interpreter with 64-bit registers.
//
// An instruction is one word: the opcode in the low bits, then the destination register and two
// source registers. A third source is read from the destination register.
struct Bytecode {
  static constexpr uint32_t kOpcodeBits = 5;
  static constexpr uint32_t kRegisterBits = 9;

  static constexpr uint32_t kMove = 0;
  static constexpr uint32_t kLoadConstant = 1;  // The next two words are the value.
  static constexpr uint32_t kFirstOperation = 2;

  struct Binding {
    Value value;
    uint32_t register_index;
  };

  Operands instructions;  // What it replaces.
  std::vector<uint32_t> words;
  // For each opcode from kFirstOperation on, an instruction with its operation and types.
  std::vector<const Node*> operations;
  std::vector<Binding> inputs;
  std::vector<Binding> outputs;
  uint32_t register_count = 0;
};

// One instruction for each combination of operation and types in `instructions`.
std::vector<const Node*> find_distinct_operations(Operands instructions);

// Encodes the instructions as one program, or as several consecutive ones if they need too many
// registers, opcodes or words. `use_counts` has the number of uses of each in its function.
std::vector<Bytecode> assemble_bytecode(Operands instructions,
                                        FunctionRef<uint32_t(const Node&)> use_counts);

}  // namespace spvlower
