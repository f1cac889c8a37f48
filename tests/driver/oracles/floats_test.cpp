// Half arithmetic, and the conversions between all integer and float types.
#include <gmock/gmock.h>

#include "driver/harness/random.hpp"
#include "driver/oracles/float_format.hpp"

namespace spvlower::test {
namespace {

using testing::IsEmpty;
using Real = long double;

// A long double's 64 bits hold a sum, product or fused multiply-add of halves exactly, and are more
// than enough for a quotient or a root to round correctly afterwards.
Operation make_half_operation(const std::string& code, Real (*formula)(Real, Real, Real)) {
  return {code, kHalf, [=](uint64_t a, uint64_t b, uint64_t c) {
            return encode(kHalf, formula(decode(kHalf, a), decode(kHalf, b), decode(kHalf, c)));
          }};
}

Operation make_half_predicate(const std::string& code, bool (*formula)(Real, Real)) {
  return {code, kBool, [=](uint64_t a, uint64_t b, uint64_t) {
            return formula(decode(kHalf, a), decode(kHalf, b)) ? 1 : 0;
          }};
}

Real round_to_half(Real value) { return decode(kHalf, encode(kHalf, value)); }

// Every half as a. Half of the b are close to it in magnitude, and half of the c nearly cancel a *
// b.
std::vector<Operands> make_half_operands(int rounds) {
  Random random(test_seed());
  std::vector<Operands> operands;
  for (uint64_t index = 0; index < rounds * uint64_t{65536}; ++index) {
    const uint64_t a = index & 0xffff;
    const uint64_t b = random.hard_integer(16) ^ (random.one_in(2) ? a & 0x7000 : 0);
    const uint64_t product = encode(kHalf, decode(kHalf, a) * decode(kHalf, b));
    operands.push_back(
        {a, b,
         random.one_in(2) ? (product ^ 0x8000) + random.below(5) - 2 : random.hard_integer(16)});
  }
  return operands;
}

TEST(Halves, ArithmeticIsCorrectlyRounded) {
  const std::vector<Operation> operations = {
      make_half_operation("$r = OpFAdd %T %a %b", [](Real a, Real b, Real) { return a + b; }),
      make_half_operation("$r = OpFSub %T %a %b", [](Real a, Real b, Real) { return a - b; }),
      make_half_operation("$r = OpFMul %T %a %b", [](Real a, Real b, Real) { return a * b; }),
      make_half_operation("$r = OpFDiv %T %a %b", [](Real a, Real b, Real) { return a / b; }),
      make_half_operation("$r = OpExtInst %T %glsl Fma %a %b %c",
                          [](Real a, Real b, Real c) { return a * b + c; }),
      make_half_operation("$p = OpFMul %T %a %b; $r = OpFAdd %T $p %c",
                          [](Real a, Real b, Real c) { return round_to_half(a * b) + c; }),
  };
  EXPECT_THAT(wrong_results(kHalf, operations, make_half_operands(3)), IsEmpty());
}

TEST(Halves, ExactFunctionsAndComparisonsHoldForAllValues) {
  const std::vector<Operation> operations = {
      make_half_operation("$r = OpFNegate %T %a", [](Real a, Real, Real) { return -a; }),
      make_half_operation("$r = OpExtInst %T %glsl FAbs %a",
                          [](Real a, Real, Real) { return std::abs(a); }),
      make_half_operation("$r = OpExtInst %T %glsl Sqrt %a",
                          [](Real a, Real, Real) { return std::sqrt(a); }),
      make_half_operation("$r = OpExtInst %T %glsl Floor %a",
                          [](Real a, Real, Real) { return std::floor(a); }),
      make_half_operation("$r = OpExtInst %T %glsl Ceil %a",
                          [](Real a, Real, Real) { return std::ceil(a); }),
      make_half_operation("$r = OpExtInst %T %glsl Trunc %a",
                          [](Real a, Real, Real) { return std::trunc(a); }),
      make_half_operation("$r = OpExtInst %T %glsl RoundEven %a",
                          [](Real a, Real, Real) { return std::rint(a); }),
      make_half_predicate("$r = OpIsNan %R %a", [](Real a, Real) { return std::isnan(a); }),
      make_half_predicate("$p = OpFMul %T %a %b; $r = OpIsInf %R $p",
                          [](Real a, Real b) { return std::isinf(round_to_half(a * b)); }),
      make_half_predicate("$r = OpFOrdEqual %R %a %b", [](Real a, Real b) { return a == b; }),
      make_half_predicate("$r = OpFOrdLessThan %R %a %b", [](Real a, Real b) { return a < b; }),
      make_half_predicate("$r = OpFUnordGreaterThan %R %a %b",
                          [](Real a, Real b) { return !(a <= b); }),
  };
  EXPECT_THAT(wrong_results(kHalf, operations, make_half_operands(1)), IsEmpty());
}

TEST(Halves, TheF32ModeRoundsOnlyAtTheEnd) {
  const auto in_float = [](Real a, Real b, Real c) -> Real {
    return static_cast<float>(a * b) + static_cast<float>(c);
  };
  EXPECT_THAT(
      wrong_results(kHalf,
                    {make_half_operation("$p = OpFMul %T %a %b; $r = OpFAdd %T $p %c", in_float)},
                    make_half_operands(1), {.fp16 = SPVLOWER_FP16_F32}),
      IsEmpty());
}

// Devices may flush subnormal floats, so those are left out.
bool is_subnormal_float(Scalar type, uint64_t bits) {
  return type.is_float && type.width == 32 && FloatFormat(type).is_subnormal(bits);
}

Operation make_conversion(Scalar from, Scalar to, bool is_signed) {
  const std::string sign = is_signed ? "S" : "U";
  const std::string opcode = !from.is_float ? "OpConvert" + sign + "ToF"
                             : to.is_float  ? "OpFConvert"
                                            : "OpConvertFTo" + sign;
  const auto oracle = [=](uint64_t a, uint64_t, uint64_t) -> Answer {
    const Real value = from.is_float ? decode(from, a)
                       : is_signed   ? Real(from.sign_extend(a))
                                     : Real(a);
    if (to.is_float) {
      const uint64_t bits = encode(to, value);
      return is_subnormal_float(from, a) || is_subnormal_float(to, bits) ? Answer() : bits;
    }
    const Real whole = std::trunc(value);
    const Real end = std::ldexp(Real(1), static_cast<int>(to.width) - (is_signed ? 1 : 0));
    if (!(whole >= (is_signed ? -end : 0) && whole < end)) {
      return std::nullopt;
    }
    return whole < 0 ? -static_cast<uint64_t>(-whole) : static_cast<uint64_t>(whole);
  };
  return {"$r = " + opcode + " %R %a", to, oracle};
}

// All values of a narrow type. For a wide one, values at and beside the ties of shorter formats.
std::vector<Operands> make_conversion_operands(Scalar type) {
  Random random(test_seed());
  std::vector<Operands> operands;
  for (uint64_t index = 0; index < (type.width == 8 ? 256 : 65536); ++index) {
    const uint32_t digits = random.pick({5, 11, 24, 53}) + 1;
    const uint64_t tie = (random.bits() | uint64_t{1} << 63) >> (64 - digits) | 1;
    const int exponent = static_cast<int>(random.below(100)) - 32 - static_cast<int>(digits);
    uint64_t bits =
        type.is_float
            ? encode(type, std::ldexp(random.one_in(2) ? Real(tie) : -Real(tie), exponent))
            : tie << random.below(65 - digits);
    bits = random.one_in(3) ? random.hard_integer(type.width) : bits + random.below(3) - 1;
    operands.push_back({type.width <= 16                     ? index
                        : !type.is_float && random.one_in(3) ? -bits
                                                             : bits});
  }
  return operands;
}

constexpr Scalar kTypes[] = {{8}, {16}, {32}, {64}, kHalf, kFloat, kDouble};

class From : public testing::TestWithParam<Scalar> {};

TEST_P(From, EveryConversionRoundsOnce) {
  const Scalar from = GetParam();
  std::vector<Operation> operations;
  for (const Scalar to : kTypes) {
    if (from.is_float != to.is_float && (from.width != 32 || to.width != 32)) {
      operations.push_back(make_conversion(from, to, false));
      operations.push_back(make_conversion(from, to, true));
    } else if (from.is_float && to.is_float && from.width != to.width) {
      operations.push_back(make_conversion(from, to, false));
    }
  }
  EXPECT_THAT(wrong_results(from, operations, make_conversion_operands(from)), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Conversions, From, testing::ValuesIn(kTypes),
                         [](const auto& test) { return test.param.id().substr(1); });

}  // namespace
}  // namespace spvlower::test
