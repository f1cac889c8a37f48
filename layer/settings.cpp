#include "layer/settings.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <format>
#include <fstream>
#include <map>

#include "layer/chain.hpp"
#include "layer/diagnostics.hpp"
#include "layer/emulation.hpp"
#include "layer/newer_vulkan.hpp"
#include "support/error.hpp"
#include "support/strings.hpp"
#include "target/options.hpp"

namespace spvlower::layer {
namespace {

namespace fs = std::filesystem;

Lowerings get_emulated_lowerings() {
  return std::ranges::fold_left(kEmulatedLowerings, Lowerings(), std::bit_or());
}

Lowerings parse_features(std::string_view list) {
  if (trim(list).empty()) return {};
  const Lowerings lowerings = parse_lowering_list(list);
  Lowerings features;
  for (const Lowerings& feature : kEmulatedLowerings) {
    if ((lowerings & feature) == feature) features |= feature;
  }
  if (features != lowerings) {
    fail(ErrorCode::kBadOptions, quote_text(list),
         " has a name that is not one of: ", format_feature_names(get_emulated_lowerings()));
  }
  return features;
}

// In a list of lowerings, "all" stands for the types only.
Lowerings parse_skipped_features(std::string_view list) {
  return to_lower_case(trim(list)) == "all" ? get_emulated_lowerings() : parse_features(list);
}

uint32_t parse_budget(std::string_view text) {
  text = trim(text);
  if (to_lower_case(text) == "unlimited") return kUnlimitedInlineBudget;
  uint32_t kib = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, kib).ptr == end && kib > 0) return kib;
  fail(ErrorCode::kBadOptions, quote_text(text), " is not a positive number of KiB or 'unlimited'");
}

bool parse_boolean(std::string_view text) {
  constexpr std::string_view kNames[] = {"false", "true", "0", "1"};
  return find_name(text, kNames, "Boolean value") % 2 != 0;
}

struct Setting {
  std::string_view name;
  std::string_view variable_suffix;
  void (*parse_value)(Settings& settings, std::string_view text);  // Throws Error.
};

constexpr Setting kSettings[] = {
    {"force", "FORCE",
     [](Settings& settings, std::string_view text) { settings.force = parse_features(text); }},
    {"skip", "SKIP",
     [](Settings& settings, std::string_view text) {
       settings.skip = parse_skipped_features(text);
     }},
    {"fp64", "FP64",
     [](Settings& settings, std::string_view text) {
       settings.fp64 = std::to_underlying(parse_fp64_mode(text));
     }},
    {"fp16", "FP16",
     [](Settings& settings, std::string_view text) {
       settings.fp16 = std::to_underlying(parse_fp16_mode(text));
     }},
    {"inline_budget", "INLINE_BUDGET",
     [](Settings& settings, std::string_view text) {
       settings.inline_budget_kib = parse_budget(text);
     }},
    {"log", "LOG",
     [](Settings& settings, std::string_view text) { settings.log = parse_boolean(text); }},
    {"dump", "DUMP",
     [](Settings& settings, std::string_view text) { settings.dump_directory = text; }},
};

struct Value {
  std::string text;
  std::string source;  // The variable, file line or structure that has it.
};

using Values = std::map<std::string, Value, std::less<>>;  // By the setting's name.

[[noreturn]] void reject_setting(const std::string& source, const std::string& reason) {
  throw VulkanError(VK_ERROR_INITIALIZATION_FAILED, source + ": " + reason);
}

std::string get_environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

// Vulkan requires layers to ignore unknown settings, so this only warns and returns false.
bool check_setting_name(std::string_view name, const std::string& source) {
  if (std::ranges::contains(kSettings, name, &Setting::name)) return true;
  print_message(source + ": ignored, as there is no setting " + quote_text(name));
  return false;
}

void read_environment(Values& values) {
  for (const Setting& setting : kSettings) {
    for (const char* prefix : {"VK_SPVLOWER_EMULATION_", "VK_EMULATION_"}) {
      const std::string variable = concat(prefix, setting.variable_suffix);
      if (const std::string text = get_environment_variable(variable); !text.empty()) {
        values.emplace(setting.name, Value{text, variable});
      }
    }
  }
}

// Searches the same paths as Khronos's layers, in the same order.
fs::path find_settings_file() {
  constexpr const char* kName = "vk_layer_settings.txt";
  fs::path data_directory = get_environment_variable("XDG_DATA_HOME");
  if (data_directory.empty()) data_directory = get_environment_variable("HOME") + "/.local/share";
  const fs::path override_path = get_environment_variable("VK_LAYER_SETTINGS_PATH");
  for (const fs::path& path :
       {data_directory / "vulkan/settings.d" / kName, override_path, override_path / kName}) {
    if (std::error_code error; fs::is_regular_file(path, error)) return path;
  }
  return kName;
}

void read_file(Values& values) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  constexpr std::string_view kPrefix = "spvlower_emulation.";
  const fs::path path = find_settings_file();
  std::ifstream file(path);
  Values file_values;
  std::string line;
  for (int line_number = 1; std::getline(file, line); ++line_number) {
    const std::string source = std::format("{}, line {}", quote_text(path.string()), line_number);
    if (line.contains('\0')) reject_setting(source, "the file must be saved as UTF-8");
    if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
    line.erase(std::min(line.find('#'), line.size()));
    const size_t equals_index = line.find('=');
    const std::string key = to_lower_case(trim(line.substr(0, equals_index)));
    if (!key.starts_with(kPrefix) || !check_setting_name(key.substr(kPrefix.size()), source))
      continue;
    if (equals_index == std::string::npos) reject_setting(source, "expected '=' and a value");
    file_values[key.substr(kPrefix.size())] = {std::string(trim(line.substr(equals_index + 1))),
                                               source};
  }
  values.merge(file_values);
}

// Joins the values with commas, which is the syntax of the other sources.
std::string format_setting_values(const newer::LayerSetting& setting, const std::string& source) {
  std::string text;
  for (uint32_t index = 0; index < setting.valueCount; ++index) {
    if (index > 0) text += ',';
    if (setting.type == newer::kSettingTypeString) {
      text += static_cast<const char* const*>(setting.pValues)[index];
    } else if (setting.type == newer::kSettingTypeBool32) {
      text += static_cast<const VkBool32*>(setting.pValues)[index] != VK_FALSE ? "true" : "false";
    } else {
      reject_setting(source, "the type must be STRING or BOOL32");
    }
  }
  return text;
}

void read_chain(const void* chain, Values& values) {
  for (const VkBaseInStructure& link : iterate_chain(chain)) {
    if (link.sType != newer::kLayerSettingsCreateInfo) continue;
    const auto& info = reinterpret_cast<const newer::LayerSettingsCreateInfo&>(link);
    for (const newer::LayerSetting& setting : std::span(info.pSettings, info.settingCount)) {
      if (std::string_view(setting.pLayerName) != kLayerName) continue;
      const std::string source = "the layer setting " + quote_text(setting.pSettingName);
      if (!check_setting_name(setting.pSettingName, source)) continue;
      values.emplace(setting.pSettingName, Value{format_setting_values(setting, source), source});
    }
  }
}

}  // namespace

Settings read_settings(const VkInstanceCreateInfo& info) {
  Values values;  // The first source that has a setting takes precedence.
  read_environment(values);
  read_file(values);
  read_chain(info.pNext, values);

  Settings settings;
  for (const auto& [name, value] : values) {
    try {
      std::ranges::find(kSettings, name, &Setting::name)->parse_value(settings, value.text);
    } catch (const Error& error) {
      reject_setting(value.source, error.what());
    }
  }
  return settings;
}

std::string format_feature_names(Lowerings features) {
  return features.none() ? "none" : join(get_reported_names(features), ",");
}

}  // namespace spvlower::layer
