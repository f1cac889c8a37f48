#include <map>
#include <ranges>

#include "ir/diagnostics.hpp"
#include "ir/memory_operands.hpp"
#include "ir/node_map.hpp"
#include "ir/type_layout.hpp"
#include "passes/operations/classes.hpp"
#include "passes/passes.hpp"
#include "rewrite/rebuild.hpp"
#include "rewrite/structured.hpp"
#include "target/block_layout.hpp"

// Later passes split an access to retyped memory into its scalars and vectors. For a large
// aggregate, this pass first makes the access a loop of small ones: directly for a copy between two
// pointers, and otherwise through a function variable, which can be loaded and stored whole.
namespace spvlower {
namespace {

constexpr uint32_t kMaxUnrolledLeaves = 64;
// Small elements are copied in groups, so that their stores can be combined into whole words.
constexpr uint32_t kGroupSize = 4;

bool is_large(const Type* type) {
  return (type->leaf_count > kMaxUnrolledLeaves || (type->type_flags & kHasUnsized) != 0) &&
         (type->type_flags & (kHasOpaque | kHasHandle)) == 0;
}

bool is_invocation_private(StorageClass storage) {
  return storage == StorageClass::Function || storage == StorageClass::Private;
}

Value strip_logical_copy(Value value) {
  return value->op == Op::CopyLogical ? value->operand(0) : value;
}

// One side of a copy.
struct CopyOperand {
  Value value;  // A pointer. A source may also be OpConstantNull or OpUndef.
  MemoryOperands access;
  bool is_constant = false;
};

class CopyExpander : public Rewriter {
 public:
  explicit CopyExpander(Context& context) : context_(context), module_(context.module) {
    affected_types = 0;
  }

  bool run(Function& function) {
    const auto has_expandable_access = [&](const Block* block) {
      return std::ranges::any_of(block->body, [&](Value node) { return needs_expansion(*node); });
    };
    if (std::ranges::none_of(function.order, has_expandable_access)) return false;
    for (const Block* block : function.order) {
      ++epoch_;
      block->for_each_instruction([&](Value instruction) { analyze(*instruction); });
    }
    temporaries_.clear();
    Builder builder(context_, function);
    builder_ = &builder;
    rebuild(builder, *this);
    return true;
  }

  Value rewrite(Node& node) override {
    if (node.op == Op::Load) return expand_load(node);
    if (node.op != Op::Store) return nullptr;
    const CopyOperand target{resolve_replacement(node.operand(0)), MemoryOperands::of(node)};
    Value value = resolve_replacement(node.operand(1));
    if (const Node* load = states_.get(&node).load) {
      emit_copy(target, {resolve_replacement(load->operand(0)), MemoryOperands::of(*load)});
    } else if (!needs_expansion(node)) {
      return nullptr;
    } else if (value->op == Op::ConstantNull || value->op == Op::Undef) {
      emit_copy(target, {value, {}, true});
    } else if (Value temporary = get_temporary(value->type)) {
      emit_store({temporary, {}}, value);
      emit_copy(target, {temporary, {}});
    } else {
      return nullptr;
    }
    return module_.none();
  }

 private:
  struct State {
    // Of a large value: the load that it is extracted from. Of a store: the load that it copies.
    const Node* load = nullptr;
    uint32_t epoch = 0;  // Of a load. Memory cannot change within an epoch.
    bool is_used_whole = false;
  };

  bool is_retyped(const Type& pointer) const {
    const LoweringPlan& plan = context_.plan;
    const TypeFlags flags = pointer.element->reachable_type_flags;
    if ((flags & kHasVec3) != 0 && plan.lowers(get_vec3_class(pointer.storage()))) return true;
    if (is_invocation_private(pointer.storage()) || is_stage_interface(pointer.storage()))
      return false;
    // Memory may also become words for its layout or for its atomics.
    return (flags & (plan.lowered_types() | plan.lowered_storage())) != 0 ||
           plan.lowers(kFloatAtomics | kRawAccessChains) ||
           (pointer.storage() == StorageClass::Workgroup && plan.lowers(kSharedLayout)) ||
           !layouts_.is_valid_member(
               pointer.element, {}, 0,
               TypeLayouts::get_rules(plan, pointer.storage(), pointer.element));
  }

  bool needs_expansion(const Node& node) const {
    if (node.op != Op::Load && node.op != Op::Store) return false;
    const Type& pointer = *node.operand(0)->type;
    return pointer.is_pointer() && is_large(pointer.element) && is_retyped(pointer);
  }

  // The variable that a pointer is derived from, or else the first value that is no access chain.
  const Node* find_base(const Node* pointer) const {
    for (; is_access_chain(pointer->op); pointer = pointer->operand(0)) module_.spend(1);
    return pointer;
  }

  // Whether a loop could overwrite elements of the source before it has read them.
  bool may_overlap_partially(const Node* target, const Node* source) const {
    const StorageClass target_storage = target->type->storage();
    const StorageClass source_storage = source->type->storage();
    if (is_invocation_private(target_storage) ||
        (target_storage != source_storage &&
         !(has_host_layout(target_storage) && has_host_layout(source_storage)))) {
      return false;
    }
    return std::ranges::any_of(
        std::array{find_base(target), find_base(source)}, [](const Node* base) {
          return base->op != Op::Variable || base->find_decoration(Decoration::Aliased) != nullptr;
        });
  }

  bool is_direct_copy(const Node& store, const Node& load) const {
    return load.op == Op::Load && states_.get(&load).epoch == epoch_ &&
           store.operand(0)->type->is_pointer() && load.operand(0)->type->is_pointer() &&
           (needs_expansion(store) || needs_expansion(load)) && !module_.has_volatile &&
           !MemoryOperands::of(load).is_volatile &&
           !may_overlap_partially(store.operand(0), load.operand(0));
  }

  void analyze(Node& node) {
    const bool is_projection = node.op == Op::CompositeExtract || node.op == Op::CopyLogical;
    if (node.op == Op::Load && is_large(node.type)) {
      states_[&node].load = &node;
      states_[&node].epoch = epoch_;
    } else if (is_projection && is_large(node.type)) {
      const Node* load = states_.get(node.operand(0)).load;
      states_[&node].load = load;
    } else if (node.op == Op::Store && is_direct_copy(node, *strip_logical_copy(node.operand(1)))) {
      states_[&node].load = strip_logical_copy(node.operand(1));
    } else if (!is_debug_info(node)) {
      for (Value operand : node.operands()) {
        const Node* load = states_.get(operand).load;
        if (load == nullptr) continue;
        if (is_projection) {
          extracts_[load->index].push_back(&node);
        } else {
          states_[load].is_used_whole = true;
        }
      }
    }
    if (!get_op_info(node.op).is_pure() && node.op != Op::Load && !is_debug_info(node)) ++epoch_;
  }

  // The pointer to the value that a chain of projections takes from a load of `source`.
  CopyOperand get_projected_source(const Node& projection, const CopyOperand& source) const {
    Values indices;
    for (const Node* step = &projection; step->op != Op::Load; step = step->operand(0)) {
      for (size_t index = step->operand_count; index-- > 1;)
        indices.push_back(module_.u32(step->literal(index)));
      module_.spend(step->operand_count);
    }
    CopyOperand element = source;
    for (Value index : indices | std::views::reverse) element = get_element(element, index);
    return element;
  }

  // Loads only the elements that are extracted, and leaves the load for dead-code elimination.
  void narrow_load(const Node& load, const CopyOperand& source) {
    for (Value extract : extracts_[load.index]) {
      Value element = emit_load(get_projected_source(*extract, source));
      replace(module_, *extract, convert_layout(element, extract->type));
    }
  }

  Value expand_load(const Node& load) {
    if (!needs_expansion(load)) return nullptr;
    const CopyOperand source{resolve_replacement(load.operand(0)), MemoryOperands::of(load)};
    if (!states_.get(&load).is_used_whole && !source.access.is_volatile && !module_.has_volatile) {
      narrow_load(load, source);
      return nullptr;
    }
    Value temporary = get_temporary(load.type);
    if (temporary == nullptr) return nullptr;
    emit_copy({temporary, {}}, source);
    return convert_layout(emit_load({temporary, {}}), load.type);
  }

  // Function variables may not have an explicit layout in the versions that have OpCopyLogical.
  Type* strip_layout(Type* type) {
    if (module_.version < spirv_version(1, 4) || !(type->is_struct() || type->is_array()))
      return type;
    if (Type* stripped = stripped_types_.get(type)) return stripped;
    Values operands(type->operands());
    for (size_t index = 0; index < (type->is_struct() ? operands.size() : 1); ++index)
      operands[index] = strip_layout(type->element_type(index));
    return stripped_types_[type] = module_.type(type->op, operands);
  }

  // Null if a function variable cannot hold the type, or would itself be accessed by element.
  Value get_temporary(Type* type) {
    Type* pointer_type = module_.pointer_type(StorageClass::Function, strip_layout(type));
    if ((type->type_flags & module_.storage_only) != 0 || is_retyped(*pointer_type)) return nullptr;
    Value& variable = temporaries_[pointer_type->index];
    if (variable != nullptr) return variable;
    Function& function = builder_->function();
    variable = module_.make(Op::Variable, pointer_type, {pointer_type->operand(0)});
    variable->block = function.blocks[0];
    if (strip_arrays(type)->is_address()) module_.decorate(*variable, Decoration::AliasedPointer);
    return function.variables.push_back(variable);
  }

  Value convert_layout(Value value, Type* type) const {
    return value->type == type ? value : builder_->emit(Op::CopyLogical, type, {value});
  }

  Value emit_load(const CopyOperand& source) const {
    if (source.is_constant) return source.value;
    return builder_->emit(Op::Load, source.value->type->element,
                          source.access.for_load(module_, source.value));
  }

  void emit_store(const CopyOperand& target, Value value) const {
    value = convert_layout(value, target.value->type->element);
    builder_->emit(Op::Store, module_.none(),
                   target.access.for_store(module_, target.value, value));
  }

  CopyOperand get_element(CopyOperand operand, Value index) const {
    const Type* type = operand.is_constant ? operand.value->type : operand.value->type->element;
    Type* element = type->element_type(index->constant_value());
    operand.value = operand.is_constant ? module_.null(element)
                                        : builder_->access(operand.value, {index}, element);
    if (operand.access.alignment != 0) operand.access.alignment = scalar_alignment(element);
    return operand;
  }

  // All loads precede all stores, as a load would end the combining of stores.
  void emit_group(const CopyOperand& target, const CopyOperand& source, Value first_index,
                  uint32_t count) const {
    Values indices;
    Values values;
    for (uint32_t offset = 0; offset < count; ++offset) {
      indices.push_back(
          builder_->emit(Op::IAdd, module_.uint_type(), {first_index, module_.u32(offset)}));
      values.push_back(emit_load(get_element(source, indices.back())));
    }
    for (uint32_t offset = 0; offset < count; ++offset)
      emit_store(get_element(target, indices[offset]), values[offset]);
  }

  void emit_copy(const CopyOperand& target, const CopyOperand& source) const {
    const Type* type = target.value->type->element;
    if (!is_large(type)) return emit_store(target, emit_load(source));
    const auto copy_element = [&](Value index) {
      const CopyOperand target_element = get_element(target, index);
      emit_copy(target_element, get_element(source, index));
    };
    const uint32_t count = type->element_count();
    Type* index_type = module_.uint_type();
    if (type->is_struct() || count == 1) {
      for (uint32_t index = 0; index < count; ++index) copy_element(module_.u32(index));
    } else if (type->op == Op::TypeRuntimeArray) {
      cannot_lower(module_, *target.value, "a runtime array cannot be loaded or stored whole");
    } else if (count == 0 || is_large(type->element) ||
               type->element->leaf_count > kMaxUnrolledLeaves / kGroupSize ||
               (type->element->type_flags & kHasNarrow) == 0) {
      for_each_index(*builder_, builder_->emit(Op::UConvert, index_type, {type->operand(1)}),
                     copy_element);
    } else {
      for_each_index(*builder_, module_.u32(count / kGroupSize), [&](Value group) {
        emit_group(target, source,
                   builder_->emit(Op::IMul, index_type, {group, module_.u32(kGroupSize)}),
                   kGroupSize);
      });
      emit_group(target, source, module_.u32(count - count % kGroupSize), count % kGroupSize);
    }
  }

  Context& context_;
  mutable TypeLayouts layouts_;
  Module& module_;
  Builder* builder_ = nullptr;
  NodeMap<State> states_;
  uint32_t epoch_ = 0;
  std::map<uint32_t, std::vector<Value>> extracts_;  // Of small values, by the index of their load.
  NodeMap<Type*> stripped_types_;
  std::map<uint32_t, Value> temporaries_;  // In the current function, by the index of their type.
};

}  // namespace

bool expand_large_copies(Context& context) {
  const LoweringPlan& plan = context.plan;
  const auto affected_types = static_cast<TypeFlags>(
      plan.lowered_types() | plan.lowered_storage() | (plan.lowers(kAnyVec3) ? kHasVec3 : 0) |
      (plan.lowers(kBlockLayouts | kSharedLayout | kFloatAtomics | kRawAccessChains) ? kAllTypeFlags
                                                                                     : 0));
  CopyExpander expander(context);
  bool is_changed = false;
  for (Function* function : context.module.functions) {
    if ((function->reachable_type_flags & affected_types) != 0)
      is_changed |= expander.run(*function);
  }
  return is_changed;
}

}  // namespace spvlower
