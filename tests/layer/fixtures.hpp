// Instances with the layer above Khronos's validation layer, and devices that own their objects.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/buffer.hpp"
#include "support/environment.hpp"
#include "support/files.hpp"
#include "support/resources.hpp"

namespace spvlower::test {

constexpr const char* kLayer = "VK_LAYER_SPVLOWER_emulation";

struct LayerOptions {
  Driver driver = Driver::kSwiftShader;
  bool enable_layer = true;
  bool enable_validation = true;
  bool enable_mock_extensions = false;  // See mock_extensions_layer.cpp.
  uint32_t api_version = VK_API_VERSION_1_3;
  const char* force = "";
  const char* skip = "";
  const void* chain = nullptr;
};

constexpr LayerOptions kNative = {.driver = Driver::kLavapipe, .enable_layer = false};
constexpr LayerOptions kForced = {.driver = Driver::kLavapipe, .force = "all"};
// For extensions that are newer than the oldest supported validation layer.
constexpr LayerOptions kForcedWithoutValidation = {
    .driver = Driver::kLavapipe, .enable_validation = false, .force = "all"};

// Fails the test for each message that has not been taken when it is destroyed.
class TestInstance : public Instance {
 public:
  explicit TestInstance(const LayerOptions& options = {});
  ~TestInstance();
};

// Destroys the objects that it created or adopted, in reverse order.
class TestDevice : public Device {
 public:
  using Device::Device;
  ~TestDevice();

  template <class Handle>
  Handle adopt_object(Handle object, DestroyCommand<Handle> destroy) {
    objects_.push_back(std::make_shared<Owned<Handle>>(*this, object, destroy));
    return object;
  }

  template <class Info, class Handle>
  Handle create_object(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*,
                                          Handle*),
                       DestroyCommand<Handle> destroy, const std::type_identity_t<Info>& info) {
    const auto object = std::make_shared<Owned<Handle>>(*this, create, destroy, info);
    objects_.push_back(object);
    return object->get();
  }

  VkShaderModule create_module(const Words& code);
  const Buffer& create_buffer(std::span<const std::byte> content);
  VkDescriptorSet allocate_set(VkDescriptorSetLayout layout);

 private:
  std::vector<std::shared_ptr<const void>> objects_;
};

// A feature structure with one member, for extensions that the oldest supported headers lack.
struct SingleFeature {
  explicit SingleFeature(int type) : header{static_cast<VkStructureType>(type)} {}

  VkBaseOutStructure header;
  VkBool32 is_enabled = VK_FALSE;
  VkBool32 other_members[7] = {};
};

template <class T>
std::span<const std::byte> get_bytes(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

// Compiles a file of the shaders directory with the macro `define`, and caches the result.
const Words& get_shader(const char* name, const char* define = "");

}  // namespace spvlower::test
