#pragma once

#include "formats/wgsl/expressions.hpp"

namespace spvlower::wgsl {

constexpr bool is_image_instruction(Op op) {
  return op > Op::SampledImage && op <= Op::ImageQuerySamples && op != Op::Image;
}

// A call of a texture built-in function.
Expression format_image_instruction(ModuleState& state, ExpressionWriter& expressions,
                                    const Node& instruction);

// The type of an image or sampler variable.
std::string format_handle_type(ModuleState& state, const Node& variable);

}  // namespace spvlower::wgsl
