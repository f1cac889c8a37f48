#include <optional>

#include "emulate/subgroup/subgroup_inputs.hpp"
#include "ir/diagnostics.hpp"
#include "ir/entry_point.hpp"
#include "ir/memory_operands.hpp"
#include "ir/node_map.hpp"
#include "passes/edits.hpp"
#include "passes/memory/helper_invocation.hpp"
#include "passes/passes.hpp"
#include "passes/wide_atomics/atomic_location.hpp"
#include "rewrite/rebuild.hpp"
#include "rewrite/structured.hpp"
#include "target/atomic_features.hpp"

// A 64-bit atomic becomes two 32-bit atomics if nothing can observe the value in between, and
// otherwise a critical section.
namespace spvlower {
namespace {

constexpr uint32_t get_semantics_bit(MemorySemantics bit) { return std::to_underlying(bit); }

bool is_in_buffer(const Node& atomic) {
  return has_host_layout(static_cast<StorageClass>(atomic.operand(0)->type->literal(0)));
}

bool is_in_shared_memory(const Node& atomic) {
  return atomic.operand(0)->type->is_pointer() &&
         atomic.operand(0)->type->storage() == StorageClass::Workgroup;
}

bool is_lowered_wide_atomic(const LoweringPlan& plan, const Node& node) {
  if (!is_atomic(node.op)) return false;
  const Type* type = get_atomic_value_type(node);
  return type->is_int() && type->width == 64 && (is_in_buffer(node) || is_in_shared_memory(node)) &&
         (plan.lowers(kInt64) || plan.lowers_atomic(node));
}

// The value that the atomic combines with the memory's; null for a load.
Value get_atomic_operand(Module& module, const Node& atomic) {
  if (atomic.op == Op::AtomicLoad) return nullptr;
  if (atomic.op == Op::AtomicIIncrement || atomic.op == Op::AtomicIDecrement)
    return module.constant(atomic.type, 1);
  return resolve_replacement(atomic.operand(atomic.op == Op::AtomicCompareExchange ? 4 : 3));
}

Value compute_new_value(Builder& builder, const Node& atomic, Value old_value) {
  Value operand = get_atomic_operand(builder.module(), atomic);
  const auto combine = [&](Op op) {
    return builder.emit(op, old_value->type, {old_value, operand});
  };
  switch (atomic.op) {
    case Op::AtomicIIncrement:
    case Op::AtomicIAdd: return combine(Op::IAdd);
    case Op::AtomicIDecrement:
    case Op::AtomicISub: return combine(Op::ISub);
    case Op::AtomicSMin: return combine(Op::GlslSMin);
    case Op::AtomicUMin: return combine(Op::GlslUMin);
    case Op::AtomicSMax: return combine(Op::GlslSMax);
    case Op::AtomicUMax: return combine(Op::GlslUMax);
    case Op::AtomicAnd: return combine(Op::BitwiseAnd);
    case Op::AtomicOr: return combine(Op::BitwiseOr);
    case Op::AtomicXor: return combine(Op::BitwiseXor);
    case Op::AtomicCompareExchange: {
      const Bool is_equal =
          as_int(builder, old_value) == as_int(builder, resolve_replacement(atomic.operand(5)));
      return builder.emit(Op::Select, old_value->type, {is_equal.value, operand, old_value});
    }
    default: return operand;
  }
}

// What the rewriters of all functions share.
struct WideAtomicState {
  NodeMap<bool> is_split;
  bool has_unique_offsets = true;
  AtomicWordViews views;
  Value shared_lock = nullptr;
  Value buffer_locks = nullptr;
  Value helper_flag = nullptr;
};

class WideAtomicRewriter : public Rewriter {
 public:
  WideAtomicRewriter(Builder& builder, WideAtomicState& state)
      : builder_(builder), module_(builder.module()), state_(state) {}

  Value rewrite(Node& node) override {
    if (!is_lowered_wide_atomic(builder_.plan(), node)) return nullptr;
    if (state_.is_split.get(&node)) return split_atomic(node);
    Value old_value = is_in_buffer(node) ? lock_buffer_atomic(node) : lock_shared_atomic(node);
    return node.op == Op::AtomicStore ? module_.none() : old_value;
  }

 private:
  // The carries of all additions to the low word add up to the carry of their total, in any order.
  Value split_atomic(const Node& atomic) {
    const WordPair words = state_.views.locate_words(builder_, atomic);
    Value pair = builder_.cast(get_atomic_operand(module_, atomic), module_.uint_type(32, 2));
    const Int low = as_int(builder_, builder_.extract(pair, 0));
    Int high = as_int(builder_, builder_.extract(pair, 1));
    const Op op = atomic.op == Op::AtomicIIncrement   ? Op::AtomicIAdd
                  : atomic.op == Op::AtomicIDecrement ? Op::AtomicISub
                                                      : atomic.op;
    const auto emit_half = [&](Value pointer, Int value) {
      return as_int(builder_, builder_.emit(op, module_.uint_type(),
                                            {pointer, resolve_replacement(atomic.operand(1)),
                                             resolve_replacement(atomic.operand(2)), value.value}));
    };
    const Int old_low = emit_half(words.low_pointer, low);
    if (op == Op::AtomicIAdd) high = high + carry(old_low, low);
    if (op == Op::AtomicISub) high = high + borrow(old_low, low);
    emit_half(words.high_pointer, high);
    return module_.none();
  }

  Value lock_shared_atomic(const Node& atomic) {
    Value pointer = resolve_replacement(atomic.operand(0));
    Value scope = module_.u32(std::to_underlying(Scope::Workgroup));
    const bool has_memory_model = has_vulkan_memory_model();
    const MemoryOperands load{.non_private = has_memory_model,
                              .visible_scope = has_memory_model ? scope : nullptr};
    const MemoryOperands store{.non_private = has_memory_model,
                               .available_scope = load.visible_scope};
    return emit_critical_section(
        atomic, state_.shared_lock, scope, MemorySemantics::WorkgroupMemory, [&] {
          Value old_value =
              builder_.emit(Op::Load, pointer->type->element, load.for_load(module_, pointer));
          if (Value new_value = compute_new_value(builder_, atomic, old_value))
            builder_.emit(Op::Store, module_.none(), store.for_store(module_, pointer, new_value));
          return old_value;
        });
  }

  Value lock_buffer_atomic(const Node& atomic) {
    const WordPair words = state_.views.locate_words(builder_, atomic);
    Int lock_index = make_word_constant(builder_, 0);
    if (state_.has_unique_offsets) {
      const Int lock_count =
          as_int(builder_, builder_.emit(Op::ArrayLength, module_.uint_type(),
                                         {state_.buffer_locks, module_.literal(0)}));
      lock_index = apply(Op::UMod, words.word_index >> 1, max(lock_count, 1));
    }
    Value lock = builder_.access(state_.buffer_locks, {module_.u32(0), lock_index.value},
                                 module_.uint_type());
    // Unrelated locations share a lock, so it needs the widest scope that the module may use.
    const bool has_device_scope =
        !has_vulkan_memory_model() || module_.has(Capability::VulkanMemoryModelDeviceScope);
    Value scope =
        module_.u32(std::to_underlying(has_device_scope ? Scope::Device : Scope::QueueFamily));
    Value relaxed = module_.u32(0);
    Type* pair_type = module_.uint_type(32, 2);
    const std::array pointers{words.low_pointer, words.high_pointer};
    return emit_critical_section(atomic, lock, scope, MemorySemantics::UniformMemory, [&] {
      Value old_pair = builder_.map_components(pair_type, [&](uint32_t index) {
        return builder_.emit(Op::AtomicLoad, module_.uint_type(),
                             {pointers[index], scope, relaxed});
      });
      Value old_value = builder_.cast(old_pair, get_value_type(atomic));
      if (Value new_value = compute_new_value(builder_, atomic, old_value)) {
        for (uint32_t index = 0; index < pointers.size(); ++index) {
          builder_.emit(Op::AtomicStore, module_.none(),
                        {pointers[index], scope, relaxed,
                         builder_.extract(builder_.cast(new_value, pair_type), index)});
        }
      }
      return old_value;
    });
  }

  bool has_vulkan_memory_model() const {
    return module_.has(Capability::VulkanMemoryModel) && !builder_.plan().lowers(kMemoryModel);
  }

  static Type* get_value_type(const Node& atomic) {
    return atomic.op == Op::AtomicStore ? atomic.operand(3)->type : atomic.type;
  }

  // The lock is released in the iteration that acquires it, so a lane never waits at the loop's
  // exit while it holds the lock. The exit condition is the result of the release, which keeps a
  // driver from moving the critical section behind the loop.
  Value emit_critical_section(const Node& atomic, Value lock, Value scope, MemorySemantics storage,
                              FunctionRef<Value()> emit_body) {
    Value semantics = resolve_replacement(atomic.operand(2));
    if (!semantics->has(kKnown))
      cannot_lower(module_, atomic,
                   "its Semantics is a specialization constant; set it with --spec",
                   ErrorCode::kNeedsSpecialization);
    const auto make_semantics = [&](MemorySemantics order, MemorySemantics excluded) {
      constexpr uint32_t kOrderMask = 0x1e;
      const uint32_t removed =
          kOrderMask | get_semantics_bit(excluded) | get_semantics_bit(MemorySemantics::Volatile);
      return module_.u32((static_cast<uint32_t>(semantics->constant_value()) & ~removed) |
                         get_semantics_bit(order) | get_semantics_bit(storage));
    };
    Value acquire = make_semantics(MemorySemantics::Acquire, MemorySemantics::MakeAvailable);
    Value release = make_semantics(MemorySemantics::Release, MemorySemantics::MakeVisible);
    Type* word = module_.uint_type();
    Value zero = module_.u32(0);
    // Atomics have no effect in a helper invocation, so it would never acquire the lock.
    Value is_done = state_.helper_flag != nullptr
                        ? builder_.emit(Op::Load, module_.bool_type(), {state_.helper_flag})
                        : module_.constant(module_.bool_type(), 0);
    return loop(
        builder_, {is_done, module_.constant(get_value_type(atomic), 0)},
        [&](Operands state) { return (!as_bool(builder_, state[0])).value; },
        [&](Operands state) {
          Value previous =
              builder_.emit(Op::AtomicExchange, word, {lock, scope, acquire, module_.u32(1)});
          return if_(
              builder_, (as_int(builder_, previous) == 0).value,
              [&] {
                Value old_value = emit_body();
                Value held = builder_.emit(Op::AtomicExchange, word, {lock, scope, release, zero});
                return Values{(as_int(builder_, held) != 0).value, old_value};
              },
              [&] { return Values(state); });
        })[1];
  }

  Builder& builder_;
  Module& module_;
  WideAtomicState& state_;
};

Value add_shared_lock(Context& context, const Node& atomic) {
  Module& module = context.module;
  const auto is_shared_block = [](Value global) {
    return global->op == Op::Variable && global->type->is_pointer() &&
           global->type->storage() == StorageClass::Workgroup &&
           is_block(strip_arrays(global->type->element));
  };
  if (!context.plan.lowers(kSharedLayout) && std::ranges::any_of(module.globals, is_shared_block))
    cannot_lower(
        module, atomic,
        "its lock cannot be declared beside shared memory blocks; add shared-layout to --lower");
  Value lock =
      add_emulation_variable(module, StorageClass::Workgroup, module.uint_type(), "atomic_lock");
  Value scope = module.u32(std::to_underlying(Scope::Workgroup));
  Value semantics = module.u32(get_semantics_bit(MemorySemantics::AcquireRelease) |
                               get_semantics_bit(MemorySemantics::WorkgroupMemory));
  for (Value entry : module.entry_points) {
    if (!find_workgroup_size(module, *entry)) continue;
    prepend_instructions(
        *get_entry_function(*entry),
        {module.make(Op::AtomicStore, module.none(), {lock, scope, module.u32(0), module.u32(0)}),
         module.make(Op::ControlBarrier, module.none(), {scope, scope, semantics})});
  }
  return lock;
}

Value add_buffer_locks(Context& context, const Node& atomic) {
  Module& module = context.module;
  const auto& binding = context.plan.atomic_locks;
  if (!binding) {
    cannot_lower(module, atomic,
                 "without shaderBufferInt64Atomics it needs a lock, as only one of add, and, or "
                 "and xor with unused results can be split into 32-bit atomics; name a buffer of "
                 "locks with --atomic-locks=SET:BINDING");
  }
  for (Value global : module.globals) {
    const Annotation* set = global->find_decoration(Decoration::DescriptorSet);
    const Annotation* number = global->find_decoration(Decoration::Binding);
    if (set != nullptr && number != nullptr && set->operands[0]->constant_value() == binding->set &&
        number->operands[0]->constant_value() == binding->binding)
      cannot_lower(module, atomic,
                   concat("--atomic-locks names set ", binding->set, ", binding ", binding->binding,
                          ", which the module already declares"));
  }
  Value locks = add_word_buffer(module, nullptr, binding->set, binding->binding);
  module.set_name(*locks, "spvlower_atomic_locks");
  return locks;
}

}  // namespace

bool lower_wide_atomics(Context& context) {
  Module& module = context.module;
  if (!module.has(Capability::Int64Atomics) || !context.plan.lowers(kInt64 | kInt64Atomics))
    return false;
  std::vector<Value> lowered_atomics;
  std::vector<Value> buffer_atomics;
  std::vector<Value> used_atomics;
  std::vector<Function*> functions;
  for (Function* function : module.functions) {
    const size_t previous_count = lowered_atomics.size();
    function->for_each_instruction([&](Value node) {
      if (is_atomic(node->op) && is_in_buffer(*node)) buffer_atomics.push_back(node);
      if (is_lowered_wide_atomic(context.plan, *node)) lowered_atomics.push_back(node);
      for (Value operand : node->operands()) {
        if (is_atomic(operand->op) && is_in_buffer(*operand)) used_atomics.push_back(operand);
      }
    });
    if (lowered_atomics.size() > previous_count) functions.push_back(function);
  }
  if (functions.empty()) return false;

  AtomicAliasing aliasing(buffer_atomics);
  for (Value atomic : used_atomics) aliasing.record_used_result(*atomic);
  WideAtomicState state;
  state.has_unique_offsets = aliasing.has_unique_offsets();
  for (Value atomic : lowered_atomics) {
    if (!is_in_buffer(*atomic)) {
      if (state.shared_lock == nullptr) state.shared_lock = add_shared_lock(context, *atomic);
    } else if (aliasing.is_unobserved(*atomic)) {
      state.is_split[atomic] = true;
    } else if (state.buffer_locks == nullptr) {
      state.buffer_locks = add_buffer_locks(context, *atomic);
      state.helper_flag = add_helper_invocation_flag(module);
    }
  }
  for (Function* function : functions) {
    Builder builder(context, *function);
    WideAtomicRewriter rewriter(builder, state);
    rebuild(builder, rewriter);
  }
  return true;
}

}  // namespace spvlower
