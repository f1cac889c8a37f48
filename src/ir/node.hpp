#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "spirv/grammar.hpp"
#include "support/small_vector.hpp"

namespace spvlower {

struct Block;
struct Node;
struct Type;

using Value = Node*;
using Values = SmallVector<Value>;

// Operands as a parameter: a span that a braced list converts to as well.
struct Operands : std::span<const Value> {
  using span::span;
  Operands(std::span<const Value> values) : span(values) {}  // NOLINT(google-explicit-constructor)
  Operands(std::initializer_list<Value> values) : span(values.begin(), values.size()) {}
};

inline constexpr uint32_t kWhole = ~0U;

// A decoration or a name, of a whole node or of one member of a struct.
struct Annotation {
  Op form;  // The instruction that declares it, such as OpMemberDecorate or OpName.
  uint32_t member;
  Decoration decoration;
  std::span<Value> operands;
  Annotation* next;

  bool is_name() const { return form == Op::Name || form == Op::MemberName; }
  bool is(Decoration expected) const { return !is_name() && decoration == expected; }
};

enum NodeFlag : uint8_t {
  kPrecise = 1 << 0,     // NoContraction.
  kRelaxed = 1 << 1,     // RelaxedPrecision.
  kNonUniform = 1 << 2,  // NonUniform.
  kNoSimplify = 1 << 3,  // Has other decorations or works on an opaque type; never simplified.
  kSpecOp = 1 << 4,      // A global computed by OpSpecConstantOp.
  kKnown = 1 << 5,       // A constant whose value is known at compile time.
  kSplat = 1 << 6,       // A known scalar or vector whose components all equal constant_value().
  kInvariant = 1 << 7,   // A pointer to memory that cannot change, or a function with no effects.
};

// Anything that has an id in SPIR-V, or is an instruction or an operand. Literal operands are nodes
// too (Op::Literal, Op::Text), so code that walks operands needs no grammar.
struct Node {
  Op op = Op::Nop;
  uint8_t flags = 0;
  uint8_t sign_copies : 6 = 0;     // Of an integer: the number of bits known to equal the sign bit.
  bool is_simplified : 1 = false;  // Its operands are unchanged since simplification.
  bool changed : 1 = false;        // Operands or known bits changed in this pass.
  uint32_t index = 0;              // Dense, in order of creation.
  Type* type = nullptr;            // Never null; Module::none() where there is no result type.
  Value* operand_data = nullptr;
  uint32_t operand_count = 0;
  uint32_t location = 0;  // Into Module::locations; 0 if unknown.
  // Of an integer: the bits that may be set in any component. Exact for a literal or a splat.
  uint64_t possible_ones = 0;
  Value replacement = nullptr;  // Set when a pass supersedes the node.
  Block* block = nullptr;       // Null for globals.
  Annotation* annotations = nullptr;
  Value scratch = nullptr;  // Pass-local; a Builder caches one of the node's users here.

  std::span<Value> operands() const { return {operand_data, operand_count}; }
  Value& operand(size_t position) const { return operand_data[position]; }
  uint32_t literal(size_t position) const {
    return static_cast<uint32_t>(operand_data[position]->constant_value());
  }
  // Of a literal or a splat.
  uint64_t constant_value() const { return possible_ones; }
  bool has(uint8_t flag) const { return (flags & flag) != 0; }
  bool equals(uint64_t value) const { return has(kSplat) && constant_value() == value; }

  const Annotation* find_decoration(Decoration decoration, uint32_t member = kWhole) const;
  std::string_view name() const;
};

// A literal string, with its terminator and padding.
struct Text : Node {
  std::span<const uint32_t> words;

  std::string_view view() const { return reinterpret_cast<const char*>(words.data()); }
};

inline std::string_view get_text(const Node* node) {
  return static_cast<const Text*>(node)->view();
}

// Follows the chain of replacements to its end.
inline Value resolve_replacement(Value value) {
  while (value->replacement != nullptr) value = value->replacement;
  return value;
}

inline const Annotation* Node::find_decoration(Decoration decoration, uint32_t member) const {
  const Annotation* annotation = annotations;
  while (annotation != nullptr && !(annotation->is(decoration) && annotation->member == member))
    annotation = annotation->next;
  return annotation;
}

// The first operand of `decoration`, or 0 if `node` does not have it.
inline uint32_t get_decoration_literal(const Node& node, Decoration decoration) {
  const Annotation* annotation = node.find_decoration(decoration);
  return annotation != nullptr ? static_cast<uint32_t>(annotation->operands[0]->constant_value())
                               : 0;
}

inline std::string_view Node::name() const {
  for (const Annotation* annotation = annotations; annotation != nullptr;
       annotation = annotation->next) {
    if (annotation->form == Op::Name) return get_text(annotation->operands[0]);
  }
  return {};
}

}  // namespace spvlower
