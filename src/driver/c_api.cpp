// Converts the C API's arguments and results.
#include <algorithm>
#include <cstdio>
#include <deque>
#include <memory>
#include <new>

#include "driver/c_api_options.hpp"
#include "formats/spirv/binary.hpp"
#include "target/builtin_targets.hpp"
#include "target/capabilities.hpp"
#include "target/profile.hpp"

namespace spvlower {
namespace {

constexpr auto kPublicLowerings = [] {
  std::array<spvlower_lowering, kLoweringTable.size()> table{};
  std::ranges::transform(kLoweringTable, table.begin(), [](const LoweringInfo& info) {
    const spvlower_set set = convert_to_public_set(info.members);
    const bool has_bits = convert_from_public_set(set) == info.members;
    return spvlower_lowering{info.name, info.description, has_bits ? set : 0};
  });
  return table;
}();

static_assert(convert_to_public_set(kFeatures) == SPVLOWER_ALL_FEATURES &&
              convert_to_public_set(kFloat16) == SPVLOWER_FLOAT16 &&
              convert_to_public_set(kStorage16) == SPVLOWER_STORAGE16);

constexpr spvlower_result make_empty_result(spvlower_status status, const char* message) {
  spvlower_result result{};
  result.status = status;
  result.message = message;
  result.ir = result.wgsl = result.wgsl_pipeline_description = "";
  return result;
}

constexpr spvlower_result kOutOfMemory = make_empty_result(SPVLOWER_OUT_OF_MEMORY, "out of memory");

spvlower_status convert_error_code(ErrorCode error_code) {
  switch (error_code) {
    case ErrorCode::kCannotLower: return SPVLOWER_CANNOT_LOWER;
    case ErrorCode::kNeedsSpecialization: return SPVLOWER_NEEDS_SPECIALIZATION;
    case ErrorCode::kMalformedInput: return SPVLOWER_MALFORMED_INPUT;
    case ErrorCode::kBadOptions: return SPVLOWER_BAD_OPTIONS;
    default: return SPVLOWER_INTERNAL_ERROR;
  }
}

// A result with everything that it points to.
class OwnedResult : public spvlower_result {
 public:
  OwnedResult() : spvlower_result(make_empty_result(SPVLOWER_OK, "")) {}

  void run_compiler(std::span<const std::byte> bytes, const spvlower_options* options) {
    try {
      compile(bytes, convert_options(options), output_);
      publish_output();
      publish_host_requirements();
      publish_missing_support();
    } catch (const Error& error) {
      publish_missing_support();
      set_error(convert_error_code(error.error_code()), error.what());
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      set_error(SPVLOWER_INTERNAL_ERROR, error.what());
    }
    ir = output_.ir_dump.c_str();
  }

 private:
  const char* store_string(std::string text) {
    return strings_.emplace_back(std::move(text)).c_str();
  }

  void set_error(spvlower_status error_status, std::string_view text) {
    status = error_status;
    message =
        store_string(concat(status == SPVLOWER_INTERNAL_ERROR ? "internal error: " : "", text));
  }

  static spvlower_place convert_location(const SourceLocation& location) {
    return {location.function.data(), location.file.data(), location.line};
  }

  void publish_missing_support() {
    for (const MissingSupport& entry : output_.missing)
      missing_.push_back({entry.requirement.c_str(), entry.cause.c_str(),
                          convert_location(entry.source_location)});
    missing = missing_.data();
    missing_count = missing_.size();
  }

  void publish_host_requirements() {
    const HostRequirements& host = output_.host;
    for (const std::string& name : host.names_to_enable) features_.push_back(name.c_str());
    features = features_.data();
    feature_count = features_.size();
    size_multiples = host.size_multiples.data();
    size_multiple_count = host.size_multiples.size();
    vertex_formats = host.vertex_formats.data();
    vertex_format_count = host.vertex_formats.size();
    subgroup_size = host.subgroup_size;
    uses_atomic_locks = host.uses_atomic_locks ? 1 : 0;
  }

  void publish_output() {
    wgsl = output_.wgsl.source.c_str();
    wgsl_pipeline_description = output_.wgsl.pipeline_description.c_str();
    for (const LoweringUse& use : output_.uses) {
      needs_.push_back(
          {use.lowering_name, use.instruction.c_str(), convert_location(use.source_location)});
    }
    for (const Cost& cost : output_.costs)
      costs_.push_back({convert_location(cost.source_location), cost.before, cost.after});
    for (const PassStats& pass : output_.pass_stats)
      passes_.push_back({pass.name, pass.nanoseconds, pass.instruction_count});
    words = output_.words.empty() ? nullptr : output_.words.data();
    word_count = output_.words.size();
    needs = needs_.data();
    need_count = needs_.size();
    costs = costs_.data();
    cost_count = costs_.size();
    passes = passes_.data();
    pass_count = passes_.size();
    lowerings = output_.lowering_names.data();
    lowering_count = output_.lowering_names.size();
  }

  CompileOutput output_;
  std::deque<std::string> strings_;
  std::vector<spvlower_need> needs_;
  std::vector<spvlower_missing> missing_;
  std::vector<const char*> features_;
  std::vector<spvlower_cost> costs_;
  std::vector<spvlower_pass_stats> passes_;
};

spvlower_device* create_device(FunctionRef<Device()> make, char* message, size_t message_size) {
  try {
    return new spvlower_device{make()};
  } catch (const std::exception& error) {
    if (message != nullptr) std::snprintf(message, message_size, "%s", error.what());
    return nullptr;
  }
}

spvlower_status modify_device(FunctionRef<void()> modify) {
  try {
    modify();
    return SPVLOWER_OK;
  } catch (const std::bad_alloc&) {
    return SPVLOWER_OUT_OF_MEMORY;
  }
}

}  // namespace
}  // namespace spvlower

const spvlower_result* spvlower_lower(const void* code, size_t size,
                                      const spvlower_options* options) {
  try {
    auto result = std::make_unique<spvlower::OwnedResult>();
    result->run_compiler(spvlower::make_byte_span(code, size), options);
    return result.release();
  } catch (const std::bad_alloc&) {
    return &spvlower::kOutOfMemory;
  }
}

void spvlower_result_free(const spvlower_result* result) {
  if (result != &spvlower::kOutOfMemory) delete static_cast<const spvlower::OwnedResult*>(result);
}

int spvlower_may_need_lowering(const void* code, size_t size, const spvlower_options* options) {
  using namespace spvlower;
  try {
    return may_need_lowering(make_byte_span(code, size), convert_options(options).lowering) ? 1 : 0;
  } catch (const std::exception&) {
    return 1;  // spvlower_lower reports the cause.
  }
}

spvlower_set spvlower_declared_features(const void* code, size_t size) {
  using namespace spvlower;
  Lowerings features;
  for_each_leading_capability(make_byte_span(code, size), [&](Capability capability) {
    features |= get_allowed_lowerings(capability);
  });
  return convert_to_public_set(features);
}

int spvlower_declares_capability(const void* code, size_t size, uint32_t capability) {
  using namespace spvlower;
  bool found = false;
  for_each_leading_capability(make_byte_span(code, size), [&](Capability declared) {
    found |= std::to_underlying(declared) == capability;
  });
  return found ? 1 : 0;
}

const spvlower_lowering* spvlower_lowering_at(size_t index) {
  return index < spvlower::kPublicLowerings.size() ? &spvlower::kPublicLowerings[index] : nullptr;
}

spvlower_device* spvlower_device_create(uint32_t api_version) {
  using namespace spvlower;
  const uint32_t minor_version = api_version >> 12 & 0x3ff;
  return create_device([&] { return Device::make_baseline(minor_version); }, nullptr, 0);
}

spvlower_device* spvlower_device_create_unrestricted() {
  return new (std::nothrow) spvlower_device{spvlower::Device::make_unrestricted()};
}

spvlower_device* spvlower_device_create_builtin(const char* name, char* message,
                                                size_t message_size) {
  using namespace spvlower;
  return create_device([&] { return parse_builtin_target(name != nullptr ? name : ""); }, message,
                       message_size);
}

spvlower_device* spvlower_device_create_from_profile(const char* json, size_t size,
                                                     const char* profile_name, char* message,
                                                     size_t message_size) {
  using namespace spvlower;
  const auto parse = [&] {
    std::optional<std::string_view> name;
    if (profile_name != nullptr) name = profile_name;
    Profile profile = parse_profile({json, json == nullptr ? 0 : size}, name);
    resolve_builtin_parents(profile);
    return std::move(profile.device);
  };
  return create_device(parse, message, message_size);
}

spvlower_status spvlower_device_set_value(spvlower_device* device, const char* name,
                                          uint64_t value) {
  if (device == nullptr || name == nullptr) return SPVLOWER_BAD_OPTIONS;
  return spvlower::modify_device([&] { device->set_value(name, value); });
}

spvlower_status spvlower_device_intersect(spvlower_device* device, const spvlower_device* other) {
  if (device == nullptr || other == nullptr) return SPVLOWER_BAD_OPTIONS;
  return spvlower::modify_device([&] { device->intersect(*other); });
}

uint64_t spvlower_device_get_value(const spvlower_device* device, const char* name) {
  return device != nullptr && name != nullptr ? device->get_value(name) : 0;
}

void spvlower_device_free(spvlower_device* device) { delete device; }

const char* spvlower_version() { return SPVLOWER_VERSION; }
