#pragma once

#include <string>
#include <vector>

#include "target/device.hpp"

namespace spvlower::cli {

struct TargetArguments {
  std::vector<std::string> targets;        // Names of built-in targets, or Vulkan Profiles files.
  std::vector<std::string> profile_names;  // None, one for all files, or one for each file.
  std::vector<std::string> profile_path;   // Directories that have the profiles' parents.
};

struct TargetDevice {
  spvlower_device device;
  // Profiles that a selected one requires and that were not found. They count as empty.
  std::vector<std::string> missing_profiles;
};

// What all the targets support.
TargetDevice load_targets(const TargetArguments& arguments);

}  // namespace spvlower::cli
