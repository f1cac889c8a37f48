#include "passes/specialize/constant_operands.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "ir/op_table.hpp"
#include "passes/edits.hpp"

namespace spvlower {
namespace {

// Operands `first` to `last` of the instructions whose name starts with `prefix`. Instructions are
// matched by name because an older grammar has no enumerant for many of them.
struct ConstantOperand {
  std::string_view prefix;
  uint8_t first;
  uint8_t last;
  std::string_view name;
};

constexpr auto kConstantOperands = std::to_array<ConstantOperand>({
    {"ImageGather", 2, 2, "Component"},
    {"ImageSparseGather", 2, 2, "Component"},
    {"EmitStreamVertex", 0, 0, "Stream"},
    {"EndStreamPrimitive", 0, 0, "Stream"},
    {"ControlBarrier", 0, 2, "a scope or memory semantics"},
    {"MemoryBarrier", 0, 1, "a scope or memory semantics"},
    {"AtomicCompareExchange", 3, 3, "a scope or memory semantics"},
    {"Atomic", 1, 2, "a scope or memory semantics"},
    {"ReadClock", 0, 0, "Scope"},
    // A dynamic value needs SPIR-V 1.5 and subgroupBroadcastDynamicId.
    {"GroupNonUniformBroadcast", 2, 2, "Id"},
    {"GroupNonUniformQuadBroadcast", 2, 2, "Index"},
    {"GroupNonUniformQuadSwap", 2, 2, "Direction"},
    {"GroupNonUniformRotate", 3, 3, "ClusterSize"},
    {"RayQueryGetIntersection", 1, 1, "Intersection"},
    {"RayQueryIs", 1, 1, "Intersection"},
    {"TraceNV", 10, 10, "PayloadId"},
    {"TraceMotionNV", 11, 11, "PayloadId"},
    {"ExecuteCallableNV", 1, 1, "Callable DataId"},
    {"CooperativeMatrixLoadNV", 2, 2, "Column Major"},
    {"CooperativeMatrixStoreNV", 3, 3, "Column Major"},
    {"CooperativeMatrixLoadKHR", 1, 1, "MemoryLayout"},
    {"CooperativeMatrixStoreKHR", 2, 2, "MemoryLayout"},
    {"CooperativeVectorMatrixMul", 1, 1, "InputInterpretation"},
    {"CooperativeVectorMatrixMul", 4, 4, "MatrixInterpretation"},
    {"CooperativeVectorMatrixMulNV", 5, 8, "a matrix dimension or layout"},
    {"CooperativeVectorMatrixMulAddNV", 7, 11, "a matrix dimension or layout"},
    {"CooperativeVectorOuterProductAccumulate", 4, 5, "a matrix layout or interpretation"},
    {"TensorQuerySize", 1, 1, "Dimension"},
});

// The parameters of an Image Operands mask follow it in the order of its bits.
std::string_view find_constant_image_operand(const Node& instruction, size_t index) {
  constexpr uint32_t kGrad = 0x4;  // The only bit with two parameters.
  constexpr std::array<std::pair<uint32_t, std::string_view>, 4> kConstantParameters{{
      {0x8, "ConstOffset"},
      {0x20, "ConstOffsets"},
      {0x100, "MakeTexelAvailable"},
      {0x200, "MakeTexelVisible"},
  }};
  const size_t mask_index = find_first_literal(instruction);
  if (mask_index >= index) return {};
  const uint32_t mask = instruction.literal(mask_index);
  for (const auto& [bit, name] : kConstantParameters) {
    const int preceding_count = std::popcount(mask & (bit - 1)) + std::popcount(mask & kGrad);
    if ((mask & bit) != 0 && index == mask_index + 1 + static_cast<size_t>(preceding_count))
      return name;
  }
  return {};
}

// A dynamic index needs one of the shader...ArrayDynamicIndexing features.
bool is_descriptor_index(const Node& instruction, size_t index) {
  if (!is_access_chain(instruction.op) || index != 1) return false;
  const Node& base = *instruction.operand(0);
  if (base.op != Op::Variable || !base.type->element->is_array()) return false;
  const StorageClass storage = base.type->storage();
  return storage == StorageClass::UniformConstant || storage == StorageClass::Uniform ||
         storage == StorageClass::StorageBuffer;
}

bool is_swizzle_pattern(const Node& instruction, size_t index) {
  constexpr uint32_t kSwizzleInvocations = 1;
  constexpr uint32_t kSwizzleInvocationsMasked = 2;
  return instruction.op == Op::ExtInst && index == 3 &&
         get_text(instruction.operand(0)->operand(0)) == "SPV_AMD_shader_ballot" &&
         (instruction.literal(1) == kSwizzleInvocations ||
          instruction.literal(1) == kSwizzleInvocationsMasked);
}

bool is_cluster_size(const Node& instruction, size_t index) {
  return instruction.op >= Op::GroupNonUniformIAdd &&
         instruction.op <= Op::GroupNonUniformLogicalXor && index == 3 &&
         instruction.literal(1) == std::to_underlying(GroupOperation::ClusteredReduce);
}

}  // namespace

std::string_view find_constant_operand_name(const Node& instruction, size_t index) {
  if (is_descriptor_index(instruction, index)) return "the index of a descriptor array";
  if (get_op_info(instruction.op).is_pure()) return {};
  if (is_swizzle_pattern(instruction, index)) return "the swizzle pattern";
  if (is_cluster_size(instruction, index)) return "ClusterSize";
  const std::string_view name = get_short_name(instruction.op);
  for (const ConstantOperand& operand : kConstantOperands) {
    if (index >= operand.first && index <= operand.last && name.starts_with(operand.prefix))
      return operand.name;
  }
  if (name.starts_with("Image")) return find_constant_image_operand(instruction, index);
  // The operands of a subgroup instruction start with a scope, unless it has only one.
  if (name.starts_with("Group") && index == 0 && instruction.operand_count > 1) return "Execution";
  const bool has_memory_operands =
      instruction.op == Op::Load || instruction.op == Op::Store || name.starts_with("CopyMemory") ||
      (name.starts_with("CooperativeMatrix") && !name.contains("Tensor")) ||
      name.starts_with("CooperativeVectorLoad") || name.starts_with("CooperativeVectorStore");
  return has_memory_operands && index > find_first_literal(instruction) ? "a memory scope" : "";
}

}  // namespace spvlower
