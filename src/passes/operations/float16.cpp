#include "emulate/float/float64/operations.hpp"
#include "emulate/float/half.hpp"
#include "emulate/float/half_arithmetic.hpp"
#include "emulate/float/modes.hpp"
#include "emulate/float/special_values.hpp"
#include "emulate/words.hpp"
#include "ir/diagnostics.hpp"
#include "passes/operations/families.hpp"

// Halves are computed in floats. A float has more than twice a half's precision, so rounding its
// sum or product again, to nearest, gives the correctly rounded half.
namespace spvlower {
namespace {

bool is_half(const Type* type) { return (type->type_flags & kHasFloat16) != 0; }

Type* get_float_type(Module& module, Type* type) {
  if (!type->is_matrix()) return module.with_width(type, 32);
  return module.type(Op::TypeMatrix, {module.with_width(type->element, 32), type->operand(1)});
}

// Whether the float result is always representable as a half.
bool is_exact_in_half(const Node& node) {
  switch (node.op) {
    case Op::FNegate:
    case Op::GlslFAbs:
    case Op::GlslFSign:
    case Op::GlslRound:
    case Op::GlslRoundEven:
    case Op::GlslTrunc:
    case Op::GlslFloor:
    case Op::GlslCeil:
    case Op::GlslFMin:
    case Op::GlslFMax:
    case Op::GlslNMin:
    case Op::GlslNMax:
    case Op::GlslFClamp:
    case Op::GlslNClamp:
    case Op::GlslStep:
    case Op::GlslFaceForward:
    case Op::Transpose: return true;
    case Op::ConvertUToF: return node.operand(0)->possible_ones <= 2048;
    case Op::ConvertSToF: return node.operand(0)->type->width - node.operand(0)->sign_copies <= 12;
    default: return false;
  }
}

// Rounding modes do not apply to these, and truncation would turn a small error into a whole ULP.
bool is_transcendental(Op op) {
  return (op >= Op::GlslSin && op <= Op::GlslLog2) || op == Op::GlslInverseSqrt;
}

// The operations that Vulkan defines by a formula of component-wise ones.
bool has_formula(Op op) {
  return op == Op::GlslFMix || op == Op::GlslFract || op == Op::GlslFClamp ||
         op == Op::GlslNClamp || op == Op::GlslStep || op == Op::GlslSmoothStep;
}

Float narrow_to_single(Builder& builder, Value value) {
  const Float number = as_float(builder, value);
  return value->type->width == 64 ? double_to_odd_float(number) : number;
}

class Float16Operation {
 public:
  Float16Operation(Builder& builder, const Node& node)
      : builder_(builder),
        node_(node),
        is_exact_mode_(get_fp16_mode(builder) == Fp16Mode::kExact),
        toward_zero_(get_float_modes(builder, 16).rounds_toward_zero),
        guards_special_values_(needs_special_value_guards()) {}

  Value lower() const {
    const OpInfo& info = get_op_info(node_.op);
    if (guards_special_values_ && node_.op != Op::Transpose) {
      if (!info.is_componentwise()) return expand_linear_algebra(builder_, node_);
      if (has_formula(node_.op)) return expand_float_formula(builder_, node_);
    }
    Values operands;
    for (Value operand : node_.operands())
      operands.push_back(is_half(operand->type) ? to_floats(operand) : operand);
    if (is_half(node_.type)) return to_halves(compute(operands), node_.type);
    if (guards_special_values_ && info.signature == Signature::kFloatCompare)
      return compare_with_special_values(builder_, node_.op, operands).value;
    if (guards_special_values_ && node_.op == Op::FConvert && node_.type->width == 64)
      return widen_to_double(operands[0]);
    return builder_.emit(node_.op, node_.type, operands);
  }

 private:
  // One float instruction is enough if the function preserves special values for 32 bits too.
  bool needs_special_value_guards() const {
    if (!preserves_special_values(builder_, node_, 16)) return false;
    const bool is_one_instruction =
        !toward_zero_ && node_.op != Op::GlslFma && node_.op != Op::FmaKHR;
    return !is_one_instruction ||
           (get_float_modes(builder_, 32).fast_math_flags & kIgnoreSpecialValues) != 0;
  }

  Value to_floats(Value value) const {
    if (value->type->is_matrix()) {
      return builder_.map_elements(
          get_float_type(builder_.module(), value->type),
          [&](uint32_t column) { return to_floats(builder_.extract(value, column)); });
    }
    const Float number = as_float(builder_, unwrap(builder_, value));
    return node_.op == Op::Transpose ? number.value : flush_half(number).value;
  }

  Value to_halves(Value value, Type* type) const {
    if (type->is_matrix()) {
      return builder_.map_elements(type, [&](uint32_t column) {
        return to_halves(builder_.extract(value, column), type->element);
      });
    }
    // The guards assume operands in the range of halves, so Fp16Mode::kF32 rounds with them.
    if ((is_exact_mode_ || guards_special_values_) && !is_exact_in_half(node_)) {
      value = round_to_half(as_float(builder_, value), toward_zero_ && !is_transcendental(node_.op))
                  .value;
    }
    return wrap(builder_, value, type);
  }

  Value compute(Operands operands) const {
    if (node_.op == Op::FConvert) {
      const bool needs_odd_rounding = is_exact_mode_ || guards_special_values_;
      return needs_odd_rounding ? narrow_to_single(builder_, operands[0]).value
                                : convert(as_float(builder_, operands[0]), 32).value;
    }
    if (guards_special_values_) {
      const auto finite_operation = [&](Op op, Operands inputs) {
        return compute_finite(op, inputs);
      };
      if (Value result =
              compute_with_special_values(builder_, node_.op, operands, finite_operation))
        return result;
    }
    return compute_finite(node_.op, operands);
  }

  Value compute_finite(Op op, Operands operands) const {
    const auto get_operand = [&](size_t index) { return as_float(builder_, operands[index]); };
    Type* type = get_float_type(builder_.module(), node_.type);
    if (op == Op::GlslFma || op == Op::FmaKHR) {
      // OpFmaKHR on floats would need a device feature of its own.
      if (!is_exact_mode_) return builder_.emit(Op::GlslFma, type, operands);
      const PreciseScope precise(builder_);
      return add_to_odd_float(get_operand(0) * get_operand(1), get_operand(2)).value;
    }
    if (op == Op::GlslLdexp && (toward_zero_ || guards_special_values_))
      return builder_.emit(op, type, {operands[0], limit_exponent(operands[1])});
    if (toward_zero_) {
      if (op == Op::FAdd) return add_to_odd_float(get_operand(0), get_operand(1)).value;
      if (op == Op::FSub) return add_to_odd_float(get_operand(0), -get_operand(1)).value;
      if (op == Op::FDiv) return divide_for_truncation(get_operand(0), get_operand(1)).value;
      if (op == Op::GlslSqrt) return compute_root_for_truncation(get_operand(0)).value;
    }
    return builder_.emit(op, type, operands);
  }

  // Any half overflows or underflows at these limits, and no float does.
  Value limit_exponent(Value exponent) const {
    constexpr int64_t kLimit = 64;
    Module& module = builder_.module();
    return builder_.emit(Op::GlslSClamp, exponent->type,
                         {exponent, module.constant(exponent->type, static_cast<uint64_t>(-kLimit)),
                          module.constant(exponent->type, kLimit)});
  }

  Value widen_to_double(Value floats) const {
    return builder_.map_components(node_.type, [&](uint32_t component) {
      const Float single = as_float(builder_, builder_.get_component(floats, component));
      return join(f64::from_single(single), node_.type->component_type());
    });
  }

  Builder& builder_;
  const Node& node_;
  bool is_exact_mode_;
  bool toward_zero_;
  bool guards_special_values_;
};

}  // namespace

Value lower_float16(Builder& builder, const Node& node) {
  return Float16Operation(builder, node).lower();
}

// FPRoundingMode is allowed only on a conversion that is stored directly to 16-bit storage, so it
// cannot stay once either the type or the storage is lowered.
Value lower_directed_rounding(Builder& builder, const Node& node) {
  const Annotation* annotation = node.find_decoration(Decoration::FPRoundingMode);
  const LoweringPlan& plan = builder.plan();
  const bool is_affected =
      plan.lowers(kFloat16 | kStorage16) || plan.lowers_type(node.operand(0)->type);
  if (annotation == nullptr || !is_affected || touches_opaque_type(node)) return nullptr;
  const auto mode = static_cast<FPRoundingMode>(annotation->operands[0]->constant_value());
  if (node.type->width != 16 || (mode != FPRoundingMode::RTE && mode != FPRoundingMode::RTZ)) {
    cannot_lower(builder.module(), node,
                 concat("it has FPRoundingMode ", std::to_underlying(mode), " and result width ",
                        unsigned{node.type->width}, "; expected RTE (0) or RTZ (1) and width 16"));
  }
  const Float rounded =
      round_to_half(narrow_to_single(builder, node.operand(0)), mode == FPRoundingMode::RTZ);
  return plan.lowers(kFloat16) ? wrap(builder, rounded.value, node.type)
                               : convert(rounded, 16).value;
}

}  // namespace spvlower
