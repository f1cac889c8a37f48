#include "layer/array_length/variants.hpp"

#include <algorithm>
#include <format>

#include "layer/array_length/hazards.hpp"
#include "layer/chain.hpp"
#include "layer/diagnostics.hpp"

namespace spvlower::layer {
namespace {

constexpr size_t kMaxGraphicsVariantCount = 64;
constexpr uint32_t kTransformFeedbackCapability = 53;

// A length query, and the code of its shader.
using ShaderQuery = std::pair<Code, LengthQuery>;

template <class Info>
std::vector<ShaderQuery> find_pipeline_queries(const Device& device, const Info& info) {
  std::vector<ShaderQuery> queries;
  if (!device.pads(kStorageBufferFeatures)) return queries;
  for (const VkPipelineShaderStageCreateInfo& stage : get_stages(info)) {
    const Code code = get_input_code(device, stage);
    for (const LengthQuery& query : find_length_queries(code).queries) {
      queries.emplace_back(code, query);
    }
  }
  return queries;
}

// Why the pipeline cannot have variants; empty if it can.
template <class Info>
std::string_view find_pipeline_obstacle(const Info& info) {
  constexpr std::pair<VkFlags64, std::string_view> kFlags[] = {
      {VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, "the pipeline is a library"},
      {VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT, "the pipeline uses descriptor buffers"},
      {newer::kPipelineDescriptorHeapBit, "the pipeline uses descriptor heaps"},
      {newer::kPipelineCaptureDataBit, "the pipeline is captured as a binary"},
      {VK_PIPELINE_CREATE_INDIRECT_BINDABLE_BIT_NV | newer::kPipelineIndirectBindableBit,
       "the pipeline can be bound by device-generated commands"}};
  if (find_in_chain<VkBaseInStructure>(
          info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV) !=
      nullptr) {
    return "the pipeline has shader groups";
  }
  for (const auto& [flag, reason] : kFlags) {
    if ((get_pipeline_flags(info) & flag) != 0) return reason;
  }
  const auto* binaries =
      find_in_chain<newer::PipelineBinaryInfo>(info.pNext, newer::kPipelineBinaryInfo);
  return binaries != nullptr && binaries->binaryCount > 0 ? "the pipeline is created from binaries"
                                                          : "";
}

// Why the descriptor of `query` is unknown when a command is recorded; empty if it is known.
std::string_view find_query_obstacle(const LengthQuery& query, const PipelineLayout* layout) {
  if (!query.array || layout == nullptr) return "its descriptor cannot be determined statically";
  const auto set_layout = layout->get_set_layout(query.array->set);
  if (set_layout != nullptr && set_layout->get_binding(query.array->binding).is_update_after_bind) {
    return "its binding has VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT";
  }
  return "";
}

// Returns the arrays of the queries for which `find_obstacle` returns no reason, or null if none.
template <class Info, class FindObstacle>
std::unique_ptr<PipelineVariants> collect_arrays(Device& device, const Info& info,
                                                 const FindObstacle& find_obstacle) {
  std::vector<ShaderQuery> queries = find_pipeline_queries(device, info);
  if (queries.empty()) return nullptr;
  // Queries that must be corrected have priority for the limited number of variants.
  std::ranges::stable_partition(queries, [](const ShaderQuery& shader_query) {
    return shader_query.second.can_end_inside_word;
  });
  const auto layout = device.tracked.pipeline_layouts.find(info.layout);
  auto variants = std::make_unique<PipelineVariants>();
  for (const auto& [code, query] : queries) {
    std::string reason(find_pipeline_obstacle(info));
    if (reason.empty()) reason = find_query_obstacle(query, layout.get());
    if (reason.empty()) reason = find_obstacle(code, *query.array, variants->arrays);
    if (reason.empty()) {
      variants->arrays.insert(*query.array);
    } else {
      reject_unaligned_query(device, code, query, reason);
    }
  }
  return variants->arrays.empty() ? nullptr : std::move(variants);
}

// A deep copy of a compute pipeline's create info.
class ComputePipelineTemplate {
 public:
  ComputePipelineTemplate(const Device& device, const VkComputePipelineCreateInfo& input)
      : device_(device),
        layout_(device.tracked.pipeline_layouts.find(input.layout)),
        code_(std::from_range, get_input_code(device, input.stage)),
        entry_point_(input.stage.pName),
        info_(input) {
    const VkFlags64 flags = get_pipeline_flags(input) &
                            ~VkFlags64{VK_PIPELINE_CREATE_DERIVATIVE_BIT |
                                       VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT};
    info_.flags = static_cast<VkFlags>(flags);
    info_.pNext = copy_code_generation_chain(input.pNext);
    if (flags != info_.flags) {
      info_.pNext = &scratch_.copy(
          newer::PipelineCreateFlags2{newer::kPipelineCreateFlags2, info_.pNext, flags});
    }
    info_.stage.pNext = copy_code_generation_chain(input.stage.pNext);
    info_.stage.pName = entry_point_.c_str();
    if (const VkSpecializationInfo* values = input.stage.pSpecializationInfo) {
      info_.stage.pSpecializationInfo = &scratch_.copy(VkSpecializationInfo{
          values->mapEntryCount, scratch_.copy(values->pMapEntries, values->mapEntryCount).data(),
          values->dataSize,
          scratch_.copy(static_cast<const std::byte*>(values->pData), values->dataSize).data()});
    }
  }

  VkPipeline create_variant(const LengthCorrections& corrections) const {
    PipelineRewriter rewriter(device_, corrections);
    VkComputePipelineCreateInfo info = info_;
    rewriter.replace_module(info.stage, code_);
    VkPipeline pipeline = VK_NULL_HANDLE;
    const VkResult result = device_.next.CreateComputePipelines(device_.handle, VK_NULL_HANDLE, 1,
                                                                &info, nullptr, &pipeline);
    if (result != VK_SUCCESS) {
      throw VulkanError(result,
                        "the driver rejected a variant of shader " + get_shader_name(code_));
    }
    return pipeline;
  }

 private:
  // Copies the structures that affect the behavior of the shader. None of them has a pointer.
  const void* copy_code_generation_chain(const void* chain) {
    return copy_chain(scratch_, chain, nullptr, [](VkStructureType type) {
      const bool is_copied =
          type == VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT ||
          type == VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO;
      return is_copied ? get_structure_size(type) : 0;
    });
  }

  const Device& device_;
  std::shared_ptr<PipelineLayout> layout_;
  std::vector<uint32_t> code_;
  std::string entry_point_;
  ScratchArena scratch_;
  VkComputePipelineCreateInfo info_;
};

// Every combination of corrections, starting with the empty one.
std::vector<LengthCorrections> enumerate_corrections(const std::set<RuntimeArray>& arrays) {
  std::vector<LengthCorrections> combinations(1);
  for (const RuntimeArray& array : arrays) {
    const size_t previous_count = combinations.size();
    for (uint32_t excess_count = 1; excess_count <= array.get_max_excess_count(); ++excess_count) {
      for (size_t index = 0; index < previous_count; ++index) {
        combinations.push_back(combinations[index]);
        combinations.back().push_back({array, array.descriptor_index.value_or(0), excess_count});
      }
    }
  }
  return combinations;
}

std::string find_graphics_obstacle(Code code, const RuntimeArray& array,
                                   std::set<RuntimeArray> arrays) {
  if (!array.descriptor_index) return "a graphics shader indexes the descriptors dynamically";
  // No other pipeline may be bound while transform feedback is active.
  if (spvlower_declares_capability(code.data(), code.size_bytes(), kTransformFeedbackCapability) !=
      0) {
    return "the shader uses transform feedback";
  }
  arrays.insert(array);
  if (enumerate_corrections(arrays).size() <= kMaxGraphicsVariantCount) return "";
  return std::format("the graphics pipeline would need more than {} variants",
                     kMaxGraphicsVariantCount);
}

constexpr auto kFindRayTracingObstacle = [](const auto&...) {
  return "shader group handles are specific to one ray tracing pipeline";
};

}  // namespace

std::unique_ptr<PipelineVariants> plan_variants(Device& device,
                                                const VkComputePipelineCreateInfo& info) {
  auto variants = collect_arrays(device, info, [&](const auto&...) {
    return info.stage.stage == VK_SHADER_STAGE_COMPUTE_BIT ? "" : "it is in a subpass shader";
  });
  if (variants != nullptr) {
    variants->create_variant =
        std::bind_front(&ComputePipelineTemplate::create_variant,
                        std::make_shared<ComputePipelineTemplate>(device, info));
  }
  return variants;
}

std::unique_ptr<PipelineVariants> plan_variants(Device& device,
                                                const VkGraphicsPipelineCreateInfo& info) {
  return collect_arrays(device, info, find_graphics_obstacle);
}

std::unique_ptr<PipelineVariants> plan_variants(Device& device,
                                                const VkRayTracingPipelineCreateInfoKHR& info) {
  return collect_arrays(device, info, kFindRayTracingObstacle);
}

std::unique_ptr<PipelineVariants> plan_variants(Device& device,
                                                const VkRayTracingPipelineCreateInfoNV& info) {
  return collect_arrays(device, info, kFindRayTracingObstacle);
}

VkResult create_all_variants(const Device& device, VkPipelineCache cache,
                             const VkGraphicsPipelineCreateInfo& info, PipelineVariants& variants) {
  for (const LengthCorrections& corrections : enumerate_corrections(variants.arrays)) {
    if (corrections.empty()) continue;
    PipelineRewriter rewriter(device, corrections);
    const VkGraphicsPipelineCreateInfo rewritten = rewriter.rewrite_pipeline(info);
    const VkResult result = device.next.CreateGraphicsPipelines(
        device.handle, cache, 1, &rewritten, nullptr, &variants.pipelines[corrections]);
    if (result != VK_SUCCESS) return result;
  }
  return VK_SUCCESS;
}

void destroy_variants(const Device& device, const PipelineVariants& variants) {
  for (const auto& [corrections, pipeline] : variants.pipelines) {
    device.next.DestroyPipeline(device.handle, pipeline, nullptr);
  }
}

}  // namespace spvlower::layer
