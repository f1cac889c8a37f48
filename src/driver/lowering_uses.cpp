#include "driver/lowering_uses.hpp"

#include <set>

#include "driver/source_locator.hpp"
#include "ir/op_table.hpp"
#include "passes/operations/classes.hpp"
#include "target/atomic_features.hpp"
#include "target/capabilities.hpp"
#include "target/declaration_uses.hpp"
#include "target/vulkan_requirements.hpp"

namespace spvlower {
namespace {

// Only the variable tells a BufferBlock from a Block, and shared memory with a layout from without.
Lowerings get_access_lowerings(const Node* pointer) {
  const Type* type = pointer->type;
  if (!type->is_pointer() || (type->element->type_flags & (kHas16BitType | kHas8BitType)) == 0)
    return 0;
  constexpr int kMaxChainLength = 64;
  for (int length = 0; length < kMaxChainLength && is_access_chain(pointer->op); ++length)
    pointer = pointer->operand(0);
  const auto memory_class = get_memory_class(type->storage(), pointer->type->element);
  return memory_class ? get_storage_lowerings(*memory_class, type->element->type_flags) : 0;
}

// The lowerings that apply to an instruction which needs no capability of its own.
Lowerings get_runtime_rule_lowerings(const Node& node, const LoweringPlan& plan) {
  if (is_atomic(node.op) && plan.lowers_atomic(node))
    return get_atomic_value_type(node)->is_float() ? kFloatAtomics : kInt64Atomics;
  if (needs_subgroup_extended_types(node)) return kSubgroupExtendedTypes;
  if (node.op == Op::TerminateInvocation) return kTerminate;
  const bool is_initialized = node.op == Op::Variable && node.operand_count > 1;
  return is_initialized && node.type->storage() == StorageClass::Workgroup ? kSharedZeroInit : 0;
}

Lowerings get_applicable_lowerings(const Node& node) {
  if (is_debug_info(node)) return 0;
  if (node.op == Op::Variable && node.type->is_pointer()) {
    const TypeFlags types = node.type->element->type_flags;
    return get_type_lowerings(types) | get_access_lowerings(&node) |
           ((types & kHasVec3) != 0 ? get_vec3_class(node.type->storage()) : 0);
  }
  const bool is_access = node.op == Op::Load || node.op == Op::Store;
  return get_type_lowerings(get_used_type_flags(node)) | get_operation_class(node) |
         (is_access ? get_access_lowerings(node.operand(0)) : 0);
}

}  // namespace

std::vector<LoweringUse> find_lowering_uses(const Module& module, const LoweringPlan& plan) {
  const Lowerings selected = plan.lowered & ~plan.implied;
  std::vector<LoweringUse> uses;
  std::set<std::tuple<const char*, Op, const char*, const char*, uint32_t>> listed;
  const auto add_uses = [&](Lowerings lowerings, Op op, const SourceLocation& location) {
    for (const char* name : get_reported_names(lowerings)) {
      if (listed.emplace(name, op, location.function.data(), location.file.data(), location.line)
              .second)
        uses.push_back({name, get_display_name(op), location});
    }
  };

  SourceLocator locator(module);
  Lowerings used;
  const auto visit = [&](Value node) {
    const Lowerings lowerings =
        (get_applicable_lowerings(*node) | get_runtime_rule_lowerings(*node, plan)) & selected;
    if (lowerings.none()) return;
    used |= lowerings;
    add_uses(lowerings, node->op, locator.locate(*node));
  };
  std::ranges::for_each(module.globals, visit);
  for (const Function* function : module.functions) function->for_each_instruction(visit);

  const auto add_first_use = [&](Lowerings lowerings, const Node& node) {
    add_uses(lowerings & selected, node.op, locator.locate(node));
  };
  if (plan.lowers(kBlockLayouts)) for_each_nonstandard_layout(module, add_first_use);
  if (plan.device != nullptr || plan.lowers(~(kFeatures | kOperationClasses))) {
    const DeclarationUses declaration_uses(module);
    for (const Capability capability : module.capabilities) {
      const Node* use = declaration_uses.find_use(capability);
      const bool is_unsupported =
          plan.device != nullptr && !supports_capability(*plan.device, capability);
      if (use != nullptr && !is_atomic_capability(capability))
        add_first_use(get_removing_lowerings(capability) & ~kFeatures, *use);
      if ((is_unsupported || plan.lowers(kUnusedCapabilities)) &&
          declaration_uses.is_unused(capability) &&
          (get_removing_lowerings(capability) & kFeatures).none())
        add_uses(kUnusedCapabilities, Op::Capability, {});
    }
    if (const Node* use = declaration_uses.find_use("SPV_KHR_non_semantic_info"))
      add_uses(selected & kNonSemantic, use->op, {});
  }
  add_uses(selected & kLocalSizeId, Op::ExecutionModeId, {});
  if (plan.lowers(kSpirvVersions))
    uses.push_back({get_lowering_name(plan.lowered & kSpirvVersions),
                    concat("SPIR-V 1.", module.version >> 8 & 0xff),
                    {}});

  Lowerings declared;
  for (const Capability capability : module.capabilities)
    declared |= get_allowed_lowerings(capability);
  // Narrow storage is reported by family.
  used = convert_from_public_set(convert_to_public_set(used));
  add_uses(selected & ((declared & kFeatures) | kTypeFeatures) & ~used, Op::Capability, {});
  return uses;
}

}  // namespace spvlower
