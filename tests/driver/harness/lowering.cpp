#include "driver/harness/lowering.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <sstream>
#include <stdexcept>

namespace spvlower::test {
namespace {

std::vector<spvlower_lowering> get_all_lowerings() {
  std::vector<spvlower_lowering> all = {{"features", "", SPVLOWER_ALL_FEATURES}, {"none", "", 0}};
  for (size_t index = 0; spvlower_lowering_at(index) != nullptr; ++index) {
    if (spvlower_lowering_at(index)->set != 0) all.push_back(*spvlower_lowering_at(index));
  }
  return all;
}

}  // namespace

Outcome try_lower(std::span<const std::byte> code, const Request& request) {
  std::vector<spvlower_specialization> values;
  for (const auto& [id, bytes] : request.specializations) {
    values.push_back({id, nullptr, bytes.data(), bytes.size()});
  }
  spvlower_options options = SPVLOWER_OPTIONS_INIT;
  options.lower = request.lower;
  options.lower_names = request.lower_names.empty() ? nullptr : request.lower_names.c_str();
  options.device = request.device;
  options.fp64 = request.fp64;
  options.fp16 = request.fp16;
  options.flags = request.flags | SPVLOWER_FLAG_VERIFY_PASSES;
  options.specializations = values.data();
  options.specialization_count = values.size();
  const std::unique_ptr<const spvlower_result, decltype(&spvlower_result_free)> result(
      spvlower_lower(code.data(), code.size(), &options), spvlower_result_free);

  Outcome outcome = {result->status, result->message,
                     Words(result->words, result->words + result->word_count)};
  for (const spvlower_need& need : std::span(result->needs, result->need_count)) {
    outcome.needs.push_back(std::string(need.lowering) + ": " + need.instruction);
  }
  return outcome;
}

Outcome try_lower(const Words& module, const Request& request) {
  return try_lower(std::as_bytes(std::span(module)), request);
}

Words lower(const Words& module, const Request& request) {
  Outcome outcome = try_lower(module, request);
  if (outcome.status != SPVLOWER_OK) {
    throw std::runtime_error("status " + std::to_string(outcome.status) + ": " + outcome.message);
  }
  return std::move(outcome.words);
}

spvlower_set parse_set(std::string_view names) {
  const auto all = get_all_lowerings();
  spvlower_set set = 0;
  std::istringstream list{std::string(names)};
  for (std::string name; std::getline(list, name, ',');) {
    const auto found = std::ranges::find(all, name, &spvlower_lowering::name);
    if (found == all.end()) {
      throw std::runtime_error("no feature or class is called " + name);
    }
    set |= found->set;
  }
  return set;
}

std::string describe_set(spvlower_set set) {
  auto families_first = get_all_lowerings();
  std::ranges::stable_sort(families_first, std::greater(), [](const spvlower_lowering& lowering) {
    return std::popcount(lowering.set);
  });
  std::string names;
  for (const spvlower_lowering& lowering : families_first) {
    if (lowering.set != 0 && (set & lowering.set) == lowering.set) {
      names.append(names.empty() ? "" : ",").append(lowering.name);
      set &= ~lowering.set;
    }
  }
  return names.empty() ? "none" : names;
}

std::vector<spvlower_lowering> single_classes() {
  auto classes = get_all_lowerings();
  std::erase_if(classes, [](const spvlower_lowering& lowering) {
    return !std::has_single_bit(lowering.set) || (lowering.set & SPVLOWER_ALL_FEATURES) != 0;
  });
  return classes;
}

}  // namespace spvlower::test
