#include "rewrite/builder.hpp"

#include <utility>

#include "analysis/known_bits.hpp"
#include "ir/evaluate.hpp"
#include "rewrite/rules.hpp"
#include "rewrite/simplify_composites.hpp"

namespace spvlower {
namespace {

// Rules shrink the code, so this only bounds the stack on a very long chain of them.
constexpr uint32_t kMaxSimplifyDepth = 48;
// Value numbering over a longer distance is not worth a table that exceeds the CPU cache.
constexpr size_t kMaxAvailable = 8000;
constexpr uint8_t kDecorationFlags = kPrecise | kRelaxed | kNonUniform;

bool computes_floats(const Node& node) {
  const Signature signature = get_op_info(node.op).signature;
  return signature == Signature::kFloatArithmetic || signature == Signature::kFloatReduction ||
         signature == Signature::kGeometry || signature == Signature::kLinearAlgebra;
}

// Whether the host's arithmetic and the exact rules hold for the types of `node`.
bool has_default_rounding(const Node& node, const FloatEnvironment& environment) {
  return std::ranges::none_of(std::array{node.type, node.operand(0)->type}, [&](const Type* type) {
    return type->is_float() && environment.get_modes(type->width).changes_results();
  });
}

uint64_t compute_hash(const Node& node) {
  uint64_t hash = uint64_t{std::to_underlying(node.op)} << 32 | node.type->index;
  if (get_op_info(node.op).has(kCommutative)) {
    const auto [low, high] = std::minmax(node.operand(0)->index, node.operand(1)->index);
    return mix_hash(mix_hash(hash, low), high);
  }
  for (Value operand : node.operands()) hash = mix_hash(hash, operand->index);
  return hash;
}

SPVLOWER_INLINE bool computes_same(const Node& a, const Node& b) {
  if (a.op != b.op || a.type != b.type || ((a.flags ^ b.flags) & kDecorationFlags) != 0)
    return false;
  return std::ranges::equal(a.operands(), b.operands()) ||
         (get_op_info(a.op).has(kCommutative) && a.operand(0) == b.operand(1) &&
          a.operand(1) == b.operand(0));
}

}  // namespace

void Builder::enter(Block& block) {
  block_ = &block;
  path_.resize(block.dominator_depth + 1);
  for (Block* step = &block; step != nullptr && path_[step->dominator_depth] != step;
       step = step->dominator) {
    path_[step->dominator_depth] = step;
  }
}

Value Builder::emit(Op op, Type* type, Operands operands, uint8_t flags) {
  module().spend(2);
  const OpInfo& info = get_op_info(op);
  if (info.has(kUnsigned) && type->is_signed) {
    return cast(emit(op, module().uint_type(type->width, type->component_count), operands, flags),
                type);
  }
  // SPIRV-Tools, which some drivers run, folds these by the signedness of their type.
  if ((op == Op::GlslSMin || op == Op::GlslSMax || op == Op::GlslSClamp) && !type->is_signed) {
    Type* as_signed = module().number_type(Scalar::kInt, type->width, type->component_count, true);
    return cast(emit(op, as_signed, operands, flags), type);
  }
  Values fitted(operands);
  if (info.is_componentwise()) {
    for (size_t position = 0; position < fitted.size(); ++position) {
      const bool is_field = info.signature == Signature::kBitField && position + 2 >= fitted.size();
      const bool exact = (info.has(kExactType | kUnsigned) && op != Op::UConvert && !is_field) ||
                         (op == Op::Select && position > 0);
      Value& operand = fitted[position];
      operand =
          exact && operand->type->same_shape(type) ? cast(operand, type) : strip_sign(operand);
    }
  }
  Node node{.op = op,
            .flags = flags,
            .type = type,
            .operand_data = fitted.data(),
            .operand_count = static_cast<uint32_t>(fitted.size()),
            .location = location,
            .possible_ones = type->mask(),
            .block = &block()};
  if (precise && computes_floats(node)) node.flags |= kPrecise;
  if (fast_math_mode != nullptr &&
      (computes_floats(node) || info.signature == Signature::kFloatCompare) &&
      node.operand(0)->type->width == fast_math_width) {
    node.flags |= kNoSimplify;
    node.annotations = fast_math_mode;
  }
  return simplify_and_insert(node, false);
}

// Most instructions are not touched by a pass, and are not simplified again. A change propagates
// while it alters known bits, or as deep as a rule's pattern.
Value Builder::keep(Node& instruction) {
  instruction.changed = false;
  bool has_new_operand = false;
  bool follows_change = false;
  for (Value& operand : instruction.operands()) {
    if (operand->replacement != nullptr) {
      operand = resolve_replacement(operand);
      has_new_operand = true;
    }
    follows_change |= operand->changed;
  }
  if (!instruction.is_simplified) return simplify_and_insert(instruction, true);
  if (has_new_operand || follows_change || hoists())
    return keep_changed(instruction, has_new_operand);
  Value lowered = lower(instruction);
  return lowered != nullptr ? lowered : insert(instruction, true, block());
}

SPVLOWER_OUT_OF_LINE Value Builder::keep_changed(Node& instruction, bool has_new_operand) {
  const auto known = [&] { return std::pair(instruction.possible_ones, +instruction.sign_copies); };
  const auto known_before = known();
  Value result = simplify_and_insert(instruction, true);
  instruction.changed = result == &instruction && get_op_info(instruction.op).is_pure() &&
                        (has_new_operand || known() != known_before);
  return result;
}

Value Builder::emit_like(const Node& instruction, Type* type, Operands operands) {
  Value copy = module().make(instruction.op, type, operands);
  copy->flags = instruction.flags & (kDecorationFlags | kNoSimplify);
  // RelaxedPrecision and the no-wrap decorations hold only for the old type.
  if (type != instruction.type) copy->flags &= static_cast<uint8_t>(~kRelaxed);
  module().copy_annotations(instruction, *copy, [&](const Annotation& annotation) {
    return type == instruction.type || annotation.is_name() || annotation.is(Decoration::Uniform);
  });
  copy->location = location;
  copy->block = &block();
  return simplify_and_insert(*copy, true);
}

Value Builder::simplify_and_insert(Node& node, bool is_allocated) {
  if (get_op_info(node.op).is_pure() && may_simplify(node)) {
    ++depth_;
    Value simpler = simplify(node);
    --depth_;
    if (simpler != nullptr) return cast(simpler, node.type);
  } else if ((node.op == Op::UConvert || node.op == Op::SConvert) && !touches_opaque_type(node)) {
    compute_known_bits(node);
  }
  if (Value lowered = lower(node)) return lowered;
  if (is_access_chain(node.op)) node.flags |= node.operand(0)->flags & (kInvariant | kNonUniform);
  return can_value_number(node) ? insert_unless_available(node, is_allocated)
                                : insert(node, is_allocated, block());
}

SPVLOWER_INLINE Value Builder::lower(const Node& node) {
  Value lowered = lowering_ != nullptr ? lowering_(*this, node) : nullptr;
  return lowered == nullptr || lowered == module().none() ? lowered : cast(lowered, node.type);
}

SPVLOWER_INLINE bool Builder::may_simplify(const Node& node) const {
  if (node.has(kNoSimplify | kNonUniform)) return node.op == Op::CopyLogical;
  return (get_used_type_flags(node) & module().storage_only) == 0 || node.op == Op::CopyLogical;
}

SPVLOWER_INLINE Value Builder::simplify(Node& node) {
  const OpInfo& info = get_op_info(node.op);
  if (Value simpler = simplify_composite(*this, node)) return simpler;
  if (info.is_componentwise() && node.type->component_count > 0) {
    const bool floats_are_exact =
        !context_.has_float_controls || has_default_rounding(node, float_environment());
    if (info.has(kCommutative) && node.operand(0)->has(kKnown))
      std::swap(node.operand(0), node.operand(1));
    if (floats_are_exact &&
        std::ranges::all_of(node.operands(), [](Value one) { return one->has(kKnown); })) {
      if (Value folded = fold_components(module(), node.op, node.type, node.operands()))
        return folded;
    }
    if (floats_are_exact && depth_ < kMaxSimplifyDepth) {
      if (Value rewritten = apply_rules(*this, node)) return rewritten;
    }
  }
  if (!node.type->is_int()) return nullptr;
  compute_known_bits(node);
  return node.possible_ones == 0 ? module().constant(node.type, 0) : nullptr;
}

// Most values have one user, so an instruction is cached in its newest operand if that slot is
// free. This has better locality than the hash table.
SPVLOWER_INLINE Value& Builder::find_slot(const Node& node) {
  Value newest = nullptr;
  for (Value operand : node.operands()) {
    if (operand->block != nullptr && (newest == nullptr || operand->index > newest->index))
      newest = operand;
  }
  if (newest != nullptr && (newest->scratch == nullptr || computes_same(node, *newest->scratch))) {
    return newest->scratch;
  }
  if (available_.size() >= kMaxAvailable) available_.clear();
  return available_.slot(compute_hash(node),
                         [&](const Node& other) { return computes_same(node, other); });
}

SPVLOWER_INLINE Value Builder::insert_unless_available(Node& node, bool is_allocated) {
  Value& slot = find_slot(node);
  // Blocks are visited down the dominator tree, so an entry that is out of scope stays so.
  if (slot == nullptr || slot->block->dominator_depth >= path_.size() ||
      path_[slot->block->dominator_depth] != slot->block) {
    slot = insert(node, is_allocated, select_block(node));
  }
  return slot;
}

SPVLOWER_INLINE Block& Builder::select_block(const Node& node) const {
  Block* home = &block();
  if (!hoists() || home->loop == nullptr || get_op_info(node.op).has(kMayTrap) ||
      !get_op_info(node.op).is_pure()) {
    return *home;
  }
  uint32_t deepest = 0;
  for (Value operand : node.operands()) {
    if (operand->block != nullptr) deepest = std::max(deepest, operand->block->dominator_depth);
  }
  while (home->loop != nullptr && home->loop->dominator_depth > deepest)
    home = home->loop->dominator;
  return *home;
}

SPVLOWER_INLINE Value Builder::insert(Node& node, bool is_allocated, Block& block) {
  Value placed = is_allocated ? &node : make_copy(node);
  placed->block = &block;
  placed->is_simplified = true;
  placed->scratch = nullptr;
  return block.body.push_back(placed);
}

Value Builder::make_copy(const Node& node) const {
  Value copy = module().make(node.op, node.type, node.operands());
  copy->flags = node.flags;
  copy->sign_copies = node.sign_copies;
  copy->location = node.location;
  copy->annotations = node.annotations;
  copy->possible_ones = node.possible_ones;
  return copy;
}

Value Builder::cast(Value value, Type* type) {
  return value->type == type ? value : emit(Op::Bitcast, type, {value});
}

Value Builder::extract(Value composite, uint32_t index) {
  return emit(Op::CompositeExtract, composite->type->element_type(index),
              {composite, module().literal(index)});
}

Value Builder::construct(Type* type, Operands elements) {
  if (type->is_scalar()) return cast(elements[0], type);
  Values fitted(elements);
  for (size_t position = 0; position < elements.size(); ++position)
    fitted[position] = cast(elements[position], type->element_type(position));
  return emit(Op::CompositeConstruct, type, fitted);
}

Value Builder::splat(Value scalar, uint32_t component_count) {
  return construct(module().with_component_count(scalar->type, component_count),
                   Values(component_count, scalar));
}

Value Builder::map_components(Type* type, FunctionRef<Value(uint32_t)> make_component) {
  return type->is_scalar() ? cast(make_component(0), type) : map_elements(type, make_component);
}

Value Builder::map_elements(Type* type, FunctionRef<Value(uint32_t)> make_element) {
  require_splittable(*this, type);
  Values elements;
  for (uint32_t position = 0; position < type->element_count(); ++position)
    elements.push_back(make_element(position));
  return construct(type, elements);
}

Value Builder::access(Value pointer, Operands indexes, Type* pointee) {
  Values operands{pointer};
  operands.append(indexes);
  return emit(Op::AccessChain, module().pointer_type(pointer->type->storage(), pointee), operands);
}

}  // namespace spvlower
