// The guarantees of spvlower.h, tested through the shared library.
#include <gmock/gmock.h>
#include <spvlower/spvlower.hpp>

#include <algorithm>
#include <cstring>
#include <future>
#include <set>

#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

Words compile_shader(const std::string& declarations, const std::string& statement) {
  return compile_glsl(
      "#version 450\n"
      "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
      "layout(binding = 0) buffer Data { uint64_t a, b; };\n" +
      declarations + "\nvoid main() { " + statement + " }\n");
}

const Words& get_division_module() {
  static const Words module = compile_shader("", "a /= b;");
  return module;
}

const Words& get_seeded_module() {
  static const Words module =
      compile_shader("layout(constant_id = 3) const uint64_t seed = 7;", "a ^= seed;");
  return module;
}

Words get_words(const Result& result) {
  EXPECT_TRUE(result) << result.message();
  return {result.words().begin(), result.words().end()};
}

Result lower_in_c(const spvlower_options* options) {
  return Result(
      spvlower_lower(get_division_module().data(), get_division_module().size() * 4, options));
}

spvlower_set get_declared_features(const Words& module) {
  return spvlower_declared_features(module.data(), module.size() * 4);
}

void expect_rejection(const Result& result, spvlower_status status) {
  EXPECT_EQ(result.status(), status) << result.message();
  EXPECT_NE(result.message(), "");
  EXPECT_TRUE(result.words().empty());
}

TEST(Api, NullOptionsAreTheDefaultsAndLowerEverything) {
  const spvlower_options defaults = SPVLOWER_OPTIONS_INIT;
  const Words lowered = get_words(lower_in_c(nullptr));
  EXPECT_EQ(lowered, get_words(lower_in_c(&defaults)));
  EXPECT_EQ(lowered, get_words(lower(get_division_module())));
  EXPECT_EQ(get_declared_features(get_division_module()), spvlower_set{SPVLOWER_INT64});
  EXPECT_EQ(get_declared_features(lowered), 0u);
  EXPECT_EQ(get_validation_errors(lowered), "");
}

TEST(Api, ReportsThatWereNotRequestedAreEmpty) {
  const spvlower_result* c_result =
      spvlower_lower(get_division_module().data(), get_division_module().size() * 4, nullptr);
  const Result owner(c_result);
  EXPECT_STREQ(c_result->message, "");
  EXPECT_EQ(owner.ir(), "");
  EXPECT_EQ(c_result->need_count + c_result->cost_count + c_result->pass_count, 0u);
}

TEST(Api, InputMayBeUnalignedAndInEitherByteOrder) {
  std::vector<std::byte> buffer(get_division_module().size() * 4 + 1);
  const std::span<std::byte> bytes = std::span(buffer).subspan(1);
  std::memcpy(bytes.data(), get_division_module().data(), bytes.size());
  EXPECT_EQ(get_words(lower(bytes)), get_words(lower(get_division_module())));
  for (auto word = bytes.begin(); word != bytes.end(); word += 4) std::reverse(word, word + 4);
  EXPECT_EQ(get_words(lower(bytes)), get_words(lower(get_division_module())));
  EXPECT_EQ(spvlower_declared_features(bytes.data(), bytes.size()),
            get_declared_features(get_division_module()));
  constexpr uint32_t kFloat64 = 10, kInt64 = 11;
  EXPECT_EQ(spvlower_declares_capability(bytes.data(), bytes.size(), kInt64), 1);
  EXPECT_EQ(spvlower_declares_capability(bytes.data(), bytes.size(), kFloat64), 0);
}

TEST(Api, EveryTruncationIsMalformed) {
  const std::span<const std::byte> whole = std::as_bytes(std::span(get_division_module()));
  for (size_t size = 0; size < whole.size(); ++size) {
    SCOPED_TRACE(size);
    // A copy of just this size lets AddressSanitizer see a read past the end.
    const std::vector<std::byte> cut(whole.begin(), whole.begin() + size);
    expect_rejection(lower(cut), SPVLOWER_MALFORMED_INPUT);
    EXPECT_LE(spvlower_declared_features(cut.data(), size),
              get_declared_features(get_division_module()));
  }
}

TEST(Api, NullPointersAreHarmless) {
  EXPECT_FALSE(Result(spvlower_lower(nullptr, 100, nullptr)));
  EXPECT_EQ(spvlower_declared_features(nullptr, 0), 0u);
  spvlower_result_free(nullptr);
}

TEST(Api, BadOptionsAreRejected) {
  void (*const corruptions[])(spvlower_options&) = {
      [](spvlower_options& options) { options.size = 0; },
      [](spvlower_options& options) { options.lower = spvlower_set{1} << 63; },
      [](spvlower_options& options) { options.fp64 = 4; },
      [](spvlower_options& options) { options.fp16 = 2; },
      [](spvlower_options& options) { options.flags = 1u << 31; },
      [](spvlower_options& options) { options.specialization_count = 1; },
      [](spvlower_options& options) { options.dump_ir = "nonesuch"; },
  };
  for (const auto& corrupt : corruptions) {
    SCOPED_TRACE(&corrupt - corruptions);
    spvlower_options options = SPVLOWER_OPTIONS_INIT;
    corrupt(options);
    expect_rejection(lower_in_c(&options), SPVLOWER_BAD_OPTIONS);
  }
}

// spvlower_options as the first release declared it.
struct FirstOptions {
  size_t size;
  spvlower_set lower;
  uint32_t fp64, fp16, flags;
  const spvlower_specialization* specializations;
  size_t specialization_count;
  const char* dump_ir;
};

TEST(Api, MembersPastTheOptionsSizeAreNotRead) {
  spvlower_options options = SPVLOWER_OPTIONS_INIT;
  options.lower_names = "nonesuch";
  expect_rejection(lower_in_c(&options), SPVLOWER_BAD_OPTIONS);
  options.size = sizeof(FirstOptions);
  EXPECT_EQ(get_words(lower_in_c(&options)), get_words(lower_in_c(nullptr)));
  options.size -= sizeof(void*);
  expect_rejection(lower_in_c(&options), SPVLOWER_BAD_OPTIONS);
}

TEST(Api, DevicesFromNamesProfilesAndBuiltinTargetsAgree) {
  constexpr std::string_view kProfile = R"({"profiles": {"P": {"api-version": "1.2.0"}}})";
  const UniqueDevice devices[] = {
      UniqueDevice(spvlower_device_create(1 << 22 | 2 << 12)),
      UniqueDevice(spvlower_device_create_builtin("vulkan-1.2", nullptr, 0)),
      UniqueDevice(spvlower_device_create_from_profile(kProfile.data(), kProfile.size(), nullptr,
                                                       nullptr, 0))};
  const Words& module = get_division_module();
  for (const UniqueDevice& device : devices) {
    spvlower_options options = SPVLOWER_OPTIONS_INIT;
    options.lower = 0;
    options.device = device.get();
    EXPECT_EQ(get_words(lower_in_c(&options)), get_words(lower(module)));
    EXPECT_EQ(spvlower_may_need_lowering(module.data(), module.size() * 4, &options), 1);
    ASSERT_EQ(spvlower_device_set_value(device.get(), "shaderInt64", 1), SPVLOWER_OK);
    EXPECT_EQ(get_declared_features(get_words(lower_in_c(&options))), spvlower_set{SPVLOWER_INT64});
  }
}

TEST(Api, AnUnrestrictedDeviceNeedsLoweringOnlyForWhatItLacks) {
  const UniqueDevice device(spvlower_device_create_unrestricted());
  spvlower_device_set_value(device.get(), "storageInputOutput16", 0);
  spvlower_options options = SPVLOWER_OPTIONS_INIT;
  options.lower = 0;
  options.device = device.get();
  const Words module =
      compile_shader("layout(binding = 1) buffer Halves { float16_t h; };", "h *= h;");
  EXPECT_EQ(spvlower_may_need_lowering(module.data(), module.size() * 4, &options), 0);
  spvlower_device_set_value(device.get(), "storageBuffer16BitAccess", 0);
  EXPECT_EQ(spvlower_may_need_lowering(module.data(), module.size() * 4, &options), 1);
}

TEST(Api, WhatTheDeviceLacksIsListedWithTheRejection) {
  const UniqueDevice device(spvlower_device_create_builtin("vulkan-1.2", nullptr, 0));
  const Words module = compile_shader("layout(local_size_x = 129) in;", "a /= b;");
  const Result result = lower(module, {.lower = 0, .device = device.get()});
  expect_rejection(result, SPVLOWER_CANNOT_LOWER);
  ASSERT_EQ(result.missing().size(), 2U);
  EXPECT_THAT(result.missing()[0].requirement, HasSubstr("maxComputeWorkGroupSize[0] >= 129"));
}

TEST(Api, ADeviceErrorIsTruncatedToTheBuffer) {
  char message[9];
  EXPECT_EQ(spvlower_device_create_from_profile("{", 1, nullptr, message, sizeof message), nullptr);
  EXPECT_STREQ(message, "not JSON");
}

TEST(Api, SpecializationAsTextOrBytes) {
  const Result without = lower(get_seeded_module());
  expect_rejection(without, SPVLOWER_NEEDS_SPECIALIZATION);
  EXPECT_THAT(std::string(without.message()), HasSubstr("3"));

  const uint64_t value = 0x1122334455667788;
  const auto bytes = std::as_bytes(std::span(&value, 1));
  const Words from_bytes =
      get_words(lower(get_seeded_module(), {.specializations = {{3, "", bytes}}}));
  EXPECT_THAT(from_bytes, Contains(0x11223344u));
  EXPECT_EQ(from_bytes, get_words(lower(get_seeded_module(),
                                        {.specializations = {{3, "0x1122334455667788"}}})));
  expect_rejection(lower(get_seeded_module(), {.specializations = {{3, "", bytes.first(3)}}}),
                   SPVLOWER_BAD_OPTIONS);
}

TEST(Api, UnknownSpecializationIsIgnoredOnlyOnRequest) {
  Options options{.specializations = {{9, "1"}}};
  expect_rejection(lower(get_division_module(), options), SPVLOWER_BAD_OPTIONS);
  options.flags = SPVLOWER_FLAG_IGNORE_UNKNOWN_SPECIALIZATION;
  EXPECT_EQ(get_words(lower(get_division_module(), options)),
            get_words(lower(get_division_module())));
}

TEST(Api, AResultOutlivesItsInput) {
  Words input = get_division_module();
  const Result result = lower(input, {.flags = SPVLOWER_FLAG_CHECK});
  std::fill(input.begin(), input.end(), 0);
  EXPECT_TRUE(result.words().empty());
  std::set<std::string> needs;
  for (const spvlower_need& need : result.needs()) {
    needs.insert(std::string(need.lowering) + " " + need.instruction + " " + need.place.function +
                 need.place.file);
  }
  EXPECT_THAT(needs, Contains("int64 OpUDiv main"));
}

TEST(Api, ThreadsGetTheResultsOfOneThread) {
  const Words module = compile_shader("", "a = uint64_t(sqrt(double(a % b)));");
  const auto lower_each_way = [&] {
    std::vector<Words> results;
    for (const spvlower_lowering& lowering : lowerings()) {
      results.push_back(get_words(lower(module, {.lower = lowering.set})));
      EXPECT_FALSE(lower(get_seeded_module()));
    }
    return results;
  };
  std::vector<std::future<std::vector<Words>>> threads(8);
  for (auto& thread : threads) thread = std::async(std::launch::async, lower_each_way);
  const std::vector<Words> expected = lower_each_way();
  for (auto& thread : threads) EXPECT_TRUE(thread.get() == expected);
}

TEST(Api, LoweringsAreDistinctAndCoverTheFeatures) {
  std::set<std::string> names;
  spvlower_set all = 0;
  for (const spvlower_lowering& lowering : lowerings()) {
    EXPECT_TRUE(names.insert(lowering.name).second) << lowering.name;
    EXPECT_STRNE(lowering.description, "");
    all |= lowering.set;
  }
  EXPECT_EQ(all & SPVLOWER_ALL_FEATURES, spvlower_set{SPVLOWER_ALL_FEATURES});
  EXPECT_EQ(spvlower_lowering_at(SIZE_MAX), nullptr);
}

}  // namespace
}  // namespace spvlower::test
