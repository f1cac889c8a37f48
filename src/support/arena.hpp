#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "support/attributes.hpp"
#include "support/bits.hpp"
#include "support/pages.hpp"

namespace spvlower {

// Memory for objects that need no destructor and no more than 8-byte alignment, freed all at once.
class Arena {
 public:
  explicit Arena(size_t expected_bytes) : next_size_(std::max(expected_bytes, kLeastChunk)) {}
  ~Arena() {
    for (const Chunk& chunk : chunks_) large_pages()->deallocate(chunk.start, chunk.size);
  }
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  void* take(size_t size) {
    size = round_up(size, 8);
    if (size > left_) add_chunk(size);
    left_ -= size;
    next_ += size;
    return next_ - size;
  }

 private:
  static constexpr size_t kLeastChunk = 8192;

  struct Chunk {
    void* start;
    size_t size;
  };

  // A large chunk is mapped in large steps, so the arena grows by a small part of its size at a
  // time.
  SPVLOWER_OUT_OF_LINE void add_chunk(size_t needed) {
    const size_t size = std::max(needed, next_size_);
    chunks_.reserve(chunks_.size() + 1);
    next_ = static_cast<std::byte*>(large_pages()->allocate(size));
    chunks_.push_back({next_, left_ = size});
    total_ += size;
    next_size_ = std::max(total_ / 4, kLeastChunk);
  }

  std::byte* next_ = nullptr;
  size_t left_ = 0;
  size_t total_ = 0;
  size_t next_size_;
  std::vector<Chunk> chunks_;
};

}  // namespace spvlower
