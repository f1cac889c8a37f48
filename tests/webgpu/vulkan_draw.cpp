#include "webgpu/vulkan_draw.hpp"

#include "support/graphics.hpp"

namespace spvlower::test {
namespace {

constexpr uint32_t kTextureSize = 4;
constexpr uint32_t kTargetSize = 64;
constexpr VkFormat kFormat = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkImageSubresourceRange kColorRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

// A square image that stays in the general layout.
class Image {
 public:
  Image(const Device& device, uint32_t size)
      : device_(device),
        region_{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                .imageExtent = {size, size, 1}},
        image_(device, vkCreateImage, vkDestroyImage, make_image_info()),
        memory_(device, vkAllocateMemory, vkFreeMemory, make_allocate_info()),
        view_(device, vkCreateImageView, vkDestroyImageView, bind_memory()) {
    const VkImageMemoryBarrier transition = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                             .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .image = image_.get(),
                                             .subresourceRange = kColorRange};
    device.submit_commands([&](VkCommandBuffer commands) {
      vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                           &transition);
    });
  }

  VkImageView view() const { return view_.get(); }

  void write_texels(const Words& texels) const {
    const Buffer buffer(device_, std::as_bytes(std::span(texels)));
    device_.submit_commands([&](VkCommandBuffer commands) {
      vkCmdCopyBufferToImage(commands, buffer.handle(), image_.get(), VK_IMAGE_LAYOUT_GENERAL, 1,
                             &region_);
    });
  }

  Words read_texels() const {
    const Buffer buffer(device_,
                        size_t{4} * region_.imageExtent.width * region_.imageExtent.height);
    device_.submit_commands([&](VkCommandBuffer commands) {
      vkCmdCopyImageToBuffer(commands, image_.get(), VK_IMAGE_LAYOUT_GENERAL, buffer.handle(), 1,
                             &region_);
    });
    return reinterpret<uint32_t>(buffer.bytes());
  }

 private:
  VkImageCreateInfo make_image_info() const {
    return {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
            .imageType = VK_IMAGE_TYPE_2D,
            .format = kFormat,
            .extent = region_.imageExtent,
            .mipLevels = 1,
            .arrayLayers = 1,
            .samples = VK_SAMPLE_COUNT_1_BIT,
            .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                     VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  }

  VkMemoryAllocateInfo make_allocate_info() const {
    VkMemoryRequirements requirements{};
    vkGetImageMemoryRequirements(device_.handle(), image_.get(), &requirements);
    return device_.make_allocate_info(requirements, 0);
  }

  // Returns the description of the view, which can be created only after this.
  VkImageViewCreateInfo bind_memory() const {
    check_result(vkBindImageMemory(device_.handle(), image_.get(), memory_.get(), 0),
                 "vkBindImageMemory");
    return {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
            .image = image_.get(),
            .viewType = VK_IMAGE_VIEW_TYPE_2D,
            .format = kFormat,
            .subresourceRange = kColorRange};
  }

  const Device& device_;
  VkBufferImageCopy region_;
  Owned<VkImage> image_;
  Owned<VkDeviceMemory> memory_;
  Owned<VkImageView> view_;
};

}  // namespace

Words draw_on_lavapipe(const Words& vertex_shader, const Words& fragment_shader,
                       const Words& texels, const Words& push_constants) {
  const Device& device = Device::get_shared(Driver::kLavapipe);
  const Image texture(device, kTextureSize);
  const Image target(device, kTargetSize);
  texture.write_texels(texels);
  const Owned<VkSampler> sampler(
      device, vkCreateSampler, vkDestroySampler,
      VkSamplerCreateInfo{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                          .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                          .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE});
  const Dispatch dispatch = {
      .bindings = {{.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                    .images = {{sampler.get(), texture.view(), VK_IMAGE_LAYOUT_GENERAL}}}},
      .push_constants = reinterpret<std::byte>(push_constants)};
  draw_triangle(device,
                {{VK_SHADER_STAGE_VERTEX_BIT, vertex_shader},
                 {VK_SHADER_STAGE_FRAGMENT_BIT, fragment_shader}},
                dispatch, {target.view(), kFormat, kTargetSize});
  return target.read_texels();
}

}  // namespace spvlower::test
