#pragma once

#include "emulate/values.hpp"

// 64-bit integer arithmetic on pairs of 32-bit scalars. Nothing here branches.
namespace spvlower {

struct U64 {
  Int lo;
  Int hi;

  Builder& builder() const { return *lo.builder; }
  U64 make_constant(uint64_t bits) const {
    return {lo.make_constant(bits), lo.make_constant(bits >> 32)};
  }
  bool is_constant() const { return lo.is_constant() && hi.is_constant(); }
  uint64_t get_possible_ones() const {
    return hi.get_possible_ones() << 32 | lo.get_possible_ones();
  }
};

// Between a pair and any 64 bits: a scalar, two 32-bit components or an address. These cancel.
U64 split(Builder& builder, Value value);
Value join(U64 a, Type* type);
// As a vector of two words, which is how helper functions take and return pairs.
Value pack_pair(U64 a);

U64 widen(Int a);
U64 widen_signed(Int a);

U64 operator+(U64 a, U64 b);
U64 operator-(U64 a, U64 b);
U64 operator-(U64 a);
U64 operator*(U64 a, U64 b);
U64 multiply_wide(Int a, IntOperand b);
U64 multiply_high(U64 a, U64 b);
U64 multiply_high_signed(U64 a, U64 b);
// The negation where `mask` is all ones, and `a` where it is zero.
U64 negate_if(U64 a, Int mask);
U64 abs(U64 a);
U64 sign(U64 a);

U64 operator&(U64 a, U64 b);
U64 operator|(U64 a, U64 b);
U64 operator^(U64 a, U64 b);
U64 operator~(U64 a);

// A count of 64 or more gives an unspecified value, never poison.
U64 operator<<(U64 a, IntOperand count);
U64 operator>>(U64 a, IntOperand count);
U64 shift_right_signed(U64 a, IntOperand count);

Bool operator==(U64 a, U64 b);
Bool operator!=(U64 a, U64 b);
Bool operator<(U64 a, U64 b);
Bool less_signed(U64 a, U64 b);
U64 select(Bool condition, U64 a, U64 b);

// Bit indexes, all ones if there is no such bit.
Int find_highest_bit(U64 a);
Int find_lowest_bit(U64 a);
Int count_bits(U64 a);
U64 reverse_bits(U64 a);
U64 extract_field(U64 a, Int offset, Int count, bool is_signed);
U64 insert_field(U64 base, U64 inserted, Int offset, Int count);

}  // namespace spvlower
