#include "target/vulkan_requirements.hpp"

#include <set>

#include "ir/op_table.hpp"
#include "support/strings.hpp"
#include "target/atomic_features.hpp"
#include "target/capabilities.hpp"
#include "target/declaration_uses.hpp"
#include "target/lowering_plan.hpp"
#include "target/registry.hpp"

namespace spvlower {
namespace {

NameList get_capability_enables(Capability capability) {
  std::optional<CapabilityInfo> info = find_capability_info(std::to_underlying(capability));
  return info ? std::move(info->enabling_names) : NameList();
}

bool supports_any_or_unknown(const Device& device, const NameList& names) {
  return names.empty() ? device.is_unrestricted() : device.supports_any(names);
}

VulkanRequirement make_version_requirement(uint32_t version) {
  const uint32_t minor_version = version >> 8 & 0xff;
  const std::vector<std::string_view> names =
      split(minor_version == 0 ? "VK_VERSION_1_0"
                               : std::ranges::find(kLoweringTable, kSpirv11 << (minor_version - 1),
                                                   &LoweringInfo::members)
                                     ->vulkan_feature,
            ' ');
  return {{names.begin(), names.end()}, concat("SPIR-V 1.", minor_version)};
}

// Several features enable these, and the instructions or execution modes decide which is needed.
bool has_finer_requirement(Capability capability) {
  return is_float_control(capability) || is_atomic_capability(capability);
}

// Front ends rarely declare the capabilities for this, and the feature is needed regardless.
std::string_view find_dynamic_indexing_feature(const Node& chain) {
  const Node* variable = chain.operand(0);
  if (chain.operand_count < 2 || variable->op != Op::Variable || !variable->type->is_pointer() ||
      !variable->type->element->is_array() || chain.operand(1)->block == nullptr)
    return {};
  Type* descriptor = strip_arrays(variable->type->element);
  const auto memory_class = get_memory_class(variable->type->storage(), descriptor);
  if (memory_class == MemoryClass::kBuffer) return "shaderStorageBufferArrayDynamicIndexing";
  if (memory_class == MemoryClass::kUniform) return "shaderUniformBufferArrayDynamicIndexing";
  if (descriptor->op == Op::TypeSampledImage) descriptor = descriptor->operand_type(0);
  if (descriptor->op == Op::TypeSampler) return "shaderSampledImageArrayDynamicIndexing";
  // Arrays of texel buffers and of input attachments have capabilities that front ends declare.
  constexpr uint32_t kDimBuffer = 5;
  if (descriptor->op != Op::TypeImage || descriptor->literal(1) >= kDimBuffer) return {};
  return descriptor->literal(5) == 2 ? "shaderStorageImageArrayDynamicIndexing"
                                     : "shaderSampledImageArrayDynamicIndexing";
}

// Empty if the instruction needs no feature beyond its capabilities.
std::string find_instruction_feature(const Node& node) {
  if (is_atomic(node.op)) return get_atomic_feature(node);
  if (is_access_chain(node.op)) return std::string(find_dynamic_indexing_feature(node));
  switch (node.op) {
    case Op::TerminateInvocation: return "shaderTerminateInvocation";
    case Op::FmaKHR: return concat("shaderFmaFloat", unsigned{node.type->width});
    case Op::ReadClockKHR:
      return node.operand(0)->equals(std::to_underlying(Scope::Subgroup)) ? "shaderSubgroupClock"
                                                                          : "shaderDeviceClock";
    case Op::GroupNonUniformRotateKHR:
      return node.operand_count > 3 ? "shaderSubgroupRotateClustered" : "";
    case Op::Variable:
      return node.operand_count > 1 && node.type->storage() == StorageClass::Workgroup
                 ? "shaderZeroInitializeWorkgroupMemory"
                 : "";
    default: return {};
  }
}

}  // namespace

bool needs_subgroup_extended_types(const Node& node) {
  if (!is_subgroup_operation(node.op)) return false;
  const Type* type = node.op == Op::GroupNonUniformAllEqual ? node.operand(1)->type : node.type;
  return (type->type_flags & (kHasNarrow | kHasInt64)) != 0;
}

bool VulkanRequirement::is_met_by(const Device& device) const {
  if (names.empty()) return device.is_unrestricted();
  return std::ranges::any_of(names, [&](const std::string& name) {
    return minimum_value != 0 ? device.get_value(name) >= minimum_value : device.supports(name);
  });
}

bool supports_capability(const Device& device, Capability capability) {
  return supports_any_or_unknown(device, get_capability_enables(capability));
}

bool supports_extension(const Device& device, std::string_view extension) {
  return supports_any_or_unknown(device, get_enabling_names(extension));
}

void collect_instruction_requirements(const Module& module, std::vector<VulkanRequirement>& list) {
  std::set<std::string> features;
  const auto add_feature = [&](const std::string& feature, const Node& node) {
    if (features.insert(feature).second) list.push_back({{feature}, "", &node});
  };
  const auto visit = [&](Value node) {
    if (get_op_info(node->op).is_componentwise() && node->op != Op::FmaKHR) return;
    if (const std::string feature = find_instruction_feature(*node); !feature.empty())
      add_feature(feature, *node);
    if (needs_subgroup_extended_types(*node)) add_feature("shaderSubgroupExtendedTypes", *node);
  };
  std::ranges::for_each(module.globals, visit);
  for (const Function* function : module.functions) function->for_each_instruction(visit);
}

std::vector<VulkanRequirement> collect_vulkan_requirements(const Module& module,
                                                           const Device* device) {
  std::vector<VulkanRequirement> list{make_version_requirement(module.version)};
  std::optional<DeclarationUses> uses;
  const auto add_declaration = [&](const NameList& names, std::string_view kind,
                                   std::string_view name) {
    VulkanRequirement requirement{{names.begin(), names.end()},
                                  concat(kind, " ", escape_text(name))};
    if (device != nullptr && !requirement.is_met_by(*device))
      requirement.user = (uses ? *uses : uses.emplace(module)).find_use(name);
    list.push_back(std::move(requirement));
  };
  for (const Capability capability : module.capabilities) {
    if (has_finer_requirement(capability) &&
        (device == nullptr || supports_capability(*device, capability)))
      continue;
    add_declaration(get_capability_enables(capability), "capability",
                    get_capability_name(capability));
  }
  for (const std::string_view extension : module.extensions)
    add_declaration(get_enabling_names(extension), "extension", extension);
  collect_instruction_requirements(module, list);
  collect_entry_point_requirements(module, device, list);
  collect_layout_requirements(module, list);
  return list;
}

std::string describe_requirement(const VulkanRequirement& requirement, const Device* device) {
  if (requirement.names.empty()) return "support that this build's Vulkan registry does not list";
  std::string text = join(requirement.names, " or ");
  if (requirement.minimum_value == 0 || !text.starts_with("max")) return text;
  text += concat(" >= ", requirement.minimum_value);
  if (device != nullptr)
    text += concat(" (the target has ", device->get_value(requirement.names[0]), ")");
  return text;
}

}  // namespace spvlower
