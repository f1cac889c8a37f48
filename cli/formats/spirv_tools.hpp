// Assembly and validation, by running SPIRV-Tools' programs. As they are not linked in, they cost
// a plain run nothing, and the newest installed version is used.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "target/device.hpp"

namespace spvlower::cli {

// Judges by the name's ending, or else by the first instruction.
bool is_assembly(const std::string& path, std::string_view bytes);

std::string assemble(std::string_view text);
std::string disassemble(std::string_view module);

// Validates modules under the rules of one Vulkan device.
class Validator {
 public:
  // Chooses the strictest rules that the input meets. Throws if it meets none.
  explicit Validator(std::string_view input);

  // From now on, applies this device's rules.
  void use_environment(const Device& device);

  // The validator's message, if the module breaks those rules.
  std::optional<std::string> find_error(std::string_view module) const;

 private:
  std::vector<std::string> arguments_;
};

}  // namespace spvlower::cli
