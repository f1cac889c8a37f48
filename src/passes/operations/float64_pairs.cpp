#include "emulate/float/float64/operations.hpp"
#include "emulate/float/float64/pair.hpp"
#include "emulate/float/modes.hpp"
#include "passes/operations/families.hpp"

namespace spvlower {
namespace {

using f64::Pair;

// Results are converted to doubles, and the next operation's conversion cancels that.
class PairOperation {
 public:
  PairOperation(Builder& builder, const Node& node) : builder_(builder), node_(node) {}

  Value lower() const {
    if (node_.op == Op::EncodePair) return join(f64::encode_pair(get_operand(0)), node_.type);
    if (node_.op == Op::DecodePair)
      return make_result(f64::decode_pair(split(builder_, node_.operand(0))));
    if (preserves_special_values(builder_, node_, 64)) return nullptr;
    if (const std::optional<Pair> result = lower_rounding_operation()) return make_result(*result);
    // An operation that does not round stays exact unless an operand is a pair already.
    if (!has_pair_operand()) return nullptr;
    if (const std::optional<Pair> result = lower_selection()) return make_result(*result);
    if (node_.op == Op::FConvert && node_.type->width == 32 && !node_.has(kNoSimplify)) {
      const Pair a = get_operand(0);
      return (a.high + a.low).value;
    }
    if (get_op_info(node_.op).signature != Signature::kFloatCompare || node_.operand_count != 2)
      return nullptr;
    return compare(node_.op, get_operand_ordering(), 0.0).value;
  }

 private:
  Pair get_operand(size_t index) const {
    return f64::to_pair(split(builder_, node_.operand(index)));
  }

  Float get_operand_ordering() const {
    const Pair a = get_operand(0);
    return f64::get_ordering(a, get_operand(1));
  }

  Value make_result(Pair result) const { return join(f64::from_pair(result), node_.type); }

  bool has_pair_operand() const {
    return std::ranges::any_of(node_.operands(), [&](Value operand) {
      return operand->type->is_float() && operand->type->width == 64 &&
             f64::find_source_pair(split(builder_, operand)).has_value();
    });
  }

  std::optional<Pair> lower_rounding_operation() const {
    const auto apply_binary = [&](auto operation) {
      const Pair a = get_operand(0);
      return operation(a, get_operand(1));
    };
    switch (node_.op) {
      case Op::FAdd: return apply_binary(std::plus());
      case Op::FSub: return apply_binary(std::minus());
      case Op::FMul: return apply_binary(std::multiplies());
      case Op::FDiv: return apply_binary(std::divides());
      case Op::GlslFma: {
        const Pair product = apply_binary(std::multiplies());
        return product + get_operand(2);
      }
      case Op::GlslSqrt: return f64::compute_square_root(get_operand(0));
      default: return {};
    }
  }

  std::optional<Pair> lower_selection() const {
    const auto select_operand = [&](Bool condition, size_t first) {
      const Pair a = get_operand(first);
      return f64::select(condition, a, get_operand(first + 1));
    };
    switch (node_.op) {
      case Op::FNegate: return -get_operand(0);
      case Op::GlslFAbs: {
        const Pair a = get_operand(0);
        const Bool is_negative = a.high < 0.0;
        return Pair{abs(a.high), select(is_negative, -a.low, a.low)};
      }
      case Op::GlslFMin: return select_operand(get_operand_ordering() < 0.0, 0);
      case Op::GlslFMax: return select_operand(!(get_operand_ordering() < 0.0), 0);
      case Op::Select: return select_operand(as_bool(builder_, node_.operand(0)), 1);
      default: return {};
    }
  }

  Builder& builder_;
  const Node& node_;
};

}  // namespace

Value lower_float64_to_pairs(Builder& builder, const Node& node) {
  if (get_fp64_mode(builder) != Fp64Mode::kPair) return nullptr;
  const PreciseScope scope(builder);
  return PairOperation(builder, node).lower();
}

}  // namespace spvlower
