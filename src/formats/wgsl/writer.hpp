#pragma once

#include <string>

#include "ir/module.hpp"

namespace spvlower {

struct WgslModule {
  std::string source;
  // A JSON object with what a host needs to create pipelines; docs/webgpu.md describes it.
  std::string pipeline_description;
};

// Prints a module that the passes of passes/webgpu have prepared.
WgslModule write_wgsl(const Module& module);

}  // namespace spvlower
