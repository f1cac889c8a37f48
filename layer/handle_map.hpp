#pragma once

#include <memory>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <utility>

namespace spvlower::layer {

// A thread-safe map from Vulkan handles to the layer's state for those objects.
template <class Handle, class State>
class HandleMap {
 public:
  // Null if `handle` has no state.
  std::shared_ptr<State> find(Handle handle) const {
    const std::shared_lock lock(mutex_);
    const auto found = states_.find(handle);
    return found != states_.end() ? found->second : nullptr;
  }

  // Replaces any previous state of `handle`.
  void assign(Handle handle, std::shared_ptr<State> state) {
    const std::unique_lock lock(mutex_);
    states_[handle] = std::move(state);
  }

  // Constructs a state from `arguments` and assigns it to `handle`.
  template <class... Arguments>
  void emplace(Handle handle, Arguments&&... arguments) {
    assign(handle, std::make_shared<State>(std::forward<Arguments>(arguments)...));
  }

  // Returns the removed state, or null.
  std::shared_ptr<State> erase(Handle handle) {
    const std::unique_lock lock(mutex_);
    auto node = states_.extract(handle);
    return node.empty() ? nullptr : std::move(node.mapped());
  }

  void clear() {
    const std::unique_lock lock(mutex_);
    states_.clear();
  }

 private:
  mutable std::shared_mutex mutex_;
  std::unordered_map<Handle, std::shared_ptr<State>> states_;
};

}  // namespace spvlower::layer
