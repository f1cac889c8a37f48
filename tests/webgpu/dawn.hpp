// Translates modules to WGSL, and runs that on Dawn through dawn.mjs.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "driver/harness/lowering.hpp"

namespace spvlower::test {

struct Translation {
  spvlower_status status = SPVLOWER_OK;
  std::string message;
  std::string source;
  std::string pipeline_description;
};

// `target` is "webgpu", perhaps with optional features.
Translation translate_to_wgsl(const Words& module, const Specializations& specializations = {},
                              const std::string& target = "webgpu");

// By binding number, or "target" for the pixels of a draw.
using Contents = std::map<std::string, std::vector<std::byte>>;

// Returns the contents afterwards. Throws if a stage was rejected, or if Dawn reports an error or a
// warning. With no contents, the pipeline is only created.
Contents run_on_dawn(const std::vector<Translation>& stages, const Contents& contents = {});

}  // namespace spvlower::test
