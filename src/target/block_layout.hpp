#pragma once

#include <map>
#include <tuple>

#include "ir/type_layout.hpp"
#include "target/lowering_plan.hpp"

namespace spvlower {

// Vulkan's "Offset and Stride Assignment" rules. Results are memoized, so time is linear in the
// number of types. An array that a specialization constant sizes counts as empty.
class TypeLayouts {
 public:
  // The relaxations that this explicitly laid out type needs in this memory: none, kRelaxedLayout,
  // kStd430Uniform, both of them, kScalarLayout, or kSharedScalarLayout. A lowering must rewrite
  // the type if the plan lowers any of them.
  Lowerings get_required_layouts(const Type* type, MemoryClass memory_class);

  // The offset of the end of the last member.
  uint64_t get_explicit_size(const Type* type, const MemberLayout& member = {});

  struct Extent {
    uint64_t size;
    uint32_t alignment;
  };
  // In shared memory, where the implementation uses at most the std430 layout.
  Extent get_implicit_extent(const Type* type);

  struct Rules {
    bool is_extended = false;  // Arrays, structs and matrices are aligned to 16 bytes.
    bool is_relaxed = false;   // Vectors are aligned as their components.
    bool is_scalar = false;
    bool is_cbuffer = false;  // Strides and nested offsets are the ones that HLSL computes.

    auto operator<=>(const Rules&) const = default;
  };
  // What the output's blocks must satisfy in this memory; the scalar rules without a layout.
  static Rules get_rules(const LoweringPlan& plan, StorageClass storage, Type* pointee);
  // Whether a variable or an address with this pointee satisfies them.
  bool is_valid_pointee(const LoweringPlan& plan, StorageClass storage, Type* pointee);

  uint32_t get_alignment(const Type* type, const MemberLayout& member, Rules rules);
  // `offset` is from the start of the block.
  bool is_valid_member(const Type* type, const MemberLayout& member, uint64_t offset, Rules rules);

 private:
  bool has_cbuffer_offsets(const Type* type);
  bool is_valid_struct(const Type* type, uint64_t offset, Rules rules);

  std::map<const Type*, uint64_t> struct_sizes_;
  std::map<const Type*, Extent> implicit_extents_;
  std::map<std::pair<const Type*, Rules>, uint32_t> struct_alignments_;
  std::map<std::tuple<const Type*, uint64_t, Rules>, bool> struct_validity_;
};

constexpr uint64_t align_offset(uint64_t offset, uint64_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

}  // namespace spvlower
