#pragma once

#include <deque>
#include <vector>

#include "ir/function.hpp"

namespace spvlower {

// A selection, switch, loop or continue construct, or the whole function at the root.
struct Construct {
  enum class Kind : uint8_t { kFunction, kSelection, kSwitch, kLoop, kContinue };

  Kind kind = Kind::kFunction;
  const Construct* parent = nullptr;
  Block* header = nullptr;  // Of a continue construct, its loop's header.
  // The innermost loop at or above this construct, and the innermost switch inside that loop.
  const Construct* loop = nullptr;
  const Construct* enclosing_switch = nullptr;
  bool is_in_continue = false;  // Of any enclosing loop.

  Block* get_merge_block() const { return as_block(header->merge->operand(0)); }
  Block* get_continue_target() const { return as_block(header->merge->operand(1)); }
};

// How a function's structured constructs nest. It is valid until the control flow is edited.
class ConstructTree {
 public:
  explicit ConstructTree(const Function& function);

  // The innermost construct of the block; a header is inside the construct that it declares. Null
  // for an unreachable block that no merge instruction of a reachable one leads to.
  const Construct* get_construct(const Block& block) const { return inner_[block.layout_index]; }

  // A reachable block whose branch or merge instruction breaks the nesting rules, or null.
  const Block* get_unstructured_block() const { return unstructured_block_; }

 private:
  void visit(Block& block);
  const Construct* add_construct(Construct::Kind kind, const Construct* parent, Block& header);
  void add_edge(const Block& from, const Construct* construct, const Block& to);

  Construct root_;
  std::deque<Construct> constructs_;
  // By Block::layout_index. For a header, `outer_` is the parent of `inner_`.
  std::vector<const Construct*> outer_;
  std::vector<const Construct*> inner_;
  const Block* unstructured_block_ = nullptr;
};

}  // namespace spvlower
