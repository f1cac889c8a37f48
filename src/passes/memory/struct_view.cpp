#include <bit>
#include <numeric>

#include "passes/memory/type_view.hpp"
#include "support/error.hpp"

// Members that share a word form a group. A group with a lowered type becomes one segment of
// words, unless it is a single word-aligned struct or array, which gets a view of its own.
namespace spvlower {

ViewBuilder::StructBuilder::StructBuilder(ViewBuilder& views, Type* type,
                                          const Placement& placement)
    : views_(views),
      module_(views.module_),
      layout_(views.get_layout(placement.options.has_explicit_layout)),
      type_(type),
      placement_(placement),
      max_alignment_(views.limit_alignment(type, placement)) {}

TypeView ViewBuilder::StructBuilder::build() {
  view_.members.resize(type_->operand_count);
  std::vector<uint32_t> order(type_->operand_count);
  std::ranges::iota(order, 0U);
  std::ranges::stable_sort(
      order, {}, [&](uint32_t member) { return layout_.get_member(type_, member).offset; });
  for (size_t first = 0, end = 1; first < order.size(); first = end++) {
    while (end < order.size() && shares_word(order[end - 1], order[end])) ++end;
    add_group(std::span(order).subspan(first, end - first),
              end < order.size() ? layout_.get_offset(type_, order[end]) : nullptr);
  }
  if (placement_.is_nested && layout_.is_explicit()) add_padding();
  view_.type = make_type();
  return std::move(view_);
}

Value ViewBuilder::StructBuilder::get_end(uint32_t member) {
  return layout_.compute(
      Op::IAdd, layout_.get_size(type_->operand_type(member), layout_.get_member(type_, member)),
      layout_.get_offset(type_, member));
}

bool ViewBuilder::StructBuilder::shares_word(uint32_t previous, uint32_t next) {
  Value offset = layout_.get_offset(type_, next);
  if (is_word_aligned(offset)) return false;
  if (!offset->has(kKnown)) return true;
  if ((type_->operand_type(previous)->type_flags & (kHasNarrow | kHasOpaque)) == 0) return false;
  Value end = get_end(previous);
  return !end->has(kKnown) || end->constant_value() > (offset->constant_value() & ~3U);
}

ViewBuilder::Placement ViewBuilder::StructBuilder::get_placement(uint32_t member, Value start,
                                                                 Value next_offset) {
  Placement placement = placement_;
  placement.is_nested = true;
  placement.stride = 0;
  if (!layout_.is_explicit()) return placement;
  const auto offset = static_cast<uint32_t>(start->constant_value());
  placement.residues = std::rotl(placement.residues, static_cast<int>(offset % 32));
  placement.alignment = 1U << std::countr_zero(max_alignment_ | offset);
  if (next_offset != nullptr) {
    placement.max_size = (static_cast<uint32_t>(next_offset->constant_value()) & ~3U) - offset;
  } else if (placement.max_size != ~0U) {
    placement.max_size -= offset;
  }
  placement.is_read_only |= (views_.qualifiers_.get_member(type_, member) & kNonWritable) != 0;
  placement.matrix_stride = layout_.get_member(type_, member).matrix_stride;
  placement.is_row_major = layout_.get_member(type_, member).row_major;
  return placement;
}

bool ViewBuilder::StructBuilder::needs_rewriting(uint32_t member, Value next_offset) {
  const ViewOptions& options = placement_.options;
  Type* type = type_->operand_type(member);
  if ((type->type_flags & options.lowered_types) != 0) return true;
  if (options.has_emulated_atomics && (views_.atomic_members_.contains({type_->index, member}) ||
                                       views_.contains_atomic_member(type)))
    return true;
  if (options.rules.is_scalar) return false;
  Placement placement = get_placement(member, layout_.get_offset(type_, member), next_offset);
  if (next_offset != nullptr) {
    placement.max_size = static_cast<uint32_t>(next_offset->constant_value()) -
                         *layout_.get_member(type_, member).offset;
  }
  return !views_.is_valid_placement(type, placement) ||
         views_.layouts_.get_alignment(type, placement.get_member_layout(), options.rules) >
             max_alignment_;
}

void ViewBuilder::StructBuilder::add_group(std::span<const uint32_t> group, Value next_offset) {
  bool is_rewritten = false;
  for (size_t index = 0; index < group.size() && !is_rewritten; ++index) {
    is_rewritten = needs_rewriting(group[index], index + 1 < group.size()
                                                     ? layout_.get_offset(type_, group[index + 1])
                                                     : next_offset);
  }
  Value offset = layout_.get_offset(type_, group[0]);
  if (!is_rewritten) {
    for (const uint32_t member : group) {
      view_.members[member].index = static_cast<uint32_t>(members_.size());
      members_.push_back(
          {type_->operand_type(member), layout_.get_offset(type_, member), member, true, 0});
    }
  } else if (group.size() == 1 && is_word_aligned(offset) &&
             views_.keeps_structure(type_->operand_type(group[0]),
                                    get_placement(group[0], offset, next_offset))) {
    add_structured_member(group[0], next_offset);
  } else {
    add_segment(group, next_offset);
  }
}

void ViewBuilder::StructBuilder::add_structured_member(uint32_t member, Value next_offset) {
  Type* type = type_->operand_type(member);
  Value offset = layout_.get_offset(type_, member);
  const TypeView* view = views_.get_view(type, get_placement(member, offset, next_offset));
  view_.members[member] = {.index = static_cast<uint32_t>(members_.size()), .view = view};

  Qualifiers qualifiers = views_.qualifiers_.get_member(type_, member);
  const TypeView* innermost = view;
  while (innermost->element != nullptr) innermost = innermost->element;
  if (innermost->segment != nullptr) qualifiers |= views_.qualifiers_.get_nested(type);
  if ((type->type_flags & kHasNarrow) != 0) qualifiers &= static_cast<Qualifiers>(~kNonReadable);
  members_.push_back({view->type, offset, member, false, qualifiers});
}

void ViewBuilder::StructBuilder::add_segment(std::span<const uint32_t> group, Value next_offset) {
  Value start = layout_.get_offset(type_, group.front());
  if (!is_word_aligned(start)) start = layout_.compute(Op::BitwiseAnd, start, ~3U);
  Placement placement = get_placement(group.front(), start, next_offset);
  SegmentContents contents;
  Qualifiers qualifiers = views_.qualifiers_.get_member(type_, group.front());
  for (const uint32_t member : group) {
    Type* type = type_->operand_type(member);
    const Placement member_placement = get_placement(member, start, next_offset);
    add_contents(contents, type, member_placement);
    placement.is_read_only &= member_placement.is_read_only;
    qualifiers = merge_qualifiers(qualifiers, views_.qualifiers_.get_member(type_, member)) |
                 views_.qualifiers_.get_nested(type);
  }
  // A partial store is an atomic, which reads.
  if ((contents.type_flags & kHasNarrow) != 0) qualifiers &= static_cast<Qualifiers>(~kNonReadable);
  if (!ends_in_runtime_array(type_->operand_type(group.back())))
    contents.size = layout_.compute(Op::ISub, get_end(group.back()), start);

  SegmentMembers words;
  WordSegment& segment = views_.make_segment(contents, placement, words);
  segment.first_member = static_cast<uint32_t>(members_.size());
  segments_.push_back(&segment);
  for (const auto& [type, offset] : words) {
    members_.push_back({type, layout_.compute(Op::IAdd, start, offset),
                        offset == 0 ? group.front() : kWhole, false, qualifiers});
  }
  for (const uint32_t member : group) {
    view_.members[member] = {
        .segment = &segment,
        .offset = layout_.compute(Op::ISub, layout_.get_offset(type_, member), start)};
  }
}

// Source languages derive the offsets and the size of a nested struct from its members' alignments.
// Words are less aligned than what they replace, so the gaps need members of their own.
void ViewBuilder::StructBuilder::add_padding() {
  constexpr uint32_t kMaxGap = 32;
  const TypeLayouts::Rules rules{.is_extended = placement_.is_uniform_block};
  std::vector<Member> padded;
  std::vector<uint32_t> new_indexes;
  uint64_t end = 0;
  uint32_t struct_alignment = rules.is_extended ? 16 : 1;
  const auto pad_to = [&](uint64_t offset, uint32_t alignment) {
    if (align_offset(end, alignment) >= offset || offset - end > kMaxGap) return;
    for (end = align_offset(end, 4); end + 4 <= offset; end += 4)
      padded.push_back(
          {module_.uint_type(), module_.u32(static_cast<uint32_t>(end)), kWhole, false, 0});
  };
  for (const Member& member : members_) {
    const MemberLayout layout =
        member.is_unchanged ? layout_.get_member(type_, member.source) : MemberLayout{};
    const uint32_t alignment = views_.layouts_.get_alignment(member.type, layout, rules);
    if (!padded.empty()) pad_to(member.offset->constant_value(), alignment);
    new_indexes.push_back(static_cast<uint32_t>(padded.size()));
    padded.push_back(member);
    struct_alignment = std::max(struct_alignment, alignment);
    // Nothing may be added after an array of unknown length.
    end = (member.type->type_flags & kHasUnsized) != 0
              ? ~0U
              : align_offset(member.offset->constant_value() +
                                 views_.layouts_.get_explicit_size(member.type, layout),
                             member.type->component_count != 0 ? 1 : alignment);
  }
  pad_to(placement_.stride, struct_alignment);
  for (MemberView& member : view_.members) member.index = new_indexes[member.index];
  for (WordSegment* segment : segments_) segment->first_member = new_indexes[segment->first_member];
  members_ = std::move(padded);
}

Type* ViewBuilder::StructBuilder::make_type() {
  if (members_.size() > kMaxStructMembers) {
    fail(ErrorCode::kCannotLower, "a rewritten struct has ", members_.size(),
         " members; the limit is ", kMaxStructMembers);
  }
  Values types;
  std::vector<uint32_t> new_indexes(type_->operand_count, kWhole);
  for (const Member& member : members_) {
    if (member.source != kWhole) new_indexes[member.source] = static_cast<uint32_t>(types.size());
    types.push_back(member.type);
  }
  Type* type = module_.unique_type(Op::TypeStruct, types);
  for (uint32_t index = 0; index < members_.size(); ++index) {
    const Member& member = members_[index];
    if (member.is_unchanged || !layout_.is_explicit()) continue;
    module_.decorate(*type, Decoration::Offset,
                     {static_cast<uint32_t>(member.offset->constant_value())}, index);
    add_qualifiers(module_, *type, index, member.qualifiers);
  }
  for (const Annotation* annotation = type_->annotations; annotation != nullptr;
       annotation = annotation->next) {
    Annotation copy = *annotation;
    if (annotation->member != kWhole) {
      copy.member = new_indexes[annotation->member];
      if (copy.member == kWhole || !(copy.is_name() || members_[copy.member].is_unchanged))
        continue;
    }
    module_.add_annotation(*type, copy);
  }
  return type;
}

}  // namespace spvlower
