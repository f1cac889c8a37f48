#include "cli/formats/target_file.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "cli/system/failure.hpp"
#include "cli/system/files.hpp"
#include "support/strings.hpp"
#include "target/builtin_targets.hpp"
#include "target/profile.hpp"

namespace spvlower::cli {
namespace {

// An existing file takes precedence over a built-in target of the same name.
bool is_target_file(const std::string& target) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(target, ignored);
  return target == kStandardStream || target.contains('/') || target.contains('\\') ||
         to_lower_case(target).ends_with(".json") ||
         (std::filesystem::exists(status) && !std::filesystem::is_directory(status));
}

std::vector<std::string> list_json_files(const std::vector<std::string>& directories) {
  std::vector<std::string> paths;
  for (const std::string& directory : directories) {
    std::error_code error;
    const std::filesystem::directory_iterator entries(directory, error);
    if (error) throw Failure("cannot read --profile-path " + directory + ": " + error.message());
    std::set<std::string> sorted;
    for (const std::filesystem::directory_entry& entry : entries) {
      if (to_lower_case(entry.path().extension().string()) == ".json" &&
          entry.is_regular_file(error))
        sorted.insert(entry.path().string());
    }
    paths.append_range(sorted);
  }
  return paths;
}

// Adds the path to any error.
template <class Parse>
auto parse_file(const std::string& path, Parse parse) try {
  return parse(read_file(path, kMaxProfileFileBytes));
} catch (const std::runtime_error& error) {
  throw Failure(path + ": " + error.what());
}

std::optional<Profile> find_profile(const std::string& name,
                                    const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    std::optional<Profile> profile = parse_file(path, [&](const std::string& json) {
      return has_profile(json, name) ? std::optional(parse_profile(json, name)) : std::nullopt;
    });
    if (profile) return profile;
  }
  return std::nullopt;
}

Device load_profile(const std::string& path, std::optional<std::string_view> name,
                    const std::vector<std::string>& search_paths,
                    std::vector<std::string>& missing) {
  Profile profile =
      parse_file(path, [&](const std::string& json) { return parse_profile(json, name); });
  std::set<std::string> visited;
  for (std::vector<std::string> worklist = std::exchange(profile.external_parents, {});
       !worklist.empty();) {
    const std::string parent_name = std::move(worklist.back());
    worklist.pop_back();
    if (!visited.insert(parent_name).second) continue;
    if (const std::optional<Profile> parent = find_profile(parent_name, search_paths)) {
      profile.device.unite(parent->device);
      worklist.append_range(parent->external_parents);
    } else {
      profile.external_parents.push_back(parent_name);
    }
  }
  resolve_builtin_parents(profile);
  missing.append_range(profile.external_parents);
  return std::move(profile.device);
}

}  // namespace

TargetDevice load_targets(const TargetArguments& arguments) {
  const std::vector<std::string>& names = arguments.profile_names;
  const auto file_count =
      static_cast<size_t>(std::ranges::count_if(arguments.targets, is_target_file));
  if (!names.empty() && file_count == 0) throw Failure("--profile needs --target FILE");
  if (names.size() > 1 && names.size() != file_count)
    throw Failure("give --profile once, or once for each target file");

  const std::vector<std::string> search_paths = list_json_files(arguments.profile_path);
  TargetDevice result{{Device::make_unrestricted()}, {}};
  for (size_t file_index = 0; const std::string& target : arguments.targets) {
    if (!is_target_file(target)) {
      result.device.intersect(parse_builtin_target(target));
      continue;
    }
    std::optional<std::string_view> name;
    if (!names.empty()) name = names[std::min(file_index++, names.size() - 1)];
    result.device.intersect(load_profile(target, name, search_paths, result.missing_profiles));
  }
  return result;
}

}  // namespace spvlower::cli
