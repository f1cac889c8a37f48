// Lowers shaders with the library.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "layer/scratch_arena.hpp"
#include "layer/state.hpp"

namespace spvlower::layer {

inline VkShaderModuleCreateInfo make_module_info(Code code) {
  return {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size_bytes(), code.data()};
}

// Sixteen hexadecimal digits that identify a module in messages and dumps.
std::string get_shader_name(Code code);

// Removes the entries whose size matches no type of the driver. Lowered modules have no constant of
// such a size, and drivers may crash on those entries.
const VkSpecializationInfo* filter_specialization(ScratchArena& scratch, const Emulation& emulation,
                                                  const VkSpecializationInfo* input);

// A module that the driver accepts. The constructors throw VulkanError if lowering fails.
class LoweredCode {
 public:
  // Before the specialization values are known.
  LoweredCode(const Device& device, Code code);
  // Constants that `specialization` omits, or all if it is null, have their default values.
  LoweredCode(const Device& device, Code code, const VkSpecializationInfo* specialization);

  bool is_changed() const { return result_ != nullptr; }

  // If true, code() is empty.
  bool needs_specialization() const {
    return is_changed() && result_->status == SPVLOWER_NEEDS_SPECIALIZATION;
  }

  Code code() const { return is_changed() ? Code(result_->words, result_->word_count) : input_; }

 private:
  void lower_module(const Device& device, spvlower_options options);

  Code input_;
  std::unique_ptr<const spvlower_result, void (*)(const spvlower_result*)> result_{
      nullptr, spvlower_result_free};
};

}  // namespace spvlower::layer
