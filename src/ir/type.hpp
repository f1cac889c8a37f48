#pragma once

#include "ir/node.hpp"
#include "support/bits.hpp"

namespace spvlower {

// The kinds of type that a type contains. The numeric kinds have the values of their Feature.
enum TypeFlag : uint16_t {
  kHasInt64 = 1 << 0,
  kHasFloat64 = 1 << 1,
  kHasInt16 = 1 << 2,
  kHasInt8 = 1 << 3,
  kHasFloat16 = 1 << 4,
  kHasInt64Vector = 1 << 5,
  kHasFloat64Vector = 1 << 6,
  kHasVec3 = 1 << 7,
  kHasBool = 1 << 8,
  kHasHandle = 1 << 9,  // Images, logical pointers and the like, which cannot pass through a phi.
  kHasOpaque =
      1 << 10,  // Types that the IR does not model: cooperative matrices, bfloat16 and so on.
  kHasOpaque16 = 1 << 11,
  kHasOpaque8 = 1 << 12,
  kHasUnsized = 1 << 13,  // An array whose length is not a known constant.
  kHasWord = 1 << 14,
  kHasAddress = 1 << 15,

  kHasNarrow = kHasInt16 | kHasInt8 | kHasFloat16,
  kHasWide = kHasInt64 | kHasFloat64,
  kAllTypeFlags = 0xffff,
};
using TypeFlags = uint16_t;

enum class Scalar : uint8_t { kNone, kBool, kInt, kFloat };

// Types are interned, stride included, except that each struct is its own. Operands are SPIR-V's.
struct Type : Node {
  // Of scalars and vectors; kNone and zero for other types.
  Scalar scalar = Scalar::kNone;
  uint8_t width = 0;
  uint8_t component_count = 0;
  bool is_signed = false;

  TypeFlags type_flags = 0;
  TypeFlags reachable_type_flags = 0;  // `type_flags`, and those of every pointee.
  uint16_t depth = 0;
  uint32_t stride = 0;      // ArrayStride.
  uint32_t leaf_count = 1;  // Scalars and other leaves in a value; saturates.
  Type* element = nullptr;  // Of a vector, matrix or array; what a pointer points to.

  bool is_bool() const { return scalar == Scalar::kBool; }
  bool is_int() const { return scalar == Scalar::kInt; }
  bool is_float() const { return scalar == Scalar::kFloat; }
  bool is_scalar() const { return component_count == 1; }
  bool is_vector() const { return component_count > 1; }
  bool is_matrix() const { return op == Op::TypeMatrix; }
  bool is_array() const { return op == Op::TypeArray || op == Op::TypeRuntimeArray; }
  bool is_struct() const { return op == Op::TypeStruct; }
  bool is_pointer() const { return op == Op::TypePointer; }
  bool is_composite() const { return is_vector() || is_matrix() || is_array() || is_struct(); }
  bool is_address() const {
    return is_pointer() && storage() == StorageClass::PhysicalStorageBuffer;
  }

  uint64_t mask() const { return low_mask(width); }
  StorageClass storage() const { return static_cast<StorageClass>(literal(0)); }
  Type* component_type() { return is_vector() ? element : this; }
  Type* operand_type(size_t index) const { return static_cast<Type*>(operand(index)); }

  // Of a composite; 0 if the length is not a known constant.
  uint32_t element_count() const {
    if (is_struct()) return operand_count;
    if (op == Op::TypeArray) return operand(1)->has(kKnown) ? literal(1) : 0;
    return is_vector() || is_matrix() ? literal(1) : 0;
  }
  Type* element_type(size_t index) const { return is_struct() ? operand_type(index) : element; }

  // Equal except for signedness.
  bool same_shape(const Type* other) const {
    return this == other || (is_int() && other->is_int() && width == other->width &&
                             component_count == other->component_count);
  }
};

// Whether nodes of this operation are Types.
inline bool is_type(Op op) { return get_syntax(op).is_type; }

// Memory whose layout the host sees.
constexpr bool has_host_layout(StorageClass storage) {
  return storage == StorageClass::StorageBuffer || storage == StorageClass::Uniform ||
         storage == StorageClass::PushConstant || storage == StorageClass::PhysicalStorageBuffer ||
         storage == StorageClass::ShaderRecordBufferKHR;
}

constexpr bool is_stage_interface(StorageClass storage) {
  return storage == StorageClass::Input || storage == StorageClass::Output;
}

inline Type* strip_arrays(Type* type) {
  while (type->is_array()) type = type->element;
  return type;
}

inline bool is_block(const Type* type) {
  return type->find_decoration(Decoration::Block) != nullptr ||
         type->find_decoration(Decoration::BufferBlock) != nullptr;
}

// The union of the result's and the operands' type flags.
inline TypeFlags get_used_type_flags(const Node& instruction) {
  TypeFlags type_flags = instruction.type->type_flags;
  for (const Node* operand : instruction.operands()) type_flags |= operand->type->type_flags;
  return type_flags;
}

// Fills in everything above from the operands.
void describe_type(Type& type);

}  // namespace spvlower
