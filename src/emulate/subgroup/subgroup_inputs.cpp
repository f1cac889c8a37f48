#include "emulate/subgroup/subgroup_inputs.hpp"

#include "emulate/subgroup/ballot_math.hpp"
#include "ir/diagnostics.hpp"
#include "ir/entry_point.hpp"

namespace spvlower {

Value add_emulation_variable(Module& module, StorageClass storage, Type* type,
                             std::string_view name) {
  Type* pointer = module.pointer_type(storage, type);
  Value variable = module.make(Op::Variable, pointer, {pointer->operand(0)});
  module.set_name(*variable, concat("spvlower_", name));
  return module.globals.emplace_back(variable);
}

Value add_spec_expression(Module& module, Op op, Value a, Value b) {
  Value expression = module.spec_op(op, module.uint_type(), {a, b});
  if (!std::ranges::contains(module.globals, expression)) module.globals.push_back(expression);
  return expression;
}

Value get_workgroup_invocation_count(Module& module, const Node& entry_point) {
  const auto sizes = find_workgroup_size(module, entry_point);
  if (!sizes) cannot_lower(module, entry_point, "subgroup emulation needs its workgroup size");
  uint32_t known_factor = 1;
  Values factors;
  for (Value size : *sizes) {
    if (size->op == Op::Literal || size->has(kKnown)) {
      known_factor *= static_cast<uint32_t>(size->constant_value());
    } else {
      factors.push_back(size);
    }
  }
  Value count = module.u32(std::max(known_factor, 1U));
  for (Value factor : factors) count = add_spec_expression(module, Op::IMul, count, factor);
  return count;
}

Int load_builtin_word(Builder& builder, ExecutionModel model, BuiltIn builtin) {
  Module& module = builder.module();
  Value variable = get_builtin_input(module, model, builtin, module.uint_type());
  Value loaded = builder.emit(Op::Load, variable->type->element, {variable});
  return as_int(builder, builder.cast(loaded, module.uint_type()));
}

Value SubgroupInputs::get_variable(Module& module, BuiltIn builtin) {
  auto found = std::ranges::find(variables_, builtin, &std::pair<BuiltIn, Value>::first);
  if (found == variables_.end()) {
    const char* name = builtin == BuiltIn::SubgroupSize                ? "subgroup_size"
                       : builtin == BuiltIn::SubgroupLocalInvocationId ? "subgroup_lane"
                       : builtin == BuiltIn::SubgroupId                ? "subgroup_id"
                                                                       : "subgroup_count";
    found = variables_.emplace(
        found, builtin,
        add_emulation_variable(module, StorageClass::Private, module.uint_type(), name));
  }
  return found->second;
}

Int SubgroupInputs::load(Builder& builder, BuiltIn builtin) {
  Module& module = builder.module();
  if (builder.plan().lowers(kSubgroupBasic)) {
    if (builtin == BuiltIn::SubgroupSize) return make_word_constant(builder, 1);
    if (builtin == BuiltIn::SubgroupLocalInvocationId) return make_word_constant(builder, 0);
  }
  return as_int(builder,
                builder.emit(Op::Load, module.uint_type(), {get_variable(module, builtin)}));
}

Value SubgroupInputs::compute_builtin(Builder& builder, BuiltIn builtin) {
  const auto get_lanes_from = [&](Int first) {
    const Int excluded = make_lanes_below(first);
    return (make_lanes_below(load_size(builder)) & ~excluded).value;
  };
  switch (builtin) {
    case BuiltIn::SubgroupEqMask: return make_single_lane(load_lane(builder)).value;
    case BuiltIn::SubgroupGeMask: return get_lanes_from(load_lane(builder));
    case BuiltIn::SubgroupGtMask: return get_lanes_from(load_lane(builder) + 1);
    case BuiltIn::SubgroupLeMask: return make_lanes_below(load_lane(builder) + 1).value;
    case BuiltIn::SubgroupLtMask: return make_lanes_below(load_lane(builder)).value;
    default: return load(builder, builtin).value;
  }
}

void SubgroupInputs::initialize(Builder& builder, const Node& entry_point) const {
  Module& module = builder.module();
  const ExecutionModel model = get_execution_model(entry_point);
  for (const auto& [builtin, variable] : variables_) {
    Value value = nullptr;
    if (!builder.plan().lowers(kSubgroupBasic)) {
      module.require(Capability::GroupNonUniform);
      value = load_builtin_word(builder, model, builtin).value;
    } else if (model == ExecutionModel::GLCompute || model >= ExecutionModel::TaskNV) {
      value = builtin == BuiltIn::SubgroupId
                  ? load_builtin_word(builder, model, BuiltIn::LocalInvocationIndex).value
                  : get_workgroup_invocation_count(module, entry_point);
    } else {
      continue;  // Only stages with workgroups have these two.
    }
    builder.emit(Op::Store, module.none(), {variable, value});
  }
}

}  // namespace spvlower
