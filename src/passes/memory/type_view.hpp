#pragma once

#include <deque>
#include <set>

#include "passes/memory/memory_layout.hpp"
#include "passes/memory/qualifiers.hpp"
#include "target/block_layout.hpp"

// A view is the type that replaces a type in memory, with the mapping from old to new members.
// Members with no lowered type are unchanged, and so are word-aligned arrays and structs around
// lowered types. Only the remainder becomes words.
namespace spvlower {

// Consecutive words, in units of `component_count`: an array of units, or a struct member for each.
struct WordSegment {
  uint32_t first_member = kWhole;  // kWhole if the segment is the viewed object itself.
  uint32_t member_count = 1;
  uint32_t component_count = 1;
  bool is_array = true;
  uint32_t start_offset = 0;  // Of the words of a flat view within their block.
  // Where an array must be aligned to 16 bytes, the words before and after it are scalar members.
  uint32_t head_count = 0;
  uint32_t array_word_count = 0;  // Only set if there is a tail.
  uint32_t tail_count = 0;
};

struct TypeView;

struct MemberView {
  uint32_t index = 0;                    // In the new struct, unless `segment` is set.
  const TypeView* view = nullptr;        // Null if the member is unchanged or in a segment.
  const WordSegment* segment = nullptr;  // The words that contain the member.
  Value offset = nullptr;                // In bytes, within `segment`.
};

// Exactly one of `element`, `members` and `segment` is set.
struct TypeView {
  Type* type = nullptr;
  const TypeView* element = nullptr;
  std::vector<MemberView> members;  // By old index.
  const WordSegment* segment = nullptr;
};

// Struct type indexes and member indexes.
using MemberSet = std::set<std::pair<uint32_t, uint32_t>>;

struct ViewOptions {
  StorageClass storage{};
  TypeFlags lowered_types = 0;
  bool has_explicit_layout = true;
  // A single array of words, which any byte offset can address.
  bool is_flat = false;
  // Accesses may lie past the declared type, so a flat storage buffer is a runtime array.
  bool is_reinterpreted = false;
  // It has emulated atomics, whose struct members become words whatever their type.
  bool has_emulated_atomics = false;
  Qualifiers qualifiers = 0;  // Of the variable or of pointers to it.
  TypeLayouts::Rules rules{.is_scalar = true};

  auto operator<=>(const ViewOptions&) const = default;
};

class ViewBuilder {
 public:
  ViewBuilder(Module& module, const MemberSet& atomic_members)
      : module_(module),
        atomic_members_(atomic_members),
        explicit_layout_(module, true),
        packed_layout_(module, false) {}

  // The view of a variable's type, which may be an array of descriptors.
  const TypeView& get_variable_view(Type* type, const ViewOptions& options);

  MemoryLayout& get_layout(bool is_explicit) {
    return is_explicit ? explicit_layout_ : packed_layout_;
  }
  QualifierCache& get_qualifier_cache() { return qualifiers_; }

 private:
  // Where an object lies in its variable.
  struct Placement {
    ViewOptions options;
    bool is_uniform_block = false;
    bool is_read_only = false;
    bool is_nested = false;
    uint32_t residues = 1;    // Bit n is set if the object may start at offset n modulo 32.
    uint32_t alignment = 32;  // The most that the new type may require, in bytes.
    uint32_t stride = 0;      // Of an array element, if the view may fill it.
    uint32_t max_size = ~0U;  // Bytes up to the next member or element.
    uint32_t matrix_stride = 0;
    bool is_row_major = false;

    MemberLayout get_member_layout() const { return {{}, matrix_stride, is_row_major}; }

    auto operator<=>(const Placement&) const = default;
  };
  // What the members of a segment have in common.
  struct SegmentContents {
    Value size = nullptr;  // Null if it ends in a runtime array.
    TypeFlags type_flags = 0;
    uint32_t base_alignment = 1;  // The largest among the members.
    bool has_aggregate = false;
  };
  // The members that a segment consists of, with their offsets from its start.
  using SegmentMembers = std::vector<std::pair<Type*, uint32_t>>;
  class StructBuilder;

  const TypeView* get_view(Type* type, const Placement& placement);
  TypeView make_array_view(Type* array, const Placement& placement);
  TypeView make_word_view(Type* type, const Placement& placement);
  TypeView make_flat_view(Type* type, const Placement& placement);
  uint32_t limit_alignment(const Type* type, const Placement& placement);
  bool keeps_structure(Type* type, const Placement& placement);
  bool is_valid_placement(const Type* type, const Placement& placement);
  bool contains_atomic_member(Type* type);
  static void add_contents(SegmentContents& contents, const Type* type, const Placement& placement);
  WordSegment& make_segment(const SegmentContents& contents, const Placement& placement,
                            SegmentMembers& members);
  void add_aligned_array(WordSegment& segment, Value size, const Placement& placement,
                         SegmentMembers& members);
  Type* make_word_array(uint32_t component_count, Value size, bool has_explicit_layout);

  Module& module_;
  const MemberSet& atomic_members_;
  std::map<uint32_t, bool> contains_atomic_member_;  // By type index.
  TypeLayouts layouts_;
  MemoryLayout explicit_layout_;
  MemoryLayout packed_layout_;
  QualifierCache qualifiers_;
  std::map<std::pair<uint32_t, Placement>, TypeView> views_;  // By type index.
  std::deque<TypeView> descriptor_array_views_;
  std::deque<WordSegment> segments_;
};

// Builds the view of one struct.
class ViewBuilder::StructBuilder {
 public:
  StructBuilder(ViewBuilder& views, Type* type, const Placement& placement);

  TypeView build();

 private:
  // A member of the new struct.
  struct Member {
    Type* type;
    Value offset;
    uint32_t source;  // The old member whose name it takes, or kWhole.
    bool is_unchanged;
    Qualifiers qualifiers;
  };

  bool shares_word(uint32_t previous, uint32_t next);
  Value get_end(uint32_t member);
  Placement get_placement(uint32_t member, Value start, Value next_offset);
  bool needs_rewriting(uint32_t member, Value next_offset);
  void add_group(std::span<const uint32_t> group, Value next_offset);
  void add_structured_member(uint32_t member, Value next_offset);
  void add_segment(std::span<const uint32_t> group, Value next_offset);
  void add_padding();
  Type* make_type();

  ViewBuilder& views_;
  Module& module_;
  MemoryLayout& layout_;
  Type* type_;
  const Placement& placement_;
  uint32_t max_alignment_;
  TypeView view_;
  std::vector<Member> members_;
  std::vector<WordSegment*> segments_;
};

}  // namespace spvlower
