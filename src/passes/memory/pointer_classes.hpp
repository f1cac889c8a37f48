#pragma once

#include <deque>

#include "ir/node_map.hpp"
#include "passes/memory/type_view.hpp"

namespace spvlower {

// Pointers into rewritable memory that may flow into one another, and how they are used.
struct PointerClass {
  // The variables and OpBufferPointerEXT results that the pointers derive from.
  std::vector<Value> roots;
  // Phis, selects, and instructions that hold the pointers in composites or variables.
  std::vector<Value> carriers{};
  // The access chains whose base is a root.
  std::vector<Value> root_chains{};
  // The pointees of pointers that are carried, compared or stepped between elements.
  TypeFlags variable_pointee_types = 0;
  // The types that untyped pointers and raw access chains access, and whatever those point to.
  TypeFlags interpreted_types = 0;
  std::vector<Type*> interpreted_aggregates{};
  Type* interpreted_block = nullptr;  // The first Block that an untyped instruction names.
  Qualifiers qualifiers = 0;          // Of interpreted types and of decorated pointers.
  bool has_untyped_pointer = false;
  bool has_raw_access_chain = false;
  bool has_comparison = false;
  bool has_emulated_atomic = false;
  bool has_float_atomic = false;

  bool is_reinterpreted() const { return has_untyped_pointer || has_raw_access_chain; }
};

// A flow-insensitive partition of pointers, by unification. A module whose pointers can only be
// typed access chains from a variable is not traversed, and has no classes.
class PointerClasses {
 public:
  PointerClasses(Module& module, const LoweringPlan& plan);

  // Null if the value is in no class. A function is in the class of its return value.
  const PointerClass* find_class(const Node* value) const { return classes_by_node_.get(value); }
  const std::deque<PointerClass>& get_classes() const { return classes_; }
  // The types of the emulated atomics through buffer device addresses.
  TypeFlags get_physical_atomic_types() const { return physical_atomic_types_; }
  // The innermost struct members that emulated atomics access.
  const MemberSet& get_atomic_members() const { return atomic_members_; }

  // Whether a value of the type is, contains or points to a rewritable pointer.
  bool holds_pointer(const Type* type);

 private:
  bool needs_traversal();
  bool is_member(const Node* value);
  Value find_representative(Value value);
  void unite(Value a, Value b);
  void unite_operands(Node& node);
  PointerClass& get_class(Value value);
  void record_use(Node& node);
  void record_atomic_member(const Node* pointer);

  Module& module_;
  const LoweringPlan& plan_;
  QualifierCache qualifiers_;
  std::map<uint32_t, bool> holds_pointer_;  // By type index.
  NodeMap<Value> parents_;
  std::vector<Value> users_;
  std::deque<PointerClass> classes_;
  NodeMap<PointerClass*> classes_by_node_;
  TypeFlags physical_atomic_types_ = 0;
  MemberSet atomic_members_;
};

// Whether the instruction is a float atomic that becomes integer atomics on its word.
bool is_emulated_atomic(const LoweringPlan& plan, const Node& node);

// Whether the node declares memory that may be rewritten.
bool is_memory_root(const Node& node);

}  // namespace spvlower
