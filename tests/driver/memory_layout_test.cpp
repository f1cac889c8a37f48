// The declarations of rewritten memory: what reflection, device limits and hardware drivers see.
#include <gmock/gmock.h>

#include "driver/harness/contract.hpp"
#include "driver/harness/module_view.hpp"

namespace spvlower::test {
namespace {

Words compile_memory_shader(const std::string& source, const char* stage = "comp") {
  return compile_glsl(R"(#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_buffer_reference : require
#extension GL_KHR_memory_scope_semantics : require
)" + source,
                      stage, {"--target-env", "vulkan1.3"});
}

ModuleView lower_memory_shader(const std::string& source, const char* stage = "comp",
                               const Request& request = {}) {
  return ModuleView(lower_and_check(compile_memory_shader(source, stage), request));
}

// Without padding.
uint32_t get_packed_size(const ModuleView& module, uint32_t type_id) {
  const Instruction& type = module.definition(type_id);
  switch (type.opcode) {
    case spv::OpTypeInt:
    case spv::OpTypeFloat: return type.operands[0] / 8;
    case spv::OpTypeVector:
    case spv::OpTypeMatrix: return get_packed_size(module, type.operands[0]) * type.operands[1];
    case spv::OpTypeArray:
      return get_packed_size(module, type.operands[0]) *
             module.definition(type.operands[1]).operands[0];
    default: break;
  }
  uint32_t size = 0;
  for (const uint32_t member : type.operands) size += get_packed_size(module, member);
  return size;
}

std::vector<uint32_t> get_variable_sizes(const ModuleView& module, spv::StorageClass storage) {
  std::vector<uint32_t> sizes;
  for (const Instruction& variable : module.all(spv::OpVariable)) {
    if (variable.operands[0] == storage)
      sizes.push_back(get_packed_size(module, module.definition(variable.type).operands[1]));
  }
  return sizes;
}

struct ReflectedMember {
  spv::Op type;
  uint32_t offset;
  bool is_coherent = false;

  bool operator==(const ReflectedMember&) const = default;
};

ReflectedMember reflect_member(const ModuleView& module, std::string_view name) {
  for (const Instruction& it : module.all(spv::OpMemberName)) {
    if (literal_string(std::span(it.operands).subspan(2)) != name) continue;
    const uint32_t structure = it.operands[0];
    const uint32_t member = it.operands[1];
    if (const auto offset = module.decoration(structure, spv::DecorationOffset, member)) {
      return {module.definition(module.definition(structure).operands[member]).opcode, *offset,
              module.decoration(structure, spv::DecorationCoherent, member).has_value()};
    }
  }
  return {spv::OpNop, 0};
}

TEST(MemoryLayout, UnloweredMembersKeepNameTypeOffsetAndQualifiers) {
  const ModuleView module = lower_memory_shader(R"(
struct Light { float16_t radius; vec3 position; };
layout(binding = 0) buffer B { uint8_t tag; mat4 transform; coherent float weights[3]; Light lights[]; };
void main() { lights[tag].position = transform[0].xyz * weights[1] * float(lights[0].radius); })");
  EXPECT_EQ(reflect_member(module, "transform"), ReflectedMember(spv::OpTypeMatrix, 16));
  EXPECT_EQ(reflect_member(module, "weights"), ReflectedMember(spv::OpTypeArray, 80, true));
  EXPECT_EQ(reflect_member(module, "lights"), ReflectedMember(spv::OpTypeRuntimeArray, 96));
  EXPECT_EQ(reflect_member(module, "position"), ReflectedMember(spv::OpTypeVector, 16));
}

TEST(MemoryLayout, BlockDoesNotExtendPastItsLastWord) {
  const ModuleView module = lower_memory_shader(R"(
layout(binding = 0) buffer B { dvec2 origin; uint8_t count; };
layout(binding = 1) uniform U { dvec3 point; float16_t scale; };
void main() { origin = point.xz * count * double(scale); })");
  EXPECT_THAT(get_variable_sizes(module, spv::StorageClassStorageBuffer), testing::ElementsAre(20));
  EXPECT_THAT(get_variable_sizes(module, spv::StorageClassUniform), testing::ElementsAre(28));
}

TEST(MemoryLayout, SharedVariablesArePackedIndividually) {
  const ModuleView module = lower_memory_shader(R"(
shared uint8_t large[8000];
shared uint8_t small[100];
shared float16_t halves[5];
shared float total;
void main() {
  large[gl_WorkGroupID.x] = small[gl_WorkGroupID.y];
  atomicAdd(halves[gl_WorkGroupID.z], 1.0hf);
  atomicAdd(total, 1.0);
})");
  EXPECT_THAT(get_variable_sizes(module, spv::StorageClassWorkgroup),
              testing::UnorderedElementsAre(8000, 400, 12, 4));
  EXPECT_THAT(module.all(spv::OpAtomicFAddEXT), testing::SizeIs(1));
}

TEST(MemoryLayout, PayloadsAndHitAttributesKeepTheirSizeInEveryStage) {
  const std::string payload = R"(#extension GL_EXT_mesh_shader : require
struct Payload { uint8_t visible[10]; float16_t scale; float bias; };
taskPayloadSharedEXT Payload payload;
)";
  const ModuleView task = lower_memory_shader(
      payload + "void main() { payload.scale = 2.0hf; EmitMeshTasksEXT(1, 1, 1); }", "task");
  const ModuleView mesh = lower_memory_shader(payload + R"(shared uint8_t unrelated[9000];
layout(points, max_vertices = 1, max_primitives = 1) out;
void main() { SetMeshOutputsEXT(payload.visible[3], unrelated[gl_WorkGroupID.x]); })",
                                              "mesh");
  for (const ModuleView* stage : {&task, &mesh}) {
    EXPECT_THAT(get_variable_sizes(*stage, spv::StorageClassTaskPayloadWorkgroupEXT),
                testing::ElementsAre(16));
  }
  const ModuleView intersection = lower_memory_shader(R"(#extension GL_EXT_ray_tracing : require
struct Hit { f16vec4 normals[3]; uint8_t material; };
hitAttributeEXT Hit hit;
void main() { hit.normals[1].y = 1.0hf; hit.material = uint8_t(3); reportIntersectionEXT(1.0, 0u); })",
                                                      "rint");
  EXPECT_THAT(get_variable_sizes(intersection, spv::StorageClassHitAttributeKHR),
              testing::ElementsAre(28));
}

TEST(MemoryLayout, AccessesThroughAddressesKeepEachMembersQualifiers) {
  const ModuleView module = lower_memory_shader(R"(
layout(buffer_reference) buffer State { coherent uint ready; volatile uint64_t total; uint8_t tag; };
layout(push_constant) uniform Push { State state; };
void main() { state.total = state.ready; })");
  const auto has_decoration = [&](const Instruction& access, spv::Decoration decoration) {
    const Instruction& chain = module.definition(access.operands[0]);
    const uint32_t block = module.definition(module.definition(chain.operands[0]).type).operands[1];
    return module.decoration(block, decoration, 0).has_value();
  };
  ASSERT_THAT(module.all(spv::OpStore), testing::SizeIs(2));
  for (const Instruction& store : module.all(spv::OpStore))
    EXPECT_TRUE(has_decoration(store, spv::DecorationVolatile));
  EXPECT_TRUE(has_decoration(module.all(spv::OpLoad).back(), spv::DecorationCoherent));
  EXPECT_FALSE(has_decoration(module.all(spv::OpLoad).back(), spv::DecorationVolatile));
}

TEST(MemoryLayout, ConstantDescriptorIndexStaysConstant) {
  const ModuleView module = lower_memory_shader(R"(
layout(binding = 0) buffer B { float16_t total; } b[2];
void main() { atomicAdd(b[1].total, 1.0hf); })");
  const std::vector<Instruction> exchanges = module.all(spv::OpAtomicCompareExchange);
  ASSERT_THAT(exchanges, testing::SizeIs(1));
  const Instruction& chain = module.definition(exchanges[0].operands[0]);
  EXPECT_EQ(module.definition(chain.operands[0]).opcode, spv::OpVariable);
  EXPECT_EQ(module.definition(chain.operands[1]).opcode, spv::OpConstant);
}

TEST(MemoryLayout, PushConstantMatricesAreNotIndexedAsArrays) {
  const ModuleView module = lower_memory_shader(R"(
layout(push_constant) uniform Push { dmat3 doubles; f16mat4 halves; };
layout(binding = 0) buffer B { vec4 result; };
void main() { uint i = gl_LocalInvocationIndex; result = vec4(doubles[i][i]) * vec4(halves[i]); })");
  for (const Instruction& chain : module.all(spv::OpAccessChain)) {
    for (const uint32_t index : std::span(chain.operands).subspan(1))
      EXPECT_EQ(module.definition(index).opcode, spv::OpConstant);
  }
}

TEST(MemoryLayout, LengthNeedsAlignedRangesOnlyIfElementsEndInsideWords) {
  const auto get_status = [](const std::string& members, uint32_t flags) {
    return try_lower(
               compile_memory_shader("layout(binding = 0) buffer B { uint length; " + members +
                                     " }; void main() { length = items.length(); }"),
               {.flags = flags})
        .status;
  };
  EXPECT_EQ(get_status("f16vec2 items[];", 0), SPVLOWER_OK);
  EXPECT_EQ(get_status("uint8_t tag; uint items[];", 0), SPVLOWER_OK);
  EXPECT_EQ(get_status("uint16_t items[];", 0), SPVLOWER_CANNOT_LOWER);
  EXPECT_EQ(get_status("uint8_t tag; uint8_t items[][4];", 0), SPVLOWER_CANNOT_LOWER);
  EXPECT_EQ(get_status("uint16_t items[];", SPVLOWER_FLAG_ALIGNED_RANGES), SPVLOWER_OK);
}

}  // namespace
}  // namespace spvlower::test
