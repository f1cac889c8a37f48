// The C API, as the black-box tests call it: always with the IR verified after every pass.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spvlower/spvlower.h"
#include "support/files.hpp"

namespace spvlower::test {

using Specializations = std::map<uint32_t, std::vector<std::byte>>;

struct Request {
  spvlower_set lower = SPVLOWER_ALL_FEATURES;
  Specializations specializations{};
  uint32_t flags = 0;
  uint32_t fp64 = SPVLOWER_FP64_EXACT;
  uint32_t fp16 = SPVLOWER_FP16_EXACT;
  std::string lower_names{};  // Further lowerings, as --lower takes them.
  const spvlower_device* device = nullptr;
};

struct Outcome {
  spvlower_status status = SPVLOWER_OK;
  std::string message;
  Words words;
  std::vector<std::string> needs;  // Such as "imul64: OpIMul".
};

Outcome try_lower(std::span<const std::byte> code, const Request& request = {});
Outcome try_lower(const Words& module, const Request& request = {});

// Throws unless the module is lowered.
Words lower(const Words& module, const Request& request = {});

// Names with commas between them. "features" stands for all seven and "none" for nothing.
spvlower_set parse_set(std::string_view names);
std::string describe_set(spvlower_set set);

// Every class of operation by itself: no feature, and no name that stands for a family.
std::vector<spvlower_lowering> single_classes();

}  // namespace spvlower::test
