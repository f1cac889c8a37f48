// Valid input of extreme shape compiles on a small stack, to output in proportion to its size.
#include <gmock/gmock.h>
#include <pthread.h>

#include <format>
#include <functional>

#include "driver/harness/module_view.hpp"
#include "fuzz/any_input.hpp"
#include "fuzz/module_template.hpp"

namespace spvlower::test {
namespace {

// AddressSanitizer pads every frame.
#if __has_feature(address_sanitizer)
constexpr size_t kStackBytes = size_t{1024} << 10;
#else
constexpr size_t kStackBytes = size_t{128} << 10;
#endif

Outcome lower_on_small_stack(const Words& module, const Request& request = {}) {
  Outcome outcome;
  std::function<void()> task = [&] { outcome = try_lower(module, request); };
  const auto start = [](void* argument) -> void* {
    (*static_cast<std::function<void()>*>(argument))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_t thread{};
  if (pthread_attr_init(&attributes) != 0 ||
      pthread_attr_setstacksize(&attributes, kStackBytes) != 0 ||
      pthread_create(&thread, &attributes, start, &task) != 0) {
    throw std::runtime_error("cannot create a thread");
  }
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return outcome;
}

// A module or a rejection passes; a crash, a hang or running out of memory does not.
void expect_clean_outcome(const Words& module) {
  for (const spvlower_set set : {spvlower_set{SPVLOWER_ALL_FEATURES}, parse_set("vec3,storage8")}) {
    EXPECT_EQ(find_contract_violation(lower_on_small_stack(module, {set}), {set}), "");
  }
}

void expect_size_ratio_below(const Words& module, size_t max_ratio) {
  const Outcome outcome = lower_on_small_stack(module);
  ASSERT_EQ(outcome.status, SPVLOWER_OK) << outcome.message;
  EXPECT_LT(outcome.words.size(), max_ratio * module.size());
}

Words compile_main(const std::string& declarations, const std::string& body) {
  return compile_glsl(
      "#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
      "layout(binding = 0) buffer Data { uint data[]; };\n" +
      declarations + "void main() {\n" + body + "}\n");
}

TEST(Extreme, TheMaximumIdBoundIsAccepted) {
  Words module = make_valid_module();
  module[3] = 4'194'303;
  EXPECT_EQ(get_validation_errors(lower(module)), "");
}

TEST(Extreme, UnstructuredAndRecursiveControlFlow) {
  expect_clean_outcome(
      make_module("", "",
                  "OpBranchConditional %flag %a %b %a = OpLabel %y = OpUDiv %u64 %long %x "
                  "OpStore %sink %y OpBranch %b %b = OpLabel OpBranchConditional %flag %a %end "
                  "%end = OpLabel"));
  expect_clean_outcome(make_module("", "", "%y = OpFunctionCall %void %main"));
}

// The struct cannot change, as one member has an opaque type.
TEST(Extreme, APointerWhoseBaseKeepsItsTypeIsRejected) {
  const std::string globals =
      "%five = OpTypeVector %u32 5 %three = OpTypeVector %u32 3 %s = OpTypeStruct %five %three "
      "%to_s = OpTypePointer Private %s %to_three = OpTypePointer Private %three "
      "%to_to = OpTypePointer Private %to_three "
      "%fixed = OpVariable %to_s Private %holder = OpVariable %to_to Private "
      "%consumer_type = OpTypeFunction %void %to_three %producer_type = OpTypeFunction %to_three "
      "%consumer = OpFunction %void None %consumer_type %parameter = OpFunctionParameter %to_three "
      "%consumer_entry = OpLabel OpReturn OpFunctionEnd "
      "%producer = OpFunction %to_three None %producer_type %producer_entry = OpLabel "
      "%result = OpAccessChain %to_three %fixed %one OpReturnValue %result OpFunctionEnd";
  for (const char* use : {"%y = OpFunctionCall %void %consumer %member", "OpStore %holder %member",
                          "%y = OpFunctionCall %to_three %producer"}) {
    const Words module = make_module(
        "", globals, std::string("%member = OpAccessChain %to_three %fixed %one ") + use);
    EXPECT_EQ(try_lower(module, {parse_set("vec3")}).status, SPVLOWER_CANNOT_LOWER) << use;
  }
}

constexpr const char* kCopyOfLast =
    "%p = OpTypePointer Private %t{0} %from = OpVariable %p Private %to = OpVariable %p Private "
    "%null = OpConstantNull %t{0}";
constexpr const char* kCopy = "%all = OpLoad {} %from OpStore %to %all OpStore %from %null";

TEST(Extreme, TypesThatAreVeryDeepOrDoubleAtEachLevel) {
  const std::pair<const char*, int> nestings[] = {{"%t{0} = OpTypeArray %t{1} %one", 50'000},
                                                  {"%t{0} = OpTypeStruct %t{1}", 50'000},
                                                  {"%t{0} = OpTypeStruct %t{1} %t{1}", 60},
                                                  {"%t{0} = OpTypeArray %t{1} %many", 4}};
  for (const auto& [level, depth] : nestings) {
    SCOPED_TRACE(level);
    expect_clean_outcome(make_module("",
                                     "%t0 = OpTypeStruct %u8 %u64x3\n" +
                                         repeat_pattern(level, depth) +
                                         std::format(kCopyOfLast, depth),
                                     std::format(kCopy, std::format("%t{}", depth))));
  }
}

TEST(Extreme, HugeArraysInBlocksAreCopiedWhole) {
  for (const char* element : {"%u8", "%u64x3"}) {
    expect_clean_outcome(
        make_module("OpDecorate %array ArrayStride 32 OpDecorate %block Block OpMemberDecorate "
                    "%block 0 Offset 0 "
                    "OpDecorate %a Binding 0 OpDecorate %b Binding 1 OpDecorate %a DescriptorSet 0 "
                    "OpDecorate %b DescriptorSet 0",
                    std::format("%size = OpConstant %u32 100000000 %array = OpTypeArray {} %size "
                                "%block = OpTypeStruct %array "
                                "%p = OpTypePointer StorageBuffer %block %a = OpVariable %p "
                                "StorageBuffer %b = OpVariable %p StorageBuffer",
                                element),
                    "OpCopyMemory %a %b %all = OpLoad %block %a OpStore %b %all"));
  }
}

TEST(Extreme, LongChainsOfBlocksConstantsAndCalls) {
  constexpr int kCount = 30'000;
  expect_clean_outcome(
      make_module("", "", repeat_pattern("OpBranch %b{0} %b{0} = OpLabel", kCount)));
  expect_clean_outcome(
      make_module("",
                  "%c0 = OpSpecConstant %u64 1\n" +
                      repeat_pattern("%c{0} = OpSpecConstantOp %u64 IAdd %c{1} %c{1}", kCount),
                  std::format("OpStore %sink %c{}", kCount)));
  expect_clean_outcome(
      make_module("",
                  "%f0 = OpFunction %void None %main_type %l0 = OpLabel OpReturn OpFunctionEnd\n" +
                      repeat_pattern("%f{0} = OpFunction %void None %main_type %l{0} = OpLabel "
                                     "%r{0} = OpFunctionCall %void %f{1} OpReturn OpFunctionEnd",
                                     kCount),
                  std::format("%y = OpFunctionCall %void %f{}", kCount)));
  expect_clean_outcome(make_module(
      "", "",
      repeat_pattern("OpSelectionMerge %m{0} None OpBranchConditional %flag %b{0} %m{0} "
                     "%m{0} = OpLabel OpReturn %b{0} = OpLabel",
                     kCount)));
}

// Around the depth at which compilation leaves the caller's stack, and at the limit.
TEST(Stack, DeeplyNestedBlocksAreCopied) {
  for (const int depth : {12, 13, 14, 15, 1019}) {
    SCOPED_TRACE(depth);
    const Words module = make_module(
        "OpMemberDecorate %t0 0 Offset 0 OpMemberDecorate %t0 1 Offset 32\n" +
            repeat_pattern("OpDecorate %t{0} ArrayStride 64", depth) +
            "OpDecorate %block Block OpMemberDecorate %block 0 Offset 0 OpDecorate %buffer Binding "
            "0 "
            "OpDecorate %buffer DescriptorSet 0",
        "%t0 = OpTypeStruct %u8 %u64x3\n" +
            repeat_pattern("%t{0} = OpTypeArray %t{1} %one", depth) +
            std::format("%block = OpTypeStruct %t{} %p = OpTypePointer StorageBuffer %block "
                        "%buffer = OpVariable %p StorageBuffer %c0 = OpConstantNull %t0\n",
                        depth) +
            repeat_pattern("%c{0} = OpConstantComposite %t{0} %c{1}", depth) +
            std::format("%constant = OpConstantComposite %block %c{}", depth),
        "%all = OpLoad %block %buffer OpStore %buffer %constant OpStore %buffer %all");
    for (const char* names : {"features", "int8", "vec3,vec3-storage"}) {
      const Outcome outcome = lower_on_small_stack(module, {parse_set(names)});
      EXPECT_EQ(outcome.status, SPVLOWER_OK) << names << ": " << outcome.message;
    }
  }
}

TEST(Stack, TheDeepestEmulationFits) {
  const Words module = compile_main(
      "layout(binding = 1) buffer Values { dmat4 m; dvec4 v; i64vec4 a; f16vec4 h; };\n",
      "v = refract(normalize(inverse(m) * v), mod(v, v.wzyx), smoothstep(v.x, v.y, v.z));\n"
      "a = a / i64vec4(v) % (a / 1000003l);\nh = fma(h, f16vec4(v), f16vec4(a));\n");
  EXPECT_EQ(lower_on_small_stack(module).status, SPVLOWER_OK);
}

TEST(Stack, LongChainsOfInstructions) {
  constexpr int kCount = 10'000;
  for (const char* pattern :
       {"%x{0} = OpNot %u64 %x{1}", "%x{0} = OpIAdd %u64 %x{1} %long",
        "%d{0} = OpBitcast %f64 %x{1} %e{0} = OpFMul %f64 %d{0} %d{0} %x{0} = OpBitcast %u64 %e{0}",
        "%v{0} = OpCompositeInsert %u64x3 %x{1} %v{1} 0 %x{0} = OpCompositeExtract %u64 %v{0} 1",
        "%p{0} = OpAccessChain %long_pointer %p{1} %x{0} = OpLoad %u64 %p{0}"}) {
    SCOPED_TRACE(pattern);
    const Words module = make_module(
        "", "%f64 = OpTypeFloat 64",
        "%x0 = OpCopyObject %u64 %x %v0 = OpCompositeConstruct %u64x3 %x %x %x "
        "%p0 = OpAccessChain %long_pointer %sink\n" +
            repeat_pattern(pattern, kCount) + std::format("OpStore %sink %x{}", kCount));
    EXPECT_EQ(lower_on_small_stack(module).status, SPVLOWER_OK);
  }
}

constexpr const char* kInterpreterLoop =
    "for (uint pc = 0; pc < data[1]; ++pc) switch (data[pc]) {\n";

TEST(Growth, VariablesThatAreLiveAcrossManyEdgesStayInMemory) {
  expect_size_ratio_below(
      compile_main("", "uint r0 = 0;\n" + repeat_pattern("uint r{0} = data[{0}];", 300) +
                           kInterpreterLoop +
                           repeat_pattern("case {0}: r{0} += r{1}; break;", 300) + "}\n" +
                           repeat_pattern("data[{0}] = r{0};", 300)),
      2);
}

TEST(Growth, DeadVariablesGetNoPhis) {
  constexpr int kCaseCount = 300;
  const ModuleView lowered(lower(compile_main(
      "", kInterpreterLoop +
              repeat_pattern("case {0}: {{ uint t; if (pc > {0}) t = data[{0}]; else t = data[pc]; "
                             "data[0] = t; break; }}",
                             kCaseCount) +
              "}\n")));
  EXPECT_EQ(lowered.all(spv::OpPhi).size(),
            kCaseCount + 1U);  // One for each `t`, and one for `pc`.
  EXPECT_EQ(lowered.all(spv::OpVariable).size(), 1U);
}

TEST(Growth, APhiThatWouldBeTooLongIsNotMade) {
  expect_size_ratio_below(
      make_module(
          "",
          "%local_pointer = OpTypePointer Function %u64 "
          "%f = OpFunction %void None %main_type %f_entry = OpLabel "
          "%local = OpVariable %local_pointer Function OpSelectionMerge %merge None OpSwitch %zero "
          "%b0\n" +
              repeat_pattern(
                  "%b{1} = OpLabel %v{0} = OpLoad %u64 %sink OpStore %local %v{0} "
                  "%c{0} = OpIEqual %bool %v{0} %long OpBranchConditional %c{0} %merge %b{0}",
                  33'000) +
              "%b33000 = OpLabel OpBranch %merge %merge = OpLabel %last = OpLoad %u64 %local "
              "OpStore %sink %last OpReturn OpFunctionEnd",
          "%call = OpFunctionCall %void %f"),
      4);
}

TEST(Growth, AnExpressionThatManyFunctionsUseIsEmittedOnce) {
  constexpr int kCount = 300;
  expect_size_ratio_below(
      make_module("OpDecorate %k SpecId 0",
                  "%k = OpSpecConstant %u32 1 %c0 = OpSpecConstantOp %u64 SConvert %k\n" +
                      repeat_pattern("%c{0} = OpSpecConstantOp %u64 IMul %c{1} %c0", kCount) +
                      repeat_pattern("%f{0} = OpFunction %void None %main_type %l{0} = OpLabel "
                                     "OpStore %sink %c{0} OpReturn OpFunctionEnd",
                                     kCount),
                  repeat_pattern("%r{0} = OpFunctionCall %void %f{0}", kCount)),
      16);
}

TEST(Growth, ACopyOfALargeArrayIsALoop) {
  expect_size_ratio_below(
      compile_main("struct Packet { uint8_t bytes[100000]; };\n"
                   "layout(binding = 1) buffer Packets { Packet packets[]; };\n",
                   "packets[data[0]] = packets[data[1]];\n"),
      6);
}

TEST(Growth, OutputBeyondTheIdBoundIsRejectedFromAnEstimate) {
  constexpr int kCount = 13'000;
  const Outcome outcome = try_lower(make_module(
      "",
      "%f64 = OpTypeFloat 64 %column = OpTypeVector %f64 4 %matrix = OpTypeMatrix %column 4 "
      "%p = OpTypePointer Private %matrix %v = OpVariable %p Private",
      "%m0 = OpLoad %matrix %v\n" +
          repeat_pattern("%m{0} = OpMatrixTimesMatrix %matrix %m{1} %m0", kCount) +
          std::format("OpStore %v %m{}", kCount)));
  EXPECT_EQ(outcome.status, SPVLOWER_CANNOT_LOWER);
  EXPECT_THAT(outcome.message, testing::HasSubstr("estimated"));
}

size_t count_vec4_types_when_widened(const std::string& declaration) {
  const ModuleView lowered(
      lower(compile_main(declaration, "items[data[0]].cell = uvec3(data[1]);\n"),
            {parse_set("vec3-workgroup")}));
  return static_cast<size_t>(
      std::ranges::count_if(lowered.all(spv::OpTypeVector),
                            [](const Instruction& type) { return type.operands[1] == 4; }));
}

TEST(Growth, WideningVec3KeepsSharedMemoryWithinTheGuaranteedLimit) {
  const std::string item = "struct Item { uvec3 cell; uint key; };\n";
  EXPECT_EQ(count_vec4_types_when_widened(item + "shared Item items[512];\n"), 1U);
  EXPECT_EQ(count_vec4_types_when_widened(item + "shared Item items[513];\n"), 0U);
  EXPECT_EQ(
      count_vec4_types_when_widened(
          item + "layout(constant_id = 0) const uint kCount = 1;\nshared Item items[kCount];\n"),
      0U);
}

}  // namespace
}  // namespace spvlower::test
