#pragma once

#include <optional>

#include "emulate/subgroup/shared_exchange.hpp"

namespace spvlower {

// Builds any core subgroup instruction from those that the target has.
//
// Every instruction reduces to two primitives, a ballot and a shuffle. Each primitive is native, or
// built from another category, or goes through shared memory, or is trivial because a subgroup is
// one invocation. Expansions branch only on conditions that are uniform in the subgroup, so they
// see the same active lanes as the original instruction.
class SubgroupEmitter {
 public:
  // `entry_points` are those that reach an instruction to expand.
  SubgroupEmitter(Module& module, std::vector<Value> entry_points)
      : module_(module), entry_points_(std::move(entry_points)) {}

  // Emits the replacement of an instruction that is not native.
  Value expand(Builder& builder, const Node& node);

  SubgroupInputs& inputs() { return inputs_; }

  // Emits the prologue that the expansions so far need.
  void initialize(Builder& builder, const Node& entry_point);

 private:
  // The instruction, native or expanded. `operands` follow the scope.
  Value emit(Builder& builder, Op op, Type* type, Operands operands);
  // The native instruction, or null if the target lacks it.
  Value try_native(Builder& builder, Op op, Type* type, Operands operands);
  bool is_native(const Builder& builder, Op op, Type* type, Operands operands) const;

  Int make_ballot(Bool predicate);
  Int get_active_lanes(Builder& builder);
  Bool vote_any(Bool predicate);
  Value shuffle(Value value, Int source_lane);

  // subgroup_primitives.cpp
  Int emulate_ballot(Bool predicate);
  Bool emulate_any(Bool predicate);
  Value emulate_shuffle(Value value, Int source_lane);
  // A shuffle whose `source_lane` is uniform.
  Value broadcast(Value value, Int source_lane);
  Int shuffle_by_ballots(Int word, Int source_lane);
  // Null outside compute shaders.
  const SharedExchange* find_shared_exchange(const Builder& builder);
  [[noreturn]] void reject(std::string_view reason) const;

  // subgroup_scan.cpp
  Value expand_reduction(Builder& builder, const Node& node);
  Value scan_by_shuffles(Op combine, GroupOperation operation, Value value, Int cluster_size);

  Value expand_instruction(Builder& builder, const Node& node);
  Value expand_all_equal(Builder& builder, Value value);
  Value expand_ballot_query(Builder& builder, const Node& node);
  Value expand_move(Builder& builder, const Node& node);
  Value expand_quad(Builder& builder, const Node& node);

  Module& module_;
  std::vector<Value> entry_points_;
  SubgroupInputs inputs_;
  std::optional<SharedExchange> shared_exchange_;
  const Node* origin_ = nullptr;  // The input's instruction that is being expanded, for messages.
};

// Between Booleans and words that are 0 or 1.
Value convert_bool_to_word(Builder& builder, Value value);
Value convert_word_to_bool(Builder& builder, Value value);

}  // namespace spvlower
