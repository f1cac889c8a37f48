#include "cli/formats/spirv_tools.hpp"

#include <spvlower/spvlower.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <system_error>

#include "cli/system/failure.hpp"
#include "cli/system/files.hpp"
#include "cli/system/platform.hpp"
#include "support/strings.hpp"

namespace spvlower::cli {
namespace {

constexpr std::string_view kLittleEndianMagic = "\x03\x02\x23\x07";
constexpr std::string_view kBigEndianMagic = "\x07\x23\x02\x03";

struct ToolRun {
  bool succeeded;
  std::string text;  // The output, or else the error message.
};

std::string find_tool(const std::string& tool) {
  const std::filesystem::path directory = get_executable_directory();
  std::error_code ignored;
  const bool is_beside_executable =
      !directory.empty() && std::filesystem::exists(directory / tool, ignored);
  return is_beside_executable ? (directory / tool).string() : tool;
}

std::string join_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) {
    if (!trim(line).empty()) lines.emplace_back(trim(line));
  }
  return join(lines, " ");
}

ToolRun run_tool(const std::string& tool, std::vector<std::string> command,
                 std::string_view bytes) {
  command.insert(command.begin(), find_tool(tool));
  command.emplace_back(kStandardStream);
  const File input = create_temporary_file(bytes);
  const File output = create_temporary_file();
  const File errors = create_temporary_file();
  const auto read_contents = [](const File& file) {
    std::rewind(file.get());
    return read_stream(file.get(), size_t{SPVLOWER_MAX_MODULE_BYTES} * 4);
  };
  try {
    if (run_program(command, input.get(), output.get(), errors.get())) {
      return {true, read_contents(output)};
    }
  } catch (const std::system_error& error) {
    throw Failure("cannot run " + tool + " (" + error.code().message() +
                  "); install SPIRV-Tools (Debian: spirv-tools) or the Vulkan SDK");
  }
  const std::string message = join_lines(read_contents(errors));
  return {false, tool + ": " + (message.empty() ? "stopped without a message" : message)};
}

std::string_view strip_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

// Where the first token begins, after blank lines and comments.
size_t find_header_end(std::string_view text) {
  size_t position = 0;
  while ((position = text.find_first_not_of(" \t\r\n", position)) < text.size() &&
         text[position] == ';') {
    position = text.find('\n', position);
  }
  return std::min(position, text.size());
}

// The disassembler records the version in a comment, which older assemblers do not read.
std::optional<char> parse_version_comment(std::string_view text) {
  constexpr std::string_view kLabel = "version: 1.";
  const std::string header = to_lower_case(text.substr(0, find_header_end(text)));
  for (const std::string_view line : split(header, '\n')) {
    const std::string_view comment = trim(line.substr(line.find(';') + 1));
    if (comment.starts_with(kLabel) && comment.size() == kLabel.size() + 1) return comment.back();
  }
  return std::nullopt;
}

// The N of SPIR-V 1.N, from the second word in either byte order.
size_t get_minor_version(std::string_view module) {
  if (module.size() < 8) return 0;
  return static_cast<uint8_t>(module[module.starts_with(kBigEndianMagic) ? 6 : 5]);
}

// The oldest Vulkan that takes the module's version.
const char* select_vulkan_environment(std::string_view module) {
  constexpr std::array kByMinorVersion = {"vulkan1.0",       "vulkan1.1", "vulkan1.1", "vulkan1.1",
                                          "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3"};
  return kByMinorVersion[std::min(get_minor_version(module), kByMinorVersion.size() - 1)];
}

}  // namespace

bool is_assembly(const std::string& path, std::string_view bytes) {
  if (bytes.starts_with(kLittleEndianMagic) || bytes.starts_with(kBigEndianMagic)) return false;
  const std::string_view text = strip_byte_order_mark(bytes);
  return to_lower_case(path).ends_with(".spvasm") ||
         text.substr(find_header_end(text)).starts_with("OpCapability");
}

std::string assemble(std::string_view text) {
  if (text.contains('\0')) {
    throw Failure("assembly must be UTF-8, but this has zero bytes, as UTF-16 does");
  }
  text = strip_byte_order_mark(text);
  if (find_header_end(text) == text.size()) {
    throw Failure("the assembly has no instructions; lines must end in LF or CRLF");
  }
  std::vector<std::string> arguments = {"-o", "-"};
  if (const std::optional<char> minor = parse_version_comment(text)) {
    if (*minor < '0' || *minor > '6') throw Failure("the Version comment must say 1.0 to 1.6");
    arguments.insert(arguments.end(), {"--target-env", std::string("spv1.") + *minor});
  }
  ToolRun run = run_tool("spirv-as", arguments, text);
  if (!run.succeeded) throw Failure(run.text);
  return std::move(run.text);
}

std::string disassemble(std::string_view module) {
  ToolRun run = run_tool("spirv-dis", {"--no-color"}, module);
  if (!run.succeeded) throw Failure(run.text, ExitCode::kCannotLower);
  return std::move(run.text);
}

Validator::Validator(std::string_view input)
    : arguments_{"--target-env", select_vulkan_environment(input), "--allow-localsizeid"} {
  // A module does not record which of these device features it was compiled for.
  constexpr std::array kRelaxations = {"--relax-block-layout", "--uniform-buffer-standard-layout",
                                       "--scalar-block-layout", "--workgroup-scalar-block-layout"};
  for (size_t next = 0; const std::optional<std::string> message = find_error(input); ++next) {
    if (next == kRelaxations.size()) throw Failure("the input is not valid: " + *message);
    arguments_.emplace_back(kRelaxations[next]);
  }
}

void Validator::use_environment(const Device& device) {
  // Vulkan 1.4 has the rules of 1.3, and older validators do not know its name.
  const char* environment = device.supports("VK_VERSION_1_3")     ? "vulkan1.3"
                            : device.supports("VK_VERSION_1_2")   ? "vulkan1.2"
                            : device.supports("VK_KHR_spirv_1_4") ? "vulkan1.1spv1.4"
                            : device.supports("VK_VERSION_1_1")   ? "vulkan1.1"
                                                                  : "vulkan1.0";
  arguments_ = {"--target-env", environment};
  for (const auto& [name, argument] :
       {std::pair{"VK_KHR_relaxed_block_layout", "--relax-block-layout"},
        {"uniformBufferStandardLayout", "--uniform-buffer-standard-layout"},
        {"scalarBlockLayout", "--scalar-block-layout"},
        {"workgroupMemoryExplicitLayoutScalarBlockLayout", "--workgroup-scalar-block-layout"},
        {"maintenance4", "--allow-localsizeid"}}) {
    if (device.supports(name)) arguments_.emplace_back(argument);
  }
}

std::optional<std::string> Validator::find_error(std::string_view module) const {
  ToolRun run = run_tool("spirv-val", arguments_, module);
  if (run.succeeded) return std::nullopt;
  return std::move(run.text);
}

}  // namespace spvlower::cli
