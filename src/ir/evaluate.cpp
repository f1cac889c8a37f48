#include "ir/evaluate.hpp"

#include <cmath>

#include "ir/evaluate_integer.hpp"
#include "ir/op_table.hpp"

namespace spvlower {
namespace {

using Result = std::optional<uint64_t>;

// One rounding to 53 bits and another to 24 or 11 give the same as one, for each of these.
std::optional<double> float_arithmetic(Op op, double a, double b) {
  switch (op) {
    case Op::FAdd: return a + b;
    case Op::FSub: return a - b;
    case Op::FMul: return a * b;
    case Op::FDiv: return b == 0 ? std::optional<double>() : a / b;
    case Op::GlslSqrt: return std::sqrt(a);
    case Op::GlslRoundEven: return std::nearbyint(a);
    case Op::GlslTrunc: return std::trunc(a);
    case Op::GlslFloor: return std::floor(a);
    case Op::GlslCeil: return std::ceil(a);
    case Op::GlslFMin: return b < a ? b : a;
    case Op::GlslFMax: return a < b ? b : a;
    case Op::FConvert: return a;
    case Op::RoundToHalf: return half_to_double(double_to_half(a));
    default: return {};
  }
}

Result float_comparison(Op op, double a, double b) {
  switch (op) {
    case Op::FOrdEqual: return a == b;
    case Op::FOrdNotEqual: return a < b || a > b;
    case Op::FOrdLessThan: return a < b;
    case Op::FOrdLessThanEqual: return a <= b;
    case Op::FOrdGreaterThan: return a > b;
    case Op::FOrdGreaterThanEqual: return a >= b;
    case Op::FUnordEqual: return !(a < b || a > b);
    case Op::FUnordNotEqual: return a != b;
    case Op::FUnordLessThan: return !(a >= b);
    case Op::FUnordLessThanEqual: return !(a > b);
    case Op::FUnordGreaterThan: return !(a <= b);
    case Op::FUnordGreaterThanEqual: return !(a < b);
    case Op::IsNan: return std::isnan(a);
    case Op::IsInf: return std::isinf(a);
    default: return {};
  }
}

Result float_to_int(Op op, double value, unsigned width) {
  if (std::isnan(value)) return {};
  if (op == Op::FloatToHalf) return double_to_half(value);
  const double whole = std::trunc(value);
  const double limit = std::ldexp(1.0, static_cast<int>(width));
  if (op == Op::ConvertFToU) {
    return whole >= 0 && whole < limit ? Result(static_cast<uint64_t>(whole)) : Result();
  }
  return whole >= -limit / 2 && whole < limit / 2 ? Result(static_cast<int64_t>(whole)) : Result();
}

Result int_to_float(Op op, uint64_t bits, unsigned from, unsigned to) {
  if (op == Op::HalfToFloat) return widen_half(bits);
  const auto convert = [&](auto number) {  // Straight to float, so that it rounds once.
    return float_bits(to, to == 32 ? static_cast<float>(number) : static_cast<double>(number));
  };
  return op == Op::ConvertUToF ? convert(bits) : convert(sign_extend(bits, from));
}

Result unmasked(Op op, unsigned result_width, unsigned width, std::span<const uint64_t> v) {
  const auto number = [&](size_t index) {
    return index < v.size() ? float_value(width, v[index]) : 0;
  };
  switch (get_op_info(op).signature) {
    case Signature::kFloatArithmetic:
    case Signature::kFloatToFloat: {
      if (op == Op::FNegate) return v[0] ^ uint64_t { 1 } << (width - 1);
      if (op == Op::GlslFAbs) return v[0] & low_mask(width - 1);
      const std::optional<double> result = float_arithmetic(op, number(0), number(1));
      // Which NaN comes out is the device's choice.
      if (!result || std::isnan(*result) || std::isnan(number(0)) || std::isnan(number(1)))
        return {};
      return float_bits(result_width, *result);
    }
    case Signature::kFloatCompare: return float_comparison(op, number(0), number(1));
    case Signature::kFloatToInt: return float_to_int(op, number(0), result_width);
    case Signature::kIntToFloat: return int_to_float(op, v[0], width, result_width);
    default: return evaluate_integer(op, v, width);
  }
}

}  // namespace

Result evaluate(Op op, unsigned result_width, unsigned operand_width,
                std::span<const uint64_t> operands) {
  const Result result = unmasked(op, result_width, operand_width, operands);
  return result ? Result(*result & low_mask(result_width)) : result;
}

Value fold_components(Module& module, Op op, Type* type, Operands operands) {
  Values components;
  for (size_t component = 0; component < type->component_count; ++component) {
    SmallVector<uint64_t, 4> bits;
    for (Value operand : operands) bits.push_back(get_component_bits(operand, component));
    const Result result = evaluate(op, type->width, operands[0]->type->width, bits);
    if (!result) return nullptr;
    components.push_back(module.constant(type->component_type(), *result));
  }
  if (components.empty()) return nullptr;
  return type->is_vector() ? module.constant_composite(type, components) : components[0];
}

}  // namespace spvlower
