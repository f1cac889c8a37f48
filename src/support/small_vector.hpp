#pragma once

#include <initializer_list>

#include "support/plain_vector.hpp"

namespace spvlower {

// Allocates only when it outgrows `Inline` items.
template <class T, uint32_t Inline = 8>
class SmallVector : public PlainVector<T, SmallVector<T, Inline>> {
  using Base = PlainVector<T, SmallVector>;

 public:
  SmallVector() : Base(reinterpret_cast<T*>(inline_), Inline) {}
  explicit SmallVector(std::span<const T> items) : SmallVector() { this->append(items); }
  SmallVector(std::initializer_list<T> items) : SmallVector() { this->append(items); }
  SmallVector(size_t count, T item) : SmallVector() { this->resize(count, item); }
  SmallVector(const SmallVector& other) : SmallVector() { this->append(other); }
  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) this->assign(other);
    return *this;
  }
  ~SmallVector() { release(); }

 private:
  friend Base;

  T* exchange_storage(size_t capacity) {
    auto* storage = static_cast<T*>(operator new(capacity * sizeof(T)));
    std::uninitialized_copy(this->begin(), this->end(), storage);
    release();
    return storage;
  }

  void release() {
    if (this->data() != reinterpret_cast<T*>(inline_)) operator delete(this->data());
  }

  alignas(T) std::byte inline_[Inline * sizeof(T)];
};

}  // namespace spvlower
