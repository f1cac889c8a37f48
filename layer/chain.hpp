// Reading and copying pNext chains.
#pragma once

#include <vulkan/vk_layer.h>

#include <functional>

#include "layer/scratch_arena.hpp"

namespace spvlower::layer {

// The links of a chain, for a range-based `for`.
template <class Link>
struct ChainRange {
  Link* link;

  ChainRange begin() const { return *this; }
  ChainRange end() const { return {nullptr}; }
  Link& operator*() const { return *link; }
  void operator++() { link = link->pNext; }
  bool operator==(const ChainRange&) const = default;
};

inline ChainRange<const VkBaseInStructure> iterate_chain(const void* chain) {
  return {static_cast<const VkBaseInStructure*>(chain)};
}

inline ChainRange<VkBaseOutStructure> iterate_chain(void* chain) {
  return {static_cast<VkBaseOutStructure*>(chain)};
}

template <class Structure>
const Structure* find_in_chain(const void* chain, VkStructureType type) {
  for (const VkBaseInStructure& link : iterate_chain(chain)) {
    if (link.sType == type) return reinterpret_cast<const Structure*>(&link);
  }
  return nullptr;
}

// Returns this layer's link in the loader's list, and advances the list for the next layer.
template <class LoaderInfo>
auto take_layer_link(const void* chain, VkStructureType type) {
  const auto* info = find_in_chain<LoaderInfo>(chain, type);
  while (info->function != VK_LAYER_LINK_INFO) info = find_in_chain<LoaderInfo>(info->pNext, type);
  const auto link = *info->u.pLayerInfo;
  const_cast<LoaderInfo*>(info)->u.pLayerInfo = link.pNext;
  return link;
}

// The size of a structure that may extend VkDeviceCreateInfo or a shader stage; 0 if it is unknown.
// The feature structures of extensions are not included.
size_t get_structure_size(VkStructureType type);

// Copies the links up to and including `last`, or all if it is null; the remainder is shared.
// Omits each link for which `get_size` returns 0.
void* copy_chain(ScratchArena& scratch, const void* chain, const void* last,
                 const std::function<size_t(VkStructureType)>& get_size);

}  // namespace spvlower::layer
