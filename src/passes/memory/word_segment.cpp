#include <bit>

#include "passes/memory/type_view.hpp"

// Chooses the members that declare a run of words.
namespace spvlower {

void ViewBuilder::add_contents(SegmentContents& contents, const Type* type,
                               const Placement& placement) {
  contents.type_flags |= type->type_flags;
  contents.has_aggregate |= type->is_array() || type->is_struct();
  uint32_t component_count = type->component_count;
  if (type->is_matrix()) {
    component_count =
        placement.is_row_major ? type->element_count() : type->element->component_count;
    if ((placement.is_uniform_block || placement.options.rules.is_extended) &&
        placement.matrix_stride % 16 == 0)
      contents.base_alignment = std::max(contents.base_alignment, 16U);
  }
  contents.base_alignment =
      std::max(contents.base_alignment, scalar_alignment(type) * std::bit_ceil(component_count));
}

// A unit is never more aligned than what it replaces, so every layout rule that the old type
// satisfies holds for the new one.
WordSegment& ViewBuilder::make_segment(const SegmentContents& contents, const Placement& placement,
                                       SegmentMembers& members) {
  WordSegment& segment = segments_.emplace_back();
  const ViewOptions& options = placement.options;
  Value size = contents.size;
  if (size != nullptr && placement.max_size != ~0U &&
      (size->has(kKnown) ? size->constant_value() > placement.max_size : options.rules.is_extended))
    size = module_.u32(placement.max_size);
  if (contents.has_aggregate && options.rules.is_extended) {
    add_aligned_array(segment, size, placement, members);
    return segment;
  }
  if (!contents.has_aggregate) {
    const auto word_count = static_cast<uint32_t>((size->constant_value() + 3) / 4);
    // Partial stores are atomics, which MSL and WGSL do not allow on vector components.
    const bool has_atomics =
        (contents.type_flags & (kHas16BitType | kHas8BitType)) != 0 || options.has_emulated_atomics;
    if (placement.is_read_only || !has_atomics) {
      segment.component_count = 1U << std::countr_zero(word_count | placement.alignment / 4 | 4 |
                                                       std::max(contents.base_alignment / 4, 1U));
    }
    segment.member_count = std::max(word_count / segment.component_count, 1U);
    // An array in a uniform block needs a stride of 16.
    const bool needs_rows = placement.is_uniform_block || options.rules.is_extended;
    segment.is_array = segment.member_count > 1 && (!needs_rows || segment.component_count == 4);
  }
  if (segment.is_array) {
    segment.member_count = 1;
    members.emplace_back(
        make_word_array(segment.component_count, size, options.has_explicit_layout), 0);
    return segment;
  }
  for (uint32_t unit = 0; unit < segment.member_count; ++unit) {
    members.emplace_back(module_.uint_type(32, segment.component_count),
                         4 * segment.component_count * unit);
  }
  return segment;
}

// The container is aligned to 16 bytes, so the segment has one residue modulo 16.
void ViewBuilder::add_aligned_array(WordSegment& segment, Value size, const Placement& placement,
                                    SegmentMembers& members) {
  const auto add_words = [&](uint32_t first, uint32_t count) {
    for (uint32_t word = first; word < first + count; ++word)
      members.emplace_back(module_.uint_type(), 4 * word);
  };
  segment.head_count =
      (16 - static_cast<uint32_t>(std::countr_zero(placement.residues)) % 16) % 16 / 4;
  segment.component_count = 4;
  if (size != nullptr && size->has(kKnown)) {
    const auto word_count = static_cast<uint32_t>((size->constant_value() + 3) / 4);
    if (word_count < segment.head_count + 4) {
      segment.is_array = false;
      segment.head_count = std::max(word_count, 1U);
      return add_words(0, segment.head_count);
    }
    segment.tail_count = (word_count - segment.head_count) % 4;
    segment.array_word_count = word_count - segment.head_count - segment.tail_count;
    size = module_.u32(4 * segment.array_word_count);
  }
  add_words(0, segment.head_count);
  members.emplace_back(make_word_array(4, size, true), 4 * segment.head_count);
  add_words(segment.head_count + segment.array_word_count, segment.tail_count);
}

Type* ViewBuilder::make_word_array(uint32_t component_count, Value size, bool has_explicit_layout) {
  Type* unit = module_.uint_type(32, component_count);
  const uint32_t stride = has_explicit_layout ? 4 * component_count : 0;
  if (size == nullptr) return module_.type(Op::TypeRuntimeArray, {unit}, stride);
  return module_.type(Op::TypeArray, {unit, packed_layout_.count_units(size, 4 * component_count)},
                      stride);
}

}  // namespace spvlower
