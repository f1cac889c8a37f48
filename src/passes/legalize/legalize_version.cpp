#include "passes/legalize/version_composites.hpp"
#include "passes/legalize/version_downgrade.hpp"
#include "passes/legalize/version_interface.hpp"
#include "passes/passes.hpp"
#include "target/device.hpp"

// Other passes emit the forms of the newest SPIR-V version. This pass rewrites those that
// Module::version lacks.
namespace spvlower {
namespace {

constexpr std::string_view kPhysicalStorageBufferExtension = "SPV_KHR_physical_storage_buffer";

// Before SPIR-V 1.5 this needs the KHR extension; the EXT one does not allow it.
bool is_address_vector_cast(const Node& instruction) {
  if (instruction.op != Op::Bitcast) return false;
  const Type* source = instruction.operand(0)->type;
  return (source->is_vector() && instruction.type->component_count == 0) ||
         (source->component_count == 0 && instruction.type->is_vector());
}

// SPIRV-Cross compares the selector with signed literals to set the phis of a case that another
// falls through to, which GLSL ES rejects if the selector is unsigned.
void make_fall_through_selectors_signed(Module& module) {
  for (const Function* function : module.functions) {
    for (Block* block : function->order) {
      Node& terminator = *block->terminator;
      if (terminator.op != Op::Switch || terminator.operand(0)->type != module.uint_type())
        continue;
      const auto is_case_with_phis = [&](const Edge& edge) {
        return !edge.to->phis.empty() &&
               (block->merge == nullptr || edge.to != block->merge->operand(0));
      };
      if (std::ranges::none_of(block->successors, is_case_with_phis)) continue;
      Type* type = module.number_type(Scalar::kInt, 32, 1, true);
      terminator.operand(0) =
          block->body.push_back(module.make(Op::Bitcast, type, {terminator.operand(0)}));
      terminator.operand(0)->block = block;
    }
  }
}

}  // namespace

bool legalize_version(Context& context) {
  Module& module = context.module;
  const LoweringPlan& plan = context.plan;
  const bool had_storage_buffers = module.version >= spirv_version(1, 3);
  if (plan.get_max_version() < module.version) downgrade_version(context);
  if (module.version < spirv_version(1, 3) &&
      (had_storage_buffers || (plan.device != nullptr && !plan.device->supports("VK_VERSION_1_1") &&
                               !plan.device->supports("VK_KHR_storage_buffer_storage_class")))) {
    replace_storage_buffer_class(module);
  }
  update_interface_lists(module);
  if (plan.device != nullptr && !plan.writes_wgsl) make_fall_through_selectors_signed(module);
  const bool splits_composites = module.version < spirv_version(1, 4);
  const bool checks_casts = module.version < spirv_version(1, 5) &&
                            module.has(Capability::PhysicalStorageBufferAddresses);
  if (!splits_composites && !checks_casts) return false;
  bool has_dead_code = false;
  for (const Function* function : module.functions) {
    for (Block* block : function->order) {
      if (checks_casts && std::ranges::any_of(block->body, [](const Node* instruction) {
            return is_address_vector_cast(*instruction);
          })) {
        module.require_extension(kPhysicalStorageBufferExtension);
      }
      if (splits_composites && std::ranges::any_of(block->body, [](const Node* instruction) {
            return needs_spirv_1_4_composites(*instruction);
          })) {
        has_dead_code |= split_composite_instructions(module, *block);
      }
    }
  }
  return has_dead_code;
}

}  // namespace spvlower
