#pragma once

#include <memory_resource>

namespace spvlower {

// For blocks that are about to be filled. Large ones get huge pages where the system has them,
// which saves page faults and TLB misses.
std::pmr::memory_resource* large_pages();

}  // namespace spvlower
