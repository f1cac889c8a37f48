#pragma once

#include <map>

#include "ir/float_environment.hpp"
#include "ir/module.hpp"
#include "rewrite/helper_key.hpp"
#include "target/lowering_plan.hpp"

namespace spvlower {

// What the passes of one compilation share.
struct Context {
  Context(Module& compiled, const LoweringPlan& lowering_plan);

  struct Helper {
    Function* function = nullptr;
    uint32_t use_count = 0;
  };

  Module& module;
  const LoweringPlan plan;
  // By Function::float_environment. The first has the modes of all entry points.
  std::vector<FloatEnvironment> float_environments;
  bool has_float_controls;  // Inexact rules are off.
  // Lowered halves in buffers become 16-bit integers; see passes/float_controls/half_storage.hpp.
  bool stores_halves_as_integers = false;
  // No result depends on the payload of a half that is widened, so UnpackHalf2x16 may quiet it.
  bool unpacks_halves_natively = false;
  std::map<HelperKey, Helper> helpers;
};

}  // namespace spvlower
