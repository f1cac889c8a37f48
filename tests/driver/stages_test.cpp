// Properties of lowered stage variables that a driver may not expose: races, initializers and
// types.
#include <gmock/gmock.h>

#include "driver/harness/contract.hpp"
#include "driver/harness/module_view.hpp"
#include "driver/harness/shader_case.hpp"

namespace spvlower::test {
namespace {

using testing::ElementsAre;

ModuleView lower_stage_case(const std::string& name, size_t stage_index = 0) {
  const ShaderCase shader(SPVLOWER_CASES_DIR "/stages/" + name);
  return ModuleView(lower_and_check(shader.compile(shader.compiler[0])[stage_index], {}));
}

const Instruction& get_pointer_type(const ModuleView& module, uint32_t pointer) {
  return module.definition(module.definition(pointer).type);
}

Instruction find_stage_variable(const ModuleView& module, uint32_t location) {
  for (const Instruction& variable : module.all(spv::OpVariable)) {
    if (module.decoration(variable.result, spv::DecorationLocation) == location) return variable;
  }
  throw std::runtime_error("no variable has Location " + std::to_string(location));
}

Words flatten_constant(const ModuleView& module, uint32_t id) {
  const Instruction& constant = module.definition(id);
  if (constant.opcode != spv::OpConstantComposite) return constant.operands;
  Words words;
  for (const uint32_t element : constant.operands)
    words.append_range(flatten_constant(module, element));
  return words;
}

TEST(Stages, AComponentStoreAccessesNoOtherComponent) {
  for (const ModuleView& module :
       {lower_stage_case("patch_components.glsl", 1), lower_stage_case("mesh_components.mesh")}) {
    for (const Instruction& load : module.all(spv::OpLoad))
      EXPECT_NE(get_pointer_type(module, load.operands[0]).operands[0], spv::StorageClassOutput);
    size_t store_count = 0;
    for (const Instruction& store : module.all(spv::OpStore)) {
      const Instruction& pointer_type = get_pointer_type(module, store.operands[0]);
      if (pointer_type.operands[0] != spv::StorageClassOutput) continue;
      ++store_count;
      const Instruction& pointee = module.definition(pointer_type.operands[1]);
      // A uvec2 is one 64-bit component.
      EXPECT_TRUE(pointee.opcode == spv::OpTypeInt || pointee.opcode == spv::OpTypeFloat ||
                  (pointee.opcode == spv::OpTypeVector && pointee.operands[1] == 2));
    }
    EXPECT_GE(store_count, 8U);
  }
}

TEST(Stages, InitializersStayInitializers) {
  const ModuleView module = lower_stage_case("initializers.spvasm");
  const auto get_initializer = [&](uint32_t location) {
    return find_stage_variable(module, location).operands.at(1);
  };
  constexpr uint32_t kOneHigh = 0x3ff00000;
  constexpr uint32_t kThirdLow = 0x55555555;
  constexpr uint32_t kThirdHigh = 0x3fd55555;
  EXPECT_TRUE(module.all(spv::OpStore).empty());
  EXPECT_THAT(flatten_constant(module, get_initializer(0)),
              ElementsAre(0, kOneHigh, kThirdLow, kThirdHigh, kThirdLow, kThirdHigh, 0, kOneHigh));
  EXPECT_THAT(flatten_constant(module, get_initializer(1)),
              ElementsAre(0, kOneHigh, kThirdLow, kThirdHigh));
  EXPECT_EQ(module.definition(get_initializer(2)).opcode, spv::OpConstantNull);
  EXPECT_EQ(module.definition(get_initializer(3)).opcode, spv::OpConstantNull);
  EXPECT_THAT(flatten_constant(module, get_initializer(4)), ElementsAre(0xfffffffe));
  EXPECT_THAT(flatten_constant(module, get_initializer(6)), ElementsAre(7));
  EXPECT_THAT(flatten_constant(module, get_initializer(5)), ElementsAre(kThirdLow, kThirdHigh));
}

TEST(Stages, AWiderOutputVectorStillMatchesItsInput) {
  const ModuleView vertex = lower_stage_case("split_variables.glsl", 0);
  const ModuleView fragment = lower_stage_case("split_variables.glsl", 1);
  const auto get_component_count = [](const ModuleView& module, uint32_t location) {
    const Instruction variable = find_stage_variable(module, location);
    const Instruction& type = module.definition(module.definition(variable.type).operands[1]);
    return type.opcode == spv::OpTypeVector ? type.operands[1] : 0;
  };
  for (const uint32_t location : {6, 8, 9, 10, 11}) {
    EXPECT_EQ(get_component_count(vertex, location), 4U) << location;
    EXPECT_EQ(get_component_count(fragment, location), location == 9 ? 2U : 4U) << location;
  }
}

}  // namespace
}  // namespace spvlower::test
