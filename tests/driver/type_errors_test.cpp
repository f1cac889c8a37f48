// A type error names the instruction, the operand, and the actual and expected types.
#include <gmock/gmock.h>

#include "driver/harness/lowering.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

Outcome lower_instruction(const std::string& instruction) {
  return try_lower(assemble_module(R"(
OpCapability Shader
OpCapability Int64
OpCapability GroupNonUniformArithmetic
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %sink
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%u32 = OpTypeInt 32 0
%u64 = OpTypeInt 64 0
%f32 = OpTypeFloat 32
%f32x2 = OpTypeVector %f32 2
%pointer = OpTypePointer Private %u64
%sink = OpVariable %pointer Private
%word = OpConstant %u32 3
%real = OpConstant %f32 1
%pair = OpConstantComposite %f32x2 %real %real
%main = OpFunction %void None %signature
%entry = OpLabel
)" + instruction + "\nOpReturn\nOpFunctionEnd"));
}

TEST(TypeErrors, NameTheOperandAndBothTypes) {
  const std::pair<const char*, const char*> cases[] = {
      {"%x = OpIAdd %u32 %word %real", "operand 2 has type f32; expected u32"},
      {"%x = OpFAdd %u32 %word %word",
       "the result has type u32; expected a float scalar or vector"},
      {"%x = OpBitcast %u64 %word", "operand 1 has type u32; expected a type of 64 bits"},
      {"%x = OpCompositeExtract %f32 %pair 2",
       "operand 2 is 2; expected an index below 2 into f32x2"},
      {"%x = OpCompositeConstruct %f32x2 %pair %real",
       "the operands have 3 components; expected 2"},
      {"OpStore %sink %real", "operand 1 has type ptr<private, u64>; expected a pointer to f32"},
      {"%x = OpGroupNonUniformIAdd %u64 %word Reduce %real\nOpStore %sink %x",
       "operand 3 has type f32; expected the result type"}};
  for (const auto& [instruction, expected] : cases) {
    const std::string_view text = instruction;
    const std::string_view opcode = text.substr(text.find("Op"));
    EXPECT_THAT(lower_instruction(instruction).message,
                testing::AllOf(testing::HasSubstr(opcode.substr(0, opcode.find(' '))),
                               testing::HasSubstr(expected)));
  }
}

}  // namespace
}  // namespace spvlower::test
