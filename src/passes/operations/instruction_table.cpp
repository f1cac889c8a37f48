#include "passes/operations/instruction_table.hpp"

#include "ir/diagnostics.hpp"
#include "passes/operations/families.hpp"
#include "passes/operations/indexes.hpp"
#include "passes/operations/lower.hpp"

// Every instruction of Vulkan's SPIR-V that can have a lowered type and is not arithmetic, a move
// or a memory access. Type legalization rejects any other.
namespace spvlower {
namespace {

Value forward_operand(Builder& /*builder*/, const Node& node) {
  return node.operand(0)->type == node.type ? node.operand(0) : nullptr;
}

Value replace_with_undef(Builder& builder, const Node& node) {
  return builder.module().undef(node.type);
}

// A frozen half is rounded, as the float that holds it may have been poison.
Value lower_freeze(Builder& builder, const Node& node) {
  Value value = node.operand(0);
  if (value->type != node.type) return nullptr;
  if (node.type->width == 64 && node.type->is_scalar()) {
    Type* pair = builder.module().uint_type(32, 2);
    return builder.emit(node.op, pair, {builder.cast(value, pair)});
  }
  if (node.type->component_count != 0 && node.type->width < 32)
    return lower_by_widening(builder, node);
  if (!node.type->is_composite()) return nullptr;
  return builder.map_elements(node.type, [&](uint32_t index) {
    return builder.emit(node.op, node.type->element_type(index), {builder.extract(value, index)});
  });
}

Value lower_read_clock(Builder& builder, const Node& node) {
  if (node.type->width != 64 || !node.type->is_scalar()) return nullptr;
  return builder.emit_like(node, builder.module().uint_type(32, 2), node.operands());
}

Value reject_atomic_operation(Builder& builder, const Node& node) {
  reject_atomic(builder.module(), node);
}

Value reject_time(Builder& builder, const Node& node) {
  cannot_lower(builder.module(), node,
               "TimeAMD has only a 64-bit result; use OpReadClockKHR (clock2x32ARB in GLSL)");
}

struct CoreRange {
  Op first;
  Op last;
  InstructionRule rule;
};

constexpr auto kCoreRanges = [] {
  using enum Op;
  return std::to_array<CoreRange>({
      {Nop, Nop, {}},

      {ShiftRightLogical, ShiftLeftLogical, {nullptr, 1}},
      {BitFieldSExtract, BitFieldUExtract, {nullptr, 1}},
      {BitFieldInsert, BitFieldInsert, {nullptr, 2}},
      {VectorExtractDynamic, VectorExtractDynamic, {nullptr, 1}},
      {VectorInsertDynamic, VectorInsertDynamic, {nullptr, 2}},
      {GlslLdexp, GlslLdexp, {lower_ldexp_exponent}},
      {ExpectKHR, ExpectKHR, {forward_operand}},
      {PoisonKHR, PoisonKHR, {replace_with_undef}},
      {FreezeKHR, FreezeKHR, {lower_freeze}},
      {ReadClockKHR, ReadClockKHR, {lower_read_clock}},
      {EmitStreamVertex, EndStreamPrimitive, {nullptr, 0}},

      {AccessChain, PtrAccessChain, {nullptr, 1}},
      {UntypedAccessChainKHR, UntypedAccessChainKHR, {nullptr, 2}},
      {UntypedInBoundsAccessChainKHR, UntypedInBoundsAccessChainKHR, {nullptr, 2}},
      {UntypedPtrAccessChainKHR, UntypedPtrAccessChainKHR, {nullptr, 2}},
      {UntypedInBoundsPtrAccessChainKHR, UntypedInBoundsPtrAccessChainKHR, {nullptr, 2}},
      {ArrayLength, ArrayLength, {lower_array_length}},
      {CooperativeMatrixLoadKHR, CooperativeMatrixLoadKHR, {nullptr, 1}},
      {CooperativeMatrixStoreKHR, CooperativeMatrixStoreKHR, {nullptr, 2}},
      {CooperativeMatrixLoadNV, CooperativeMatrixStoreNV, {nullptr, 1}},
      {AtomicLoad, AtomicXor, {reject_atomic_operation}},
      {AtomicFMinEXT, AtomicFMaxEXT, {reject_atomic_operation}},
      {AtomicFAddEXT, AtomicFAddEXT, {reject_atomic_operation}},

      {ImageTexelPointer, ImageTexelPointer, {lower_image_access}},
      {ImageSampleImplicitLod, ImageWrite, {lower_image_access}},
      {ImageQuerySizeLod, ImageQuerySamples, {lower_image_access}},
      {ImageSparseSampleImplicitLod, ImageSparseDrefGather, {lower_image_access}},
      {ImageSparseTexelsResident, ImageSparseTexelsResident, {lower_by_widening}},
      {ImageSparseRead, ImageSparseRead, {lower_image_access}},
      {ImageSampleFootprintNV, ImageSampleFootprintNV, {lower_image_access}},
      {FragmentMaskFetchAMD, FragmentFetchAMD, {lower_image_access}},
      {DPdx, FwidthCoarse, {lower_derivative}},
      {GlslInterpolateAtCentroid, GlslInterpolateAtOffset, {lower_interpolation}},

      {GroupNonUniformAllEqual, GroupNonUniformAllEqual, {lower_all_equal}},
      {SubgroupAllEqualKHR, SubgroupAllEqualKHR, {lower_all_equal}},
      {GroupNonUniformPartitionNV, GroupNonUniformPartitionNV, {lower_partition}},
      {GroupNonUniformBroadcast, GroupNonUniformBroadcastFirst, {lower_group_move, 2}},
      {GroupNonUniformShuffle, GroupNonUniformShuffleDown, {lower_group_move, 2}},
      {GroupNonUniformQuadBroadcast, GroupNonUniformQuadSwap, {lower_group_move, 2}},
      {GroupNonUniformRotateKHR, GroupNonUniformRotateKHR, {lower_group_move, 2}},
      {GroupBroadcast, GroupBroadcast, {lower_group_move, 2}},
      {SubgroupFirstInvocationKHR, SubgroupFirstInvocationKHR, {lower_group_move}},
      {SubgroupReadInvocationKHR, SubgroupReadInvocationKHR, {lower_group_move, 1}},
      {GroupNonUniformBallotBitExtract, GroupNonUniformBallotBitExtract, {nullptr, 2}},
      {GroupNonUniformBallotBitCount, GroupNonUniformBallotFindMSB, {lower_by_widening}},
      {GroupNonUniformIAdd, GroupNonUniformBitwiseXor, {lower_reduction, 3}},
      {GroupNonUniformLogicalAnd, GroupNonUniformLogicalXor, {nullptr, 3}},
      {GroupIAdd, GroupSMax, {lower_reduction}},
      {GroupIAddNonUniformAMD, GroupSMaxNonUniformAMD, {lower_reduction}},

      {AbsISubINTEL, USubSatINTEL, {expand_integer_function}},
      {FDot2MixAcc32VALVE, FDot2MixAcc32VALVE, {expand_mixed_dot}},
      {FDot2MixAcc16VALVE, FDot2MixAcc16VALVE, {expand_mixed_dot}},
  });
}();

constexpr auto kCoreRangeByOp = [] {
  std::array<uint8_t, kOpCount> rows{};
  for (size_t row = 0; row < kCoreRanges.size(); ++row) {
    const CoreRange& range = kCoreRanges[row];
    for (size_t op = std::to_underlying(range.first); op <= std::to_underlying(range.last); ++op)
      rows[op] = static_cast<uint8_t>(row);
  }
  return rows;
}();

// Instructions of an extended set, by number.
struct ExtendedRange {
  std::string_view set;
  uint32_t first;
  uint32_t last;
  InstructionRule rule;
};

constexpr auto kExtendedRanges = std::to_array<ExtendedRange>({
    {"NonSemantic.DebugPrintf", 1, 1, {lower_debug_printf}},
    {"SPV_AMD_shader_trinary_minmax", 1, 9, {expand_trinary_min_max}},
    {"SPV_AMD_shader_ballot", 1, 2, {lower_group_move}},  // SwizzleInvocations, and masked.
    {"SPV_AMD_shader_ballot", 3, 3, {lower_write_invocation}},
    {"SPV_AMD_shader_ballot", 4, 4, {lower_mbcnt}},
    {"SPV_AMD_shader_explicit_vertex_parameter", 1, 1, {lower_interpolation}},
    {"SPV_AMD_gcn_shader", 3, 3, {reject_time}},
});

}  // namespace

InstructionRule get_instruction_rule(const Node& instruction) {
  if (instruction.op != Op::ExtInst)
    return kCoreRanges[kCoreRangeByOp[std::to_underlying(instruction.op)]].rule;
  const std::string_view set = get_text(instruction.operand(0)->operand(0));
  const uint32_t number = instruction.literal(1);
  for (const ExtendedRange& range : kExtendedRanges) {
    if (number >= range.first && number <= range.last && set == range.set) return range.rule;
  }
  return {};
}

}  // namespace spvlower
