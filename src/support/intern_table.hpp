#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "support/attributes.hpp"
#include "support/pages.hpp"

namespace spvlower {

// An open-addressed set of pointers, for finding an equal object before making one.
template <class T>
class InternTable {
 public:
  // The slot of the item that `equal` accepts, or a null slot that the caller must fill. It stays
  // valid until the next call.
  template <class Equal>
  T*& slot(uint64_t hash, Equal equal) {
    if (3 * used_ >= 2 * entries_.size()) reserve(std::max<size_t>(2 * used_, 32));
    const size_t mask = entries_.size() - 1;
    for (size_t index = hash & mask;; index = (index + 1) & mask) {
      Entry& entry = entries_[index];
      if (entry.item == nullptr) {
        entry.hash = hash;
        ++used_;
        return entry.item;
      }
      if (entry.hash == hash && equal(*entry.item)) return entry.item;
    }
  }

  size_t size() const { return used_; }
  void clear() {
    std::ranges::fill(entries_, Entry{});
    used_ = 0;
  }

  void reserve(size_t count) {
    if (3 * count > 2 * entries_.size()) grow(std::bit_ceil(count + count / 2));
  }

 private:
  struct Entry {
    uint64_t hash = 0;
    T* item = nullptr;
  };

  SPVLOWER_OUT_OF_LINE void grow(size_t size) {
    std::pmr::vector<Entry> old(size, large_pages());
    old.swap(entries_);
    const size_t mask = entries_.size() - 1;
    for (const Entry& entry : old) {
      if (entry.item == nullptr) continue;
      size_t index = entry.hash & mask;
      while (entries_[index].item != nullptr) index = (index + 1) & mask;
      entries_[index] = entry;
    }
  }

  std::pmr::vector<Entry> entries_{large_pages()};
  size_t used_ = 0;
};

}  // namespace spvlower
