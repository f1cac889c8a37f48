#pragma once

#include "ir/module.hpp"

namespace spvlower {

// The optional operands of a load or a store, taken apart so that parts of the access can have
// them.
struct MemoryOperands {
  bool is_volatile = false;
  bool nontemporal = false;
  bool non_private = false;
  uint32_t alignment = 0;
  Value available_scope = nullptr;
  Value visible_scope = nullptr;

  // Reads a mask and its parameters off the front of `operands`, which may be empty.
  static MemoryOperands take(Operands& operands);
  static MemoryOperands of(const Node& load_or_store);

  bool is_plain() const { return !is_volatile && !non_private; }
  // For a part that is `offset` bytes further on.
  MemoryOperands at_offset(uint32_t offset) const;

  // The operands of a load, or of a store, with these.
  Values for_load(Module& module, Value pointer) const;
  Values for_store(Module& module, Value pointer, Value value) const;

  bool operator==(const MemoryOperands&) const = default;
};

}  // namespace spvlower
