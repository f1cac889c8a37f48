// What the software drivers ignore but others rely on: decorations, access flags, names and lines.
#include <gmock/gmock.h>

#include <algorithm>

#include "driver/harness/contract.hpp"
#include "driver/harness/module_view.hpp"

namespace spvlower::test {
namespace {

Words compile_with_common(const std::string& source, Flags flags = {}) {
  flags.emplace_back("-I" SPVLOWER_CASES_DIR);
  return compile_glsl(R"(#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_debug_printf : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_KHR_memory_scope_semantics : require
#include "common.glsl"
#line 100
)" + source,
                      "comp", flags);
}

ModuleView lower_source(const std::string& source, const Flags& flags = {}) {
  return ModuleView(lower_and_check(compile_with_common(source, flags), {}));
}

uint32_t find_root(const ModuleView& module, uint32_t pointer) {
  const Instruction& instruction = module.definition(pointer);
  return instruction.opcode == spv::OpVariable || instruction.opcode == spv::OpFunctionParameter
             ? pointer
             : find_root(module, instruction.operands[0]);
}

// The loads, stores and atomics on a binding. Their first operand is the pointer.
std::vector<Instruction> find_accesses(const ModuleView& module, uint32_t binding) {
  std::vector<Instruction> found = module.instructions();
  std::erase_if(found, [&](const Instruction& instruction) {
    const bool is_access =
        instruction.opcode == spv::OpLoad || instruction.opcode == spv::OpStore ||
        (instruction.opcode >= spv::OpAtomicLoad && instruction.opcode <= spv::OpAtomicXor);
    return !is_access || module.decoration(find_root(module, instruction.operands[0]),
                                           spv::DecorationBinding) != binding;
  });
  EXPECT_FALSE(found.empty());
  return found;
}

size_t count_decorations(const ModuleView& module, spv::Decoration kind) {
  return std::ranges::count_if(module.instructions(), [&](const Instruction& instruction) {
    return (instruction.opcode == spv::OpDecorate && instruction.operands[1] == kind) ||
           (instruction.opcode == spv::OpMemberDecorate && instruction.operands[2] == kind);
  });
}

TEST(Annotations, NonUniformIsOnEveryRebuiltPointer) {
  for (const char* first_member : {"uint8_t tag;", "uint tag;"}) {
    const ModuleView module = lower_source("layout(binding = 4) buffer B { " +
                                           std::string(first_member) + R"( dvec3 point; } b[];
void main() { b[nonuniformEXT(lane)].tag++; b[nonuniformEXT(lane)].point *= 3; put(b[nonuniformEXT(lane)].point[lane]); })");
    for (const Instruction& access : find_accesses(module, 4)) {
      EXPECT_TRUE(module.decoration(access.operands[0], spv::DecorationNonUniform)) << first_member;
    }
  }
}

TEST(Annotations, EachPartOfAVolatileAccessIsVolatile) {
  const ModuleView module = lower_source(R"(#pragma use_vulkan_memory_model
layout(binding = 3) volatile buffer B { u64vec3 ids; uint16_t tags[2]; };
void main() { ids += 1; put(tags[0]); put(tags[0]); })");
  for (const Instruction& access : find_accesses(module, 3)) {
    const size_t mask_index = access.opcode == spv::OpLoad ? 1 : 2;
    ASSERT_GT(access.operands.size(), mask_index);
    EXPECT_NE(access.operands[mask_index] & spv::MemoryAccessVolatileMask, 0U);
  }
}

TEST(Annotations, AStoreOfPartOfAWordIsAtomicAndMakesTheBufferReadable) {
  const ModuleView module =
      lower_source(R"(layout(binding = 3) writeonly buffer B { uint8_t bytes[]; };
void main() { bytes[lane] = uint8_t(next()); })");
  for (const Instruction& access : find_accesses(module, 3)) {
    EXPECT_NE(access.opcode, spv::OpStore);
  }
  EXPECT_EQ(count_decorations(module, spv::DecorationNonReadable), 0U);
}

TEST(Annotations, AWholeAlignedWordIsStoredPlainly) {
  const ModuleView module =
      lower_source(R"(layout(binding = 3) buffer B { u8vec4 quads[64]; f16vec2 pairs[64]; };
void main() { quads[lane] = unpack8(next()); pairs[lane] = unpackFloat2x16(next()); })");
  EXPECT_THAT(find_accesses(module, 3),
              testing::AllOf(testing::SizeIs(2),
                             testing::Each(testing::Field(&Instruction::opcode, spv::OpStore))));
}

TEST(Annotations, RelaxedPrecisionDoesNotSpreadIntoEmulation) {
  const Words original = compile_with_common(
      "void main() { mediump int x = int(next()); put(x * x); put(next64() / int64_t(x)); }");
  const size_t after =
      count_decorations(ModuleView(lower(original)), spv::DecorationRelaxedPrecision);
  EXPECT_GT(after, 0U);
  EXPECT_LE(after, count_decorations(ModuleView(original), spv::DecorationRelaxedPrecision));
}

TEST(Annotations, NamesAndLinesSurvive) {
  const ModuleView module = lower_source(R"(shared uint64_t total;
void accumulate(uint64_t x) {
  total += x;
}
void main() { accumulate(next64()); })",
                                         {"-g"});
  std::vector<std::string> names;
  for (const Instruction& instruction : module.all(spv::OpName)) {
    names.push_back(literal_string(std::span(instruction.operands).subspan(1)));
  }
  EXPECT_THAT(names, testing::IsSupersetOf({"main", "total", "accumulate(u641;"}));
  std::set<uint32_t> lines;
  for (const Instruction& instruction : module.all(spv::OpLine)) {
    lines.insert(instruction.operands[1]);
  }
  EXPECT_THAT(lines, testing::IsSupersetOf({102U, 104U}));
}

TEST(Annotations, DebugPrintfIsAnEffect) {
  const ModuleView module =
      lower_source(R"(void main() { debugPrintfEXT("%u", uint(next64() >> 7)); })");
  EXPECT_THAT(module.all(spv::OpExtInst), testing::SizeIs(1));
}

}  // namespace
}  // namespace spvlower::test
