#include "ir/entry_point.hpp"
#include "passes/passes.hpp"
#include "target/requirements.hpp"
#include "target/vulkan_requirements.hpp"

namespace spvlower {
namespace {

// Decorations that never change a module's behaviour, with the extension that allows each.
constexpr auto kOptionalDecorations = std::to_array<std::pair<Decoration, std::string_view>>({
    {Decoration::NoSignedWrap, "SPV_KHR_no_integer_wrap_decoration"},
    {Decoration::NoUnsignedWrap, "SPV_KHR_no_integer_wrap_decoration"},
    {Decoration::UserSemantic, "SPV_GOOGLE_hlsl_functionality1"},
    {Decoration::CounterBuffer, "SPV_GOOGLE_hlsl_functionality1"},
    {Decoration::UserTypeGOOGLE, "SPV_GOOGLE_user_type"},
});

void remove_unsupported_decorations(Module& module, const Device& device) {
  std::vector<Decoration> unsupported;
  for (const auto& [decoration, extension] : kOptionalDecorations) {
    if (std::ranges::contains(module.extensions, extension) &&
        !supports_extension(device, extension))
      unsupported.push_back(decoration);
  }
  if (unsupported.empty()) return;
  std::vector<uint8_t> is_visited(module.node_count());
  std::vector<Value> worklist = module.globals;
  for (Function* function : module.functions) {
    worklist.push_back(function);
    worklist.append_range(function->parameters);
    function->for_each_instruction([&](Value node) { worklist.push_back(node); });
  }
  while (!worklist.empty()) {
    Value node = worklist.back();
    worklist.pop_back();
    if (std::exchange(is_visited[node->index], 1) != 0) continue;
    worklist.push_back(node->type);
    if (is_type(node->op)) worklist.append_range(node->operands());
    for (Annotation** link = &node->annotations; *link != nullptr;) {
      if (!(*link)->is_name() && std::ranges::contains(unsupported, (*link)->decoration)) {
        *link = (*link)->next;
      } else {
        link = &(*link)->next;
      }
    }
  }
}

bool is_writable_resource(const Node& variable) {
  if (variable.op != Op::Variable || variable.find_decoration(Decoration::NonWritable) != nullptr)
    return false;
  Type* type = strip_arrays(variable.type->element);
  constexpr uint32_t kDimSubpassData = 6;
  if (type->op == Op::TypeImage)
    return type->literal(5) == 2 && type->literal(1) != kDimSubpassData;
  if (get_memory_class(variable.type->storage(), type) != MemoryClass::kBuffer) return false;
  size_t read_only_member_count = 0;
  for (const Annotation* next = type->annotations; next != nullptr; next = next->next)
    read_only_member_count += next->is(Decoration::NonWritable) ? 1 : 0;
  return read_only_member_count < type->element_count();
}

// A stage that may not store must declare its buffers and images NonWritable.
void mark_resources_read_only(Module& module, const Device& device) {
  const bool has_restricted_stage =
      std::ranges::any_of(module.entry_points, [&](Value entry_point) {
        const std::string_view feature = get_store_feature(get_execution_model(*entry_point));
        return !feature.empty() && !device.supports(feature);
      });
  if (!has_restricted_stage) return;
  bool has_write = false;
  for (const Function* function : module.functions)
    function->for_each_instruction([&](Value node) { has_write |= writes_resource(*node); });
  if (has_write) return;
  for (Value global : module.globals) {
    if (is_writable_resource(*global)) module.decorate(*global, Decoration::NonWritable);
  }
}

}  // namespace

bool update_requirements(Context& context) {
  Module& module = context.module;
  const LoweringPlan& plan = context.plan;
  if (plan.device == nullptr && !plan.lowers(~kOperationClasses)) return false;
  if (plan.device != nullptr) {
    remove_unsupported_decorations(module, *plan.device);
    mark_resources_read_only(module, *plan.device);
  }
  if (plan.lowers(kFeatures)) verify_types_are_lowered(module, plan);
  Requirements requirements = compute_requirements(module, plan);
  module.capabilities = std::move(requirements.capabilities);
  module.extensions = std::move(requirements.extensions);
  return true;
}

}  // namespace spvlower
