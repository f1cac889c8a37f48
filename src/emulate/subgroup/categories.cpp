#include "emulate/subgroup/categories.hpp"

#include "ir/op_table.hpp"
#include "target/device.hpp"

namespace spvlower {
namespace {

constexpr SubgroupCategory kBasicCategory{kSubgroupBasic, Capability::GroupNonUniform,
                                          "VK_SUBGROUP_FEATURE_BASIC_BIT"};
constexpr SubgroupCategory kVoteCategory{kSubgroupVote, Capability::GroupNonUniformVote,
                                         "VK_SUBGROUP_FEATURE_VOTE_BIT"};
constexpr SubgroupCategory kBallotCategory{kSubgroupBallot, Capability::GroupNonUniformBallot,
                                           "VK_SUBGROUP_FEATURE_BALLOT_BIT"};
constexpr SubgroupCategory kShuffleCategory{kSubgroupShuffle, Capability::GroupNonUniformShuffle,
                                            "VK_SUBGROUP_FEATURE_SHUFFLE_BIT"};
constexpr SubgroupCategory kRelativeCategory{kSubgroupShuffleRelative,
                                             Capability::GroupNonUniformShuffleRelative,
                                             "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT"};
constexpr SubgroupCategory kArithmeticCategory{kSubgroupArithmetic,
                                               Capability::GroupNonUniformArithmetic,
                                               "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"};
constexpr SubgroupCategory kClusteredCategory{
    kSubgroupClustered, Capability::GroupNonUniformClustered, "VK_SUBGROUP_FEATURE_CLUSTERED_BIT"};
constexpr SubgroupCategory kQuadCategory{kSubgroupQuad, Capability::GroupNonUniformQuad,
                                         "VK_SUBGROUP_FEATURE_QUAD_BIT"};
constexpr SubgroupCategory kRotateCategory{kSubgroupRotate, Capability::GroupNonUniformRotateKHR,
                                           "shaderSubgroupRotate"};

bool has_wgsl_equivalent(const Node& node) {
  if (is_subgroup_reduction(node.op)) {
    const auto operation = static_cast<GroupOperation>(node.literal(1));
    if (node.type->is_bool() &&
        (node.type->is_vector() || node.op == Op::GroupNonUniformLogicalXor))
      return false;
    return operation == GroupOperation::Reduce ||
           (operation != GroupOperation::ClusteredReduce && node.op <= Op::GroupNonUniformFMul);
  }
  switch (node.op) {
    case Op::GroupNonUniformElect:
    case Op::GroupNonUniformAll:
    case Op::GroupNonUniformAny: return true;
    case Op::GroupNonUniformAllEqual:
    case Op::GroupNonUniformInverseBallot:
    case Op::GroupNonUniformBallotBitExtract:
    case Op::GroupNonUniformBallotBitCount:
    case Op::GroupNonUniformBallotFindLSB:
    case Op::GroupNonUniformBallotFindMSB:
    case Op::GroupNonUniformRotateKHR: return false;
    case Op::GroupNonUniformQuadBroadcast:
      return !node.type->is_bool() && node.operand(2)->has(kKnown);
    default: return !node.type->is_bool();
  }
}

}  // namespace

const SubgroupCategory* find_subgroup_category(const Node& instruction) {
  const Op op = instruction.op;
  if (op == Op::GroupNonUniformRotateKHR) return &kRotateCategory;
  if (op < Op::GroupNonUniformElect || op > Op::GroupNonUniformQuadSwap) return nullptr;
  if (op == Op::GroupNonUniformElect) return &kBasicCategory;
  if (op <= Op::GroupNonUniformAllEqual) return &kVoteCategory;
  if (op <= Op::GroupNonUniformBallotFindMSB) return &kBallotCategory;
  if (op <= Op::GroupNonUniformShuffleXor) return &kShuffleCategory;
  if (op <= Op::GroupNonUniformShuffleDown) return &kRelativeCategory;
  if (!is_subgroup_reduction(op)) return &kQuadCategory;
  const auto operation = static_cast<GroupOperation>(instruction.literal(1));
  if (operation == GroupOperation::ClusteredReduce) return &kClusteredCategory;
  return operation < GroupOperation::ClusteredReduce ? &kArithmeticCategory : nullptr;
}

bool is_native_subgroup_instruction(const Module& module, const LoweringPlan& plan,
                                    const Node& instruction) {
  const SubgroupCategory& category = *find_subgroup_category(instruction);
  const Op op = instruction.op;
  if (plan.writes_wgsl && !plan.lowers(kSubgroupBasic)) return has_wgsl_equivalent(instruction);
  if (plan.lowers(category.lowering)) return false;
  if (op != Op::GroupNonUniformElect && !module.has(category.capability) &&
      !(plan.device != nullptr && !plan.device->is_unrestricted() &&
        plan.device->supports(category.vulkan_name)))
    return false;
  if (op == Op::GroupNonUniformRotateKHR && instruction.operand_count > 3)
    return plan.device == nullptr || plan.device->supports("shaderSubgroupRotateClustered");
  // Before SPIR-V 1.5, the lane of a broadcast is a constant.
  if (op == Op::GroupNonUniformBroadcast || op == Op::GroupNonUniformQuadBroadcast) {
    return instruction.operand(2)->block == nullptr ||
           std::min(module.version, plan.get_max_version()) >= spirv_version(1, 5);
  }
  return true;
}

}  // namespace spvlower
