#include "support/pages.hpp"

#include <cstddef>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace spvlower {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

class LargePages : public std::pmr::memory_resource {
  static std::align_val_t get_alignment(size_t size) {
    return std::align_val_t{size >= kHugePage ? kHugePage : alignof(std::max_align_t)};
  }

  void* do_allocate(size_t size, size_t /*alignment*/) override {
    void* block = operator new(size, get_alignment(size));
#ifdef MADV_HUGEPAGE
    if (size >= kHugePage) madvise(block, size, MADV_HUGEPAGE);  // Only advice, so it may fail.
#endif
    return block;
  }
  void do_deallocate(void* block, size_t size, size_t /*alignment*/) override {
    operator delete(block, get_alignment(size));
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

}  // namespace

std::pmr::memory_resource* large_pages() {
  static LargePages stateless;
  return &stateless;
}

}  // namespace spvlower
