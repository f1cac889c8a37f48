#include "proofs/semantics.hpp"

#include <stdexcept>

#include "proofs/float_semantics.hpp"

namespace spvlower::proofs {
namespace {

using z3::expr;

expr resize_signed(const expr& bits, unsigned width) {
  return width > get_width(bits) ? z3::sext(bits, width - get_width(bits))
                                 : resize_bits(bits, width);
}

expr make_constant(const expr& model, int value) {
  return model.ctx().bv_val(value, get_width(model));
}
expr is_set(const expr& bits, unsigned index) { return bits.extract(index, index) == 1; }

// The number of the first set bit from one end, or all ones.
expr find_set_bit(const expr& a, bool from_top) {
  expr found = make_constant(a, -1);
  for (unsigned step = 0; step < get_width(a); ++step) {
    const unsigned index = from_top ? step : get_width(a) - 1 - step;
    found = z3::ite(is_set(a, index), make_constant(a, static_cast<int>(index)), found);
  }
  return found;
}

expr count_bits(const expr& a) {
  const unsigned half = get_width(a) / 2;
  if (half == 0) return a;
  const expr low = z3::zext(count_bits(a.extract(half - 1, 0)), 1);
  return low + z3::zext(count_bits(a.extract(2 * half - 1, half)), 1);
}

expr reverse_bits(const expr& a) {
  expr result = a.extract(0, 0);
  for (unsigned index = 1; index < get_width(a); ++index)
    result = z3::concat(result, a.extract(index, index));
  return result;
}

expr evaluate_bit_field(Op op, const Components& operands) {
  const expr& base = operands[0].value;
  const unsigned width = get_width(base);
  const expr offset = resize_bits(operands[operands.size() - 2].value, width);
  const expr above = z3::shl(make_constant(base, -1), resize_bits(operands.back().value, width));
  if (op == Op::BitFieldInsert)
    return (base & ~z3::shl(~above, offset)) | z3::shl(operands[1].value & ~above, offset);
  expr field = z3::lshr(base, offset) & ~above;
  if (op == Op::BitFieldUExtract) return field;
  return z3::ite((field & z3::ashr(above, 1)) != 0 || (above == 0 && field < 0), field | above,
                 field);
}

expr evaluate_comparison(Op op, const expr& a, const expr& b) {
  switch (op) {
    case Op::LogicalEqual:
    case Op::IEqual: return a == b;
    case Op::LogicalNotEqual:
    case Op::INotEqual: return a != b;
    case Op::ULessThan: return z3::ult(a, b);
    case Op::ULessThanEqual: return z3::ule(a, b);
    case Op::UGreaterThan: return z3::ugt(a, b);
    case Op::UGreaterThanEqual: return z3::uge(a, b);
    case Op::SLessThan: return a < b;
    case Op::SLessThanEqual: return a <= b;
    case Op::SGreaterThan: return a > b;
    case Op::SGreaterThanEqual: return a >= b;
    default: reject_unmodelled_op(op);
  }
}

// Z3's operators read bit vectors as signed.
expr evaluate_integer_op(Op op, unsigned width, const Components& operands, LeftShift shift) {
  const expr& a = operands[0].value;
  const expr& b = operands[operands.size() > 1 ? 1 : 0].value;
  const expr& c = operands.back().value;
  const auto high_half = [&](const expr& wide) { return wide.extract(2 * width - 1, width); };
  switch (op) {
    case Op::IAdd: return a + b;
    case Op::ISub: return a - b;
    case Op::IMul: return a * b;
    case Op::SNegate: return -a;
    case Op::UDiv: return z3::udiv(a, b);
    case Op::UMod: return z3::urem(a, b);
    case Op::SDiv: return a / b;
    case Op::SRem: return z3::srem(a, b);
    case Op::SMod: return z3::smod(a, b);
    case Op::LogicalAnd:
    case Op::BitwiseAnd: return a & b;
    case Op::LogicalOr:
    case Op::BitwiseOr: return a | b;
    case Op::BitwiseXor: return a ^ b;
    case Op::LogicalNot:
    case Op::Not: return ~a;
    case Op::BitReverse: return reverse_bits(a);
    case Op::GlslSAbs: return z3::ite(a < 0, -a, a);
    case Op::GlslSSign:
      return z3::ite(a < 0, make_constant(a, -1), resize_bits(make_bit(a > 0), width));
    case Op::GlslUMin: return z3::ite(z3::ult(a, b), a, b);
    case Op::GlslUMax: return z3::ite(z3::ult(a, b), b, a);
    case Op::GlslSMin: return z3::ite(a < b, a, b);
    case Op::GlslSMax: return z3::ite(a < b, b, a);
    case Op::GlslUClamp: return z3::ite(z3::ult(a, b), b, z3::ite(z3::ugt(a, c), c, a));
    case Op::GlslSClamp: return z3::ite(a < b, b, z3::ite(a > c, c, a));
    case Op::GlslFindILsb: return find_set_bit(a, false);
    case Op::GlslFindUMsb: return find_set_bit(a, true);
    case Op::GlslFindSMsb: return find_set_bit(z3::ite(a < 0, ~a, a), true);
    case Op::BitCount: return resize_bits(count_bits(a), width);
    case Op::ShiftLeftLogical:
      return shift == LeftShift::kMultiplies
                 ? a * z3::shl(make_constant(a, 1), resize_bits(b, width))
                 : z3::shl(a, resize_bits(b, width));
    case Op::ShiftRightLogical: return z3::lshr(a, resize_bits(b, width));
    case Op::ShiftRightArithmetic: return z3::ashr(a, resize_bits(b, width));
    case Op::BitFieldUExtract:
    case Op::BitFieldSExtract:
    case Op::BitFieldInsert: return evaluate_bit_field(op, operands);
    case Op::UConvert: return resize_bits(a, width);
    case Op::SConvert: return resize_signed(a, width);
    case Op::Carry: return high_half(z3::zext(a, width) + z3::zext(b, width));
    case Op::Borrow: return resize_bits(make_bit(z3::ult(a, b)), width);
    case Op::UMulHigh: return high_half(z3::zext(a, width) * z3::zext(b, width));
    case Op::SMulHigh: return high_half(z3::sext(a, width) * z3::sext(b, width));
    default: return make_bit(evaluate_comparison(op, a, b));
  }
}

expr get_poison_condition(Op op, unsigned width, const Components& operands) {
  const expr& last = operands.back().value;
  const auto limit = static_cast<int>(width);
  if (get_op_info(op).signature == Signature::kShift) return z3::uge(last, limit);
  if (get_op_info(op).signature == Signature::kBitField) {
    const expr& offset = operands[operands.size() - 2].value;
    return z3::ugt(offset, limit) || z3::ugt(last, limit) ||
           z3::ugt(resize_bits(offset, 8) + resize_bits(last, 8), limit);
  }
  if (op == Op::GlslUClamp) return z3::ugt(operands[1].value, last);
  if (op == Op::GlslSClamp) return operands[1].value > last;
  return last.ctx().bool_val(false);
}

// Poison may be any value, so it may be the one that traps.
expr get_trap_condition(Op op, const Component& dividend, const Component& divisor) {
  expr by_zero = divisor.poison || divisor.value == 0;
  if (!get_op_info(op).has(kSigned)) return by_zero;
  const expr minimum = reverse_bits(make_constant(dividend.value, 1));
  return by_zero || (divisor.value == -1 && (dividend.poison || dividend.value == minimum));
}

Component evaluate_select(const Component& condition, const Component& a, const Component& b) {
  const expr first = condition.value == 1;
  Component result = make_defined(z3::eq(a.value.get_sort(), b.value.get_sort())
                                      ? z3::ite(first, a.value, b.value)
                                      : z3::ite(first, get_bits(a.value), get_bits(b.value)));
  result.poison = z3::ite(first, a.poison, b.poison);
  return result;
}

}  // namespace

Component make_defined(const expr& value) {
  return {value, value.ctx().bool_val(false), value.ctx().bool_val(false)};
}

unsigned get_width(const expr& value) {
  const z3::sort sort = value.get_sort();
  return sort.is_fpa() ? sort.fpa_ebits() + sort.fpa_sbits() : sort.bv_size();
}

expr resize_bits(const expr& bits, unsigned width) {
  if (width == get_width(bits)) return bits;
  return width > get_width(bits) ? z3::zext(bits, width - get_width(bits))
                                 : bits.extract(width - 1, 0);
}

Component evaluate_op(Op op, unsigned width, const Components& operands, LeftShift shift) {
  Component result = [&] {
    if (op == Op::Select) return evaluate_select(operands[0], operands[1], operands[2]);
    if (is_float_operation(op)) return evaluate_float_op(op, width, operands);
    if (!get_op_info(op).is_componentwise()) reject_unmodelled_op(op);
    Component component = make_defined(evaluate_integer_op(op, width, operands, shift));
    component.poison = get_poison_condition(op, width, operands);
    if (get_op_info(op).has(kMayTrap))
      component.undefined = get_trap_condition(op, operands[0], operands[1]);
    return component;
  }();
  for (size_t index = 0; index < operands.size(); ++index) {
    if (op != Op::Select || index == 0) result.poison = result.poison || operands[index].poison;
    result.undefined = result.undefined || operands[index].undefined;
  }
  return result;
}

expr refines(const Component& after, const Component& before) {
  const expr same = after.value.is_bv() && before.value.is_bv()
                        ? after.value == before.value
                        : is_same(get_float(after.value), get_float(before.value));
  return before.undefined || (!after.undefined && (before.poison || (!after.poison && same)));
}

expr satisfies_known_bits(const expr& value, const expr& known, const expr& signs) {
  const unsigned width = get_width(value);
  const expr top = ~z3::lshr(make_constant(value, -1), resize_bits(signs + 1, width));
  return z3::ult(signs, static_cast<int>(width)) &&
         resize_bits(resize_bits(known, width), 64) == known &&
         (value & ~resize_bits(known, width)) == 0 && ((value & top) == 0 || (value & top) == top);
}

}  // namespace spvlower::proofs
