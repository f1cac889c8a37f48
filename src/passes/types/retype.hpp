#pragma once

#include "passes/types/type_mapping.hpp"
#include "rewrite/builder.hpp"

namespace spvlower {

// A mapping of types, with the conversions of values that it requires.
class Retyping : public TypeMapping {
 public:
  using TypeMapping::TypeMapping;

  // Between a scalar or vector in memory and its value, where their types differ.
  virtual Value convert_from_memory(Builder& builder, Value loaded, Type* value_type) = 0;
  virtual Value convert_to_memory(Builder& builder, Value value, Type* memory_type) = 0;

  // A scalar constant whose type changes.
  virtual Value map_scalar(Value constant, Type* type) = 0;
};

// Changes the type of everything in the module according to `mapping`. Rejects an instruction
// that would not be valid with its new types.
void retype(Context& context, Retyping& mapping);

}  // namespace spvlower
