#include "ir/node_map.hpp"
#include "passes/legalize/version_downgrade.hpp"

namespace spvlower {
namespace {

constexpr std::string_view kStorageBufferExtension = "SPV_KHR_storage_buffer_storage_class";

bool depends_on_storage_buffer_class(const Module& module) {
  const auto has_pointer_signature = [](const Function* function) {
    return std::ranges::any_of(function->signature()->operands(), [](const Node* type) {
      return type->op == Op::TypePointer &&
             static_cast<const Type*>(type)->storage() == StorageClass::StorageBuffer;
    });
  };
  const auto has_restricted_type = [](const Node* global) {
    return global->op == Op::Variable && global->type->storage() == StorageClass::StorageBuffer &&
           (global->type->element->type_flags & (kHasInt8 | kHasOpaque)) != 0;
  };
  return module.has(Capability::VariablePointers) ||
         module.has(Capability::VariablePointersStorageBuffer) ||
         module.has(Capability::UntypedPointersKHR) || module.has(Capability::RawAccessChainsNV) ||
         std::ranges::any_of(module.functions, has_pointer_signature) ||
         std::ranges::any_of(module.globals, has_restricted_type);
}

class StorageBufferRewriter {
 public:
  explicit StorageBufferRewriter(Module& module) : module_(module) {}

  void rewrite_module() {
    for (Value global : module_.globals) {
      if (global->op == Op::Variable && retype_pointer(*global))
        global->operand(0) = global->type->operand(0);
    }
    for (const Function* function : module_.functions) {
      for (Block* block : function->order) {
        const Values body(block->body);
        block->body.clear();
        for (Value instruction : body) append_instruction(*block, *instruction);
      }
    }
  }

 private:
  bool retype_pointer(Node& value) {
    if (!value.type->is_pointer() || value.type->storage() != StorageClass::StorageBuffer)
      return false;
    value.type = module_.pointer_type(StorageClass::Uniform, map_pointee(value.type->element));
    return true;
  }

  // A block is cloned, because a uniform buffer or a push constant may have the same type.
  Type* map_pointee(Type* type) {
    if (!is_block(strip_arrays(type))) return type;
    if (Type* mapped = mapped_types_.get(type)) return mapped;
    Values operands(type->operands());
    if (type->is_array()) operands[0] = map_pointee(type->element);
    Type* mapped = module_.unique_type(type->op, operands, type->stride);
    module_.copy_annotations(*type, *mapped, [](const Annotation& annotation) {
      return !annotation.is(Decoration::Block);
    });
    if (type->is_struct()) module_.decorate(*mapped, Decoration::BufferBlock);
    return mapped_types_[type] = mapped;
  }

  // A whole block that is loaded or stored keeps its old type as a value.
  void append_instruction(Block& block, Node& instruction) {
    const auto insert = [&](Op op, Type* type, Operands operands) {
      Value node = block.body.push_back(module_.make(op, type, operands));
      node->block = &block;
      node->location = instruction.location;
      return node;
    };
    retype_pointer(instruction);
    const bool accesses_memory = instruction.op == Op::Load || instruction.op == Op::Store;
    Type* pointee = accesses_memory ? instruction.operand(0)->type->element : nullptr;
    if (pointee != nullptr && instruction.op == Op::Load && pointee != instruction.type) {
      module_.set_operands(instruction, {insert(Op::Load, pointee, instruction.operands())});
      instruction.op = Op::CopyLogical;
    } else if (pointee != nullptr && instruction.op == Op::Store &&
               pointee != instruction.operand(1)->type) {
      instruction.operand(1) = insert(Op::CopyLogical, pointee, {instruction.operand(1)});
    }
    block.body.push_back(&instruction);
  }

  Module& module_;
  NodeMap<Type*> mapped_types_;
};

}  // namespace

void replace_storage_buffer_class(Module& module) {
  if (depends_on_storage_buffer_class(module))
    return module.require_extension(kStorageBufferExtension);
  StorageBufferRewriter(module).rewrite_module();
  std::erase(module.extensions, kStorageBufferExtension);
}

}  // namespace spvlower
