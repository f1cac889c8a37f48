// VK_EXT_shader_object, from SPIR-V and from binaries.
#include <gmock/gmock.h>

#include "compute_fixture.hpp"
#include "layer/newer_vulkan.hpp"

namespace spvlower::test {
namespace {

namespace newer = layer::newer;
using testing::ElementsAre;
using testing::HasSubstr;

struct ShaderObjectFixture {
  VkResult create_shader(uint32_t code_type, std::span<const std::byte> code) {
    const VkDescriptorSetLayout set_layout = compute.set_layout();
    const VkSpecializationInfo values = constants.make_specialization_info();
    const newer::ShaderCreateInfo info{.sType = newer::kShaderCreateInfo,
                                       .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                       .codeType = code_type,
                                       .codeSize = code.size(),
                                       .pCode = code.data(),
                                       .pName = "main",
                                       .setLayoutCount = 1,
                                       .pSetLayouts = &set_layout,
                                       .pSpecializationInfo = &values};
    const VkResult result = device.get_command<newer::PFN_vkCreateShadersEXT>("vkCreateShadersEXT")(
        device.handle(), 1, &info, nullptr, &shader);
    device.adopt_object(shader,
                        device.get_command<DestroyCommand<newer::Shader>>("vkDestroyShaderEXT"));
    return result;
  }

  VkResult compile_shader(const char* name) {
    return create_shader(newer::kShaderCodeTypeSpirv, std::as_bytes(std::span(get_shader(name))));
  }

  VkResult get_binary(size_t& size, void* data) const {
    return device.get_command<newer::PFN_vkGetShaderBinaryDataEXT>("vkGetShaderBinaryDataEXT")(
        device.handle(), shader, &size, data);
  }

  std::vector<std::byte> get_binary() const {
    size_t size = 0;
    EXPECT_EQ(get_binary(size, nullptr), VK_SUCCESS);
    std::vector<std::byte> binary(size);
    EXPECT_EQ(get_binary(size, binary.data()), VK_SUCCESS);
    return binary;
  }

  std::vector<uint8_t> get_binary_uuid() const {
    newer::ShaderObjectProperties properties{newer::kShaderObjectProperties};
    instance.get_properties(&properties);
    return reinterpret<uint8_t>(properties.shaderBinaryUUID);
  }

  ComputeFixture::Output run_shader() {
    return compute.run_shader([&](VkCommandBuffer commands) {
      const VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
      device.get_command<newer::PFN_vkCmdBindShadersEXT>("vkCmdBindShadersEXT")(commands, 1, &stage,
                                                                                &shader);
    });
  }

  TestInstance instance{kForcedWithoutValidation};
  SingleFeature feature{1000482000};
  TestDevice device{instance, {CoreFeatures(instance, &feature).chain(), {"VK_EXT_shader_object"}}};
  ComputeFixture compute{device};
  Constants constants;
  newer::Shader shader{};
};

class ShaderObjects : public testing::Test {
  void SetUp() override {
    if (!Instance::get_shared(Driver::kLavapipe).has_device_extension("VK_EXT_shader_object")) {
      GTEST_SKIP() << "lavapipe is too old";
    }
  }
};

TEST_F(ShaderObjects, AreLoweredWithTheirSpecialization) {
  ShaderObjectFixture test;
  ASSERT_EQ(test.compile_shader("constants.comp"), VK_SUCCESS);
  EXPECT_EQ(test.run_shader(), test.constants.get_expected_output());
}

TEST_F(ShaderObjects, FailWithTheDiagnostic) {
  ShaderObjectFixture test;
  EXPECT_EQ(test.compile_shader("atomic64.comp"), VK_ERROR_UNKNOWN);
  EXPECT_EQ(test.compile_shader("lengths.comp"), VK_ERROR_UNKNOWN);
  EXPECT_THAT(test.instance.take_messages(),
              ElementsAre(HasSubstr("cannot lower shader"), HasSubstr("OpArrayLength")));
}

TEST_F(ShaderObjects, BinaryIsAcceptedOnlyWithTheSameSettings) {
  ShaderObjectFixture producer;
  ASSERT_EQ(producer.compile_shader("constants.comp"), VK_SUCCESS);
  const std::vector<std::byte> binary = producer.get_binary();

  ShaderObjectFixture compatible;
  EXPECT_EQ(compatible.get_binary_uuid(), producer.get_binary_uuid());
  ASSERT_EQ(compatible.create_shader(newer::kShaderCodeTypeBinary, binary), VK_SUCCESS);
  EXPECT_EQ(compatible.run_shader(), producer.constants.get_expected_output());

  const ScopedEnvironmentVariable mode("VK_SPVLOWER_EMULATION_FP64", "f32");
  ShaderObjectFixture incompatible;
  EXPECT_NE(incompatible.get_binary_uuid(), producer.get_binary_uuid());
  EXPECT_EQ(incompatible.create_shader(newer::kShaderCodeTypeBinary, binary),
            newer::kIncompatibleShaderBinary);
}

TEST_F(ShaderObjects, BinaryIsNotWrittenToAShortBuffer) {
  ShaderObjectFixture test;
  ASSERT_EQ(test.compile_shader("constants.comp"), VK_SUCCESS);
  std::vector<uint8_t> buffer(test.get_binary().size() - 1);
  size_t size = buffer.size();
  EXPECT_EQ(test.get_binary(size, buffer.data()), VK_INCOMPLETE);
  EXPECT_EQ(size, 0);
  EXPECT_THAT(buffer, testing::Each(0));
}

}  // namespace
}  // namespace spvlower::test
