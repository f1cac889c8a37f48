// Whole modules: which float controls reach the output, and which entry point they apply to.
#include <gmock/gmock.h>

#include "float64/kernel.hpp"
#include "formats/spirv/reader.hpp"
#include "ir/float_environment.hpp"
#include "ir/module.hpp"
#include "support/compute.hpp"
#include "support/shader_tools.hpp"
#include "support/text.hpp"

namespace spvlower::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;
using testing::Pair;
using WordList = std::vector<uint32_t>;

// Two entry points, "main" and "other", call a function that computes %r from the words %a and %b.
struct TestModule {
  std::string capabilities{};
  std::string modes{};
  std::string decorations{};
  std::string code{};

  Words assemble_and_lower(spvlower_set lowerings = SPVLOWER_ALL_FEATURES) const {
    std::string text = concat(
        "OpCapability Shader\nOpCapability Float16\nOpCapability Float64\n"
        "OpCapability Int64\n",
        capabilities, R"(
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %data
OpEntryPoint GLCompute %other "other" %data
OpExecutionMode %main LocalSize 1 1 1
OpExecutionMode %other LocalSize 1 1 1
)",
        modes, "\n", decorations, R"(
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpMemberDecorate %Data 1 Offset 4
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%u32 = OpTypeInt 32 0
%u64 = OpTypeInt 64 0
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%f64 = OpTypeFloat 64
%u32x2 = OpTypeVector %u32 2
%f16x2 = OpTypeVector %f16 2
%f32x2 = OpTypeVector %f32 2
%Data = OpTypeStruct %u32 %u32
%data_pointer = OpTypePointer StorageBuffer %Data
%word_pointer = OpTypePointer StorageBuffer %u32
%function_type = OpTypeFunction %void
%zero = OpConstant %u32 0
%one = OpConstant %u32 1
%all_flags = OpConstant %u32 0x7000f
%data = OpVariable %data_pointer StorageBuffer
%compute = OpFunction %void None %function_type
%entry = OpLabel
%a_pointer = OpAccessChain %word_pointer %data %zero
%b_pointer = OpAccessChain %word_pointer %data %one
%a = OpLoad %u32 %a_pointer
%b = OpLoad %u32 %b_pointer
%pair = OpCompositeConstruct %u32x2 %a %b
)",
        code, "\nOpStore %a_pointer %r\nOpReturn\nOpFunctionEnd\n");
    for (const auto& [name, callee] :
         {std::pair{"%forward", "%compute"}, {"%main", "%forward"}, {"%other", "%forward"}}) {
      text += concat(name, " = OpFunction %void None %function_type\n", name, "_entry = OpLabel\n",
                     name, "_call = OpFunctionCall %void ", callee, "\nOpReturn\nOpFunctionEnd\n");
    }
    const Words original = assemble_module(text);
    EXPECT_EQ(get_validation_errors(original), "");
    Words lowered =
        lower_module(original, {.lower = lowerings, .flags = SPVLOWER_FLAG_VERIFY_PASSES});
    EXPECT_EQ(get_validation_errors(lowered), "");
    return lowered;
  }
};

WordList run_on_words(Driver driver, const Words& module, const WordList& words,
                      const char* entry_point = "main") {
  const Device& device = Device::get_shared(driver);
  const Buffer buffer(device, std::as_bytes(std::span(words)));
  run_compute(device, module, {.bindings = {{{&buffer}}}, .entry_point = entry_point});
  return reinterpret<uint32_t>(buffer.bytes());
}

uint32_t run_entry_point(const Words& module, const char* entry_point, uint32_t a, uint32_t b) {
  return run_on_words(Driver::kSwiftShader, module, {a, b}, entry_point)[0];
}

// What a module declares about its floats.
struct FloatSummary {
  explicit FloatSummary(const Words& words) {
    Module module(words.size());
    read_module(words, module);
    capabilities = module.capabilities;
    for (Value instruction : module.execution_modes) {
      if (const auto control = decode_float_control(*instruction))
        modes.emplace_back(control->mode, control->width);
    }
    for (const Function* function : module.functions) {
      function->for_each_instruction([&](Value node) {
        const Annotation* mode = node->find_decoration(Decoration::FPFastMathMode);
        if (node->op == Op::FMul)
          multiply_flags.push_back(mode != nullptr ? mode->operands[0]->constant_value() : ~0ULL);
        conversion_count += node->op == Op::FConvert ? 1 : 0;
      });
    }
  }

  std::vector<Capability> capabilities;
  std::vector<std::pair<ExecutionMode, uint32_t>> modes;
  std::vector<uint64_t> multiply_flags;  // All ones without FPFastMathMode.
  uint32_t conversion_count = 0;
};

constexpr const char* kFloatControls2 =
    "OpCapability FloatControls2\nOpExtension \"SPV_KHR_float_controls2\"";
constexpr const char* kMultiplyHalves =
    "%x = OpBitcast %f16x2 %a\n%y = OpBitcast %f16x2 %b\n%p = OpFMul %f16x2 %x %y\n"
    "%r = OpBitcast %u32 %p";

TEST(FloatControls, ASharedFunctionFollowsEachEntryPoint) {
  const Words module = TestModule{.capabilities = "OpCapability RoundingModeRTZ",
                                  .modes = "OpExecutionMode %other RoundingModeRTZ 16",
                                  .code = kMultiplyHalves}
                           .assemble_and_lower();
  // 65504 * 2 in the low half, and (1 + 2^-10) * 1.75 in the high half.
  EXPECT_EQ(run_entry_point(module, "main", 0x3c017bff, 0x3f004000), 0x3f027c00U);
  EXPECT_EQ(run_entry_point(module, "other", 0x3c017bff, 0x3f004000), 0x3f017bffU);
}

TEST(FloatControls, AHelperFunctionFollowsEachEntryPoint) {
  const Words module = TestModule{.capabilities = "OpCapability RoundingModeRTZ",
                                  .modes = "OpExecutionMode %main RoundingModeRTZ 64",
                                  .code =
                                      "%x = OpBitcast %f64 %pair\n%p = OpFMul %f64 %x %x\n"
                                      "%w = OpBitcast %u32x2 %p\n%r = OpCompositeExtract %u32 %w 0"}
                           .assemble_and_lower();
  // 0.1 * 0.1
  EXPECT_EQ(run_entry_point(module, "main", 0x9999999a, 0x3fb99999), 0x47ae147bU);
  EXPECT_EQ(run_entry_point(module, "other", 0x9999999a, 0x3fb99999), 0x47ae147cU);
}

TEST(FloatControls, ModesOfALoweredWidthAreRemovedWithoutSuchValues) {
  const Words original = compile_glsl(R"(#version 460
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(capabilities = [4467], 4462, 16);
spirv_execution_mode(capabilities = [4464], 4459, 64);
spirv_execution_mode(capabilities = [4464], 4459, 32);
layout(binding = 0) buffer Data { float x; };
void main() { x *= x; })");
  const FloatSummary summary(lower_module(original));
  EXPECT_THAT(summary.modes, ElementsAre(Pair(ExecutionMode::DenormPreserve, 32)));
  EXPECT_THAT(summary.capabilities, Not(testing::Contains(Capability::RoundingModeRTE)));
  EXPECT_EQ(FloatSummary(lower_module(original, {.lower = SPVLOWER_FLOAT64})).modes.size(), 2U);
}

TEST(FloatControls, HalfPackingFollowsTheModesOfHalves) {
  const auto lower_with_mode = [](const std::string& mode, const char* code) {
    return TestModule{.capabilities = "OpCapability " + mode,
                      .modes = "OpExecutionMode %main " + mode + " 16",
                      .code = code}
        .assemble_and_lower();
  };
  const char* pack = "%x = OpBitcast %f32x2 %pair\n%r = OpExtInst %u32 %glsl PackHalf2x16 %x";
  const char* unpack =
      "%x = OpExtInst %f32x2 %glsl UnpackHalf2x16 %a\n%w = OpBitcast %u32x2 %x\n"
      "%r = OpCompositeExtract %u32 %w 0";
  const auto run = [&](const char* mode, const char* code, uint32_t a, uint32_t b) {
    return run_entry_point(lower_with_mode(mode, code), "main", a, b);
  };
  EXPECT_EQ(run("RoundingModeRTZ", pack, 0x47c35000, 0x3ffffcb9), 0x3fff7bffU);
  EXPECT_EQ(run("DenormFlushToZero", pack, 0xb3800000, 0x3f800000), 0x3c008000U);
  EXPECT_EQ(run("DenormPreserve", pack, 0xb3800000, 0x3f800000), 0x3c008001U);
  EXPECT_EQ(run("DenormFlushToZero", unpack, 0x8001, 0), 0x80000000U);
  EXPECT_EQ(run("DenormPreserve", unpack, 0x8001, 0), 0xb3800000U);
}

TEST(FloatControls, FastMathModeOnHalvesNeedsNoPropertyForFloats) {
  const Words module = TestModule{.capabilities = kFloatControls2,
                                  .decorations =
                                      "OpDecorate %p FPFastMathMode None\n"
                                      "OpDecorate %x FPFastMathMode None",
                                  .code = kMultiplyHalves}
                           .assemble_and_lower();
  const FloatSummary summary(module);
  EXPECT_THAT(summary.modes, IsEmpty());
  EXPECT_THAT(summary.multiply_flags, testing::Contains(kIgnoreSpecialValues));
  EXPECT_THAT(summary.multiply_flags, Not(testing::Contains(0)));
  // -1 * 0 in the low half, and infinity * 0 in the high half.
  EXPECT_EQ(run_on_words(Driver::kLavapipe, module, {0x7c00bc00, 0})[0], 0x7e008000U);
}

TEST(FloatControls, RemovingTheOnlyFastMathDefaultKeepsFloatsStrict) {
  const Words module = TestModule{.capabilities = kFloatControls2,
                                  .modes =
                                      "OpExecutionModeId %main FPFastMathDefault %f16 %all_flags\n"
                                      "OpExecutionModeId %main FPFastMathDefault %f64 %all_flags",
                                  .code = kMultiplyHalves}
                           .assemble_and_lower();
  EXPECT_THAT(FloatSummary(module).modes, ElementsAre(Pair(ExecutionMode::FPFastMathDefault, 32)));
}

TEST(FloatControls, EstimatesStayPreciseUnderFastMathDefault) {
  const Words module =
      TestModule{.capabilities = kFloatControls2,
                 .modes = "OpExecutionModeId %main FPFastMathDefault %f32 %all_flags",
                 .code =
                     "%x = OpBitcast %f64 %pair\n%p = OpExtInst %f64 %glsl Sqrt %x\n"
                     "%w = OpBitcast %u32x2 %p\n%r = OpCompositeExtract %u32 %w 0"}
          .assemble_and_lower();
  EXPECT_THAT(FloatSummary(module).multiply_flags,
              testing::AllOf(Not(IsEmpty()), Each(kIgnoreSpecialValues)));
}

TEST(FloatControls, AnExpansionInheritsFastMathMode) {
  const auto all = lowerings();
  const auto ffma = std::ranges::find(all, std::string_view("ffma"), &spvlower_lowering::name);
  const Words module =
      TestModule{.capabilities = kFloatControls2,
                 .decorations = "OpDecorate %p FPFastMathMode NSZ",
                 .code =
                     "%x = OpBitcast %f32 %a\n%y = OpBitcast %f32 %b\n"
                     "%p = OpExtInst %f32 %glsl Fma %x %y %x\n%r = OpBitcast %u32 %p"}
          .assemble_and_lower(ffma->set);
  EXPECT_THAT(FloatSummary(module).multiply_flags, ElementsAre(4));
}

Words lower_half_arithmetic(const std::string& declarations, const std::string& statements) {
  const Words module =
      lower_module(compile_glsl(concat(R"(#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
)",
                                       declarations, "\nvoid main() {\n", statements, "\n}")),
                   {.lower = SPVLOWER_FLOAT16, .flags = SPVLOWER_FLAG_VERIFY_PASSES});
  EXPECT_EQ(get_validation_errors(module), "");
  return module;
}

TEST(HalfStorage, EveryKindOfCopyKeepsEveryBit) {
  const std::string declarations = R"(
layout(binding = 0) buffer Data { f16vec2 source; f16vec2 destination; uint condition; float16_t x; };
shared f16vec2 shared_copy;
f16vec2 identity(f16vec2 value) { return value; })";
  constexpr uint32_t kSignalingNanAndSubnormal = 0x7c010001;
  for (const char* statement :
       {"destination = source;", "destination = source.yx; destination = destination.yx;",
        "destination = condition != 0 ? source : f16vec2(x * x);",
        "destination = identity(source);",
        "shared_copy = source; barrier(); destination = shared_copy;",
        "destination = unpackFloat2x16(condition);",
        "destination = unpackFloat2x16(packFloat2x16(source) & condition);"}) {
    const Words module = lower_half_arithmetic(declarations, concat(statement, " x += x;"));
    const WordList result =
        run_on_words(Driver::kLavapipe, module,
                     {kSignalingNanAndSubnormal, 0, kSignalingNanAndSubnormal, 0x3c00});
    EXPECT_EQ(result[1], kSignalingNanAndSubnormal) << statement;
    EXPECT_EQ(result[3], 0x4000U) << statement;
  }
}

TEST(HalfStorage, ACopyWithinAMatrixKeepsEveryBit) {
  const Words module = lower_half_arithmetic("layout(binding = 0) buffer Data { f16mat2 matrix; };",
                                             "matrix = transpose(matrix);");
  EXPECT_THAT(run_on_words(Driver::kLavapipe, module, {0x7c010001, 0xfd028002}),
              ElementsAre(0x80020001, 0xfd027c01));
}

TEST(HalfStorage, ACopyBehindAnAddressIsNotConverted) {
  const Words module = lower_half_arithmetic(
      "layout(buffer_reference) buffer Halves { f16vec2 values; };\n"
      "layout(push_constant) uniform Arguments { Halves halves; };",
      "halves.values = halves.values.yx;");
  EXPECT_EQ(FloatSummary(module).conversion_count, 0U);
}

TEST(HalfStorage, ArithmeticAloneKeepsTheNativeConversions) {
  const Words module =
      lower_half_arithmetic("layout(binding = 0) buffer Data { float16_t a, b, c; };",
                            "float16_t sum = a + b; c = sum; b = a;");
  EXPECT_GE(FloatSummary(module).conversion_count, 3U);
}

}  // namespace
}  // namespace spvlower::test
