// The handling of length queries that the layer cannot correct.
#pragma once

#include <string_view>

#include "layer/state.hpp"

namespace spvlower::layer {

// A length can be too large only on a device where both have occurred.
enum LengthHazard : uint32_t { kUnalignedRange = 1, kUncorrectedQuery = 2 };

// Reports an error, once, when both hazards have been recorded.
void record_length_hazard(Device& device, LengthHazard hazard);

// Throws VulkanError, citing `reason`, if the array of `query` can end inside a word. Any other
// array is affected only if the application binds a range that ends inside an element.
void reject_unaligned_query(Device& device, Code code, const LengthQuery& query,
                            std::string_view reason);

}  // namespace spvlower::layer
