#include "float64/kernel.hpp"

#include <stdexcept>

#include "support/compute.hpp"
#include "support/shader_tools.hpp"
#include "support/text.hpp"

namespace spvlower::test {
namespace {

constexpr uint32_t kGroupSize = 64;

constexpr const char* kCapabilities = R"(
OpCapability Shader
OpCapability Float64
OpCapability Int64
OpCapability Float16
)";

constexpr const char* kEntryPoint = R"(
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %id %source %target
OpExecutionMode %main LocalSize 64 1 1
)";

constexpr const char* kDeclarations = R"(
OpName %operation "operation"
OpDecorate %id BuiltIn GlobalInvocationId
OpDecorate %pairs ArrayStride 8
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %source DescriptorSet 0
OpDecorate %source Binding 0
OpDecorate %target DescriptorSet 0
OpDecorate %target Binding 1
%void = OpTypeVoid
%bool = OpTypeBool
%u32 = OpTypeInt 32 0
%u64 = OpTypeInt 64 0
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%f64 = OpTypeFloat 64
%u32x2 = OpTypeVector %u32 2
%u32x3 = OpTypeVector %u32 3
%f16x2 = OpTypeVector %f16 2
%f32x2 = OpTypeVector %f32 2
%two_doubles = OpTypeStruct %f64 %f64
%double_and_word = OpTypeStruct %f64 %u32
%pairs = OpTypeRuntimeArray %u32x2
%block = OpTypeStruct %pairs
%to_block = OpTypePointer StorageBuffer %block
%to_pair = OpTypePointer StorageBuffer %u32x2
%to_id = OpTypePointer Input %u32x3
%main_type = OpTypeFunction %void
%operation_type = OpTypeFunction %u32x2 %u32x2 %u32x2 %u32x2
%zero = OpConstant %u32 0
%one = OpConstant %u32 1
%three = OpConstant %u32 3
%nine = OpConstant %u32 9
%half_zero = OpConstant %f16 0
%small_half = OpConstant %f16 0x1.004p-9
%almost_two = OpConstant %f64 1.9999
%id = OpVariable %to_id Input
%source = OpVariable %to_block StorageBuffer
%target = OpVariable %to_block StorageBuffer
)";

constexpr const char* kFunctions = R"(
%main = OpFunction %void None %main_type
%main_entry = OpLabel
%ids = OpLoad %u32x3 %id
%row = OpCompositeExtract %u32 %ids 0
%first = OpIMul %u32 %row %three
%second = OpIAdd %u32 %first %one
%third = OpIAdd %u32 %second %one
%a_pointer = OpAccessChain %to_pair %source %zero %first
%b_pointer = OpAccessChain %to_pair %source %zero %second
%c_pointer = OpAccessChain %to_pair %source %zero %third
%a_read = OpLoad %u32x2 %a_pointer
%b_read = OpLoad %u32x2 %b_pointer
%c_read = OpLoad %u32x2 %c_pointer
%result = OpFunctionCall %u32x2 %operation %a_read %b_read %c_read
%result_pointer = OpAccessChain %to_pair %target %zero %row
OpStore %result_pointer %result
OpReturn
OpFunctionEnd

%operation = OpFunction %u32x2 None %operation_type
%a_pair = OpFunctionParameter %u32x2
%b_pair = OpFunctionParameter %u32x2
%c_pair = OpFunctionParameter %u32x2
%entry = OpLabel
%a = OpBitcast %f64 %a_pair
%b = OpBitcast %f64 %b_pair
%c = OpBitcast %f64 %c_pair
%k = OpBitcast %f64 %k_long
%a_long = OpBitcast %u64 %a_pair
%a_word = OpCompositeExtract %u32 %a_pair 0
%b_word = OpCompositeExtract %u32 %b_pair 0
%a_single = OpBitcast %f32 %a_word
%a_halves = OpBitcast %f16x2 %a_word
%a_half = OpCompositeExtract %f16 %a_halves 0
%b_halves = OpBitcast %f16x2 %b_word
%b_half = OpCompositeExtract %f16 %b_halves 0
%c_word = OpCompositeExtract %u32 %c_pair 0
%c_halves = OpBitcast %f16x2 %c_word
%c_half = OpCompositeExtract %f16 %c_halves 0
)";

std::string make_result_code(ResultKind kind) {
  const std::string pad = "%out = OpCompositeConstruct %u32x2 %word %zero";
  switch (kind) {
    case ResultKind::kWord: return "%word = OpCopyObject %u32 %r\n" + pad;
    case ResultKind::kSingle: return "%word = OpBitcast %u32 %r\n" + pad;
    case ResultKind::kHalf:
      return "%halves = OpCompositeConstruct %f16x2 %r %half_zero\n%word = OpBitcast %u32 "
             "%halves\n" +
             pad;
    default: return "%out = OpBitcast %u32x2 %r";
  }
}

}  // namespace

Words assemble_kernel(const Operation& operation) {
  std::string capabilities = kCapabilities;
  std::string modes;
  for (const std::string& control : operation.float_controls) {
    capabilities += concat("OpCapability ", control.substr(0, control.find(' ')), "\n");
    modes += concat("OpExecutionMode %main ", control, "\n");
  }
  return assemble_module(
      concat(capabilities, kEntryPoint, modes, kDeclarations, "%k_long = OpConstant %u64 ",
             operation.constant.value_or(0), kFunctions, operation.code, "\n",
             make_result_code(operation.result), "\nOpReturnValue %out\nOpFunctionEnd\n"));
}

Words lower_module(std::span<const uint32_t> module, const Options& options) {
  const auto result = lower(module, options);
  if (!result) throw std::runtime_error(std::string(result.message()));
  return {result.words().begin(), result.words().end()};
}

std::vector<uint64_t> run_kernel(Driver driver, std::span<const uint32_t> module,
                                 std::span<const Row> rows) {
  const Device& device = Device::get_shared(driver);
  const Buffer source(device, std::as_bytes(rows));
  const Buffer target(device, rows.size() * sizeof(uint64_t));
  run_compute(
      device, module,
      {.bindings = {{{&source}}, {{&target}}}, .groups = {get_count(rows) / kGroupSize, 1, 1}});
  return reinterpret<uint64_t>(target.bytes());
}

}  // namespace spvlower::test
