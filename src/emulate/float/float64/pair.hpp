#pragma once

#include <optional>

#include "emulate/integer/u64.hpp"

// Fp64Mode::kPair: a double as the unevaluated sum of two floats, after Dekker and Knuth. Every
// function needs a PreciseScope.
namespace spvlower::f64 {

// `low` is at most a unit in the last place of `high`.
struct Pair {
  Float high;
  Float low;
};

// Keeps 48 bits. A magnitude beyond the range of floats becomes an infinity.
Pair to_pair(U64 a);
U64 from_pair(Pair a);
// The pair that `a` was converted from.
std::optional<Pair> find_source_pair(U64 a);

// The bits of the two floats, which are not those of a double.
inline U64 encode_pair(Pair a) { return {get_bits(a.low), get_bits(a.high)}; }
inline Pair decode_pair(U64 a) { return {float_from_bits(a.hi), float_from_bits(a.lo)}; }

inline Pair operator-(Pair a) { return {-a.high, -a.low}; }
Pair operator+(Pair a, Pair b);
Pair operator-(Pair a, Pair b);
Pair operator*(Pair a, Pair b);
Pair operator/(Pair a, Pair b);
Pair compute_square_root(Pair a);
Pair select(Bool condition, Pair a, Pair b);
// A float that compares with zero as `a` does with `b`.
Float get_ordering(Pair a, Pair b);

}  // namespace spvlower::f64
