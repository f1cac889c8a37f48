#include "passes/code_size/size_profile.hpp"

#include <ranges>

#include "analysis/call_graph.hpp"
#include "ir/entry_point.hpp"
#include "ir/op_table.hpp"

namespace spvlower {
namespace {

// Small enough that the product of a size and a copy count cannot overflow.
constexpr uint64_t kMaxSize = uint64_t{1} << 40;
constexpr uint64_t kMaxCopyCount = uint64_t{1} << 20;

// From RDNA 2 code.
constexpr uint64_t kAddSize = 1000;
constexpr uint64_t kMultiplySize = 850;
constexpr uint64_t kDivideSize = 1200;

uint64_t get_scalar_double_size(Op op) {
  switch (op) {
    case Op::FAdd:
    case Op::FSub:
    case Op::GlslFract: return kAddSize;
    case Op::FMul: return kMultiplySize;
    case Op::FDiv:
    case Op::GlslSqrt: return kDivideSize;
    case Op::FRem:
    case Op::FMod:
    case Op::FmaKHR:
    case Op::GlslFma:
    case Op::GlslInverseSqrt: return 2 * kDivideSize;
    case Op::GlslFMix:
    case Op::GlslSmoothStep: return 2 * (kAddSize + kMultiplySize);
    case Op::FNegate:
    case Op::GlslFAbs:
    case Op::Select: return 8;
    default: return get_op_info(op).signature == Signature::kFloatCompare ? 64 : kMinHeavySize;
  }
}

uint64_t get_linear_algebra_size(const Node& node) {
  const uint64_t result_count = node.type->leaf_count;
  const Type& first = *node.operand(0)->type;
  const uint64_t inner_count = std::max(first.element_count(), 1U);
  switch (node.op) {
    case Op::Transpose: return 0;
    case Op::VectorTimesScalar:
    case Op::MatrixTimesScalar:
    case Op::OuterProduct: return result_count * kMultiplySize;
    case Op::VectorTimesMatrix:
    case Op::MatrixTimesVector:
    case Op::MatrixTimesMatrix: return result_count * inner_count * (kAddSize + kMultiplySize);
    case Op::GlslMatrixInverse: return result_count * (inner_count * kAddSize * 2 + kDivideSize);
    default:
      return first.leaf_count * (kAddSize + kMultiplySize) + (result_count - 1) * kDivideSize;
  }
}

bool is_variable_division(const Node& node) {
  return (node.op == Op::UDiv || node.op == Op::UMod || node.op == Op::SDiv ||
          node.op == Op::SRem || node.op == Op::SMod) &&
         !node.operand(1)->has(kKnown);
}

uint64_t sum_emulation_sizes(const Block& block, const LoweringPlan& plan) {
  const TypeFlags lowered = block.function->reachable_type_flags & plan.lowered_types();
  if ((lowered & kHasWide) == 0) return 0;
  uint64_t size = 0;
  for (const Node* node : block.body) {
    if ((lowered & kHasFloat64) != 0 || is_variable_division(*node))
      size += estimate_emulation_size(*node, plan);
  }
  return size;
}

template <class Visit>
void for_each_call(const Function& function, Visit visit) {
  for (const Block* block : function.order) {
    for (const Node* node : block->body) {
      if (node->op == Op::FunctionCall) visit(*block, *as_function(node->operand(0)));
    }
  }
}

}  // namespace

uint64_t estimate_emulation_size(const Node& instruction, const LoweringPlan& plan) {
  const OpInfo& info = get_op_info(instruction.op);
  if (!info.is_pure()) return 0;
  const TypeFlags used = get_used_type_flags(instruction);
  const TypeFlags lowered = used & plan.lowered_types();
  if ((lowered & kHasWide) == 0 || (used & kHasOpaque) != 0) return 0;
  if ((lowered & kHasFloat64) == 0)
    return is_variable_division(instruction) ? instruction.type->leaf_count * kDivideSize : 0;
  // The other modes compute in floats, which takes little code.
  if (plan.fp64 != Fp64Mode::kExact && plan.fp64 != Fp64Mode::kFast) return 0;
  if (info.is_componentwise())
    return instruction.type->component_count * get_scalar_double_size(instruction.op);
  return info.signature >= Signature::kFloatReduction && info.signature <= Signature::kLinearAlgebra
             ? get_linear_algebra_size(instruction)
             : 0;
}

uint32_t count_enclosing_loops(const Block& block) {
  constexpr uint32_t kMaxCountedLoops = 16;
  uint32_t count = 0;
  for (const Block* loop = block.loop; loop != nullptr && count < kMaxCountedLoops;
       loop = loop->dominator->loop) {
    ++count;
  }
  return count;
}

SizeProfile::SizeProfile(const Context& context, uint64_t entry_point_budget) {
  const Module& module = context.module;
  bool has_emulation = false;
  for (const Function* function : module.functions) {
    uint64_t& size = profiles_[function].inlined_size;
    for (const Block* block : function->order) size += sum_emulation_sizes(*block, context.plan);
    has_emulation |= size != 0;
  }
  if (!has_emulation) return;

  const CallGraph call_graph(module);
  for (const Function* function : call_graph.get_topological_order() | std::views::reverse) {
    uint64_t& size = profiles_[function].inlined_size;
    for_each_call(*function, [&](const Block&, const Function& callee) {
      size = std::min(size + profiles_[&callee].inlined_size, kMaxSize);
    });
  }
  for (const Node* entry_point : module.entry_points) {
    FunctionProfile& profile = profiles_[get_entry_function(*entry_point)];
    if (profile.inlined_size <= entry_point_budget || profile.copy_count != 0) continue;
    profile.copy_count = 1;
    budget += entry_point_budget;
    total_size += profile.inlined_size;
  }
  if (budget == 0) return;

  for (const Function* function : call_graph.get_topological_order()) {
    const uint64_t copy_count = profiles_[function].copy_count;
    if (copy_count == 0) continue;
    for_each_call(*function, [&](const Block& block, const Function& callee) {
      FunctionProfile& profile = profiles_[&callee];
      profile.copy_count = std::min(profile.copy_count + copy_count, kMaxCopyCount);
      profile.call_loop_depth = std::max(profile.call_loop_depth, get_loop_depth(block));
    });
    for (const Block* block : function->order) {
      if (get_loop_depth(*block) == 0) continue;
      size_in_loops = std::min(
          size_in_loops + copy_count * sum_emulation_sizes(*block, context.plan), kMaxSize);
    }
  }
}

}  // namespace spvlower
