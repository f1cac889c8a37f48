#pragma once

#include "formats/spirv/annotation_reader.hpp"

namespace spvlower {

// For a replicated composite, repeats the operand once for each element and returns the plain
// composite opcode. Returns any other `op` unchanged.
Op expand_replicate(Op op, const Type* type, Values& operands);

// Reads types and constants.
class DeclarationReader {
 public:
  DeclarationReader(Module& module, Decoder& decoder, AnnotationReader& annotations)
      : module_(module), decoder_(decoder), annotations_(annotations) {}

  // Reads the current instruction; false if it declares neither a type nor a constant.
  bool read_instruction();

  bool has_opaque_types() const { return has_opaque_types_; }

  // Call after the last type is read.
  void finish_types();

 private:
  void read_forward_pointer();
  void complete_forward_pointer(Type& pointer, Operands operands, uint32_t stride);
  void read_type();
  void read_constant();
  Value read_scalar_constant();

  Module& module_;
  Decoder& decoder_;
  AnnotationReader& annotations_;
  SmallVector<Type*, 64> types_;
  size_t incomplete_pointer_count_ = 0;
  bool has_forward_pointers_ = false;
  bool has_opaque_types_ = false;
};

}  // namespace spvlower
