#include <gtest/gtest.h>

#include "driver/harness/execution.hpp"
#include "driver/harness/module_view.hpp"
#include "driver/harness/shader_case.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

Words compile_with_integral_doubles(const std::string& source) {
  return compile_glsl(R"(#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
// Products and sums of a few of these have fewer than 46 bits, and so are exact in pairs.
double next_integer() { return double(int(next()) >> 12 | 1); }
)" + source,
                      "comp", {"-I" SPVLOWER_CASES_DIR});
}

TEST(FloatPairs, ValuesKeepTheirMeaningWhereverTheyAreStored) {
  const Words original = compile_with_integral_doubles(R"(
struct Item { double scalar; dvec2 vector; };
shared double partial_sums[64];
shared Item copied_items[64];
dvec2 global_total;

dvec2 scale(dvec2 vector, double factor) { return vector * factor; }
void accumulate(inout double total, double addend) { total += addend; }

void main() {
  double table[4];
  double sum = 0.25lf;
  double least = 1e300lf;
  global_total = dvec2(0.5lf);
  for (uint index = 0; index < 4; ++index) {
    table[index] = next_integer() * next_integer();
    sum += table[next() % (index + 1)];
    least = table[index] < least ? table[index] : least;
    global_total += scale(dvec2(next_integer(), 3), next_integer());
  }
  double escaping = sum;
  accumulate(escaping, least);
  partial_sums[lane] = escaping;
  copied_items[lane] = Item(sum, global_total);
  barrier();
  Item item = copied_items[lane ^ 1];
  put(partial_sums[63 - lane] - item.scalar);
  put(item.vector);
  put(floor(sum));
  put(int64_t(sum));
  put(max(abs(sum), -least));
  put(min(sum, least));
  put(dmat2(next_integer(), 1, 2, next_integer()) * dvec2(next_integer(), 5));
})");
  const Words lowered = lower(original, {.fp64 = SPVLOWER_FP64_PAIR});
  ASSERT_EQ(get_validation_errors(lowered), "");
  expect_same_results(execute(Driver::kSwiftShader, {lowered}),
                      execute(Driver::kLavapipe, {original}));
}

TEST(FloatPairs, OnlyAStoreToABufferConvertsToADouble) {
  const Words original = compile_glsl(R"(#version 460
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { double values[64]; };
shared double squares[64];
double square(double x) { return x * x; }
void main() {
  squares[gl_LocalInvocationIndex] = square(values[gl_LocalInvocationIndex]);
  barrier();
  double sum = 0;
  for (uint index = 0; index < 64; ++index) sum = sum < 9 ? sum + squares[index] : sum;
  values[gl_LocalInvocationIndex] = sum;
})");
  // Those of `square`, of the conversion, and of its own conversion of the high part.
  EXPECT_EQ(
      ModuleView(lower(original, {.fp64 = SPVLOWER_FP64_PAIR})).all(spv::OpFunctionCall).size(),
      3U);
}

TEST(FloatPairs, TheShadersWithDoublesLowerToValidModules) {
  for (const std::filesystem::path& path : find_cases(SPVLOWER_CASES_DIR)) {
    if (path.parent_path().filename() != "float64") continue;
    const ShaderCase shader(path);
    const Words lowered =
        lower(shader.compile(shader.compiler[0])[0],
              {.specializations = shader.specializations, .fp64 = SPVLOWER_FP64_PAIR});
    EXPECT_EQ(get_validation_errors(lowered, shader.validator), "") << path;
  }
}

}  // namespace
}  // namespace spvlower::test
