// bfloat16 and the 8-bit floats, against a search of the table of their values.
#include <gmock/gmock.h>

#include <cmath>
#include <format>
#include <random>
#include <ranges>

#include "float64/kernel.hpp"
#include "support/compute.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

struct Minifloat {
  std::string name;  // In GLSL.
  int width;
  int fraction_bits;
  uint32_t max_finite;

  uint32_t get_sign() const { return 1U << (width - 1); }
  bool has_infinity() const { return max_finite + 2 < get_sign(); }

  // As if the exponent were unbounded above.
  long double decode_magnitude(uint32_t bits) const {
    const int bias = (1 << (width - fraction_bits - 2)) - 1;
    const int scale = std::max(static_cast<int>(bits >> fraction_bits), 1);
    return std::ldexp(static_cast<long double>(bits - ((scale - 1U) << fraction_bits)),
                      scale - bias - fraction_bits);
  }

  long double decode(uint32_t bits) const {
    const uint32_t magnitude = bits & (get_sign() - 1);
    const long double value = magnitude <= max_finite ? decode_magnitude(magnitude)
                              : magnitude == max_finite + 1 && has_infinity() ? HUGE_VALL
                                                                              : std::nanl("");
    return (bits & get_sign()) != 0 ? -value : value;
  }

  long double round(long double value, bool saturates) const {
    if (std::isnan(value)) return value;
    const long double magnitude = std::abs(value);
    uint32_t bits =
        *std::ranges::partition_point(std::views::iota(0U, max_finite + 2), [&](uint32_t one) {
          const long double midpoint = (decode_magnitude(one) + decode_magnitude(one + 1)) / 2;
          return one <= max_finite &&
                 (magnitude > midpoint || (magnitude == midpoint && one % 2 == 1));
        });
    if (saturates) bits = std::min(bits, max_finite);
    return std::copysign(decode(bits), value);
  }
};

std::ostream& operator<<(std::ostream& out, const Minifloat& format) { return out << format.name; }

Words lower_minifloat_shader(const std::string& source,
                             spvlower_set features = SPVLOWER_ALL_FEATURES) {
  const Words original = compile_glsl(R"(#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e5m2 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
)" + source);
  Words module = lower_module(
      original,
      {.lower = features, .flags = SPVLOWER_FLAG_VERIFY_PASSES, .lower_names = "bfloat16,float8"});
  EXPECT_EQ(get_validation_errors(module), "");
  return module;
}

class MinifloatTest : public testing::TestWithParam<Minifloat> {
 protected:
  // `expression` computes a float from the uint64_t `bits`; T is the type under test.
  static void expect_results(const std::string& expression, const std::vector<uint64_t>& operands,
                             const std::function<long double(uint64_t)>& oracle) {
    const Words module = lower_minifloat_shader(std::format(
        R"(#define T {}_t
layout(binding = 0) buffer Input {{ uint64_t operands[]; }};
layout(binding = 1) buffer Output {{ float results[]; }};
T saturate_to(float x) {{ T result; {} return result; }}
void main() {{ uint64_t bits = operands[gl_GlobalInvocationID.x]; results[gl_GlobalInvocationID.x] = {}; }})",
        GetParam().name,
        GetParam().width == 8 ? "saturatedConvertEXT(result, x);" : "result = T(x);", expression));
    const Device& device = Device::get_shared(Driver::kSwiftShader);
    const Buffer input(device, std::as_bytes(std::span(operands)));
    const Buffer output(device, operands.size() * sizeof(float));
    run_compute(device, module,
                {.bindings = {{{&input}}, {{&output}}},
                 .groups = {static_cast<uint32_t>(operands.size() / 64), 1, 1}});
    const std::vector<float> results = reinterpret<float>(output.bytes());
    for (size_t index = 0; index < operands.size(); ++index) {
      const auto expected = static_cast<float>(oracle(operands[index]));
      if (std::isnan(expected) && std::isnan(results[index])) continue;
      ASSERT_EQ(get_single_bits(results[index]), get_single_bits(expected))
          << expression << " for bits = " << std::hex << operands[index];
    }
  }

  // Every value and midpoint of the format and their neighbours, as floats or doubles.
  template <class Source, class Bits>
  static std::vector<uint64_t> make_operands_near_ties() {
    const Minifloat& format = GetParam();
    std::vector<uint64_t> operands;
    std::mt19937_64 random(1);
    for (uint32_t bits = 0; bits <= format.max_finite + 1;
         bits += format.width == 16 && bits > 300 && bits < 0x7f00 ? 37 : 1) {
      const long double value = format.decode_magnitude(bits);
      for (const long double center : {value, (value + format.decode_magnitude(bits + 1)) / 2}) {
        for (const int offset : {-1, 0, 1}) {
          const auto number = static_cast<Source>(random() % 2 == 0 ? center : -center);
          operands.push_back(std::bit_cast<Bits>(number) + static_cast<Bits>(offset));
        }
      }
    }
    operands.push_back(std::bit_cast<Bits>(std::numeric_limits<Source>::infinity()));
    for (size_t extra = 0; extra < 1024 || operands.size() % 64 != 0; ++extra)
      operands.push_back(static_cast<Bits>(random()));
    return operands;
  }
};

// Widening is exact, and the rounded results of these tests cover every finite value.
TEST_P(MinifloatTest, FloatsRoundToNearestEven) {
  const auto operands = make_operands_near_ties<float, uint32_t>();
  expect_results("float(T(uintBitsToFloat(uint(bits))))", operands,
                 [](uint64_t bits) { return GetParam().round(to_single(bits), false); });
  expect_results("float(saturate_to(uintBitsToFloat(uint(bits))))", operands, [](uint64_t bits) {
    return GetParam().round(to_single(bits), GetParam().width == 8);
  });
}

TEST_P(MinifloatTest, DoublesRoundOnce) {
  expect_results("float(T(uint64BitsToDouble(bits)))", make_operands_near_ties<double, uint64_t>(),
                 [](uint64_t bits) { return GetParam().round(to_double(bits), false); });
}

TEST_P(MinifloatTest, IntegersRoundOnce) {
  std::vector<uint64_t> operands;
  std::mt19937_64 random(2);
  while (operands.size() < 4096) {
    const uint64_t tie = (random() % 512 | 1) << random() % 55 >> random() % 8;
    operands.push_back((operands.size() % 2 == 0 ? tie : -tie) + random() % 3 - 1);
  }
  expect_results("float(T(int(bits)))", operands,
                 [](uint64_t bits) { return GetParam().round(static_cast<int32_t>(bits), false); });
  expect_results("float(T(bits))", operands,
                 [](uint64_t bits) { return GetParam().round(bits, false); });
}

TEST_P(MinifloatTest, MemoryKeepsEveryBit) {
  const Minifloat& format = GetParam();
  const std::string source = std::format(R"(#define T {}_t
struct Pair {{ T first; T second; }};
layout(binding = 0) buffer Data {{ Pair pairs[]; }};
layout(binding = 1) buffer Output {{ float values[]; }};
shared T staged[64];
const T kConstants[2] = T[2](T(1.5), T(-2.0));
Pair swap_members(Pair pair) {{ return Pair(pair.second, pair.first); }}
void main() {{
  uint index = gl_GlobalInvocationID.x;
  staged[index % 64] = pairs[index].first;
  barrier();
  values[2 * index] = float(staged[index % 64]);
  values[2 * index + 1] = float(kConstants[index % 2]);
  pairs[index] = swap_members(pairs[index]);
}})",
                                         format.name);
  const size_t pair_count = size_t{1} << format.width;
  const size_t size = format.width / 8;
  std::vector<uint8_t> bytes;
  std::vector<uint8_t> swapped;
  for (size_t bits = 0; bits < pair_count; ++bits) {
    for (size_t byte = 0; byte < 2 * size; ++byte) {
      bytes.push_back(static_cast<uint8_t>((byte < size ? bits : ~bits) >> byte % size * 8));
      swapped.push_back(static_cast<uint8_t>(~bytes.back()));
    }
  }
  // lavapipe has narrow storage, and SwiftShader does not.
  for (const auto& [driver, features] :
       {std::pair<Driver, spvlower_set>{Driver::kSwiftShader, SPVLOWER_ALL_FEATURES},
        {Driver::kLavapipe, 0}}) {
    const Device& device = Device::get_shared(driver);
    const Buffer data(device, std::as_bytes(std::span(bytes)));
    const Buffer output(device, 2 * pair_count * sizeof(float));
    run_compute(device, lower_minifloat_shader(source, features),
                {.bindings = {{{&data}}, {{&output}}},
                 .groups = {static_cast<uint32_t>(pair_count / 64), 1, 1}});
    EXPECT_TRUE(reinterpret<uint8_t>(data.bytes()) == swapped);
    const std::vector<float> values = reinterpret<float>(output.bytes());
    for (uint32_t bits = 0; bits < pair_count; ++bits) {
      ASSERT_THAT(values[2 * size_t{bits}],
                  testing::NanSensitiveFloatNear(static_cast<float>(format.decode(bits)), 0))
          << bits;
      ASSERT_EQ(values[2 * size_t{bits} + 1], bits % 2 == 0 ? 1.5F : -2.0F);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Formats, MinifloatTest,
                         testing::Values(Minifloat{"bfloat16", 16, 7, 0x7f7f},
                                         Minifloat{"floate5m2", 8, 2, 0x7b},
                                         Minifloat{"floate4m3", 8, 3, 0x7e}),
                         [](const auto& test) { return test.param.name; });

TEST(Minifloats, ACyclicPointerTypeIsLowered) {
  const Words module = lower_minifloat_shader(R"(
layout(buffer_reference) buffer Link;
layout(buffer_reference) buffer Link { Link next; bf16vec2 weights; bfloat16_t product; };
layout(push_constant) uniform Arguments { Link head; };
void main() { head.product = dot(head.weights, head.next.weights); })");
  EXPECT_TRUE(lower(module, {.lower = 0}));
}

}  // namespace
}  // namespace spvlower::test
