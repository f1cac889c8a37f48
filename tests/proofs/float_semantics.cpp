#include "proofs/float_semantics.hpp"

#include <cmath>
#include <stdexcept>
#include <string>

namespace spvlower::proofs {
namespace {

using z3::expr;

// Z3's C++ interface lacks most float operations.
template <class Make, class... Arguments>
expr call_z3(Make make, const expr& first, const Arguments&... rest) {
  const Z3_ast made = make(first.ctx(), first, rest...);
  first.check_error();
  return {first.ctx(), made};
}

z3::sort get_float_sort(z3::context& z3, unsigned width) {
  const unsigned exponent = width == 16 ? 5 : width == 32 ? 8 : 11;
  return z3.fpa_sort(exponent, width - exponent);
}

expr get_nearest_even_mode(z3::context& z3) { return {z3, Z3_mk_fpa_rne(z3)}; }
expr get_toward_zero_mode(z3::context& z3) { return {z3, Z3_mk_fpa_rtz(z3)}; }
expr is_nan(const expr& a) { return call_z3(Z3_mk_fpa_is_nan, a); }
expr round_to_integral(const expr& mode, const expr& a) {
  return call_z3(Z3_mk_fpa_round_to_integral, mode, a);
}

expr convert_float(const expr& a, unsigned width) {
  return call_z3(Z3_mk_fpa_to_fp_float, get_nearest_even_mode(a.ctx()), a,
                 get_float_sort(a.ctx(), width));
}

Component evaluate_real_op(Op op, const expr& a, const expr& b, const expr& c) {
  switch (op) {
    case Op::FAdd: return make_defined(a + b);
    case Op::FSub: return make_defined(a - b);
    case Op::FMul: return make_defined(a * b);
    case Op::FDiv: return {a / b, b == 0, a.ctx().bool_val(false)};
    case Op::FNegate: return make_defined(-a);
    case Op::GlslFAbs: return make_defined(z3::ite(a < 0, -a, a));
    case Op::GlslFma: return make_defined(a * b + c);
    case Op::GlslFMix: return make_defined(a * (1 - c) + b * c);
    default: reject_unmodelled_op(op);
  }
}

expr evaluate_float_arithmetic(Op op, unsigned width, const expr& a, const expr& b) {
  z3::context& z3 = a.ctx();
  // Z3 cannot see in reasonable time that these commute, so it always gets one order.
  const auto commutative = [&](auto make) {
    return a.id() < b.id() ? call_z3(make, get_nearest_even_mode(z3), a, b)
                           : call_z3(make, get_nearest_even_mode(z3), b, a);
  };
  switch (op) {
    case Op::FAdd: return commutative(Z3_mk_fpa_add);
    case Op::FSub: return evaluate_float_arithmetic(Op::FAdd, width, a, (-b).simplify());
    case Op::FMul: return commutative(Z3_mk_fpa_mul);
    case Op::FDiv: return call_z3(Z3_mk_fpa_div, get_nearest_even_mode(z3), a, b);
    case Op::FNegate: return -a;
    case Op::GlslFAbs: return call_z3(Z3_mk_fpa_abs, a);
    case Op::GlslSqrt: return call_z3(Z3_mk_fpa_sqrt, get_nearest_even_mode(z3), a);
    case Op::GlslRoundEven: return round_to_integral(get_nearest_even_mode(z3), a);
    case Op::GlslTrunc: return round_to_integral(get_toward_zero_mode(z3), a);
    case Op::GlslFloor: return round_to_integral({z3, Z3_mk_fpa_rtn(z3)}, a);
    case Op::GlslCeil: return round_to_integral({z3, Z3_mk_fpa_rtp(z3)}, a);
    case Op::FConvert: return convert_float(a, width);
    case Op::RoundToHalf: return convert_float(convert_float(a, 16), width);
    default: reject_unmodelled_op(op);
  }
}

expr evaluate_float_comparison(Op op, const expr& a, const expr& b) {
  switch (op) {
    case Op::FOrdEqual: return a <= b && b <= a;
    case Op::FOrdNotEqual: return a < b || b < a;
    case Op::FOrdLessThan: return a < b;
    case Op::FOrdLessThanEqual: return a <= b;
    case Op::FOrdGreaterThan: return b < a;
    case Op::FOrdGreaterThanEqual: return b <= a;
    case Op::FUnordEqual: return !evaluate_float_comparison(Op::FOrdNotEqual, a, b);
    case Op::FUnordNotEqual: return !evaluate_float_comparison(Op::FOrdEqual, a, b);
    case Op::FUnordLessThan: return !(b <= a);
    case Op::FUnordLessThanEqual: return !(b < a);
    case Op::FUnordGreaterThan: return !(a <= b);
    case Op::FUnordGreaterThanEqual: return !(a < b);
    case Op::IsNan: return is_nan(a);
    case Op::IsInf: return call_z3(Z3_mk_fpa_is_infinite, a);
    default: reject_unmodelled_op(op);
  }
}

Component convert_float_to_int(Op op, unsigned width, const expr& a) {
  z3::context& z3 = a.ctx();
  if (op == Op::FloatToHalf)
    return make_defined(resize_bits(get_bits(convert_float(a, 16)), width));
  // A half cannot hold the limits.
  const expr number = get_width(a) == 16 ? convert_float(a, 32) : a;
  const auto constant = [&](double value) {
    return expr(z3, Z3_mk_fpa_numeral_double(z3, value, number.get_sort()));
  };
  const double range = std::ldexp(1.0, static_cast<int>(width));
  const double minimum = op == Op::ConvertFToS ? -range / 2 : 0;
  // Where the least minus one rounds to the least, no float lies between the two.
  const expr fits = (constant(minimum - 1) < number || constant(minimum) <= number) &&
                    number < constant(minimum + range);
  const auto make = op == Op::ConvertFToS ? Z3_mk_fpa_to_sbv : Z3_mk_fpa_to_ubv;
  return {call_z3(make, get_toward_zero_mode(z3), number, width), z3.bool_val(false), !fits};
}

expr convert_int_to_float(Op op, unsigned width, const expr& a) {
  if (op == Op::HalfToFloat) return convert_float(get_float(resize_bits(a, 16)), width);
  const auto make = op == Op::ConvertSToF ? Z3_mk_fpa_to_fp_signed : Z3_mk_fpa_to_fp_unsigned;
  return call_z3(make, get_nearest_even_mode(a.ctx()), a, get_float_sort(a.ctx(), width));
}

}  // namespace

void reject_unmodelled_op(Op op) {
  throw std::invalid_argument("the prover has no semantics for " + std::string(get_short_name(op)));
}

expr get_float(const expr& value) {
  if (!value.is_bv()) return value;
  return call_z3(Z3_mk_fpa_to_fp_bv, value, get_float_sort(value.ctx(), get_width(value)));
}

expr get_bits(const expr& value) {
  if (value.is_bv()) return value;
  z3::context& z3 = value.ctx();
  const unsigned width = get_width(value);
  const expr any = z3.bv_const(("nan" + std::to_string(value.id())).c_str(), width);
  const expr any_nan = z3::ite(is_nan(get_float(any)), any, z3.bv_val(-1, width));
  return z3::ite(is_nan(value), any_nan, call_z3(Z3_mk_fpa_to_ieee_bv, value));
}

bool is_float_operation(Op op) {
  const OpInfo& info = get_op_info(op);
  return info.is_componentwise() && info.signature >= Signature::kFloatArithmetic &&
         info.signature != Signature::kIntToInt;
}

Component evaluate_float_op(Op op, unsigned width, const Components& operands) {
  const Signature signature = get_op_info(op).signature;
  if (signature == Signature::kIntToFloat)
    return make_defined(convert_int_to_float(op, width, operands[0].value));
  if (signature == Signature::kLdexp) reject_unmodelled_op(op);
  const expr a = get_float(operands[0].value);
  const expr b = get_float(operands[operands.size() > 1 ? 1 : 0].value);
  if (signature == Signature::kFloatCompare)
    return make_defined(make_bit(evaluate_float_comparison(op, a, b)));
  if (a.is_real()) return evaluate_real_op(op, a, b, operands.back().value);
  if (signature == Signature::kFloatToInt) {
    Component result = convert_float_to_int(op, width, a);
    // Poison may be any value, so it may be one that is out of range.
    if (get_op_info(op).has(kMayTrap)) result.undefined = result.undefined || operands[0].poison;
    return result;
  }
  return make_defined(evaluate_float_arithmetic(op, width, a, b));
}

}  // namespace spvlower::proofs
