#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "target/lowerings.hpp"

namespace spvlower {

// What a Vulkan device supports, as a value for each name of the Vulkan specification:
//
//   versions, extensions, features, Boolean properties   0 or 1   "VK_VERSION_1_2", "shaderInt64"
//   masks                                                bits     "subgroupSupportedOperations"
//   limits                                               maximum  "maxComputeWorkGroupSize[0]"
//
// A larger value, or more bits, means more support. "subgroupSize" and its minimum and maximum are
// 0 if they are unknown.
class Device {
 public:
  // What every device of Vulkan 1.`minor_version` has.
  static Device make_baseline(uint32_t minor_version);

  // Supports every name that is not set, without limit.
  static Device make_unrestricted();

  uint64_t get_value(std::string_view name) const;
  void set_value(std::string_view name, uint64_t value);

  // Adds support and removes none. An extension brings the features that it guarantees.
  void add_support(std::string_view name, uint64_t value = 1);

  // Also takes the name of a mask's bit, such as "VK_SUBGROUP_FEATURE_VOTE_BIT".
  bool supports(std::string_view name) const;
  bool supports_any(std::span<const std::string_view> names) const;

  // False if it supports every atomic operation on every type.
  bool lacks_atomics() const;

  // True if nothing is known of the names that were not set.
  bool is_unrestricted() const { return default_value_ != 0; }

  // Afterwards, this device supports what either of the two did.
  void unite(const Device& other);
  // Afterwards, this device supports what both did.
  void intersect(const Device& other);

  // What a translator to another shading language cannot express. Vulkan has no name for these.
  Lowerings format_lowerings;
  bool writes_wgsl = false;

 private:
  std::map<std::string, uint64_t, std::less<>> values_;
  uint64_t default_value_ = 0;
};

// The values of denormBehaviorIndependence and roundingModeIndependence. 0 is none.
inline constexpr uint64_t kIndependence32BitOnly = 1;
inline constexpr uint64_t kIndependenceAll = 2;

// The names that may decide whether a module is lowered or rejected, with repetitions.
std::vector<std::string_view> get_shader_related_names();

}  // namespace spvlower

// The C API's handle.
struct spvlower_device : spvlower::Device {};  // NOLINT(readability-identifier-naming)
