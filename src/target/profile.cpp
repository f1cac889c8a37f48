#include "target/profile.hpp"

#include <nlohmann/json.hpp>

#include <charconv>
#include <set>

#include "support/error.hpp"
#include "support/strings.hpp"
#include "target/builtin_targets.hpp"

namespace spvlower {
namespace {

using Json = nlohmann::json;
using JsonType = Json::value_t;

// Far above any real file. Together with the size limit, they bound the time that parsing takes.
constexpr size_t kMaxValuesPerBlock = 4096;
constexpr size_t kMaxBlockReferences = 1024;

template <class... Arguments>
[[noreturn]] void reject_profile(const Arguments&... arguments) {
  fail(ErrorCode::kBadOptions, escape_text(concat(arguments...)));
}

const Json& expect_type(const Json& value, JsonType type, std::string_view description) {
  if (value.type() == type) return value;
  reject_profile(description, " must be a JSON ", Json(type).type_name(), ", but is ",
                 value.is_null() ? "" : "of type ", value.type_name());
}

// An absent member is null, which iterates as empty.
const Json& get_member(const Json& object, const char* key, JsonType type, std::string_view owner) {
  static const Json kAbsent;
  const auto found = expect_type(object, JsonType::object, owner).find(key);
  if (found == object.end()) return kAbsent;
  return expect_type(*found, type, concat("\"", key, "\" of ", owner));
}

const std::string& expect_name(const Json& value, std::string_view owner) {
  return expect_type(value, JsonType::string, concat("a name in ", owner))
      .get_ref<const std::string&>();
}

// Keeps Boolean properties, masks, upper limits and subgroup sizes.
void read_property(const std::string& name, const Json& value, Device& device) {
  const bool is_limit =
      name.starts_with("max") || name == "minSubgroupSize" || name == "subgroupSize";
  if (value == true)
    device.add_support(name == "quadOperationsInAllStages" ? "subgroupQuadOperationsInAllStages"
                                                           : name);
  if (name.ends_with("Independence") && value.is_string()) {
    const std::string& text = value.get_ref<const std::string&>();
    if (text.contains("_32_BIT_ONLY")) device.add_support(name, kIndependence32BitOnly);
    if (text.contains("_ALL")) device.add_support(name, kIndependenceAll);
  }
  if (is_limit && value.is_number_unsigned()) device.add_support(name, value.get<uint64_t>());
  if (!value.is_array()) return;
  const bool is_subgroup_mask = name.starts_with("subgroupSupported") ||
                                name == "supportedOperations" || name == "supportedStages";
  for (size_t index = 0; index < std::min(value.size(), size_t{64}); ++index) {
    const Json& element = value[index];
    if (is_limit && element.is_number_unsigned() && index < 3)
      device.add_support(concat(name, "[", index, "]"), element.get<uint64_t>());
    if (is_subgroup_mask && element.is_string())
      device.add_support(element.get_ref<const std::string&>());
  }
}

// A feature or property has one name in all the structures that contain it, core or extension.
Device read_block(const Json& block, const std::string& owner) {
  Device device;
  size_t value_count = 0;
  const auto iterate = [&](const Json& object) {
    value_count += object.size();
    if (value_count > kMaxValuesPerBlock)
      reject_profile(owner, " has more than ", kMaxValuesPerBlock, " values");
    return object.items();
  };
  for (const auto& extension : iterate(get_member(block, "extensions", JsonType::object, owner)))
    device.add_support(extension.key());
  for (const auto& structure : get_member(block, "features", JsonType::object, owner).items()) {
    for (const auto& feature :
         iterate(expect_type(structure.value(), JsonType::object, structure.key()))) {
      if (!feature.value().is_boolean()) {
        expect_type(feature.value(), JsonType::boolean,
                    concat("\"", feature.key(), "\" of ", structure.key()));
      }
      if (feature.value() == true) device.add_support(feature.key());
    }
  }
  for (const auto& structure : get_member(block, "properties", JsonType::object, owner).items()) {
    for (const auto& property :
         iterate(expect_type(structure.value(), JsonType::object, structure.key()))) {
      read_property(property.key(), property.value(), device);
      if (!property.value().is_object()) continue;
      for (const auto& limit : iterate(property.value()))
        read_property(limit.key(), limit.value(), device);
    }
  }
  return device;
}

uint32_t read_minor_version(const Json& profile, const std::string& owner) {
  const Json& version = get_member(profile, "api-version", JsonType::string, owner);
  if (version.is_null()) return 0;
  const std::string& text = version.get_ref<const std::string&>();
  uint32_t minor_version = 0;
  if (!text.starts_with("1.") ||
      std::from_chars(text.data() + 2, text.data() + text.size(), minor_version).ec != std::errc())
    reject_profile("\"api-version\" of ", owner, " is '", text, "'; expected 1.MINOR.PATCH");
  return minor_version;
}

class ProfileFile {
 public:
  explicit ProfileFile(const Json& root)
      : profiles_(get_member(root, "profiles", JsonType::object, "the file")),
        blocks_(get_member(root, "capabilities", JsonType::object, "the file")) {
    if (profiles_.empty()) {
      reject_profile(
          "the file has no \"profiles\"; give a Vulkan Profiles file, or the output of a current "
          "`vulkaninfo --json -o FILE`");
    }
  }

  std::string select_profile(std::optional<std::string_view> requested) const {
    std::vector<std::string_view> names;
    for (const auto& [name, profile] : profiles_.get_ref<const Json::object_t&>())
      names.emplace_back(name);
    if (requested) return std::string(names[find_name(*requested, names, "profile")]);
    if (names.size() == 1) return std::string(names[0]);
    reject_profile("the file has several profiles; choose with --profile: ", join(names, ", "));
  }

  // Includes the profiles that it requires.
  Profile read_profile(const std::string& root_name) {
    Profile result;
    std::set<std::string> visited = {root_name};
    for (std::vector<std::string> worklist = {root_name}; !worklist.empty();) {
      const std::string name = std::move(worklist.back());
      worklist.pop_back();
      const auto profile = profiles_.find(name);
      if (profile == profiles_.end()) {
        result.external_parents.push_back(name);
        continue;
      }
      const std::string owner = "profile '" + name + "'";
      count_reference();
      result.device.unite(Device::make_baseline(read_minor_version(*profile, owner)));
      for (const Json& entry : get_member(*profile, "capabilities", JsonType::array, owner))
        result.device.unite(read_entry(entry, owner));
      for (const Json& parent : get_member(*profile, "profiles", JsonType::array, owner)) {
        if (visited.insert(expect_name(parent, owner)).second) worklist.push_back(parent);
      }
    }
    return result;
  }

 private:
  void count_reference() {
    if (++reference_count_ > kMaxBlockReferences)
      reject_profile("the profile refers to more than ", kMaxBlockReferences,
                     " blocks and profiles");
  }

  // An entry names a block, or lists blocks of which a device has at least one.
  Device read_entry(const Json& entry, const std::string& owner) {
    if (!entry.is_array()) return read_named_block(expect_name(entry, owner), owner);
    Device common = entry.empty() ? Device() : Device::make_unrestricted();
    for (const Json& alternative : entry)
      common.intersect(read_named_block(expect_name(alternative, owner), owner));
    return common;
  }

  Device read_named_block(const std::string& name, const std::string& owner) {
    count_reference();
    const auto block = blocks_.find(name);
    if (block == blocks_.end())
      reject_profile(owner, " names the capabilities '", name, "', which the file lacks");
    return read_block(*block, "block '" + name + "'");
  }

  const Json& profiles_;
  const Json& blocks_;
  size_t reference_count_ = 0;
};

Json parse_json(std::string_view text) try {
  return Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
} catch (const Json::exception& error) {
  const std::string_view message = error.what();  // Starts with the exception's id in brackets.
  constexpr size_t kMaxQuotedLength = 300;
  reject_profile("not JSON in UTF-8: ", message.substr(message.find(' ') + 1, kMaxQuotedLength));
}

}  // namespace

Profile parse_profile(std::string_view json, std::optional<std::string_view> name) {
  if (json.size() > kMaxProfileFileBytes)
    reject_profile("the file is larger than the limit of ", kMaxProfileFileBytes >> 20, " MiB");
  if (trim(json).empty()) {
    reject_profile(
        "the file is empty; `vulkaninfo --json` does not write to standard output, so use "
        "`vulkaninfo --json -o FILE`");
  }
  const Json root = parse_json(json);
  ProfileFile file(root);
  return file.read_profile(file.select_profile(name));
}

bool has_profile(std::string_view json, const std::string& name) {
  if (!json.contains(name)) return false;
  const Json root =
      Json::parse(json, nullptr, /*allow_exceptions=*/false, /*ignore_comments=*/true);
  return root.contains("profiles") && root["profiles"].contains(name);
}

void resolve_builtin_parents(Profile& profile) {
  std::erase_if(profile.external_parents, [&](const std::string& name) {
    const BuiltinTarget* target = find_builtin_target(name);
    if (target != nullptr) profile.device.unite(make_builtin_device(*target));
    return target != nullptr;
  });
}

}  // namespace spvlower
