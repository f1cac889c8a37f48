#pragma once

#include "rewrite/builder.hpp"

// Values that emit an instruction for each C++ operator, so that emulation reads as arithmetic.
// They work on scalars and vectors alike. Integers are unsigned unless a function's name says
// otherwise.
namespace spvlower {

struct Emitted {
  Builder* builder;
  Value value;

  Type* type() const { return value->type; }
  Module& module() const { return builder->module(); }
};

struct Bool : Emitted {};

struct Int : Emitted {
  // The bits that may be set.
  uint64_t get_possible_ones() const { return value->possible_ones; }
  bool is_constant() const { return value->has(kSplat); }
  Int make_constant(uint64_t bits) const { return {{builder, module().constant(type(), bits)}}; }
};

struct Float : Emitted {
  Float make_constant(double number) const {
    return {{builder, module().float_constant(type(), number)}};
  }
};

// An operand that may be a number instead, which takes the type of the other operand.
template <class Wrapper, class Number>
struct OrNumber {
  OrNumber(Wrapper wrapper) : value(wrapper.value) {}  // NOLINT(google-explicit-constructor)
  OrNumber(Number literal) : number(literal) {}        // NOLINT(google-explicit-constructor)

  Value materialize(Wrapper other) const {
    return value != nullptr ? value : other.make_constant(number).value;
  }

  Value value = nullptr;
  Number number{};
};
using IntOperand = OrNumber<Int, uint64_t>;
using FloatOperand = OrNumber<Float, double>;

inline Int as_int(Builder& builder, Value value) { return {{&builder, value}}; }
inline Float as_float(Builder& builder, Value value) { return {{&builder, value}}; }
inline Bool as_bool(Builder& builder, Value value) { return {{&builder, value}}; }
inline Int make_word_constant(Builder& builder, uint32_t bits) {
  return as_int(builder, builder.module().u32(bits));
}

// Any operation whose result has the type of its first operand, and any comparison.
Int apply(Op op, Int a);
Int apply(Op op, Int a, IntOperand b);
Float apply(Op op, Float a);
Float apply(Op op, Float a, FloatOperand b);
Bool apply(Op op, Bool a, Bool b);
Bool compare(Op op, Int a, IntOperand b);
Bool compare(Op op, Float a, FloatOperand b);

inline Int operator+(Int a, IntOperand b) { return apply(Op::IAdd, a, b); }
inline Int operator-(Int a, IntOperand b) { return apply(Op::ISub, a, b); }
inline Int operator-(uint64_t a, Int b) { return b.make_constant(a) - b; }
inline Int operator*(Int a, IntOperand b) { return apply(Op::IMul, a, b); }
inline Int operator&(Int a, IntOperand b) { return apply(Op::BitwiseAnd, a, b); }
inline Int operator|(Int a, IntOperand b) { return apply(Op::BitwiseOr, a, b); }
inline Int operator^(Int a, IntOperand b) { return apply(Op::BitwiseXor, a, b); }
inline Int operator~(Int a) { return apply(Op::Not, a); }
inline Int operator-(Int a) { return apply(Op::SNegate, a); }
// A count of the width or more gives poison, which only a select may discard.
inline Int operator<<(Int a, IntOperand count) { return apply(Op::ShiftLeftLogical, a, count); }
inline Int operator>>(Int a, IntOperand count) { return apply(Op::ShiftRightLogical, a, count); }
inline Int shift_right_signed(Int a, IntOperand count) {
  return apply(Op::ShiftRightArithmetic, a, count);
}
// All ones if negative, else zero.
inline Int get_sign_mask(Int a) { return shift_right_signed(a, a.type()->width - 1U); }

inline Int carry(Int a, IntOperand b) { return apply(Op::Carry, a, b); }
inline Int borrow(Int a, IntOperand b) { return apply(Op::Borrow, a, b); }
inline Int multiply_high(Int a, IntOperand b) { return apply(Op::UMulHigh, a, b); }
inline Int min(Int a, IntOperand b) { return apply(Op::GlslUMin, a, b); }
inline Int max(Int a, IntOperand b) { return apply(Op::GlslUMax, a, b); }
// The index of the highest set bit; all ones for zero.
inline Int find_highest_bit(Int a) { return apply(Op::GlslFindUMsb, a); }
Int add_saturating(Int a, Int b, bool is_signed);
Int extract_bits(Int a, uint32_t offset, uint32_t count);
Int extract_signed_bits(Int a, uint32_t offset, uint32_t count);

inline Bool operator==(Int a, IntOperand b) { return compare(Op::IEqual, a, b); }
inline Bool operator!=(Int a, IntOperand b) { return compare(Op::INotEqual, a, b); }
// Avoids an ambiguity with the rewritten candidate `b == a`.
inline Bool operator==(Int a, Int b) { return a == IntOperand(b); }
inline Bool operator!=(Int a, Int b) { return a != IntOperand(b); }
inline Bool operator<(Int a, IntOperand b) { return compare(Op::ULessThan, a, b); }
inline Bool operator<=(Int a, IntOperand b) { return compare(Op::ULessThanEqual, a, b); }
inline Bool operator>(Int a, IntOperand b) { return compare(Op::UGreaterThan, a, b); }
inline Bool operator>=(Int a, IntOperand b) { return compare(Op::UGreaterThanEqual, a, b); }
inline Bool less_signed(Int a, IntOperand b) { return compare(Op::SLessThan, a, b); }
inline Bool is_negative(Int a) { return less_signed(a, 0); }

inline Bool operator&(Bool a, Bool b) { return apply(Op::LogicalAnd, a, b); }
inline Bool operator|(Bool a, Bool b) { return apply(Op::LogicalOr, a, b); }
Bool operator!(Bool a);

inline Float operator+(Float a, FloatOperand b) { return apply(Op::FAdd, a, b); }
inline Float operator-(Float a, FloatOperand b) { return apply(Op::FSub, a, b); }
inline Float operator-(double a, Float b) { return b.make_constant(a) - b; }
inline Float operator*(Float a, FloatOperand b) { return apply(Op::FMul, a, b); }
inline Float operator/(Float a, FloatOperand b) { return apply(Op::FDiv, a, b); }
inline Float operator/(double a, Float b) { return b.make_constant(a) / b; }
inline Float operator-(Float a) { return apply(Op::FNegate, a); }
inline Float abs(Float a) { return apply(Op::GlslFAbs, a); }
inline Bool operator<(Float a, FloatOperand b) { return compare(Op::FOrdLessThan, a, b); }

// If both operands are literals, the result is a 32-bit integer.
Int select(Bool condition, IntOperand a, IntOperand b);
Float select(Bool condition, Float a, Float b);
Bool select(Bool condition, Bool a, Bool b);

// Conversions of value, to the given width.
Int zero_extend(Int a, uint32_t width = 32);  // Or truncate.
Int sign_extend(Int a, uint32_t width = 32);
Float to_float(Int a, uint32_t width = 32);
Float to_float_signed(Int a, uint32_t width = 32);
Int to_int(Float a);
Int to_int_signed(Float a);
Float convert(Float a, uint32_t width);

// Bitcasts between floats and integers.
Int get_bits(Float a);
Float float_from_bits(Int a);

// Marks the float arithmetic emitted during its lifetime NoContraction, so that drivers compute it
// as written.
class PreciseScope {
 public:
  explicit PreciseScope(Builder& builder) : builder_(builder), before_(builder.precise) {
    builder.precise = true;
  }
  ~PreciseScope() { builder_.precise = before_; }
  PreciseScope(const PreciseScope&) = delete;
  PreciseScope& operator=(const PreciseScope&) = delete;

 private:
  Builder& builder_;
  bool before_;
};

}  // namespace spvlower
