// Creating and destroying pipelines and pipeline libraries.
#include "layer/array_length/variants.hpp"
#include "layer/hooks/hook.hpp"

namespace spvlower::layer {
namespace {

struct PendingPipeline {
  int32_t input_index;
  std::unique_ptr<PipelineVariants> variants;
};

template <class Info>
bool has_base_index(const Info& info) {
  return (get_pipeline_flags(info) & VK_PIPELINE_CREATE_DERIVATIVE_BIT) != 0 &&
         info.basePipelineIndex >= 0;
}

// Makes basePipelineIndex an index into `pending`. Returns false if the base pipeline has failed.
template <class Info>
bool renumber_base(Info& info, const std::vector<PendingPipeline>& pending) {
  if (!has_base_index(info)) return true;
  const auto base =
      std::ranges::find(pending, info.basePipelineIndex, &PendingPipeline::input_index);
  info.basePipelineIndex = static_cast<int32_t>(base - pending.begin());
  return base != pending.end();
}

// The arguments of a vkCreate*Pipelines command.
template <class Info>
struct PipelineBatch {
  VkPipelineCache cache;
  std::span<const Info> infos;
  const VkAllocationCallbacks* allocator;
  VkPipeline* pipelines;
};

// Completes and stores the variants of a created pipeline. On failure, destroys the pipeline.
template <class Info>
VkResult register_variants(Device& device, const PipelineBatch<Info>& batch,
                           PendingPipeline& pending) {
  VkPipeline& pipeline = batch.pipelines[pending.input_index];
  if constexpr (std::is_same_v<Info, VkGraphicsPipelineCreateInfo>) {
    Info info = batch.infos[pending.input_index];
    if (has_base_index(info)) {
      info.basePipelineHandle = batch.pipelines[std::exchange(info.basePipelineIndex, -1)];
    }
    const VkResult result = device.catch_errors(
        [&] { return create_all_variants(device, batch.cache, info, *pending.variants); });
    if (result != VK_SUCCESS) {
      destroy_variants(device, *pending.variants);
      device.next.DestroyPipeline(device.handle, std::exchange(pipeline, {}), batch.allocator);
      return result;
    }
  }
  device.tracked.pipelines.assign(pipeline, std::move(pending.variants));
  device.tracked.has_variants = true;
  return VK_SUCCESS;
}

// As Vulkan requires, the failure of one pipeline does not prevent the creation of the others.
template <class Info, class CreateInDriver>
VkResult create_pipelines(Device& device, const PipelineBatch<Info>& batch,
                          const CreateInDriver& create_in_driver) {
  std::fill_n(batch.pipelines, batch.infos.size(), VkPipeline{});
  PipelineRewriter rewriter(device);
  std::vector<Info> infos;
  std::vector<PendingPipeline> pending;
  VkResult batch_result = VK_SUCCESS;
  // An error takes precedence over VK_PIPELINE_COMPILE_REQUIRED.
  const auto merge_result = [&](VkResult result) {
    if (batch_result == VK_SUCCESS || result < VK_SUCCESS) batch_result = result;
  };
  for (int32_t index = 0; index < std::ssize(batch.infos); ++index) {
    Info info = batch.infos[index];
    const VkResult result = device.catch_errors([&] {
      if (!renumber_base(info, pending)) return VK_ERROR_UNKNOWN;
      auto variants = plan_variants(device, info);
      pending.reserve(batch.infos.size());
      infos.push_back(rewriter.rewrite_pipeline(info));
      pending.push_back({index, std::move(variants)});
      return VK_SUCCESS;
    });
    merge_result(result);
    const VkFlags64 flags = get_pipeline_flags(info);
    if (result != VK_SUCCESS && (flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT) != 0)
      break;
  }
  if (infos.empty()) return batch_result;

  std::vector<VkPipeline> created(infos.size());
  merge_result(create_in_driver(static_cast<uint32_t>(infos.size()), infos.data(), created.data()));
  for (size_t index = 0; index < created.size(); ++index) {
    batch.pipelines[pending[index].input_index] = created[index];
    if (created[index] != VK_NULL_HANDLE && pending[index].variants != nullptr) {
      merge_result(register_variants(device, batch, pending[index]));
    }
  }
  return batch_result;
}

template <class Info, auto DeviceCommands::* kCommand>
VkResult create_immediately(Device& device, VkDevice handle, VkPipelineCache cache, uint32_t count,
                            const Info* infos, const VkAllocationCallbacks* allocator,
                            VkPipeline* pipelines) {
  return create_pipelines<Info>(
      device, {cache, {infos, count}, allocator, pipelines},
      [&](uint32_t rewritten_count, const Info* rewritten, VkPipeline* created) {
        return (device.next.*kCommand)(handle, cache, rewritten_count, rewritten, allocator,
                                       created);
      });
}

constexpr auto kCreateCompute =
    create_immediately<VkComputePipelineCreateInfo, &DeviceCommands::CreateComputePipelines>;
constexpr auto kCreateGraphics =
    create_immediately<VkGraphicsPipelineCreateInfo, &DeviceCommands::CreateGraphicsPipelines>;
constexpr auto kCreateRayTracingNv =
    create_immediately<VkRayTracingPipelineCreateInfoNV,
                       &DeviceCommands::CreateRayTracingPipelinesNV>;

// The rewritten infos are freed on return, so the operation is never deferred. Vulkan permits that.
VkResult create_ray_tracing_pipelines(Device& device, VkDevice handle,
                                      VkDeferredOperationKHR operation, VkPipelineCache cache,
                                      uint32_t count,
                                      const VkRayTracingPipelineCreateInfoKHR* infos,
                                      const VkAllocationCallbacks* allocator,
                                      VkPipeline* pipelines) {
  const VkResult result = create_pipelines<VkRayTracingPipelineCreateInfoKHR>(
      device, {cache, {infos, count}, allocator, pipelines},
      [&](uint32_t rewritten_count, auto* rewritten, auto* created) {
        return device.next.CreateRayTracingPipelinesKHR(
            handle, VK_NULL_HANDLE, cache, rewritten_count, rewritten, allocator, created);
      });
  return result == VK_SUCCESS && operation != VK_NULL_HANDLE ? VK_OPERATION_NOT_DEFERRED_KHR
                                                             : result;
}

void destroy_pipeline(Device& device, VkDevice handle, VkPipeline pipeline,
                      const VkAllocationCallbacks* allocator) {
  const auto variants = device.tracked.pipelines.erase(pipeline);
  device.next.DestroyPipeline(handle, pipeline, allocator);
  if (variants != nullptr) destroy_variants(device, *variants);
}

}  // namespace

Hooks get_pipeline_hooks() {
  static const Hook hooks[] = {
      SPVLOWER_DEVICE_HOOK(CreateComputePipelines, kCreateCompute),
      SPVLOWER_DEVICE_HOOK(CreateGraphicsPipelines, kCreateGraphics),
      SPVLOWER_DEVICE_HOOK(CreateRayTracingPipelinesKHR, create_ray_tracing_pipelines),
      SPVLOWER_DEVICE_HOOK(CreateRayTracingPipelinesNV, kCreateRayTracingNv),
      SPVLOWER_DEVICE_HOOK(DestroyPipeline, destroy_pipeline),
  };
  return hooks;
}

}  // namespace spvlower::layer
