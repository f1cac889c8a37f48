#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <memory_resource>
#include <span>

namespace spvlower::layer {

// Memory for edited copies of a command's arguments. All of it is freed on destruction.
class ScratchArena {
 public:
  // Zero-filled.
  template <class T>
  std::span<T> allocate(size_t count) {
    const size_t size = count * sizeof(T);
    void* memory = memory_.allocate(std::max<size_t>(size, 1), alignof(std::max_align_t));
    return {static_cast<T*>(std::memset(memory, 0, size)), count};
  }

  template <class T>
  std::span<T> copy(const T* values, size_t count) {
    const std::span<T> result = allocate<T>(count);
    std::copy_n(values, count, result.begin());
    return result;
  }

  template <class T>
  T& copy(const T& value) {
    return copy(&value, 1).front();
  }

 private:
  std::array<std::byte, 1024> first_block_;
  std::pmr::monotonic_buffer_resource memory_{first_block_.data(), first_block_.size()};
};

}  // namespace spvlower::layer
