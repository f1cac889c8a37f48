#include "analysis/known_bits.hpp"

#include <algorithm>
#include <bit>

#include "ir/evaluate.hpp"

namespace spvlower {
namespace {

constexpr uint64_t kAny = ~uint64_t{0};

// Every bit up to the highest that is set.
uint64_t smear_right(uint64_t bits) {
  return low_mask(static_cast<uint64_t>(std::bit_width(bits)));
}

// Every bit from the lowest that is set.
uint64_t smear_left(uint64_t bits) { return bits | (0 - bits); }

uint64_t compute_sum_ones(uint64_t a, uint64_t b) {
  if ((a & b) == 0) return a | b;
  return (a + b < a ? kAny : smear_right(a + b)) & smear_left(a | b);
}

uint64_t compute_product_ones(uint64_t a, uint64_t b) {
  const int zeros = std::countr_zero(a) + std::countr_zero(b);
  const bool fits = std::bit_width(a) + std::bit_width(b) <= 64;
  return (fits ? smear_right(a * b) : kAny) & ~low_mask(static_cast<uint64_t>(zeros));
}

// If each result bit is a copy of one operand bit, evaluating the operation on the masks gives the
// result's mask.
uint64_t evaluate_on_masks(const Node& node) {
  SmallVector<uint64_t, 4> operands;
  for (Value operand : node.operands()) operands.push_back(operand->possible_ones);
  return evaluate(node.op, node.type->width, node.operand(0)->type->width, operands).value_or(kAny);
}

uint64_t get_union(Operands values) {
  uint64_t bits = 0;
  for (Value value : values) bits |= value->possible_ones;
  return bits;
}

uint64_t compute_extracted_ones(const Node& node) {
  Value vector = node.operand(0);
  if (!vector->type->is_vector()) return kAny;
  if (node.op == Op::CompositeExtract && vector->op == Op::Bitcast) {
    if (const Node* whole = vector->operand(0); whole->type->is_int() && whole->type->is_scalar()) {
      return whole->possible_ones >> (node.literal(1) * node.type->width);
    }
  }
  return vector->possible_ones;
}

uint64_t compute_bitcast_ones(const Node& node) {
  Value source = node.operand(0);
  if (source->type->same_shape(node.type)) return source->possible_ones;
  if (!source->type->is_int() || !node.type->is_scalar()) return kAny;
  const bool by_component = source->op == Op::CompositeConstruct &&
                            source->operand_count == source->type->component_count;
  uint64_t bits = 0;
  for (uint32_t component = 0; component < source->type->component_count; ++component) {
    bits |= (by_component ? source->operand(component) : source)->possible_ones
            << (component * source->type->width);
  }
  return bits;
}

SPVLOWER_INLINE uint64_t compute_possible_ones(const Node& node) {
  const uint64_t a = node.operand(0)->possible_ones;
  Value last = node.operands().back();
  const uint64_t b = last->possible_ones;
  const uint64_t sign = uint64_t{1} << (node.type->width - 1);
  switch (node.op) {
    case Op::BitwiseAnd: return a & b;
    case Op::BitwiseOr:
    case Op::BitwiseXor:
    case Op::GlslUMax:
    case Op::GlslSMax:
    case Op::GlslSMin:
    case Op::CompositeConstruct:
    case Op::Phi: return get_union(node.operands());
    case Op::VectorShuffle: return get_union(node.operands().first(2));
    case Op::Select: return get_union(node.operands().subspan(1));
    case Op::GlslUMin: return (a | b) & smear_right(std::min(a, b));
    case Op::GlslUClamp: return smear_right(b);
    case Op::IAdd: return compute_sum_ones(a, b);
    case Op::ISub: return smear_left(a | b);
    case Op::IMul: return compute_product_ones(a, b);
    case Op::UMulHigh: return smear_right(evaluate_on_masks(node));
    case Op::UDiv: return smear_right(last->has(kSplat) && b != 0 ? a / b : a);
    case Op::UMod: return smear_right(std::min(a, last->has(kSplat) ? b - 1 : b));
    case Op::Carry: return evaluate_on_masks(node);
    case Op::Borrow: return b == 0 ? 0 : 1;
    case Op::BitCount: return smear_right(static_cast<uint64_t>(std::popcount(a)));
    case Op::ShiftLeftLogical: return last->has(kSplat) ? evaluate_on_masks(node) : smear_left(a);
    case Op::ShiftRightLogical: return last->has(kSplat) ? evaluate_on_masks(node) : smear_right(a);
    case Op::ShiftRightArithmetic:
      if (last->has(kSplat)) return evaluate_on_masks(node);
      return (a & sign) == 0 ? smear_right(a) : kAny;
    case Op::BitFieldUExtract:
    case Op::BitFieldSExtract:
    case Op::BitFieldInsert:
      if (!last->has(kSplat)) return kAny;
      if (node.operand(node.operand_count - 2)->has(kSplat)) return evaluate_on_masks(node);
      return node.op == Op::BitFieldUExtract ? low_mask(b) : kAny;
    case Op::UConvert:
    case Op::SConvert: return evaluate_on_masks(node);
    case Op::Wrap: return a;
    case Op::FloatToHalf: return 0xffff;
    case Op::Bitcast: return compute_bitcast_ones(node);
    case Op::CompositeExtract:
    case Op::VectorExtractDynamic: return compute_extracted_ones(node);
    default: return kAny;
  }
}

int get_minimum_sign_copies(Operands values) {
  int copies = 64;
  for (Value value : values) copies = std::min<int>(copies, value->sign_copies);
  return copies;
}

SPVLOWER_INLINE int compute_sign_copies(const Node& node) {
  Value first = node.operand(0);
  Value last = node.operands().back();
  const int width = node.type->width;
  const int amount =
      last->has(kSplat) ? static_cast<int>(std::min<uint64_t>(last->possible_ones, 64)) : -1;
  switch (node.op) {
    case Op::BitwiseAnd:
    case Op::BitwiseOr:
    case Op::BitwiseXor:
    case Op::Not:
    case Op::GlslSMin:
    case Op::GlslSMax:
    case Op::GlslSClamp:
    case Op::CompositeConstruct:
    case Op::Phi: return get_minimum_sign_copies(node.operands());
    case Op::VectorShuffle: return get_minimum_sign_copies(node.operands().first(2));
    case Op::Select: return get_minimum_sign_copies(node.operands().subspan(1));
    case Op::IAdd:
    case Op::ISub:
    case Op::SNegate: return get_minimum_sign_copies(node.operands()) - 1;
    case Op::IMul: return first->sign_copies + last->sign_copies - width;
    case Op::ShiftRightArithmetic: return first->sign_copies + std::max(amount, 0);
    case Op::BitFieldSExtract: return amount > 0 ? width - amount : 0;
    case Op::SConvert: return first->sign_copies + width - first->type->width;
    case Op::Bitcast: return first->type->same_shape(node.type) ? first->sign_copies : 0;
    case Op::CompositeExtract: return first->type->is_vector() ? first->sign_copies : 0;
    default: return 0;
  }
}

// The condition of a loop that tests it at the start of each iteration, or null.
const Node* find_loop_condition(const Block& header) {
  const Block* test =
      header.terminator->op == Op::Branch ? as_block(header.terminator->operand(0)) : &header;
  const Node& branch = *test->terminator;
  const bool exits =
      branch.op == Op::BranchConditional && branch.operand(2) == header.merge->operand(0);
  return exits ? resolve_replacement(branch.operand(0)) : nullptr;
}

// For an induction variable that starts at `first` and increases while it is below a bound.
uint64_t compute_induction_ones(const Node& phi, const Node& first, const Node& next) {
  const Node* condition = find_loop_condition(*phi.block);
  if (condition == nullptr || (condition->op != Op::ULessThan && condition->op != Op::SLessThan) ||
      next.op != Op::IAdd || resolve_replacement(next.operand(0)) != &phi ||
      resolve_replacement(condition->operand(0)) != &phi) {
    return kAny;
  }
  const uint64_t limit = phi.type->mask() >> static_cast<uint32_t>(condition->op == Op::SLessThan);
  const uint64_t bound = resolve_replacement(condition->operand(1))->possible_ones;
  const uint64_t step = resolve_replacement(next.operand(1))->possible_ones;
  if (first.possible_ones > limit || bound == 0 || bound > limit || step > limit - (bound - 1))
    return kAny;
  return smear_right(std::max(first.possible_ones, bound - 1 + step)) &
         smear_left(first.possible_ones | step);
}

SPVLOWER_INLINE void set_known_bits(Node& node, uint64_t bits, int copies) {
  const int width = node.type->width;
  node.possible_ones = bits & node.type->mask();
  const int leading_zeros = width - static_cast<int>(std::bit_width(node.possible_ones));
  node.sign_copies =
      static_cast<uint8_t>(std::clamp(std::max(copies, leading_zeros - 1), 0, width - 1));
}

}  // namespace

void compute_loop_known_bits(Node& phi) {
  if (!std::ranges::all_of(phi.operands(),
                           [&](Value one) { return one != nullptr && one->type == phi.type; }))
    return;
  uint64_t bits = get_union(phi.operands());
  if (phi.operand_count == 2 && phi.block->predecessors[0] == phi.block->dominator) {
    bits &= compute_induction_ones(phi, *phi.operand(0), *phi.operand(1));
  }
  set_known_bits(phi, bits & phi.possible_ones, get_minimum_sign_copies(phi.operands()));
}

uint64_t least_value(const Node* value) {
  if (value->has(kSplat)) return value->possible_ones;
  const bool has_floor =
      (value->op == Op::BitwiseOr || value->op == Op::GlslUMax) && value->operand(1)->has(kSplat);
  return has_floor ? value->operand(1)->possible_ones : 0;
}

void compute_known_bits(Node& node) {
  set_known_bits(node, compute_possible_ones(node), compute_sign_copies(node));
}

}  // namespace spvlower
