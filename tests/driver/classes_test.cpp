// Classes of operation alone, in pairs and in seeded subsets, on a shader that has them all.
#include <gmock/gmock.h>

#include <GLSL.std.450.h>

#include <algorithm>

#include "driver/harness/contract.hpp"
#include "driver/harness/module_view.hpp"
#include "driver/harness/random.hpp"
#include "driver/harness/shader_case.hpp"

namespace spvlower::test {
namespace {

// The instructions of a class, listed independently of the compiler's own table.
struct ClassDefinition {
  const char* name;
  uint32_t width;  // Of the first operand, or a select's values; 0 for any.
  std::vector<uint32_t> opcodes;
  std::vector<uint32_t> glsl_instructions{};
};

const ClassDefinition kClassDefinitions[] = {
    {"imul64", 64, {spv::OpIMul}},
    {"isign64", 64, {}, {GLSLstd450SSign}},
    {"divmod64", 64, {spv::OpUDiv, spv::OpSDiv, spv::OpUMod, spv::OpSRem, spv::OpSMod}},
    {"select64", 64, {spv::OpSelect}},
    {"icmp64",
     64,
     {spv::OpIEqual, spv::OpINotEqual, spv::OpULessThan, spv::OpSLessThan, spv::OpUGreaterThan,
      spv::OpSGreaterThan, spv::OpULessThanEqual, spv::OpSLessThanEqual, spv::OpUGreaterThanEqual,
      spv::OpSGreaterThanEqual}},
    {"iadd64", 64, {spv::OpIAdd, spv::OpISub}},
    {"iabs64", 64, {}, {GLSLstd450SAbs}},
    {"ineg64", 64, {spv::OpSNegate}},
    {"logic64", 64, {spv::OpBitwiseAnd, spv::OpBitwiseOr, spv::OpBitwiseXor, spv::OpNot}},
    {"minmax64", 64, {}, {GLSLstd450UMin, GLSLstd450SMin, GLSLstd450UMax, GLSLstd450SMax}},
    {"shift64",
     64,
     {spv::OpShiftLeftLogical, spv::OpShiftRightLogical, spv::OpShiftRightArithmetic}},
    {"conv64", 64, {spv::OpConvertSToF, spv::OpConvertUToF}},
    {"phi64", 64, {spv::OpPhi}},
    {"flrp16", 16, {}, {GLSLstd450FMix}},
    {"flrp32", 32, {}, {GLSLstd450FMix}},
    {"flrp64", 64, {}, {GLSLstd450FMix}},
    {"ffma", 32, {}, {GLSLstd450Fma}},
    {"fpow", 32, {}, {GLSLstd450Pow}},
    {"fsqrt", 32, {}, {GLSLstd450Sqrt}},
    {"ffract", 32, {}, {GLSLstd450Fract}},
    {"carry", 0, {spv::OpIAddCarry, spv::OpISubBorrow, spv::OpUMulExtended, spv::OpSMulExtended}},
    {"pack",
     0,
     {},
     {GLSLstd450PackHalf2x16, GLSLstd450UnpackHalf2x16, GLSLstd450PackUnorm2x16,
      GLSLstd450UnpackUnorm2x16, GLSLstd450PackSnorm2x16, GLSLstd450UnpackSnorm2x16,
      GLSLstd450PackUnorm4x8, GLSLstd450UnpackUnorm4x8, GLSLstd450PackSnorm4x8,
      GLSLstd450UnpackSnorm4x8}},
};

bool contains_class(const ModuleView& module, const ClassDefinition& definition) {
  return std::ranges::any_of(module.instructions(), [&](const Instruction& instruction) {
    const bool is_glsl = instruction.opcode == spv::OpExtInst;
    const auto& listed = is_glsl ? definition.glsl_instructions : definition.opcodes;
    if (std::ranges::count(listed,
                           is_glsl ? instruction.operands[1] : uint32_t{instruction.opcode}) == 0) {
      return false;
    }
    const uint32_t operand = instruction.operands[is_glsl                               ? 2
                                                  : instruction.opcode == spv::OpSelect ? 1
                                                                                        : 0];
    return definition.width == 0 ||
           module.bit_width(module.definition(operand).type) == definition.width;
  });
}

// The names of the classes in the set that the module still has.
std::vector<std::string> find_remaining_classes(const Words& words, spvlower_set set) {
  const ModuleView module(words);
  std::vector<std::string> names;
  for (const ClassDefinition& definition : kClassDefinitions) {
    if ((parse_set(definition.name) & ~set) == 0 && contains_class(module, definition)) {
      names.emplace_back(definition.name);
    }
  }
  return names;
}

Words compile_case(const char* name) {
  return ShaderCase(std::filesystem::path(SPVLOWER_CASES_DIR) / name).compile()[0];
}

const Words& get_module_with_every_class() {
  static const Words module = compile_case("classes/everything.comp");
  return module;
}

TEST(Classes, EachRemovesItsOperationsAndKeepsTheTypes) {
  for (const ClassDefinition& definition : kClassDefinitions) {
    SCOPED_TRACE(definition.name);
    const spvlower_set set = parse_set(definition.name);
    const Words lowered = lower_and_check(get_module_with_every_class(), {set});
    EXPECT_THAT(find_remaining_classes(lowered, set), testing::IsEmpty());
    EXPECT_EQ(ModuleView(lowered).features(), ModuleView(get_module_with_every_class()).features());
    // The input has the class, and lowering another class leaves it.
    EXPECT_THAT(
        find_remaining_classes(lower(get_module_with_every_class(), {parse_set("fsat")}), set),
        testing::Contains(definition.name));
  }
}

TEST(Classes, EveryPairIsRemovedTogether) {
  const auto classes = single_classes();
  ASSERT_GT(classes.size(), std::size(kClassDefinitions));
  for (size_t first = 0; first < classes.size(); ++first) {
    for (size_t second = 0; second < first; ++second) {
      const spvlower_set set = classes[first].set | classes[second].set;
      const Outcome outcome = try_lower(get_module_with_every_class(), {set});
      ASSERT_EQ(outcome.status, SPVLOWER_OK) << describe_set(set) << ": " << outcome.message;
      EXPECT_THAT(find_remaining_classes(outcome.words, set), testing::IsEmpty())
          << describe_set(set);
    }
  }
}

TEST(Classes, SeededSubsetsComputeWhatTheOriginalDoes) {
  Random random(test_seed());
  const Words expected = execute(Driver::kLavapipe, {get_module_with_every_class()});
  for (uint32_t round = 0; round < 24; ++round) {
    spvlower_set set = round % 3 == 0 ? random.bits() & SPVLOWER_ALL_FEATURES : 0;
    for (const spvlower_lowering& lowering : single_classes()) {
      set |= round == 1 || random.one_in(2 + round % 4) ? lowering.set : 0;
    }
    SCOPED_TRACE(describe_set(set));
    const uint32_t flags = round % 2 == 0 ? SPVLOWER_FLAG_INEXACT : 0;
    const Words lowered =
        lower_and_check(get_module_with_every_class(), {.lower = set, .flags = flags});
    EXPECT_THAT(find_remaining_classes(lowered, set), testing::IsEmpty());
    if (round < 6) {
      EXPECT_NO_THROW(expect_same_results(execute(Driver::kLavapipe, {lowered}), expected));
    }
  }
}

// The storage classes of the variables that have a three-component vector anywhere in them.
std::set<uint32_t> find_storage_classes_with_vec3(const Words& words) {
  const ModuleView module(words);
  std::set<uint32_t> types;
  std::set<uint32_t> storage;
  for (const Instruction& instruction : module.instructions()) {
    const bool is_container =
        instruction.opcode == spv::OpTypeArray || instruction.opcode == spv::OpTypeStruct;
    const auto is_listed = [&](uint32_t id) { return types.contains(id); };
    if ((instruction.opcode == spv::OpTypeVector && instruction.operands[1] == 3) ||
        (instruction.opcode == spv::OpTypeMatrix && is_listed(instruction.operands[0])) ||
        (instruction.opcode == spv::OpTypePointer && is_listed(instruction.operands[1])) ||
        (is_container && std::ranges::any_of(instruction.operands, is_listed))) {
      types.insert(instruction.result);
    } else if (instruction.opcode == spv::OpVariable && is_listed(instruction.type)) {
      storage.insert(instruction.operands[0]);
    }
  }
  return storage;
}

TEST(Classes, Vec3IsWidenedOnlyInMemoryWithoutAnExternalLayout) {
  const Words module = compile_case("classes/vec3_everywhere.comp");
  EXPECT_THAT(find_storage_classes_with_vec3(module),
              testing::IsSupersetOf({spv::StorageClassFunction, spv::StorageClassPrivate,
                                     spv::StorageClassWorkgroup}));
  EXPECT_THAT(
      find_storage_classes_with_vec3(lower(module, {parse_set("vec3")})),
      testing::UnorderedElementsAre(spv::StorageClassInput, spv::StorageClassStorageBuffer));
}

}  // namespace
}  // namespace spvlower::test
