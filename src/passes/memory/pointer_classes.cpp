#include "passes/memory/pointer_classes.hpp"

#include <utility>

#include "passes/memory/pointer_syntax.hpp"

namespace spvlower {
namespace {

bool is_pointer_comparison(Op op) {
  return op == Op::PtrEqual || op == Op::PtrNotEqual || op == Op::PtrDiff;
}

bool has_general_pointer_capability(const Module& module) {
  constexpr std::array kCapabilities{
      Capability::VariablePointers, Capability::VariablePointersStorageBuffer,
      Capability::UntypedPointersKHR, Capability::DescriptorHeapEXT, Capability::RawAccessChainsNV};
  return std::ranges::any_of(kCapabilities, [&](Capability one) { return module.has(one); });
}

}  // namespace

bool is_emulated_atomic(const LoweringPlan& plan, const Node& node) {
  if (!is_atomic(node.op)) return false;
  const Type* type = get_interpreted_type(node);
  return type->is_float() && type->width <= 32 &&
         (plan.lowers_type(type) || (plan.lowers(kFloatAtomics) && plan.lowers_atomic(node)));
}

bool is_memory_root(const Node& node) {
  return (is_variable(node.op) || node.op == Op::BufferPointerEXT) &&
         is_rewritable_pointer(node.type);
}

PointerClasses::PointerClasses(Module& module, const LoweringPlan& plan)
    : module_(module), plan_(plan) {
  if (!needs_traversal()) return;
  for (Value global : module.globals) {
    if (is_variable(global->op)) unite_operands(*global);
  }
  for (Function* function : module.functions)
    function->for_each_instruction([&](Value node) { unite_operands(*node); });
  for (Function* function : module.functions) {
    if (is_member(function)) get_class(function);
    for (Value parameter : function->parameters) {
      if (is_member(parameter)) get_class(parameter);
    }
  }
  for (Value user : users_) record_use(*user);
}

bool PointerClasses::needs_traversal() {
  if (has_general_pointer_capability(module_) || plan_.lowers(kFloatAtomics)) return true;
  for (const Function* function : module_.functions) {
    if (std::ranges::any_of(function->parameters, [&](Value one) { return is_member(one); }))
      return true;
    // Atomic loads, stores and exchanges of halves have no capability of their own.
    if ((function->reachable_type_flags & plan_.lowered_types() & kHasFloat16) != 0) {
      for (const Block* block : function->blocks) {
        if (std::ranges::any_of(block->body,
                                [&](Value node) { return is_emulated_atomic(plan_, *node); }))
          return true;
      }
    }
  }
  return false;
}

bool PointerClasses::holds_pointer(const Type* type) {
  if ((type->type_flags & (kHasHandle | kHasOpaque)) == 0) return false;
  if (is_rewritable_pointer(type)) return true;
  if (type->is_pointer() || type->is_array()) return holds_pointer(type->element);
  if (!type->is_struct()) return false;
  const auto [entry, is_new] = holds_pointer_.try_emplace(type->index);
  for (uint32_t member = 0; is_new && member < type->operand_count; ++member)
    entry->second |= holds_pointer(type->operand_type(member));
  return entry->second;
}

// Null and undefined pointers are shared by all classes, so they are in none.
bool PointerClasses::is_member(const Node* value) {
  return holds_pointer(value->type) &&
         (value->block != nullptr || is_variable(value->op) || value->op == Op::Function ||
          value->op == Op::FunctionParameter);
}

Value PointerClasses::find_representative(Value value) {
  while (Value parent = parents_.get(value)) {
    if (Value grandparent = parents_.get(parent)) parents_[value] = grandparent;
    value = parent;
  }
  return value;
}

void PointerClasses::unite(Value a, Value b) {
  if (!is_member(a) || !is_member(b)) return;
  a = find_representative(a);
  b = find_representative(b);
  if (a->index < b->index) std::swap(a, b);
  if (a != b) parents_[a] = b;
}

void PointerClasses::unite_operands(Node& node) {
  if (is_debug_info(node)) return;
  if (is_emulated_atomic(plan_, node) && is_physical_pointer(node.operand(0)->type))
    physical_atomic_types_ |= get_interpreted_type(node)->type_flags;
  if (node.op == Op::FunctionCall) {
    Function* callee = as_function(node.operand(0));
    unite(&node, callee);
    for (size_t index = 1; index < node.operand_count; ++index)
      unite(node.operand(index), callee->parameters[index - 1]);
    if (is_member(&node)) users_.push_back(&node);
    return;
  }
  if (node.op == Op::ReturnValue) return unite(node.operand(0), node.block->function);
  Value first = is_member(&node) ? &node : nullptr;
  for (Value operand : node.operands()) {
    if (!is_member(operand)) continue;
    if (first == nullptr) first = operand;
    unite(first, operand);
  }
  if (first != nullptr) users_.push_back(&node);
}

PointerClass& PointerClasses::get_class(Value value) {
  Value representative = find_representative(value);
  PointerClass* pointer_class = classes_by_node_.get(representative);
  if (pointer_class == nullptr)
    classes_by_node_[representative] = pointer_class = &classes_.emplace_back();
  return *(classes_by_node_[value] = pointer_class);
}

void PointerClasses::record_atomic_member(const Node* pointer) {
  for (; is_access_chain(pointer->op) || pointer->op == Op::CopyObject;
       pointer = pointer->operand(0)) {
    module_.spend(pointer->operand_count);
    if (pointer->op == Op::CopyObject) continue;
    std::optional<std::pair<uint32_t, uint32_t>> innermost;
    const Type* type = pointer->operand(0)->type->element;
    for (Value index : pointer->operands().subspan(get_first_index_operand(pointer->op))) {
      if (type->is_struct())
        innermost = {type->index, static_cast<uint32_t>(index->constant_value())};
      type = type->element_type(index->constant_value());
    }
    if (!innermost) continue;
    atomic_members_.insert(*innermost);
    return;
  }
}

void PointerClasses::record_use(Node& node) {
  Values members;
  if (is_member(&node)) members.push_back(&node);
  for (Value operand : node.operands()) {
    if (node.op != Op::FunctionCall && is_member(operand)) members.push_back(operand);
  }
  PointerClass& pointer_class = get_class(members[0]);
  const auto is_container = [](Value member) { return !is_rewritable_pointer(member->type); };
  const bool is_carrier =
      node.op == Op::Phi || node.op == Op::Select || std::ranges::any_of(members, is_container);
  const bool is_comparison = is_pointer_comparison(node.op);
  bool has_untyped_pointer = is_untyped_access_chain(node.op);
  for (Value member : members) {
    has_untyped_pointer |= is_untyped_pointer(member->type);
    if (member->type->is_pointer() && !is_container(member) &&
        (is_carrier || is_comparison || has_element_index(node.op))) {
      pointer_class.variable_pointee_types |= member->type->element->type_flags;
    }
  }
  if (is_carrier) pointer_class.carriers.push_back(&node);
  if (is_memory_root(node)) pointer_class.roots.push_back(&node);
  if ((is_access_chain(node.op) || is_untyped_access_chain(node.op)) &&
      is_memory_root(*node.operand(get_pointer_operand_index(node.op)))) {
    pointer_class.root_chains.push_back(&node);
  }
  pointer_class.has_comparison |= is_comparison;
  pointer_class.has_untyped_pointer |= has_untyped_pointer;
  if (is_emulated_atomic(plan_, node)) {
    pointer_class.has_emulated_atomic = true;
    record_atomic_member(node.operand(0));
  }
  Type* interpreted = get_interpreted_type(node);
  pointer_class.has_float_atomic |= is_atomic(node.op) && interpreted->is_float();
  if (node.op == Op::CopyMemorySized) {
    pointer_class.has_untyped_pointer = true;
    pointer_class.interpreted_types |= get_sized_copy_types(node);
  }
  if (node.op == Op::RawAccessChainNV) {
    pointer_class.has_raw_access_chain = true;
    pointer_class.qualifiers |= get_qualifiers(node) & kVisibilityQualifiers;
  } else if (interpreted == nullptr || is_carrier ||
             !(has_untyped_pointer || node.op == Op::UntypedArrayLengthKHR)) {
    return;
  }
  pointer_class.has_untyped_pointer |= node.op == Op::UntypedArrayLengthKHR;
  pointer_class.interpreted_types |= interpreted->reachable_type_flags;
  pointer_class.qualifiers |= qualifiers_.get_nested(interpreted);
  if (interpreted->is_struct() || interpreted->is_array())
    pointer_class.interpreted_aggregates.push_back(interpreted);
  if (pointer_class.interpreted_block == nullptr && is_block(interpreted))
    pointer_class.interpreted_block = interpreted;
}

}  // namespace spvlower
