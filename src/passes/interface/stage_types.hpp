#pragma once

#include <unordered_map>

#include "passes/types/type_mapping.hpp"

namespace spvlower {

inline constexpr uint32_t kWordsPerLocation = 4;

// How a type occupies locations and a transform feedback buffer, before it is lowered.
struct StageLayout {
  uint64_t location_count = 0;  // Saturates; 0 if an array length is a specialization constant.
  uint64_t word_count = 0;      // In a transform feedback buffer, without trailing padding.
  // No single 32-bit type has the same components and transform feedback offsets.
  bool is_irregular = false;
  // Irregular, or has a 64-bit vector of four components outside any array. A variable of this
  // type becomes several.
  bool needs_split = false;
};

// The alignment in a transform feedback buffer, in words.
inline uint32_t get_feedback_alignment(const Type* type) {
  return (type->type_flags & kHasWide) != 0 ? 2 : 1;
}

enum class SplitPolicy : uint8_t { kOnlyIfNecessary, kAllAggregates };

// The 32-bit types of stage variables. A 64-bit value becomes its words, and a narrow one becomes
// a 32-bit number of its kind. Every result depends only on the old type and on `widened_types`, so
// that stages which are lowered separately still match.
class StageTypes : public TypeMapping {
 public:
  StageTypes(Module& module, TypeFlags widened_types, SplitPolicy policy)
      : TypeMapping(module, widened_types), policy_(policy) {}

  const StageLayout& get_layout(const Type* type);

 private:
  Type* remap(Type* type, MemoryKind memory_kind) override;
  MemoryKind get_memory_kind(StorageClass /*storage*/) const override { return kAsValue; }
  StageLayout compute_layout(const Type* type);

  SplitPolicy policy_;
  std::unordered_map<const Type*, StageLayout> layouts_;
};

}  // namespace spvlower
