#include "driver/harness/shader_case.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>
#include <stdexcept>

namespace spvlower::test {
namespace {

// "ID BYTES BITS", such as "3 2 0x3c00".
void add_specialization(ShaderCase& shader, const Flags& words) {
  auto bytes = reinterpret<std::byte>(std::array{std::stoull(words.at(2), nullptr, 0)});
  bytes.resize(std::stoul(words.at(1)));
  shader.specializations[static_cast<uint32_t>(std::stoul(words.at(0)))] = bytes;
}

void apply_directive(ShaderCase& shader, const std::string& name, const Flags& words) {
  if (name == "@compile") {
    shader.compiler.push_back(words);
  } else if (name == "@reference") {
    shader.reference = words;
  } else if (name == "@optimize") {
    shader.optimizer = words;
  } else if (name == "@validate") {
    shader.validator = words;
  } else if (name == "@stages") {
    shader.stages = words;
  } else if (name == "@entry_points") {
    shader.entry_points = words;
  } else if (name == "@lower") {
    std::ranges::transform(words, std::back_inserter(shader.sets), parse_set);
  } else if (name == "@lower_names") {
    shader.lower_names = words.at(0);
  } else if (name == "@specialize") {
    add_specialization(shader, words);
  } else if (name == "@rejected") {
    shader.rejection = words;
  } else if (name == "@no_run") {
    shader.runs = false;
  } else if (name == "@aligned_ranges") {
    shader.flags |= SPVLOWER_FLAG_ALIGNED_RANGES;
  } else if (name == "@needs_lavapipe") {
    shader.needs_lavapipe = true;
  } else if (name != "@include") {
    throw std::runtime_error("unknown directive " + name);
  }
}

// spirv-as has no #include.
std::string expand_includes(const std::filesystem::path& path) {
  constexpr std::string_view kInclude = "; @include ";
  std::istringstream text(read_file(path));
  std::string expanded;
  for (std::string line; std::getline(text, line);) {
    expanded += line.starts_with(kInclude)
                    ? read_file(SPVLOWER_CASES_DIR "/" + line.substr(kInclude.size()))
                    : line + '\n';
  }
  return expanded;
}

Words compile_stage(const ShaderCase& shader, Flags flags, const std::string& stage) {
  if (shader.path.extension() == ".spvasm") {
    return assemble_module(expand_includes(shader.path), flags);
  }
  flags.emplace_back("-I" SPVLOWER_CASES_DIR);
  if (!stage.empty()) {
    flags.insert(flags.end(), {"-S", stage, "-DSTAGE_" + stage});
  }
  const Words module = compile_file(shader.path, flags);
  Flags passes = shader.optimizer;
  passes.insert(passes.end(), shader.validator.begin(), shader.validator.end());
  return shader.optimizer.empty() ? module : optimize_module(module, passes);
}

}  // namespace

ShaderCase::ShaderCase(std::filesystem::path file) : path(std::move(file)) {
  std::istringstream text(read_file(path));
  for (std::string line; std::getline(text, line);) {
    std::istringstream words(line);
    std::string comment;
    std::string name;
    if (words >> comment >> name && (comment == "//" || comment == ";") && name[0] == '@') {
      apply_directive(*this, name, {std::istream_iterator<std::string>(words), {}});
    }
  }
  compiler.resize(std::max<size_t>(compiler.size(), 1));
  stages.resize(std::max<size_t>(stages.size(), 1));
  if (entry_points.empty()) {
    entry_points = {"main"};
  }
}

Program ShaderCase::compile(const Flags& flags) const {
  Program program;
  for (const std::string& stage : stages) {
    program.push_back(compile_stage(*this, flags, stage));
  }
  return program;
}

std::vector<std::filesystem::path> find_cases(const std::filesystem::path& root) {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    if (entry.is_regular_file() && entry.path().parent_path() != root) {
      paths.push_back(entry.path());
    }
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace spvlower::test
