#include "passes/types/retype.hpp"

#include <unordered_set>

#include "ir/diagnostics.hpp"
#include "ir/memory_operands.hpp"
#include "ir/printer.hpp"
#include "ir/type_layout.hpp"
#include "passes/edits.hpp"
#include "passes/types/declarations.hpp"
#include "passes/types/retype_rules.hpp"
#include "rewrite/rebuild.hpp"
#include "rewrite/simplify_composites.hpp"

namespace spvlower {
namespace {

std::string describe_mismatch(std::string_view subject, const Type* actual, const Type* expected) {
  return concat(subject, " has type ", print_type(actual), " after lowering; expected ",
                print_type(expected));
}

std::string describe_missing_lowering(size_t index, const Node& operand) {
  const Type* type = is_type(operand.op) ? static_cast<const Type*>(&operand) : operand.type;
  return concat("no lowering for operand ", index + 1, " of type ", print_type(type));
}

class Retyper : public Rewriter {
 public:
  Retyper(Builder& builder, Retyping& mapping, Declarations& declarations)
      : builder_(builder),
        module_(builder.module()),
        mapping_(mapping),
        declarations_(declarations) {
    for (Value& variable : builder.function().variables) declarations.retype_variable(variable);
    for (Block* block : builder.function().order) {
      for (Value& phi : block->phis) {
        Type* type = declarations.map_type(phi->type, *phi);
        if (type == phi->type) continue;
        Value retyped = module_.make(Op::Phi, type, phi->operands());
        retyped->block = block;
        retyped->location = phi->location;
        retyped->flags = phi->flags & kNonUniform;
        replace(module_, *phi, retyped);
        phi = retyped;
      }
    }
  }

  Value rewrite(Node& node) override {
    if (!removed_.empty() && uses_removed(node)) return remove_instruction(node);
    TypeFlags reachable_type_flags = node.type->reachable_type_flags;
    for (Value operand : node.operands())
      reachable_type_flags |=
          operand->type->reachable_type_flags |
          (is_type(operand->op) ? static_cast<Type*>(operand)->reachable_type_flags : 0);
    if (!mapping_.may_change(reachable_type_flags) || is_debug_info(node, DebugOp::kDeclare))
      return nullptr;
    if (is_removable_non_semantic(node))
      return has_retyped_operand(node) ? remove_instruction(node) : nullptr;

    Values operands;
    for (Value operand : node.operands())
      operands.push_back(declarations_.map_operand(operand, node));
    Type* type = declarations_.map_type(node.type, node);
    const bool has_typed_pointer = !operands.empty() && operands[0]->type->is_pointer();
    if (is_access_chain(node.op) && has_typed_pointer) return retype_access_chain(node, operands);
    const bool is_typed_access = (node.op == Op::Load || node.op == Op::Store) && has_typed_pointer;
    if (is_typed_access) {
      if (Value converted = convert_access(node, type, operands)) return converted;
    }
    if (node.op == Op::Wrap || node.op == Op::Unwrap ||
        (node.op == Op::Bitcast && !node.has(kNoSimplify)))
      return builder_.cast(operands[0], type);
    // The callee's parameters may have retyped even if the arguments have not.
    if (node.op != Op::FunctionCall && is_unchanged(node, type, operands)) return nullptr;
    if (!is_typed_access) check_retyped_operands(node, operands);
    if (node.op == Op::PtrDiff && type->is_vector()) return emit_wide_difference(type, operands);
    return is_unchanged(node, type, operands) ? nullptr : builder_.emit_like(node, type, operands);
  }

  void leave(Block& block) override {
    Node& terminator = *block.terminator;
    for (size_t index = 0; index < terminator.operand_count; ++index) {
      Value& operand = terminator.operand(index);
      Value value = declarations_.map_operand(operand, terminator);
      const Type* expected =
          terminator.op == Op::ReturnValue ? block.function->type : operand->type;
      check_operand_type(terminator, index, value->type, expected);
      operand = value;
    }
    for (const auto& [successor, slot] : block.successors) {
      for (Value phi : successor->phis) {
        phi->operand(slot) = declarations_.map_operand(phi->operand(slot), *phi);
        check_operand_type(*phi, slot, phi->operand(slot)->type, phi->type);
      }
    }
  }

 private:
  void check_operand_type(const Node& node, size_t index, const Type* actual,
                          const Type* expected) const {
    if (actual != expected && !accepts_retyped_pointer(node.op, *expected, *actual))
      cannot_lower(module_, node,
                   describe_mismatch(concat("operand ", index + 1), actual, expected));
  }

  bool has_retyped_operand(const Node& node) const {
    return std::ranges::any_of(node.operands(), [&](Value operand) {
      Type* type = is_type(operand->op) ? static_cast<Type*>(operand) : operand->type;
      return operand->op != Op::Function && mapping_.map(type) != type;
    });
  }

  // Only non-semantic instructions may use the result of one.
  bool uses_removed(const Node& node) const {
    return std::ranges::any_of(node.operands(),
                               [&](Value operand) { return removed_.contains(operand); });
  }

  Value remove_instruction(const Node& node) {
    if (!is_removable_non_semantic(node))
      cannot_lower(module_, node, "it uses the result of a non-semantic instruction");
    if (!is_debug_info(node)) removed_.insert(&node);
    return module_.none();
  }

  static bool is_unchanged(const Node& node, const Type* type, Operands operands) {
    for (size_t index = 0; index < operands.size(); ++index) {
      Value original = node.operand(index);
      if (original->op != Op::Function && (operands[index]->type != original->type ||
                                           operands[index] != resolve_replacement(original)))
        return false;
    }
    return type == node.type;
  }

  void check_retyped_operands(const Node& node, Operands operands) const {
    const bool is_agnostic = is_type_agnostic(node.op);
    if (!is_agnostic && node.op != Op::PtrDiff && mapping_.map(node.type) != node.type)
      cannot_lower(module_, node,
                   concat("no lowering for the result type ", print_type(node.type)));
    for (size_t index = 0; index < operands.size(); ++index) {
      const Node& original = *node.operand(index);
      const Type* actual = operands[index]->type;
      if (original.op == Op::Function || is_image_type(*original.type)) continue;
      if (is_agnostic && !is_type(original.op)) {
        // A pointer's type may depend on its base, and so differ from the mapped type.
        if (const Type* expected = mapping_.map(original.type); actual != expected)
          cannot_lower(module_, node,
                       describe_mismatch(concat("operand ", index + 1), actual, expected));
      } else if (is_type(original.op)
                     ? operands[index] != &original
                     : actual != original.type &&
                           !accepts_retyped_pointer(node.op, *original.type, *actual)) {
        cannot_lower(module_, node, describe_missing_lowering(index, original));
      }
    }
    if (node.op >= Op::PtrEqual && node.op <= Op::PtrDiff && operands[0]->type != operands[1]->type)
      cannot_lower(module_, node,
                   describe_mismatch("operand 2", operands[1]->type, operands[0]->type));
  }

  // Without 64-bit indices, the difference fits in 32 bits.
  Value emit_wide_difference(Type* type, Operands pointers) {
    Value low = builder_.emit(Op::PtrDiff, type->element, pointers);
    Value high = builder_.emit(Op::ShiftRightArithmetic, type->element, {low, module_.u32(31)});
    return builder_.construct(type, {low, high});
  }

  // The pointee comes from the new base, as a type's mapping may depend on its offset in a block.
  Value retype_access_chain(const Node& node, Operands operands) {
    Type* pointee = operands[0]->type->element;
    for (Value index : operands.subspan(get_first_index_operand(node.op))) {
      if (!pointee->is_composite())
        return is_unchanged(node, node.type, operands)
                   ? nullptr
                   : builder_.emit_like(node, node.type, operands);
      pointee = pointee->element_type(index->constant_value());
    }
    Type* type = pointee == node.type->element
                     ? node.type
                     : module_.pointer_type(node.type->storage(), pointee, node.type->stride);
    return is_unchanged(node, type, operands) ? nullptr : builder_.emit_like(node, type, operands);
  }

  // Null if the value has the type of the memory.
  Value convert_access(const Node& node, Type* result_type, Operands operands) {
    Type* value_type = node.op == Op::Load ? result_type : operands[1]->type;
    const Type* pointee = operands[0]->type->element;
    if (pointee == value_type) return nullptr;
    if (value_type->is_pointer())
      cannot_lower(module_, node, describe_mismatch("the value", value_type, pointee));
    if (node.op == Op::Load) return emit_load(operands[0], value_type, MemoryOperands::of(node));
    emit_store(operands[0], operands[1], MemoryOperands::of(node));
    return module_.none();
  }

  // By element, as a storage-only narrow type cannot be loaded inside a composite.
  Value emit_load(Value pointer, Type* type, const MemoryOperands& access) {
    Type* memory_type = pointer->type->element;
    if (memory_type == type || memory_type->component_count > 0) {
      Value loaded = builder_.emit(Op::Load, memory_type, access.for_load(module_, pointer));
      return memory_type == type ? loaded : mapping_.convert_from_memory(builder_, loaded, type);
    }
    return builder_.map_elements(type, [&](uint32_t index) {
      return emit_load(
          builder_.access(pointer, {module_.u32(index)}, memory_type->element_type(index)),
          type->element_type(index), get_element_access(access, memory_type->element_type(index)));
    });
  }

  void emit_store(Value pointer, Value value, const MemoryOperands& access) {
    Type* memory_type = pointer->type->element;
    if (memory_type == value->type || memory_type->component_count > 0) {
      if (memory_type != value->type)
        value = mapping_.convert_to_memory(builder_, value, memory_type);
      builder_.emit(Op::Store, module_.none(), access.for_store(module_, pointer, value));
      return;
    }
    require_splittable(builder_, memory_type);
    for (uint32_t index = 0; index < memory_type->element_count(); ++index) {
      Value element =
          builder_.access(pointer, {module_.u32(index)}, memory_type->element_type(index));
      emit_store(element, builder_.extract(value, index),
                 get_element_access(access, memory_type->element_type(index)));
    }
  }

  // Every element has at least the alignment of its scalars.
  static MemoryOperands get_element_access(MemoryOperands access, const Type* element) {
    if (access.alignment != 0) access.alignment = scalar_alignment(element);
    return access;
  }

  Builder& builder_;
  Module& module_;
  Retyping& mapping_;
  Declarations& declarations_;
  std::unordered_set<const Node*> removed_;
};

}  // namespace

void retype(Context& context, Retyping& mapping) {
  Module& module = context.module;
  Declarations declarations(module, mapping);
  for (Value& global : module.globals) {
    if (global->op == Op::Variable) declarations.retype_variable(global);
  }
  module.follow_replacements();
  remove_from_debug_info(module, [&](Value value) {
    return value->op != Op::Variable && value->op != Op::Function &&
           mapping.map(value->type) != value->type;
  });
  for (Value global : module.globals) {
    if (global->op == Op::Variable) continue;
    for (size_t index = 0; index < global->operand_count; ++index) {
      Value operand = global->operand(index);
      if (operand->op != Op::Variable && declarations.map_operand(operand, *global) != operand)
        cannot_lower(module, *global, describe_missing_lowering(index, *operand));
    }
  }
  for (Function* function : module.functions) declarations.retype_signature(*function);
  for (Function* function : module.functions) {
    if (!mapping.may_change(function->reachable_type_flags)) continue;
    Builder builder(context, *function);
    Retyper retyper(builder, mapping, declarations);
    retyper.affected_types = mapping.get_affected_types();
    rebuild(builder, retyper);
    function->reachable_type_flags &=
        static_cast<TypeFlags>(~(context.plan.lowered_types() & kHasWide));
  }
}

}  // namespace spvlower
