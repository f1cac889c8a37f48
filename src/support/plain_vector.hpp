#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <new>
#include <span>
#include <type_traits>

#include "support/attributes.hpp"

namespace spvlower {

// A vector of values that need no destructor, whose memory comes from `Owner::exchange_storage`.
// Growth stays out of line, so appending is a few instructions; the compiler does little else.
template <class T, class Owner>
class PlainVector {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  using value_type = T;

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](size_t index) { return data_[index]; }
  const T& operator[](size_t index) const { return data_[index]; }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }

  SPVLOWER_INLINE T& push_back(T item) {
    if (size_ == capacity_) grow(size_t{size_} + 1);
    return *std::construct_at(data_ + size_++, item);
  }
  // The items must lie outside this vector, here and in `assign`.
  void append(std::span<const T> items) {
    reserve(size_ + items.size());
    T* next = end();
    size_ += static_cast<uint32_t>(items.size());
    for (const T& item : items) std::construct_at(next++, item);
  }
  void assign(std::span<const T> items) {
    clear();
    append(items);
  }
  // Makes room for `count` items before the others, which the caller must set.
  T* open_front(size_t count) {
    resize(size_ + count);
    std::shift_right(begin(), end(), static_cast<ptrdiff_t>(count));
    return data_;
  }
  void reserve(size_t count) {
    if (count > capacity_) grow(count);
  }
  void resize(size_t count, T item = {}) {
    reserve(count);
    if (count > size_) std::uninitialized_fill(end(), data_ + count, item);
    size_ = static_cast<uint32_t>(count);
  }

  void pop_back() { --size_; }
  void clear() { size_ = 0; }
  // Calls the predicate once for each item, in order.
  template <class Predicate>
  void erase_if(Predicate is_gone) {
    T* kept = data_;
    for (const T& item : *this) {
      if (!is_gone(item)) *kept++ = item;
    }
    size_ = static_cast<uint32_t>(kept - data_);
  }

 protected:
  PlainVector(T* storage, uint32_t capacity) : data_(storage), capacity_(capacity) {}

 private:
  SPVLOWER_OUT_OF_LINE void grow(size_t needed) {
    constexpr size_t kMaxSize = std::numeric_limits<uint32_t>::max();
    if (needed > kMaxSize) throw std::bad_alloc();
    const size_t capacity = std::clamp(2 * size_t{capacity_}, needed, kMaxSize);
    data_ = static_cast<Owner*>(this)->exchange_storage(capacity);
    capacity_ = static_cast<uint32_t>(capacity);
  }

  T* data_;
  uint32_t size_ = 0;
  uint32_t capacity_;
};

}  // namespace spvlower
