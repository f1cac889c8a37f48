// Lowers prints of constants, and formats the resulting string and arguments with the C library.
#include <gmock/gmock.h>

#include <bit>
#include <cstdio>
#include <format>
#include <regex>

#include "driver/harness/contract.hpp"
#include "driver/harness/module_view.hpp"

namespace spvlower::test {
namespace {

Words compile_prints(const std::string& statements) {
  return compile_glsl(R"(#version 460
#extension GL_EXT_debug_printf : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data { int64_t values[]; };
void main() { )" + statements +
                      " }");
}

std::vector<Instruction> find_prints(const ModuleView& module) {
  std::vector<Instruction> prints = module.all(spv::OpExtInst);
  std::erase_if(prints, [&](const Instruction& instruction) {
    return module.definition(instruction.type).opcode != spv::OpTypeVoid;
  });
  return prints;
}

std::string format_scalar(const std::string& conversion, uint32_t bits) {
  std::array<char, 128> buffer{};
  if (std::string_view("feEgGaA").contains(conversion.back())) {
    std::snprintf(buffer.data(), buffer.size(), conversion.c_str(),
                  static_cast<double>(std::bit_cast<float>(bits)));
  } else {
    std::snprintf(buffer.data(), buffer.size(), conversion.c_str(), bits);
  }
  return buffer.data();
}

// The text of the module's only print, which must have 32-bit constant arguments.
std::string evaluate_print(const std::string& arguments) {
  const ModuleView module(
      lower_and_check(compile_prints("debugPrintfEXT(" + arguments + ");"), {}));
  const std::vector<Instruction> prints = find_prints(module);
  if (prints.size() != 1) return std::format("{} prints", prints.size());
  const Words& operands = prints[0].operands;
  std::string format = literal_string(module.definition(operands[2]).operands);
  std::string text;
  size_t position = 3;
  const std::regex pattern(R"(%%|(%[-+ #0-9.]*)(?:v\d)?([a-zA-Z]))");
  for (std::smatch match; std::regex_search(format, match, pattern); format = match.suffix()) {
    text += match.prefix();
    if (match[0] == "%%") {
      text += '%';
      continue;
    }
    const Instruction& argument = module.definition(operands.at(position++));
    const bool is_vector = argument.opcode == spv::OpConstantComposite;
    for (std::string_view separator; const uint32_t word : argument.operands) {
      text += separator;
      text += format_scalar(match.str(1) + match.str(2),
                            is_vector ? module.definition(word).operands[0] : word);
      separator = ", ";
    }
  }
  EXPECT_EQ(position, operands.size());
  return text + format;
}

TEST(Printf, PrintsInt64WithTheOriginalText) {
  for (const uint64_t value : {0UL, 999'999'999UL, 1'000'000'007UL, 1UL << 32, 1UL << 63,
                               1'000'000'000'000'000'001UL, ~0UL, -5'000'000'000UL}) {
    const auto as_signed = static_cast<int64_t>(value);
    EXPECT_EQ(evaluate_print(
                  std::format(R"("%lu %ld %lx|%ul", {0}ul, int64_t({0}ul), {0}ul, {0}ul)", value)),
              std::format("{0} {1} {0:x}|{0:x}", value, as_signed));
  }
}

TEST(Printf, KeepsWidthsFlagsAndVectors) {
  EXPECT_EQ(evaluate_print(R"("[%14lu] [%016lx] [%+ld] 100%% %v2lu", 12345678901ul, 0x1000000abul,
                              5000000000l, u64vec2(1, 10000000000ul))"),
            "[   12345678901] [00000001000000ab] [+5000000000] 100% 1, 10000000000");
}

TEST(Printf, ExtendsNarrowValuesAsTheirConversionRequires) {
  EXPECT_EQ(
      evaluate_print(R"("%d %x %d %v2i %.3f", int8_t(-3), -2s, 65535us, i16vec2(-1, 7), 0.375hf)"),
      "-3 fffe 65535 -1, 7 0.375");
}

TEST(Printf, PrintsTheExactBitsOfADouble) {
  EXPECT_EQ(evaluate_print(R"("%.4f!", 3.141592653589793lf)"), "3.1416 (0x400921fb54442d18)!");
}

TEST(Printf, BoundsTheNumberOfFormatStrings) {
  const ModuleView module(lower_and_check(
      compile_prints(R"(debugPrintfEXT("%ld %ld %ld %ld %ld", values[0], values[1], values[2],
                                       values[3], -5l);)"),
      {}));
  const std::vector<Instruction> prints = find_prints(module);
  ASSERT_EQ(prints.size(), 27);
  const Words& operands = prints.back().operands;
  EXPECT_EQ(literal_string(module.definition(operands[2]).operands),
            "%d %d %d %.0f%09u%09u %.0f%09u%09u");
  const auto get_constant = [&](size_t from_end) {
    return module.definition(operands[operands.size() - from_end]).operands[0];
  };
  EXPECT_EQ(format_scalar("%.0f", get_constant(3)) + format_scalar("%09u", get_constant(2)) +
                format_scalar("%09u", get_constant(1)),
            "-0000000000000000005");
}

TEST(Printf, RejectsAnInvalidConversion) {
  const Outcome outcome = try_lower(compile_prints(R"(debugPrintfEXT("a %s", values[0]);)"));
  EXPECT_EQ(outcome.status, SPVLOWER_CANNOT_LOWER);
  EXPECT_THAT(outcome.message, testing::HasSubstr("'a %s' has an invalid conversion at offset 2"));
}

}  // namespace
}  // namespace spvlower::test
