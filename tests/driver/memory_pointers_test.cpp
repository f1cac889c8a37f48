// Pointers that GLSL cannot express, into memory that becomes words. Each module is lowered, run on
// SwiftShader or lavapipe, and compared with a GLSL shader that does the same by indexing.
#include <gmock/gmock.h>

#include "driver/harness/contract.hpp"
#include "driver/harness/execution.hpp"

namespace spvlower::test {
namespace {

// Binding 0 is read-only input, binding 1 holds 256 result words for each invocation, and binding 4
// is two buffers of results. `%bytes` is binding 3, and `%pair` is binding 4, as arrays of bytes.
struct Assembly {
  std::string header{};  // Capabilities and extensions.
  std::string interface{};
  std::string decorations{};
  std::string declarations{};
  std::string body;  // Of main, after `%lane` is loaded; `%out0` to `%out3` point to result words.
  std::string functions{};
};

Words assemble_parts(const Assembly& parts) {
  return assemble_module(R"(OpCapability Shader
OpCapability Int8
OpCapability Int16
OpCapability Int64
OpCapability StorageBuffer8BitAccess
OpCapability StorageBuffer16BitAccess
)" + parts.header +
                         R"(
OpMemoryModel )" + (parts.header.contains("Physical") ? "PhysicalStorageBuffer64" : "Logical") +
                         R"( GLSL450
OpEntryPoint GLCompute %main "main" %lane_id %results %bytes %pair )" +
                         parts.interface + R"(
OpExecutionMode %main LocalSize 64 1 1
OpDecorate %lane_id BuiltIn LocalInvocationIndex
OpDecorate %words ArrayStride 4
OpDecorate %word_block Block
OpMemberDecorate %word_block 0 Offset 0
OpDecorate %byte_array ArrayStride 1
OpDecorate %byte_block Block
OpMemberDecorate %byte_block 0 Offset 0
OpDecorate %byte_pointer ArrayStride 1
OpDecorate %results DescriptorSet 0
OpDecorate %results Binding 1
OpDecorate %bytes DescriptorSet 0
OpDecorate %bytes Binding 3
OpDecorate %pair DescriptorSet 0
OpDecorate %pair Binding 4
)" + parts.decorations +
                         R"(
%void = OpTypeVoid
%bool = OpTypeBool
%u8 = OpTypeInt 8 0
%u16 = OpTypeInt 16 0
%u32 = OpTypeInt 32 0
%i32 = OpTypeInt 32 1
%u64 = OpTypeInt 64 0
%0u = OpConstant %u32 0
%1u = OpConstant %u32 1
%2u = OpConstant %u32 2
%3u = OpConstant %u32 3
%6u = OpConstant %u32 6
%8u = OpConstant %u32 8
%256u = OpConstant %u32 256
%words = OpTypeRuntimeArray %u32
%word_block = OpTypeStruct %words
%byte_array = OpTypeRuntimeArray %u8
%byte_block = OpTypeStruct %byte_array
%byte_blocks = OpTypeArray %byte_block %2u
%word_block_pointer = OpTypePointer StorageBuffer %word_block
%byte_block_pointer = OpTypePointer StorageBuffer %byte_block
%byte_blocks_pointer = OpTypePointer StorageBuffer %byte_blocks
%word_pointer = OpTypePointer StorageBuffer %u32
%byte_pointer = OpTypePointer StorageBuffer %u8
%input_pointer = OpTypePointer Input %u32
%main_type = OpTypeFunction %void
%lane_id = OpVariable %input_pointer Input
%results = OpVariable %word_block_pointer StorageBuffer
%bytes = OpVariable %byte_block_pointer StorageBuffer
%pair = OpVariable %byte_blocks_pointer StorageBuffer
)" + parts.declarations + parts.functions +
                         R"(
%main = OpFunction %void None %main_type
%entry = OpLabel
%lane = OpLoad %u32 %lane_id
%parity = OpBitwiseAnd %u32 %lane %1u
%is_odd = OpIEqual %bool %parity %1u
%eighth = OpIMul %u32 %lane %8u
%row0 = OpIMul %u32 %lane %256u
%row1 = OpIAdd %u32 %row0 %1u
%row2 = OpIAdd %u32 %row0 %2u
%row3 = OpIAdd %u32 %row0 %3u
%out0 = OpAccessChain %word_pointer %results %0u %row0
%out1 = OpAccessChain %word_pointer %results %0u %row1
%out2 = OpAccessChain %word_pointer %results %0u %row2
%out3 = OpAccessChain %word_pointer %results %0u %row3
)" + parts.body + "\nOpReturn\nOpFunctionEnd\n");
}

void expect_equivalent(const Assembly& parts, const std::string& reference_body,
                       Driver driver = Driver::kSwiftShader) {
  const Words reference = compile_glsl(R"(#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(binding = 3) buffer Bytes { uint8_t bytes[]; };
layout(binding = 4) buffer Pair { uint8_t bytes[]; } pair[2];
uint load16(uint offset) { return uint(bytes[offset]) | uint(bytes[offset + 1]) << 8; }
void main() {)" + reference_body + "}",
                                       "comp", {"-I" SPVLOWER_CASES_DIR});
  const Words original = assemble_parts(parts);
  ASSERT_EQ(get_validation_errors(original), "");
  const Words lowered = lower_and_check(original, {.flags = SPVLOWER_FLAG_ALIGNED_RANGES});
  expect_same_results(execute(driver, {lowered}), execute(Driver::kLavapipe, {reference}));
}

constexpr const char* kVariablePointers = "OpCapability VariablePointers\n";
constexpr const char* kUntypedPointers =
    "OpCapability UntypedPointersKHR\nOpExtension \"SPV_KHR_untyped_pointers\"\n";
constexpr const char* kRawAccessChains =
    "OpCapability RawAccessChainsNV\nOpExtension \"SPV_NV_raw_access_chains\"\n";

TEST(MemoryPointers, SelectChoosesBetweenBuffersAndDescriptors) {
  expect_equivalent({.header = kVariablePointers, .body = R"(
%plain = OpAccessChain %byte_pointer %bytes %0u %eighth
%first = OpAccessChain %byte_pointer %pair %0u %0u %lane
%second = OpAccessChain %byte_pointer %pair %1u %0u %lane
%source = OpSelect %byte_pointer %is_odd %plain %second
%target = OpSelect %byte_pointer %is_odd %second %first
%value = OpLoad %u8 %source
OpStore %target %value
OpStore %out0 %lane)"},
                    "if (lane % 2 == 1) pair[1].bytes[lane] = bytes[8 * lane];"
                    "else pair[0].bytes[lane] = pair[1].bytes[lane];"
                    "put(lane);");
}

TEST(MemoryPointers, LoopStepsBackwardUntilPointersAreEqual) {
  expect_equivalent(
      {.header = kVariablePointers,
       .declarations = "%minus_one = OpConstant %i32 -1\n"
                       "%null = OpConstantNull %byte_pointer\n",
       .body = R"(
%begin = OpAccessChain %byte_pointer %bytes %0u %eighth
%length = OpIAdd %u32 %parity %3u
%end = OpPtrAccessChain %byte_pointer %begin %length
OpBranch %loop
%loop = OpLabel
%pointer = OpPhi %byte_pointer %end %entry %previous %loop
%sum = OpPhi %u32 %0u %entry %next_sum %loop
%previous = OpPtrAccessChain %byte_pointer %pointer %minus_one
%byte = OpLoad %u8 %previous
%word = OpUConvert %u32 %byte
%scaled = OpIMul %u32 %sum %256u
%next_sum = OpIAdd %u32 %scaled %word
%continues = OpPtrNotEqual %bool %previous %begin
OpLoopMerge %merge %loop None
OpBranchConditional %continues %loop %merge
%merge = OpLabel
OpStore %out0 %next_sum
%distance = OpPtrDiff %u32 %previous %end
OpStore %out1 %distance
%optional = OpSelect %byte_pointer %is_odd %null %begin
%is_null = OpPtrEqual %bool %optional %null
%flag = OpSelect %u32 %is_null %1u %0u
OpStore %out2 %flag)"},
      "uint count = 3 + lane % 2, sum = 0;"
      "for (uint n = count; n-- > 0;) sum = sum * 256 + bytes[8 * lane + n];"
      "put(sum); put(-count); put(lane % 2);",
      // SwiftShader recomputes the values of a loop for invocations that have left it.
      Driver::kLavapipe);
}

TEST(MemoryPointers, CallsAndVariablesCarryPointers) {
  expect_equivalent({.header = kVariablePointers,
                     .interface = "%saved",
                     .declarations = R"(
%holder = OpTypePointer Private %byte_pointer
%saved = OpVariable %holder Private
%choose_type = OpTypeFunction %byte_pointer %bool %byte_pointer %byte_pointer
)",
                     .body = R"(
%plain = OpAccessChain %byte_pointer %bytes %0u %lane
%other = OpAccessChain %byte_pointer %pair %1u %0u %eighth
%chosen = OpFunctionCall %byte_pointer %choose %is_odd %plain %other
OpStore %saved %chosen
%done = OpFunctionCall %void %write_saved
%byte = OpLoad %u8 %chosen
%word = OpUConvert %u32 %byte
OpStore %out0 %word)",
                     .functions = R"(
%choose = OpFunction %byte_pointer None %choose_type
%condition = OpFunctionParameter %bool
%if_true = OpFunctionParameter %byte_pointer
%if_false = OpFunctionParameter %byte_pointer
%choose_entry = OpLabel
OpSelectionMerge %otherwise None
OpBranchConditional %condition %then %otherwise
%then = OpLabel
OpReturnValue %if_true
%otherwise = OpLabel
%after = OpPtrAccessChain %byte_pointer %if_false %3u
OpReturnValue %after
OpFunctionEnd
%write_saved = OpFunction %void None %main_type
%write_entry = OpLabel
%loaded = OpLoad %byte_pointer %saved
%old = OpLoad %u8 %loaded
%new = OpNot %u8 %old
OpStore %loaded %new
OpReturn
OpFunctionEnd
)"},
                    "if (lane % 2 == 1) put(bytes[lane] = ~bytes[lane]);"
                    "else put(pair[1].bytes[8 * lane + 3] = ~pair[1].bytes[8 * lane + 3]);");
}

TEST(MemoryPointers, PackedSharedVariablesAreSelected) {
  expect_equivalent({.header = kVariablePointers,
                     .interface = "%large %small",
                     .declarations = R"(
%5000u = OpConstant %u32 5000
%63u = OpConstant %u32 63
%barrier_semantics = OpConstant %u32 264
%large_type = OpTypeArray %u8 %5000u
%small_type = OpTypeArray %u8 %256u
%large_pointer = OpTypePointer Workgroup %large_type
%small_pointer = OpTypePointer Workgroup %small_type
%shared_pointer = OpTypePointer Workgroup %u8
%large = OpVariable %large_pointer Workgroup
%small = OpVariable %small_pointer Workgroup
)",
                     .body = R"(
%in_large = OpAccessChain %shared_pointer %large %lane
%in_small = OpAccessChain %shared_pointer %small %lane
%target = OpSelect %shared_pointer %is_odd %in_large %in_small
%byte = OpUConvert %u8 %lane
OpStore %target %byte
OpControlBarrier %2u %2u %barrier_semantics
%other = OpISub %u32 %63u %lane
%other_large = OpAccessChain %shared_pointer %large %other
%other_small = OpAccessChain %shared_pointer %small %other
%source = OpSelect %shared_pointer %is_odd %other_small %other_large
%loaded = OpLoad %u8 %source
%word = OpUConvert %u32 %loaded
OpStore %out0 %word)"},
                    "put(63 - lane);", Driver::kLavapipe);
}

TEST(MemoryPointers, UntypedPointersReinterpretBytes) {
  expect_equivalent(
      {.header = kUntypedPointers,
       .interface = "%untyped_bytes",
       .decorations = R"(
OpDecorate %untyped_bytes DescriptorSet 0
OpDecorate %untyped_bytes Binding 3
OpDecorate %untyped ArrayStride 2
)",
       .declarations = R"(
%untyped = OpTypeUntypedPointerKHR StorageBuffer
%untyped_bytes = OpUntypedVariableKHR %untyped StorageBuffer %byte_block
)",
       .body = R"(
%source = OpUntypedAccessChainKHR %untyped %byte_block %untyped_bytes %0u %eighth
%long = OpLoad %u64 %source
%shifted = OpShiftRightLogical %u64 %long %8u
%middle = OpUConvert %u32 %shifted
OpStore %out0 %middle
%length = OpUntypedArrayLengthKHR %u32 %word_block %untyped_bytes 0
OpStore %out1 %length
%copied = OpUntypedAccessChainKHR %untyped %byte_block %untyped_bytes %0u %lane
%typed_target = OpAccessChain %byte_pointer %pair %1u %0u %row2
OpCopyMemory %typed_target %copied
%short = OpLoad %u16 %source
%short_offset = OpIMul %u32 %lane %256u
%target = OpUntypedAccessChainKHR %untyped %byte_blocks %pair %1u %0u %short_offset
OpStore %target %short
%copy_offset = OpIAdd %u32 %eighth %1u
%copy_target = OpUntypedAccessChainKHR %untyped %byte_blocks %pair %0u %0u %copy_offset
%size = OpIAdd %u32 %parity %6u
OpCopyMemorySized %copy_target %source %size)"},
      "put(uint(bytes[8 * lane + 1]) | load16(8 * lane + 2) << 8 |"
      "    uint(bytes[8 * lane + 4]) << 24);"
      "put(bytes.length() / 4);"
      "pair[1].bytes[256 * lane + 2] = bytes[lane];"
      "for (uint n = 0; n < 2; ++n) pair[1].bytes[256 * lane + n] = bytes[8 * lane + n];"
      "for (uint n = 0; n < 6 + lane % 2; ++n)"
      "  pair[0].bytes[8 * lane + 1 + n] = bytes[8 * lane + n];");
}

TEST(MemoryPointers, UntypedAddressesReinterpretBytes) {
  expect_equivalent(
      {.header = std::string("OpCapability PhysicalStorageBufferAddresses\n") + kUntypedPointers,
       .interface = "%addresses",
       .decorations = R"(
OpDecorate %address_block Block
OpMemberDecorate %address_block 0 Offset 0
OpDecorate %addresses DescriptorSet 0
OpDecorate %addresses Binding 6
)",
       .declarations = R"(
%untyped = OpTypeUntypedPointerKHR PhysicalStorageBuffer
%address_block = OpTypeStruct %u64
%address_block_pointer = OpTypePointer Uniform %address_block
%address_pointer = OpTypePointer Uniform %u64
%addresses = OpVariable %address_block_pointer Uniform
)",
       .body = R"(
%slot = OpAccessChain %address_pointer %addresses %0u
%address = OpLoad %u64 %slot
%base = OpConvertUToPtr %untyped %address
%offset = OpIMul %u32 %lane %6u
%source = OpUntypedAccessChainKHR %untyped %byte_block %base %0u %offset
%short = OpLoad %u16 %source Aligned 2
%word = OpUConvert %u32 %short
OpStore %out0 %word)"},
      "put(load16(6 * lane));", Driver::kLavapipe);
}

TEST(MemoryPointers, RawAccessChainsKeepTheirBoundsChecks) {
  expect_equivalent({.header = kRawAccessChains,
                     .declarations = R"(
%u16x2 = OpTypeVector %u16 2
%short_pointer = OpTypePointer StorageBuffer %u16
%shorts_pointer = OpTypePointer StorageBuffer %u16x2
%last_elements = OpConstant %u32 10900
%last_offset = OpConstant %u32 65534
)",
                     .body = R"(
%unchecked = OpRawAccessChainNV %short_pointer %bytes %6u %lane %2u
%a = OpLoad %u16 %unchecked Aligned 2
%a_word = OpUConvert %u32 %a
OpStore %out0 %a_word
%index = OpIAdd %u32 %lane %last_elements
%element = OpRawAccessChainNV %short_pointer %bytes %6u %index %0u RobustnessPerElementNV
%b = OpLoad %u16 %element Aligned 2
%b_word = OpUConvert %u32 %b
OpStore %out1 %b_word
%straddling = OpRawAccessChainNV %shorts_pointer %bytes %0u %0u %last_offset RobustnessPerComponentNV
%c = OpLoad %u16x2 %straddling Aligned 2
%c_word = OpBitcast %u32 %c
OpStore %out2 %c_word)"},
                    "put(load16(6 * lane + 2));"
                    "put(10900 + lane < 65536 / 6 ? load16(6 * (10900 + lane)) : 0);"
                    "put(load16(65534));");
}

}  // namespace
}  // namespace spvlower::test
