#pragma once

#include "passes/memory/address_rewriter.hpp"
#include "passes/memory/physical_pointers.hpp"
#include "passes/memory/pointer_syntax.hpp"
#include "passes/memory/rewritten_memory.hpp"
#include "passes/memory/store_analysis.hpp"
#include "passes/memory/variable_pointers.hpp"
#include "passes/memory/word_access.hpp"

namespace spvlower {

// Rewrites the accesses to memory whose types cannot change in place. The constructor replaces the
// variables, and the rewriter must then see every function.
class MemoryRewriter : public AddressRewriter {
 public:
  MemoryRewriter(Context& context, std::unique_ptr<PointerClasses> classes,
                 std::span<const RewrittenRoot> roots);

  void begin(Builder& builder) override;

 private:
  using Kind = MemoryAddress::Kind;

  // Roots and access chains: memory_rewriter.cpp.
  void replace_root(const RewrittenRoot& rewritten);
  void merge_shared_blocks(std::span<const RewrittenRoot> blocks);
  Value rewrite_buffer_pointer(const Node& node);
  Value rewrite_special(Node& node) override;
  std::optional<MemoryAddress> adopt_pointer(const Node& user, Value operand) override;
  MemoryAddress reinterpret_address(const MemoryAddress& address, Type* type) override;
  MemoryAddress apply_index(const MemoryAddress& address, Value index, bool is_element,
                            uint32_t stride) override;
  Value get_element_stride(const MemoryAddress& address, uint32_t declared_stride);
  void require_32_bit_offset(const MemoryAddress& address, const Node& index, Value stride) const;
  bool can_index(const MemoryAddress& address, Value index) const override;
  bool is_native(const MemoryAddress& address) const override;
  Value materialize_address(const Node& user, const Node& pointer,
                            const MemoryAddress& address) override;
  Type* get_pointer_type(const Node& pointer) const override;
  void prepare_kept_instruction(const Node& node) override;
  Value rewrite_other_user(const Node& node, const MemoryAddress& address) override;

  // Loads, stores and copies: rewrite_accesses.cpp.
  MemoryAddress begin_access(const MemoryAddress& address, const MemoryOperands& access) override;
  bool is_leaf(const MemoryAddress& address) const override;
  Value load_leaf(const MemoryAddress& address, const MemoryOperands& access) override;
  void store_leaf(const MemoryAddress& address, Value value, const MemoryOperands& access) override;
  WordAddress get_word_address(const MemoryAddress& address);
  void require_writable(const MemoryAddress& address) const;
  // Emits `access` for the kWords address that `address` is or selects, if that is in bounds.
  Value resolve_access(const MemoryAddress& address, Type* result_type, bool writes,
                       FunctionRef<Value(const MemoryAddress&)> access);
  Value rewrite_sized_copy(const Node& copy);

  // Narrow stores that fill words across iterations or invocations: rewrite_combined_stores.cpp.
  Value rewrite_combined_store(const Node& store);
  void emit_sequential_store(const WordAddress& address, uint32_t size, Int bits,
                             const SequentialStore& sequence, uint32_t array_misalignment);
  void emit_subgroup_store(const WordAddress& address, uint32_t size, Int bits);

  // Atomics: rewrite_atomics.cpp.
  Value rewrite_atomic(const Node& atomic, const MemoryAddress& address);
  Value emit_word_atomic(const Node& atomic, const MemoryAddress& address);
  Value emit_retargeted_atomic(const Node& atomic, Value pointer, Type* type);
  Value emulate_float_atomic(const Node& atomic, const MemoryAddress& address);

  // Pointer arithmetic: rewrite_pointer_arithmetic.cpp.
  Value rewrite_array_length(const Node& node, const MemoryAddress& address);
  Value rewrite_raw_access_chain(const Node& node, MemoryAddress address);
  Value rewrite_address_conversion(const Node& node);
  Value rewrite_comparison(const Node& node);

  Module& module_;
  const LoweringPlan& plan_;
  std::unique_ptr<PointerClasses> classes_;
  ViewBuilder views_;
  std::deque<MemoryRoot> root_storage_;
  NodeMap<MemoryRoot*> roots_;  // By old root.
  PhysicalPointers physical_;
  VariablePointers variable_;
  WordAccess words_;
  SequentialStores sequential_stores_;  // Of the current function.
  std::set<uint32_t> subgroup_stores_;  // Node indexes.
  Value helper_invocation_flag_ = nullptr;
};

}  // namespace spvlower
