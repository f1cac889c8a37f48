#pragma once

#include "emulate/matrix/fragment.hpp"
#include "ir/memory_operands.hpp"

namespace spvlower {

// The array that a matrix is loaded from or stored to. Its elements are scalars or vectors, whose
// type may differ from the matrix's component type.
struct MatrixMemory {
  Op chain_op = Op::AccessChain;
  Values chain_operands;  // Without the last one, which is `first_index`.
  Type* pointer_type = nullptr;
  uint8_t pointer_flags = 0;
  Value first_index = nullptr;
  Value stride = nullptr;  // In array elements.
  bool is_column_major = false;
  MemoryOperands access;
};

// The size of an integer or float type, opaque ones included.
inline uint32_t get_scalar_size(const Type* scalar) { return scalar->literal(0) / 8; }

inline Type* get_scalar_type(Type* type) {
  return type->op == Op::TypeVector ? type->element : type;
}

void emit_matrix_load(const Team& team, const MatrixMemory& memory, const Fragment& result);
void emit_matrix_store(const Team& team, const MatrixMemory& memory, const Fragment& source);

}  // namespace spvlower
