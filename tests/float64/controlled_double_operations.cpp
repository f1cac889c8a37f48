#include "float64/operation.hpp"

namespace spvlower::test {
namespace {

uint64_t flush_double_bits(uint64_t bits) { return bits << 1 >> 53 == 0 ? bits >> 63 << 63 : bits; }

Operation add_round_toward_zero(Operation operation) {
  operation.name += "_rtz";
  operation.float_controls.emplace_back("RoundingModeRTZ 64");
  operation.oracle = evaluate_toward_zero(operation.oracle);
  return operation;
}

// For one instruction whose first operand is a double.
Operation add_flush_to_zero(Operation operation) {
  operation.name += "_ftz";
  operation.float_controls.emplace_back("DenormFlushToZero 64");
  operation.oracle = [unflushed = operation](const Row& row) {
    const bool is_b_double = unflushed.distribution != Distribution::kScaling;
    return unflushed
        .oracle({flush_double_bits(row.a), is_b_double ? flush_double_bits(row.b) : row.b,
                 flush_double_bits(row.c)})
        .transform([&](uint64_t bits) {
          return unflushed.result == ResultKind::kDouble ? flush_double_bits(bits) : bits;
        });
  };
  return operation;
}

// The compiler folds the instruction, so the operand is a constant and the rows are ignored.
Operation make_folded(const char* name, const char* code, double k, double (*function)(double)) {
  return {name,
          Distribution::kSum,
          ResultKind::kDouble,
          code,
          [=](const Row&) { return get_bits(function(k)); },
          get_bits(k)};
}

}  // namespace

std::vector<Operation> make_controlled_double_operations() {
  std::vector<Operation> table;
  for (const char* name : {"add",
                           "subtract",
                           "add_positive",
                           "subtract_positive",
                           "paired_sum",
                           "paired_difference",
                           "twice",
                           "multiply",
                           "square",
                           "fma",
                           "divide",
                           "modulo",
                           "sqrt",
                           "ldexp",
                           "fract",
                           "from_int64",
                           "from_uint64",
                           "multiply_constant_2",
                           "multiply_constant_4",
                           "divide_constant_1",
                           "divide_constant_2"}) {
    table.push_back(add_round_toward_zero(get_operation(name)));
  }
  for (const char* name :
       {"add", "multiply", "fma", "divide", "remainder", "sqrt", "ldexp", "negate", "abs", "min",
        "floor", "modf", "frexp", "relations", "add_constant_0", "multiply_constant_3"}) {
    table.push_back(add_flush_to_zero(get_operation(name)));
  }
  table.push_back(add_flush_to_zero(add_round_toward_zero(get_operation("multiply"))));
  table.push_back(add_flush_to_zero({"unpack", Distribution::kSum, ResultKind::kDouble,
                                     "%r_words = OpExtInst %u32x2 %glsl UnpackDouble2x32 %a\n"
                                     "%r = OpBitcast %f64 %r_words",
                                     [](const Row& row) { return row.a; }}));
  // The mode of the result type decides how a conversion rounds, and a copy is never flushed.
  table.push_back(get_operation("to_float"));
  table.back().float_controls = {"RoundingModeRTZ 64"};
  table.push_back({"copy",
                   Distribution::kSum,
                   ResultKind::kDouble,
                   "%r = OpCopyObject %f64 %a",
                   [](const Row& row) { return row.a; },
                   {},
                   {"DenormFlushToZero 64"}});

  const auto square = [](double k) { return k * k; };
  table.push_back(
      add_round_toward_zero(make_folded("fold_square", "%r = OpFMul %f64 %k %k", 0.1, square)));
  table.push_back(
      add_round_toward_zero(make_folded("fold_overflow", "%r = OpFMul %f64 %k %k", 1e200, square)));
  table.push_back(
      add_flush_to_zero(make_folded("fold_underflow", "%r = OpFMul %f64 %k %k", 1e-160, square)));
  return table;
}

}  // namespace spvlower::test
