#pragma once

#include <vector>

#include "rewrite/builder.hpp"

// Phis and switches on lowered types, which a Lowering never sees.
namespace spvlower {

// Replaces each lowered 64-bit phi of a function with one phi per word. Predecessors unpack and the
// block packs again, so that both cancel against the lowered operations around them.
class PhiSplitter {
 public:
  explicit PhiSplitter(Builder& builder);

  // At the start of `block`: rebuilds the values of its original phis.
  void pack_results(const Block& block) const;
  // At the end of `block`: supplies its operands to the phis of its successors.
  void unpack_operands(const Block& block) const;

 private:
  struct SplitPhi {
    Value original;
    Values words;
  };

  void split_phis(Block& block);
  std::span<const SplitPhi> get_split_phis(const Block& block) const;

  Builder& builder_;
  std::vector<std::vector<SplitPhi>> split_phis_;  // By preorder index.
};

// Gives an OpSwitch a 32-bit selector and case literals.
void lower_switch(Builder& builder, Node& terminator);

}  // namespace spvlower
