#pragma once

#include "formats/spirv/decoder.hpp"

namespace spvlower {

// Decodes the current OpExtInst or OpExtInstWithForwardRefsKHR. An instruction of GLSL.std.450
// becomes an operation of its own; any other keeps its set and number as its first two operands.
Value take_extended_instruction(Decoder& decoder);

}  // namespace spvlower
