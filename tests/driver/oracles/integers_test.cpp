#include <gmock/gmock.h>
#include <format>

#include <bit>

#include "driver/harness/random.hpp"
#include "driver/harness/text.hpp"
#include "driver/oracles/integer_operations.hpp"

namespace spvlower::test {
namespace {

using testing::IsEmpty;

// Half of the dividends are within 1 of a multiple of the divisor, where an estimate needs
// correction.
std::vector<Operands> make_edge_case_operands(Scalar type, size_t count, Random& random) {
  std::vector<Operands> operands(count);
  for (auto& [a, b, c] : operands) {
    a = random.hard_integer(type.width);
    b = random.hard_integer(type.width);
    c = random.hard_integer(type.width);
    if (b != 0 && random.one_in(2)) {
      a = a / b * b + random.below(3) - 1;
    }
    if (random.one_in(16)) {
      b = a ^ random.hard_integer(type.width / 2);
    }
  }
  return operands;
}

// An operand with known bits.
struct Shape {
  std::string code;  // Computes $shaped from %input.
  std::function<uint64_t(uint64_t)> apply;
};

Shape make_constant_shape(uint64_t value) {
  return {std::format("$shaped = OpCopyObject %T #T:{} ", value), [=](uint64_t) { return value; }};
}

Shape make_random_shape(Scalar type, Random& random) {
  const uint64_t bits = random.hard_integer(type.width);
  const uint32_t shift = random.one_in(2) ? type.width / 2 : random.below(type.width);
  const auto format_operation = [](const char* opcode, uint64_t value) {
    return std::format("$shaped = {} %T %input #T:{} ", opcode, value);
  };
  const Scalar half = {std::max(type.width / 2, 8U)};
  const auto format_extension = [&](const char* opcode) {
    return std::format("$shaped_half = OpUConvert {} %input; $shaped = {} %T $shaped_half",
                       half.id(), opcode);
  };
  switch (random.below(type.width == 8 ? 9 : 11)) {
    case 0: return {format_operation("OpBitwiseAnd", bits), [=](uint64_t x) { return x & bits; }};
    case 1: return {format_operation("OpBitwiseOr", bits), [=](uint64_t x) { return x | bits; }};
    case 2: return {format_operation("OpIAdd", bits), [=](uint64_t x) { return x + bits; }};
    case 3: return {format_operation("OpIMul", bits), [=](uint64_t x) { return x * bits; }};
    case 4:
      return {format_operation("OpShiftLeftLogical", shift),
              [=](uint64_t x) { return x << shift; }};
    case 5:
      return {format_operation("OpShiftRightLogical", shift),
              [=](uint64_t x) { return x >> shift; }};
    case 6:
      return {format_operation("OpShiftRightArithmetic", shift),
              [=](uint64_t x) { return type.sign_extend(x) >> shift; }};
    case 9: return {format_extension("OpUConvert"), [=](uint64_t x) { return x & half.mask(); }};
    case 10:
      return {format_extension("OpSConvert"), [=](uint64_t x) { return half.sign_extend(x); }};
    default: return make_constant_shape(bits);
  }
}

Operation reshape_operand(const Operation& operation, Scalar type, size_t index,
                          const Shape& shape) {
  const std::string name = {static_cast<char>('a' + index)};
  const std::string shaped = std::format("$shaped{}", operation.code.size());
  const std::string code =
      replace_all(replace_all(shape.code, "$shaped", shaped), "%input", "%" + name) + "; " +
      replace_all(operation.code, "%" + name, shaped);
  return {code, operation.result, [=](uint64_t a, uint64_t b, uint64_t c) {
            Operands operands = {a, b, c};
            operands[index] = shape.apply(operands[index]) & type.mask();
            return operation.oracle(operands[0], operands[1], operands[2]);
          }};
}

TEST(Integers, EveryOperationIsExactOnAllPairsOfBytes) {
  Random random(test_seed());
  std::vector<Operands> operands;
  for (uint64_t pair = 0; pair < 65536; ++pair) {
    // The bits above the byte must be ignored.
    const uint64_t high_bits = random.bits() << 8;
    operands.push_back({high_bits | (pair & 255), high_bits | pair >> 8, random.bits()});
  }
  EXPECT_THAT(wrong_results({8}, make_integer_operations({8}), operands), IsEmpty());
}

TEST(Integers, DivisionOf64BitsIsExactOnEdgeCases) {
  Random random(test_seed());
  EXPECT_THAT(
      wrong_results({64}, make_divisions({64}), make_edge_case_operands({64}, 400'000, random)),
      IsEmpty());
}

class OfWidth : public testing::TestWithParam<uint32_t> {
 protected:
  const Scalar type_ = {GetParam()};
  Random random_{test_seed()};
};

TEST_P(OfWidth, EveryOperationIsExactOnEdgeCases) {
  EXPECT_THAT(wrong_results(type_, make_integer_operations(type_),
                            make_edge_case_operands(type_, 65536, random_)),
              IsEmpty());
}

TEST_P(OfWidth, DivisionByAConstantIsExact) {
  std::vector<uint64_t> divisors = {1,
                                    2,
                                    3,
                                    7,
                                    10,
                                    641,
                                    1'000'000'007,
                                    0xffffffff,
                                    0x100000001,
                                    type_.mask(),
                                    type_.mask() - 6,
                                    type_.mask() / 2,
                                    type_.mask() / 2 + 1};
  while (divisors.size() < 20) {
    divisors.push_back(random_.hard_integer(type_.width));
  }
  std::vector<Operation> operations;
  std::vector<Operands> operands = make_edge_case_operands(type_, 1024, random_);
  for (uint64_t divisor : divisors) {
    divisor = std::max<uint64_t>(divisor & type_.mask(), 1);
    for (const Operation& division : make_divisions(type_)) {
      operations.push_back(reshape_operand(division, type_, 1, make_constant_shape(divisor)));
    }
    for (int sample = 0; sample < 200; ++sample) {
      const uint64_t dividend =
          random_.hard_integer(type_.width) / divisor * divisor + random_.below(3) - 1;
      operands.push_back({sample % 2 == 0 ? dividend : -dividend});
    }
  }
  EXPECT_THAT(wrong_results(type_, operations, operands), IsEmpty());
}

// Constants, masks and extensions send an operation through constant folding and the rules.
TEST_P(OfWidth, OperationsOnPartlyKnownOperandsAreExact) {
  const std::vector<Operation> plain = make_integer_operations(type_);
  std::vector<Operation> operations;
  while (operations.size() < 150) {
    Operation operation = random_.pick(plain);
    for (uint32_t steps = random_.between(1, 5); steps > 0; --steps) {
      operation = reshape_operand(operation, type_, random_.one_in(6) ? 2 : steps % 2,
                                  make_random_shape(type_, random_));
    }
    operations.push_back(operation);
  }
  EXPECT_THAT(wrong_results(type_, operations, make_edge_case_operands(type_, 2048, random_)),
              IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Integers, OfWidth, testing::Values(8, 16, 64),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace spvlower::test
