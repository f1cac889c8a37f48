// The minimal Vulkan host code for the examples. Failures are thrown as std::runtime_error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace example {

struct Dispatch {
  const char* driver_manifest;  // The JSON file of the Vulkan driver to load.
  std::span<const uint32_t> module;
  uint32_t group_count_x = 1;
  uint32_t group_count_y = 1;
};

struct DeviceInfo {
  std::string name;
  bool has_int64;
};

std::vector<uint32_t> read_module(const char* path);

// Runs a compute shader whose only resource is a storage buffer at binding 0, and copies that
// buffer to `output`.
DeviceInfo run_compute(const Dispatch& dispatch, std::span<std::byte> output);

}  // namespace example
