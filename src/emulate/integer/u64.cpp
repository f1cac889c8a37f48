#include "emulate/integer/u64.hpp"

namespace spvlower {
namespace {

// Whether the high word is known to repeat the low word's sign.
bool is_sign_extended(U64 a) {
  if (a.is_constant())
    return sign_extend(a.lo.get_possible_ones(), 32) == static_cast<int64_t>(a.get_possible_ones());
  Value hi = strip_sign(a.hi.value);
  return is_plain(hi, Op::ShiftRightArithmetic) && hi->operand(1)->equals(31) &&
         strip_sign(hi->operand(0)) == strip_sign(a.lo.value);
}

struct ShiftCount {
  Int within_word;
  Bool crosses_word;

  ShiftCount(U64 a, IntOperand operand)
      : within_word(as_int(a.builder(), operand.materialize(a.lo)) & 31),
        crosses_word(as_int(a.builder(), operand.materialize(a.lo)) > 31) {}

  // `value` shifted the other way by 32 - within_word, in two steps as 32 is poison.
  Int get_crossing_bits(Op op, Int value) const {
    if (within_word.value->equals(0)) return value.make_constant(0);
    if (within_word.is_constant()) return apply(op, value, 32 - within_word);
    const Int remaining_count = within_word ^ 31;
    return apply(op, apply(op, value, 1), remaining_count);
  }
};

U64 shift_right(U64 a, IntOperand operand, Op high_op, Int fill) {
  const ShiftCount count(a, operand);
  const Int hi = apply(high_op, a.hi, count.within_word);
  const Int crossing_bits = count.get_crossing_bits(Op::ShiftLeftLogical, a.hi);
  const Int lo = a.lo >> count.within_word | crossing_bits;
  return select(count.crosses_word, {hi, fill}, {lo, hi});
}

Bool compare_less(U64 a, U64 b, Op high_op) {
  const Bool high_less = compare(high_op, a.hi, b.hi);
  if (b.lo.get_possible_ones() == 0) return high_less;
  const Bool low_less = a.lo < b.lo;
  if (high_less.value->equals(0)) return (a.hi == b.hi) & low_less;
  return select(a.hi == b.hi, low_less, high_less);
}

// The low `count` bits, for a count from 0 to 64.
U64 make_low_mask(U64 model, Int count) {
  const U64 shifted = model.make_constant(~uint64_t{0}) >> (64 - count);
  return select(count == 0, model.make_constant(0), shifted);
}

}  // namespace

U64 split(Builder& builder, Value value) {
  // The builder would find this too, but in three steps, and most operands come straight from
  // `join`.
  const Node* source = is_plain(value, Op::Bitcast) ? value->operand(0) : value;
  if (is_plain(source, Op::CompositeConstruct) &&
      source->type == builder.module().uint_type(32, 2) && source->operand_count == 2) {
    return {as_int(builder, source->operand(0)), as_int(builder, source->operand(1))};
  }
  Value words = builder.cast(value, builder.module().uint_type(32, 2));
  return {as_int(builder, builder.extract(words, 0)), as_int(builder, builder.extract(words, 1))};
}

Value pack_pair(U64 a) {
  return a.builder().construct(a.lo.module().uint_type(32, 2), {a.lo.value, a.hi.value});
}
Value join(U64 a, Type* type) { return a.builder().cast(pack_pair(a), type); }

U64 widen(Int a) { return {a, a.make_constant(0)}; }
U64 widen_signed(Int a) { return {a, get_sign_mask(a)}; }

U64 operator+(U64 a, U64 b) {
  const Int carried = carry(a.lo, b.lo);
  return {a.lo + b.lo, a.hi + b.hi + carried};
}

U64 operator-(U64 a, U64 b) {
  const Int borrowed = borrow(a.lo, b.lo);
  return {a.lo - b.lo, a.hi - b.hi - borrowed};
}

U64 operator-(U64 a) { return a.make_constant(0) - a; }

U64 multiply_wide(Int a, IntOperand b) { return {a * b, multiply_high(a, b)}; }

U64 operator*(U64 a, U64 b) {
  if (is_sign_extended(a) && is_sign_extended(b) &&
      (a.hi.get_possible_ones() | b.hi.get_possible_ones()) != 0) {
    return {a.lo * b.lo, apply(Op::SMulHigh, a.lo, b.lo)};
  }
  const U64 low = multiply_wide(a.lo, b.lo);
  const Int hi = low.hi + a.lo * b.hi;
  return {low.lo, hi + a.hi * b.lo};
}

U64 multiply_high(U64 a, U64 b) {
  const U64 low = widen(multiply_high(a.lo, b.lo));
  const U64 first = multiply_wide(a.hi, b.lo) + low;
  const U64 second = multiply_wide(a.lo, b.hi) + widen(first.lo);
  return multiply_wide(a.hi, b.hi) + widen(first.hi) + widen(second.hi);
}

U64 multiply_high_signed(U64 a, U64 b) {
  const auto if_negative = [](U64 test, U64 value) {
    return value & U64{get_sign_mask(test.hi), get_sign_mask(test.hi)};
  };
  const U64 product = multiply_high(a, b);
  const U64 corrected = product - if_negative(a, b);
  return corrected - if_negative(b, a);
}

U64 negate_if(U64 a, Int mask) { return (a ^ U64{mask, mask}) - U64{mask, mask}; }

U64 abs(U64 a) {
  return is_sign_extended(a) ? widen(apply(Op::GlslSAbs, a.lo)) : negate_if(a, get_sign_mask(a.hi));
}

U64 sign(U64 a) {
  const Int negative = get_sign_mask(a.hi);
  return {min(a.lo | a.hi, 1) | negative, negative};
}

U64 operator&(U64 a, U64 b) { return {a.lo & b.lo, a.hi & b.hi}; }
U64 operator|(U64 a, U64 b) { return {a.lo | b.lo, a.hi | b.hi}; }
U64 operator^(U64 a, U64 b) { return {a.lo ^ b.lo, a.hi ^ b.hi}; }
U64 operator~(U64 a) { return {~a.lo, ~a.hi}; }

U64 operator<<(U64 a, IntOperand count) {
  const ShiftCount shift_count(a, count);
  const Int lo = a.lo << shift_count.within_word;
  const Int crossing_bits = shift_count.get_crossing_bits(Op::ShiftRightLogical, a.lo);
  const Int hi = a.hi << shift_count.within_word | crossing_bits;
  return select(shift_count.crosses_word, {lo.make_constant(0), lo}, {lo, hi});
}

U64 operator>>(U64 a, IntOperand count) {
  return shift_right(a, count, Op::ShiftRightLogical, a.lo.make_constant(0));
}

U64 shift_right_signed(U64 a, IntOperand count) {
  return shift_right(a, count, Op::ShiftRightArithmetic, get_sign_mask(a.hi));
}

Bool operator==(U64 a, U64 b) {
  if (b.get_possible_ones() == 0) return (a.lo | a.hi) == 0;
  const Bool low = a.lo == b.lo;
  return low & (a.hi == b.hi);
}

Bool operator!=(U64 a, U64 b) {
  if (b.get_possible_ones() == 0) return (a.lo | a.hi) != 0;
  const Bool low = a.lo != b.lo;
  return low | (a.hi != b.hi);
}

Bool operator<(U64 a, U64 b) { return compare_less(a, b, Op::ULessThan); }

Bool less_signed(U64 a, U64 b) {
  return is_sign_extended(a) && is_sign_extended(b) ? less_signed(a.lo, b.lo)
                                                    : compare_less(a, b, Op::SLessThan);
}

U64 select(Bool condition, U64 a, U64 b) {
  return {select(condition, a.lo, b.lo), select(condition, a.hi, b.hi)};
}

Int find_highest_bit(U64 a) {
  const Int low = find_highest_bit(a.lo);
  return apply(Op::GlslSMax, find_highest_bit(a.hi) | 32, low);
}

Int find_lowest_bit(U64 a) {
  const Int low = apply(Op::GlslFindILsb, a.lo);
  return min(apply(Op::GlslFindILsb, a.hi) | 32, low);
}

Int count_bits(U64 a) {
  const Int low = apply(Op::BitCount, a.lo);
  return low + apply(Op::BitCount, a.hi);
}

U64 reverse_bits(U64 a) { return {apply(Op::BitReverse, a.hi), apply(Op::BitReverse, a.lo)}; }

U64 extract_field(U64 a, Int offset, Int count, bool is_signed) {
  if (!is_signed) {
    const U64 mask = make_low_mask(a, count);
    return (a >> offset) & mask;
  }
  const Int above = 64 - count;
  const U64 extended = shift_right_signed(a << (above - offset), above);
  return select(count == 0, a.make_constant(0), extended);
}

U64 insert_field(U64 base, U64 inserted, Int offset, Int count) {
  const U64 mask = make_low_mask(base, count) << offset;
  return base ^ ((base ^ (inserted << offset)) & mask);
}

}  // namespace spvlower
