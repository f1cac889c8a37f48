#pragma once

#include <cstdint>
#include <string>

namespace spvlower::test {

enum class ResourceModel {
  kVulkan,
  kWebGpu,  // No descriptor arrays, buffer addresses or push constants; binding 4 is one buffer.
};

// A valid, well-defined compute shader in the form of those in driver/cases, with directives
// that choose its SPIR-V version and option sets. It has one statement a line, for manual
// reduction.
std::string generate_shader(uint64_t seed, ResourceModel resources = ResourceModel::kVulkan);

}  // namespace spvlower::test
