#include "float64/operands.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "float64/half_format.hpp"
#include "support/bits.hpp"

namespace spvlower::test {
namespace {

constexpr uint64_t kLeadingOne = uint64_t{1} << 52;

int get_exponent(uint64_t bits) { return static_cast<int>(bits >> 52 & 2047); }

// Of an odd number, modulo 2^64.
uint64_t get_inverse(uint64_t odd) {
  uint64_t inverse = odd;
  for (int step = 0; step < 5; ++step) inverse *= 2 - odd * inverse;
  return inverse;
}

class Generator {
 public:
  explicit Generator(uint64_t seed) : random_(seed) {}

  Row make_hard_row(Distribution distribution) {
    switch (distribution) {
      case Distribution::kSum: return make_sum_row();
      case Distribution::kProduct: return make_product_row();
      case Distribution::kQuotient: return make_quotient_row();
      case Distribution::kRoot: return {make_radicand(), 0, 0};
      case Distribution::kAroundOne:
        return {is_chance_one_in(4) ? make_any_double()
                                    : make_with_exponent(get_random_between(990, 1090)),
                0, 0};
      case Distribution::kAroundSingles:
        return {is_chance_one_in(4) ? make_any_double()
                                    : make_with_exponent(get_random_between(865, 1155)),
                0, 0};
      case Distribution::kScaling: return make_scaling_row();
      case Distribution::kInteger: return {make_bit_pattern(64), 0, 0};
      case Distribution::kHalves: return make_half_row();
      case Distribution::kSingleAroundHalves:
        return {is_chance_one_in(4) ? make_single_bits() : make_single_around_halves(), 0, 0};
      default: return {make_single_bits(), 0, 0};
    }
  }

  uint64_t make_ordinary_operand(Distribution distribution) {
    if (distribution == Distribution::kInteger) return random_();
    const uint64_t fraction = random_();
    const uint64_t bits = make_double(get_random_between(1029, 1037), fraction);
    if (distribution == Distribution::kSingle)
      return std::bit_cast<uint32_t>(static_cast<float>(to_double(bits)));
    return distribution == Distribution::kRoot ? bits & low_mask(63) : bits;
  }

 private:
  int get_random_between(int low, int high) {
    return low + static_cast<int>(random_() % static_cast<uint64_t>(high - low + 1));
  }
  bool is_chance_one_in(int count) { return get_random_between(1, count) == 1; }
  uint64_t get_small_offset() { return static_cast<uint64_t>(get_random_between(-2, 2)); }

  uint64_t make_bit_pattern(int width) {
    const uint64_t random_bits = random_();
    const uint64_t ones = low_mask(get_random_between(0, width));
    const int bit_index = get_random_between(0, width - 1);
    const uint64_t run = ones << get_random_between(0, width - 1);
    const uint64_t bit = uint64_t{1} << bit_index;
    const std::array<uint64_t, 10> choices{random_bits,
                                           random_bits,
                                           random_bits & ones,
                                           (random_bits | 1) << bit_index,
                                           run,
                                           ~run,
                                           bit + get_small_offset(),
                                           run ^ bit,
                                           ((random_bits | 1) << bit_index) + get_small_offset(),
                                           0};
    return choices[random_() % choices.size()] & low_mask(width);
  }

  uint64_t make_double(int exponent, uint64_t fraction) {
    const auto field = static_cast<uint64_t>(std::clamp(exponent, 0, 2047));
    return random_() << 63 | field << 52 | (fraction & low_mask(52));
  }
  uint64_t make_with_exponent(int exponent) { return make_double(exponent, make_bit_pattern(52)); }

  // Some of these boundaries separate the fast path from the slow path.
  int get_any_exponent() {
    constexpr std::array kEdges{0, 0, 0, 2047, 2047, 2045, 32, 512, 1533, 2016, 2040};
    switch (get_random_between(0, 3)) {
      case 0: return get_random_between(0, 2047);
      case 1: {
        const int edge = kEdges[random_() % kEdges.size()];
        return edge + get_random_between(-2, 2);
      }
      default: return get_random_between(990, 1060);
    }
  }
  uint64_t make_any_double() { return make_with_exponent(get_any_exponent()); }

  // For a result: anywhere, but often where it underflows or overflows.
  int get_result_exponent() {
    return is_chance_one_in(2)   ? get_random_between(900, 1100)
           : is_chance_one_in(3) ? get_random_between(2044, 2048)
                                 : get_random_between(-56, 3);
  }

  // A double that cancels against `other`, or overlaps it in part.
  uint64_t make_addend(uint64_t other, int max_gap) {
    if (is_chance_one_in(4)) return make_any_double();
    if (is_chance_one_in(2))
      return make_with_exponent(get_exponent(other) + get_random_between(-max_gap, max_gap));
    const uint64_t step = make_bit_pattern(get_random_between(1, 56));
    const uint64_t near = is_chance_one_in(2) ? other + step : other - step;
    return near ^ random_() << 63;
  }

  Row make_sum_row() {
    const uint64_t a = make_any_double();
    return {a, make_addend(a, 58), 0};
  }

  Row make_product_row() {
    Row row{make_any_double(), 0, 0};
    row.b = is_chance_one_in(3)
                ? make_any_double()
                : make_with_exponent(get_result_exponent() + 1023 - get_exponent(row.a));
    if (is_chance_one_in(4)) {
      // The bits of the product below its ULP are a tie, or next to one.
      row.a |= 1;
      const uint64_t tie = kLeadingOne >> get_random_between(0, 1);
      const uint64_t fraction =
          (tie + get_small_offset()) * get_inverse((row.a & low_mask(52)) | kLeadingOne);
      row.b = make_double(get_exponent(row.b), fraction);
    }
    row.c = make_addend(get_bits(to_double(row.a) * to_double(row.b)), 110);
    return row;
  }

  Row make_quotient_row() {
    Row row{make_any_double(), make_any_double(), 0};
    if (is_chance_one_in(3)) return row;
    const int exponent = get_result_exponent() - 1023 + get_exponent(row.b);
    uint64_t fraction = make_bit_pattern(52);
    if (is_chance_one_in(2)) {
      // The quotient is as close to a midpoint as any can be.
      row.b |= 1;
      const uint64_t divisor = (row.b & low_mask(52)) | kLeadingOne;
      const uint64_t midpoint = ((get_small_offset() | 1) * get_inverse(divisor)) & low_mask(54);
      const auto magnitude = static_cast<double>(divisor);
      fraction = get_bits(std::fma(static_cast<double>(midpoint - 1), magnitude, magnitude));
    } else if (is_chance_one_in(2)) {
      fraction = get_bits(to_double(row.b) * to_double(make_with_exponent(1023)));
    }
    return {make_double(exponent, fraction), row.b, 0};
  }

  uint64_t make_radicand() {
    if (is_chance_one_in(2))
      return is_chance_one_in(8) ? make_any_double() : make_any_double() & low_mask(63);
    // Next to the square of a double or of a midpoint.
    const double root = to_double(make_with_exponent(get_random_between(490, 1534)));
    const double other = is_chance_one_in(2) ? root : to_double(get_bits(root) + 1);
    return get_bits(root * other) + get_small_offset();
  }

  Row make_scaling_row() {
    const uint64_t a = make_any_double();
    const uint64_t exponent_delta =
        is_chance_one_in(8) ? make_bit_pattern(32)
                            : static_cast<uint32_t>(get_result_exponent() - get_exponent(a));
    return {a, exponent_delta, 0};
  }

  uint64_t make_single_bits() {
    const int exponent =
        is_chance_one_in(2) ? get_random_between(0, 255) : get_random_between(-2, 1) & 255;
    const uint64_t sign = random_() & 0x80000000;
    return sign | static_cast<uint64_t>(exponent) << 23 | make_bit_pattern(23);
  }

  uint64_t make_single_around_halves() {
    const uint64_t sign = random_() & 0x80000000;
    const auto exponent = static_cast<uint64_t>(get_random_between(100, 145));
    return sign | exponent << 23 | make_bit_pattern(23);
  }

  uint64_t make_half() {
    const int exponent =
        is_chance_one_in(3) ? get_random_between(-2, 1) & 31 : get_random_between(0, 31);
    const uint64_t sign = random_() & 0x8000;
    return sign | static_cast<uint64_t>(exponent) << 10 | make_bit_pattern(10);
  }

  // Some of the `b` have almost the magnitude of `a`, and some of the `c` almost cancel a * b.
  Row make_half_row() {
    Row row{make_half(), make_half(), make_half()};
    if (is_chance_one_in(8)) row.b = ((row.a + get_small_offset()) & 0x7fff) | (row.b & 0x8000);
    if (is_chance_one_in(4))
      row.c = (encode_half(-decode_half(row.a) * decode_half(row.b)) + get_small_offset()) & 0xffff;
    return row;
  }

  std::mt19937_64 random_;
};

}  // namespace

std::vector<Row> make_hard_rows(Distribution distribution, size_t count, uint64_t seed) {
  Generator generator(seed);
  std::vector<Row> rows(count);
  for (Row& row : rows) row = generator.make_hard_row(distribution);
  return rows;
}

std::vector<Row> make_ordinary_rows(Distribution distribution, size_t count, uint64_t seed) {
  Generator generator(seed);
  std::vector<Row> rows(count);
  for (Row& row : rows) {
    row = {generator.make_ordinary_operand(distribution),
           generator.make_ordinary_operand(distribution),
           generator.make_ordinary_operand(distribution)};
    if (distribution == Distribution::kScaling) row.b &= 63;
  }
  return rows;
}

}  // namespace spvlower::test
