// A test shader with its `@` directives. docs/testing.md lists them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "driver/harness/execution.hpp"
#include "driver/harness/lowering.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {

struct ShaderCase {
  explicit ShaderCase(std::filesystem::path file);

  // One module for each stage.
  Program compile(const Flags& flags = {}) const;

  std::filesystem::path path;
  std::vector<Flags> compiler;
  Flags reference;  // Compiles what lavapipe runs, if it cannot run the original.
  Flags optimizer;
  Flags validator;
  Flags stages;
  Flags entry_points;
  std::vector<spvlower_set> sets;
  std::string lower_names;  // Lowered in every trial, in addition to its set.
  Specializations specializations;
  Flags rejection;  // What the message must contain.
  uint32_t flags = 0;
  bool runs = true;
  bool needs_lavapipe = false;
};

// The shaders in the directories below `root`, sorted. `root` itself holds what they include.
std::vector<std::filesystem::path> find_cases(const std::filesystem::path& root);

}  // namespace spvlower::test
