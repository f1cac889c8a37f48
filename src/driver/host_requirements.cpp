#include "driver/host_requirements.hpp"

#include <map>
#include <ranges>
#include <set>

#include "ir/entry_point.hpp"
#include "ir/op_table.hpp"
#include "target/registry.hpp"

namespace spvlower {
namespace {

constexpr uint32_t kMaxVertexLocations = 256;

// Raises the number of 32-bit components at each location of a 64-bit vertex input.
void count_input_words(const Node& variable, std::map<uint32_t, uint32_t>& word_counts) {
  const Type* type = variable.type->element;
  uint64_t vector_count = 1;
  for (; type->is_array() || type->is_matrix(); type = type->element)
    vector_count =
        std::min<uint64_t>(vector_count * std::max(type->element_count(), 1U), kMaxVertexLocations);
  uint32_t location = get_decoration_literal(variable, Decoration::Location);
  const uint32_t first_word = get_decoration_literal(variable, Decoration::Component) % 4;
  for (; vector_count > 0; --vector_count) {
    for (uint32_t remaining = first_word + 2 * type->component_count; remaining > 0; ++location) {
      const uint32_t word_count = std::min(remaining, 4U);
      word_counts[location] = std::max(word_counts[location], word_count);
      remaining -= word_count;
    }
  }
}

// Versions, properties and limits are not enabled.
bool can_enable(std::string_view name) {
  constexpr std::array kPrefixes{
      "VK_VERSION_",  "VK_SUBGROUP_FEATURE_", "VK_SHADER_STAGE_",   "max",
      "shaderDenorm", "shaderSignedZero",     "shaderRoundingMode", "subgroupQuad"};
  return !name.ends_with("Independence") &&
         std::ranges::none_of(kPrefixes,
                              [&](const char* prefix) { return name.starts_with(prefix); });
}

}  // namespace

std::vector<SizeMultiple> collect_size_multiples(const Module& module, const LoweringPlan& plan) {
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> multiples;
  for (Value global : module.globals) {
    if (!is_variable(global->op) || global->find_decoration(Decoration::Binding) == nullptr)
      continue;
    Type* pointee = global->type->element;  // Null if the variable is untyped.
    // An untyped pointer may access any buffer as any type.
    const bool has_untyped_access = module.has(Capability::UntypedPointersKHR);
    const TypeFlags types =
        has_untyped_access || pointee == nullptr ? module.created_type_flags : pointee->type_flags;
    const std::optional<MemoryClass> memory_class =
        get_memory_class(global->type->storage(), pointee);
    if (!memory_class || (types & plan.get_lowered_storage(*memory_class)) == 0) continue;
    // A uniform block keeps its members unless it has to become an array of uvec4.
    const bool may_become_vectors = has_untyped_access || (types & kHasUnsized) != 0;
    uint32_t& multiple = multiples[{get_decoration_literal(*global, Decoration::DescriptorSet),
                                    get_decoration_literal(*global, Decoration::Binding)}];
    multiple =
        std::max(multiple, memory_class == MemoryClass::kUniform && may_become_vectors ? 16U : 4U);
  }
  std::vector<SizeMultiple> result;
  for (const auto& [key, byte_count] : multiples)
    result.push_back({key.first, key.second, byte_count});
  return result;
}

std::vector<VertexFormat> collect_vertex_formats(const Module& module, const LoweringPlan& plan) {
  std::map<uint32_t, uint32_t> word_counts;
  for (Value entry_point : module.entry_points) {
    if (get_execution_model(*entry_point) != ExecutionModel::Vertex) continue;
    for (Value variable : get_interface(*entry_point)) {
      if (variable->op == Op::Variable && variable->type->storage() == StorageClass::Input &&
          variable->find_decoration(Decoration::Location) != nullptr &&
          (variable->type->element->type_flags & plan.lowered_types() & kHasWide) != 0)
        count_input_words(*variable, word_counts);
    }
  }
  std::vector<VertexFormat> result;
  for (const auto& [location, word_count] : word_counts)
    result.push_back(
        {location, word_count > 2 ? "VK_FORMAT_R32G32B32A32_UINT" : "VK_FORMAT_R32G32_UINT"});
  return result;
}

bool has_binding(const Module& module, DescriptorBinding binding) {
  return std::ranges::any_of(module.globals, [&](Value global) {
    return global->find_decoration(Decoration::Binding) != nullptr &&
           get_decoration_literal(*global, Decoration::DescriptorSet) == binding.set &&
           get_decoration_literal(*global, Decoration::Binding) == binding.binding;
  });
}

std::vector<std::string> select_names_to_enable(std::span<const VulkanRequirement> requirements,
                                                const Device* device) {
  const auto is_available = [&](const std::string& name) {
    return device != nullptr && !device->is_unrestricted()
               ? device->supports(name)
               : !name.starts_with("VK_VERSION_1_") || name.ends_with('0');
  };
  std::set<std::string> names;
  for (const VulkanRequirement& requirement : requirements | std::views::drop(1)) {
    const auto available = std::ranges::find_if(requirement.names, is_available);
    if (available != requirement.names.end() && can_enable(*available)) names.insert(*available);
  }
  for (const std::string& name : std::set(names)) {
    const NameList providers = get_feature_providers(name);
    const auto provider = std::ranges::find_if(providers, [&](std::string_view candidate) {
      return is_available(std::string(candidate));
    });
    if (provider != providers.end() && can_enable(*provider)) names.emplace(*provider);
  }
  if (device != nullptr && !device->supports("VK_VERSION_1_2") &&
      std::ranges::contains(requirements.front().names, "VK_KHR_spirv_1_4"))
    names.insert("VK_KHR_spirv_1_4");
  return {names.begin(), names.end()};
}

}  // namespace spvlower
