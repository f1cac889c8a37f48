// spirv-lower's C API with C++20 types and ownership. spvlower.h explains each option and result.
#pragma once

#include <spvlower/spvlower.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The inline namespace keeps these names apart from those inside the static library.
namespace spvlower {
inline namespace api {

struct Specialization {
  uint32_t id = 0;
  std::string text;                 // "12", "-3", "0xff", "1.5" or "true".
  std::span<const std::byte> data;  // Used instead of `text` unless empty. Not copied.
};

struct Options {
  spvlower_set lower = SPVLOWER_ALL_FEATURES;
  uint32_t fp64 = SPVLOWER_FP64_EXACT;
  uint32_t fp16 = SPVLOWER_FP16_EXACT;
  uint32_t flags = 0;
  std::vector<Specialization> specializations;
  std::string dump_ir;
  const spvlower_device* device = nullptr;  // Not owned.
  std::string lower_names;
  size_t inline_budget_kib = 0;
  std::optional<spvlower_binding> atomic_locks;
};

struct DeviceDeleter {
  void operator()(spvlower_device* device) const { spvlower_device_free(device); }
};

// Owns what one of the spvlower_device_create functions returns.
using UniqueDevice = std::unique_ptr<spvlower_device, DeviceDeleter>;

// Owns everything that its accessors point to.
class Result {
 public:
  explicit Result(const spvlower_result* result) : result_(result, spvlower_result_free) {}

  explicit operator bool() const { return status() == SPVLOWER_OK; }
  spvlower_status status() const { return result_->status; }
  std::string_view message() const { return result_->message; }
  std::span<const uint32_t> words() const { return {result_->words, result_->word_count}; }
  std::string_view ir() const { return result_->ir ? result_->ir : ""; }
  std::span<const spvlower_need> needs() const { return {result_->needs, result_->need_count}; }
  std::span<const spvlower_cost> costs() const { return {result_->costs, result_->cost_count}; }
  std::span<const spvlower_pass_stats> passes() const {
    return {result_->passes, result_->pass_count};
  }
  std::span<const char* const> lowerings() const {
    return {result_->lowerings, result_->lowering_count};
  }
  std::span<const spvlower_missing> missing() const {
    return {result_->missing, result_->missing_count};
  }
  std::span<const char* const> features() const {
    return {result_->features, result_->feature_count};
  }
  std::span<const spvlower_size_multiple> size_multiples() const {
    return {result_->size_multiples, result_->size_multiple_count};
  }
  std::span<const spvlower_vertex_format> vertex_formats() const {
    return {result_->vertex_formats, result_->vertex_format_count};
  }
  uint32_t subgroup_size() const { return result_->subgroup_size; }
  bool uses_atomic_locks() const { return result_->uses_atomic_locks != 0; }
  std::string_view wgsl() const { return result_->wgsl; }
  std::string_view wgsl_pipeline_description() const { return result_->wgsl_pipeline_description; }

 private:
  std::unique_ptr<const spvlower_result, void (*)(const spvlower_result*)> result_;
};

[[nodiscard]] inline Result lower(std::span<const std::byte> code, const Options& options = {}) {
  std::vector<spvlower_specialization> values;
  values.reserve(options.specializations.size());
  for (const Specialization& value : options.specializations) {
    const char* text = value.data.empty() ? value.text.c_str() : nullptr;
    values.push_back({value.id, text, value.data.data(), value.data.size()});
  }
  spvlower_options c_options = SPVLOWER_OPTIONS_INIT;
  c_options.lower = options.lower;
  c_options.fp64 = options.fp64;
  c_options.fp16 = options.fp16;
  c_options.inline_budget_kib = options.inline_budget_kib;
  c_options.flags = options.flags;
  c_options.specializations = values.data();
  c_options.specialization_count = values.size();
  c_options.dump_ir = options.dump_ir.empty() ? nullptr : options.dump_ir.c_str();
  c_options.device = options.device;
  c_options.lower_names = options.lower_names.empty() ? nullptr : options.lower_names.c_str();
  c_options.atomic_locks = options.atomic_locks ? &*options.atomic_locks : nullptr;
  return Result(spvlower_lower(code.data(), code.size(), &c_options));
}

[[nodiscard]] inline Result lower(std::span<const uint32_t> words, const Options& options = {}) {
  return lower(std::as_bytes(words), options);
}

// Every feature and class.
inline std::vector<spvlower_lowering> lowerings() {
  std::vector<spvlower_lowering> all;
  while (const spvlower_lowering* next = spvlower_lowering_at(all.size())) all.push_back(*next);
  return all;
}

}  // namespace api
}  // namespace spvlower
