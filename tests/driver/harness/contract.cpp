#include "driver/harness/contract.hpp"

#include <algorithm>
#include <format>
#include <iterator>
#include <stdexcept>

#include "driver/harness/interface.hpp"

namespace spvlower::test {
namespace {

void check_capabilities(const ModuleView& before, const ModuleView& after, const Request& request) {
  // A lowering that has no bit may use another capability instead, as subgroup categories do.
  std::set<uint32_t> declared = before.capabilities();
  // These declare another capability implicitly.
  if (declared.contains(spv::CapabilityUniformAndStorageBuffer16BitAccess))
    declared.insert(spv::CapabilityStorageBuffer16BitAccess);
  if (declared.contains(spv::CapabilityUniformAndStorageBuffer8BitAccess))
    declared.insert(spv::CapabilityStorageBuffer8BitAccess);
  for (const uint32_t capability : after.capabilities()) {
    if ((feature_of(capability) & request.lower) != 0 ||
        (request.lower_names.empty() && !declared.contains(capability))) {
      throw std::runtime_error(std::format("the output declares capability {}", capability));
    }
  }
}

void check_interface(const ModuleView& before, const ModuleView& after, const Request& request) {
  std::set<std::string> expected = describe_interface(before);
  for (const auto& [id, value] : request.specializations) {
    expected.erase(std::format("SpecId {}", id));
  }
  std::vector<std::string> changes;
  std::ranges::set_symmetric_difference(expected, describe_interface(after),
                                        std::back_inserter(changes));
  if (!changes.empty()) {
    throw std::runtime_error(std::format(
        "the output {} '{}'", expected.contains(changes[0]) ? "loses" : "gains", changes[0]));
  }
}

}  // namespace

Words lower_and_check(const Words& module, const Request& request, const Flags& validator) {
  Words lowered = lower(module, request);
  if (const std::string errors = get_validation_errors(lowered, validator); !errors.empty()) {
    throw std::runtime_error(errors);
  }
  if (request.lower_names.contains("spirv-") ? lowered[1] > module[1] : lowered[1] != module[1]) {
    throw std::runtime_error("the output has another SPIR-V version");
  }
  const ModuleView before(module);
  const ModuleView after(lowered);
  check_capabilities(before, after, request);
  check_interface(before, after, request);
  return lowered;
}

}  // namespace spvlower::test
