// Shader modules and their identifiers.
#include "layer/hooks/hook.hpp"
#include "layer/lowering.hpp"

namespace spvlower::layer {
namespace {

// An empty compute shader. Its entry point is named after the hash of `code`, so that the driver
// derives distinct identifiers and keys for distinct modules.
std::vector<uint32_t> make_placeholder(Code code) {
  uint32_t name[4];
  std::memcpy(name, get_shader_name(code).data(), sizeof name);
  // clang-format off
  return {
      0x07230203, 0x00010000, 0, 5, 0,                           // SPIR-V 1.0, ids below 5
      2 << 16 | 17, 1,                                           // OpCapability Shader
      3 << 16 | 14, 0, 1,                                        // OpMemoryModel Logical GLSL450
      8 << 16 | 15, 5, 1, name[0], name[1], name[2], name[3], 0, // OpEntryPoint GLCompute %1
      6 << 16 | 16, 1, 17, 1, 1, 1,                              // OpExecutionMode %1 LocalSize
      2 << 16 | 19, 2,                                           // %2 = OpTypeVoid
      3 << 16 | 33, 3, 2,                                        // %3 = OpTypeFunction %2
      5 << 16 | 54, 2, 1, 0, 3,                                  // %1 = OpFunction %2 None %3
      2 << 16 | 248, 4,                                          // %4 = OpLabel
      1 << 16 | 253,                                             // OpReturn
      1 << 16 | 56,                                              // OpFunctionEnd
  };
  // clang-format on
}

// Whether pipelines may need variants of the module that correct its array lengths.
bool has_length_queries(const Device& device, Code code) {
  return device.pads(kStorageBufferFeatures) && !find_length_queries(code).queries.empty();
}

VkResult create_module(Device& device, VkDevice handle, const VkShaderModuleCreateInfo* input,
                       const VkAllocationCallbacks* allocator, VkShaderModule* module) {
  *module = VK_NULL_HANDLE;
  const Code input_code = make_code_span(input->pCode, input->codeSize);
  const LoweredCode lowered(device, input_code);
  const bool is_placeholder = lowered.needs_specialization();
  const std::vector<uint32_t> placeholder =
      is_placeholder ? make_placeholder(input_code) : std::vector<uint32_t>();
  VkShaderModuleCreateInfo info = *input;
  if (lowered.is_changed()) {
    const Code code = is_placeholder ? placeholder : lowered.code();
    info.pCode = code.data();
    info.codeSize = code.size_bytes();
  }
  const VkResult result = device.next.CreateShaderModule(handle, &info, allocator, module);
  if (result == VK_SUCCESS && (is_placeholder || has_length_queries(device, input_code))) {
    device.retained_modules.emplace(*module, std::vector(std::from_range, input_code),
                                    is_placeholder);
  }
  return result;
}

void destroy_module(Device& device, VkDevice handle, VkShaderModule module,
                    const VkAllocationCallbacks* allocator) {
  device.retained_modules.erase(module);
  device.next.DestroyShaderModule(handle, module, allocator);
}

// The layer needs the code of a retained module to create a pipeline. No cached pipeline has the
// identifier of a placeholder, so the driver returns VK_PIPELINE_COMPILE_REQUIRED for it.
void get_placeholder_identifier(const Device& device, Code code,
                                VkShaderModuleIdentifierEXT* identifier) {
  const std::vector<uint32_t> placeholder = make_placeholder(code);
  const VkShaderModuleCreateInfo info = make_module_info(placeholder);
  device.next.GetShaderModuleCreateInfoIdentifierEXT(device.handle, &info, identifier);
}

void get_module_identifier(Device& device, VkDevice handle, VkShaderModule module,
                           VkShaderModuleIdentifierEXT* identifier) {
  if (const auto retained = device.retained_modules.find(module)) {
    get_placeholder_identifier(device, retained->code, identifier);
  } else {
    device.next.GetShaderModuleIdentifierEXT(handle, module, identifier);
  }
}

void get_code_identifier(Device& device, VkDevice handle, const VkShaderModuleCreateInfo* input,
                         VkShaderModuleIdentifierEXT* identifier) {
  const Code input_code = make_code_span(input->pCode, input->codeSize);
  const auto identify_lowered_code = [&] {
    const LoweredCode lowered(device, input_code);
    if (lowered.needs_specialization() || has_length_queries(device, input_code))
      return VK_INCOMPLETE;
    VkShaderModuleCreateInfo info = *input;
    info.pCode = lowered.code().data();
    info.codeSize = lowered.code().size_bytes();
    device.next.GetShaderModuleCreateInfoIdentifierEXT(handle, &info, identifier);
    return VK_SUCCESS;
  };
  // This command cannot fail. A lowering error is reported when the module is created.
  if (catch_errors(identify_lowered_code, [](const char*) {}) != VK_SUCCESS) {
    get_placeholder_identifier(device, input_code, identifier);
  }
}

}  // namespace

Hooks get_shader_module_hooks() {
  static const Hook hooks[] = {
      SPVLOWER_DEVICE_HOOK(CreateShaderModule, create_module),
      SPVLOWER_DEVICE_HOOK(DestroyShaderModule, destroy_module),
      SPVLOWER_DEVICE_HOOK(GetShaderModuleIdentifierEXT, get_module_identifier),
      SPVLOWER_DEVICE_HOOK(GetShaderModuleCreateInfoIdentifierEXT, get_code_identifier),
  };
  return hooks;
}

}  // namespace spvlower::layer
