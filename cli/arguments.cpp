#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <charconv>

#include "cli/output/text.hpp"
#include "cli/system/failure.hpp"
#include "cli/system/files.hpp"
#include "support/strings.hpp"
#include "target/options.hpp"

namespace spvlower::cli {
namespace {

constexpr unsigned kMaxThreads = 1024;

constexpr const char* kSummary =
    "Rewrites SPIR-V shaders for GPUs that lack the types, operations or version that they use.";

constexpr const char* kFooter = R"(Examples:
  spirv-lower in.spv -o out.spv --target android-2022
  spirv-lower in.spv -o out.spv                    lower all seven numeric features
  spirv-lower in.spv -o out.spv --lower=int64      lower one
  spirv-lower shaders --out-dir lowered --target device.json
  spirv-lower shaders --check --target device.json

Exit status: 0 done; 1 cannot be lowered as requested, or --check found something;
2 bad usage, malformed input or a file error.)";

// Decimal only: with a leading 0, "010" must not quietly mean 8.
std::optional<uint32_t> parse_number(std::string_view text) {
  uint32_t number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

void add_specialization(std::string_view text, std::vector<Specialization>& values) {
  const std::vector<std::string_view> fields = split(text, '=');
  const std::optional<uint32_t> id = parse_number(trim(fields[0]));
  if (fields.size() != 2 || !id || trim(fields[1]).empty()) {
    throw Failure("--spec takes ID=VALUE, such as 3=1024, not '" + std::string(text) + "'");
  }
  if (std::any_of(values.begin(), values.end(), [&](auto& other) { return other.id == *id; })) {
    throw Failure("--spec gives constant " + std::to_string(*id) + " more than one value");
  }
  values.push_back({*id, std::string(trim(fields[1]))});
}

unsigned parse_threads(const std::string& text) {
  const std::optional<uint32_t> count = parse_number(text);
  if (count && *count >= 1 && *count <= kMaxThreads) return *count;
  throw Failure("-j takes a number from 1 to " + std::to_string(kMaxThreads) + ", not '" + text +
                "'");
}

spvlower_binding parse_binding(const std::string& text) {
  const std::vector<std::string_view> fields = split(text, ':');
  const std::optional<uint32_t> set = parse_number(trim(fields.front()));
  const std::optional<uint32_t> binding = parse_number(trim(fields.back()));
  if (fields.size() == 2 && set && binding) return {*set, *binding};
  throw Failure("--atomic-locks takes SET:BINDING, such as 0:7, not '" + text + "'");
}

size_t parse_inline_budget(const std::string& text) {
  if (to_lower_case(text) == "unlimited") return SIZE_MAX;
  const std::optional<uint32_t> kib = parse_number(text);
  if (kib && *kib >= 1) return *kib;
  throw Failure("--inline-budget takes a positive number of KiB or unlimited, not '" + text + "'");
}

class Parser {
 public:
  Parser() {
    app_.footer(kFooter);
    app_.get_formatter()->column_width(26);
    app_.get_formatter()->label("Positionals", "Inputs");
    app_.add_option("INPUT", settings_.inputs,
                    "Modules, assembly or directories; - is standard input")
        ->type_name("");
    add_switch("--version", version_, "Print the version and exit");
    add_switch("--list", list_, "Print every feature and class and exit");
    add_switch("--list-targets", list_targets_, "Print every built-in target and exit");
    declare_output();
    declare_lowering();
    declare_reports();
  }

  std::variant<Settings, std::string> parse(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
      return app_.help();
    } catch (const CLI::ExtrasError&) {
      reject_unknown_option(app_.remaining().front());
    } catch (const CLI::ParseError& error) {
      throw Failure(std::string(error.what()) + "; see spirv-lower --help");
    }
    if (version_) return "spirv-lower " + std::string(spvlower_version()) + "\n";
    if (list_) return describe_lowerings();
    if (list_targets_) return describe_targets();
    check_combination();
    resolve_lowerings();
    check_output_format();
    return std::move(settings_);
  }

 private:
  using Handler = std::function<void(const std::string&)>;

  void declare_output() {
    group_ = "Output";
    add_value("-o,--output", "FILE", "Write the module here; - is standard output",
              [this](auto& path) { settings_.output = path; });
    add_value("--out-dir", "DIR", "Write each input's module into this directory",
              [this](auto& path) { settings_.output_dir = path; });
    add_value("-j,--jobs", "N", "Lower N files at once (default: one per processor)",
              [this](auto& count) { settings_.threads = parse_threads(count); });
    add_switch("-S,--assembly", settings_.write_assembly, "Write assembly text");
    add_switch("--validate", settings_.validate, "Run spirv-val on the input and the output");
  }

  void declare_lowering() {
    group_ = "What to lower";
    Options& options = settings_.options;
    add_value("--lower", "LIST", "Names from --list with commas between, all (default) or none",
              [this](auto& list) {
                parse_lowering_list(list);  // Rejects a bad name once, not for each input.
                lowering_lists_.push_back(list);
              })
        ->take_all();
    add_value("--target", "NAME|FILE",
              "Fit this device: a built-in target, or a Vulkan Profiles file",
              [this](auto& target) { target_arguments_.targets.push_back(target); })
        ->take_all();
    add_value("--profile", "NAME", "The profile to use, if the target file has several",
              [this](auto& name) { target_arguments_.profile_names.push_back(name); })
        ->take_all();
    add_value("--profile-path", "DIR",
              "Search this directory for the profiles that a target requires",
              [this](auto& path) { target_arguments_.profile_path.push_back(path); })
        ->take_all();
    add_value("--spec", "ID=VALUE", "Set the value of a specialization constant", [&](auto& text) {
      add_specialization(text, options.specializations);
    })->take_all();
    add_flag("--spec-defaults", SPVLOWER_FLAG_DEFAULT_SPECIALIZATION,
             "Set every other specialization constant to its default");
    add_value("--fp64", "MODE", "Doubles: exact (default), fast, pair or f32",
              [&](auto& mode) { options.fp64 = std::to_underlying(parse_fp64_mode(mode)); });
    add_flag("--assume-fused-fma", SPVLOWER_FLAG_ASSUME_FUSED_FMA,
             "The device rounds fma once; for --fp64=pair");
    add_value("--fp16", "MODE", "Halves: exact (default) or f32",
              [&](auto& mode) { options.fp16 = std::to_underlying(parse_fp16_mode(mode)); });
    add_value("--atomic-locks", "SET:BINDING",
              "A zeroed storage buffer of locks for 64-bit atomics",
              [&](auto& text) { options.atomic_locks = parse_binding(text); });
    add_value("--inline-budget", "KIB", "Inline 64-bit emulation: 48 (default), or unlimited",
              [&](auto& text) { options.inline_budget_kib = parse_inline_budget(text); });
    add_flag("--inexact", SPVLOWER_FLAG_INEXACT, "Allow rewrites that may change a float result");
    add_flag("--aligned-ranges", SPVLOWER_FLAG_ALIGNED_RANGES,
             "Storage buffer ranges are multiples of 4 bytes");
  }

  void declare_reports() {
    group_ = "Reports";
    add_flag("--check", SPVLOWER_FLAG_CHECK,
             "List what needs lowering and what cannot be; exit 1 if any");
    add_flag("--report", SPVLOWER_FLAG_REPORT,
             "Show what lowering costs, most expensive line first");
    add_flag("--stats", SPVLOWER_FLAG_STATS, "Show each pass's time and instruction count");
    add_switch("--json", settings_.json, "Print these reports and errors as JSON");
    app_.add_flag("--dump-ir{all}", settings_.options.dump_ir,
                  "Print the IR after each pass; --dump-ir=PASS after one")
        ->group(group_);
    add_flag("--verify-ir", SPVLOWER_FLAG_VERIFY_PASSES, "Verify the IR after each pass");
  }

  CLI::Option* add_value(const char* name, const char* type, const char* help, Handler handle) {
    const auto handle_values = [name, handle = std::move(handle)](const CLI::results_t& values) {
      for (const std::string& value : values) {
        if (value.empty()) throw Failure(std::string(name) + " was given an empty value");
        if (value.starts_with("--")) {
          throw Failure(std::string(name) + " needs a value, but is followed by " + value);
        }
        handle(value);
      }
      return true;
    };
    return app_.add_option(name, CLI::callback_t(handle_values), help)
        ->type_name(type)
        ->group(group_);
  }

  void add_switch(const char* name, bool& value, const char* help) {
    app_.add_flag(name, value, help)->group(group_);
  }

  void add_flag(const char* name, uint32_t flag, const char* help) {
    const auto set = [this, flag] { settings_.options.flags |= flag; };
    app_.add_flag_callback(name, set, help)->group(group_);
  }

  [[noreturn]] void reject_unknown_option(const std::string& word) const {
    std::vector<std::string> known;
    for (const CLI::Option* option : app_.get_options()) {
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
    const std::string name = word.substr(0, word.find('='));
    const std::vector<std::string_view> views(known.begin(), known.end());
    throw Failure("unknown option '" + name + "'; did you mean '" +
                  known[find_nearest_name(name, views)] + "'?");
  }

  void check_combination() {
    const auto reject_if = [](bool condition, const char* message) {
      if (condition) throw Failure(message);
    };
    reject_if(settings_.inputs.empty(),
              "no input; use spirv-lower IN.spv -o OUT.spv, or see spirv-lower --help");
    reject_if(!settings_.output.empty() && !settings_.output_dir.empty(),
              "give -o or --out-dir, not both");
    reject_if(target_arguments_.targets.empty() && !target_arguments_.profile_names.empty(),
              "--profile needs --target");
    reject_if(target_arguments_.targets.empty() && !target_arguments_.profile_path.empty(),
              "--profile-path needs --target");
    if (settings_.write_assembly && settings_.output.empty() && settings_.output_dir.empty())
      settings_.output = kStandardStream;

    const bool has_output = !settings_.output.empty() || !settings_.output_dir.empty();
    const bool has_reports =
        settings_.has_flag(SPVLOWER_FLAG_CHECK | SPVLOWER_FLAG_REPORT | SPVLOWER_FLAG_STATS) ||
        settings_.validate || !settings_.options.dump_ir.empty();
    reject_if(!has_output && !has_reports, "no output; give -o FILE or --out-dir DIR");
    reject_if(settings_.has_flag(SPVLOWER_FLAG_CHECK) &&
                  (has_output || settings_.has_flag(SPVLOWER_FLAG_REPORT)),
              "--check lowers nothing, so it cannot go with -o, --out-dir, -S or --report");
    reject_if(settings_.json && settings_.output == kStandardStream,
              "--json and the module cannot share standard output; give -o FILE");
  }

  void check_output_format() const {
    const std::string output = to_lower_case(settings_.output);
    if (!settings_.writes_wgsl()) {
      if (output.ends_with(".wgsl")) throw Failure("a .wgsl output needs --target webgpu");
    } else if (settings_.write_assembly || output.ends_with(".spv") ||
               output.ends_with(".spvasm")) {
      throw Failure(
          "--target webgpu writes WGSL, so it cannot go with -S or a .spv or .spvasm output");
    }
  }

  void resolve_lowerings() {
    if (!target_arguments_.targets.empty()) settings_.target = load_targets(target_arguments_);
    if (settings_.json) settings_.options.flags |= SPVLOWER_FLAG_HOST_REQUIREMENTS;
    if (!lowering_lists_.empty() || settings_.target) settings_.options.lower = 0;
    settings_.options.lower_names = join(lowering_lists_, ",");
    settings_.options.dump_ir = to_lower_case(settings_.options.dump_ir);
  }

  CLI::App app_{kSummary, "spirv-lower"};
  const char* group_ = "Options";
  Settings settings_;
  std::vector<std::string> lowering_lists_;
  TargetArguments target_arguments_;
  bool version_ = false;
  bool list_ = false;
  bool list_targets_ = false;
};

}  // namespace

std::variant<Settings, std::string> parse_arguments(int argc, const char* const* argv) {
  return Parser().parse(argc, argv);
}

}  // namespace spvlower::cli
