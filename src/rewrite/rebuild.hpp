#pragma once

#include "rewrite/builder.hpp"

namespace spvlower {

// A pass's callbacks for `rebuild`. It sees each instruction with its old operands, and
// asks `resolve_replacement` for what replaces them.
class Rewriter {
 public:
  virtual ~Rewriter() = default;

  // Before the function's first block.
  virtual void begin(Builder& /*builder*/) {}
  // After the block's phis, before its body.
  virtual void enter(Block& /*block*/) {}
  // Emits a replacement and returns it. Module::none() drops an instruction whose result, if any,
  // nothing will use, and null keeps it.
  virtual Value rewrite(Node& /*instruction*/) { return nullptr; }
  // After the body: emits what the terminator and the successors' phis need.
  virtual void leave(Block& /*block*/) {}

  // A pure SPIR-V instruction that uses none of these types and has no changed operand is passed
  // neither to the rewriter nor to the builder's lowering.
  TypeFlags affected_types = kAllTypeFlags;
};

// Sends each instruction of the builder's function through the rewriter and the builder, down the
// dominator tree. The rewriter may emit the control flow of rewrite/structured.hpp. It still sees
// only the original blocks, each with its own terminator and successors.
void rebuild(Builder& builder, Rewriter& rewriter);

// Replaces `old` by `value`, which takes its debug name if it has none.
void replace(Module& module, Node& old, Value value);

// A phi whose operands are null until the predecessors fill them in.
Value make_phi(Module& module, Block& block, Type* type);

}  // namespace spvlower
