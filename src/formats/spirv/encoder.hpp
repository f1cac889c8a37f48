#pragma once

#include <map>

#include "ir/module.hpp"
#include "ir/node_map.hpp"

namespace spvlower {

using Words = SmallVector<uint32_t, 64>;

SPVLOWER_INLINE void write_words(Words& out, Op op, std::initializer_list<uint32_t> operands) {
  out.push_back(static_cast<uint32_t>(operands.size() + 1) << 16 | std::to_underlying(op));
  for (const uint32_t operand : operands) out.push_back(operand);
}

// An instruction whose last operand is the literal string `text`.
void write_words(Words& out, Op op, std::initializer_list<uint32_t> operands,
                 std::string_view text);

// Encodes nodes as words. It assigns each id at the node's first use, and records the nodes that
// need a declaration or have annotations.
class Encoder {
 protected:
  explicit Encoder(const Module& module) : module_(module), ids_(module.node_count()) {}

  SPVLOWER_INLINE uint32_t get_id(const Node* node) {
    const uint32_t id = ids_.get(node);
    return id != 0 ? id : assign_id(node);
  }
  bool has_id(const Node* node) const { return ids_.get(node) != 0; }
  // An id for an instruction that has no node.
  uint32_t allocate_id() { return next_id_++; }
  uint32_t get_id_bound() const { return next_id_; }

  void write_instruction(Words& out, const Node& node);
  void write_function(Words& out, const Function& function);
  void write_scalar_constant(Words& out, const Node& node);
  void write_annotations(Words& names, Words& decorations, const Node& node);
  void write_location(Words& out, const Node& node) {
    if (node.location != active_location_) change_location(out, node);
  }

  const Module& module_;
  SmallVector<const Node*, 256> used_globals_;
  SmallVector<const Node*, 64> annotated_nodes_;
  uint32_t glsl_import_id_ = 0;  // 0 if no instruction uses GLSL.std.450.
  // By type id: the OpUndef that phis take from unreachable predecessors.
  std::map<uint32_t, uint32_t> undef_ids_;

 private:
  SPVLOWER_OUT_OF_LINE uint32_t assign_id(const Node* node);
  SPVLOWER_OUT_OF_LINE void change_location(Words& out, const Node& node);
  static size_t begin_instruction(Words& out, Op op);
  void end_instruction(Words& out, size_t start, const Node& node) const;
  void write_operands(Words& out, Operands operands);
  void write_wrapped_operation(Words& out, const Node& node);
  void write_phi_operands(Words& out, const Node& phi);

  NodeMap<uint32_t> ids_;
  uint32_t next_id_ = 1;
  uint32_t active_location_ = 0;  // Of the last OpLine, while it applies.
};

}  // namespace spvlower
