#include "passes/memory/helper_invocation.hpp"

#include "ir/entry_point.hpp"
#include "passes/edits.hpp"

namespace spvlower {
namespace {

void set_flag_on_demote(Module& module, Block& block, Value flag) {
  const auto is_demote = [](Value node) { return node->op == Op::DemoteToHelperInvocation; };
  if (std::ranges::none_of(block.body, is_demote)) return;
  const Values body(block.body);
  block.body.clear();
  for (Value instruction : body) {
    block.body.push_back(instruction);
    if (!is_demote(instruction)) continue;
    Value is_helper = module.constant(module.bool_type(), 1);
    block.body.push_back(module.make(Op::Store, module.none(), {flag, is_helper}))->block = &block;
  }
}

}  // namespace

Value add_helper_invocation_flag(Module& module) {
  const bool can_demote = module.has(Capability::DemoteToHelperInvocation);
  const auto is_fragment = [](Value entry) {
    return get_execution_model(*entry) == ExecutionModel::Fragment;
  };
  if (std::ranges::none_of(module.entry_points, is_fragment)) return nullptr;
  Type* type = module.bool_type();
  Value flag = add_global_variable(module, ExecutionModel::Fragment, StorageClass::Private, type,
                                   "spvlower_is_helper_invocation");
  module.set_operands(*flag, {flag->operand(0), module.constant(type, 0)});
  // With demotion, the built-in would have to be volatile.
  Value builtin = can_demote ? nullptr
                             : get_builtin_input(module, ExecutionModel::Fragment,
                                                 BuiltIn::HelperInvocation, type);
  for (Value entry : module.entry_points) {
    if (!is_fragment(entry)) continue;
    Value is_helper = can_demote ? module.make(Op::IsHelperInvocationEXT, type, {})
                                 : module.make(Op::Load, type, {builtin});
    prepend_instructions(*get_entry_function(*entry),
                         {is_helper, module.make(Op::Store, module.none(), {flag, is_helper})});
  }
  if (!can_demote) return flag;
  module.require_extension("SPV_EXT_demote_to_helper_invocation");
  for (Function* function : module.functions) {
    for (Block* block : function->blocks) set_flag_on_demote(module, *block, flag);
  }
  return flag;
}

}  // namespace spvlower
