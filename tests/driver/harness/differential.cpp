#include "driver/harness/differential.hpp"

#include <algorithm>
#include <format>
#include <print>
#include <stdexcept>

#include "driver/harness/contract.hpp"
#include "driver/harness/module_view.hpp"
#include "driver/harness/random.hpp"
#include "driver/harness/shader_case.hpp"
#include "driver/harness/text.hpp"

namespace spvlower::test {
namespace {

struct Trial {
  spvlower_set set = 0;
  bool runs = true;
};

// Saves the modules for inspection, if the environment names a directory for them.
void save_modules(const char* name, const Program& program) {
  const char* directory = std::getenv("SPVLOWER_TEST_KEEP");
  for (size_t stage = 0; directory != nullptr && stage < program.size(); ++stage) {
    write_words(std::format("{}/{}{}.spv", directory, name, stage), program[stage]);
  }
}

spvlower_set features_of(const Program& program) {
  spvlower_set features = 0;
  for (const Words& module : program) {
    features |= ModuleView(module).features();
  }
  return features;
}

std::vector<Trial> plan_trials(const ShaderCase& shader, spvlower_set declared, Subsets subsets,
                               Random& random) {
  std::vector<Trial> trials;
  if (!shader.sets.empty()) {
    for (const spvlower_set set : shader.sets) {
      trials.push_back({set});
    }
    return trials;
  }
  trials.push_back({SPVLOWER_ALL_FEATURES});
  if (!shader.rejection.empty()) {
    return trials;
  }
  std::vector<spvlower_set> smaller;
  for (spvlower_set set = declared; set != 0;) {
    set = (set - 1) & declared;
    smaller.push_back(set);
  }
  constexpr size_t kSomeTrials = 4;
  while (!smaller.empty() && (subsets == Subsets::kAll || trials.size() < kSomeTrials)) {
    const auto chosen = smaller.begin() + random.below(smaller.size());
    trials.push_back({*chosen, subsets == Subsets::kAll || trials.size() == 1});
    smaller.erase(chosen);
  }
  return trials;
}

// 32-bit constants are left for the pipeline to specialize, and the compiler specializes the
// others.
Specializations select_specializations(bool for_compiler, const ShaderCase& shader) {
  Specializations values = shader.specializations;
  std::erase_if(values, [&](const auto& it) { return (it.second.size() == 4) == for_compiler; });
  return values;
}

void check_rejection(const ShaderCase& shader, const Words& module, const Request& request) {
  const Outcome outcome = try_lower(module, request);
  const bool is_rejection =
      outcome.status == SPVLOWER_CANNOT_LOWER || outcome.status == SPVLOWER_NEEDS_SPECIALIZATION;
  const bool names_cause = std::ranges::all_of(
      shader.rejection, [&](const std::string& word) { return outcome.message.contains(word); });
  if (!is_rejection || !names_cause || !outcome.words.empty()) {
    throw std::runtime_error(std::format("expected a rejection with '{}', but actual status {}: {}",
                                         join(shader.rejection, "', '"),
                                         static_cast<int>(outcome.status), outcome.message));
  }
}

void check_byte_order_is_irrelevant(Words module, const Request& request, const Words& lowered) {
  for (uint32_t& word : module) {
    word = word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
  }
  if (lower(module, request) != lowered) {
    throw std::runtime_error("the same module in the other byte order gives another output");
  }
}

std::vector<Words> run_entry_points(const ShaderCase& shader, Driver driver, const Program& program,
                                    const Specializations& values) {
  std::vector<Words> results;
  for (const std::string& name : shader.entry_points) {
    results.push_back(execute(driver, program, values, name));
  }
  return results;
}

void check_trial(const ShaderCase& shader, const Program& original, const Trial& trial,
                 const std::vector<Words>& expected) {
  const Request request = {.lower = trial.set,
                           .specializations = select_specializations(true, shader),
                           .flags = shader.flags,
                           .lower_names = shader.lower_names};
  if (!shader.rejection.empty()) {
    check_rejection(shader, original[0], request);
    return;
  }
  Program lowered;
  for (const Words& module : original) {
    lowered.push_back(lower_and_check(module, request, shader.validator));
    check_byte_order_is_irrelevant(module, request, lowered.back());
  }
  save_modules("lowered", lowered);
  if (expected.empty() || !trial.runs) {
    return;
  }
  const bool on_lavapipe = shader.needs_lavapipe || features_of(lowered) != 0;
  const auto actual =
      run_entry_points(shader, on_lavapipe ? Driver::kLavapipe : Driver::kSwiftShader, lowered,
                       select_specializations(false, shader));
  for (size_t entry = 0; entry < expected.size(); ++entry) {
    expect_same_results(actual[entry], expected[entry]);
  }
}

// Empty if the shader is not to be run.
std::vector<Words> compute_expected_results(const ShaderCase& shader, const Program& original,
                                            const Flags& flags) {
  for (const Words& module : original) {
    if (const std::string errors = get_validation_errors(module, shader.validator);
        !errors.empty()) {
      throw std::runtime_error("the original is invalid: " + errors);
    }
  }
  if (!shader.runs || !shader.rejection.empty()) {
    return {};
  }
  Flags reference = shader.reference;
  std::ranges::copy_if(flags, std::back_inserter(reference),
                       [](const std::string& flag) { return flag.starts_with("-D"); });
  return run_entry_points(shader, Driver::kLavapipe,
                          shader.reference.empty() ? original : shader.compile(reference),
                          shader.specializations);
}

}  // namespace

std::vector<std::string> check_case(const std::filesystem::path& path, Subsets subsets) {
  const ShaderCase shader(path);
  Random random(test_seed() + read_file(path).size());
  std::vector<std::string> failures;
  for (const Flags& flags : shader.compiler) {
    const Program original = shader.compile(flags);
    save_modules("original", original);
    const std::vector<Words> expected = compute_expected_results(shader, original, flags);
    for (const Trial& trial : plan_trials(shader, features_of(original), subsets, random)) {
      try {
        check_trial(shader, original, trial, expected);
      } catch (const std::runtime_error& error) {
        failures.push_back(std::format("[{}] --lower={}: {}", join(flags, " "),
                                       describe_set(trial.set), error.what()));
      }
    }
  }
  return failures;
}

bool report_case(const std::filesystem::path& path) {
  std::vector<std::string> failures;
  try {
    failures = check_case(path, Subsets::kAll);
  } catch (const std::runtime_error& error) {
    failures = {error.what()};
  }
  for (const std::string& failure : failures) {
    std::print(stderr, "{}: {}\n", path.string(), failure);
  }
  return failures.empty();
}

}  // namespace spvlower::test
