#include "layer/lowering.hpp"

#include <chrono>
#include <filesystem>
#include <format>
#include <fstream>

#include "layer/diagnostics.hpp"

namespace spvlower::layer {
namespace {

using Clock = std::chrono::steady_clock;

void dump_module(const Settings& settings, const std::string& name, Code code) {
  const std::filesystem::path path =
      std::filesystem::path(settings.dump_directory) / (name + ".spv");
  std::error_code error;
  std::filesystem::create_directories(settings.dump_directory, error);
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(code.data()),
             static_cast<std::streamsize>(code.size_bytes()));
  file.close();
  if (!file) print_message("cannot write " + quote_text(path.string()));
}

}  // namespace

std::string get_shader_name(Code code) {
  return std::format("{:016x}", hash_bytes(std::as_bytes(code)));
}

const VkSpecializationInfo* filter_specialization(ScratchArena& scratch, const Emulation& emulation,
                                                  const VkSpecializationInfo* input) {
  if (input == nullptr) return nullptr;
  const auto is_unsupported = [&](const VkSpecializationMapEntry& entry) {
    switch (entry.size) {
      case 1: return (emulation.driver_features & kInt8) == 0;
      case 2: return (emulation.driver_features & (kInt16 | kFloat16)) == 0;
      case 8: return (emulation.driver_features & (kInt64 | kFloat64)) == 0;
      default: return false;
    }
  };
  const std::span entries = scratch.copy(input->pMapEntries, input->mapEntryCount);
  const auto end = std::remove_if(entries.begin(), entries.end(), is_unsupported);
  return &scratch.copy(VkSpecializationInfo{static_cast<uint32_t>(end - entries.begin()),
                                            entries.data(), input->dataSize, input->pData});
}

LoweredCode::LoweredCode(const Device& device, Code code) : input_(code) {
  lower_module(device, SPVLOWER_OPTIONS_INIT);
}

LoweredCode::LoweredCode(const Device& device, Code code,
                         const VkSpecializationInfo* specialization)
    : input_(code) {
  std::vector<spvlower_specialization> values;
  if (specialization != nullptr) {
    const auto* data = static_cast<const std::byte*>(specialization->pData);
    for (const auto& entry :
         std::span(specialization->pMapEntries, specialization->mapEntryCount)) {
      values.push_back({entry.constantID, nullptr, data + entry.offset, entry.size});
    }
  }
  spvlower_options options = SPVLOWER_OPTIONS_INIT;
  options.flags =
      SPVLOWER_FLAG_DEFAULT_SPECIALIZATION | SPVLOWER_FLAG_IGNORE_UNKNOWN_SPECIALIZATION;
  options.specializations = values.data();
  options.specialization_count = values.size();
  lower_module(device, options);
}

void LoweredCode::lower_module(const Device& device, spvlower_options options) {
  const Settings& settings = device.instance->settings;
  options.lower = 0;
  options.device = device.target.get();
  options.fp64 = settings.fp64;
  options.fp16 = settings.fp16;
  options.inline_budget_kib = settings.inline_budget_kib;
  if (device.pads(kStorageBufferFeatures)) options.flags |= SPVLOWER_FLAG_ALIGNED_RANGES;
  if (spvlower_may_need_lowering(input_.data(), input_.size_bytes(), &options) == 0) return;

  if (!settings.dump_directory.empty()) dump_module(settings, get_shader_name(input_), input_);
  const Clock::time_point start = Clock::now();
  result_.reset(spvlower_lower(input_.data(), input_.size_bytes(), &options));
  const auto duration = std::chrono::duration_cast<std::chrono::microseconds>(Clock::now() - start);

  if (needs_specialization() && (options.flags & SPVLOWER_FLAG_DEFAULT_SPECIALIZATION) == 0) return;
  if (result_->status != SPVLOWER_OK) {
    throw VulkanError(
        result_->status == SPVLOWER_OUT_OF_MEMORY ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_ERROR_UNKNOWN,
        "cannot lower shader " + get_shader_name(input_) + ": " + result_->message);
  }
  if (settings.log) {
    print_message(std::format("lowered shader {} from {} to {} bytes in {} us",
                              get_shader_name(input_), input_.size_bytes(), code().size_bytes(),
                              duration.count()));
  }
  // One input module has several results if it is specialized.
  if (!settings.dump_directory.empty())
    dump_module(settings, get_shader_name(input_) + "-" + get_shader_name(code()), code());
}

}  // namespace spvlower::layer
