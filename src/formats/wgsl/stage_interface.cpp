#include "formats/wgsl/stage_interface.hpp"

#include "formats/wgsl/expressions.hpp"
#include "ir/diagnostics.hpp"
#include "ir/entry_point.hpp"

namespace spvlower::wgsl {
namespace {

struct BuiltinName {
  BuiltIn builtin;
  std::string_view name;
  std::string_view extension;
  std::string_view language_feature;
};

constexpr auto kBuiltinNames = std::to_array<BuiltinName>({
    {BuiltIn::Position, "position"},
    {BuiltIn::ClipDistance, "clip_distances", "clip_distances"},
    {BuiltIn::VertexIndex, "vertex_index"},
    {BuiltIn::InstanceIndex, "instance_index"},
    {BuiltIn::FragCoord, "position"},
    {BuiltIn::FrontFacing, "front_facing"},
    {BuiltIn::FragDepth, "frag_depth"},
    {BuiltIn::PrimitiveId, "primitive_index", "primitive_index"},
    {BuiltIn::SampleId, "sample_index"},
    {BuiltIn::SampleMask, "sample_mask"},
    {BuiltIn::LocalInvocationId, "local_invocation_id"},
    {BuiltIn::LocalInvocationIndex, "local_invocation_index"},
    {BuiltIn::GlobalInvocationId, "global_invocation_id"},
    {BuiltIn::WorkgroupId, "workgroup_id"},
    {BuiltIn::NumWorkgroups, "num_workgroups"},
    {BuiltIn::SubgroupSize, "subgroup_size", "subgroups"},
    {BuiltIn::SubgroupLocalInvocationId, "subgroup_invocation_id", "subgroups"},
    {BuiltIn::SubgroupId, "subgroup_id", "subgroups", "subgroup_id"},
    {BuiltIn::NumSubgroups, "num_subgroups", "subgroups", "subgroup_id"},
});

std::string format_interpolation(const Node& variable) {
  const auto has = [&](Decoration one) { return variable.find_decoration(one) != nullptr; };
  if (has(Decoration::Flat) || variable.type->element->is_int()) return "@interpolate(flat) ";
  const std::string_view sampling = has(Decoration::Sample)     ? ", sample"
                                    : has(Decoration::Centroid) ? ", centroid"
                                                                : "";
  if (has(Decoration::NoPerspective)) return concat("@interpolate(linear", sampling, ") ");
  return sampling.empty() ? "" : concat("@interpolate(perspective", sampling, ") ");
}

}  // namespace

StageInterface::StageInterface(ModuleState& state, NameScope& local_names, const Node& entry_point)
    : state_(state), entry_point_(entry_point) {
  const auto interface = get_interface(entry_point);
  has_second_blend_source_ = std::ranges::any_of(interface, [&](Value variable) {
    return get_decoration_literal(*variable, Decoration::Index) != 0;
  });
  NameScope member_names;
  bool has_position = false;
  for (const Node* variable : interface) {
    const bool is_used = state.uses.get_use(variable).stages != 0;
    if (variable->type->storage() == StorageClass::Input && is_used)
      add_input(local_names, *variable);
    if (variable->type->storage() == StorageClass::Output && !state.get_name(variable).empty()) {
      add_output(member_names, *variable);
      has_position |= find_builtin(*variable) == BuiltIn::Position;
    }
  }
  if (get_execution_model(entry_point) == ExecutionModel::Vertex && !has_position) {
    result_members_ +=
        concat("  @builtin(position) ", member_names.add_name("position", ""), ": vec4f,\n");
    result_arguments_ += result_arguments_.empty() ? "vec4f()" : ", vec4f()";
  }
  if (!result_members_.empty())
    result_type_ =
        state.global_scope.add_name(state.get_name(entry_point.operand(1)) + "_output", "");
}

StageInterface::~StageInterface() {
  for (auto& [variable, name] : global_names_) state_.get_name(variable) = std::move(name);
}

// WGSL's integer built-ins are unsigned.
std::string StageInterface::format_interface_type(const Node& variable) {
  const Type* type = variable.type->element;
  return type->is_int() && find_builtin(variable) ? TypeWriter::format_integer_type(type, false)
                                                  : state_.types.format_type(type, variable);
}

std::string StageInterface::format_attributes(const Node& variable) {
  if (const std::optional<BuiltIn> builtin = find_builtin(variable)) {
    const auto* row = std::ranges::find(kBuiltinNames, *builtin, &BuiltinName::builtin);
    if (row == kBuiltinNames.end()) {
      cannot_lower(state_.module, variable,
                   concat("WGSL has no counterpart of built-in ", std::to_underlying(*builtin)));
    }
    if (!row->extension.empty()) state_.extensions.insert(row->extension);
    if (!row->language_feature.empty()) state_.language_features.insert(row->language_feature);
    const bool is_invariant = variable.find_decoration(Decoration::Invariant) != nullptr;
    return concat("@builtin(", row->name, ") ",
                  is_invariant && row->name == "position" ? "@invariant " : "");
  }
  std::string text =
      concat("@location(", get_decoration_literal(variable, Decoration::Location), ") ");
  const bool is_input = variable.type->storage() == StorageClass::Input;
  if ((get_execution_model(entry_point_) == ExecutionModel::Fragment) == is_input)
    return text + format_interpolation(variable);
  if (!has_second_blend_source_) return text;
  state_.extensions.insert("dual_source_blending");
  return concat(text, "@blend_src(", get_decoration_literal(variable, Decoration::Index), ") ");
}

void StageInterface::add_input(NameScope& local_names, const Node& variable) {
  const Type* type = variable.type->element;
  const std::string private_name = state_.get_name(&variable);
  global_names_.emplace_back(&variable, private_name);
  std::string name = local_names.add_name(variable.name(), "input");
  parameters_ +=
      concat("  ", format_attributes(variable), name, ": ", format_interface_type(variable), ",\n");
  if (type->is_signed && find_builtin(variable)) {
    const std::string converted = convert_signedness({name}, false, type).text;
    name = local_names.add_name(name + "_signed", "");
    prologue_.push_back(concat("let ", name, " = ", converted, ";"));
  }
  if (!private_name.empty()) prologue_.push_back(concat(private_name, " = ", name, ";"));
  state_.get_name(&variable) = name;
}

void StageInterface::add_output(NameScope& member_names, const Node& variable) {
  const std::string& name = state_.get_name(&variable);
  const std::string type = format_interface_type(variable);
  result_members_ +=
      concat("  ", format_attributes(variable), member_names.add_name(name, ""), ": ", type, ",\n");
  const bool converts = variable.type->element->is_signed && find_builtin(variable);
  result_arguments_ +=
      concat(result_arguments_.empty() ? "" : ", ", converts ? concat(type, "(", name, ")") : name);
}

std::string StageInterface::format_stage_attributes() const {
  const ExecutionModel model = get_execution_model(entry_point_);
  if (model == ExecutionModel::Vertex) return "@vertex";
  if (model == ExecutionModel::Fragment) return "@fragment";
  const auto sizes = find_workgroup_size(state_.module, entry_point_);
  if (!sizes) {
    cannot_lower(state_.module, entry_point_,
                 "its workgroup size is not three scalars; give the specialization constants in it "
                 "values with --spec ID=VALUE",
                 ErrorCode::kNeedsSpecialization);
  }
  std::string text = "@compute @workgroup_size(";
  for (const Node* size : *sizes) {
    if (text.back() != '(') text += ", ";
    text += size->op == Op::Literal || size->has(kKnown)
                ? concat(size->constant_value())
                : ExpressionWriter(state_).format_use(size, false).text;
  }
  return text + ")";
}

std::string StageInterface::format_header() const {
  std::string text;
  if (!result_type_.empty())
    text = concat("struct ", result_type_, " {\n", result_members_, "}\n\n");
  return concat(text, format_stage_attributes(), "\nfn ", state_.get_name(entry_point_.operand(1)),
                parameters_.empty() ? "(" : "(\n", parameters_, ")",
                result_type_.empty() ? "" : " -> ", result_type_, " {\n");
}

std::string StageInterface::format_result() const {
  return result_type_.empty() ? "" : concat(result_type_, "(", result_arguments_, ")");
}

}  // namespace spvlower::wgsl
