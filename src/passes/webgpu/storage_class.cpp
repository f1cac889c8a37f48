#include "passes/webgpu/storage_class.hpp"

#include "passes/webgpu/variable_uses.hpp"

namespace spvlower {

void change_storage_class(Module& module, std::span<const Value> variables, StorageClass storage) {
  if (variables.empty()) return;
  for (Value variable : variables) {
    variable->type = module.pointer_type(storage, variable->type->element);
    variable->operand(0) = variable->type->operand(0);
  }
  for (const Function* function : module.functions) {
    for (const Block* block : function->order) {
      for (Value pointer : block->body) {
        if (is_pointer_derivation(*pointer) && pointer->operand(0)->type->storage() == storage)
          pointer->type = module.pointer_type(storage, pointer->type->element);
      }
    }
  }
}

}  // namespace spvlower
