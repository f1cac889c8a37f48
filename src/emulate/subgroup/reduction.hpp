#pragma once

#include "emulate/integer/u64.hpp"
#include "emulate/subgroup/group_instruction.hpp"

// Reductions and scans of 8-, 16- and 64-bit values, in terms of 32-bit ones. The emulation uses
// only opcodes and group operations that the capability of the original instruction enables.
namespace spvlower {

// One way to combine values, and its opcode in each family of instructions.
struct Reducer {
  Op combine;
  // OpGroupNonUniform*, OpGroup*NonUniformAMD and OpGroup*; Op::Nop where a family has none.
  std::array<Op, 3> opcodes;
};

// An instruction with the operands: scope, group operation, value, and a cluster size or ballot.
class Reduction : public GroupInstruction {
 public:
  explicit Reduction(const Node& node);

  const Reducer& reducer() const { return *reducer_; }
  GroupOperation operation() const { return static_cast<GroupOperation>(node().literal(1)); }
  // Reduce, InclusiveScan or ExclusiveScan, whether or not it is clustered or partitioned.
  GroupOperation get_base_operation() const;
  bool is_clustered() const { return operation() == GroupOperation::ClusteredReduce; }
  bool is_partitioned() const { return operation() >= GroupOperation::PartitionedReduceNV; }
  // The AMD and uniform families take scalars only.
  bool accepts_vectors() const { return family_ == 0; }

  // The opcode of this instruction's family that combines values with `combine`.
  Op get_opcode(Op combine) const;
  // This instruction on a 32-bit `value`, combining with `combine`.
  Value reduce(Builder& builder, Op combine, Value value) const;
  // The 64-bit minimum or maximum. Not for scans, where each invocation has its own high word.
  U64 reduce_extremum(Op combine, U64 value) const;

 private:
  const Reducer* reducer_ = nullptr;
  size_t family_ = 0;
};

// The result of combining no values.
Value make_identity(Module& module, Op combine, Type* type);

Value emulate_reduction(Builder& builder, const Reduction& reduction);

// Any 64-bit reduction or scan, as a loop that combines one invocation's value per iteration.
Value emulate_serial_reduction(const Reduction& reduction, U64 value, Type* type);

}  // namespace spvlower
