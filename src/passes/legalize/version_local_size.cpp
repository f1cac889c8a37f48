#include "ir/diagnostics.hpp"
#include "ir/entry_point.hpp"
#include "ir/op_table.hpp"
#include "passes/passes.hpp"

namespace spvlower {
namespace {

bool has_mode(const Node& instruction, ExecutionMode mode) {
  return instruction.literal(1) == std::to_underlying(mode);
}

Value make_size_builtin(Module& module, Operands sizes) {
  Values components;
  for (Value size : sizes) {
    Type* type = module.uint_type();
    if (size->has(kKnown)) {
      size = module.constant(type, size->constant_value());
    } else if (size->type != type) {
      size = size->type->width != 32 ? module.spec_op(Op::SConvert, type, {size})
                                     : module.spec_op(Op::IAdd, type, {size, module.u32(0)});
    }
    components.push_back(size);
  }
  Value builtin = module.make(Op::SpecConstantComposite, module.uint_type(32, 3), components);
  builtin->flags |= kNoSimplify;
  module.decorate(*builtin, Decoration::BuiltIn, {std::to_underlying(BuiltIn::WorkgroupSize)});
  return builtin;
}

// The built-in applies to every entry point.
void require_same_sizes(const Module& module, const Node& specializable) {
  for (const Node* mode : module.execution_modes) {
    const bool sets_size =
        has_mode(*mode, ExecutionMode::LocalSize) || has_mode(*mode, ExecutionMode::LocalSizeId);
    if (!sets_size ||
        std::ranges::equal(mode->operands().subspan(2), specializable.operands().subspan(2))) {
      continue;
    }
    cannot_lower(
        module, specializable,
        "without LocalSizeId, all entry points share one specializable workgroup size, but "
        "their sizes differ; set the constants with --spec or --spec-defaults",
        ErrorCode::kNeedsSpecialization);
  }
}

uint32_t get_default_size(const Node& size) {
  if (size.has(kKnown)) return static_cast<uint32_t>(size.constant_value());
  return size.op == Op::SpecConstant ? std::max(size.literal(0), 1U) : 1;
}

}  // namespace

bool lower_local_size_id(Context& context) {
  Module& module = context.module;
  if (!context.plan.lowers(kLocalSizeId) && context.plan.max_minor_version >= 2) return false;
  const auto is_specializable = [](const Node* mode) {
    return has_mode(*mode, ExecutionMode::LocalSizeId) &&
           !std::ranges::all_of(mode->operands().subspan(2),
                                [](const Node* size) { return size->has(kKnown); });
  };
  const auto is_size_builtin = [](const Node* global) {
    return find_builtin(*global) == BuiltIn::WorkgroupSize;
  };
  const auto specializable = std::ranges::find_if(module.execution_modes, is_specializable);
  // An existing built-in already overrides the execution modes.
  if (specializable != module.execution_modes.end() &&
      std::ranges::none_of(module.globals, is_size_builtin)) {
    require_same_sizes(module, **specializable);
    module.globals.push_back(make_size_builtin(module, (*specializable)->operands().subspan(2)));
  }
  bool changed = false;
  for (Value mode : module.execution_modes) {
    if (!has_mode(*mode, ExecutionMode::LocalSizeId)) continue;
    mode->op = Op::ExecutionMode;
    mode->operand(1) = module.literal(std::to_underlying(ExecutionMode::LocalSize));
    for (Value& size : mode->operands().subspan(2)) size = module.literal(get_default_size(*size));
    changed = true;
  }
  return changed;
}

}  // namespace spvlower
