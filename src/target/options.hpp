#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "target/lowerings.hpp"

// The options that select lowerings, and their spellings. The parsers ignore letter case and
// surrounding whitespace, and throw kBadOptions.
namespace spvlower {

class Device;

// In the order of the C API's constants.
enum class Fp64Mode : uint8_t { kExact, kFast, kF32, kPair };
enum class Fp16Mode : uint8_t { kExact, kF32 };

inline constexpr uint32_t kDefaultInlineBudget = 48;
inline constexpr uint32_t kUnlimitedInlineBudget = UINT32_MAX;

struct DescriptorBinding {
  uint32_t set;
  uint32_t binding;
};

struct LoweringOptions {
  Lowerings requested;
  const Device* device = nullptr;  // What it lacks is lowered too.
  Fp64Mode fp64 = Fp64Mode::kExact;
  Fp16Mode fp16 = Fp16Mode::kExact;
  bool inexact = false;
  bool assumes_fused_fma = false;
  bool aligned_ranges = false;
  uint32_t inline_budget_kib = kDefaultInlineBudget;
  std::optional<DescriptorBinding> atomic_locks;
};

// What the options lower in any module that has it.
Lowerings select_lowerings(const LoweringOptions& options);

// Comma-separated names of lowerings and families, "all" (the seven features) or "none".
Lowerings parse_lowering_list(std::string_view list);

Fp64Mode parse_fp64_mode(std::string_view name);
Fp16Mode parse_fp16_mode(std::string_view name);

// The names that reports use. Narrow storage is "storage16" or "storage8", whatever its class.
std::vector<const char*> get_reported_names(Lowerings set);

}  // namespace spvlower
