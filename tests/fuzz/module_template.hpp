// A small compute module that tests extend with assembly text.
#pragma once

#include <string>

#include "driver/harness/text.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {

inline Words make_module(const std::string& decorations, const std::string& globals,
                         const std::string& body) {
  return assemble_module(R"(
OpCapability Shader
OpCapability Int64
OpCapability Float64
OpCapability Int8
OpCapability StorageBuffer8BitAccess
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
)" + decorations + R"(
%void = OpTypeVoid
%bool = OpTypeBool
%u8 = OpTypeInt 8 0
%u32 = OpTypeInt 32 0
%u64 = OpTypeInt 64 0
%u64x3 = OpTypeVector %u64 3
%main_type = OpTypeFunction %void
%long_pointer = OpTypePointer Private %u64
%zero = OpConstant %u32 0
%one = OpConstant %u32 1
%many = OpConstant %u32 0x7fffffff
%long = OpConstant %u64 5
%longs = OpConstantNull %u64x3
%sink = OpVariable %long_pointer Private
)" + globals + R"(
%main = OpFunction %void None %main_type
%entry = OpLabel
%x = OpLoad %u64 %sink
%flag = OpIEqual %bool %x %long
)" + body + "\nOpReturn\nOpFunctionEnd\n",
                         {"--target-env", "vulkan1.1"});
}

inline Words make_valid_module() {
  return make_module("", "", "%y = OpIMul %u64 %x %x OpStore %sink %y");
}

// One line of `pattern` for each {0} from 1 to `count`, with {1} equal to {0} - 1.
inline std::string repeat_pattern(const char* pattern, int count) {
  std::string text;
  for (int index = 1; index <= count; ++index) {
    text += format_runtime(pattern, index, index - 1) + '\n';
  }
  return text;
}

}  // namespace spvlower::test
