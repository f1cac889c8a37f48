#include "layer/array_length/hazards.hpp"

#include <format>

#include "layer/diagnostics.hpp"
#include "layer/lowering.hpp"

namespace spvlower::layer {

void record_length_hazard(Device& device, LengthHazard hazard) {
  if (device.tracked.hazards.fetch_or(hazard) != ((kUnalignedRange | kUncorrectedQuery) ^ hazard)) {
    return;
  }
  device.report_error(
      "a storage buffer range is not a multiple of 4 bytes, and a shader has an OpArrayLength that "
      "the layer cannot correct; if it queries that descriptor, the result may be 1 too large");
}

void reject_unaligned_query(Device& device, Code code, const LengthQuery& query,
                            std::string_view reason) {
  if (query.can_end_inside_word) {
    throw VulkanError(
        VK_ERROR_UNKNOWN,
        std::format("cannot lower shader {}: OpArrayLength at word {} cannot be exact "
                    "for elements that end inside a 32-bit word, because {}",
                    get_shader_name(code), query.word_index, reason));
  }
  record_length_hazard(device, kUncorrectedQuery);
}

}  // namespace spvlower::layer
