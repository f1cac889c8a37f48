#include "fixtures.hpp"

#include <gtest/gtest.h>

#include <map>
#include <utility>

#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

InstanceOptions make_instance_options(const LayerOptions& options) {
  // The shared instances keep both drivers loaded, so LeakSanitizer can attribute their leaks.
  Instance::get_shared(Driver::kSwiftShader);
  InstanceOptions result{.driver = options.driver,
                         .api_version = options.api_version,
                         .environment = {{"VK_ADD_LAYER_PATH", SPVLOWER_LAYER_PATH},
                                         {"VK_EMULATION_FORCE", options.force},
                                         {"VK_EMULATION_SKIP", options.skip}},
                         .chain = options.chain};
  if (options.enable_layer) result.layers.push_back(kLayer);
  if (options.enable_mock_extensions) result.layers.push_back("VK_LAYER_SPVLOWER_mock_extensions");
  if (options.enable_validation) result.layers.push_back("VK_LAYER_KHRONOS_validation");
  return result;
}

}  // namespace

TestInstance::TestInstance(const LayerOptions& options)
    : Instance(make_instance_options(options)) {}

TestInstance::~TestInstance() {
  for (const std::string& message : take_messages()) ADD_FAILURE() << message;
}

TestDevice::~TestDevice() {
  while (!objects_.empty()) objects_.pop_back();
}

VkShaderModule TestDevice::create_module(const Words& code) {
  return create_object(vkCreateShaderModule, vkDestroyShaderModule, make_module_info(code));
}

const Buffer& TestDevice::create_buffer(std::span<const std::byte> content) {
  const auto buffer = std::make_shared<Buffer>(*this, content);
  objects_.push_back(buffer);
  return *buffer;
}

VkDescriptorSet TestDevice::allocate_set(VkDescriptorSetLayout layout) {
  const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 4},
                                        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
                                        {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, 1}};
  const VkDescriptorPool pool = create_object(
      vkCreateDescriptorPool, vkDestroyDescriptorPool,
      {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, get_count(sizes), sizes});
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                         pool, 1, &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check_result(vkAllocateDescriptorSets(handle(), &info, &set), "vkAllocateDescriptorSets");
  return set;
}

const Words& get_shader(const char* name, const char* define) {
  static std::map<std::pair<std::string, std::string>, Words> cache;
  const auto [entry, is_new] = cache.try_emplace({name, define});
  if (is_new) {
    entry->second = compile_file(std::filesystem::path(SPVLOWER_LAYER_SHADERS) / name,
                                 *define == '\0' ? Flags{} : Flags{std::string("-D") + define});
  }
  return entry->second;
}

}  // namespace spvlower::test
