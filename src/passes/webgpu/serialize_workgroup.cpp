#include "analysis/call_graph.hpp"
#include "emulate/values.hpp"
#include "ir/entry_point.hpp"
#include "passes/passes.hpp"
#include "passes/webgpu/barrier_phases.hpp"
#include "passes/webgpu/storage_class.hpp"
#include "passes/webgpu/variable_uses.hpp"
#include "rewrite/cfg_editor.hpp"
#include "rewrite/structured.hpp"
#include "target/device.hpp"

// A workgroup can be larger than the device allows if each real invocation runs several of its
// invocations in turn, from one barrier to the next. Only WGSL output does this, because a Vulkan
// engine may derive its dispatch size from the workgroup size that it reflects.
namespace spvlower {
namespace {

constexpr ExecutionModel kCompute = ExecutionModel::GLCompute;
constexpr std::array kSizeLimits{"maxComputeWorkGroupSize[0]", "maxComputeWorkGroupSize[1]",
                                 "maxComputeWorkGroupSize[2]"};
// No device has larger workgroups, and the arithmetic below cannot overflow.
constexpr uint64_t kMaxSerializedSize = 1 << 16;

using Sizes = std::array<uint32_t, 3>;

bool is_invocation_id(const Node& variable) {
  const std::optional<BuiltIn> builtin = find_builtin(variable);
  return builtin == BuiltIn::LocalInvocationId || builtin == BuiltIn::LocalInvocationIndex ||
         builtin == BuiltIn::GlobalInvocationId;
}

bool is_independent_of_subgroups(const Module& module) {
  const auto is_other_input = [](const Node* operand) {
    const std::optional<BuiltIn> builtin = find_builtin(*operand);
    return operand->op == Op::Variable && builtin && !is_invocation_id(*operand) &&
           builtin != BuiltIn::WorkgroupId && builtin != BuiltIn::NumWorkgroups;
  };
  const auto uses_subgroups = [&](const Node& instruction) {
    return get_op_info(instruction.op).effects == kConvergent ||
           std::ranges::any_of(instruction.operands(), is_other_input);
  };
  return find_functions_reaching(module, uses_subgroups).empty();
}

void remove_builtin_decoration(Module& module, Node& node) {
  const Node original = node;
  node.annotations = nullptr;
  module.copy_annotations(original, node, [](const Annotation& one) { return one.is_name(); });
}

class WorkgroupSerializer {
 public:
  WorkgroupSerializer(Context& context, Node& entry_point, Sizes sizes, uint32_t real_size,
                      BarrierPhases phases)
      : module_(context.module),
        entry_point_(entry_point),
        body_(*get_entry_function(entry_point)),
        sizes_(sizes),
        real_size_(real_size),
        phases_(std::move(phases)),
        initialized_(find_variables_to_initialize()),
        builder_(context, *module_.make_function(body_.signature())) {}

  void run() {
    make_ids_private();
    Function& function = builder_.function();
    builder_.enter(*function.blocks.push_back(module_.make_block(function)));
    const Int first = load_input(BuiltIn::LocalInvocationIndex, 1);
    for (uint32_t phase = 0; phase <= phases_.barriers.size(); ++phase) {
      if (phase > 0)
        builder_.emit(Op::ControlBarrier, module_.none(), phases_.barriers[phase - 1]->operands());
      emit_phase(first, phase);
    }
    set_terminator(module_, builder_.block(), Op::Return, {});
    update_control_flow(module_, function);
    redeclare_entry_point(function);
  }

 private:
  // Each invocation needs its own initial value of a private variable that changes.
  std::vector<Value> find_variables_to_initialize() const {
    std::vector<Value> variables = find_written_private_variables(module_);
    std::erase_if(variables, [](Value variable) { return variable->operand_count == 1; });
    return variables;
  }

  void make_ids_private() {
    std::vector<Value> variables;
    for (Value global : module_.globals) {
      if (global->op != Op::Variable || !is_invocation_id(*global)) continue;
      ids_.emplace_back(variables.emplace_back(global), *find_builtin(*global));
      remove_builtin_decoration(module_, *global);
      global->flags &= static_cast<uint8_t>(~kInvariant);
    }
    change_storage_class(module_, variables, StorageClass::Private);
  }

  Int load_input(BuiltIn builtin, uint32_t component_count) {
    Type* type = module_.uint_type(32, component_count);
    Value variable = get_builtin_input(module_, kCompute, builtin, type);
    return as_int(
        builder_,
        builder_.cast(builder_.emit(Op::Load, variable->type->element, {variable}), type));
  }

  Int make_vector(Operands components) {
    return as_int(builder_, builder_.construct(module_.uint_type(32, 3), components));
  }

  void emit_phase(Int first, uint32_t phase) {
    const uint32_t total = sizes_[0] * sizes_[1] * sizes_[2];
    loop(
        builder_, {first.value},
        [&](Operands state) { return (as_int(builder_, state[0]) < total).value; },
        [&](Operands state) {
          emit_invocation(as_int(builder_, state[0]), phase);
          return Values{(as_int(builder_, state[0]) + real_size_).value};
        });
  }

  void emit_invocation(Int index, uint32_t phase) {
    const Int row = apply(Op::UDiv, index, sizes_[0]);
    const Int local =
        make_vector({apply(Op::UMod, index, sizes_[0]).value, apply(Op::UMod, row, sizes_[1]).value,
                     apply(Op::UDiv, row, sizes_[1]).value});
    const Int size =
        make_vector({module_.u32(sizes_[0]), module_.u32(sizes_[1]), module_.u32(sizes_[2])});
    const Int global = load_input(BuiltIn::WorkgroupId, 3) * size + local;
    for (const auto& [variable, builtin] : ids_) {
      const Int id = builtin == BuiltIn::LocalInvocationIndex ? index
                     : builtin == BuiltIn::LocalInvocationId  ? local
                                                              : global;
      emit_store(variable, builder_.cast(id.value, variable->type->element));
    }
    if (!phases_.barriers.empty()) {
      emit_store(phases_.phase, module_.u32(phase));
      emit_store(phases_.slot, apply(Op::UDiv, index, real_size_).value);
    }
    for (Value variable : initialized_) {
      if (phase == 0) emit_store(variable, variable->operand(1));
    }
    builder_.emit(Op::FunctionCall, body_.type, {&body_});
  }

  void emit_store(Value variable, Value value) {
    builder_.emit(Op::Store, module_.none(), {variable, value});
  }

  void redeclare_entry_point(Function& function) {
    entry_point_.operand(1) = &function;
    for (Value global : module_.globals) {
      if (find_builtin(*global) == BuiltIn::WorkgroupSize)
        remove_builtin_decoration(module_, *global);
    }
    std::erase_if(module_.execution_modes, [](Value instruction) {
      const auto mode = static_cast<ExecutionMode>(instruction->literal(1));
      return mode == ExecutionMode::LocalSize || mode == ExecutionMode::LocalSizeId;
    });
    for (Value mode : module_.execution_modes) mode->operand(0) = &function;
    module_.execution_modes.push_back(
        module_.make(Op::ExecutionMode, module_.none(),
                     {&function, module_.literal(std::to_underlying(ExecutionMode::LocalSize)),
                      module_.literal(real_size_), module_.literal(1), module_.literal(1)}));
  }

  Module& module_;
  Node& entry_point_;
  Function& body_;
  Sizes sizes_;
  uint32_t real_size_;
  BarrierPhases phases_;
  std::vector<Value> initialized_;
  Builder builder_;
  std::vector<std::pair<Value, BuiltIn>> ids_;
};

}  // namespace

bool serialize_workgroup(Context& context) {
  Module& module = context.module;
  const Device* device = context.plan.device;
  if (!context.plan.writes_wgsl || device == nullptr || module.entry_points.size() != 1)
    return false;
  Node& entry_point = *module.entry_points[0];
  const auto operands = find_workgroup_size(module, entry_point);
  if (!operands || get_execution_model(entry_point) != kCompute) return false;

  Sizes sizes{};
  uint64_t total = 1;
  bool fits = true;
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    const Node& size = *(*operands)[axis];
    if (size.op != Op::Literal && !size.has(kKnown)) return false;
    sizes[axis] = static_cast<uint32_t>(size.constant_value());
    total = std::min(total * sizes[axis], kMaxSerializedSize + 1);
    fits &= sizes[axis] <= device->get_value(kSizeLimits[axis]);
  }
  const uint64_t limit = device->get_value("maxComputeWorkGroupInvocations");
  if ((fits && total <= limit) || total == 0 || total > kMaxSerializedSize ||
      !is_independent_of_subgroups(module)) {
    return false;
  }
  const auto real_size =
      static_cast<uint32_t>(std::min({total, limit, device->get_value(kSizeLimits[0])}));
  const auto slot_count = static_cast<uint32_t>(round_up(total, real_size) / real_size);
  if (auto phases = split_into_phases(module, *get_entry_function(entry_point), slot_count))
    WorkgroupSerializer(context, entry_point, sizes, real_size, std::move(*phases)).run();
  return true;
}

}  // namespace spvlower
