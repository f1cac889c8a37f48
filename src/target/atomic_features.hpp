#pragma once

#include <string>

#include "ir/type.hpp"

namespace spvlower {

// The type that an atomic instruction operates on.
const Type* get_atomic_value_type(const Node& atomic);

// The Vulkan feature that an atomic instruction on a float or a 64-bit integer needs, such as
// "shaderBufferFloat32AtomicAdd". Empty for other types.
std::string get_atomic_feature(const Node& atomic);

}  // namespace spvlower
