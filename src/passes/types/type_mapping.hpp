#pragma once

#include <map>

#include "ir/module.hpp"

namespace spvlower {

// Maps each type to its replacement, as a value and in memory. Composites keep the order of their
// elements, so every index stays valid.
class TypeMapping {
 public:
  // Memory where a type may differ from the type of its values; the subclass numbers the kinds.
  using MemoryKind = uint32_t;
  static constexpr MemoryKind kAsValue = 0;

  // Only types with one of `affected_types` in their reachable flags can change.
  TypeMapping(Module& module, TypeFlags affected_types)
      : module_(module), affected_types_(affected_types) {}
  virtual ~TypeMapping() = default;

  TypeFlags get_affected_types() const { return affected_types_; }
  bool may_change(TypeFlags reachable_type_flags) const {
    return (reachable_type_flags & affected_types_) != 0;
  }

  // Null if the type has to change but cannot.
  Type* map(Type* type, MemoryKind memory_kind = kAsValue);

 protected:
  virtual MemoryKind get_memory_kind(StorageClass storage) const = 0;
  // Called once for each type and memory kind. The default maps the elements of a composite,
  // pointer or function.
  virtual Type* remap(Type* type, MemoryKind memory_kind);

  // The struct, array or function type with mapped elements; `type` itself if none differs.
  Type* replace_elements(Type* type, bool keeps_layout, FunctionRef<Type*(uint32_t)> map_element);

  Module& module_;

 private:
  TypeFlags affected_types_;
  std::map<std::pair<uint32_t, MemoryKind>, Type*> mapped_;
};

}  // namespace spvlower
