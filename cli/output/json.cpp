#include "cli/output/json.hpp"

#include <nlohmann/json.hpp>

#include "cli/output/text.hpp"
#include "support/strings.hpp"

namespace spvlower::cli {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson convert_to_json(const spvlower_place& location) {
  const auto make_nullable_text = [](const char* text) {
    return *text ? OrderedJson(truncate_name(text)) : OrderedJson();
  };
  return {{"function", make_nullable_text(location.function)},
          {"file", make_nullable_text(location.file)},
          {"line", location.line != 0 ? OrderedJson(location.line) : OrderedJson()}};
}

OrderedJson convert_to_json(const spvlower_need& need) {
  OrderedJson json = convert_to_json(need.place);
  json["lowering"] = need.lowering;
  json["instruction"] = need.instruction;
  return json;
}

OrderedJson convert_to_json(const spvlower_cost& cost) {
  OrderedJson json = convert_to_json(cost.place);
  json["before"] = cost.before;
  json["after"] = cost.after;
  return json;
}

OrderedJson convert_to_json(const spvlower_pass_stats& pass) {
  return {
      {"name", pass.name}, {"nanoseconds", pass.nanoseconds}, {"instructions", pass.instructions}};
}

OrderedJson convert_to_json(const spvlower_missing& missing) {
  OrderedJson json = convert_to_json(missing.place);
  json["requirement"] = *missing.requirement ? OrderedJson(missing.requirement) : OrderedJson();
  json["cause"] = missing.cause;
  return json;
}

OrderedJson convert_to_json(const spvlower_size_multiple& multiple) {
  return {{"set", multiple.set}, {"binding", multiple.binding}, {"bytes", multiple.bytes}};
}

OrderedJson convert_to_json(const spvlower_vertex_format& format) {
  return {{"location", format.location}, {"format", format.format}};
}

OrderedJson convert_to_json(const char* name) { return name; }

template <typename Item>
OrderedJson convert_to_json(std::span<const Item> items) {
  OrderedJson array = OrderedJson::array();
  for (const Item& item : items) array.push_back(convert_to_json(item));
  return array;
}

void add_reports(OrderedJson& json, const Outcome& outcome, const Settings& settings) {
  const Result& result = *outcome.result;
  json["lower"] = convert_to_json(result.lowerings());
  json["bytes_before"] = outcome.input_bytes;
  if (settings.has_flag(SPVLOWER_FLAG_CHECK)) {
    json["needs"] = convert_to_json(result.needs());
  } else {
    json["bytes_after"] = get_output_size(result);
    OrderedJson& host = json["host"];
    host["features"] = convert_to_json(result.features());
    host["size_multiples"] = convert_to_json(result.size_multiples());
    host["vertex_formats"] = convert_to_json(result.vertex_formats());
    if (result.subgroup_size() != 0) host["subgroup_size"] = result.subgroup_size();
    if (result.uses_atomic_locks()) {
      const spvlower_binding& locks = *settings.options.atomic_locks;
      host["atomic_locks"] = {{"set", locks.set}, {"binding", locks.binding}};
    }
    if (settings.writes_wgsl())
      json["webgpu"] = OrderedJson::parse(result.wgsl_pipeline_description());
  }
  if (settings.has_flag(SPVLOWER_FLAG_REPORT)) json["costs"] = convert_to_json(result.costs());
  if (settings.has_flag(SPVLOWER_FLAG_STATS)) json["passes"] = convert_to_json(result.passes());
}

}  // namespace

std::string format_outcome_json(const Job& job, const Outcome& outcome, const Settings& settings) {
  OrderedJson json = {{"input", job.input}, {"status", static_cast<int>(outcome.code)}};
  if (outcome.error.empty()) {
    if (!job.output.empty()) json["output"] = job.output;
    add_reports(json, outcome, settings);
  } else {
    json["error"] = outcome.error;
  }
  if (outcome.result && !outcome.result->missing().empty())
    json["missing"] = convert_to_json(outcome.result->missing());
  if (outcome.result && !outcome.result->ir().empty()) json["ir"] = outcome.result->ir();
  return json.dump(/*indent=*/-1, ' ', /*ensure_ascii=*/true,
                   OrderedJson::error_handler_t::replace);
}

std::string format_json_document(std::span<const std::string> outcomes) {
  return "{\"files\":[\n" + join(outcomes, ",\n") + "\n]}\n";
}

}  // namespace spvlower::cli
