#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "target/device.hpp"

namespace spvlower {

struct BuiltinTarget {
  std::string_view name;
  std::string_view description;
  std::string_view profile_names;  // What Vulkan Profiles files call it, separated by spaces.
  std::string_view parent;         // The target that it extends, or empty.
  uint32_t minor_version;
  std::string_view facts;  // Vulkan names, or LIMIT=VALUE, separated by spaces.
  Lowerings format_lowerings = {};
};

std::span<const BuiltinTarget> get_builtin_targets();

// By its name or a profile's name, in any letter case. Null if there is none.
const BuiltinTarget* find_builtin_target(std::string_view name);

Device make_builtin_device(const BuiltinTarget& target);

// A target's name followed by any number of +NAME or +LIMIT=VALUE. Throws kBadOptions.
Device parse_builtin_target(std::string_view text);

}  // namespace spvlower
