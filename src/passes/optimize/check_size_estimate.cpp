#include "ir/limits.hpp"
#include "ir/op_table.hpp"
#include "passes/passes.hpp"
#include "support/error.hpp"

// Rejects a module whose output would exceed the id bound before any memory is spent on lowering
// it. The weights are at or below what each operation takes on operands with no known bits.
namespace spvlower {
namespace {

constexpr uint64_t kIdsPerDoubleOperation = 3;
// Fewer instructions cannot reach the id bound, even if each is the inverse of a dmat4.
constexpr uint32_t kMinEstimatedNodes = 8192;

uint64_t get_int64_weight(Op op) {
  switch (op) {
    case Op::SDiv:
    case Op::SRem:
    case Op::SMod: return 12;
    case Op::IMul: return 5;
    case Op::IAdd:
    case Op::ISub:
    case Op::UDiv:
    case Op::UMod: return 4;
    default: return 2;
  }
}

// The scalar operations in an arithmetic instruction.
uint64_t count_scalar_operations(const Node& node) {
  const uint64_t result_count = node.type->leaf_count;
  switch (node.op) {
    case Op::Dot:
    case Op::VectorTimesMatrix:
    case Op::MatrixTimesVector:
    case Op::MatrixTimesMatrix:
      return result_count * (2 * uint64_t{node.operand(0)->type->element_count()} - 1);
    case Op::GlslMatrixInverse: return result_count * 2 * node.type->element_count();
    case Op::GlslDeterminant: return 3 * uint64_t{node.operand(0)->type->leaf_count} / 4;
    case Op::Transpose: return 1;
    default: return result_count;
  }
}

uint64_t estimate_id_count(const Node& node, const LoweringPlan& plan) {
  const OpInfo& info = get_op_info(node.op);
  // Moves may cancel.
  if (info.signature == Signature::kStructural || info.signature == Signature::kReinterpret)
    return 0;
  if (!info.is_pure()) return get_syntax(node.op).has_result ? 1 : 0;
  const TypeFlags flags = node.operand(0)->type->type_flags;
  const TypeFlags lowered = flags & plan.lowered_types();
  if ((flags & kHasOpaque) != 0) return 1;
  if ((lowered & kHasInt64) != 0) return get_int64_weight(node.op) * count_scalar_operations(node);
  if ((lowered & kHasFloat64) != 0 && plan.fp64 != Fp64Mode::kF32)
    return kIdsPerDoubleOperation * count_scalar_operations(node);
  return 1;
}

}  // namespace

bool check_size_estimate(Context& context) {
  if (context.module.node_count() < kMinEstimatedNodes) return false;
  uint64_t id_count = 0;
  for (const Function* function : context.module.functions) {
    for (const Block* block : function->order) {
      for (const Node* node : block->body) id_count += estimate_id_count(*node, context.plan);
    }
  }
  if (id_count > kMaxIdBound) {
    fail(ErrorCode::kCannotLower, "the lowered module would have an estimated ", id_count,
         " instructions; SPIR-V's limit is ", kMaxIdBound, " ids");
  }
  return false;
}

}  // namespace spvlower
