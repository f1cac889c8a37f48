#pragma once

#include <map>

#include "ir/module.hpp"
#include "ir/type_layout.hpp"

namespace spvlower {

// Sizes and offsets in bytes, as constants or specialization-constant expressions. Without an
// explicit layout, members are packed at the alignment of their scalars.
class MemoryLayout {
 public:
  MemoryLayout(Module& module, bool is_explicit) : module_(module), is_explicit_(is_explicit) {}

  bool is_explicit() const { return is_explicit_; }

  // `member` describes the struct member that contains `type`. A runtime array has size 0.
  Value get_size(Type* type, const MemberLayout& member = {});
  Value get_stride(Type* array);
  Value get_offset(Type* structure, uint32_t member_index);
  const MemberLayout& get_member(Type* structure, uint32_t member_index);

  // `a op b`, folded where possible.
  Value compute(Op op, Value a, Value b);
  Value compute(Op op, Value a, uint32_t b) { return compute(op, a, module_.u32(b)); }
  Value compute_max(Value a, Value b);
  // The number of units of `unit_size` bytes that cover `size`; at least 1.
  Value count_units(Value size, uint32_t unit_size);

 private:
  struct StructLayout {
    std::vector<MemberLayout> members;
    std::vector<Value> offsets;
    Value size = nullptr;
  };

  StructLayout& get_struct_layout(Type* structure);
  Value get_struct_size(Type* structure);
  Value align_offset(Value offset, const Type* type);
  Value get_length(const Type* composite);

  Module& module_;
  bool is_explicit_;
  std::map<uint32_t, StructLayout> structs_;  // By type index.
};

// Returns `stride`, or reports that the module lacks the named decoration.
uint32_t require_stride(uint32_t stride, std::string_view decoration);

inline bool is_word_aligned(const Node* offset) { return (offset->possible_ones & 3) == 0; }

// Whether the type is a runtime array, or a struct whose last member ends in one.
bool ends_in_runtime_array(const Type* type);

}  // namespace spvlower
