#include "target/options.hpp"

#include <algorithm>
#include <array>

#include "support/error.hpp"
#include "support/strings.hpp"
#include "target/device.hpp"

namespace spvlower {
namespace {

// Other languages' names for a lowering, which are often too unlike ours for edit distance.
constexpr std::array<std::pair<std::string_view, std::string_view>, 13> kTypeSpellings{{
    {"f64", "float64"},
    {"fp64", "float64"},
    {"double", "float64"},
    {"f16", "float16"},
    {"fp16", "float16"},
    {"half", "float16"},
    {"i64", "int64"},
    {"u64", "int64"},
    {"long", "int64"},
    {"i16", "int16"},
    {"u16", "int16"},
    {"i8", "int8"},
    {"u8", "int8"},
}};

// The lowering that a type's or a Vulkan feature's name stands for; empty if none.
std::string_view find_intended_lowering(std::string_view input) {
  const std::string normalized = to_lower_case(trim(input));
  for (const auto& [spelling, name] : kTypeSpellings) {
    if (normalized == spelling) return name;
  }
  for (const LoweringInfo& info : kLoweringTable) {
    if (info.vulkan_feature != nullptr && normalized == to_lower_case(info.vulkan_feature))
      return info.name;
  }
  return {};
}

Lowerings find_missing_features(const Device& device) {
  Lowerings missing = device.format_lowerings;
  for (const LoweringInfo& info : kLoweringTable) {
    if (info.vulkan_feature != nullptr && !device.supports_any(split(info.vulkan_feature, ' ')))
      missing |= info.members;
  }
  // Stage variables are 32 bits wide unless the device has all of VK_KHR_16bit_storage, so that
  // stages lowered for the device link with stages lowered with "storage16".
  if ((missing & (kStorage16Buffer | kStorage16Uniform | kStorage16Push)).any())
    missing |= kStorage16Interface;
  return missing;
}

}  // namespace

Lowerings select_lowerings(const LoweringOptions& options) {
  Lowerings selected = options.requested;
  if (options.device != nullptr) selected |= find_missing_features(*options.device);
  // The storage buffer capability covers addresses and records, and the uniform one implies it.
  if ((selected & kStorage16Buffer).any())
    selected |= kStorage16Uniform | kStorage16Address | kStorage16Record;
  if ((selected & kStorage8Buffer).any())
    selected |= kStorage8Uniform | kStorage8Address | kStorage8Record | kStorage8Interface;
  if ((selected & (kRelaxedLayout | kStd430Uniform)).any()) selected |= kScalarLayout;
  if ((selected & kSubgroupBasic).any()) selected |= kSubgroupCategories;
  for (size_t index = lowering_index::kSpirv11; index < lowering_index::kSpirv16; ++index) {
    if (selected[index]) selected.set(index + 1);
  }
  return selected;
}

Lowerings parse_lowering_list(std::string_view list) {
  std::vector<std::string_view> names;
  for (const LoweringInfo& info : kLoweringTable) names.emplace_back(info.name);
  names.insert(names.end(), {"all", "none"});

  Lowerings set;
  for (const std::string_view input : split(list, ',')) {
    if (trim(input).empty()) {
      fail(ErrorCode::kBadOptions, "the list '", escape_text(list),
           "' has an empty name; to lower nothing, give 'none'");
    }
    if (!std::ranges::contains(names, input)) {
      if (const std::string_view intended = find_intended_lowering(input); !intended.empty()) {
        fail(ErrorCode::kBadOptions, "unknown feature or class '", escape_text(input),
             "'; did you mean '", intended, "'?");
      }
    }
    const size_t index = find_name(input, names, "feature or class");
    if (index < kLoweringTable.size()) set |= kLoweringTable[index].members;
    if (names[index] == "all") set |= kFeatures;
  }
  return set;
}

Fp64Mode parse_fp64_mode(std::string_view name) {
  constexpr std::array<std::string_view, 4> kNames{"exact", "fast", "f32", "pair"};
  return static_cast<Fp64Mode>(find_name(name, kNames, "fp64 mode"));
}

Fp16Mode parse_fp16_mode(std::string_view name) {
  constexpr std::array<std::string_view, 2> kNames{"exact", "f32"};
  return static_cast<Fp16Mode>(find_name(name, kNames, "fp16 mode"));
}

std::vector<const char*> get_reported_names(Lowerings set) {
  std::vector<const char*> names;
  for (const LoweringInfo& info : kLoweringTable) {
    if ((info.members & set).none()) continue;
    const bool is_family = info.members.count() > 1;
    if (is_family == (info.members & kNarrowStorage).any()) names.push_back(info.name);
  }
  return names;
}

}  // namespace spvlower
