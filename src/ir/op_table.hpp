#pragma once

#include <array>

#include "ir/type.hpp"

namespace spvlower {

// How an operation's operand and result types relate. The verifier checks each.
enum class Signature : uint8_t {
  kNotModelled,
  // Component-wise operations.
  kIntArithmetic,  // Integers of one shape.
  kShift,          // The count may have another width.
  kBitField,       // The last two operands are integer scalars.
  kIntCompare,
  kLogic,
  kSelect,
  kFloatArithmetic,
  kLdexp,
  kFloatCompare,
  kIntToInt,
  kIntToFloat,
  kFloatToInt,
  kFloatToFloat,
  // Operations on whole values, or with a struct result.
  kIntPair,
  kFloatPair,
  kFloatReduction,
  kGeometry,
  kLinearAlgebra,
  kIntDot,
  kPack,
  kUnpack,
  kReinterpret,
  kStructural,  // Each has a rule of its own.
};

enum OpTrait : uint8_t {
  kCommutative = 1 << 0,
  kExactType = 1 << 1,  // Operands of the result's shape must have its signedness too.
  kUnsigned = 1 << 2,   // As kExactType, and the result must be unsigned.
  kMayTrap = 1 << 3,    // Has undefined behaviour, not merely poison, for some operands.
  kSigned = 1 << 4,     // Reads its integer operands as signed.
  kLowBits = 1 << 5,    // Ignores the bits of a widened operand above the narrow width.
  kPseudo = 1 << 6,     // Exists only in the IR.
};

enum Effect : uint8_t {
  kReadsMemory = 1 << 0,
  kWritesMemory = 1 << 1,  // Or has another observable effect, such as a barrier or a print.
  kConvergent = 1 << 2,    // Depends on the set of active invocations: never made more divergent.
  kAllEffects = kReadsMemory | kWritesMemory | kConvergent,
};

struct OpInfo {
  uint8_t arity = 0;  // The number of mandatory value operands.
  Signature signature = Signature::kNotModelled;
  uint8_t traits = 0;
  uint8_t effects = kAllEffects;

  // Has no effects, and a signature that the verifier checks.
  bool is_pure() const { return signature != Signature::kNotModelled; }
  bool is_componentwise() const { return is_pure() && signature <= Signature::kFloatToFloat; }
  // May be executed where the input did not execute it, as hoisting and if-conversion do.
  bool is_speculatable() const { return is_pure() && !has(kMayTrap); }
  bool has(uint8_t trait) const { return (traits & trait) != 0; }
  bool has_effect(uint8_t effect) const { return (effects & effect) != 0; }
};

extern const std::array<OpInfo, kOpCount> kOpTable;

inline const OpInfo& get_op_info(Op op) { return kOpTable[std::to_underlying(op)]; }

// An instruction with two integer results, and the operations that compute each.
struct ExtendedOp {
  Op pair;
  Op low;
  Op high;
};

inline constexpr std::array<ExtendedOp, 4> kExtendedOps{{
    {Op::IAddCarry, Op::IAdd, Op::Carry},
    {Op::ISubBorrow, Op::ISub, Op::Borrow},
    {Op::UMulExtended, Op::IMul, Op::UMulHigh},
    {Op::SMulExtended, Op::IMul, Op::SMulHigh},
}};

// The row whose `pair` or `high` is `op`, or null.
constexpr const ExtendedOp* find_extended_op(Op op) {
  for (const ExtendedOp& row : kExtendedOps) {
    if (row.pair == op || row.high == op) return &row;
  }
  return nullptr;
}

constexpr bool is_access_chain(Op op) {
  return op == Op::AccessChain || op == Op::InBoundsAccessChain || op == Op::PtrAccessChain;
}

// The position of an access chain's first index into the pointee.
constexpr size_t get_first_index_operand(Op chain) { return chain == Op::PtrAccessChain ? 2 : 1; }

constexpr bool is_atomic(Op op) {
  return (op >= Op::AtomicLoad && op <= Op::AtomicXor) || op == Op::AtomicFAddEXT ||
         op == Op::AtomicFMinEXT || op == Op::AtomicFMaxEXT;
}

constexpr bool is_subgroup_reduction(Op op) {
  return op >= Op::GroupNonUniformIAdd && op <= Op::GroupNonUniformLogicalXor;
}

constexpr bool is_spec_constant(Op op) {
  return op == Op::SpecConstant || op == Op::SpecConstantTrue || op == Op::SpecConstantFalse;
}

// In OpExtInst, the set and the instruction number come first.
inline constexpr size_t kFirstExtendedOperand = 2;

// Instructions of NonSemantic.Shader.DebugInfo, by number. They keep no value alive.
enum class DebugOp : uint32_t {
  kInfoNone = 0,
  kDeclare = 28,
  kValue = 29,
  kSource = 35,
  kFunctionDefinition = 101,
  kLine = 103,
  kNoLine = 104,
};

bool is_debug_info_set(const Node& import);

inline bool is_debug_info(const Node& instruction) {
  return (instruction.op == Op::ExtInst || instruction.op == Op::ExtInstWithForwardRefsKHR) &&
         is_debug_info_set(*instruction.operand(0));
}

inline bool is_debug_info(const Node& instruction, DebugOp op) {
  return is_debug_info(instruction) && instruction.literal(1) == std::to_underlying(op);
}

// Whether the result or an operand has an opaque type.
bool touches_opaque_type(const Node& instruction);

// The number of operands that a memory access mask occupies, itself included.
size_t memory_operand_count(uint32_t mask);

}  // namespace spvlower
