#include "emulate/float/float64/control.hpp"
#include "emulate/float/float64/pair.hpp"
#include "emulate/float/single.hpp"

namespace spvlower::f64 {
namespace {

constexpr HelperKind kPairAddHelper{"pair_add"};
constexpr HelperKind kPairSubtractHelper{"pair_subtract"};
constexpr HelperKind kPairMultiplyHelper{"pair_multiply"};
constexpr HelperKind kPairDivideHelper{"pair_divide"};
constexpr HelperKind kPairRootHelper{"pair_sqrt"};
// Uses of each operation that are inline; later ones are calls, which keep the module small.
constexpr uint32_t kInlinePairOperations = 16;

bool is_constant_zero(Float a) {
  return a.value->has(kSplat) && (a.value->constant_value() & ~f32::kSign) == 0;
}

bool is_constant_power_of_two(Pair a) {
  return is_constant_zero(a.low) && a.high.value->has(kSplat) &&
         a.high.value->constant_value() % f32::kLeadingOne == 0;
}

// The sum and its rounding error, if `a` is not smaller than `b`.
Pair add_ordered(Float a, Float b) {
  const Float sum = a + b;
  return {sum, b - (sum - a)};
}

// `op` is OpFAdd or OpFSub. Returns its result and rounding error.
Pair add_with_error(Op op, Float a, Float b) {
  const Float sum = apply(op, a, b);
  const Float rounded_b = sum - a;
  const Float error_of_a = a - (sum - rounded_b);
  return {sum, op == Op::FAdd ? error_of_a + (b - rounded_b) : error_of_a - (b + rounded_b)};
}

bool has_fused_fma(Float any) {
  const LoweringPlan& plan = any.builder->plan();
  return plan.assumes_fused_fma && !plan.lowers(kFFma);
}

// a * b + c; with one rounding only if has_fused_fma().
Float add_product(Float a, Float b, Float c) {
  if (is_constant_zero(a) || is_constant_zero(b)) return c;
  if (!has_fused_fma(a)) return a * b + c;
  return as_float(*a.builder, a.builder->emit(Op::GlslFma, a.type(), {a.value, b.value, c.value}));
}

// Two floats of 12 bits, whose products are exact. Unlike Veltkamp's split, a mask cannot overflow.
Pair split_significand(Float a) {
  const Float high = float_from_bits(get_bits(a) & 0xfffff000);
  return {high, a - high};
}

// a * b - c, where `c` is within a few units in the last place of the product.
Float get_product_error(Float a, Float b, Float c) {
  if (has_fused_fma(a)) return add_product(a, b, -c);
  const Pair x = split_significand(a);
  const Pair y = split_significand(b);
  const Float first = add_product(x.high, y.low, x.high * y.high - c);
  const Float second = add_product(x.low, y.high, first);
  return add_product(x.low, y.low, second);
}

template <Op Operation>
Pair add_pairs(Pair a, Pair b) {
  const Pair high = add_with_error(Operation, a.high, b.high);
  if (is_constant_zero(b.low)) return add_ordered(high.high, high.low + a.low);
  if (is_constant_zero(a.low)) return add_ordered(high.high, apply(Operation, high.low, b.low));
  // The error of the low parts matters when the high parts cancel.
  const Pair low = add_with_error(Operation, a.low, b.low);
  const Pair sum = add_ordered(high.high, high.low + low.high);
  return add_ordered(sum.high, sum.low + low.low);
}

Pair multiply_pairs(Pair a, Pair b) {
  const Float product = a.high * b.high;
  const Float error = add_product(a.high, b.low, get_product_error(a.high, b.high, product));
  return add_ordered(product, add_product(a.low, b.high, error));
}

Pair divide_pairs(Pair a, Pair b) {
  const Float reciprocal = 1.0 / b.high;
  const Float quotient = a.high * reciprocal;
  const Float excess = add_product(quotient, b.low, get_product_error(quotient, b.high, a.high));
  return add_ordered(quotient, (a.low - excess) * reciprocal);
}

Pair compute_pair_root(Pair a) {
  // InverseSqrt is undefined at zero.
  const Float reciprocal = apply(Op::GlslInverseSqrt, apply(Op::GlslFMax, a.high, 0x1p-126));
  const Float root = a.high * reciprocal;
  const Float remainder = a.low - get_product_error(root, root, a.high);
  return add_ordered(root, remainder * (reciprocal * 0.5));
}

Pair scale_pair(Pair a, Float factor) { return {a.high * factor, a.low * factor}; }

template <class... Pairs>
Pair emit_pair_operation(const HelperKind& kind, Pair (*body)(Pairs...), Pairs... operands) {
  Builder& builder = *std::array{operands.high.builder...}[0];
  Values floats;
  (floats.append(get_values(operands)), ...);
  Type* type = builder.module().float_type(32, 2);
  Value result = inline_or_call(
      builder, kind, kInlinePairOperations, type, floats, [&](Builder& inner, Operands values) {
        const PreciseScope scope(inner);
        const auto pairs = get_record<std::array<Pair, sizeof...(Pairs)>>(inner, values);
        return inner.construct(type, get_values(std::apply(body, pairs)));
      });
  const Float high = as_float(builder, builder.extract(result, 0));
  return {high, as_float(builder, builder.extract(result, 1))};
}

}  // namespace

Pair operator+(Pair a, Pair b) {
  if (a.high.value == b.high.value && a.low.value == b.low.value)
    return scale_pair(a, a.high.make_constant(2));
  return emit_pair_operation(kPairAddHelper, add_pairs<Op::FAdd>, a, b);
}

Pair operator-(Pair a, Pair b) {
  return emit_pair_operation(kPairSubtractHelper, add_pairs<Op::FSub>, a, b);
}

Pair operator*(Pair a, Pair b) {
  if (is_constant_power_of_two(a)) return scale_pair(b, a.high);
  if (is_constant_power_of_two(b)) return scale_pair(a, b.high);
  return emit_pair_operation(kPairMultiplyHelper, multiply_pairs, a, b);
}

Pair operator/(Pair a, Pair b) {
  return emit_pair_operation(kPairDivideHelper, divide_pairs, a, b);
}

Pair compute_square_root(Pair a) {
  return emit_pair_operation(kPairRootHelper, compute_pair_root, a);
}

Pair select(Bool condition, Pair a, Pair b) {
  return {select(condition, a.high, b.high), select(condition, a.low, b.low)};
}

// One number has several representations, so the parts cannot be compared one after the other.
Float get_ordering(Pair a, Pair b) {
  if (is_constant_zero(b.high)) return a.high;
  const Bool is_equal = compare(Op::FOrdEqual, a.high, b.high);  // Equal infinities, for instance.
  const Float difference = select(is_equal, a.high.make_constant(0), a.high - b.high);
  return difference + (a.low - b.low);
}

}  // namespace spvlower::f64
