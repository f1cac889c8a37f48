#pragma once

#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <iterator>
#include <random>

namespace spvlower::test {

// Unlike the standard distributions, this gives the same numbers with every library.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  uint32_t below(size_t bound) { return static_cast<uint32_t>(bits() % bound); }
  uint32_t between(uint32_t least, uint32_t most) { return least + below(most - least + 1); }
  bool one_in(uint32_t count) { return below(count) == 0; }

  template <class Range>
  auto pick(const Range& choices) {
    return *std::next(std::begin(choices), below(std::size(choices)));
  }

  template <class Choice>
  Choice pick(std::initializer_list<Choice> choices) {
    return choices.begin()[below(choices.size())];
  }

  // An integer of the width that is likely to be at an edge: short, beside a power of two, a long
  // run of equal bits, or the negative of one of those.
  uint64_t hard_integer(uint32_t width) {
    uint64_t value = bits();
    const uint64_t power = uint64_t{1} << below(width);
    switch (below(6)) {
      case 0: value &= power - 1; break;
      case 1: value = power + below(3) - 1; break;
      case 2: value = power - (uint64_t{1} << below(width)); break;
      case 3: value = one_in(2) ? value | (power - 1) : value & -power; break;
      case 4: value = (value & 0xffffffff) << pick({0, 32}); break;
      default: break;
    }
    return (one_in(4) ? -value : value) & ~uint64_t{0} >> (64 - width);
  }

 private:
  std::mt19937_64 engine_;
};

// 1, unless the environment's SPVLOWER_TEST_SEED says otherwise.
inline uint64_t test_seed() {
  const char* text = std::getenv("SPVLOWER_TEST_SEED");
  return text == nullptr ? 1 : std::strtoull(text, nullptr, 10);
}

}  // namespace spvlower::test
