// Narrow stores that fill a word need no atomics.
#include <gmock/gmock.h>

#include <memory>

#include "driver/harness/contract.hpp"
#include "driver/harness/execution.hpp"
#include "driver/harness/module_view.hpp"

namespace spvlower::test {
namespace {

Words compile_store_shader(const std::string& body) {
  return compile_glsl(R"(#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(binding = 3) readonly buffer Source { uint8_t source[]; };
layout(binding = 4) restrict buffer Target { uint16_t shorts[1024]; uint8_t bytes[1024]; } targets[2];
#define bytes targets[1].bytes
#define shorts targets[1].shorts
void main() { uint index = lane; results[index][0] = index;)" +
                          body + "}",
                      "comp", {"-I" SPVLOWER_CASES_DIR});
}

ModuleView lower_and_execute(const std::string& body, const Request& request = {},
                             Driver driver = Driver::kSwiftShader) {
  const Words original = compile_store_shader(body);
  const Words lowered = lower(original, request);
  EXPECT_EQ(get_validation_errors(lowered), "");
  expect_same_results(execute(driver, {lowered}), execute(Driver::kLavapipe, {original}));
  return ModuleView(lowered);
}

TEST(MemoryStores, InterleavedStoresFillWords) {
  const ModuleView module = lower_and_execute(R"(
shorts[8 * index] = source[index];
shorts[8 * index + 4] = source[index + 1];
shorts[8 * index + 1] = source[index + 2];
shorts[8 * index + 5] = source[index + 3];)");
  EXPECT_THAT(module.all(spv::OpAtomicAnd), testing::IsEmpty());
}

TEST(MemoryStores, LoopsOverAlignedRangesFillWords) {
  const ModuleView module = lower_and_execute(R"(
uint count = index % 3 * 4;
for (uint k = 0; k < count; ++k) bytes[16 * index + k] = source[index + k];
for (int k = 0; k < 4; ++k) {
  shorts[8 * index + k] = source[k];
  shorts[8 * index + k + 4] = uint16_t(index);
})");
  EXPECT_THAT(module.all(spv::OpAtomicAnd), testing::IsEmpty());
}

TEST(MemoryStores, AdjacentInvocationsShareAStoreOnlyIfTheTargetHasShuffles) {
  const std::unique_ptr<spvlower_device, decltype(&spvlower_device_free)> device(
      spvlower_device_create_builtin(
          "vulkan-1.2+VK_SUBGROUP_FEATURE_SHUFFLE_BIT+VK_SUBGROUP_FEATURE_BALLOT_BIT", nullptr, 0),
      spvlower_device_free);
  ASSERT_NE(device, nullptr);
  const Request with_shuffles{.device = device.get()};
  for (const char* body : {"bytes[index] = source[index];", "shorts[index + 2] = source[index];",
                           "shorts[index + 1] = source[index];",
                           "if (index % 7 != 0) bytes[63 - index] = source[index];",
                           "bytes[index ^ (index & 2) << 5] = source[index];"}) {
    SCOPED_TRACE(body);
    EXPECT_THAT(lower_and_execute(body, with_shuffles).all(spv::OpGroupNonUniformShuffleXor),
                testing::Not(testing::IsEmpty()));
  }
  const auto count_shuffles = [](const char* body, const Request& request) {
    return lower_and_execute(body, request).all(spv::OpGroupNonUniformShuffleXor).size();
  };
  EXPECT_EQ(count_shuffles("bytes[index] = source[index];", {}), 0U);
  EXPECT_EQ(count_shuffles("bytes[index] = source[index]; put(bytes[index]);", with_shuffles), 0U);
  EXPECT_EQ(count_shuffles("results[index][1] = bytes[index]; bytes[index] = source[index];",
                           with_shuffles),
            0U);
}

}  // namespace
}  // namespace spvlower::test
