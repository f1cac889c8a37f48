#pragma once

#include <map>
#include <optional>

#include "ir/module.hpp"

namespace spvlower {

// A set of memory decorations.
enum Qualifier : uint8_t {
  kCoherent = 1 << 0,
  kVolatile = 1 << 1,
  kAliased = 1 << 2,
  kRestrict = 1 << 3,
  kNonWritable = 1 << 4,
  kNonReadable = 1 << 5,

  kVisibilityQualifiers = kCoherent | kVolatile,
  // Merged members have one of these if any member has it, and another if all members have it.
  kAnyMemberQualifiers = kVisibilityQualifiers | kAliased,
};
using Qualifiers = uint8_t;

// The decorations of the node itself, or of each member of a struct.
Qualifiers get_qualifiers(const Node& node);
std::vector<Qualifiers> get_member_qualifiers(const Type& structure);

Qualifiers merge_qualifiers(Qualifiers a, Qualifiers b);
void add_qualifiers(Module& module, Type& structure, uint32_t member, Qualifiers qualifiers);

// Caches the qualifiers of struct types.
class QualifierCache {
 public:
  Qualifiers get_member(const Type* structure, uint32_t member);
  // Coherent and Volatile, if a member at any depth of `type` has them.
  Qualifiers get_nested(Type* type);

 private:
  struct Entry {
    std::vector<Qualifiers> members;
    std::optional<Qualifiers> nested;
  };
  Entry& get_entry(const Type* structure);

  std::map<uint32_t, Entry> entries_;  // By type index.
};

}  // namespace spvlower
