#include "support/shader_tools.hpp"

#include <algorithm>
#include <stdexcept>

#include "support/process.hpp"

namespace spvlower::test {
namespace {

Words run_tool(const char* tool, const std::string& input, Flags flags) {
  const TemporaryDirectory directory;
  const std::string output = directory.get_file_path("output.spv");
  flags.insert(flags.begin(), {tool, input, "-o", output});
  const ProcessResult result = run_process(std::move(flags));
  if (result.exit_code != 0) {
    throw std::runtime_error(std::string(tool) + " failed:\n" + result.output);
  }
  return read_words(output);
}

Words compile_text(std::string_view text, std::string_view extension, const Flags& flags) {
  const TemporaryDirectory directory;
  const std::string path = directory.get_file_path("shader.").append(extension);
  write_file(path, text);
  return compile_file(path, flags);
}

const char* get_minimum_target_env(std::span<const uint32_t> module) {
  switch (module.size() > 1 ? module[1] >> 8 & 0xff : 0) {
    case 0: return "vulkan1.0";
    case 4: return "vulkan1.1spv1.4";
    case 5: return "vulkan1.2";
    case 6: return "vulkan1.3";
    default: return "vulkan1.1";
  }
}

}  // namespace

Words compile_glsl(std::string_view source, std::string_view stage, const Flags& flags) {
  return compile_text(source, stage, flags);
}

Words assemble_module(std::string_view text, const Flags& flags) {
  return compile_text(text, "spvasm", flags);
}

Words compile_file(const std::filesystem::path& path, const Flags& flags) {
  Flags tool_flags = flags;
  if (std::ranges::find(tool_flags, "--target-env") == tool_flags.end()) {
    tool_flags.insert(tool_flags.end(), {"--target-env", "vulkan1.2"});
  }
  const char* tool = path.extension() == ".spvasm" ? SPVLOWER_SPIRV_AS : SPVLOWER_GLSLANG;
  return run_tool(tool, path.string(), std::move(tool_flags));
}

Words optimize_module(std::span<const uint32_t> module, const Flags& flags) {
  const TemporaryDirectory directory;
  const std::string path = directory.get_file_path("input.spv");
  write_words(path, module);
  return run_tool(SPVLOWER_SPIRV_OPT, path, flags);
}

std::string get_validation_errors(std::span<const uint32_t> module, const Flags& flags) {
  const TemporaryDirectory directory;
  const std::string path = directory.get_file_path("module.spv");
  write_words(path, module);
  Flags command = {SPVLOWER_SPIRV_VAL, "--target-env", get_minimum_target_env(module), path};
  command.insert(command.end(), flags.begin(), flags.end());
  const ProcessResult result = run_process(std::move(command));
  return result.exit_code == 0 ? "" : "spirv-val: " + result.output;
}

}  // namespace spvlower::test
