#include "passes/memory/word_address.hpp"

#include <bit>

#include "emulate/words.hpp"

namespace spvlower {
namespace {

// Leaves room, under SPIR-V's limit of 255, for the indexes into a segment.
constexpr size_t kMaxPathLength = 250;

Int get_or_zero(Builder& builder, Value value) {
  return value != nullptr ? as_int(builder, value) : make_word_constant(builder, 0);
}

void locate_in_units(Builder& builder, const WordAddress& address, Int index, uint32_t index_offset,
                     WordLocation& location) {
  Module& module = builder.module();
  const WordSegment& segment = *address.segment;
  const uint32_t component_count = segment.component_count;
  const bool has_constant_component = (index.get_possible_ones() & (component_count - 1)) == 0;
  const uint32_t component = has_constant_component ? index_offset % component_count : 0;
  index = index + (index_offset - component);
  const Int unit = index >> static_cast<uint64_t>(std::countr_zero(component_count));
  AccessPath path = address.path;
  if (segment.first_member != kWhole) {
    // Several members are only indexed by constants, which may be out of bounds in dead code.
    const auto member = static_cast<uint32_t>(
        std::min<uint64_t>(unit.get_possible_ones(), segment.member_count - 1));
    path.indexes.push_back(module.u32(segment.first_member + segment.head_count + member));
  }
  if (segment.is_array) path.indexes.push_back(unit.value);
  if (component_count > 1) {
    if (has_constant_component && component == 0) location.vector_pointer = path.emit(builder);
    path.indexes.push_back(has_constant_component ? module.u32(component)
                                                  : (index & (component_count - 1)).value);
  }
  location.pointer = path.emit(builder);
}

void locate_in_aligned_array(Builder& builder, const WordAddress& address, Int index,
                             uint32_t index_offset, WordLocation& location) {
  const WordSegment& segment = *address.segment;
  const uint32_t tail_start = segment.head_count + segment.array_word_count;
  const auto get_scalar_pointer = [&](uint32_t word) {
    const uint32_t member =
        word < segment.head_count
            ? word
            : segment.head_count + 1 + std::min(word - tail_start, segment.tail_count - 1);
    AccessPath path = address.path;
    path.indexes.push_back(builder.module().u32(segment.first_member + member));
    return path.emit(builder);
  };
  if (index.get_possible_ones() == 0) {
    const uint32_t word =
        segment.is_array ? index_offset : std::min(index_offset, segment.head_count - 1);
    if (word < segment.head_count || (segment.tail_count != 0 && word >= tail_start)) {
      location.pointer = get_scalar_pointer(word);
      return;
    }
    return locate_in_units(builder, address, index, word - segment.head_count, location);
  }
  const auto load_word = [&](Value pointer) {
    return as_int(builder, builder.emit(Op::Load, builder.module().uint_type(), {pointer}));
  };
  const Int word = index + index_offset;
  Int result = word.make_constant(0);
  if (segment.is_array) {
    // The array is loaded even if a scalar is selected, so its index must stay in bounds.
    Int array_word = max(word, segment.head_count) - segment.head_count;
    if (segment.tail_count != 0) array_word = min(array_word, segment.array_word_count - 1);
    locate_in_units(builder, address, array_word, 0, location);
    result = load_word(location.pointer);
  }
  for (uint32_t scalar = 0; scalar < segment.head_count + segment.tail_count; ++scalar) {
    const uint32_t position =
        scalar < segment.head_count ? scalar : scalar + segment.array_word_count;
    const Bool is_selected = word == position;
    result = select(is_selected, load_word(get_scalar_pointer(position)), result);
  }
  location.pointer = location.vector_pointer = nullptr;
  location.loaded = result.value;
}

}  // namespace

void AccessPath::append(Builder& builder, Value index) {
  if (indexes.size() == kMaxPathLength) {
    base = emit(builder);
    indexes.clear();
  }
  indexes.push_back(index);
}

Type* AccessPath::get_pointee_type() const {
  Type* type = base->type->element;
  for (Value index : indexes) type = type->element_type(index->constant_value());
  return type;
}

Value AccessPath::emit(Builder& builder, Type* type) const {
  if (indexes.empty() && type == nullptr) return base;
  if (type == nullptr)
    type = builder.module().pointer_type(base->type->storage(), get_pointee_type());
  Values operands{base};
  operands.append(indexes);
  return builder.emit(Op::AccessChain, type, operands, flags);
}

void WordAddress::advance(Builder& builder, Value index, Value stride) {
  Int count = to_word(builder, index, true);
  uint32_t constant_count = 0;
  if (stride->has(kKnown)) {
    Value sum = strip_sign(count.value);
    if (sum->has(kKnown) || (is_plain(sum, Op::IAdd) && sum->operand(1)->has(kKnown))) {
      constant_count =
          static_cast<uint32_t>((sum->has(kKnown) ? sum : sum->operand(1))->constant_value());
      count = sum->has(kKnown) ? count.make_constant(0) : as_int(builder, sum->operand(0));
    }
  }
  const bool counts_words = stride->has(kKnown) && stride->constant_value() % 4 == 0;
  const Int scale = as_int(builder, stride) >> (counts_words ? 2U : 0U);
  (counts_words ? word_offset : byte_offset) +=
      constant_count * static_cast<uint32_t>(scale.get_possible_ones());
  Value& dynamic = counts_words ? words : bytes;
  const Int distance = count * scale;
  if (distance.get_possible_ones() != 0)
    dynamic = dynamic == nullptr ? distance.value : (as_int(builder, dynamic) + distance).value;
}

Int WordAddress::get_byte_offset(Builder& builder) const {
  const Int word_bytes = get_or_zero(builder, words) << 2;
  return word_bytes + get_or_zero(builder, bytes) + uint32_t{4 * word_offset + byte_offset};
}

WordLocation locate_word(Builder& builder, const WordAddress& address, uint32_t offset,
                         uint32_t size) {
  const WordSegment& segment = *address.segment;
  const uint32_t constant = address.byte_offset + offset;
  Int index = get_or_zero(builder, address.words);
  uint32_t index_offset = address.word_offset - segment.start_offset / 4;
  WordLocation location{nullptr, nullptr, make_word_constant(builder, 0), 8 * (constant % 4)};
  if (address.bytes == nullptr) {
    // OpPtrAccessChain can step backward from a word offset.
    const bool is_signed = address.words != nullptr || address.word_offset != 0;
    index_offset +=
        is_signed ? static_cast<uint32_t>(static_cast<int32_t>(constant) >> 2) : constant / 4;
  } else {
    // Bytes within one aligned span are in one word, wherever the span is. Scalars are aligned.
    const Int bytes = as_int(builder, address.bytes);
    const uint32_t span =
        std::max(uint32_t{1} << std::countr_zero(bytes.get_possible_ones() | 4), size);
    const bool keeps_alignment = (bytes.get_possible_ones() & (span - 1)) == 0;
    const uint32_t offset_in_span = keeps_alignment ? constant % span : 0;
    const Int start = bytes + (constant - offset_in_span);
    index = index + (start >> 2);
    if (span < 4) location.dynamic_shift = (start & (4 - span)) << 3;
    location.shift = 8 * offset_in_span;
  }

  if (segment.head_count == 0 && segment.tail_count == 0) {
    locate_in_units(builder, address, index, index_offset, location);
  } else {
    locate_in_aligned_array(builder, address, index, index_offset, location);
  }
  return location;
}

Int get_runtime_size(Builder& builder, const WordAddress& address) {
  Module& module = builder.module();
  Value block = address.path.emit(builder);
  Value unit_count = builder.emit(
      Op::ArrayLength, module.uint_type(),
      {block, module.literal(address.segment->first_member + address.segment->head_count)});
  return as_int(builder, unit_count) * (uint64_t{4} * address.segment->component_count) +
         uint64_t{4} * address.segment->head_count;
}

}  // namespace spvlower
