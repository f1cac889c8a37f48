#include "proofs/shapes.hpp"

namespace spvlower::proofs {
namespace {

using Widths = std::vector<unsigned>;

Widths get_operand_widths(Op op) {
  if (op == Op::HalfToFloat || op == Op::FloatToHalf || op == Op::RoundToHalf) return {32};
  switch (get_op_info(op).signature) {
    case Signature::kLogic: return {1};
    case Signature::kLdexp: return {};
    case Signature::kFloatArithmetic:
    case Signature::kFloatCompare:
    case Signature::kFloatToInt:
    case Signature::kFloatToFloat: return {16, 32, 64};
    default: return {8, 16, 32, 64};
  }
}

Widths get_result_widths(Op op, unsigned operand_width) {
  if (op == Op::HalfToFloat || op == Op::FloatToHalf) return {32};
  switch (get_op_info(op).signature) {
    case Signature::kIntCompare:
    case Signature::kFloatCompare: return {1};
    case Signature::kIntToInt:
    case Signature::kFloatToInt: return {8, 16, 32, 64};
    case Signature::kIntToFloat:
    case Signature::kFloatToFloat: return {16, 32, 64};
    default: return {operand_width};
  }
}

}  // namespace

std::vector<Shape> enumerate_shapes() {
  std::vector<Shape> shapes;
  for (uint32_t number = 0; number < kOpCount; ++number) {
    const auto op = static_cast<Op>(number);
    const OpInfo& info = get_op_info(op);
    if (!info.is_componentwise()) continue;
    for (const unsigned width : get_operand_widths(op)) {
      Widths operands(info.arity, width);
      if (op == Op::Select) operands[0] = 1;
      if (info.signature == Signature::kShift || info.signature == Signature::kBitField)
        operands.back() = 32;
      if (info.signature == Signature::kBitField) operands[info.arity - 2] = 32;
      for (const unsigned result : get_result_widths(op, width))
        shapes.push_back({op, result, operands});
    }
  }
  return shapes;
}

}  // namespace spvlower::proofs
