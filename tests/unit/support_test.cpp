#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "support/arena_vector.hpp"
#include "support/bits.hpp"
#include "support/intern_table.hpp"
#include "support/small_vector.hpp"
#include "support/text.hpp"

namespace spvlower {
namespace {

TEST(SmallVector, KeepsItsItemsAsItSpills) {
  SmallVector<int, 2> items;
  for (int item = 0; item < 100; ++item) items.push_back(item);
  const SmallVector<int, 2> copy = items;
  items[0] = 7;
  EXPECT_EQ(std::accumulate(copy.begin(), copy.end(), 0), 4950);
}

template <class Vector>
void expect_to_follow_std_vector(Vector& items) {
  std::mt19937 random(1);
  std::vector<int> model;
  for (int step = 0; step < 2000; ++step) {
    const std::vector<int> some(random() % 12, step);
    const auto is_gone = [&](int item) { return item % 3 == step % 3; };
    switch (random() % 5) {
      case 0: model.push_back(items.push_back(step)); break;
      case 1:
        items.append(some);
        model.insert(model.end(), some.begin(), some.end());
        break;
      case 2:
        std::ranges::copy(some, items.open_front(some.size()));
        model.insert(model.begin(), some.begin(), some.end());
        break;
      case 3:
        items.erase_if(is_gone);
        std::erase_if(model, is_gone);
        break;
      default:
        items.resize(model.size() / 2 + some.size(), -step);
        model.resize(model.size() / 2 + some.size(), -step);
    }
    ASSERT_EQ(std::vector(items.begin(), items.end()), model) << "step " << step;
  }
}

TEST(PlainVector, DoesWhatStdVectorDoesWithEitherStorage) {
  SmallVector<int, 2> small;
  expect_to_follow_std_vector(small);
  Arena arena(0);
  ArenaVector<int> in_arena(arena);
  expect_to_follow_std_vector(in_arena);
}

TEST(InternTable, FindsEachItemAgainDespiteCollisions) {
  std::vector<int> items(1000);
  std::iota(items.begin(), items.end(), 0);
  InternTable<int> table;
  const auto slot = [&](int expected) -> int*& {
    return table.slot(static_cast<uint64_t>(expected / 3),
                      [&](int item) { return item == expected; });
  };
  for (int& item : items) {
    ASSERT_EQ(slot(item), nullptr);
    slot(item) = &item;
  }
  for (int& item : items) ASSERT_EQ(slot(item), &item);
  table.clear();
  EXPECT_EQ(slot(items[0]), nullptr);
}

TEST(Half, RoundsTiesToEvenAtEachEnd) {
  EXPECT_EQ(double_to_half(1 + 0x1p-11), 0x3c00);
  EXPECT_EQ(double_to_half(1 + 0x3p-11), 0x3c02);
  EXPECT_EQ(double_to_half(0x1p-25), 0);
  EXPECT_EQ(double_to_half(std::nextafter(0x1p-25, 1)), 1);
  EXPECT_EQ(double_to_half(-65519.9), 0xfbff);
  EXPECT_EQ(double_to_half(65520), 0x7c00);
  EXPECT_EQ(half_to_double(0x03ff), 1023 * 0x1p-24);
}

TEST(Text, EscapesWhatATerminalWouldObey) {
  EXPECT_EQ(escape_text("a\x1b[2J\n\xff"), "a\\u{1b}[2J\\n\\x{ff}");
}

}  // namespace
}  // namespace spvlower
