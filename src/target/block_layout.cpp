#include "target/block_layout.hpp"

#include <algorithm>
#include <numeric>

namespace spvlower {
namespace {

// Sizes saturate here, so that products of array lengths do not overflow.
constexpr uint64_t kMaxLayoutSize = uint64_t{1} << 31;

uint32_t get_vector_alignment(const Type* type, uint32_t component_count) {
  return std::max(scalar_alignment(type), 1U) * (component_count > 2 ? 4 : component_count);
}

bool improperly_straddles(uint64_t offset, uint64_t size) {
  return size <= 16 ? offset / 16 != (offset + size - 1) / 16 : offset % 16 != 0;
}

}  // namespace

uint64_t TypeLayouts::get_explicit_size(const Type* type, const MemberLayout& member) {
  const uint64_t count = type->element_count();
  if (type->is_array()) {
    if (count == 0) return 0;
    return std::min((count - 1) * type->stride + get_explicit_size(type->element, member),
                    kMaxLayoutSize);
  }
  if (type->is_matrix()) {
    if (!member.row_major) return count * member.matrix_stride;
    return (type->element->element_count() - uint64_t{1}) * member.matrix_stride +
           count * scalar_alignment(type);
  }
  if (!type->is_struct()) return std::max<uint64_t>(count, 1) * scalar_alignment(type);
  if (const auto found = struct_sizes_.find(type); found != struct_sizes_.end())
    return found->second;
  uint64_t size = 0;
  for (size_t index = 0; const MemberLayout& layout : member_layouts(type))
    size = std::max(
        size, layout.offset.value_or(0) + get_explicit_size(type->element_type(index++), layout));
  return struct_sizes_[type] = std::min(size, kMaxLayoutSize);
}

TypeLayouts::Extent TypeLayouts::get_implicit_extent(const Type* type) {
  const uint32_t count = type->element_count();
  if (type->is_bool())
    return {4 * uint64_t{type->component_count}, 4 * (count > 2 ? 4 : std::max(count, 1U))};
  if (type->is_array() || type->is_matrix()) {
    const Extent element = get_implicit_extent(type->element);
    return {std::min(align_offset(element.size, element.alignment) * count, kMaxLayoutSize),
            element.alignment};
  }
  if (!type->is_struct())
    return {get_explicit_size(type), get_vector_alignment(type, std::max(count, 1U))};
  if (const auto found = implicit_extents_.find(type); found != implicit_extents_.end())
    return found->second;
  Extent extent{0, 1};
  for (uint32_t index = 0; index < count; ++index) {
    const Extent member = get_implicit_extent(type->element_type(index));
    extent.size =
        std::min(align_offset(extent.size, member.alignment) + member.size, kMaxLayoutSize);
    extent.alignment = std::max(extent.alignment, member.alignment);
  }
  extent.size = align_offset(extent.size, extent.alignment);
  return implicit_extents_[type] = extent;
}

uint32_t TypeLayouts::get_alignment(const Type* type, const MemberLayout& member, Rules rules) {
  if (rules.is_scalar) return get_vector_alignment(type, 1);
  const uint32_t minimum = rules.is_extended ? 16 : 1;
  if (type->is_array()) return std::max(minimum, get_alignment(type->element, member, rules));
  if (type->is_matrix()) {
    return std::max(minimum, get_vector_alignment(
                                 type, (member.row_major ? type : type->element)->element_count()));
  }
  if (!type->is_struct()) return get_vector_alignment(type, std::max(type->element_count(), 1U));
  if (const auto found = struct_alignments_.find({type, rules}); found != struct_alignments_.end())
    return found->second;
  uint32_t alignment = minimum;
  for (size_t index = 0; const MemberLayout& layout : member_layouts(type))
    alignment = std::max(alignment, get_alignment(type->element_type(index++), layout, rules));
  return struct_alignments_[{type, rules}] = alignment;
}

bool TypeLayouts::is_valid_member(const Type* type, const MemberLayout& member, uint64_t offset,
                                  Rules rules) {
  if (type->op == Op::TypeVector && rules.is_relaxed && !rules.is_scalar) {
    return offset % get_vector_alignment(type, 1) == 0 &&
           !improperly_straddles(offset, get_explicit_size(type));
  }
  const uint32_t alignment = get_alignment(type, member, rules);
  if (offset % alignment != 0) return false;
  if (type->is_matrix()) {
    return rules.is_cbuffer ? member.matrix_stride == alignment
                            : member.matrix_stride % alignment == 0;
  }
  if (type->is_struct()) {
    // Only the members of the block itself can have a packoffset.
    return is_valid_struct(type, offset, rules) &&
           (!rules.is_cbuffer || is_block(type) || has_cbuffer_offsets(type));
  }
  if (!type->is_array()) return true;
  if (type->stride % alignment != 0) return false;
  if (rules.is_cbuffer &&
      type->stride != align_offset(get_explicit_size(type->element, member), 16))
    return false;
  // Elements at different offsets within 16 bytes may straddle differently.
  const uint64_t period = type->element->is_struct() ? 16 / std::gcd(type->stride, 16U) : 1;
  const uint64_t count =
      type->element_count() == 0 ? period : std::min<uint64_t>(period, type->element_count());
  for (uint64_t index = 0; index < count; ++index) {
    if (!is_valid_member(type->element, member, offset + index * type->stride, rules)) return false;
  }
  return true;
}

bool TypeLayouts::is_valid_struct(const Type* type, uint64_t offset, Rules rules) {
  constexpr uint64_t kMaxAlignment = 32;
  offset %= kMaxAlignment;
  const auto [result, is_new] = struct_validity_.try_emplace({type, offset, rules}, false);
  if (!is_new) return result->second;
  const std::vector<MemberLayout> members = member_layouts(type);
  std::vector<size_t> order(members.size());
  std::ranges::iota(order, size_t{0});
  std::ranges::stable_sort(order, {}, [&](size_t index) { return members[index].offset; });
  uint64_t first_free_offset = offset;
  for (const size_t index : order) {
    if (!members[index].offset) continue;  // OffsetIdEXT.
    const Type* member_type = type->element_type(index);
    const uint64_t member_offset = offset + *members[index].offset;
    if (member_offset < first_free_offset ||
        !is_valid_member(member_type, members[index], member_offset, rules))
      return false;
    first_free_offset = member_offset + get_explicit_size(member_type, members[index]);
    if (!rules.is_scalar && (member_type->is_struct() || member_type->is_array()))
      first_free_offset =
          align_offset(first_free_offset, get_alignment(member_type, members[index], rules));
  }
  return result->second = true;
}

bool TypeLayouts::has_cbuffer_offsets(const Type* type) {
  uint64_t end = 0;
  for (size_t index = 0; const MemberLayout& layout : member_layouts(type)) {
    const Type* member = type->element_type(index++);
    const uint64_t size = get_explicit_size(member, layout);
    const bool starts_row = member->component_count == 0 || improperly_straddles(end, size);
    if (layout.offset != align_offset(end, starts_row ? 16 : scalar_alignment(member)))
      return false;
    end = *layout.offset + size;
  }
  return true;
}

TypeLayouts::Rules TypeLayouts::get_rules(const LoweringPlan& plan, StorageClass storage,
                                          Type* pointee) {
  const std::optional<MemoryClass> memory_class = get_memory_class(storage, pointee);
  const bool is_uniform = memory_class == MemoryClass::kUniform;
  const bool is_cbuffer =
      plan.lowers(kCbufferLayout) && (is_uniform || memory_class == MemoryClass::kPush);
  if (!memory_class || memory_class == MemoryClass::kInterface ||
      !(is_cbuffer ||
        plan.lowers(storage == StorageClass::Workgroup ? kSharedScalarLayout : kScalarLayout)))
    return {.is_scalar = true};
  return {.is_extended = is_cbuffer || (is_uniform && plan.lowers(kStd430Uniform)),
          .is_relaxed = !plan.lowers(kRelaxedLayout),
          .is_cbuffer = is_cbuffer};
}

bool TypeLayouts::is_valid_pointee(const LoweringPlan& plan, StorageClass storage, Type* pointee) {
  const Rules rules = get_rules(plan, storage, pointee);
  if (storage != StorageClass::PhysicalStorageBuffer) pointee = strip_arrays(pointee);
  return rules.is_scalar || is_valid_member(pointee, {}, 0, rules);
}

Lowerings TypeLayouts::get_required_layouts(const Type* type, MemoryClass memory_class) {
  const bool is_uniform = memory_class == MemoryClass::kUniform;
  const auto is_valid = [&](Rules rules) { return is_valid_member(type, {}, 0, rules); };
  if (is_valid({.is_extended = is_uniform})) return 0;
  if (is_valid({.is_extended = is_uniform, .is_relaxed = true})) return kRelaxedLayout;
  if (is_uniform && is_valid({})) return kStd430Uniform;
  if (is_uniform && is_valid({.is_relaxed = true})) return kStd430Uniform | kRelaxedLayout;
  return memory_class == MemoryClass::kWorkgroup ? kSharedScalarLayout : kScalarLayout;
}

}  // namespace spvlower
