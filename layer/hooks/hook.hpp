// The commands that the layer intercepts. Each file of this directory defines one group.
#pragma once

#include <new>
#include <span>
#include <string_view>
#include <type_traits>

#include "layer/chain.hpp"
#include "layer/diagnostics.hpp"
#include "layer/state.hpp"

namespace spvlower::layer {

struct Hook {
  std::string_view name;  // Also matches the name with the suffix KHR.
  PFN_vkVoidFunction function;
};

using Hooks = std::span<const Hook>;

Hooks get_instance_hooks();
Hooks get_query_hooks();
Hooks get_device_hooks();
Hooks get_shader_module_hooks();
Hooks get_shader_object_hooks();
Hooks get_pipeline_hooks();
Hooks get_pipeline_cache_hooks();
Hooks get_pipeline_binary_hooks();
Hooks get_pipeline_layout_hooks();
Hooks get_vertex_input_hooks();
Hooks get_buffer_hooks();
Hooks get_descriptor_hooks();
Hooks get_update_template_hooks();
Hooks get_descriptor_pool_hooks();
Hooks get_command_buffer_hooks();
Hooks get_push_constant_hooks();

VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* info,
                                               const VkAllocationCallbacks* allocator,
                                               VkInstance* handle) noexcept;

// Adapts a function with the Instance or Device as an extra first parameter to a Vulkan command.
template <auto Function>
struct Command;

template <class Result, class State, class Handle, class... Arguments,
          Result (*Function)(State&, Handle, Arguments...)>
struct Command<Function> {
  static VKAPI_ATTR Result VKAPI_CALL invoke_hook(Handle handle, Arguments... arguments) noexcept {
    if (handle == VK_NULL_HANDLE) return Result();  // Valid for vkDestroyDevice.
    State& state = Registry<State>::find(handle);
    if constexpr (std::is_void_v<Result>) {
      Function(state, handle, arguments...);
    } else {
      const auto call_function = [&] { return Function(state, handle, arguments...); };
      if constexpr (std::is_same_v<State, Device>) {
        return state.catch_errors(call_function);
      } else {
        // The loader holds a lock during instance commands that a debug message would also take.
        return catch_errors(call_function, print_message);
      }
    }
  }
};

// The first cast checks the function's type against the command's.
#define SPVLOWER_HOOK(Commands, name, function)                                            \
  Hook {                                                                                   \
    "vk" #name, reinterpret_cast<PFN_vkVoidFunction>(                                      \
                    static_cast<decltype(Commands::name)>(Command<function>::invoke_hook)) \
  }
#define SPVLOWER_INSTANCE_HOOK(name, function) SPVLOWER_HOOK(InstanceCommands, name, function)
#define SPVLOWER_DEVICE_HOOK(name, function) SPVLOWER_HOOK(DeviceCommands, name, function)

}  // namespace spvlower::layer
