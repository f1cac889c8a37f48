#include <cmath>

#include "float64/half_format.hpp"
#include "float64/operation.hpp"
#include "support/text.hpp"

// A double holds a sum or product of halves exactly. For the other operations it is precise enough
// that rounding again to a half gives the correctly rounded result.
namespace spvlower::test {
namespace {

struct HalfControls {
  const char* suffix;
  bool toward_zero;
  bool flushes;
  bool preserves_special_values;
};

using Ternary = double (*)(double, double, double);

class HalfOperationFactory {
 public:
  HalfOperationFactory(std::vector<Operation>& table, HalfControls controls)
      : table_(table), controls_(controls) {}

  void add(const std::string& name, Distribution distribution, ResultKind result,
           const std::string& code, Oracle oracle) const {
    Operation& operation = table_.emplace_back(name + controls_.suffix, distribution, result, code);
    operation.oracle = controls_.toward_zero ? evaluate_toward_zero(std::move(oracle)) : oracle;
    if (controls_.toward_zero) operation.float_controls.emplace_back("RoundingModeRTZ 16");
    if (controls_.flushes) operation.float_controls.emplace_back("DenormFlushToZero 16");
    if (controls_.preserves_special_values)
      operation.float_controls.emplace_back("SignedZeroInfNanPreserve 16");
  }

  // An operation with a half result, which `evaluate` gives before rounding.
  void add_rounded(const std::string& name, Distribution distribution, const std::string& code,
                   const std::function<double(const Row&)>& evaluate) const {
    add(name, distribution, ResultKind::kHalf, code, [=, controls = controls_](const Row& row) {
      const uint64_t bits = encode_half(evaluate(row));
      return controls.flushes ? flush_half_bits(bits) : bits;
    });
  }

  void add_arithmetic(const std::string& name, const std::string& code, Ternary function) const {
    add_rounded(name, Distribution::kHalves, code, [=, decode = get_decoder()](const Row& row) {
      return function(decode(row.a), decode(row.b), decode(row.c));
    });
  }

  std::function<double(uint64_t)> get_decoder() const {
    return [flushes = controls_.flushes](uint64_t bits) {
      return decode_half(flushes ? flush_half_bits(bits) : bits);
    };
  }

 private:
  std::vector<Operation>& table_;
  HalfControls controls_;
};

std::string make_half_call(const char* call) { return concat("%r = OpExtInst %f16 %glsl ", call); }

void add_half_arithmetic(const HalfOperationFactory& factory, HalfControls controls) {
  factory.add_arithmetic("add", "%r = OpFAdd %f16 %a_half %b_half",
                         [](auto a, auto b, auto) { return a + b; });
  factory.add_arithmetic("subtract", "%r = OpFSub %f16 %a_half %b_half",
                         [](auto a, auto b, auto) { return a - b; });
  factory.add_arithmetic("multiply", "%r = OpFMul %f16 %a_half %b_half",
                         [](auto a, auto b, auto) { return a * b; });
  factory.add_arithmetic("fma", make_half_call("Fma %a_half %b_half %c_half"),
                         [](auto a, auto b, auto c) { return std::fma(a, b, c); });
  factory.add_arithmetic("negate", "%r = OpFNegate %f16 %a_half",
                         [](auto a, auto, auto) { return -a; });
  factory.add_arithmetic("floor", make_half_call("Floor %a_half"),
                         [](auto a, auto, auto) { return std::floor(a); });
  if (controls.preserves_special_values) {  // SwiftShader's Fract of a NaN is not a NaN.
    factory.add_arithmetic("fract", make_half_call("Fract %a_half"),
                           [](auto a, auto, auto) { return a - std::floor(a); });
  }
  factory.add_arithmetic(
      "scale_vector",
      "%v = OpCompositeConstruct %f16x2 %c_half %a_half\n"
      "%p = OpVectorTimesScalar %f16x2 %v %b_half\n%r = OpCompositeExtract %f16 %p 1",
      [](auto a, auto b, auto) { return a * b; });
  const auto decode = factory.get_decoder();
  factory.add("relations", Distribution::kHalves, ResultKind::kWord,
              make_relations_code("%a_half", "%b_half"),
              [=](const Row& row) { return evaluate_relations(decode(row.a), decode(row.b)); });
  if (!controls.toward_zero) return;
  // To nearest, these depend on the accuracy of the device's floats.
  factory.add_arithmetic("divide", "%r = OpFDiv %f16 %a_half %b_half",
                         [](auto a, auto b, auto) { return a / b; });
  factory.add_arithmetic("sqrt", make_half_call("Sqrt %a_half"),
                         [](auto a, auto, auto) { return std::sqrt(a); });
  factory.add_rounded(
      "ldexp", Distribution::kHalves,
      "%n = OpBitFieldSExtract %u32 %b_word %zero %nine\n" + make_half_call("Ldexp %a_half %n"),
      [=](const Row& row) {
        return std::ldexp(decode(row.a), static_cast<int16_t>(row.b << 7) >> 7);
      });
}

void add_half_conversions(const HalfOperationFactory& factory) {
  using enum Distribution;
  factory.add_rounded("from_float", kSingleAroundHalves, "%r = OpFConvert %f16 %a_single",
                      [](const Row& row) { return to_single(row.a); });
  factory.add_rounded("from_double", kAroundOne, "%r = OpFConvert %f16 %a",
                      [](const Row& row) { return to_double(row.a); });
  factory.add_rounded("from_int", kInteger, "%r = OpConvertSToF %f16 %a_word",
                      [](const Row& row) { return static_cast<int32_t>(row.a); });
  factory.add_rounded("from_uint64", kInteger, "%r = OpConvertUToF %f16 %a_long",
                      [](const Row& row) { return static_cast<double>(row.a); });
  factory.add_rounded("fold_from_double", kSum, "%r = OpFConvert %f16 %almost_two",
                      [](const Row&) { return 1.9999; });
  factory.add_rounded("fold_denormal", kSum, "%r = OpFMul %f16 %small_half %small_half",
                      [](const Row&) { return 0x1.004p-9 * 0x1.004p-9; });
  const auto decode = factory.get_decoder();
  factory.add("to_float", kHalves, ResultKind::kSingle, "%r = OpFConvert %f32 %a_half",
              [=](const Row& row) { return get_single_bits(static_cast<float>(decode(row.a))); });
  factory.add("to_double", kHalves, ResultKind::kDouble, "%r = OpFConvert %f64 %a_half",
              [=](const Row& row) { return get_bits(decode(row.a)); });
  // As a word, so that a NaN must keep its payload.
  factory.add("copy", kHalves, ResultKind::kWord,
              "%p = OpULessThan %bool %c_word %b_word\n%h = OpSelect %f16 %p %a_half %b_half\n"
              "%v = OpCompositeConstruct %f16x2 %h %half_zero\n%r = OpBitcast %u32 %v",
              [](const Row& row) { return row.c < row.b ? row.a : row.b; });
}

}  // namespace

std::vector<Operation> make_half_operations() {
  std::vector<Operation> table;
  for (const HalfControls controls : {HalfControls{"", false, false, false},
                                      {"_rtz", true, false, false},
                                      {"_ftz", false, true, false},
                                      {"_preserve", false, false, true},

                                      {"_rtz_ftz_preserve", true, true, true}}) {
    const HalfOperationFactory factory(table, controls);
    add_half_arithmetic(factory, controls);
    add_half_conversions(factory);
  }
  return table;
}

std::vector<Operation> make_half_functions() {
  std::vector<Operation> table;
  const HalfOperationFactory factory(table, {"", false, false, true});
  const auto add_unary = [&](const char* name, double (*function)(double),
                             double limit = HUGE_VAL) {
    factory.add(name, Distribution::kHalves, ResultKind::kHalf, make_half_call(name) + " %a_half",
                [=](const Row& row) {
                  // Vulkan defines no result, or no accuracy, for finite operands beyond `limit`.
                  const double a = decode_half(row.a);
                  return std::isfinite(a) && std::abs(a) >= limit ? OptionalBits()
                                                                  : encode_half(function(a));
                });
  };
  add_unary("Sqrt", std::sqrt);
  add_unary("InverseSqrt", [](double a) { return 1 / std::sqrt(a); });
  add_unary("Trunc", std::trunc);
  add_unary("Ceil", std::ceil);
  add_unary("RoundEven", std::nearbyint);
  add_unary("FAbs", std::fabs);
  add_unary("FSign", [](double a) { return a == 0 || std::isnan(a) ? a : std::copysign(1, a); });
  add_unary("Sin", std::sin, 3);
  add_unary("Cos", std::cos, 3);
  add_unary("Tan", std::tan, 1);
  add_unary("Asin", std::asin, 1);
  add_unary("Acos", std::acos, 1);
  add_unary("Atan", std::atan);
  add_unary("Sinh", std::sinh);
  add_unary("Cosh", std::cosh);
  add_unary("Tanh", std::tanh);
  add_unary("Asinh", std::asinh, 8);
  add_unary("Atanh", std::atanh, 0.9);
  add_unary("Exp", std::exp);
  add_unary("Exp2", std::exp2);
  add_unary("Log", std::log);
  add_unary("Log2", std::log2);
  factory.add_arithmetic("Divide", "%r = OpFDiv %f16 %a_half %b_half",
                         [](auto a, auto b, auto) { return a / b; });
  factory.add_arithmetic("NMin", make_half_call("NMin %a_half %b_half"), [](auto a, auto b, auto) {
    return a == b && std::signbit(a) ? a : a == b ? b : std::fmin(a, b);
  });
  factory.add_arithmetic("Step", make_half_call("Step %a_half %b_half"),
                         [](auto a, auto b, auto) { return b < a ? 0.0 : 1.0; });
  factory.add_arithmetic("Dot",
                         "%u = OpCompositeConstruct %f16x2 %a_half %c_half\n"
                         "%v = OpCompositeConstruct %f16x2 %b_half %c_half\n%r = OpDot %f16 %u %v",
                         [](auto a, auto b, auto c) {
                           return decode_half(encode_half(a * b)) + decode_half(encode_half(c * c));
                         });
  return table;
}

}  // namespace spvlower::test
