#include "ir/node_map.hpp"
#include "passes/passes.hpp"
#include "target/block_layout.hpp"

// Every access to such a pointee has become an access to words, so its pointers are only stored,
// passed and cast. Their types change in place, as they may form cycles.
namespace spvlower {

bool erase_address_layouts(Context& context) {
  Module& module = context.module;
  if (!context.plan.lowers(kScalarLayout) ||
      !module.has(Capability::PhysicalStorageBufferAddresses))
    return false;
  NodeMap<uint8_t> is_visited;
  std::vector<Type*> types;
  const auto add_type = [&](Type* type) {
    if ((type->reachable_type_flags & kHasAddress) != 0 && std::exchange(is_visited[type], 1) == 0)
      types.push_back(type);
  };
  for (Value global : module.globals) add_type(global->type);
  for (Function* function : module.functions) {
    add_type(function->signature());
    function->for_each_instruction([&](Value node) {
      add_type(node->type);
      for (Value operand : node->operands()) add_type(operand->type);
    });
  }
  TypeLayouts layouts;
  Type* word_block = nullptr;
  for (size_t index = 0; index < types.size(); ++index) {
    Type* type = types[index];
    if (type->is_address() &&
        !layouts.is_valid_pointee(context.plan, StorageClass::PhysicalStorageBuffer,
                                  type->element)) {
      if (word_block == nullptr) {
        word_block = module.make_block_type(module.uint_type());
      }
      type->operand(1) = type->element = word_block;
    }
    for (Value operand : type->operands()) {
      if (is_type(operand->op)) add_type(static_cast<Type*>(operand));
    }
  }
  return word_block != nullptr;
}

}  // namespace spvlower
