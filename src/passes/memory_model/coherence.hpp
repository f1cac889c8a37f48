#pragma once

#include <set>

#include "ir/module.hpp"
#include "ir/node_map.hpp"

namespace spvlower {

// Expresses properties of single accesses as the decorations that the GLSL450 memory model has.
// It decorates more memory than necessary where a pointer's variable is unknown.
class CoherenceMarker {
 public:
  explicit CoherenceMarker(Module& module) : module_(module) {}

  // Decorates the variable behind a logical pointer or an image with Coherent or Volatile.
  void decorate_variable(Value pointer_or_image, Decoration decoration);

  // Decorates the memory behind a buffer device address, and returns the pointer to access it by.
  // Appends the instructions that compute that pointer to `code`.
  Value decorate_address(Value pointer, Decoration decoration, std::vector<Value>& code);

 private:
  Value find_declaration(Value value);
  void decorate_declaration(Node& declaration, Decoration decoration);
  void decorate_members(Type& type, Decoration decoration);

  Module& module_;
  NodeMap<Value> declarations_;
  NodeMap<Type*> wrapper_types_;
  std::set<std::pair<StorageClass, Decoration>> decorated_classes_;
  std::set<std::pair<uint32_t, Decoration>> decorated_structs_;
};

}  // namespace spvlower
