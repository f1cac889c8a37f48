#pragma once

#include <cstdint>

namespace spvlower::layer {

// The SPIR-V opcodes that the correction of array lengths reads or writes.
enum class Opcode : uint16_t {
  kTypeBool = 20,
  kTypeInt = 21,
  kTypeStruct = 30,
  kTypePointer = 32,
  kConstant = 43,
  kFunction = 54,
  kVariable = 59,
  kAccessChain = 65,
  kInBoundsAccessChain = 66,
  kArrayLength = 68,
  kDecorate = 71,
  kMemberDecorate = 72,
  kCopyObject = 83,
  kISub = 130,
  kSelect = 169,
  kIEqual = 170,
  kUntypedVariable = 4418,
  kUntypedAccessChain = 4419,
  kUntypedInBoundsAccessChain = 4420,
  kUntypedArrayLength = 4425,
};

}  // namespace spvlower::layer
