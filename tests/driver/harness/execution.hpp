// Runs a shader on the resources that cases/common.glsl describes.
#pragma once

#include <string>
#include <vector>

#include "driver/harness/lowering.hpp"
#include "support/compute.hpp"

namespace spvlower::test {

// One compute shader, or the stages of a graphics pipeline.
using Program = std::vector<Words>;

// The initial contents of the buffers, which depend on the test seed alone.
struct Inputs {
  std::vector<std::byte> hard, output, uniform, scratch, first, second, other_uniform;
  std::vector<std::byte> push_constants;
};
Inputs make_inputs();

// Runs one workgroup, or draws 64 points, and returns the words of bindings 1 and 4.
Words execute(Driver driver, const Program& program, const Specializations& specializations = {},
              const std::string& entry_point = "main");

// Throws, naming the first difference, unless two results of `execute` are equal.
void expect_same_results(const Words& actual, const Words& expected);

}  // namespace spvlower::test
