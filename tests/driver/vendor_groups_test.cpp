// Neither driver has partitioned or AMD group operations. With one partition they equal the core
// subgroup operations, so these tests substitute those in the original and in the lowered module.
#include <gmock/gmock.h>

#include <map>

#include "driver/harness/contract.hpp"
#include "driver/harness/execution.hpp"
#include "driver/harness/module_view.hpp"

namespace spvlower::test {
namespace {

bool is_core_reduction(uint32_t opcode) {
  return opcode >= spv::OpGroupNonUniformIAdd && opcode <= spv::OpGroupNonUniformBitwiseXor;
}

Words substitute_core_operations(const Words& module) {
  static const std::map<uint32_t, uint32_t> kCoreOpcodes{
      {spv::OpGroupIAddNonUniformAMD, spv::OpGroupNonUniformIAdd},
      {spv::OpGroupFAddNonUniformAMD, spv::OpGroupNonUniformFAdd},
      {spv::OpGroupFMinNonUniformAMD, spv::OpGroupNonUniformFMin},
      {spv::OpGroupUMinNonUniformAMD, spv::OpGroupNonUniformUMin},
      {spv::OpGroupSMinNonUniformAMD, spv::OpGroupNonUniformSMin},
      {spv::OpGroupFMaxNonUniformAMD, spv::OpGroupNonUniformFMax},
      {spv::OpGroupUMaxNonUniformAMD, spv::OpGroupNonUniformUMax},
      {spv::OpGroupSMaxNonUniformAMD, spv::OpGroupNonUniformSMax}};
  constexpr size_t kOperationWord = 4;
  Words result(module.begin(), module.begin() + kHeaderWords);
  for (auto next = module.begin() + kHeaderWords; next != module.end(); next += *next >> 16) {
    Words words(next, next + (*next >> 16));
    uint32_t opcode = words[0] & 0xffff;
    if (opcode == spv::OpExtension) continue;
    if (opcode == spv::OpCapability && (words[1] == spv::CapabilityGroups ||
                                        words[1] == spv::CapabilityGroupNonUniformPartitionedNV)) {
      words[1] = spv::CapabilityGroupNonUniformArithmetic;
    } else if (is_core_reduction(opcode)) {
      EXPECT_GE(words[kOperationWord], spv::GroupOperationPartitionedReduceNV)
          << "opcode " << opcode << " ignores the partition";
      words[kOperationWord] -= spv::GroupOperationPartitionedReduceNV;
      words.pop_back();
    } else if (kCoreOpcodes.contains(opcode)) {
      opcode = kCoreOpcodes.at(opcode);
    }
    words[0] = static_cast<uint32_t>(words.size()) << 16 | opcode;
    result.append_range(words);
  }
  return result;
}

// Each of `functions` is applied to each of `operands` in a divergent branch.
void expect_lowering_preserves(const std::vector<std::string>& functions,
                               const std::vector<std::string>& operands,
                               const std::string& extra_argument) {
  std::string source = R"(#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_NV_shader_subgroup_partitioned : require
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_gpu_shader_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#include "common.glsl"
void main() { if (next() % 4 != 0) {)";
  for (const std::string& function : functions) {
    for (const std::string& operand : operands)
      source += "put(" + function + "(" + operand + extra_argument + "));\n";
  }
  const Words original = compile_glsl(source + "}}", "comp", {"-I" SPVLOWER_CASES_DIR});
  const Words lowered = lower_and_check(original, {});
  expect_same_results(execute(Driver::kLavapipe, {substitute_core_operations(lowered)}),
                      execute(Driver::kLavapipe, {substitute_core_operations(original)}));
}

// High words often tie, so that the low words decide.
const std::vector<std::string> kOperands{"int64_t(next64() & 0x80000001fffffffful)",
                                         "next64() & 0x1fffffffful", "double(next_small())",
                                         "int16_t(next())"};

TEST(VendorGroups, PartitionedOperationsMatchTheOriginal) {
  expect_lowering_preserves(
      {"subgroupPartitionedInclusiveMinNV", "subgroupPartitionedExclusiveMaxNV",
       "subgroupPartitionedMaxNV", "subgroupPartitionedInclusiveAddNV", "subgroupPartitionedMulNV"},
      kOperands, ", uvec4(~0u)");
}

TEST(VendorGroups, AmdOperationsMatchTheOriginal) {
  expect_lowering_preserves(
      {"minInvocationsInclusiveScanNonUniformAMD", "maxInvocationsNonUniformAMD",
       "addInvocationsInclusiveScanNonUniformAMD"},
      kOperands, "");
}

TEST(VendorGroups, APartitionComparesEveryWord) {
  const ModuleView module(lower_and_check(compile_glsl(R"(#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_NV_shader_subgroup_partitioned : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
layout(binding = 0) buffer Data { u64vec2 key; uvec4 ballot; };
void main() { ballot = subgroupPartitionNV(key); })"),
                                          {}));
  EXPECT_EQ(module.all(spv::OpGroupNonUniformPartitionNV).size(), 4);
  EXPECT_EQ(module.all(spv::OpBitwiseAnd).size(), 3);
}

}  // namespace
}  // namespace spvlower::test
