#include "emulate/words.hpp"
#include "ir/entry_point.hpp"
#include "passes/memory/memory_rewriter.hpp"
#include "rewrite/structured.hpp"

namespace spvlower {
namespace {

void emit_scalar_store(Builder& builder, const WordLocation& word, uint32_t size, Int bits) {
  const auto mask = static_cast<uint32_t>(low_mask(8 * uint64_t{size}) << word.shift);
  emit_masked_store(builder, word, mask, bits << word.shift, {});
}

void emit_word_store(Builder& builder, const WordLocation& word, Int bits) {
  builder.emit(Op::Store, builder.module().none(), {word.pointer, bits.value});
}

// Whether the last index of the chain selects among adjacent scalars.
bool has_adjacent_elements(const Node& chain, bool has_explicit_layout) {
  const Type* array = chain.operand(0)->type->element;
  for (Value index : chain.operands().subspan(1, chain.operand_count - 2))
    array = array->element_type(index->constant_value());
  return array->is_array() && (!has_explicit_layout || array->stride == array->element->width / 8U);
}

}  // namespace

Value MemoryRewriter::rewrite_combined_store(const Node& store) {
  const auto sequence = sequential_stores_.find(store.index);
  const bool is_sequential = sequence != sequential_stores_.end();
  if (!is_sequential && !subgroup_stores_.contains(store.index)) return nullptr;
  const Node& chain = *store.operand(0);
  if (chain.type->is_address()) return nullptr;
  const std::optional<MemoryAddress> address = find_address(store, store.operand(0));
  if (!address || address->kind != Kind::kWords || address->word.bytes == nullptr ||
      !has_adjacent_elements(chain, address->has_explicit_layout))
    return nullptr;
  // Invocations compare their offsets within one segment.
  if (!is_sequential && std::ranges::any_of(address->word.path.indexes, &Node::block))
    return nullptr;
  require_writable(*address);
  words_.flush(builder());
  const uint32_t size = address->type->width / 8U;
  const Int bits = get_scalar_bits(builder(), resolve_replacement(store.operand(1)));
  if (!is_sequential) {
    emit_subgroup_store(address->get_word_address(), size, bits);
    return module_.none();
  }
  emit_sequential_store(address->get_word_address(), size, bits, sequence->second,
                        address->array_misalignment);
  return module_.none();
}

// A shift register collects the last word's worth of elements, and the iteration that completes a
// word stores it. Only words that the loop writes in part need atomics.
void MemoryRewriter::emit_sequential_store(const WordAddress& address, uint32_t size, Int bits,
                                           const SequentialStore& sequence,
                                           uint32_t array_misalignment) {
  Builder& builder = this->builder();
  const auto to_int = [&](Value value) {
    return to_word(builder, resolve_replacement(value), false);
  };
  const uint32_t elements_per_word = 4 / size;
  Type* pointer_type = module_.pointer_type(StorageClass::Function, module_.uint_type());
  Value accumulator = builder.function().variables.push_back(
      module_.make(Op::Variable, pointer_type, {pointer_type->operand(0), module_.u32(0)}));
  accumulator->block = builder.function().blocks[0];
  const Int previous =
      as_int(builder, builder.emit(Op::Load, module_.uint_type(), {accumulator})) >> 8 * size;
  const Int collected = previous | bits << (32 - 8 * size);
  builder.emit(Op::Store, module_.none(), {accumulator, collected.value});

  const WordLocation word = locate_word(builder, address, 0, size);
  const Int position = (word.dynamic_shift + word.shift) >> (size == 1 ? 3U : 4U);
  Bool completes_word = position == elements_per_word - 1;
  uint64_t index_bits = sequence.first->possible_ones | sequence.bound->possible_ones;
  for (Value addend : sequence.addends) index_bits |= addend->possible_ones;
  if (array_misalignment != 0 || index_bits % elements_per_word != 0) {
    const Int counter = to_int(sequence.counter);
    const Bool has_first_element = counter - to_int(sequence.first) >= position;
    const Int remaining = to_int(sequence.bound) - counter;
    const Bool has_last_element = remaining >= elements_per_word - position;
    const Bool fills_word = has_first_element & has_last_element;
    if_(builder, (!fills_word).value, [&] { emit_scalar_store(builder, word, size, bits); });
    completes_word = completes_word & has_first_element;
  }
  if_(builder, completes_word.value, [&] { emit_word_store(builder, word, collected); });
}

// Neighboring invocations exchange their offsets and values. If they fill a word, the first stores
// it; otherwise each uses atomics.
void MemoryRewriter::emit_subgroup_store(const WordAddress& address, uint32_t size, Int bits) {
  Builder& builder = this->builder();
  module_.require(Capability::GroupNonUniformBallot);
  module_.require(Capability::GroupNonUniformShuffle);
  Value scope = module_.u32(std::to_underlying(Scope::Subgroup));
  Value lane_variable = get_builtin_input(module_, ExecutionModel::GLCompute,
                                          BuiltIn::SubgroupLocalInvocationId, module_.uint_type());
  const Int lane = to_word(
      builder, builder.emit(Op::Load, lane_variable->type->element, {lane_variable}), false);
  Value ballot = builder.emit(Op::GroupNonUniformBallot, module_.uint_type(32, 4),
                              {scope, module_.constant(module_.bool_type(), 1)});
  const Int active_lanes = as_int(
      builder,
      builder.emit(Op::VectorExtractDynamic, module_.uint_type(), {ballot, (lane >> 5).value}));

  const WordLocation word = locate_word(builder, address, 0, size);
  const Int offset = address.get_byte_offset(builder);
  Int merged = bits << (word.dynamic_shift + word.shift);
  Bool fills_word = as_bool(builder, module_.constant(module_.bool_type(), 1));
  for (uint32_t distance = 1; distance * size < 4; distance *= 2) {
    const auto shuffle = [&](Value value) {
      return builder.emit(Op::GroupNonUniformShuffleXor, value->type,
                          {scope, value, module_.u32(distance)});
    };
    const Int other_offset = as_int(builder, shuffle(offset.value));
    Bool is_adjacent = other_offset == (offset ^ uint64_t{distance} * size);
    if (distance > 1) is_adjacent = is_adjacent & as_bool(builder, shuffle(fills_word.value));
    merged = merged | as_int(builder, shuffle(merged.value));
    // An inactive invocation's values are undefined, which only a select discards.
    const Bool is_active = (active_lanes >> ((lane ^ distance) & 31) & 1) != 0;
    fills_word = select(fills_word & is_active, is_adjacent,
                        as_bool(builder, module_.constant(module_.bool_type(), 0)));
  }
  if_(builder, (!fills_word).value, [&] { emit_scalar_store(builder, word, size, bits); });
  if_(builder, (fills_word & ((offset & 3) == 0)).value,
      [&] { emit_word_store(builder, word, merged); });
}

}  // namespace spvlower
