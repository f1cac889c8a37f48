#include "driver/device_check.hpp"

#include <ranges>

#include "support/strings.hpp"

namespace spvlower {

std::vector<MissingSupport> find_missing_support(const Module& module, const Device& device,
                                                 std::span<const VulkanRequirement> requirements) {
  std::vector<MissingSupport> missing;
  for (const VulkanRequirement& requirement : requirements) {
    if (requirement.is_met_by(device)) continue;
    MissingSupport entry{describe_requirement(requirement, &device), requirement.subject, {}};
    if (requirement.user != nullptr) {
      entry.cause += concat(entry.cause.empty() ? "" : ": ", describe(module, *requirement.user));
      entry.source_location = get_source_location(module, *requirement.user);
    }
    missing.push_back(std::move(entry));
  }
  return missing;
}

std::string describe_missing_support(std::span<const MissingSupport> missing) {
  const auto describe_entry = [](const MissingSupport& entry) {
    return concat(entry.requirement, ", for ", entry.cause);
  };
  return "the target lacks " + join(missing | std::views::transform(describe_entry), "; ");
}

}  // namespace spvlower
