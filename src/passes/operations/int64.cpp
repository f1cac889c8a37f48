#include "emulate/integer/division.hpp"
#include "emulate/integer/int64_conversion.hpp"
#include "emulate/words.hpp"
#include "passes/operations/families.hpp"

namespace spvlower {
namespace {

U64 select_minimum(U64 a, U64 b, bool is_signed) {
  return select(is_signed ? less_signed(a, b) : a < b, a, b);
}
U64 select_maximum(U64 a, U64 b, bool is_signed) {
  return select(is_signed ? less_signed(a, b) : a < b, b, a);
}

class Int64Operation {
 public:
  Int64Operation(Builder& builder, const Node& node)
      : builder_(builder), node_(node), is_signed_(get_op_info(node.op).has(kSigned)) {}

  Value lower() const {
    switch (get_op_info(node_.op).signature) {
      case Signature::kIntCompare:
        return lower_comparison(split_operand(0), node_.operand(1)).value;
      case Signature::kIntToInt: return lower_resize();
      case Signature::kIntToFloat: {
        // A half overflows long before a float has to round, so this rounds once.
        const uint32_t width = node_.type->width;
        return convert(to_float(split_operand(0), is_signed_, std::max(width, 32U)), width).value;
      }
      case Signature::kFloatToInt: return join(lower_float_to_int(), node_.type);
      case Signature::kSelect: {
        const U64 if_true = split_operand(1);
        return join(select(as_bool(builder_, node_.operand(0)), if_true, split_operand(2)),
                    node_.type);
      }
      default: return join(lower_arithmetic(split_operand(0)), node_.type);
    }
  }

 private:
  U64 split_operand(size_t index) const { return split(builder_, node_.operand(index)); }
  Int get_count_operand(size_t index) const {
    return node_.operand(index)->type->width == 64 ? split_operand(index).lo
                                                   : to_word(builder_, node_.operand(index), false);
  }

  Bool lower_comparison(U64 a, Value other) const {
    const U64 b = split(builder_, other);
    const auto less = [&](U64 x, U64 y) { return is_signed_ ? less_signed(x, y) : x < y; };
    switch (node_.op) {
      case Op::IEqual: return a == b;
      case Op::INotEqual: return a != b;
      case Op::ULessThan:
      case Op::SLessThan: return less(a, b);
      case Op::UGreaterThan:
      case Op::SGreaterThan: return less(b, a);
      case Op::ULessThanEqual:
      case Op::SLessThanEqual: return !less(b, a);
      default: return !less(a, b);
    }
  }

  Value lower_resize() const {
    if (node_.operand(0)->type->width == 64) {
      const Int low = node_.op == Op::BitCount ? count_bits(split_operand(0)) : split_operand(0).lo;
      return node_.type->width == 64 ? join(widen(low), node_.type)
                                     : zero_extend(low, node_.type->width).value;
    }
    const Int low = to_word(builder_, node_.operand(0), is_signed_);
    if (node_.op == Op::BitCount) return join(widen(apply(Op::BitCount, low)), node_.type);
    return join(is_signed_ ? widen_signed(low) : widen(low), node_.type);
  }

  U64 lower_float_to_int() const {
    const Float value = as_float(builder_, node_.operand(0));
    const bool to_signed = node_.op == Op::ConvertFToS;
    if (value.type()->width > 16) return to_u64(value, to_signed);
    return to_signed ? widen_signed(to_int_signed(convert(value, 32)))
                     : widen(to_int(convert(value, 32)));
  }

  U64 lower_arithmetic(U64 a) const {
    switch (node_.op) {
      case Op::IAdd: return a + split_operand(1);
      case Op::ISub: return a - split_operand(1);
      case Op::IMul: return a * split_operand(1);
      case Op::SNegate: return -a;
      case Op::GlslSAbs: return abs(a);
      case Op::GlslSSign: return sign(a);
      case Op::UDiv: return divide(a, split_operand(1)).quotient;
      case Op::UMod: return divide(a, split_operand(1)).remainder;
      case Op::SDiv:
      case Op::SRem:
      case Op::SMod: return divide_signed(node_.op, a, split_operand(1));
      case Op::Carry: return widen(select(a + split_operand(1) < a, 1, 0));
      case Op::Borrow: return widen(select(a < split_operand(1), 1, 0));
      case Op::UMulHigh: return multiply_high(a, split_operand(1));
      case Op::SMulHigh: return multiply_high_signed(a, split_operand(1));
      case Op::GlslUMin:
      case Op::GlslSMin: return select_minimum(a, split_operand(1), is_signed_);
      case Op::GlslUMax:
      case Op::GlslSMax: return select_maximum(a, split_operand(1), is_signed_);
      case Op::GlslUClamp:
      case Op::GlslSClamp:
        a = select_maximum(a, split_operand(1), is_signed_);
        return select_minimum(a, split_operand(2), is_signed_);
      default: return lower_bitwise(a);
    }
  }

  U64 lower_bitwise(U64 a) const {
    switch (node_.op) {
      case Op::BitwiseAnd: return a & split_operand(1);
      case Op::BitwiseOr: return a | split_operand(1);
      case Op::BitwiseXor: return a ^ split_operand(1);
      case Op::Not: return ~a;
      case Op::ShiftLeftLogical: return a << get_count_operand(1);
      case Op::ShiftRightLogical: return a >> get_count_operand(1);
      case Op::ShiftRightArithmetic: return shift_right_signed(a, get_count_operand(1));
      case Op::BitReverse: return reverse_bits(a);
      case Op::GlslFindILsb: return widen_signed(find_lowest_bit(a));
      case Op::GlslFindUMsb: return widen_signed(find_highest_bit(a));
      case Op::GlslFindSMsb:
        return widen_signed(find_highest_bit(a ^ U64{get_sign_mask(a.hi), get_sign_mask(a.hi)}));
      case Op::BitFieldInsert:
        return insert_field(a, split_operand(1), get_count_operand(2), get_count_operand(3));
      default:
        return extract_field(a, get_count_operand(1), get_count_operand(2),
                             node_.op == Op::BitFieldSExtract);
    }
  }

  Builder& builder_;
  const Node& node_;
  bool is_signed_;
};

}  // namespace

Value lower_int64(Builder& builder, const Node& node) {
  return Int64Operation(builder, node).lower();
}

}  // namespace spvlower
