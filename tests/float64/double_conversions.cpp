#include <cmath>
#include <limits>

#include "float64/half_format.hpp"
#include "float64/operation.hpp"
#include "support/text.hpp"

namespace spvlower::test {
namespace {

template <class Integer>
void add_integer_conversions(std::vector<Operation>& table, const std::string& name) {
  constexpr bool kIsLong = sizeof(Integer) == 8;
  const char* sign = std::is_signed_v<Integer> ? "S" : "U";
  table.push_back(
      {"from_" + name, Distribution::kInteger, ResultKind::kDouble,
       concat("%r = OpConvert", sign, "ToF %f64 ", kIsLong ? "%a_long" : "%a_word"),
       [](const Row& row) { return get_bits(static_cast<double>(static_cast<Integer>(row.a))); }});
  table.push_back(
      {"to_" + name, Distribution::kAroundOne, kIsLong ? ResultKind::kLong : ResultKind::kWord,
       concat("%r = OpConvertFTo", sign, kIsLong ? " %u64 %a" : " %u32 %a"), [](const Row& row) {
         using Limits = std::numeric_limits<Integer>;
         const double whole = std::trunc(to_double(row.a));
         const bool fits =
             whole >= static_cast<double>(Limits::min()) && whole < std::ldexp(1, Limits::digits);
         if (!fits) return OptionalBits();
         return OptionalBits(
             static_cast<std::make_unsigned_t<Integer>>(static_cast<Integer>(whole)));
       }});
}

void add_float_conversions(std::vector<Operation>& table) {
  using enum Distribution;
  const std::string narrow = "%r = OpFConvert %f32 %a";
  const std::string widen = "%r = OpFConvert %f64 %a_single";
  const auto nearest = [](const Row& row) { return static_cast<float>(to_double(row.a)); };
  const auto flushed = [](float value) {
    return std::abs(value) < std::numeric_limits<float>::min() ? std::copysign(0.0F, value) : value;
  };
  const auto toward_zero = [=](const Row& row) {
    return get_single_bits(nearest(row)) -
           (std::abs(nearest(row)) > std::abs(to_double(row.a)) ? 1 : 0);
  };
  table.insert(table.end(),
               {{"to_float", kAroundSingles, ResultKind::kSingle, narrow,
                 [=](const Row& row) { return get_single_bits(nearest(row)); }},
                {"to_float_truncating",
                 kAroundSingles,
                 ResultKind::kSingle,
                 narrow,
                 toward_zero,
                 {},
                 {"RoundingModeRTZ 32"}},
                {"to_float_flushing",
                 kAroundSingles,
                 ResultKind::kSingle,
                 narrow,
                 [=](const Row& row) { return get_single_bits(flushed(nearest(row))); },
                 {},
                 {"DenormFlushToZero 32"}},
                {"from_float", kSingle, ResultKind::kDouble, widen,
                 [](const Row& row) { return get_bits(to_single(row.a)); }},
                {"from_float_flushing",
                 kSingle,
                 ResultKind::kDouble,
                 widen,
                 [=](const Row& row) { return get_bits(flushed(to_single(row.a))); },
                 {},
                 {"DenormFlushToZero 32"}},
                {"to_half", kAroundOne, ResultKind::kHalf, "%r = OpFConvert %f16 %a",
                 [](const Row& row) { return encode_half(to_double(row.a)); }},
                {"from_half", kInteger, ResultKind::kDouble, "%r = OpFConvert %f64 %a_half",
                 [](const Row& row) { return get_bits(decode_half(row.a)); }}});
}

}  // namespace

std::vector<Operation> make_double_conversions() {
  std::vector<Operation> table;
  add_integer_conversions<int32_t>(table, "int");
  add_integer_conversions<uint32_t>(table, "uint");
  add_integer_conversions<int64_t>(table, "int64");
  add_integer_conversions<uint64_t>(table, "uint64");
  add_float_conversions(table);
  return table;
}

}  // namespace spvlower::test
