// With every specialization constant set, each kind of expression folds to its value.
#include <gmock/gmock.h>

#include <format>

#include "driver/harness/lowering.hpp"
#include "driver/harness/module_view.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

struct FoldingCase {
  const char* expression;  // Defines %result.
  const char* type;
  uint32_t expected;
  const char* execution_mode = "DenormPreserve 32";
};

constexpr FoldingCase kFoldingCases[] = {
    {"%result = OpSpecConstantOp %u32 CompositeExtract %size 0", "%u32", 7},
    {"%quotient = OpSpecConstantOp %u32 UDiv %seven %zero "
     "%is_zero = OpSpecConstantOp %bool IEqual %zero %zero "
     "%result = OpSpecConstantOp %u32 Select %is_zero %one %quotient",
     "%u32", 1},
    {"%shifted = OpSpecConstantOp %u32 ShiftLeftLogical %seven %forty "
     "%result = OpSpecConstantOp %u32 BitwiseAnd %shifted %zero",
     "%u32", 0},
    {"%inner = OpSpecConstantOp %table CompositeInsert %seven %null_table 39 2 "
     "%result = OpSpecConstantOp %u32 CompositeExtract %inner 39 2",
     "%u32", 7},
    {"%inner = OpSpecConstantOp %u32x3 CompositeInsert %seven %undefined 1 "
     "%sum = OpSpecConstantOp %u32x3 IAdd %inner %size "
     "%result = OpSpecConstantOp %u32 CompositeExtract %sum 1",
     "%u32", 8},
    {"%shuffled = OpSpecConstantOp %u32x3 VectorShuffle %undefined %size 4294967295 0 3 "
     "%result = OpSpecConstantOp %u32 CompositeExtract %shuffled 2",
     "%u32", 7},
    {"%result = OpSpecConstantOp %f32 QuantizeToF16 %tenth", "%f32", 0x3dccc000},
    {"%tiny = OpConstant %f32 -0x1p-20 %result = OpSpecConstantOp %f32 QuantizeToF16 %tiny", "%f32",
     0x80000000},
    {"%result = OpSpecConstantOp %f32 FConvert %double_tenth", "%f32", 0x3dcccccd},
    {"%result = OpSpecConstantOp %f32 FConvert %double_tenth", "%f32", 0x3dcccccc,
     "RoundingModeRTZ 32"},
};

Words make_folding_module(const FoldingCase& folding_case) {
  return assemble_module(std::format(R"(
OpCapability Shader
OpCapability Float64
OpCapability DenormPreserve
OpCapability RoundingModeRTZ
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %sink
OpExecutionMode %main {2}
OpDecorate %seven SpecId 0
OpDecorate %tenth SpecId 1
OpDecorate %double_tenth SpecId 2
OpDecorate %size BuiltIn WorkgroupSize
%void = OpTypeVoid
%bool = OpTypeBool
%u32 = OpTypeInt 32 0
%f32 = OpTypeFloat 32
%f64 = OpTypeFloat 64
%u32x3 = OpTypeVector %u32 3
%zero = OpConstant %u32 0
%one = OpConstant %u32 1
%forty = OpConstant %u32 40
%table = OpTypeArray %u32x3 %forty
%null_table = OpConstantNull %table
%undefined = OpUndef %u32x3
%seven = OpSpecConstant %u32 7
%tenth = OpSpecConstant %f32 0.1
%double_tenth = OpSpecConstant %f64 0.1
%size = OpSpecConstantComposite %u32x3 %seven %one %one
{0}
%pointer = OpTypePointer Private {1}
%sink = OpVariable %pointer Private
%main_type = OpTypeFunction %void
%main = OpFunction %void None %main_type
%entry = OpLabel
OpStore %sink %result
OpReturn
OpFunctionEnd
)",
                                     folding_case.expression, folding_case.type,
                                     folding_case.execution_mode));
}

TEST(Specialization, EveryExpressionOnConstantsFolds) {
  for (const FoldingCase& folding_case : kFoldingCases) {
    SCOPED_TRACE(folding_case.expression);
    const Words module = make_folding_module(folding_case);
    ASSERT_EQ(get_validation_errors(module), "");
    const Words lowered =
        lower(module, {.lower = 0, .flags = SPVLOWER_FLAG_DEFAULT_SPECIALIZATION});
    EXPECT_EQ(get_validation_errors(lowered), "");
    const ModuleView view(lowered);
    EXPECT_THAT(view.all(spv::OpSpecConstantOp), testing::IsEmpty());
    const Instruction& value = view.definition(view.all(spv::OpStore).at(0).operands[1]);
    EXPECT_EQ(value.opcode, spv::OpConstant);
    EXPECT_THAT(value.operands, testing::ElementsAre(folding_case.expected));
  }
}

}  // namespace
}  // namespace spvlower::test
