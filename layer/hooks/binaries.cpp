// Pipeline caches and pipeline binaries. Their keys include the layer's fingerprint, so that code
// generated with other settings or by another version of the layer is not reused.
#include "layer/array_length/variants.hpp"
#include "layer/hooks/hook.hpp"

namespace spvlower::layer {
namespace {

// Converts the UUID in the header between the driver's pipelineCacheUUID and the reported one.
void convert_cache_header(const Device& device, std::span<uint8_t> data) {
  if (data.size() < sizeof(VkPipelineCacheHeaderVersionOne)) return;
  apply_fingerprint(device.physical_device->fingerprint,
                    data.subspan(offsetof(VkPipelineCacheHeaderVersionOne, pipelineCacheUUID)));
}

VkResult create_cache(Device& device, VkDevice handle, const VkPipelineCacheCreateInfo* input,
                      const VkAllocationCallbacks* allocator, VkPipelineCache* cache) {
  ScratchArena scratch;
  VkPipelineCacheCreateInfo info = *input;
  const std::span data =
      scratch.copy(static_cast<const uint8_t*>(info.pInitialData), info.initialDataSize);
  convert_cache_header(device, data);
  if (!data.empty()) info.pInitialData = data.data();
  return device.next.CreatePipelineCache(handle, &info, allocator, cache);
}

VkResult get_cache_data(Device& device, VkDevice handle, VkPipelineCache cache, size_t* size,
                        void* data) {
  const VkResult result = device.next.GetPipelineCacheData(handle, cache, size, data);
  if (result >= VK_SUCCESS && data != nullptr) {
    convert_cache_header(device, {static_cast<uint8_t*>(data), *size});
  }
  return result;
}

// Calls visit(info) with the pipeline create info that is chained to `input`.
template <class Visit>
VkResult visit_pipeline_info(const newer::PipelineCreateInfo& input, const Visit& visit) {
  switch (static_cast<const VkBaseInStructure*>(input.pNext)->sType) {
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
      return visit(*static_cast<const VkComputePipelineCreateInfo*>(input.pNext));
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
      return visit(*static_cast<const VkGraphicsPipelineCreateInfo*>(input.pNext));
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR:
      return visit(*static_cast<const VkRayTracingPipelineCreateInfoKHR*>(input.pNext));
    default:
      throw VulkanError(
          VK_ERROR_UNKNOWN,
          "VkPipelineCreateInfoKHR::pNext is not a compute, graphics or ray tracing pipeline");
  }
}

VkResult get_pipeline_key(Device& device, VkDevice handle, const newer::PipelineCreateInfo* input,
                          newer::PipelineBinaryKey* key) {
  if (input == nullptr) {
    const VkResult result = device.next.GetPipelineKeyKHR(handle, nullptr, key);
    if (result == VK_SUCCESS) apply_fingerprint(device.fingerprint, {key->key, key->keySize});
    return result;
  }
  return visit_pipeline_info(*input, [&](const auto& pipeline) {
    PipelineRewriter rewriter(device);
    const auto rewritten = rewriter.rewrite_pipeline(pipeline);
    const newer::PipelineCreateInfo info{input->sType, &rewritten};
    return device.next.GetPipelineKeyKHR(handle, &info, key);
  });
}

VkResult create_binaries(Device& device, VkDevice handle,
                         const newer::PipelineBinaryCreateInfo* input,
                         const VkAllocationCallbacks* allocator, void* binaries) {
  if (input->pPipelineCreateInfo == nullptr) {
    return device.next.CreatePipelineBinariesKHR(handle, input, allocator, binaries);
  }
  // The driver's internal cache is keyed by the lowered code.
  return visit_pipeline_info(*input->pPipelineCreateInfo, [&](const auto& pipeline) {
    if (plan_variants(device, pipeline) != nullptr) return newer::kPipelineBinaryMissing;
    PipelineRewriter rewriter(device);
    const auto rewritten = rewriter.rewrite_pipeline(pipeline);
    const newer::PipelineCreateInfo pipeline_info{input->pPipelineCreateInfo->sType, &rewritten};
    newer::PipelineBinaryCreateInfo info = *input;
    info.pPipelineCreateInfo = &pipeline_info;
    return device.next.CreatePipelineBinariesKHR(handle, &info, allocator, binaries);
  });
}

}  // namespace

Hooks get_pipeline_cache_hooks() {
  static const Hook hooks[] = {
      SPVLOWER_DEVICE_HOOK(CreatePipelineCache, create_cache),
      SPVLOWER_DEVICE_HOOK(GetPipelineCacheData, get_cache_data),
  };
  return hooks;
}

Hooks get_pipeline_binary_hooks() {
  static const Hook hooks[] = {
      SPVLOWER_DEVICE_HOOK(GetPipelineKeyKHR, get_pipeline_key),
      SPVLOWER_DEVICE_HOOK(CreatePipelineBinariesKHR, create_binaries),
  };
  return hooks;
}

}  // namespace spvlower::layer
