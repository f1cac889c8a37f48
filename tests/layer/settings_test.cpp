// The three sources of settings, and the effect of each setting.
#include <gmock/gmock.h>

#include <bit>

#include "compute_fixture.hpp"
#include "layer/newer_vulkan.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

namespace newer = layer::newer;
using namespace std::string_literals;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

// What the layer prints while a lavapipe device with no features enabled is created and used.
std::string capture_messages(
    const void* chain = nullptr,
    const std::function<void(TestDevice&)>& use_device = [](TestDevice&) {}) {
  testing::internal::CaptureStderr();
  std::string failure;
  try {
    const TestInstance instance(
        {.driver = Driver::kLavapipe, .enable_validation = false, .chain = chain});
    TestDevice device(instance, DeviceOptions{});
    use_device(device);
  } catch (const std::runtime_error& error) {
    failure = error.what();
  }
  return testing::internal::GetCapturedStderr() + failure;
}

auto matches_rejection(const std::string& message) {
  return AllOf(HasSubstr(message), HasSubstr("vkCreateInstance failed"));
}

class SettingsFile {
 public:
  explicit SettingsFile(std::string_view content) {
    write_file(directory_.get_file_path("vk_layer_settings.txt"), content);
  }

 private:
  TemporaryDirectory directory_;
  ScopedEnvironmentVariable path_{"VK_LAYER_SETTINGS_PATH", directory_.path().string()};
};

constexpr const char* kForcedNames[] = {"int64", "float16"};
constexpr VkBool32 kTrue = VK_TRUE;
constexpr newer::LayerSetting kSettings[] = {
    {"VK_LAYER_OTHER_layer", "force", newer::kSettingTypeBool32, 1, &kTrue},
    {kLayer, "force", newer::kSettingTypeString, 2, kForcedNames},
    {kLayer, "log", newer::kSettingTypeBool32, 1, &kTrue}};
constexpr newer::LayerSettingsCreateInfo kChain = {newer::kLayerSettingsCreateInfo, nullptr, 3,
                                                   kSettings};

TEST(Settings, SilentByDefault) {
  EXPECT_THAT(capture_messages(), testing::Not(HasSubstr(kLayer)));
}

TEST(Settings, EnvironmentOverridesFileOverridesApplication) {
  EXPECT_THAT(capture_messages(&kChain), HasSubstr("emulating int64,float16\n"));
  const SettingsFile file("spvlower_emulation.force = int8\n");
  EXPECT_THAT(capture_messages(&kChain), HasSubstr("emulating int8\n"));
  const ScopedEnvironmentVariable force("VK_SPVLOWER_EMULATION_FORCE", "Float64, INT16");
  EXPECT_THAT(capture_messages(&kChain), HasSubstr("emulating float64,int16\n"));
}

TEST(Settings, FileWithBomCrlfAndComments) {
  const SettingsFile file(
      "\xef\xbb\xbfSPVLOWER_emulation.Log=TRUE\r\n"
      "# spvlower_emulation.fp64 = nonsense\r\n"
      "khronos_validation.log = nonsense\r\n"
      "\tspvlower_emulation.force = storage8 # bytes\r\n");
  EXPECT_THAT(capture_messages(), HasSubstr("emulating storage8\n"));
}

TEST(Settings, UnknownNameIsIgnoredWithAWarning) {
  const SettingsFile file("spvlower_emulation.froce = all\nspvlower_emulation.log = 1\n");
  EXPECT_THAT(capture_messages(),
              AllOf(HasSubstr("no setting 'froce'"), HasSubstr("emulating none")));
}

TEST(Settings, BadFileIsRejectedWithItsLine) {
  {
    const SettingsFile file("\nspvlower_emulation.fp16 = half\n");
    EXPECT_THAT(capture_messages(), matches_rejection("line 2: unknown fp16 mode 'half'"));
  }
  const SettingsFile utf16("\xff\xfes\0p\0v\0"s);
  EXPECT_THAT(capture_messages(), matches_rejection("must be saved as UTF-8"));
}

TEST(Settings, BadVariableIsRejectedAndEscaped) {
  const ScopedEnvironmentVariable force("VK_SPVLOWER_EMULATION_FORCE", "int64,\x1b[2J");
  EXPECT_THAT(
      capture_messages(),
      matches_rejection("VK_SPVLOWER_EMULATION_FORCE: unknown feature or class '\\u{1b}[2J'"));
}

TEST(Settings, SkipAcceptsOnlyFeatures) {
  {
    const SettingsFile file(
        "spvlower_emulation.skip = Int8\nspvlower_emulation.force = all\nspvlower_emulation.log = "
        "1\n");
    EXPECT_THAT(capture_messages(),
                HasSubstr("emulating int64,float64,int16,float16,storage16,storage8\n"));
  }
  const ScopedEnvironmentVariable skip("VK_SPVLOWER_EMULATION_SKIP", "int64,imul64");
  EXPECT_THAT(capture_messages(),
              matches_rejection("'int64,imul64' has a name that is not one of: int64,"));
}

TEST(Settings, InlineBudgetMustBePositive) {
  const ScopedEnvironmentVariable budget("VK_SPVLOWER_EMULATION_INLINE_BUDGET", "12k");
  EXPECT_THAT(capture_messages(), matches_rejection("'12k' is not a positive number of KiB"));
}

TEST(Settings, EmptyListSelectsNothing) {
  const SettingsFile file("spvlower_emulation.force =\nspvlower_emulation.log = 1\n");
  EXPECT_THAT(capture_messages(), HasSubstr("emulating none"));
}

TEST(Settings, LogAndDumpShowOnlyShadersThatNeedLowering) {
  const TemporaryDirectory directory;
  const ScopedEnvironmentVariable force("VK_SPVLOWER_EMULATION_FORCE", "all");
  const ScopedEnvironmentVariable log("VK_SPVLOWER_EMULATION_LOG", "1");
  const ScopedEnvironmentVariable dump("VK_SPVLOWER_EMULATION_DUMP",
                                       directory.get_file_path("new/directory"));
  const Words& original = get_shader("constants.comp", "FIXED");
  const std::string text = capture_messages(nullptr, [&](TestDevice& device) {
    device.create_module(get_shader("plain.comp"));
    device.create_module(original);
  });
  EXPECT_THAT(text, ContainsRegex("lowered shader [0-9a-f]{16} from " +
                                  std::to_string(original.size() * 4) + " to "));

  std::vector<Words> dumped;
  for (const auto& entry :
       std::filesystem::directory_iterator(directory.get_file_path("new/directory"))) {
    dumped.push_back(read_words(entry.path()));
    EXPECT_EQ(get_validation_errors(dumped.back()), "");
  }
  EXPECT_THAT(dumped, testing::UnorderedElementsAre(original, testing::Ne(original)));
}

TEST(Settings, Fp64ModeReachesTheShader) {
  const ScopedEnvironmentVariable mode("VK_SPVLOWER_EMULATION_FP64", "f32");
  const TestInstance instance;
  TestDevice device(instance);
  ComputeFixture compute(device);
  const Constants constants;
  const VkSpecializationInfo values = constants.make_specialization_info();
  const ComputeFixture::Output output = compute.run_shader(compute.create_pipeline(
      compute.make_pipeline_info(device.create_module(get_shader("constants.comp")), &values)));
  EXPECT_EQ(std::bit_cast<double>(output[1]), double{static_cast<float>(constants.real) * 3});
}

}  // namespace
}  // namespace spvlower::test
