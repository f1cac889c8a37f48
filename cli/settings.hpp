#pragma once

#include <spvlower/spvlower.hpp>

#include <optional>
#include <string>
#include <vector>

#include "cli/formats/target_file.hpp"

namespace spvlower::cli {

// What the command line requests.
struct Settings {
  std::vector<std::string> inputs;
  std::string output;      // Empty if not given.
  std::string output_dir;  // Empty if not given.
  unsigned threads = 0;    // 0 for one on each processor.

  Options options;  // A job sets `options.device` from `target`.
  std::optional<TargetDevice> target;

  bool write_assembly = false;
  bool validate = false;
  bool json = false;

  bool writes_wgsl() const { return target && target->device.writes_wgsl; }
  bool has_flag(uint32_t flag) const { return (options.flags & flag) != 0; }
};

}  // namespace spvlower::cli
