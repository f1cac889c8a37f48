// Buffers are padded to whole words, so that a rounded descriptor range fits in them. Other uses of
// VK_WHOLE_SIZE still mean the size that the application specified.
#include "layer/hooks/hook.hpp"

namespace spvlower::layer {
namespace {

VkBufferCreateInfo pad_buffer(const Device& device, VkBufferCreateInfo info) {
  const auto* usage2 =
      find_in_chain<newer::BufferUsageFlags2>(info.pNext, newer::kBufferUsageFlags2);
  const VkFlags64 usage = usage2 != nullptr ? usage2->usage : info.usage;
  constexpr VkFlags64 kShaderUsage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                     VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                     VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  if (device.pads(kBufferFeatures) && (usage & kShaderUsage) != 0)
    info.size = round_up_to_word(info.size);
  return info;
}

VkResult create_buffer(Device& device, VkDevice handle, const VkBufferCreateInfo* input,
                       const VkAllocationCallbacks* allocator, VkBuffer* buffer) {
  const VkBufferCreateInfo info = pad_buffer(device, *input);
  const VkResult result = device.next.CreateBuffer(handle, &info, allocator, buffer);
  if (result == VK_SUCCESS && info.size != input->size) {
    device.unpadded_buffer_sizes.emplace(*buffer, input->size);
  }
  return result;
}

void destroy_buffer(Device& device, VkDevice handle, VkBuffer buffer,
                    const VkAllocationCallbacks* allocator) {
  device.unpadded_buffer_sizes.erase(buffer);
  device.next.DestroyBuffer(handle, buffer, allocator);
}

void get_memory_requirements(Device& device, VkDevice handle,
                             const VkDeviceBufferMemoryRequirements* input,
                             VkMemoryRequirements2* requirements) {
  const VkBufferCreateInfo buffer = pad_buffer(device, *input->pCreateInfo);
  VkDeviceBufferMemoryRequirements info = *input;
  info.pCreateInfo = &buffer;
  device.next.GetDeviceBufferMemoryRequirements(handle, &info, requirements);
}

// Replaces VK_WHOLE_SIZE of a padded buffer by its unpadded size, rounded down to `unit` bytes.
VkDeviceSize resolve_whole_size(const Device& device, VkBuffer buffer, VkDeviceSize offset,
                                VkDeviceSize range, VkDeviceSize unit) {
  const auto size = range == VK_WHOLE_SIZE ? device.unpadded_buffer_sizes.find(buffer) : nullptr;
  return size != nullptr ? (*size - offset) / unit * unit : range;
}

void fill_buffer(Device& device, VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                 VkDeviceSize size, uint32_t data) {
  size = resolve_whole_size(device, buffer, offset, size, kWordSize);
  if (size > 0) device.next.CmdFillBuffer(commands, buffer, offset, size, data);
}

// 0 for formats that texel buffers do not support: compressed, depth and YCbCr formats.
VkDeviceSize get_texel_size(VkFormat format) {
  constexpr struct {
    VkFormat first, last;
    VkDeviceSize size;
  } kFormatRanges[] = {
      {VK_FORMAT_R4G4_UNORM_PACK8, VK_FORMAT_R4G4_UNORM_PACK8, 1},
      {VK_FORMAT_R4G4B4A4_UNORM_PACK16, VK_FORMAT_A1R5G5B5_UNORM_PACK16, 2},
      {VK_FORMAT_R8_UNORM, VK_FORMAT_R8_SRGB, 1},
      {VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8_SRGB, 2},
      {VK_FORMAT_R8G8B8_UNORM, VK_FORMAT_B8G8R8_SRGB, 3},
      {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_A2B10G10R10_SINT_PACK32, 4},
      {VK_FORMAT_R16_UNORM, VK_FORMAT_R16_SFLOAT, 2},
      {VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16G16_SFLOAT, 4},
      {VK_FORMAT_R16G16B16_UNORM, VK_FORMAT_R16G16B16_SFLOAT, 6},
      {VK_FORMAT_R16G16B16A16_UNORM, VK_FORMAT_R16G16B16A16_SFLOAT, 8},
      {VK_FORMAT_R32_UINT, VK_FORMAT_R32_SFLOAT, 4},
      {VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32_SFLOAT, 8},
      {VK_FORMAT_R32G32B32_UINT, VK_FORMAT_R32G32B32_SFLOAT, 12},
      {VK_FORMAT_R32G32B32A32_UINT, VK_FORMAT_R32G32B32A32_SFLOAT, 16},
      {VK_FORMAT_R64_UINT, VK_FORMAT_R64_SFLOAT, 8},
      {VK_FORMAT_R64G64_UINT, VK_FORMAT_R64G64_SFLOAT, 16},
      {VK_FORMAT_R64G64B64_UINT, VK_FORMAT_R64G64B64_SFLOAT, 24},
      {VK_FORMAT_R64G64B64A64_UINT, VK_FORMAT_R64G64B64A64_SFLOAT, 32},
      {VK_FORMAT_A4R4G4B4_UNORM_PACK16, VK_FORMAT_A4B4G4R4_UNORM_PACK16, 2},
      {newer::kFormatA1B5G5R5, newer::kFormatA1B5G5R5, 2},
      {newer::kFormatA8, newer::kFormatA8, 1},
      {VK_FORMAT_B10G11R11_UFLOAT_PACK32, VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, 4},
  };
  for (const auto& formats : kFormatRanges) {
    if (format >= formats.first && format <= formats.last) return formats.size;
  }
  return 0;
}

VkResult create_buffer_view(Device& device, VkDevice handle, const VkBufferViewCreateInfo* input,
                            const VkAllocationCallbacks* allocator, VkBufferView* view) {
  VkBufferViewCreateInfo info = *input;
  if (const VkDeviceSize texel_size = get_texel_size(info.format); texel_size != 0) {
    // A range cannot be empty, so a view of less than one texel is passed on unchanged.
    const VkDeviceSize range =
        resolve_whole_size(device, info.buffer, info.offset, info.range, texel_size);
    if (range != 0) info.range = range;
  }
  return device.next.CreateBufferView(handle, &info, allocator, view);
}

}  // namespace

Hooks get_buffer_hooks() {
  static const Hook hooks[] = {
      SPVLOWER_DEVICE_HOOK(CreateBuffer, create_buffer),
      SPVLOWER_DEVICE_HOOK(DestroyBuffer, destroy_buffer),
      SPVLOWER_DEVICE_HOOK(GetDeviceBufferMemoryRequirements, get_memory_requirements),
      SPVLOWER_DEVICE_HOOK(CmdFillBuffer, fill_buffer),
      SPVLOWER_DEVICE_HOOK(CreateBufferView, create_buffer_view),
  };
  return hooks;
}

}  // namespace spvlower::layer
