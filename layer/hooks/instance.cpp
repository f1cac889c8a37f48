// Creating and destroying instances.
#include "layer/hooks/hook.hpp"

namespace spvlower::layer {
namespace {

void destroy_instance(Instance& /*instance*/, VkInstance handle,
                      const VkAllocationCallbacks* allocator) {
  Registry<Instance>::remove(handle)->next.DestroyInstance(handle, allocator);
}

}  // namespace

VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* info,
                                               const VkAllocationCallbacks* allocator,
                                               VkInstance* handle) noexcept {
  const auto create_state = [&] {
    auto instance = std::make_unique<Instance>();
    instance->settings = read_settings(*info);
    instance->version = get_requested_version(*info);

    const VkLayerInstanceLink link = take_layer_link<VkLayerInstanceCreateInfo>(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    const auto create_next = reinterpret_cast<PFN_vkCreateInstance>(
        link.pfnNextGetInstanceProcAddr(VK_NULL_HANDLE, "vkCreateInstance"));
    const VkResult result = create_next(info, allocator, handle);
    if (result != VK_SUCCESS) return result;

    instance->handle = *handle;
    instance->next = load_commands(link.pfnNextGetInstanceProcAddr, *handle, *info);
    Registry<Instance>::add(std::move(instance));
    return VK_SUCCESS;
  };
  return catch_errors(create_state, print_message);
}

Hooks get_instance_hooks() {
  static const Hook hooks[] = {SPVLOWER_INSTANCE_HOOK(DestroyInstance, destroy_instance)};
  return hooks;
}

}  // namespace spvlower::layer
