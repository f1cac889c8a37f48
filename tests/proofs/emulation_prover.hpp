#pragma once

#include <optional>
#include <string>
#include <vector>

#include "target/lowering_plan.hpp"

namespace spvlower::proofs {

// A type, and for an operand where its value comes from: emulation has shorter code for some.
struct Number {
  Scalar scalar;
  uint32_t width;
  uint32_t component_count = 1;
  Op extension = Op::Nop;  // UConvert or SConvert, if it is made from a word.
  std::optional<uint64_t> constant;
};

// One instruction, and what the target lacks. A pair's result is the type of each of its halves.
struct Emulation {
  Lowerings lowered;
  Op op;
  Number result;
  std::vector<Number> operands;
  size_t cases = 0;  // The proof takes this many values of the last operand singly, from 0 up.
};

enum class Evidence : uint8_t { kProof, kSamples };

// Runs the lowering passes on the instruction. Empty if they leave nothing that the target lacks,
// and their code refines the instruction; otherwise the failure.
std::string refute_emulation(const Emulation& emulation, Evidence evidence);

}  // namespace spvlower::proofs
