// 64-bit atomics in buffers, with many workgroups contending for few locations.
#include <gmock/gmock.h>

#include <spvlower/spvlower.hpp>

#include "support/compute.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

constexpr uint32_t kGroupCount = 32;
constexpr uint64_t kInvocationCount = uint64_t{kGroupCount} * 32;
constexpr uint64_t kStep = 0xffff'fff1;

constexpr std::string_view kContendingShader = R"(#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Cells { uint64_t maximum, next_ticket, ticket_sum; };
void main() {
  uint index = gl_GlobalInvocationID.x;
  atomicMax(maximum, uint64_t(index * 37 % 1024) << 32 | index);
  atomicAdd(ticket_sum, atomicAdd(next_ticket, 0xfffffff1ul));
})";

Result lower_with_locks(spvlower_set features, uint32_t binding) {
  return spvlower::lower(compile_glsl(kContendingShader),
                         {.lower = features,
                          .flags = SPVLOWER_FLAG_VERIFY_PASSES,
                          .lower_names = "int64-atomics",
                          .atomic_locks = spvlower_binding{0, binding}});
}

TEST(AtomicLocks, SerializeContendingWorkgroups) {
  // 1023 == 83 * 37 % 1024.
  const uint64_t expected[] = {uint64_t{1023} << 32 | 83, kInvocationCount * kStep,
                               kInvocationCount * (kInvocationCount - 1) / 2 * kStep};
  for (const auto& [driver, features] : {std::pair<Driver, spvlower_set>{Driver::kLavapipe, 0},
                                         {Driver::kSwiftShader, SPVLOWER_ALL_FEATURES}}) {
    const Result result = lower_with_locks(features, 1);
    ASSERT_TRUE(result) << result.message();
    ASSERT_EQ(get_validation_errors(result.words()), "");
    for (const size_t lock_count : {1, 7}) {
      const Device& device = Device::get_shared(driver);
      const Buffer cells(device, sizeof expected);
      const Buffer locks(device, lock_count * sizeof(uint32_t));
      run_compute(device, result.words(),
                  {.bindings = {{{&cells}}, {{&locks}}}, .groups = {kGroupCount, 1, 1}});
      EXPECT_THAT(reinterpret<uint64_t>(cells.bytes()), testing::ElementsAreArray(expected));
      EXPECT_THAT(reinterpret<uint32_t>(locks.bytes()), testing::Each(0));
    }
  }
}

TEST(AtomicLocks, RejectABindingThatIsInUse) {
  EXPECT_THAT(lower_with_locks(0, 0).message(), testing::HasSubstr("already declares"));
}

}  // namespace
}  // namespace spvlower::test
