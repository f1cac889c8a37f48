#pragma once

#include <map>

#include "ir/module.hpp"

namespace spvlower {

// SPIR-V lets variables that are not Aliased be assumed distinct, but GLSL front ends never write
// that decoration. So two buffers are distinct here only if one is also NonWritable or Restrict.
class AliasAnalysis {
 public:
  bool may_alias(const Node* first_pointer, const Node* second_pointer);

 private:
  struct Variable {
    bool is_aliased = false;
    bool is_isolated = false;
    uint64_t binding = 0;  // Descriptor set and binding.
  };
  const Variable& describe_variable(const Node& variable);

  std::map<uint32_t, Variable> variables_;  // By node index.
};

// The variable that a pointer derives from by a few access chains; else another pointer on the way.
const Node* find_pointer_base(const Node* pointer);

}  // namespace spvlower
