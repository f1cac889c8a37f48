// Shader objects. A shader binary starts with the device's fingerprint.
#include <list>

#include "layer/array_length/hazards.hpp"
#include "layer/hooks/hook.hpp"
#include "layer/hooks/push_constants.hpp"
#include "layer/lowering.hpp"

namespace spvlower::layer {
namespace {

static_assert(sizeof(Fingerprint) % 16 == 0, "the driver's part of a binary must stay aligned");

// Returns false if the binary was created with another fingerprint.
bool strip_binary_header(const Device& device, newer::ShaderCreateInfo& info) {
  if (info.codeSize <= sizeof(Fingerprint) ||
      std::memcmp(info.pCode, device.fingerprint.data(), sizeof(Fingerprint)) != 0) {
    return false;
  }
  info.pCode = static_cast<const std::byte*>(info.pCode) + sizeof(Fingerprint);
  info.codeSize -= sizeof(Fingerprint);
  return true;
}

VkResult create_shaders(Device& device, VkDevice handle, uint32_t count,
                        const newer::ShaderCreateInfo* input,
                        const VkAllocationCallbacks* allocator, newer::Shader* shaders) {
  std::fill_n(shaders, count, newer::Shader{});
  ScratchArena scratch;
  std::list<LoweredCode> lowered_code;
  const std::span infos = scratch.copy(input, count);
  for (newer::ShaderCreateInfo& info : infos) {
    info.pPushConstantRanges = round_push_constant_ranges(scratch, device, info.pPushConstantRanges,
                                                          info.pushConstantRangeCount);
    if (info.codeType == newer::kShaderCodeTypeSpirv) {
      const Code input_code = make_code_span(info.pCode, info.codeSize);
      if (device.pads(kStorageBufferFeatures)) {
        for (const LengthQuery& query : find_length_queries(input_code).queries) {
          reject_unaligned_query(device, input_code, query, "the shader is a shader object");
        }
      }
      const Code code =
          lowered_code.emplace_back(device, input_code, info.pSpecializationInfo).code();
      info.pCode = code.data();
      info.codeSize = code.size_bytes();
    } else if (!strip_binary_header(device, info)) {
      return newer::kIncompatibleShaderBinary;
    }
    info.pSpecializationInfo =
        filter_specialization(scratch, device.emulation, info.pSpecializationInfo);
  }
  return device.next.CreateShadersEXT(handle, count, infos.data(), allocator, shaders);
}

VkResult get_shader_binary(Device& device, VkDevice handle, newer::Shader shader, size_t* size,
                           void* data) {
  size_t driver_size = 0;
  VkResult result = device.next.GetShaderBinaryDataEXT(handle, shader, &driver_size, nullptr);
  if (result != VK_SUCCESS) return result;
  if (data != nullptr) {
    if (*size < sizeof(Fingerprint) + driver_size) {
      *size = 0;  // Vulkan requires that no partial binary is written.
      return VK_INCOMPLETE;
    }
    std::byte* driver_data = static_cast<std::byte*>(data) + sizeof(Fingerprint);
    std::memcpy(data, device.fingerprint.data(), sizeof(Fingerprint));
    result = device.next.GetShaderBinaryDataEXT(handle, shader, &driver_size, driver_data);
  }
  *size = sizeof(Fingerprint) + driver_size;
  return result;
}

}  // namespace

Hooks get_shader_object_hooks() {
  static const Hook hooks[] = {
      SPVLOWER_DEVICE_HOOK(CreateShadersEXT, create_shaders),
      SPVLOWER_DEVICE_HOOK(GetShaderBinaryDataEXT, get_shader_binary),
  };
  return hooks;
}

}  // namespace spvlower::layer
