// The selection of Vulkan features that the layer emulates.
#pragma once

#include <spvlower/spvlower.h>

#include <cstdint>

#include "target/lowerings.hpp"

namespace spvlower::layer {

// A set of Vulkan feature flags. They are finer-grained than the `force` and `skip` settings: a
// device may support 16-bit buffers and lack 16-bit inputs and outputs.
using Features = uint32_t;

enum Feature : Features {
  kInt64 = 1 << 0,
  kFloat64 = 1 << 1,
  kInt16 = 1 << 2,
  kInt8 = 1 << 3,
  kFloat16 = 1 << 4,
  kStorageBuffer16 = 1 << 5,
  kUniformBuffer16 = 1 << 6,
  kPushConstant16 = 1 << 7,
  kInputOutput16 = 1 << 8,
  kStorageBuffer8 = 1 << 9,
  kUniformBuffer8 = 1 << 10,
  kPushConstant8 = 1 << 11,
  kSubgroupTypes = 1 << 12,
  kIntegerDotProduct = 1 << 13,
  kDemoteToHelper = 1 << 14,
  kTerminateInvocation = 1 << 15,
  kZeroInitializedWorkgroup = 1 << 16,
  kExpectAndAssume = 1 << 17,
  kReplication = 1 << 18,
  kBufferFloatAtomics = 1 << 19,
  kBufferFloatAtomicAdd = 1 << 20,
  kSharedFloatAtomics = 1 << 21,
  kSharedFloatAtomicAdd = 1 << 22,

  kFloatAtomicFeatures =
      kBufferFloatAtomics | kBufferFloatAtomicAdd | kSharedFloatAtomics | kSharedFloatAtomicAdd,
  // The features that are instructions, not types. Shaders are searched for them only if enabled.
  kInstructionFeatures = kIntegerDotProduct | kDemoteToHelper | kTerminateInvocation |
                         kZeroInitializedWorkgroup | kExpectAndAssume | kReplication |
                         kFloatAtomicFeatures,

  kStorage16 = kStorageBuffer16 | kUniformBuffer16 | kPushConstant16 | kInputOutput16,
  kStorage8 = kStorageBuffer8 | kUniformBuffer8 | kPushConstant8,

  // Emulating one of these makes shaders access that kind of memory in whole words.
  // kUniformBuffer8 covers storage buffers that are declared with BufferBlock.
  kStorageBufferFeatures = kStorageBuffer16 | kStorageBuffer8 | kUniformBuffer8,
  kBufferFeatures = kStorageBufferFeatures | kUniformBuffer16,
  kPushConstantFeatures = kPushConstant16 | kPushConstant8,
};

// The values of the `force` and `skip` settings: the lowerings that accept every valid shader.
constexpr Lowerings kEmulatedLowerings[] = {spvlower::kInt64,    spvlower::kFloat64,
                                            spvlower::kInt16,    spvlower::kInt8,
                                            spvlower::kFloat16,  spvlower::kStorage16,
                                            spvlower::kStorage8, kDotProduct,
                                            kFloatAtomics,       kDemote,
                                            kTerminate,          kSharedZeroInit,
                                            kExpectAssume,       kReplicatedComposites};

constexpr uint32_t kWordSize = 4;

// VK_WHOLE_SIZE, which would overflow, is returned unchanged.
template <class Size>
constexpr Size round_up_to_word(Size size) {
  const Size rounded = (size + kWordSize - 1) / kWordSize * kWordSize;
  return rounded >= size ? rounded : size;
}

struct Emulation {
  // `emulatable` has the features whose dependencies the device meets. `skip` overrides `force`.
  static Emulation select_features(Features native, Features emulatable, Lowerings force,
                                   Lowerings skip);

  // The emulation for a logical device whose application enables `enabled`.
  Emulation restrict_to_enabled(Features enabled) const;

  bool emulates(Features any) const { return (features & any) != 0; }

  // The lowerings, as the settings name them, of which at least one feature is emulated.
  Lowerings get_lowerings() const;

  Features features = 0;
  Features driver_features = 0;  // Supported by the driver, and not emulated.
  Features padded_memory = 0;    // The storage features for which sizes are rounded up to a word.
  spvlower_set forced = 0;       // The types emulated although the driver supports them.
};

}  // namespace spvlower::layer
