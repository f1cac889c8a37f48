#pragma once

#include <deque>
#include <optional>

#include "ir/diagnostics.hpp"
#include "ir/memory_operands.hpp"
#include "ir/node_map.hpp"
#include "passes/memory/memory_address.hpp"
#include "rewrite/rebuild.hpp"

namespace spvlower {

// Follows pointers into rewritten memory. They become addresses that exist only at compile time,
// and each load and store is split into leaves. The derived class computes addresses and emits the
// accesses.
class AddressRewriter : public Rewriter {
 public:
  AddressRewriter() { affected_types = kHasHandle | kHasAddress | kHasOpaque; }

  void begin(Builder& builder) override { builder_ = &builder; }
  Value rewrite(Node& node) override;
  void leave(Block& block) override;

 protected:
  static constexpr std::string_view kUnsupportedUser =
      "an operand points into memory that is rewritten as words, and this instruction has no form "
      "that accesses words";

  Builder& builder() const { return *builder_; }
  Module& module() const { return builder_->module(); }
  [[noreturn]] void reject(std::string_view reason) const {
    cannot_lower(module(), *node_, reason);
  }

  // `pointer` stands for `address` from now on.
  void track_pointer(const Node& pointer, const MemoryAddress& address) {
    tracked_[&pointer] = &pointers_.emplace_back(Pointer{address});
  }
  // The address of an operand of `user`, if it is tracked or `adopt_pointer` accepts it.
  std::optional<MemoryAddress> find_address(const Node& user, Value operand);

  // Sees each instruction first. Returns its replacement, or null for the default handling.
  virtual Value rewrite_special(Node& node) = 0;
  // The address of an operand that is not tracked but has to be rewritten.
  virtual std::optional<MemoryAddress> adopt_pointer(const Node& user, Value operand) = 0;
  // The same memory as another type, for untyped pointers.
  virtual MemoryAddress reinterpret_address(const MemoryAddress& address, Type* type) = 0;
  // To an element of the pointee, or with `is_element` to the pointee `index` strides away.
  virtual MemoryAddress apply_index(const MemoryAddress& address, Value index, bool is_element,
                                    uint32_t stride) = 0;
  // Whether `apply_index` can lead to this component of a vector or column of a matrix. If not,
  // which is only so in read-only memory, the whole value is loaded.
  virtual bool can_index(const MemoryAddress& address, Value index) const = 0;
  // The value that `user` takes for the old `pointer`, or null if there can be none.
  virtual Value materialize_address(const Node& user, const Node& pointer,
                                    const MemoryAddress& address) = 0;
  // Whether an access chain that ends here is materialized at once, and no longer tracked.
  virtual bool is_native(const MemoryAddress& address) const = 0;
  // The type that a pointer had in the input.
  virtual Type* get_pointer_type(const Node& pointer) const = 0;

  // Lets a load or store fix how its leaves are addressed.
  virtual MemoryAddress begin_access(const MemoryAddress& address,
                                     const MemoryOperands& access) = 0;
  // Whether the pointee is loaded and stored whole.
  virtual bool is_leaf(const MemoryAddress& address) const;
  virtual Value load_leaf(const MemoryAddress& address, const MemoryOperands& access) = 0;
  virtual void store_leaf(const MemoryAddress& address, Value value,
                          const MemoryOperands& access) = 0;
  // Any other instruction whose pointer operand is `address`; null if it is not supported.
  virtual Value rewrite_other_user(const Node& node, const MemoryAddress& address) = 0;
  // Called before each instruction that is kept.
  virtual void prepare_kept_instruction(const Node& node) = 0;

 private:
  struct Pointer {
    MemoryAddress address;
    // Indexes that `can_index` rejects, which are applied to the loaded value.
    Value column = nullptr;
    Value component = nullptr;

    bool is_deferred() const { return column != nullptr || component != nullptr; }
  };

  std::optional<Pointer> find_pointer(const Node& user, Value operand);
  Value rewrite_user(Node& node, Pointer pointer);
  Value follow_chain(Node& node, Pointer pointer);
  Value rewrite_load(const Node& node, const Pointer& pointer);
  Value rewrite_store(const Node& node, const Pointer& pointer);
  Value select_column(Value matrix, Value index);
  MemoryAddress get_element(const MemoryAddress& address, uint32_t index);
  Value load_value(const MemoryAddress& address, const MemoryOperands& access);
  void store_value(const MemoryAddress& address, Value value, const MemoryOperands& access);
  Value materialize_pointer(const Node& user, Value operand);
  void materialize_operands(Node& node);

  Builder* builder_ = nullptr;
  const Node* node_ = nullptr;
  NodeMap<const Pointer*> tracked_;
  std::deque<Pointer> pointers_;
};

}  // namespace spvlower
