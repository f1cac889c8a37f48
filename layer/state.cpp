#include "layer/state.hpp"

namespace spvlower::layer {
namespace {

// A dispatchable object starts with the loader's dispatch table, which it shares with its parent.
const void* get_dispatch_key(const void* handle) {
  return *static_cast<const void* const*>(handle);
}

}  // namespace

const PhysicalDevice& Instance::get_physical_device(VkPhysicalDevice device) {
  const std::lock_guard lock(mutex);
  return physical_devices.try_emplace(device, next, device, version, settings).first->second;
}

void Instance::report_error(const char* message) const {
  print_message(message);
  if (next.SubmitDebugUtilsMessageEXT == nullptr) return;
  const VkDebugUtilsMessengerCallbackDataEXT data{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT,
      .pMessageIdName = kLayerName,
      .pMessage = message};
  next.SubmitDebugUtilsMessageEXT(handle, VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                  VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT, &data);
}

template <class State>
struct Registry<State>::Node {
  const void* key;
  std::unique_ptr<State> state;
  Node* next;
};

template <class State>
typename Registry<State>::Node** Registry<State>::find_link(const void* handle) {
  Node** link = &first_;
  while ((*link)->key != get_dispatch_key(handle)) link = &(*link)->next;
  return link;
}

template <class State>
void Registry<State>::add(std::unique_ptr<State> state) {
  const std::unique_lock lock(mutex_);
  const void* key = get_dispatch_key(state->handle);
  first_ = new Node{key, std::move(state), first_};
}

template <class State>
State& Registry<State>::find(const void* handle) {
  const std::shared_lock lock(mutex_);
  return *(*find_link(handle))->state;
}

template <class State>
std::unique_ptr<State> Registry<State>::remove(const void* handle) {
  const std::unique_lock lock(mutex_);
  Node** link = find_link(handle);
  const std::unique_ptr<Node> node(*link);
  *link = node->next;
  return std::move(node->state);
}

template class Registry<Instance>;
template class Registry<Device>;

}  // namespace spvlower::layer
