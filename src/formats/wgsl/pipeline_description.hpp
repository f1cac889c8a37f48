#pragma once

#include "formats/wgsl/module_state.hpp"

namespace spvlower::wgsl {

// The JSON for WgslModule::pipeline_description, once the module has been printed. Every string in
// it is a WGSL identifier or a WebGPU enumerant, so none needs escaping.
std::string describe_pipelines(ModuleState& state);

}  // namespace spvlower::wgsl
