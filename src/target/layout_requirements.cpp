// The layout features that a module's blocks need.
#include <set>

#include "support/strings.hpp"
#include "target/block_layout.hpp"
#include "target/vulkan_requirements.hpp"

namespace spvlower {

void for_each_nonstandard_layout(const Module& module,
                                 FunctionRef<void(Lowerings, const Node&)> visit) {
  TypeLayouts layouts;
  const auto check_type = [&](const Type* type, MemoryClass memory_class, const Node& user) {
    if (const Lowerings needed = layouts.get_required_layouts(type, memory_class); needed.any())
      visit(needed, user);
  };
  for (Value global : module.globals) {
    if (global->op != Op::Variable || !global->type->is_pointer()) continue;
    Type* block = strip_arrays(global->type->element);
    const auto memory_class = get_memory_class(global->type->storage(), block);
    if (memory_class && memory_class != MemoryClass::kInterface)
      check_type(block, *memory_class, *global);
  }
  if ((module.created_type_flags & kHasAddress) == 0) return;

  std::set<const Type*> visited;
  const auto check_addresses = [&](Value user) {
    if ((user->type->reachable_type_flags & kHasAddress) == 0) return;
    for (std::vector<const Type*> worklist{user->type}; !worklist.empty();) {
      const Type* type = worklist.back();
      worklist.pop_back();
      if ((type->reachable_type_flags & kHasAddress) == 0 || !visited.insert(type).second) continue;
      if (type->is_address()) check_type(type->element, MemoryClass::kAddress, *user);
      for (const Node* operand : type->operands()) {
        if (is_type(operand->op)) worklist.push_back(static_cast<const Type*>(operand));
      }
    }
  };
  for (const Function* function : module.functions) function->for_each_instruction(check_addresses);
  std::ranges::for_each(module.globals, check_addresses);
}

void collect_layout_requirements(const Module& module, std::vector<VulkanRequirement>& list) {
  Lowerings listed;
  for_each_nonstandard_layout(module, [&](Lowerings needed, const Node& user) {
    for (const LoweringInfo& info : kLoweringTable) {
      if ((info.members & needed & ~listed).none()) continue;
      const std::vector<std::string_view> names = split(info.vulkan_feature, ' ');
      list.push_back({{names.begin(), names.end()}, "a block layout", &user});
    }
    listed |= needed;
  });
}

}  // namespace spvlower
