// Malformed input is rejected with a message.
#include <gmock/gmock.h>
#include <format>

#include "driver/harness/shader_case.hpp"
#include "fuzz/any_input.hpp"
#include "fuzz/module_template.hpp"
#include "fuzz/mutator.hpp"

namespace spvlower::test {
namespace {

void expect_malformed(const Words& module) {
  for (const spvlower_set set : {spvlower_set{SPVLOWER_ALL_FEATURES}, parse_set("vec3,imul64")}) {
    const Outcome outcome = try_lower(module, {set});
    EXPECT_EQ(find_contract_violation(outcome, {set}), "");
    EXPECT_EQ(outcome.status, SPVLOWER_MALFORMED_INPUT) << outcome.message;
  }
}

struct MalformedCase {
  const char* name;
  const char* globals;
  const char* body = "";
};

constexpr MalformedCase kMalformedCases[] = {
    {"undefined_value", "", "OpStore %sink %undefined"},
    {"undefined_type", "", "%y = OpIAdd %undefined %x %x OpStore %sink %y"},
    {"id_defined_twice", "%one = OpTypeFloat 32"},
    {"type_as_value", "", "%y = OpIAdd %u64 %x %u64 OpStore %sink %y"},
    {"value_as_type", "", "%y = OpIAdd %long %x %x OpStore %sink %y"},
    {"label_as_value", "", "OpStore %sink %entry"},
    {"own_operand", "", "%y = OpIAdd %u64 %y %x OpStore %sink %y"},
    {"mixed_widths", "", "%y = OpIAdd %u64 %x %one OpStore %sink %y"},
    {"mixed_component_counts", "", "%y = OpUDiv %u64 %x %longs OpStore %sink %y"},
    {"store_of_another_type", "", "OpStore %sink %longs"},
    {"load_from_a_number", "", "%y = OpLoad %u64 %x OpStore %sink %y"},
    {"index_into_a_scalar", "", "%p = OpAccessChain %long_pointer %sink %one OpStore %p %x"},
    {"extract_past_the_end", "", "%y = OpCompositeExtract %u64 %longs 3 OpStore %sink %y"},
    {"member_past_the_end",
     "%s = OpTypeStruct %u64 %sp = OpTypePointer Private %s %v = OpVariable %sp Private",
     "%p = OpAccessChain %long_pointer %v %many OpStore %p %x"},
    {"too_few_constituents", "%short = OpConstantComposite %u64x3 %long",
     "%y = OpCompositeExtract %u64 %short 2 OpStore %sink %y"},
    {"too_few_operands", "", "!0x00040080 %u64 %y %x"},
    {"too_many_operands", "", "!0x00060080 %u64 %y %x %x %x"},
    {"no_words", "", "!0x00000080"},
    {"struct_of_itself", "%s = OpTypeStruct %u64 %s"},
    {"arrays_of_each_other", "%a = OpTypeArray %b %one %b = OpTypeArray %a %one"},
    {"constant_of_itself", "%c = OpConstantComposite %u64x3 %c %c %c"},
    {"wrong_component_of_a_long_vector",
     "%wide = OpTypeVector %u32 16 %wp = OpTypePointer Private %wide %v = OpVariable %wp Private",
     "%p = OpAccessChain %long_pointer %v %one OpStore %p %x"},
    {"odd_width", "%odd = OpTypeInt 65 0"},
    {"vector_of_no_components", "%none = OpTypeVector %u64 0"},
    {"vector_of_vectors", "%nested = OpTypeVector %u64x3 2"},
    {"array_sized_by_a_type", "%a = OpTypeArray %u64 %u32"},
    {"branch_to_an_undefined_label", "", "OpBranch %undefined %next = OpLabel"},
    {"branch_to_a_value", "", "OpBranch %x %next = OpLabel"},
    {"branch_to_the_entry", "", "OpBranch %entry %next = OpLabel"},
    {"block_without_a_terminator", "", "%next = OpLabel"},
    {"code_outside_a_block", "", "OpReturn OpStore %sink %x"},
    {"function_in_a_function", "", "%inner = OpFunction %void None %main_type"},
    {"call_of_a_value", "", "%y = OpFunctionCall %u64 %x"},
    {"call_with_an_extra_argument",
     "%f = OpFunction %void None %main_type %l = OpLabel OpReturn OpFunctionEnd",
     "%y = OpFunctionCall %void %f %x"},
    {"phi_from_a_non_predecessor", "",
     "OpBranch %next %next = OpLabel %y = OpPhi %u64 %x %next OpStore %sink %y"},
    {"use_that_is_not_dominated", "",
     "OpSelectionMerge %merge None OpBranchConditional %flag %then %merge %then = OpLabel "
     "%y = OpIMul %u64 %x %x OpBranch %merge %merge = OpLabel OpStore %sink %y"},
};

TEST(Malformed, TheUnmodifiedTemplateIsLowered) {
  EXPECT_EQ(get_validation_errors(lower(make_valid_module())), "");
}

TEST(Malformed, InvalidIdsTypesOperandsAndBlocksAreRejected) {
  for (const MalformedCase& malformed_case : kMalformedCases) {
    SCOPED_TRACE(malformed_case.name);
    const Words module = make_module("", malformed_case.globals, malformed_case.body);
    expect_malformed(module);
  }
}

TEST(Malformed, EveryTruncationIsRejected) {
  const Words module = make_valid_module();
  const auto bytes = std::as_bytes(std::span(module));
  for (size_t size = 0; size < bytes.size(); ++size) {
    // A copy, so that a sanitizer sees any read past the end.
    const Outcome outcome = try_lower(reinterpret<std::byte>(bytes.first(size)));
    ASSERT_EQ(outcome.status, SPVLOWER_MALFORMED_INPUT) << size << " bytes: " << outcome.message;
  }
}

TEST(Malformed, InvalidHeadersAreRejected) {
  const std::pair<size_t, uint32_t> changes[] = {
      {0, 0}, {1, 0x00020000}, {3, 0}, {3, 4}, {3, 0xffffffff}};
  for (const auto& [index, value] : changes) {
    SCOPED_TRACE(std::format("word {} is {:#x}", index, value));
    Words module = make_valid_module();
    module[index] = value;
    expect_malformed(module);
  }
}

TEST(Malformed, SourceTextGetsAHintToCompileIt) {
  for (const std::string_view text :
       {"#version 450\nvoid main() {}\n", "float4 main() : SV_Target { return 0; }"}) {
    EXPECT_THAT(try_lower(std::as_bytes(std::span(text))).message, testing::HasSubstr("compil"));
  }
}

TEST(Malformed, AnUnknownOpcodeIsNamed) {
  EXPECT_THAT(try_lower(make_module("", "", "!0x0001fff0")).message, testing::HasSubstr("65520"));
}

// The libFuzzer target's check and mutator, without coverage, so that every build runs them.
TEST(Mutated, ModulesGetAResultOrARejection) {
  Random random(test_seed());
  size_t lowered_count = 0;
  for (const std::filesystem::path& path : find_cases(SPVLOWER_CASES_DIR)) {
    if (path.extension() != ".spvasm" && !random.one_in(12)) {
      continue;
    }
    const ShaderCase shader(path);
    Words seed = shader.compile(shader.compiler[0])[0];
    for (int round = 0; round < 200; ++round) {
      seed[kOptionsWord] = static_cast<uint32_t>(random.bits());
      const Words module = mutate(seed, random);
      const Request request = derive_request(std::as_bytes(std::span(module)));
      const Outcome outcome = try_lower(module, request);
      EXPECT_EQ(find_contract_violation(outcome, request), "") << path << ", round " << round;
      lowered_count += outcome.words.empty() ? 0 : 1;
    }
  }
  EXPECT_GT(lowered_count, 100U) << "too few mutated modules pass the reader";
}

}  // namespace
}  // namespace spvlower::test
