// The Khronos command-line tools, as functions. They throw with the tool's message if it fails.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace spvlower::test {

// Command-line options of a tool. The default --target-env is vulkan1.2.
using Flags = std::vector<std::string>;

// `stage` is a file extension that glslang knows, such as "comp" or "frag".
Words compile_glsl(std::string_view source, std::string_view stage = "comp",
                   const Flags& flags = {});

Words assemble_module(std::string_view text, const Flags& flags = {});

// Assembles a .spvasm file, and compiles any other as GLSL.
Words compile_file(const std::filesystem::path& path, const Flags& flags = {});

// Runs spirv-opt.
Words optimize_module(std::span<const uint32_t> module, const Flags& flags);

// The errors of spirv-val for the oldest Vulkan that supports the module's version; "" if valid.
std::string get_validation_errors(std::span<const uint32_t> module, const Flags& flags = {});

}  // namespace spvlower::test
