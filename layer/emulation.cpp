#include "layer/emulation.hpp"

#include "layer/feature_structures.hpp"

namespace spvlower::layer {
namespace {

// The types that shaderSubgroupExtendedTypes covers.
constexpr Features kExtendedTypes = kInt64 | kInt16 | kInt8 | kFloat16;

}  // namespace

Emulation Emulation::select_features(Features native, Features emulatable, Lowerings force,
                                     Lowerings skip) {
  Emulation emulation;
  for (const Lowerings& lowering : kEmulatedLowerings) {
    const Features family = get_provided_features(lowering);
    if ((skip & lowering).any()) continue;
    const bool is_forced = (force & lowering).any() && (native & family) != 0;
    emulation.features |= emulatable & (is_forced ? family : family & ~native);
    if (is_forced) emulation.forced |= convert_to_public_set(lowering);
  }
  emulation.driver_features = native & ~emulation.features;
  // Only the driver can provide subgroup operations on a type that is not lowered.
  if (emulation.emulates(kExtendedTypes) && (emulation.driver_features & kExtendedTypes) == 0) {
    emulation.features |= emulatable & ~native & kSubgroupTypes;
  }
  emulation.padded_memory = emulation.features & (kBufferFeatures | kPushConstantFeatures);
  return emulation;
}

Emulation Emulation::restrict_to_enabled(Features enabled) const {
  Emulation restricted = *this;
  // Where the driver supports part of a family, the remainder has a cost only if it is enabled.
  for (const Features family : {kStorage16, kStorage8}) {
    if ((driver_features & family) != 0) restricted.features &= ~family | enabled;
  }
  restricted.features &= ~kInstructionFeatures | enabled;
  restricted.padded_memory &= enabled;
  // uniformAndStorageBuffer16BitAccess also permits 16-bit types in storage buffers.
  if ((enabled & kUniformBuffer16) != 0) restricted.padded_memory |= features & kStorageBuffer16;
  return restricted;
}

Lowerings Emulation::get_lowerings() const {
  Lowerings lowerings;
  for (const Lowerings& lowering : kEmulatedLowerings) {
    const Features family = get_provided_features(lowering);
    if (emulates(family)) lowerings |= lowering;
  }
  return lowerings;
}

}  // namespace spvlower::layer
