#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "target/device.hpp"

namespace spvlower {

inline constexpr size_t kMaxProfileFileBytes = 8 << 20;

struct Profile {
  Device device;
  // Profiles that it requires and that the file does not contain. `device` does not include them.
  std::vector<std::string> external_parents;
};

// What a profile of a Vulkan Profiles file guarantees. `name` may be omitted if the file has one
// profile. Throws kBadOptions.
Profile parse_profile(std::string_view json, std::optional<std::string_view> name);

// False also if `json` is not a Vulkan Profiles file.
bool has_profile(std::string_view json, const std::string& name);

// Adds the external parents that are built-in targets to the device, and removes them from the
// list.
void resolve_builtin_parents(Profile& profile);

}  // namespace spvlower
