#include "formats/wgsl/pipeline_description.hpp"

#include <format>
#include <map>

#include "formats/wgsl/texture_binding.hpp"
#include "ir/entry_point.hpp"
#include "passes/webgpu/layout.hpp"

namespace spvlower::wgsl {
namespace {

void append_item(std::string& list, const std::string& item) {
  list += concat(list.empty() ? "" : ",", item);
}

std::string describe_texture(const TextureBinding& texture, const VariableUse& use) {
  if (!texture.format.empty()) {
    const char* access = !texture.is_written ? "read-only"
                         : texture.is_read   ? "read-write"
                                             : "write-only";
    return std::format(R"("storageTexture":{{"access":"{}","format":"{}","viewDimension":"{}"}})",
                       access, texture.format, texture.dimension);
  }
  const Type& sampled = *texture.sampled_type;
  const char* sample_type = texture.is_depth    ? "depth"
                            : sampled.is_signed ? "sint"
                            : sampled.is_int()  ? "uint"
                            : use.is_sampled    ? "float"
                                                : "unfilterable-float";
  return std::format(R"("texture":{{"sampleType":"{}","viewDimension":"{}","multisampled":{}}})",
                     sample_type, texture.dimension, texture.is_multisampled);
}

std::string describe_resource(const Module& module, const Node& variable, const VariableUse& use) {
  const Type* type = variable.type->element;
  if (type->op == Op::TypeSampler) {
    const char* sampler_type = use.is_compared     ? "comparison"
                               : use.is_unfiltered ? "non-filtering"
                                                   : "filtering";
    return std::format(R"("sampler":{{"type":"{}"}})", sampler_type);
  }
  if (variable.type->storage() == StorageClass::UniformConstant)
    return describe_texture(get_texture_binding(module, variable, use), use);
  const char* kind = is_uniform_buffer(variable)   ? "uniform"
                     : is_read_only(variable, use) ? "read-only-storage"
                                                   : "storage";
  return std::format(R"("buffer":{{"type":"{}","minBindingSize":{}}})", kind,
                     use.stages != 0 ? get_wgsl_layout(type).size : 0);
}

// An unused buffer is listed with no visibility, so that the host may go on binding it.
std::string describe_bind_groups(const ModuleState& state) {
  std::map<BindingPoint, const Node*> variables;
  for (const Node* global : state.module.globals) {
    const std::optional<BindingPoint> point = find_binding_point(*global);
    if (!point) continue;
    if (state.uses.get_use(global).stages != 0) {
      variables[*point] = global;
    } else if (global->type->element->is_struct()) {
      variables.emplace(*point, global);
    }
  }
  std::vector<std::string> groups;
  for (const auto& [point, variable] : variables) {
    if (point.group >= groups.size()) groups.resize(point.group + 1);
    const VariableUse& use = state.uses.get_use(variable);
    append_item(groups[point.group],
                std::format(R"({{"binding":{},"visibility":{},{}}})", point.binding, use.stages,
                            describe_resource(state.module, *variable, use)));
  }
  std::string list;
  for (const std::string& entries : groups)
    append_item(list, concat(R"({"entries":[)", entries, "]}"));
  return list;
}

}  // namespace

std::string describe_pipelines(ModuleState& state) {
  std::string entry_points;
  for (const Node* entry : state.module.entry_points) {
    const ExecutionModel model = get_execution_model(*entry);
    const char* stage = model == ExecutionModel::Vertex     ? "vertex"
                        : model == ExecutionModel::Fragment ? "fragment"
                                                            : "compute";
    append_item(entry_points, std::format(R"({{"stage":"{}","entryPoint":"{}"}})", stage,
                                          state.get_name(entry->operand(1))));
  }
  std::string features;
  for (const std::string_view extension : state.extensions) {
    std::string name(extension == "f16" ? "shader-f16" : extension);
    std::ranges::replace(name, '_', '-');
    append_item(features, concat("\"", name, "\""));
  }
  return std::format(R"({{"entryPoints":[{}],"requiredFeatures":[{}],"bindGroupLayouts":[{}]}})",
                     entry_points, features, describe_bind_groups(state));
}

}  // namespace spvlower::wgsl
