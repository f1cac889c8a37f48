#include <unordered_set>

#include "ir/diagnostics.hpp"
#include "ir/entry_point.hpp"
#include "ir/memory_operands.hpp"
#include "passes/passes.hpp"
#include "rewrite/rebuild.hpp"
#include "rewrite/structured.hpp"

// Replaces the null initializers of Workgroup variables by stores, which the invocations of a
// workgroup divide among them at the start of the entry point, and a barrier.
namespace spvlower {
namespace {

constexpr uint32_t kMaxLeavesPerStore = 16;

class SharedInitializer : public Rewriter {
 public:
  SharedInitializer(Builder& builder, const Node& entry_point, Operands variables)
      : builder_(builder),
        module_(builder.module()),
        entry_point_(entry_point),
        variables_(variables),
        has_vulkan_model_(module_.has(Capability::VulkanMemoryModel)) {
    affected_types = 0;
    access_.non_private = has_vulkan_model_;
    index_variable_ = get_builtin_input(module_, get_execution_model(entry_point),
                                        BuiltIn::LocalInvocationIndex, module_.uint_type());
  }

  void enter(Block& block) override {
    if (block.dominator != nullptr) return;
    Value index = builder_.emit(Op::Load, index_variable_->type->element, {index_variable_});
    invocation_index_ = builder_.cast(index, module_.uint_type());
    invocation_count_ = compute_invocation_count();
    for (Value variable : variables_) {
      zero_cooperatively(variable);
      // Blocks alias, and two invocations must not write the same bytes concurrently.
      if (variable == variables_.back() || is_block(variable->type->element)) emit_barrier();
    }
  }

 private:
  Value compute_invocation_count() const {
    const auto sizes = find_workgroup_size(module_, entry_point_);
    if (!sizes) cannot_lower(module_, entry_point_, "its workgroup size is not three constants");
    Value count = module_.u32(1);
    for (Value size : *sizes) {
      if (size->op == Op::Literal)
        size = module_.u32(static_cast<uint32_t>(size->constant_value()));
      count = builder_.emit(Op::IMul, module_.uint_type(), {count, size});
    }
    return count;
  }

  void emit_barrier() const {
    uint32_t semantics = std::to_underlying(MemorySemantics::AcquireRelease) |
                         std::to_underlying(MemorySemantics::WorkgroupMemory);
    if (has_vulkan_model_) {
      semantics |= std::to_underlying(MemorySemantics::MakeAvailable) |
                   std::to_underlying(MemorySemantics::MakeVisible);
    }
    Value scope = module_.u32(std::to_underlying(Scope::Workgroup));
    builder_.emit(Op::ControlBarrier, module_.none(), {scope, scope, module_.u32(semantics)});
  }

  static bool is_small(const Type* type) {
    return !(type->is_array() || type->is_struct()) ||
           (type->leaf_count <= kMaxLeavesPerStore && (type->type_flags & kHasUnsized) == 0);
  }

  Value access_element(Value pointer, Value index) const {
    return builder_.access(pointer, {index},
                           pointer->type->element->element_type(index->constant_value()));
  }

  // A storage-only type has no constants, so its zero is converted from 32 bits.
  void store_zero(Value pointer) const {
    Type* type = pointer->type->element;
    const bool is_storage_only = (type->type_flags & module_.storage_only) != 0;
    if (is_storage_only && type->component_count == 0) {
      for (uint32_t index = 0; index < type->element_count(); ++index)
        store_zero(access_element(pointer, module_.u32(index)));
      return;
    }
    const Op conversion = type->is_float()  ? Op::FConvert
                          : type->is_signed ? Op::SConvert
                                            : Op::UConvert;
    Value zero = is_storage_only
                     ? builder_.emit(conversion, type, {module_.null(module_.with_width(type, 32))})
                     : module_.null(type);
    builder_.emit(Op::Store, module_.none(), access_.for_store(module_, pointer, zero));
  }

  void zero_cooperatively(Value pointer) const {
    const Type* type = pointer->type->element;
    Type* index_type = module_.uint_type();
    if (is_small(type)) {
      if_(builder_,
          builder_.emit(Op::IEqual, module_.bool_type(), {invocation_index_, module_.u32(0)}),
          [&] { store_zero(pointer); });
      return;
    }
    if (type->is_struct()) {
      for (uint32_t index = 0; index < type->element_count(); ++index)
        zero_cooperatively(access_element(pointer, module_.u32(index)));
      return;
    }
    if (type->op == Op::TypeRuntimeArray)
      cannot_lower(module_, *pointer, "a runtime array in shared memory cannot be initialized");
    Value length = builder_.emit(Op::UConvert, index_type, {type->operand(1)});
    if (!is_small(type->element)) {
      return for_each_index(builder_, length, [&](Value index) {
        zero_cooperatively(access_element(pointer, index));
      });
    }
    loop(
        builder_, {invocation_index_},
        [&](Operands state) {
          return builder_.emit(Op::ULessThan, module_.bool_type(), {state[0], length});
        },
        [&](Operands state) {
          store_zero(access_element(pointer, state[0]));
          return Values{builder_.emit(Op::IAdd, index_type, {state[0], invocation_count_})};
        });
  }

  Builder& builder_;
  Module& module_;
  const Node& entry_point_;
  Operands variables_;
  bool has_vulkan_model_;
  MemoryOperands access_;
  Value index_variable_ = nullptr;
  Value invocation_index_ = nullptr;
  Value invocation_count_ = nullptr;
};

// The initialized Workgroup variables that the entry point uses statically.
Values find_initialized_variables(Module& module, Function& entry_function) {
  Values variables;
  std::unordered_set<const Node*> visited{&entry_function};
  for (Values pending{&entry_function}; !pending.empty();) {
    const Function& function = *as_function(pending.back());
    pending.pop_back();
    function.for_each_instruction([&](const Node* node) {
      module.spend(1);
      for (Value operand : node->operands()) {
        const bool is_initialized = operand->op == Op::Variable && operand->operand_count > 1 &&
                                    operand->type->storage() == StorageClass::Workgroup;
        if ((is_initialized || operand->op == Op::Function) && visited.insert(operand).second)
          (is_initialized ? variables : pending).push_back(operand);
      }
    });
  }
  return variables;
}

// In the Vulkan memory model a barrier orders only non-private accesses, and an invocation may now
// read or overwrite a zero that another one stored.
void make_shared_accesses_non_private(Module& module, const Function& function) {
  function.for_each_instruction([&](Value node) {
    if (node->op != Op::Load && node->op != Op::Store) return;
    Value pointer = node->operand(0);
    MemoryOperands access = MemoryOperands::of(*node);
    if (pointer->type->storage() != StorageClass::Workgroup || access.non_private) return;
    access.non_private = true;
    module.set_operands(*node, node->op == Op::Load
                                   ? access.for_load(module, pointer)
                                   : access.for_store(module, pointer, node->operand(1)));
  });
}

}  // namespace

bool initialize_shared_memory(Context& context) {
  Module& module = context.module;
  if (!context.plan.lowers(kSharedZeroInit)) return false;
  Values initialized;
  for (Value global : module.globals) {
    if (global->op == Op::Variable && global->operand_count > 1 &&
        global->type->storage() == StorageClass::Workgroup) {
      initialized.push_back(global);
    }
  }
  if (initialized.empty()) return false;
  if (module.has(Capability::VulkanMemoryModel)) {
    for (const Function* function : module.functions)
      make_shared_accesses_non_private(module, *function);
  }
  std::unordered_set<const Function*> visited;
  for (const Node* entry_point : module.entry_points) {
    Function& function = *get_entry_function(*entry_point);
    if (!visited.insert(&function).second) continue;
    const Values variables = find_initialized_variables(module, function);
    if (variables.empty()) continue;
    Builder builder(context, function);
    SharedInitializer initializer(builder, *entry_point, variables);
    rebuild(builder, initializer);
  }
  for (Value variable : initialized) variable->operand_count = 1;
  return true;
}

}  // namespace spvlower
