#pragma once

#include <optional>

#include "passes/memory/memory_address.hpp"

namespace spvlower {

// Pointers into flat views that are selected at run time. Each is encoded as a uvec3 of its root's
// id, descriptor index and byte offset, and an access tests the roots of its class in turn.
class VariablePointers {
 public:
  VariablePointers(Module& module, PointerClasses& classes, const NodeMap<MemoryRoot*>& roots)
      : module_(module), classes_(classes), roots_(roots) {}

  // Changes the types of the class's carriers. Its roots must have been replaced.
  void encode_class(const PointerClass& pointer_class);

  bool is_carrier(const Node& node) const { return carrier_classes_.get(&node) != nullptr; }
  // The type that an encoded pointer had; null for any other value.
  Type* get_original_type(const Node& value) const { return original_types_.get(&value); }

  MemoryAddress decode(Builder& builder, Value pointer) const;
  // Null for a pointer to a whole array of descriptors.
  Value encode(Builder& builder, const MemoryAddress& address) const;

  // Emits `access` for the kWords address in each root that a kVariable address may select, under
  // a condition. Returns the values of the access that ran, or `results` if none did.
  Values for_each_target(Builder& builder, const MemoryAddress& address, bool writes,
                         Values results, FunctionRef<Values(const MemoryAddress&)> access) const;

 private:
  struct AccessTarget {
    const MemoryRoot* root;
    // A constant index stays constant, as a dynamic one needs a device feature. Null if dynamic.
    Value descriptor_index;
  };

  void require_reachable_roots(const PointerClass& pointer_class) const;
  std::vector<AccessTarget> list_targets(const PointerClass& pointer_class) const;
  Type* get_encoded_type(Type* type);
  Value encode_constant(Value constant);

  Module& module_;
  PointerClasses& classes_;
  const NodeMap<MemoryRoot*>& roots_;
  NodeMap<const PointerClass*> carrier_classes_;
  NodeMap<Type*> original_types_;
  NodeMap<Type*> encoded_types_;
  std::map<uint32_t, std::vector<AccessTarget>>
      targets_;  // By the index of the class's first root.
};

}  // namespace spvlower
