#include "passes/memory/type_view.hpp"

#include <bit>

#include "support/error.hpp"

namespace spvlower {
namespace {

constexpr uint32_t kMaxFilledStride = 128;  // The size of the largest matrix.

}  // namespace

const TypeView& ViewBuilder::get_variable_view(Type* type, const ViewOptions& options) {
  if (options.has_explicit_layout && type->is_array()) {
    const TypeView& element = get_variable_view(type->element, options);
    Values operands(type->operands());
    operands[0] = element.type;
    return descriptor_array_views_.emplace_back(
        TypeView{.type = module_.type(type->op, operands), .element = &element, .members = {}});
  }
  if (options.has_explicit_layout && !type->is_struct())
    malformed("a buffer has type ", get_display_name(type->op), "; expected OpTypeStruct");
  Placement placement{.options = options};
  placement.is_uniform_block = options.storage == StorageClass::Uniform &&
                               type->find_decoration(Decoration::BufferBlock) == nullptr;
  placement.is_read_only = placement.is_uniform_block || (options.qualifiers & kNonWritable) != 0 ||
                           options.storage == StorageClass::PushConstant ||
                           options.storage == StorageClass::ShaderRecordBufferKHR;
  return *get_view(type, placement);
}

const TypeView* ViewBuilder::get_view(Type* type, const Placement& placement) {
  const auto [entry, is_new] = views_.try_emplace({type->index, placement});
  TypeView& view = entry->second;
  if (!is_new) return &view;
  module_.spend(kStepsPerNode + type->operand_count);
  view = placement.options.is_flat           ? make_flat_view(type, placement)
         : !keeps_structure(type, placement) ? make_word_view(type, placement)
         : type->is_array()                  ? make_array_view(type, placement)
                                             : StructBuilder(*this, type, placement).build();
  return &view;
}

// No member may follow a struct or an array before the next multiple of its alignment.
uint32_t ViewBuilder::limit_alignment(const Type* type, const Placement& placement) {
  if (placement.options.rules.is_scalar) return placement.alignment;
  const uint64_t size = layouts_.get_explicit_size(type, placement.get_member_layout());
  uint32_t alignment = placement.alignment;
  while (alignment > 4 && align_offset(size, alignment) > placement.max_size) alignment /= 2;
  return alignment;
}

bool ViewBuilder::keeps_structure(Type* type, const Placement& placement) {
  const ViewOptions& options = placement.options;
  if (!type->is_struct() &&
      !(type->is_array() &&
        is_word_aligned(get_layout(options.has_explicit_layout).get_stride(type))))
    return false;
  if (options.rules.is_cbuffer && placement.is_nested) {
    // HLSL computes nested offsets from the types, and those change.
    return type->is_array() && type->element->component_count != 0 && type->stride == 16 &&
           limit_alignment(type, placement) >= 16;
  }
  return !options.rules.is_extended ||
         (type->stride % 16 == 0 && limit_alignment(type, placement) >= 16);
}

// Whether the type can stay as it is, without making its container too aligned.
bool ViewBuilder::is_valid_placement(const Type* type, const Placement& placement) {
  const TypeLayouts::Rules rules = placement.options.rules;
  if (rules.is_scalar) return true;
  const MemberLayout member = placement.get_member_layout();
  for (uint32_t rest = placement.residues; rest != 0; rest &= rest - 1) {
    if (!layouts_.is_valid_member(type, member, static_cast<uint32_t>(std::countr_zero(rest)),
                                  rules))
      return false;
  }
  return type->component_count != 0 ||
         align_offset(layouts_.get_explicit_size(type, member),
                      layouts_.get_alignment(type, member, rules)) <= placement.max_size;
}

bool ViewBuilder::contains_atomic_member(Type* type) {
  type = strip_arrays(type);
  if (!type->is_struct()) return false;
  const auto [entry, is_new] = contains_atomic_member_.try_emplace(type->index);
  for (uint32_t member = 0; is_new && member < type->operand_count; ++member) {
    entry->second |= atomic_members_.contains({type->index, member}) ||
                     contains_atomic_member(type->operand_type(member));
  }
  return entry->second;
}

// The array keeps its length and stride, so indexes, bounds and OpArrayLength are unchanged.
TypeView ViewBuilder::make_array_view(Type* array, const Placement& placement) {
  Placement element_placement = placement;
  element_placement.is_nested = true;
  const uint32_t stride = placement.options.has_explicit_layout ? array->stride : 0;
  if (stride != 0) {
    const uint32_t length = array->element_count();
    for (uint32_t index = 1; index < std::min(length != 0 ? length : 8, 8U); ++index)
      element_placement.residues |=
          std::rotl(element_placement.residues, static_cast<int>(stride % 32));
    element_placement.alignment = 1U
                                  << std::countr_zero(limit_alignment(array, placement) | stride);
    // The next member may start within the last element's stride.
    const uint64_t last_offset = uint64_t{stride} * (std::max(length, 1U) - 1);
    element_placement.max_size = static_cast<uint32_t>(std::min<uint64_t>(
        stride, placement.max_size > last_offset ? placement.max_size - last_offset : stride));
    element_placement.stride = element_placement.max_size == stride ? stride : 0;
  }
  const TypeView* element = get_view(array->element, element_placement);
  Values operands(array->operands());
  operands[0] = element->type;
  return {.type = module_.type(array->op, operands, stride), .element = element, .members = {}};
}

TypeView ViewBuilder::make_word_view(Type* type, const Placement& placement) {
  SegmentContents contents;
  // Source languages cannot declare a stride, other than std140's, that differs from the size.
  const bool fills_stride = placement.stride != 0 && !placement.is_uniform_block &&
                            !placement.options.rules.is_extended &&
                            placement.stride <= kMaxFilledStride;
  contents.size = fills_stride ? module_.u32(placement.stride)
                               : get_layout(placement.options.has_explicit_layout)
                                     .get_size(type, placement.get_member_layout());
  add_contents(contents, type, placement);
  SegmentMembers members;
  WordSegment& segment = make_segment(contents, placement, members);
  if (members.size() == 1) return {.type = members[0].first, .members = {}, .segment = &segment};
  segment.first_member = 0;
  Values types;
  for (const auto& [member_type, offset] : members) types.push_back(member_type);
  Type* wrapper = module_.unique_type(Op::TypeStruct, types);
  for (uint32_t member = 0; member < members.size(); ++member)
    module_.decorate(*wrapper, Decoration::Offset, {members[member].second}, member);
  return {.type = wrapper, .members = {}, .segment = &segment};
}

TypeView ViewBuilder::make_flat_view(Type* type, const Placement& placement) {
  const ViewOptions& options = placement.options;
  MemoryLayout& layout = get_layout(options.has_explicit_layout);
  WordSegment& segment = segments_.emplace_back();
  Value size = layout.get_size(type);
  if (!options.has_explicit_layout)
    return {.type = make_word_array(1, size, false), .members = {}, .segment = &segment};

  Qualifiers qualifiers = type->operand_count == 0 ? 0 : qualifiers_.get_member(type, 0);
  uint32_t first_offset = ~0U;
  for (uint32_t member = 0; member < type->operand_count; ++member) {
    qualifiers = merge_qualifiers(qualifiers, qualifiers_.get_member(type, member));
    first_offset = std::min(first_offset, *layout.get_member(type, member).offset);
  }
  qualifiers |= qualifiers_.get_nested(type) | (options.qualifiers & kVisibilityQualifiers);

  segment.first_member = 0;
  segment.component_count = placement.is_uniform_block || options.rules.is_extended ? 4 : 1;
  // A stage's push-constant range may start at its first member.
  if (options.storage == StorageClass::PushConstant && type->operand_count != 0)
    segment.start_offset = first_offset & ~(4 * segment.component_count - 1);
  const bool is_storage_buffer =
      options.storage == StorageClass::StorageBuffer ||
      (options.storage == StorageClass::Uniform && !placement.is_uniform_block);
  const bool is_unsized =
      ends_in_runtime_array(type) || (is_storage_buffer && options.is_reinterpreted);
  size = is_unsized ? nullptr : layout.compute(Op::ISub, size, segment.start_offset);
  Type* block =
      module_.unique_type(Op::TypeStruct, {make_word_array(segment.component_count, size, true)});
  module_.decorate(*block, Decoration::Offset, {segment.start_offset}, 0);
  add_qualifiers(module_, *block, 0, qualifiers & static_cast<Qualifiers>(~kNonReadable));
  module_.copy_annotations(
      *type, *block, [](const Annotation& annotation) { return annotation.member == kWhole; });
  return {.type = block, .members = {}, .segment = &segment};
}

}  // namespace spvlower
