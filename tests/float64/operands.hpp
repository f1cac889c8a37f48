#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace spvlower::test {

// Three operands as raw bits. A narrower operand is in the low bits.
struct Row {
  uint64_t a;
  uint64_t b;
  uint64_t c;
};

inline double to_double(uint64_t bits) { return std::bit_cast<double>(bits); }
inline float to_single(uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }
inline uint64_t get_single_bits(float value) { return std::bit_cast<uint32_t>(value); }
inline uint64_t get_bits(double value) { return std::bit_cast<uint64_t>(value); }

// What the operands are, and which operation they are to be hard for.
enum class Distribution : uint8_t {
  kSum,
  kProduct,
  kQuotient,
  kRoot,
  kAroundOne,  // From below the smallest half to above the largest integer.
  kAroundSingles,
  kScaling,  // `b` is a 32-bit exponent.
  kInteger,
  kSingle,
  kSingleAroundHalves,
  kHalves,
};

// Operands near ties, carries, cancellation, overflow, subnormals and the special values.
std::vector<Row> make_hard_rows(Distribution distribution, size_t count, uint64_t seed);

// Numbers of either sign from 2^6 to 2^15, or integers of full width.
std::vector<Row> make_ordinary_rows(Distribution distribution, size_t count, uint64_t seed);

}  // namespace spvlower::test
