#pragma once

#include "emulate/integer/u64.hpp"
#include "passes/memory/pointer_classes.hpp"
#include "passes/memory/word_address.hpp"

namespace spvlower {

// A variable or OpBufferPointerEXT after its replacement.
struct MemoryRoot {
  uint32_t id = 0;  // Not 0, which encodes a null pointer.
  Value pointer = nullptr;
  const TypeView* view = nullptr;
  ViewOptions options;
};

// What a pointer into rewritten memory stands for at compile time.
struct MemoryAddress {
  enum class Kind : uint8_t {
    kView,      // `word.path` leads to a struct or array that `view` describes.
    kNative,    // `word.path` leads to an object of an unchanged type.
    kWords,     // `word` is a byte of a segment.
    kPhysical,  // `word.byte_offset` bytes after the buffer device address `base`.
    kVariable,  // `word` is an offset in the root that the encoded pointer `base` selects.
  };

  Kind kind = Kind::kView;
  Type* type = nullptr;
  uint8_t flags = 0;
  WordAddress word{};
  const TypeView* view = nullptr;
  const MemoryRoot* root = nullptr;
  const PointerClass* pointer_class = nullptr;  // Of a kVariable address.
  Value base = nullptr;

  bool has_explicit_layout = true;
  bool is_untyped = false;
  bool is_in_matrix = false;
  MemberLayout member{};          // Of the innermost struct member.
  uint32_t component_stride = 0;  // Of a column of a row-major matrix.
  Qualifiers qualifiers = 0;      // Of the members on the way to a kPhysical address.

  // The low two bits that may be set in the byte offset of the last array that was indexed.
  uint8_t array_misalignment = 0;

  // Bounds checks of OpRawAccessChainNV.
  Value is_element_in_bounds = nullptr;
  bool checks_component_bounds = false;

  // Also of the kWords address into which an access converts it.
  bool is_physical() const { return base != nullptr && kind != Kind::kVariable; }
  uint32_t get_component_stride() const {
    return component_stride != 0 ? component_stride : scalar_alignment(type);
  }
  // `word`, for emitting an access.
  WordAddress get_word_address() const;
};

MemoryAddress make_root_address(const MemoryRoot& root, Type* type);

// The address of element, member, column or component `index` of the pointee.
MemoryAddress get_element_address(Builder& builder, ViewBuilder& views, MemoryAddress address,
                                  Value index);

// Moves an address that is not kView or kNative by `index * stride` bytes; `index` is signed.
void advance_address(Builder& builder, MemoryAddress& address, Value index, Value stride);

// The 64 bits of a kPhysical address.
U64 get_physical_address(Builder& builder, const MemoryAddress& address);

}  // namespace spvlower
