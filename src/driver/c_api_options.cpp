#include "driver/c_api_options.hpp"

#include <algorithm>
#include <cstring>

#include "target/device.hpp"

namespace spvlower {
namespace {

// The first release's spvlower_options ends with this member.
constexpr size_t kMinOptionsSize = offsetof(spvlower_options, dump_ir) + sizeof(const char*);
constexpr uint32_t kAllFlags = 2 * SPVLOWER_FLAG_ASSUME_FUSED_FMA - 1;

// Members that the caller's version of the struct lacks keep their defaults.
spvlower_options copy_options(const spvlower_options* input) {
  spvlower_options options = SPVLOWER_OPTIONS_INIT;
  if (input == nullptr) return options;
  size_t size = 0;
  std::memcpy(&size, input, sizeof size);
  if (size < kMinOptionsSize) {
    fail(ErrorCode::kBadOptions, "options.size is ", size, "; expected at least ", kMinOptionsSize,
         ", as SPVLOWER_OPTIONS_INIT sets it");
  }
  std::memcpy(&options, input, std::min(size, sizeof options) / sizeof size * sizeof size);
  return options;
}

void validate_options(const spvlower_options& options) {
  const auto reject_unknown_bits = [](const char* member, uint64_t bits) {
    if (bits != 0)
      fail(ErrorCode::kBadOptions, "options.", member, " has unknown bits ", hex(bits));
  };
  const auto reject_above = [](const char* member, uint32_t value, uint32_t maximum) {
    if (value > maximum)
      fail(ErrorCode::kBadOptions, "options.", member, " is ", value, "; expected 0 to ", maximum);
  };
  reject_unknown_bits("lower", options.lower & ~low_mask(kPublicBitCount));
  reject_unknown_bits("flags", options.flags & ~kAllFlags);
  reject_above("fp64", options.fp64, SPVLOWER_FP64_PAIR);
  reject_above("fp16", options.fp16, SPVLOWER_FP16_F32);
  if (options.specializations == nullptr && options.specialization_count != 0) {
    fail(ErrorCode::kBadOptions, "options.specializations is NULL, but specialization_count is ",
         options.specialization_count);
  }
}

}  // namespace

CompileOptions convert_options(const spvlower_options* input) {
  const spvlower_options options = copy_options(input);
  validate_options(options);
  const auto has_flag = [&](uint32_t flag) { return (options.flags & flag) != 0; };
  CompileOptions converted;
  converted.lowering = {.requested = convert_from_public_set(options.lower),
                        .device = options.device,
                        .fp64 = static_cast<Fp64Mode>(options.fp64),
                        .fp16 = static_cast<Fp16Mode>(options.fp16),
                        .inexact = has_flag(SPVLOWER_FLAG_INEXACT),
                        .assumes_fused_fma = has_flag(SPVLOWER_FLAG_ASSUME_FUSED_FMA),
                        .aligned_ranges = has_flag(SPVLOWER_FLAG_ALIGNED_RANGES)};
  if (options.inline_budget_kib != 0) {
    converted.lowering.inline_budget_kib =
        static_cast<uint32_t>(std::min<size_t>(options.inline_budget_kib, kUnlimitedInlineBudget));
  }
  if (options.atomic_locks != nullptr)
    converted.lowering.atomic_locks = {options.atomic_locks->set, options.atomic_locks->binding};
  if (options.lower_names != nullptr)
    converted.lowering.requested |= parse_lowering_list(options.lower_names);
  for (const auto& value : std::span(options.specializations, options.specialization_count)) {
    converted.spec_values.push_back({value.id, {}, make_byte_span(value.data, value.size)});
    if (value.text != nullptr) converted.spec_values.back().text = value.text;
  }
  converted.use_spec_defaults = has_flag(SPVLOWER_FLAG_DEFAULT_SPECIALIZATION);
  converted.ignore_unknown_spec_ids = has_flag(SPVLOWER_FLAG_IGNORE_UNKNOWN_SPECIALIZATION);
  converted.check_only = has_flag(SPVLOWER_FLAG_CHECK);
  converted.collect_costs = has_flag(SPVLOWER_FLAG_REPORT);
  converted.collect_host_requirements = has_flag(SPVLOWER_FLAG_HOST_REQUIREMENTS);
  converted.collect_stats = has_flag(SPVLOWER_FLAG_STATS);
  converted.verify_passes = has_flag(SPVLOWER_FLAG_VERIFY_PASSES);
  converted.dump_after = options.dump_ir != nullptr ? options.dump_ir : "";
  return converted;
}

}  // namespace spvlower
