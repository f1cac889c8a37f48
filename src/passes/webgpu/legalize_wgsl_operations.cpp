#include "emulate/values.hpp"
#include "ir/diagnostics.hpp"
#include "passes/operations/families.hpp"
#include "passes/passes.hpp"
#include "rewrite/rebuild.hpp"
#include "rewrite/structured.hpp"

// Expands the operations that no WGSL expression computes.
namespace spvlower {
namespace {

constexpr uint32_t kInfinity = 0x7f800000;

Int get_magnitude_bits(Float value) { return get_bits(convert(value, 32)) & 0x7fffffff; }

// WGSL may assume that no float is NaN, so only the bits can tell.
Bool is_nan(Float value) { return get_magnitude_bits(value) > kInfinity; }

Float select_number(Op op, Float a, Float b) {
  const Float result = apply(op, a, b);
  const Float unless_b = select(is_nan(b), a, result);
  return select(is_nan(a), b, unless_b);
}

Value expand_dynamic_insertion(Builder& builder, const Node& node) {
  return builder.map_components(node.type, [&](uint32_t component) {
    const Bool is_replaced = as_int(builder, node.operand(2)) == component;
    return builder.emit(
        Op::Select, node.type->element,
        {is_replaced.value, node.operand(1), builder.extract(node.operand(0), component)});
  });
}

// WGSL's atomicMin and atomicMax compare by the signedness of the memory's type.
Value expand_atomic_extremum(Builder& builder, const Node& node) {
  const bool is_signed = node.op == Op::AtomicSMin || node.op == Op::AtomicSMax;
  if (node.type->is_signed == is_signed) return nullptr;
  const bool is_minimum = node.op == Op::AtomicSMin || node.op == Op::AtomicUMin;
  const Op less = is_signed ? Op::SLessThan : Op::ULessThan;
  const Int operand = as_int(builder, node.operand(3));
  Module& module = builder.module();
  Value first = builder.emit(Op::AtomicLoad, node.type, node.operands().first(3));
  return loop(
      builder, {first, module.constant(module.bool_type(), 1)},
      [&](Operands state) {
        const Int old = as_int(builder, state[0]);
        const Bool improves =
            is_minimum ? compare(less, operand, old) : compare(less, old, operand);
        return (as_bool(builder, state[1]) & improves).value;
      },
      [&](Operands state) {
        Value found = builder.emit(Op::AtomicCompareExchange, node.type,
                                   {node.operand(0), node.operand(1), node.operand(2),
                                    node.operand(2), operand.value, state[0]});
        return Values{found, (as_int(builder, found) != as_int(builder, state[0])).value};
      })[0];
}

Value lower_for_wgsl(Builder& builder, const Node& node) {
  const auto get_operand = [&](size_t index) { return as_float(builder, node.operand(index)); };
  switch (node.op) {
    case Op::IsNan: return is_nan(get_operand(0)).value;
    case Op::IsInf: return (get_magnitude_bits(get_operand(0)) == kInfinity).value;
    case Op::GlslNMin: return select_number(Op::GlslFMin, get_operand(0), get_operand(1)).value;
    case Op::GlslNMax: return select_number(Op::GlslFMax, get_operand(0), get_operand(1)).value;
    case Op::GlslNClamp: return expand_float_formula(builder, node);
    case Op::GlslNormalize:
    case Op::GlslReflect:
    case Op::GlslFaceForward:
      return node.type->is_scalar() ? expand_linear_algebra(builder, node) : nullptr;
    case Op::GlslRefract:
      return node.operand(2)->type != node.type->element ? expand_linear_algebra(builder, node)
                                                         : nullptr;
    case Op::OuterProduct:
    case Op::GlslMatrixInverse: return expand_linear_algebra(builder, node);
    case Op::VectorInsertDynamic: return expand_dynamic_insertion(builder, node);
    case Op::AtomicSMin:
    case Op::AtomicUMin:
    case Op::AtomicSMax:
    case Op::AtomicUMax: return expand_atomic_extremum(builder, node);
    case Op::ExtInst:
      // Non-semantic instructions, such as a debug print, may be removed by definition.
      return get_text(node.operand(0)->operand(0)).starts_with("NonSemantic.")
                 ? builder.module().none()
                 : nullptr;
    default: return nullptr;
  }
}

}  // namespace

bool legalize_wgsl_operations(Context& context) {
  if (!context.plan.writes_wgsl) return false;
  for (Function* function : context.module.functions) {
    Builder builder(context, *function, lower_for_wgsl);
    Rewriter keep_all;
    rebuild(builder, keep_all);
  }
  return true;
}

}  // namespace spvlower
