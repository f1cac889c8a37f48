#include "float64/operation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "support/text.hpp"

namespace spvlower::test {
namespace {

using Table = std::vector<Operation>;
using Unary = double (*)(double);
using Binary = double (*)(double, double);

constexpr double kInfinity = std::numeric_limits<double>::infinity();

std::string make_glsl_code(const char* call) { return concat("%r = OpExtInst %f64 %glsl ", call); }

Operation make_unary(std::string name, Distribution distribution, std::string code,
                     Unary function) {
  return {std::move(name), distribution, ResultKind::kDouble, std::move(code),
          [=](const Row& row) { return get_bits(function(to_double(row.a))); }};
}

Operation make_binary(std::string name, Distribution distribution, std::string code,
                      Binary function) {
  return {std::move(name), distribution, ResultKind::kDouble, std::move(code),
          [=](const Row& row) { return get_bits(function(to_double(row.a), to_double(row.b))); }};
}

double modulo(double a, double b) {
  const double remainder = std::fmod(a, b);
  return remainder != 0 && std::signbit(remainder) != std::signbit(b) ? remainder + b
                                                                      : std::copysign(remainder, b);
}

// Minus zero counts as less than zero, and a NaN yields the other operand.
double get_minimum(double a, double b) {
  return a == b ? (std::signbit(a) ? a : b) : std::fmin(a, b);
}
double get_maximum(double a, double b) { return -get_minimum(-a, -b); }

Operation exclude_nans(Operation operation) {
  operation.oracle = [all = operation.oracle](const Row& row) {
    return std::isunordered(to_double(row.a), to_double(row.b)) ? OptionalBits() : all(row);
  };
  return operation;
}

void add_arithmetic(Table& table) {
  using enum Distribution;
  table.insert(
      table.end(),
      {make_binary("add", kSum, "%r = OpFAdd %f64 %a %b", [](auto a, auto b) { return a + b; }),
       make_binary("subtract", kSum, "%r = OpFSub %f64 %a %b",
                   [](auto a, auto b) { return a - b; }),
       make_binary("multiply", kProduct, "%r = OpFMul %f64 %a %b",
                   [](auto a, auto b) { return a * b; }),
       make_binary("divide", kQuotient, "%r = OpFDiv %f64 %a %b",
                   [](auto a, auto b) { return a / b; }),
       make_binary("remainder", kQuotient, "%r = OpFRem %f64 %a %b", std::fmod),
       make_binary("modulo", kSum, "%r = OpFMod %f64 %a %b", modulo),
       make_unary("sqrt", kRoot, make_glsl_code("Sqrt %a"), std::sqrt),
       make_unary("inversesqrt", kRoot, make_glsl_code("InverseSqrt %a"),
                  [](auto a) { return 1 / std::sqrt(a); }),
       make_unary("square", kSum, "%r = OpFMul %f64 %a %a", [](auto a) { return a * a; }),
       make_unary("twice", kSum, "%r = OpFAdd %f64 %a %a", [](auto a) { return a + a; }),
       {"fma", kProduct, ResultKind::kDouble, make_glsl_code("Fma %a %b %c"),
        [](const Row& row) {
          return get_bits(std::fma(to_double(row.a), to_double(row.b), to_double(row.c)));
        }},
       {"ldexp", kScaling, ResultKind::kDouble, make_glsl_code("Ldexp %a %b_word"),
        [](const Row& row) {
          return get_bits(std::ldexp(to_double(row.a), static_cast<int32_t>(row.b)));
        }},
       {"ldexp_long", kScaling, ResultKind::kDouble,
        "%b_long = OpBitcast %u64 %b_pair\n" + make_glsl_code("Ldexp %a %b_long"),
        [](const Row& row) {
          const auto exponent_delta = std::clamp<int64_t>(static_cast<int64_t>(row.b), -9999, 9999);
          return get_bits(std::ldexp(to_double(row.a), static_cast<int>(exponent_delta)));
        }}});
}

void add_exact_functions(Table& table) {
  using enum Distribution;
  const auto make_pair_code = [](const char* type, const char* function, const char* extract) {
    return concat("%pair = OpExtInst ", type, " %glsl ", function, " %a\n%r = OpCompositeExtract ",
                  extract);
  };
  table.insert(
      table.end(),
      {make_unary("negate", kSum, "%r = OpFNegate %f64 %a", [](auto a) { return -a; }),
       make_unary("abs", kSum, make_glsl_code("FAbs %a"), std::fabs),
       exclude_nans(make_unary("sign", kRoot, make_glsl_code("FSign %a"),
                               [](auto a) { return std::copysign(a == 0 ? 0 : 1, a); })),
       exclude_nans(make_binary("min", kSum, make_glsl_code("FMin %a %b"), get_minimum)),
       exclude_nans(make_binary("max", kSum, make_glsl_code("FMax %a %b"), get_maximum)),
       make_binary("nmin", kSum, make_glsl_code("NMin %a %b"),
                   [](auto a, auto b) {
                     return std::isnan(a) ? b : std::isnan(b) ? a : get_minimum(a, b);
                   }),
       make_binary("nmax", kSum, make_glsl_code("NMax %a %b"),
                   [](auto a, auto b) {
                     return std::isnan(a) ? b : std::isnan(b) ? a : get_maximum(a, b);
                   }),
       make_unary("trunc", kAroundOne, make_glsl_code("Trunc %a"), std::trunc),
       make_unary("floor", kAroundOne, make_glsl_code("Floor %a"), std::floor),
       make_unary("ceil", kAroundOne, make_glsl_code("Ceil %a"), std::ceil),
       make_unary("round", kAroundOne, make_glsl_code("Round %a"), std::nearbyint),
       make_unary("round_even", kAroundOne, make_glsl_code("RoundEven %a"), std::nearbyint),
       make_unary("fract", kAroundOne, make_glsl_code("Fract %a"),
                  [](auto a) { return a - std::floor(a); }),
       make_unary("modf", kAroundOne, make_pair_code("%two_doubles", "ModfStruct", "%f64 %pair 0"),
                  [](auto a) { return std::modf(a, &a); }),
       make_unary("modf_whole", kAroundOne,
                  make_pair_code("%two_doubles", "ModfStruct", "%f64 %pair 1"), std::trunc),
       make_unary("frexp", kSum, make_pair_code("%double_and_word", "FrexpStruct", "%f64 %pair 0"),
                  [](auto a) {
                    int exponent = 0;
                    return std::frexp(a, &exponent);
                  }),
       {"frexp_exponent", kSum, ResultKind::kWord,
        make_pair_code("%double_and_word", "FrexpStruct", "%u32 %pair 1"),
        [](const Row& row) {
          int exponent = 0;
          const bool is_finite = std::isfinite(std::frexp(to_double(row.a), &exponent));
          return is_finite ? OptionalBits(static_cast<uint32_t>(exponent)) : OptionalBits();
        }},
       {"less", kSum, ResultKind::kWord,
        "%p = OpFOrdLessThan %bool %a %b\n%r = OpSelect %u32 %p %one %zero",
        [](const Row& row) { return to_double(row.a) < to_double(row.b) ? 1 : 0; }},
       {"relations", kSum, ResultKind::kWord, make_relations_code("%a", "%b"),
        [](const Row& row) { return evaluate_relations(to_double(row.a), to_double(row.b)); }}});
}

// Known bits and subexpressions carry over from one operation to the next.
void add_chains(Table& table) {
  const auto add = [&](const char* name, Distribution distribution, const std::string& code,
                       double (*function)(double, double, double)) {
    table.push_back({name, distribution, ResultKind::kDouble, code, [=](const Row& row) {
                       return get_bits(
                           function(to_double(row.a), to_double(row.b), to_double(row.c)));
                     }});
  };
  add("add_positive", Distribution::kSum,
      "%x = OpExtInst %f64 %glsl FAbs %a\n%y = OpExtInst %f64 %glsl FAbs %b\n%r = OpFAdd %f64 %x "
      "%y",
      [](auto a, auto b, auto) { return std::abs(a) + std::abs(b); });
  add("subtract_positive", Distribution::kSum,
      "%x = OpExtInst %f64 %glsl FAbs %a\n%y = OpExtInst %f64 %glsl FAbs %b\n"
      "%r = OpFSub %f64 %x %y",
      [](auto a, auto b, auto) { return std::abs(a) - std::abs(b); });
  // The third operand is zero, which the compiler cannot know.
  const std::string both =
      "%x = OpFAdd %f64 %b %a\n%y = OpFSub %f64 %a %b\n"
      "%p = OpIEqual %bool %c_word %zero\n%r = OpSelect %f64 %p ";
  add("paired_sum", Distribution::kSum, both + "%x %y", [](auto a, auto b, auto) { return b + a; });
  add("paired_difference", Distribution::kSum, both + "%y %x",
      [](auto a, auto b, auto) { return a - b; });
  add("length", Distribution::kProduct,
      "%x = OpFMul %f64 %a %a\n%y = OpFMul %f64 %b %b\n%z = OpFMul %f64 %c %c\n"
      "%xy = OpFAdd %f64 %x %y\n%xyz = OpFAdd %f64 %xy %z\n%r = OpExtInst %f64 %glsl Sqrt %xyz",
      [](auto a, auto b, auto c) { return std::sqrt(a * a + b * b + c * c); });
  add("multiply_then_add", Distribution::kProduct, "%x = OpFMul %f64 %a %b\n%r = OpFAdd %f64 %x %c",
      [](auto a, auto b, auto c) { return a * b + c; });
  add("shared_divisor", Distribution::kProduct,
      "%x = OpFDiv %f64 %a %c\n%y = OpFDiv %f64 %b %c\n%r = OpFMul %f64 %x %y",
      [](auto a, auto b, auto c) { return (a / c) * (b / c); });
}

// A constant operand takes other paths through the compiler.
void add_constant_forms(Table& table) {
  const auto add = [&](const char* name, Distribution distribution, const char* code,
                       Binary function, std::initializer_list<double> constants) {
    int count = 0;
    for (const double k : constants) {
      table.push_back({concat(name, "_constant_", count++), distribution, ResultKind::kDouble, code,
                       [=](const Row& row) { return get_bits(function(to_double(row.a), k)); },
                       get_bits(k)});
    }
  };
  add("add", Distribution::kSum, "%r = OpFAdd %f64 %a %k", [](auto a, auto k) { return a + k; },
      {0.0, -0.0, 1.0});
  add("multiply", Distribution::kSum, "%r = OpFMul %f64 %k %a",
      [](auto a, auto k) { return a * k; },
      {2.0, 3.0, 0.1, -0x1p-1000, 0x1p1023, 0.0, 1e300, 0x1p-1070});
  add("divide", Distribution::kSum, "%r = OpFDiv %f64 %a %k", [](auto a, auto k) { return a / k; },
      {-4.0, 3.0, 0x1p1023, 1e-310});
  int count = 0;
  for (const double k : {0.0, -0.0, 4.0, -4.0, 0.1, kInfinity, -kInfinity}) {
    table.push_back({concat("relations_constant_", count++), Distribution::kSum, ResultKind::kWord,
                     make_relations_code("%a", "%k"),
                     [=](const Row& row) { return evaluate_relations(to_double(row.a), k); },
                     get_bits(k)});
  }
}

}  // namespace

const std::vector<Operation>& get_double_operations() {
  static const Table operations = [] {
    Table table;
    add_arithmetic(table);
    add_exact_functions(table);
    table.append_range(make_double_conversions());
    add_chains(table);
    add_constant_forms(table);
    return table;
  }();
  return operations;
}

const Operation& get_operation(std::string_view name) {
  const auto found = std::ranges::find(get_double_operations(), name, &Operation::name);
  if (found == get_double_operations().end())
    throw std::invalid_argument(concat("no operation is named ", name));
  return *found;
}

}  // namespace spvlower::test
