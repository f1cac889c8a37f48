// Block layouts, shared blocks and float atomics that a device lacks. Each output must be valid
// without the validator's option for what was lowered, and compute what the input does.
#include <gmock/gmock.h>

#include "driver/harness/execution.hpp"
#include "driver/harness/module_view.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

Words compile_lowering_shader(const std::string& source, const Flags& extra_flags = {}) {
  Flags flags = extra_flags;
  flags.emplace_back("-I" SPVLOWER_CASES_DIR);
  return compile_glsl(R"(#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_buffer_reference : require
#include "common.glsl"
)" + source,
                      "comp", flags);
}

// With no type lowered, and with all of them.
std::vector<ModuleView> lower_and_compare(const Words& original, const std::string& names) {
  const Words expected = execute(Driver::kLavapipe, {original});
  std::vector<ModuleView> outputs;
  for (const spvlower_set types : {spvlower_set{0}, spvlower_set{SPVLOWER_ALL_FEATURES}}) {
    SCOPED_TRACE(describe_set(types));
    Request request{.lower = types, .flags = SPVLOWER_FLAG_ALIGNED_RANGES};
    request.lower_names = names;
    const Words lowered = lower(original, request);
    EXPECT_EQ(get_validation_errors(lowered), "");
    expect_same_results(execute(Driver::kLavapipe, {lowered}), expected);
    outputs.emplace_back(lowered);
  }
  return outputs;
}

constexpr const char* kPackedStructs = R"(
struct Vertex { uvec3 position; uvec2 texel; float weights[3]; uint16_t tag; f16vec3 color; mat3x2 basis; };
struct Mesh { uint id; Vertex vertices[3]; uint8_t flags[5]; uvec4 bounds; };
void put(Vertex v) {
  put(v.position); put(v.texel); put(v.weights[lane % 3]); put(v.tag); put(v.color);
  put(v.basis[lane % 3]);
}
)";

TEST(MemoryLowerings, ScalarLayoutInEveryStorageClass) {
  const Words original = compile_lowering_shader(std::string(kPackedStructs) + R"(
layout(binding = 2, scalar) uniform U { float first; Mesh meshes[2]; mat3 matrix; uvec3 last[5]; } u;
layout(binding = 3, scalar) buffer S { uint first; Mesh meshes[]; } s;
layout(binding = 4, scalar) buffer T { uvec3 points[64]; uint total; Vertex vertices[64]; } t[2];
layout(push_constant, scalar) uniform P { uint first; uvec4 bounds; mat3 matrix; } p;
void main() {
  put(u.meshes[lane % 2].vertices[lane % 3]);
  put(u.meshes[1].vertices[2]);
  put(u.meshes[lane % 2].flags[lane % 5]);
  put(u.meshes[lane % 2].bounds[lane % 4]);
  put(u.matrix[lane % 3]); put(u.last[lane % 5]); put(u.last[4]); put(u.first);
  put(s.meshes.length()); put(s.meshes[lane].vertices[lane % 3]); put(s.meshes[lane].bounds);
  put(p.bounds[lane % 4]); put(p.matrix[lane % 3]);
  t[1].points[lane] = u.last[lane % 5];
  t[1].vertices[lane] = s.meshes[lane].vertices[1];
  t[1].vertices[lane].position[lane % 3] = lane;
  atomicAdd(t[1].total, lane);
})");
  EXPECT_NE(get_validation_errors(original), "");
  lower_and_compare(original, "std430-uniform");
}

TEST(MemoryLowerings, ScalarLayoutBehindAddresses) {
  const Words original = compile_lowering_shader(std::string(kPackedStructs) + R"(
layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Meshes { uint first; Mesh meshes[]; };
layout(binding = 6) uniform Addresses { Meshes source; };
uvec4 get_bounds(Meshes from) { return from.meshes[lane].bounds; }
void main() {
  put(source.meshes[lane].vertices[lane % 3]);
  source.meshes[lane].bounds.yz = next2();
  put(get_bounds(source));
})");
  EXPECT_NE(get_validation_errors(original), "");
  lower_and_compare(original, "scalar-layout");
}

TEST(MemoryLowerings, Std430UniformBlocks) {
  const Words original = compile_lowering_shader(R"(
struct Pair { float a; vec2 b; };
layout(binding = 2, std430) uniform U {
  mat4 transform; uint first; uint words[10]; vec2 points[3]; Pair pairs[3]; mat2 small; uint16_t shorts[3];
};
void main() {
  put(transform[lane % 4]); put(first); put(words[lane % 10]); put(words[0]); put(words[5]); put(words[9]);
  put(points[lane % 3]); put(pairs[lane % 3].b[lane % 2]); put(small[lane % 2]); put(shorts[lane % 3]);
})");
  EXPECT_NE(get_validation_errors(original), "");
  for (const ModuleView& output : lower_and_compare(original, "std430-uniform"))
    EXPECT_THAT(output.all(spv::OpTypeMatrix), testing::Not(testing::IsEmpty()));
}

TEST(MemoryLowerings, RelaxedLayout) {
  const Words original = compile_lowering_shader(R"(
struct Item { uint tag; uvec3 position; };
layout(binding = 2, scalar) uniform U { uint first; uvec2 pair; uint second; Item items[3]; } u;
layout(binding = 4, scalar) buffer T { Item items[64]; } t[2];
void main() { put(u.pair[lane % 2]); t[0].items[lane] = u.items[lane % 3]; })",
                                                 {"--target-env", "vulkan1.0"});
  EXPECT_NE(get_validation_errors(original), "");
  lower_and_compare(original, "relaxed-layout");
}

TEST(MemoryLowerings, AliasedSharedBlocksBecomeOneArray) {
  const Words original = compile_lowering_shader(R"(
layout(constant_id = 0) const uint kCount = 80;
shared Bytes { uint8_t bytes[512]; };
shared Vectors { uint total; layout(offset = 16) uvec2 vectors[kCount]; };
shared Longs { uint64_t longs[64]; };
void main() {
  for (uint index = 0; index < 8; ++index) bytes[8 * lane + index] = uint8_t(next());
  barrier();
  put(longs[63 - lane]);
  put(vectors[lane % 60]);
  barrier();
  atomicAdd(total, lane);
  barrier();
  put(bytes[lane % 4]);
})");
  for (const ModuleView& output : lower_and_compare(original, "shared-layout")) {
    EXPECT_FALSE(output.capabilities().contains(spv::CapabilityWorkgroupMemoryExplicitLayoutKHR));
    EXPECT_EQ(std::ranges::count(output.all(spv::OpVariable), spv::StorageClassWorkgroup,
                                 [](const Instruction& variable) { return variable.operands[0]; }),
              1);
  }
}

TEST(MemoryLowerings, FloatAtomicsChangeOnlyTheirMembers) {
  const Words original = compile_lowering_shader(R"(
struct Cell { vec2 position; float mass; };
layout(binding = 4) buffer T { mat2 transform; float bins[8]; Cell cells[4]; vec4 color; float last; } t[2];
layout(buffer_reference) buffer Sums { float values[]; };
layout(binding = 6) uniform Addresses { Sums sums; };
shared float total;
void main() {
  if (lane < 8) t[1].bins[lane] = sums.values[lane] = total = 0;
  if (lane == 0) t[1].color = vec4(0);
  memoryBarrier();
  barrier();
  float weight = next_small();
  atomicAdd(t[1].bins[lane % 8], weight);
  atomicMax(t[1].cells[lane % 4].mass, weight);
  atomicMin(t[1].color[lane % 4], weight);
  atomicAdd(sums.values[lane % 8], weight);
  atomicAdd(total, weight);
  if (lane == 5) put(atomicExchange(t[1].last, weight));
  memoryBarrier();
  barrier();
  put(total); put(sums.values[lane % 8]); put(t[1].transform[1]); put(t[1].cells[1].position);
})");
  for (const ModuleView& output : lower_and_compare(original, "float-atomics")) {
    for (const spv::Op op : {spv::OpAtomicFAddEXT, spv::OpAtomicFMinEXT, spv::OpAtomicFMaxEXT})
      EXPECT_THAT(output.all(op), testing::IsEmpty());
    EXPECT_THAT(output.all(spv::OpTypeMatrix), testing::Not(testing::IsEmpty()));
  }
}

}  // namespace
}  // namespace spvlower::test
