#include <gtest/gtest.h>

#include <algorithm>

#include "ir/op_table.hpp"
#include "proofs/emulation_prover.hpp"

namespace spvlower::proofs {
namespace {

using enum Op;

const Number kBool{Scalar::kBool, 1};

Number make_int(uint32_t width, uint32_t component_count = 1) {
  return {Scalar::kInt, width, component_count};
}
Number make_float(uint32_t width) { return {Scalar::kFloat, width}; }
Number make_extended(Op op) { return {Scalar::kInt, 64, 1, op}; }
Number make_constant(uint64_t bits, uint32_t width = 64) {
  return {Scalar::kInt, width, 1, Nop, bits};
}

std::string get_name(const Number& number) {
  if (number.constant) return "_" + std::to_string(*number.constant);
  std::string name = number.scalar == Scalar::kFloat ? "_f" : "_u";
  name += std::to_string(number.width);
  if (number.component_count > 1) name += "x" + std::to_string(number.component_count);
  if (number.extension != Nop) name += get_short_name(number.extension);
  return name;
}

std::string get_name(const Emulation& emulation) {
  std::string name = get_lowering_name(emulation.lowered);
  std::ranges::replace(name, '-', '_');
  name += "_" + std::string(get_short_name(emulation.op)) + get_name(emulation.result) + "_of";
  for (const Number& operand : emulation.operands) name += get_name(operand);
  return name;
}

bool is_division(Op op) {
  return get_op_info(op).signature == Signature::kIntArithmetic && get_op_info(op).has(kMayTrap);
}
bool is_wide_product(Op op) { return op == UMulExtended || op == SMulExtended; }

// An operation on operands of one type, with words for counts.
Emulation make_uniform_emulation(Lowerings lowered, Op op, const Number& operand) {
  const OpInfo& info = get_op_info(op);
  Emulation emulation{
      lowered, op, make_int(operand.width, operand.component_count), {info.arity, operand}};
  if (info.signature == Signature::kIntCompare) emulation.result = kBool;
  if (info.signature == Signature::kSelect) emulation.operands[0] = kBool;
  if (info.signature == Signature::kShift)
    emulation.operands[1] = make_int(32, operand.component_count);
  if (info.signature == Signature::kBitField)
    std::fill(emulation.operands.end() - 2, emulation.operands.end(), make_int(32));
  // Z3 is slow on two shifts in a row, and on any product.
  if (op == BitFieldSExtract && operand.width == 64) emulation.cases = 65;
  if (lowered == kCarry && is_wide_product(op)) emulation.cases = 256;
  return emulation;
}

// Taken from the IR's table, so that a new operation cannot go unchecked.
std::vector<Op> get_integer_operations() {
  std::vector<Op> found{Select, BitCount};
  for (uint32_t number = 0; number < kOpCount; ++number) {
    const auto op = static_cast<Op>(number);
    const Signature signature = get_op_info(op).signature;
    const bool is_internal = get_op_info(op).has(kPseudo);
    if (signature == Signature::kIntPair || (signature >= Signature::kIntArithmetic &&
                                             signature <= Signature::kIntCompare && !is_internal)) {
      found.push_back(op);
    }
  }
  return found;
}

class EmulationCatalog {
 public:
  EmulationCatalog() {
    add_int64();
    add_narrow(kInt16, 16);
    add_narrow(kInt8, 8);
    add_conversions();
    add_carry();
    add_bitcasts();
    add_halves();
  }

  std::vector<Emulation> proved;
  std::vector<Emulation> sampled;

 private:
  void add(Emulation emulation, bool is_provable = true) {
    (is_provable ? proved : sampled).push_back(std::move(emulation));
  }

  void add_int64() {
    for (const Op op : get_integer_operations()) {
      const bool is_provable = op != IMul && !is_wide_product(op) && !is_division(op);
      add(make_uniform_emulation(kInt64, op, make_int(64)), is_provable);
      if (get_op_info(op).signature == Signature::kBitField || op == BitCount) continue;
      add(make_uniform_emulation(kInt64, op, make_extended(UConvert)), is_provable);
      add(make_uniform_emulation(kInt64, op, make_extended(SConvert)), is_provable);
    }
    for (const Op op : {ShiftLeftLogical, ShiftRightLogical, ShiftRightArithmetic}) {
      add({kInt64, op, make_int(64), {make_int(64), make_int(64)}});
      for (const uint64_t count : {1, 31, 32, 33, 63})
        add({kInt64, op, make_int(64), {make_int(64), make_constant(count)}});
    }
    for (const uint64_t bits : {uint64_t{0}, uint64_t{5}, uint64_t{5} << 32, ~uint64_t{4}}) {
      for (const Op op : {IEqual, INotEqual, ULessThan, SLessThan, SLessThanEqual})
        add({kInt64, op, kBool, {make_int(64), make_constant(bits)}});
    }
    for (const Op op : {IMul, UDiv, UMod}) {
      for (const uint64_t bits : {uint64_t{8}, uint64_t{1} << 40})
        add({kInt64, op, make_int(64), {make_int(64), make_constant(bits)}});
      for (const uint64_t bits : {uint64_t{7}, uint64_t{1'000'000'007}, uint64_t{3} << 40})
        add({kInt64, op, make_int(64), {make_int(64), make_constant(bits)}}, false);
    }
    add(make_uniform_emulation(kInt64, IAdd, make_int(64, 3)));
  }

  void add_narrow(Lowerings lowered, uint32_t width) {
    for (const Op op : get_integer_operations())
      add(make_uniform_emulation(lowered, op, make_int(width)),
          width == 8 || !(is_division(op) || is_wide_product(op)));
    for (const Op op : {ShiftLeftLogical, ShiftRightLogical, ShiftRightArithmetic})
      add({lowered, op, make_int(width), {make_int(width), make_int(width)}});
  }

  void add_conversions() {
    for (const uint32_t from : {8, 16, 32, 64}) {
      for (const uint32_t to : {8, 16, 32, 64}) {
        if (from == to) continue;
        for (const Op op : {UConvert, SConvert})
          add({kInt64 | kInt16 | kInt8, op, make_int(to), {make_int(from)}});
      }
    }
    for (const auto& [lowered, width] : {std::pair{kInt8, 8U}, {kInt16, 16U}, {kInt64, 64U}}) {
      for (const uint32_t float_width : {32, 64}) {
        if (float_width > std::max(width, 32U)) continue;
        for (const Op op : {ConvertUToF, ConvertSToF})
          add({lowered, op, make_float(float_width), {make_int(width)}}, float_width == 32);
        add({lowered, ConvertFToU, make_int(width), {make_float(float_width)}}, float_width == 32);
        add({lowered, ConvertFToS, make_int(width), {make_float(float_width)}}, width < 64);
      }
    }
  }

  // One helper function serves every width, and Z3 can follow its products at the smallest.
  void add_carry() {
    for (const Op op : {IAddCarry, ISubBorrow, UMulExtended, SMulExtended}) {
      for (const uint32_t width : {8, 16, 32, 64})
        add(make_uniform_emulation(kCarry, op, make_int(width)),
            width == 8 || !is_wide_product(op));
    }
  }

  void add_bitcasts() {
    const std::pair<Number, Number> views[] = {
        {make_int(16), make_int(8, 2)},     {make_int(32), make_int(8, 4)},
        {make_int(32), make_int(16, 2)},    {make_float(32), make_int(16, 2)},
        {make_int(64), make_int(16, 4)},    {make_int(64), make_int(32, 2)},
        {make_int(16, 2), make_int(8, 4)},  {make_int(32, 2), make_int(16, 4)},
        {make_int(64, 2), make_int(32, 4)}, {make_float(64), make_int(32, 2)}};
    for (const auto& [packed, elements] : views) {
      for (const Lowerings lowered : {kInt64 | kInt16 | kInt8, kPack}) {
        add({lowered, Bitcast, packed, {elements}});
        add({lowered, Bitcast, elements, {packed}});
      }
    }
  }

  void add_halves() {
    add({kFloat16, HalfToFloat, make_float(32), {make_int(32)}});
    add({kFloat16, FloatToHalf, make_int(32), {make_float(32)}});
    add({kFloat16, RoundToHalf, make_float(32), {make_float(32)}});
    add({kFloat16, FConvert, make_float(16), {make_float(64)}});
  }
};

const EmulationCatalog kCatalog;

std::string get_test_name(const testing::TestParamInfo<Emulation>& info) {
  return get_name(info.param);
}

using Proved = testing::TestWithParam<Emulation>;
using Sampled = testing::TestWithParam<Emulation>;

TEST_P(Proved, RefinesTheInstruction) {
  EXPECT_EQ(refute_emulation(GetParam(), Evidence::kProof), "");
}
TEST_P(Sampled, RefinesTheInstruction) {
  EXPECT_EQ(refute_emulation(GetParam(), Evidence::kSamples), "");
}

INSTANTIATE_TEST_SUITE_P(Emulation, Proved, testing::ValuesIn(kCatalog.proved), get_test_name);
INSTANTIATE_TEST_SUITE_P(Emulation, Sampled, testing::ValuesIn(kCatalog.sampled), get_test_name);

TEST(EmulationProver, RejectsCodeThatWasNotLowered) {
  EXPECT_EQ(
      refute_emulation(make_uniform_emulation(kCarry, UMulHigh, make_int(8)), Evidence::kSamples),
      "");
  EXPECT_EQ(refute_emulation(make_uniform_emulation(0, UMulHigh, make_int(8)), Evidence::kSamples),
            "the lowered code still has UMulHigh");
}

}  // namespace

// Keeps GoogleTest from printing the bytes of each parameter.
void PrintTo(const Emulation& emulation, std::ostream* out) { *out << get_name(emulation); }

}  // namespace spvlower::proofs
