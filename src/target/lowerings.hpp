#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>

namespace spvlower {

namespace lowering_index {
enum : size_t {
#define LOWERING(identifier, ...) identifier,
#define FAMILY(...)
#include "target/lowerings.def"
#undef LOWERING
#undef FAMILY
  kCount
};
}  // namespace lowering_index

// A set of the rows of lowerings.def.
using Lowerings = std::bitset<lowering_index::kCount>;

constexpr Lowerings make_lowering_range(size_t first_index, size_t last_index) {
  return ~Lowerings() >> (lowering_index::kCount - 1 - last_index + first_index) << first_index;
}

#define FAMILY(identifier, name, description, first, last) \
  inline constexpr Lowerings identifier =                  \
      make_lowering_range(lowering_index::first, lowering_index::last);
#define LOWERING(identifier, ...) FAMILY(identifier, , , identifier, identifier)
#include "target/lowerings.def"
#undef LOWERING
#undef FAMILY

inline constexpr Lowerings kTypeFeatures = kInt64 | kFloat64 | kInt16 | kInt8 | kFloat16;
inline constexpr Lowerings kNarrowStorage = kStorage16 | kStorage8;
inline constexpr Lowerings kFeatures = kTypeFeatures | kNarrowStorage;
inline constexpr Lowerings kInt64Classes =
    make_lowering_range(lowering_index::kIMul64, lowering_index::kPhi64);
inline constexpr Lowerings kAnyVec3 =
    make_lowering_range(lowering_index::kVec3Function, lowering_index::kVec3Push);
// The classes that get_operation_class recognizes, and vec3.
inline constexpr Lowerings kOperationClasses =
    make_lowering_range(lowering_index::kIMul64, lowering_index::kVec3Push);
inline constexpr Lowerings kSpirvVersions =
    make_lowering_range(lowering_index::kSpirv11, lowering_index::kSpirv16);
inline constexpr Lowerings kBlockLayouts =
    kScalarLayout | kRelaxedLayout | kStd430Uniform | kSharedScalarLayout | kCbufferLayout;

struct LoweringInfo {
  Lowerings members;  // Several for a family.
  const char* name;
  const char* description;
  const char* vulkan_feature = nullptr;  // Or several alternatives, separated by spaces.
};

// Every lowering and family.
inline constexpr std::array kLoweringTable{
#define LOWERING(...) LoweringInfo{__VA_ARGS__},
#define FAMILY(identifier, name, description, ...) LoweringInfo{identifier, name, description},
#include "target/lowerings.def"
#undef LOWERING
#undef FAMILY
};

// The name of the first member of a set that is not empty.
constexpr const char* get_lowering_name(Lowerings set) {
  return std::ranges::find_if(kLoweringTable,
                              [&](const LoweringInfo& info) {
                                return (info.members & set).any() && (info.members & ~set).none();
                              })
      ->name;
}

// What each bit of the C API's spvlower_set stands for.
inline constexpr uint32_t kPublicBitCount = 50;
inline constexpr auto kPublicBits = [] {
  std::array<Lowerings, kPublicBitCount> bits{kInt64,   kFloat64,   kInt16,   kInt8,
                                              kFloat16, kStorage16, kStorage8};
  for (size_t bit = 7; bit < bits.size(); ++bit) bits[bit] = kIMul64 << (bit - 7);
  return bits;
}();
static_assert(kPublicBits.back() == kVec3Push, "a row was inserted among those that have bits");

constexpr Lowerings convert_from_public_set(uint64_t public_set) {
  Lowerings set;
  for (size_t bit = 0; bit < kPublicBitCount; ++bit) {
    if ((public_set >> bit & 1) != 0) set |= kPublicBits[bit];
  }
  return set;
}

// A bit is set if `set` has any of its lowerings.
constexpr uint64_t convert_to_public_set(Lowerings set) {
  uint64_t public_set = 0;
  for (size_t bit = 0; bit < kPublicBitCount; ++bit) {
    if ((set & kPublicBits[bit]).any()) public_set |= uint64_t{1} << bit;
  }
  return public_set;
}

}  // namespace spvlower
