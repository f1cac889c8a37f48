#include <gtest/gtest.h>

#include "emulate/integer/u64.hpp"
#include "passes/passes.hpp"
#include "rewrite/helper_function.hpp"
#include "workbench.hpp"

namespace spvlower::test {
namespace {

constexpr HelperKind kTriangle{"triangle"};
constexpr HelperKind kTwice{"twice"};

TEST(Builder, FoldsConstantsWithoutEmitting) {
  Workbench bench;
  EXPECT_TRUE((make_word_constant(bench.builder, 0xffffffff) + 3).value->equals(2));
  EXPECT_EQ(bench.count_emitted(), 0U);
}

TEST(Builder, DoesNotFoldWhatIsUndefined) {
  Workbench bench;
  EXPECT_FALSE(apply(Op::UDiv, make_word_constant(bench.builder, 7), 0).is_constant());
  EXPECT_FALSE((make_word_constant(bench.builder, 7) << 32).is_constant());
}

TEST(Builder, SharesEqualAndCommutedOperations) {
  Workbench bench;
  const Int a = bench.make_unknown_word();
  const Int b = bench.make_unknown_word();
  EXPECT_EQ((a * b).value, (b * a).value);
  EXPECT_NE((a - b).value, (b - a).value);
  EXPECT_EQ(bench.count_emitted(), 3U);
}

TEST(Builder, KeepsPreciseArithmeticApart) {
  Workbench bench;
  const Float x = as_float(bench.builder, bench.unknown(bench.module.float_type()));
  const Float loose = x * x;
  const PreciseScope precise(bench.builder);
  EXPECT_NE((x * x).value, loose.value);
}

TEST(Builder, ReturnsTheAskedSignedness) {
  Workbench bench;
  Type* signed_word = bench.module.number_type(Scalar::kInt, 32, 1, true);
  Value a = bench.make_unknown_word().value;
  EXPECT_EQ(bench.builder.emit(Op::IAdd, signed_word, {a, bench.module.u32(0)})->type, signed_word);
  Value quotient = bench.builder.emit(Op::UDiv, signed_word, {a, bench.unknown(signed_word)});
  EXPECT_EQ(quotient->type, signed_word);
  EXPECT_EQ(strip_sign(quotient)->operand(1)->type, bench.module.uint_type());
}

TEST(Builder, DropsMasksThatKnownBitsMakeUseless) {
  Workbench bench;
  const Int byte = bench.make_unknown_word() >> 24;
  const Int sum = byte + (bench.make_unknown_word() & 0xff);
  EXPECT_EQ(sum.get_possible_ones(), 0x1ffU);
  EXPECT_EQ((sum & 0xffff).value, sum.value);
  EXPECT_NE((sum & 0xff).value, sum.value);
}

TEST(Builder, CancelsPackingAndUnpacking) {
  Workbench bench;
  const U64 halves{bench.make_unknown_word(), bench.make_unknown_word()};
  const U64 again = split(bench.builder, join(halves, bench.module.uint_type(64)));
  EXPECT_EQ(again.lo.value, halves.lo.value);
  EXPECT_EQ(again.hi.value, halves.hi.value);
}

TEST(VersionLegalization, SplatsTheConditionOfAVectorSelectBeforeSpirv14) {
  for (const uint32_t minor : {3U, 4U}) {
    Workbench bench;
    bench.module.version = spirv_version(1, minor);
    Type* vector = bench.module.uint_type(32, 3);
    Value chosen = bench.builder.emit(
        Op::Select, vector,
        {bench.unknown(bench.module.bool_type()), bench.unknown(vector), bench.unknown(vector)});
    bench.function.order.push_back(bench.function.blocks[0]);
    bench.function.blocks[0]->terminator = bench.module.make(Op::Return, bench.module.none(), {});
    bench.module.functions = {&bench.function};
    legalize_version(bench.context);
    EXPECT_EQ(chosen->operand(0)->type->component_count, minor == 3 ? 3 : 1);
  }
}

TEST(Builder, MakesNoConstantOfAStorageOnlyType) {
  Workbench bench;
  bench.module.storage_only = kHasInt16;
  EXPECT_EQ(zero_extend(make_word_constant(bench.builder, 5), 16).value->op, Op::UConvert);
}

TEST(Builder, AppliesInexactRulesOnlyWhenAllowed) {
  const auto simplifies = [](bool inexact, bool precise) {
    Workbench bench(LoweringPlan{.inexact = inexact});
    bench.builder.precise = precise;
    const Float x = as_float(bench.builder, bench.unknown(bench.module.float_type()));
    return (x * 0.0).value->has(kKnown);
  };
  EXPECT_TRUE(simplifies(true, false));
  EXPECT_FALSE(simplifies(true, true));
  EXPECT_FALSE(simplifies(false, false));
}

Value triangle_number(Builder& builder, Operands parameters) {
  const Int zero = make_word_constant(builder, 0);
  return loop(
      builder, {parameters[0], zero.value},
      [&](Operands state) { return (as_int(builder, state[0]) != 0).value; },
      [&](Operands state) {
        const Int left = as_int(builder, state[0]);
        return Values{(left - 1).value, (left + as_int(builder, state[1])).value};
      })[1];
}

TEST(Helper, IsBuiltOnceAndEqualCallsAreShared) {
  Workbench bench;
  const auto call = [&](Int n) {
    return call_helper(bench.builder, kTriangle, n.type(), {n.value}, &triangle_number);
  };
  const Int n = bench.make_unknown_word();
  EXPECT_EQ(call(n), call(n));
  EXPECT_NE(call(n), call(bench.make_unknown_word()));
  EXPECT_EQ(bench.module.functions.size(), 2U);
}

TEST(Helper, OnConstantsBecomesItsResult) {
  Workbench bench;
  const auto body = [](Builder& builder, Operands parameters) {
    const Int n = as_int(builder, parameters[0]);
    return if_(
        builder, (n > 9).value, [&] { return Values{(n * 2).value}; },
        [&] { return Values{n.value}; })[0];
  };
  EXPECT_TRUE(
      call_helper(bench.builder, kTwice, bench.module.uint_type(), {bench.module.u32(10)}, body)
          ->equals(20));
  EXPECT_EQ(bench.module.functions.size(), 1U);
}

}  // namespace
}  // namespace spvlower::test
