#pragma once

#include "ir/node_map.hpp"
#include "passes/types/retype.hpp"

namespace spvlower {

// Retypes what needs no Builder: types, constants, variables and signatures.
class Declarations {
 public:
  Declarations(Module& module, Retyping& mapping) : module_(module), mapping_(mapping) {}

  // The error names `user` if the type has no mapping.
  Type* map_type(Type* type, const Node& user);
  Value map_operand(Value original, const Node& user);
  void retype_variable(Value& variable);
  void retype_signature(Function& function);

 private:
  Value convert_constant(Value constant, Type* type);
  Value convert_composite(Node& constant, Type* type);

  Module& module_;
  Retyping& mapping_;
  NodeMap<std::pair<Type*, Value>> constants_;
};

}  // namespace spvlower
