#pragma once

#include <random>

#include "support/bits.hpp"

namespace spvlower::proofs {

// Seeded numbers biased to edge cases: small ones, runs of ones, and neighbours of powers of two.
class Samples {
 public:
  uint64_t sample_below(uint64_t limit) { return random_() % limit; }

  uint64_t sample_bits(unsigned width) {
    const uint64_t value = sample_magnitude(width);
    return (sample_below(4) == 0 ? ~value : value) & low_mask(width);
  }

 private:
  uint64_t sample_magnitude(unsigned width) {
    const uint64_t position = sample_below(width);
    switch (sample_below(6)) {
      case 0: return sample_below(width + 2);
      case 1: return (uint64_t{1} << position) + sample_below(3) - 1;
      case 2: return low_mask(sample_below(width + 1)) << position;
      case 3: return random_() & low_mask(position + 1);
      case 4: return random_() << position;
      default: return random_();
    }
  }

  std::mt19937_64 random_{1};
};

}  // namespace spvlower::proofs
