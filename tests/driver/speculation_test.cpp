// Instructions that can have undefined behaviour run only where the input runs them.
#include <gmock/gmock.h>

#include <algorithm>

#include "driver/harness/contract.hpp"
#include "driver/harness/module_view.hpp"

namespace spvlower::test {
namespace {

// Whether the lowered module has `opcode` before the loop that contains `expression`.
bool is_hoisted(const std::string& expression, spv::Op opcode) {
  const ModuleView module(lower_and_check(compile_glsl(R"(#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(push_constant) uniform Constants { uint64_t wide; float real; uint word; } constants;
layout(binding = 0) buffer Data { uint64_t total; uint conditions[]; };
void main() {
  uint64_t wide = constants.wide; float real = constants.real; uint word = constants.word;
  for (uint index = 0; index < 9; ++index) if (conditions[index] != 0) total += )" +
                                                       expression + "; }"),
                                          {}));
  const auto find_first = [&](spv::Op expected) {
    return std::ranges::find(module.instructions(), expected, &Instruction::opcode);
  };
  EXPECT_NE(find_first(opcode), module.instructions().end()) << expression;
  return find_first(opcode) < find_first(spv::OpLoopMerge);
}

TEST(Speculation, HoistsOnlyInstructionsWithoutUndefinedBehaviour) {
  EXPECT_TRUE(is_hoisted("total / wide", spv::OpFDiv));
  EXPECT_FALSE(is_hoisted("5000000000ul / wide", spv::OpConvertFToU));
  EXPECT_FALSE(is_hoisted("uint(real)", spv::OpConvertFToU));
  EXPECT_FALSE(is_hoisted("uint64_t(real)", spv::OpConvertFToU));
  EXPECT_FALSE(is_hoisted("uint64_t(int8_t(real))", spv::OpConvertFToS));
  EXPECT_FALSE(is_hoisted("100u / word", spv::OpUDiv));
}

TEST(Speculation, PackingANanIsNotUndefinedBehaviour) {
  const ModuleView module(lower_and_check(compile_glsl(R"(#version 460
layout(binding = 0) buffer Data { vec4 value; uint result; };
void main() { result = packSnorm4x8(value) ^ packUnorm2x16(value.xy); })"),
                                          {parse_set("pack")}));
  EXPECT_THAT(module.all(spv::OpConvertFToS), testing::IsEmpty());
  EXPECT_THAT(module.all(spv::OpConvertFToU), testing::IsEmpty());
}

}  // namespace
}  // namespace spvlower::test
