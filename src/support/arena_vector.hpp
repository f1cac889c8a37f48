#pragma once

#include "support/arena.hpp"
#include "support/plain_vector.hpp"

namespace spvlower {

// For objects that live in an arena, and so are never destroyed.
template <class T>
class ArenaVector : public PlainVector<T, ArenaVector<T>> {
  using Base = PlainVector<T, ArenaVector>;

 public:
  explicit ArenaVector(Arena& arena) : Base(nullptr, 0), arena_(arena) {}
  ArenaVector(const ArenaVector&) = delete;
  ArenaVector& operator=(const ArenaVector&) = delete;

 private:
  friend Base;

  T* exchange_storage(size_t capacity) {
    auto* storage = static_cast<T*>(arena_.take(capacity * sizeof(T)));
    std::uninitialized_copy(this->begin(), this->end(), storage);
    return storage;
  }

  Arena& arena_;
};

}  // namespace spvlower
