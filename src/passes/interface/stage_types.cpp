#include "passes/interface/stage_types.hpp"

namespace spvlower {

Type* StageTypes::remap(Type* type, MemoryKind memory_kind) {
  if (type->is_matrix()) {
    Type* column = map(type->element);
    return column->is_float() ? module_.type(Op::TypeMatrix, {column, type->operand(1)})
                              : module_.array_type(column, type->element_count());
  }
  if (type->component_count == 0)
    return type->is_composite() ? TypeMapping::remap(type, memory_kind) : nullptr;
  if (type->width < 32) return module_.with_width(type, 32);
  return type->component_count <= 2 ? module_.uint_type(32, 2U * type->component_count)
                                    : module_.array_type(module_.uint_type(32, 4), 2);
}

const StageLayout& StageTypes::get_layout(const Type* type) {
  if (const auto cached = layouts_.find(type); cached != layouts_.end()) return cached->second;
  StageLayout layout = compute_layout(type);
  layout.location_count = std::min(layout.location_count, low_mask(31));
  if (!may_change(type->type_flags & kHasWide)) layout.is_irregular = layout.needs_split = false;
  layout.needs_split |= layout.is_irregular || (policy_ == SplitPolicy::kAllAggregates &&
                                                type->is_composite() && !type->is_vector());
  if ((type->type_flags & kHasUnsized) != 0) layout.location_count = 0;
  return layouts_[type] = layout;
}

StageLayout StageTypes::compute_layout(const Type* type) {
  StageLayout layout;
  if (type->is_struct()) {
    for (uint32_t index = 0; index < type->element_count(); ++index) {
      const Type* member_type = type->element_type(index);
      const StageLayout& member = get_layout(member_type);
      const uint64_t padding = layout.word_count % get_feedback_alignment(member_type);
      layout.location_count += member.location_count;
      layout.word_count += padding + member.word_count;
      layout.is_irregular |= member.is_irregular || padding != 0;
      layout.needs_split |= member.needs_split;
    }
  } else if (type->is_array() || type->is_matrix()) {
    const StageLayout& element = get_layout(type->element);
    const uint64_t padding = element.word_count % get_feedback_alignment(type);
    const uint64_t length = std::max(type->element_count(), 1U);
    layout.location_count = length * element.location_count;
    layout.word_count = length * (element.word_count + padding) - padding;
    layout.is_irregular = element.is_irregular || padding != 0;
  } else {
    layout.word_count = std::max<uint64_t>(type->component_count, 1) * (type->width == 64 ? 2 : 1);
    layout.location_count = (layout.word_count + kWordsPerLocation - 1) / kWordsPerLocation;
    // Three components leave half a location, which another variable may use.
    layout.is_irregular = type->component_count == 3;
    // With maintenance4, an output of four components matches an input of two or three.
    layout.needs_split = type->component_count == 4;
  }
  return layout;
}

}  // namespace spvlower
