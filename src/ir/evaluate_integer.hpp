#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <span>

#include "spirv/grammar.hpp"
#include "support/attributes.hpp"
#include "support/bits.hpp"

namespace spvlower {
namespace integer_detail {

using Result = std::optional<uint64_t>;

inline uint64_t multiply_high(uint64_t a, uint64_t b, unsigned width) {
  if (width < 64) return a * b >> width;
  const uint64_t mask = low_mask(32);
  const uint64_t middle = (a >> 32) * (b & mask) + ((a & mask) * (b & mask) >> 32);
  const uint64_t other = (a & mask) * (b >> 32) + (middle & mask);
  return (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);
}

inline uint64_t find_top_bit(uint64_t value) {
  return static_cast<uint64_t>(63 - std::countl_zero(value));
}

inline Result evaluate_signed_division(Op op, int64_t a, int64_t b, unsigned width) {
  if (b == 0 || (b == -1 && a == sign_extend(uint64_t{1} << (width - 1), width))) return {};
  if (op == Op::SDiv) return a / b;
  const int64_t rest = a % b;
  return op == Op::SMod && rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

inline Result evaluate_bit_field(Op op, std::span<const uint64_t> v, unsigned width) {
  const uint64_t offset = v[v.size() - 2];
  const uint64_t count = v.back();
  if (offset > width || count > width - offset) return {};
  if (count == 0) return op == Op::BitFieldInsert ? v[0] : 0;
  const uint64_t mask = low_mask(count) << offset;
  if (op == Op::BitFieldInsert) return (v[0] & ~mask) | (v[1] << offset & mask);
  const uint64_t field = (v[0] & mask) >> offset;
  if (op == Op::BitFieldUExtract) return field;
  return sign_extend(field, static_cast<unsigned>(count));
}

}  // namespace integer_detail

// The integer and logical part of `evaluate`; bits above the result's width are unspecified. It is
// inline so that a caller with a fixed operation gets just that case.
SPVLOWER_INLINE std::optional<uint64_t> evaluate_integer(Op op, std::span<const uint64_t> v,
                                                         unsigned width) {
  using namespace integer_detail;
  const uint64_t a = v[0];
  const uint64_t b = v.size() > 1 ? v[1] : 0;
  const int64_t x = sign_extend(a, width);
  const int64_t y = sign_extend(b, width);
  const auto defined_if = [](bool defined, auto compute) {
    return defined ? Result(compute()) : Result();
  };
  switch (op) {
    case Op::IAdd: return a + b;
    case Op::ISub: return a - b;
    case Op::IMul: return a * b;
    case Op::SNegate: return 0 - a;
    case Op::UDiv: return defined_if(b != 0, [&] { return a / b; });
    case Op::UMod: return defined_if(b != 0, [&] { return a % b; });
    case Op::SDiv:
    case Op::SRem:
    case Op::SMod: return evaluate_signed_division(op, x, y, width);
    case Op::LogicalAnd:
    case Op::BitwiseAnd: return a & b;
    case Op::LogicalOr:
    case Op::BitwiseOr: return a | b;
    case Op::BitwiseXor: return a ^ b;
    case Op::LogicalNot:
    case Op::Not: return ~a;
    case Op::BitReverse: {
      uint64_t reversed = 0;
      for (unsigned bit = 0; bit < width; ++bit) reversed = reversed << 1 | (a >> bit & 1);
      return reversed;
    }
    case Op::GlslSAbs: return x < 0 ? 0 - a : a;
    case Op::GlslSSign: return x < 0 ? -1 : int{x > 0};
    case Op::GlslUMin: return std::min(a, b);
    case Op::GlslUMax: return std::max(a, b);
    case Op::GlslSMin: return std::min(x, y);
    case Op::GlslSMax: return std::max(x, y);
    case Op::GlslUClamp: return defined_if(b <= v[2], [&] { return std::clamp(a, b, v[2]); });
    case Op::GlslSClamp: {
      const int64_t z = sign_extend(v[2], width);
      return defined_if(y <= z, [&] { return std::clamp(x, y, z); });
    }
    case Op::GlslFindILsb: return find_top_bit(a & (0 - a));
    case Op::GlslFindUMsb: return find_top_bit(a);
    case Op::GlslFindSMsb: return find_top_bit(static_cast<uint64_t>(x < 0 ? ~x : x));
    case Op::BitCount: return std::popcount(a);
    case Op::ShiftLeftLogical: return defined_if(b < width, [&] { return a << b; });
    case Op::ShiftRightLogical: return defined_if(b < width, [&] { return a >> b; });
    case Op::ShiftRightArithmetic: return defined_if(b < width, [&] { return x >> b; });
    case Op::BitFieldUExtract:
    case Op::BitFieldSExtract:
    case Op::BitFieldInsert: return evaluate_bit_field(op, v, width);
    case Op::LogicalEqual:
    case Op::IEqual: return a == b;
    case Op::LogicalNotEqual:
    case Op::INotEqual: return a != b;
    case Op::ULessThan: return a < b;
    case Op::ULessThanEqual: return a <= b;
    case Op::UGreaterThan: return a > b;
    case Op::UGreaterThanEqual: return a >= b;
    case Op::SLessThan: return x < y;
    case Op::SLessThanEqual: return x <= y;
    case Op::SGreaterThan: return x > y;
    case Op::SGreaterThanEqual: return x >= y;
    case Op::Select: return a != 0 ? b : v[2];
    case Op::UConvert: return a;
    case Op::SConvert: return x;
    case Op::Carry: return ((a + b) & low_mask(width)) < a;
    case Op::Borrow: return a < b;
    case Op::UMulHigh: return multiply_high(a, b, width);
    case Op::SMulHigh: return multiply_high(a, b, width) - (x < 0 ? b : 0) - (y < 0 ? a : 0);
    default: return {};
  }
}

}  // namespace spvlower
