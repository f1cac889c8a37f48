#include "emulate/float/float64/operations.hpp"
#include "emulate/float/half.hpp"
#include "emulate/float/modes.hpp"
#include "emulate/words.hpp"
#include "passes/operations/families.hpp"

namespace spvlower {
namespace {

// The operations that lose precision in Fp64Mode::kF32.
bool is_rounding_operation(Op op) {
  switch (op) {
    case Op::FAdd:
    case Op::FSub:
    case Op::FMul:
    case Op::FDiv:
    case Op::FRem:
    case Op::FMod:
    case Op::FmaKHR:
    case Op::GlslFma:
    case Op::GlslSqrt:
    case Op::GlslInverseSqrt: return true;
    default: return false;
  }
}

class Float64Operation {
 public:
  Float64Operation(Builder& builder, const Node& node) : builder_(builder), node_(node) {}

  Value lower() const {
    if (get_fp64_mode(builder_) == Fp64Mode::kF32 && can_compute_in_floats())
      return compute_in_floats();
    switch (get_op_info(node_.op).signature) {
      case Signature::kFloatCompare: return lower_comparison().value;
      case Signature::kFloatToFloat: return lower_float_conversion();
      case Signature::kIntToFloat: return join(from_integer(), node_.type);
      case Signature::kFloatToInt: return truncate();
      default: {
        const std::optional<U64> result = lower_arithmetic(get_operand(0));
        return result ? join(f64::flush_denormal(*result), node_.type) : nullptr;
      }
    }
  }

 private:
  U64 get_operand(size_t index) const {
    return f64::flush_denormal(split(builder_, node_.operand(index)));
  }

  // An exact operation is computed in floats only if its operands are floats already.
  bool can_compute_in_floats() const {
    if (preserves_special_values(builder_, node_, 64)) return false;
    const Signature signature = get_op_info(node_.op).signature;
    if (signature != Signature::kFloatArithmetic && signature != Signature::kFloatCompare)
      return false;
    return is_rounding_operation(node_.op) ||
           std::ranges::all_of(node_.operands(), [&](Value operand) {
             return f64::find_source_single(split(builder_, operand)).has_value();
           });
  }

  Value compute_in_floats() const {
    Values operands;
    for (size_t index = 0; index < node_.operand_count; ++index)
      operands.push_back(f64::to_single(get_operand(index)).value);
    if (!node_.type->is_float()) return builder_.emit(node_.op, node_.type, operands);
    // A fused multiply-add of floats is a device feature of its own.
    const Op op = node_.op == Op::FmaKHR ? Op::GlslFma : node_.op;
    Value result = builder_.emit(op, builder_.module().float_type(), operands);
    return join(f64::from_single(as_float(builder_, result)), node_.type);
  }

  Bool lower_comparison() const {
    const U64 a = get_operand(0);
    if (node_.op == Op::IsNan) return f64::is_nan(a);
    if (node_.op == Op::IsInf) return f64::is_infinite(a);
    const U64 b = get_operand(1);
    switch (node_.op) {
      case Op::FOrdEqual: return f64::equal(a, b);
      case Op::FUnordNotEqual: return !f64::equal(a, b);
      case Op::FOrdLessThan: return f64::less(a, b);
      case Op::FUnordGreaterThanEqual: return !f64::less(a, b);
      case Op::FOrdGreaterThan: return f64::less(b, a);
      case Op::FUnordLessThanEqual: return !f64::less(b, a);
      case Op::FOrdLessThanEqual: return f64::less_or_equal(a, b);
      case Op::FUnordGreaterThan: return !f64::less_or_equal(a, b);
      case Op::FOrdGreaterThanEqual: return f64::less_or_equal(b, a);
      case Op::FUnordLessThan: return !f64::less_or_equal(b, a);
      default: {
        const Bool equal = f64::equal(a, b);
        const Bool equal_or_unordered = equal | f64::are_unordered(a, b);
        return node_.op == Op::FUnordEqual ? equal_or_unordered : !equal_or_unordered;
      }
    }
  }

  Value lower_float_conversion() const {
    const Float source = as_float(builder_, node_.operand(0));
    // The modes of doubles are removed, so a native conversion of a half would not inherit them.
    const bool avoids_native_conversion = preserves_special_values(builder_, node_, 64) &&
                                          (builder_.module().storage_only & kHasFloat16) == 0;
    if (source.type()->width == 16 && avoids_native_conversion) {
      const Float single = half_to_float(get_scalar_bits(builder_, source.value));
      return join(f64::from_single(flush_half(single)), node_.type);
    }
    if (source.type()->width < 64) return join(f64::from_single(convert(source, 32)), node_.type);
    if (node_.type->width != 16)
      return node_.type->width == 32 ? f64::to_single(get_operand(0)).value : source.value;
    const Float single = double_to_odd_float(source);
    return avoids_native_conversion
               ? scalar_from_bits(float_to_half(round_to_half(single)), node_.type)
               : convert(single, 16).value;
  }

  U64 from_integer() const {
    const bool is_signed = node_.op == Op::ConvertSToF;
    if (node_.operand(0)->type->width == 64) return f64::from_integer(get_operand(0), is_signed);
    return f64::from_word(to_word(builder_, node_.operand(0), is_signed), is_signed);
  }

  Value truncate() const {
    const bool is_signed = node_.op == Op::ConvertFToS;
    if (node_.type->width == 64)
      return join(f64::truncate_to_integer(get_operand(0), is_signed), node_.type);
    return zero_extend(f64::truncate_to_word(get_operand(0), is_signed), node_.type->width).value;
  }

  std::optional<U64> lower_arithmetic(U64 a) const {
    switch (node_.op) {
      case Op::FNegate: return f64::negate(a);
      case Op::GlslFAbs: return f64::absolute(a);
      case Op::GlslFSign: return f64::get_sign_value(a);
      case Op::FAdd: return f64::add(a, get_operand(1));
      case Op::FSub: return f64::subtract(a, get_operand(1));
      case Op::PairedSum: return f64::add_and_subtract(a, get_operand(1)).sum;
      case Op::PairedDifference: return f64::add_and_subtract(a, get_operand(1)).difference;
      case Op::FMul: return f64::multiply(a, get_operand(1));
      case Op::FDiv: return f64::divide(a, get_operand(1));
      case Op::FRem: return f64::compute_frem(a, get_operand(1));
      case Op::FMod: return f64::compute_fmod(a, get_operand(1));
      case Op::FmaKHR:
      case Op::GlslFma: {
        const U64 b = get_operand(1);
        return f64::multiply_add(a, b, get_operand(2));
      }
      case Op::GlslSqrt: return f64::compute_square_root(a);
      case Op::GlslFMin:
      case Op::GlslNMin: return f64::minimum(a, get_operand(1), node_.op == Op::GlslNMin);
      case Op::GlslFMax:
      case Op::GlslNMax: return f64::maximum(a, get_operand(1), node_.op == Op::GlslNMax);
      case Op::GlslTrunc: return f64::trunc(a);
      case Op::GlslFloor: return f64::floor(a);
      case Op::GlslCeil: return f64::ceil(a);
      case Op::GlslRound:
      case Op::GlslRoundEven: return f64::round_even(a);
      case Op::GlslFract: return f64::fract(a);
      case Op::GlslLdexp:
        return f64::ldexp(a, as_int(builder_, builder_.cast(node_.operand(1), a.lo.type())));
      default: return {};
    }
  }

  Builder& builder_;
  const Node& node_;
};

}  // namespace

Value lower_float64(Builder& builder, const Node& node) {
  return Float64Operation(builder, node).lower();
}

Values frexp_of_double(Builder& builder, Value value) {
  const auto [fraction, exponent] = f64::frexp(f64::flush_denormal(split(builder, value)));
  return {join(fraction, value->type), exponent.value};
}

Values modf_of_double(Builder& builder, Value value) {
  const U64 bits = f64::flush_denormal(split(builder, value));
  return {join(f64::get_signed_fraction(bits), value->type), join(f64::trunc(bits), value->type)};
}

}  // namespace spvlower
