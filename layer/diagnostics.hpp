#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdio>
#include <stdexcept>
#include <string>
#include <string_view>

#include "support/text.hpp"

namespace spvlower::layer {

constexpr const char* kLayerName = "VK_LAYER_SPVLOWER_emulation";

// Aborts the current Vulkan command, which reports the message and returns `result`.
struct VulkanError : std::runtime_error {
  VulkanError(VkResult code, const std::string& message) : runtime_error(message), result(code) {}

  VkResult result;
};

inline void print_message(const std::string& message) {
  std::fprintf(stderr, "%s: %s\n", kLayerName, message.c_str());
}

inline std::string quote_text(std::string_view text) { return "'" + escape_text(text) + "'"; }

// Runs `body`. Passes the message of a VulkanError to `report_error`, and returns its result.
template <class Body, class ReportError>
VkResult catch_errors(const Body& body, const ReportError& report_error) noexcept {
  try {
    return body();
  } catch (const VulkanError& error) {
    report_error(error.what());
    return error.result;
  } catch (const std::bad_alloc&) {
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  }
}

}  // namespace spvlower::layer
