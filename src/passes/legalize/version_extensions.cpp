#include "ir/diagnostics.hpp"
#include "passes/legalize/version_walk.hpp"
#include "passes/passes.hpp"
#include "target/device.hpp"

// Extensions that only add hints, reflection data or a shorter encoding.
namespace spvlower {
namespace {

bool is_non_semantic(const Node* instruction) {
  return is_extended_instruction(instruction->op) &&
         get_text(instruction->operand(0)->operand(0)).starts_with("NonSemantic.");
}

// Removes the extension from the module if the device lacks `requirement`.
bool remove_unsupported_extension(Context& context, std::string_view extension,
                                  std::string_view requirement) {
  std::vector<std::string_view>& extensions = context.module.extensions;
  const Device* device = context.plan.device;
  return device != nullptr && std::ranges::contains(extensions, extension) &&
         !device->supports(requirement) && std::erase(extensions, extension) != 0;
}

void remove_instructions(Module& module, FunctionRef<bool(const Node*)> is_removed) {
  std::erase_if(module.globals, is_removed);
  for (const Function* function : module.functions) {
    for (Block* block : function->blocks) block->body.erase_if(is_removed);
  }
}

bool is_reflection_decoration(const Annotation& annotation) {
  return annotation.is(Decoration::CounterBuffer) || annotation.is(Decoration::UserSemantic) ||
         annotation.is(Decoration::UserTypeGOOGLE);
}

// The reader has already expanded small vectors, matrices, arrays and structs.
void expand_replicated_composite(Module& module, Node& node) {
  const Op op = get_replicated_op(node.op);
  if (op == node.op) return;
  const Type& type = *node.type;
  uint64_t count = 1;  // A cooperative matrix has one constituent.
  if (type.is_struct()) {
    count = type.operand_count;
  } else if (type.op != Op::TypeCooperativeMatrixKHR && type.op != Op::TypeCooperativeMatrixNV) {
    const Node* length = type.operand_count > 1 ? type.operand(1) : nullptr;
    if (length == nullptr || (length->op != Op::Literal && !length->has(kKnown))) {
      cannot_lower(module, node,
                   "its element count is a specialization constant; set it with --spec or "
                   "--spec-defaults",
                   ErrorCode::kNeedsSpecialization);
    }
    count = length->constant_value();
  }
  constexpr uint64_t kMaxConstituents = 65532;
  if (count > kMaxConstituents)
    cannot_lower(module, node,
                 concat("it has ", count, " elements; the limit is ", kMaxConstituents));
  module.spend(count);
  node.op = op;
  module.set_operands(node, Values(count, node.operand(0)));
}

}  // namespace

bool lower_optional_extensions(Context& context) {
  Module& module = context.module;
  const LoweringPlan& plan = context.plan;
  // Debug information cannot be written without its forward references.
  const bool removes_non_semantic =
      remove_unsupported_extension(context, "SPV_KHR_relaxed_extended_instruction",
                                   "shaderRelaxedExtendedInstruction") ||
      plan.lowers(kNonSemantic);
  const bool removes_hints = plan.lowers(kExpectAssume);
  bool removes_reflection = false;
  for (const auto& [extension, requirement] :
       {std::pair{"SPV_GOOGLE_hlsl_functionality1", "VK_GOOGLE_hlsl_functionality1"},
        {"SPV_GOOGLE_user_type", "VK_GOOGLE_user_type"},
        {"SPV_GOOGLE_decorate_string", "VK_GOOGLE_decorate_string"}}) {
    removes_reflection |= remove_unsupported_extension(context, extension, requirement);
  }
  if (removes_non_semantic || removes_hints) {
    remove_instructions(module, [&](const Node* instruction) {
      return (removes_non_semantic && is_non_semantic(instruction)) ||
             (removes_hints && instruction->op == Op::AssumeTrueKHR);
    });
  }
  if (!removes_hints && !removes_reflection && !plan.lowers(kReplicatedComposites))
    return removes_non_semantic;
  for_each_reachable_node(module, [&](Node& node) {
    if (removes_reflection)
      erase_annotations(
          node, [](const Annotation& annotation) { return is_reflection_decoration(annotation); });
    if (plan.lowers(kReplicatedComposites)) expand_replicated_composite(module, node);
    if (removes_hints && node.op == Op::ExpectKHR) {
      node.op = Op::CopyObject;
      node.operand_count = 1;
    }
  });
  return true;
}

}  // namespace spvlower
