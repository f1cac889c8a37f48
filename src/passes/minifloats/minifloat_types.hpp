#pragma once

#include <map>
#include <optional>

#include "emulate/float/minifloat.hpp"

namespace spvlower {

// Maps the types and constants that contain a lowered minifloat. A struct is changed in place, so
// that no cycle of pointer types has to be rebuilt.
class MinifloatTypes {
 public:
  // `lowered_types` is kHasOpaque16, kHasOpaque8 or both.
  MinifloatTypes(Module& module, TypeFlags lowered_types)
      : module_(module), lowered_types_(lowered_types) {}

  // Of a lowered scalar, or a vector of at most four components.
  std::optional<MinifloatFormat> find_format(const Type* type) const;

  // `user` is named in the error if the type has no mapping.
  Type* map_type(Type* type, const Node& user);
  // Maps a type or an interned constant, and resolves any other operand.
  Value map_operand(Value operand, const Node& user);
  // Maps the structs behind addresses, which map_type() defers.
  void map_deferred_structs();

 private:
  Type* remap_type(Type* type, const Node& user);
  void add_integer_flags(Type& type) const;

  Module& module_;
  TypeFlags lowered_types_;
  std::map<const Type*, Type*> mapped_;
  std::vector<std::pair<Type*, const Node*>> deferred_;
};

}  // namespace spvlower
