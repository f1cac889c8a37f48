#include "formats/wgsl/writer.hpp"

#include <cmath>

#include "formats/wgsl/function_writer.hpp"
#include "formats/wgsl/pipeline_description.hpp"
#include "formats/wgsl/textures.hpp"
#include "ir/diagnostics.hpp"
#include "ir/entry_point.hpp"
#include "ir/op_table.hpp"

namespace spvlower::wgsl {
namespace {

constexpr uint32_t kMaxOverrideId = 65535;
// What Dawn and wgpu accept; the specification guarantees 2047.
constexpr uint32_t kMaxConstructorArguments = 32767;

bool is_override(const Node& constant) {
  return is_spec_constant(constant.op) || (constant.has(kSpecOp) && constant.type->is_scalar());
}

bool is_table(const Node& constant) {
  return constant.op == Op::ConstantComposite && !constant.type->is_vector();
}

class ModuleWriter {
 public:
  explicit ModuleWriter(const Module& module) : module_(module), state_(module) {}

  WgslModule write() {
    add_names();
    std::string globals;
    for (const Node* constant : constants_) globals += format_constant(*constant);
    if (!globals.empty()) globals += '\n';
    for (const Node* variable : variables_) globals += format_variable(*variable);
    if (!variables_.empty()) globals += '\n';

    ValuePlan plan(module_);
    std::string functions;
    for (const Function* function : module_.functions)
      write_function(state_, plan, *function, entry_points_.get(function), functions);
    if (state_.types.uses_f16()) state_.extensions.insert("f16");
    std::string source =
        concat(format_directives(), state_.types.declarations(), globals, functions);
    source.pop_back();
    return {std::move(source), describe_pipelines(state_)};
  }

 private:
  // Entry points choose first, as the host refers to them by name; then the overrides.
  void add_names() {
    for (const Node* entry : module_.entry_points) {
      entry_points_[entry->operand(1)] = entry;
      add_name(entry->operand(1), get_text(entry->operand(2)), "main");
      for (Value size : find_workgroup_size(module_, *entry).value_or(std::array<Value, 3>{}))
        find_constants(size);
    }
    for (const Node* global : module_.globals) {
      if (is_spec_constant(global->op)) find_constants(global);
      if (global->op != Op::Variable || !is_declared(*global)) continue;
      variables_.push_back(global);
      add_name(global, global->name(), get_default_name(*global));
      if (global->operand_count > 1) find_constants(global->operand(1));
      if (global->type->element->op == Op::TypeArray)
        find_constants(global->type->element->operand(1));
    }
    for (const Function* function : module_.functions) {
      if (entry_points_.get(function) == nullptr) add_name(function, function->name(), "function_");
      function->for_each_instruction([&](const Node* instruction) {
        if (is_debug_info(*instruction)) return;
        for (const Node* operand : instruction->operands()) find_constants(operand);
      });
    }
    std::ranges::sort(constants_, {}, &Node::index);
  }

  void add_name(const Node* node, std::string_view name, std::string_view fallback) {
    state_.get_name(node) = state_.global_scope.add_name(name, fallback);
  }

  // GLSL's anonymous blocks have only a type name.
  static std::string get_default_name(const Node& variable) {
    const std::string_view block_name = variable.type->element->name();
    return block_name.empty() ? "global" : concat(block_name, "_data");
  }

  bool is_declared(const Node& variable) const {
    const VariableUse& use = state_.uses.get_use(&variable);
    if (variable.type->storage() == StorageClass::Input) return use.is_used_in_callee;
    // The next stage may read an output that this one never writes.
    return use.stages != 0 ||
           (variable.type->storage() == StorageClass::Output && !find_builtin(variable));
  }

  // Names the overrides and tables that `root` is made of.
  void find_constants(const Node* root) {
    const auto visit = [&](const Node* node) {
      if (node != nullptr && node->block == nullptr && node->type != module_.none() &&
          !node->has(kSplat) && node->op != Op::Variable && node->op != Op::Function &&
          !std::exchange(is_visited_[node], true)) {
        pending_.push_back(node);
      }
    };
    for (visit(root); !pending_.empty();) {
      const Node* constant = pending_.back();
      pending_.pop_back();
      std::ranges::for_each(constant->operands(), visit);
      if (!is_override(*constant) && !is_table(*constant)) continue;
      constants_.push_back(constant);
      add_name(constant, constant->name(), is_table(*constant) ? "table" : "constant");
    }
  }

  std::string format_constant(const Node& constant) {
    const std::string& name = state_.get_name(&constant);
    if (constant.operand_count > kMaxConstructorArguments) {
      cannot_lower(module_, constant,
                   concat("it has ", constant.operand_count,
                          " elements; WGSL implementations allow ", kMaxConstructorArguments));
    }
    if (!is_spec_constant(constant.op)) {
      return concat(is_table(constant) ? "const " : "override ", name, " = ",
                    expressions_.format_definition(constant).text, ";\n");
    }
    const Type& type = *constant.type;
    const uint64_t id = constant.find_decoration(Decoration::SpecId)->operands[0]->constant_value();
    const uint64_t bits =
        type.is_bool() ? constant.op == Op::SpecConstantTrue : constant.literal(0);
    if (id > kMaxOverrideId || !override_ids_.insert(id).second ||
        (type.is_float() && !std::isfinite(float_value(type.width, bits)))) {
      cannot_lower(module_, constant,
                   concat("a WGSL override needs a finite value and an id of its own, at most ",
                          kMaxOverrideId, "; give it a value with --spec ", id, "=VALUE"),
                   ErrorCode::kNeedsSpecialization);
    }
    return concat("@id(", id, ") override ", name, ": ", state_.types.format_type(&type, constant),
                  " = ", format_scalar(type, bits, type.is_signed).text, ";\n");
  }

  std::string format_shared_type(const Node& variable, bool is_atomic) {
    const Type* type = variable.type->element;
    if (type->op != Op::TypeArray || type->element_count() != 0)
      return state_.types.format_type(type, variable, is_atomic);
    return concat("array<", state_.types.format_type(type->element, variable, is_atomic), ", ",
                  expressions_.format_use(type->operand(1)).as_operand(), ">");
  }

  std::string format_variable(const Node& variable) {
    const std::string& name = state_.get_name(&variable);
    const VariableUse& use = state_.uses.get_use(&variable);
    const StorageClass storage = variable.type->storage();
    if (storage == StorageClass::Workgroup) {
      return concat("var<workgroup> ", name, ": ", format_shared_type(variable, use.is_atomic),
                    ";\n");
    }
    const std::optional<BindingPoint> point = find_binding_point(variable);
    if (!point) {
      return concat(
          "var<private> ", name, ": ", state_.types.format_type(variable.type->element, variable),
          variable.operand_count > 1 ? " = " + expressions_.format_use(variable.operand(1)).text
                                     : "",
          ";\n");
    }
    const std::string prefix =
        concat("@group(", point->group, ") @binding(", point->binding, ") var");
    if (storage == StorageClass::UniformConstant)
      return concat(prefix, " ", name, ": ", format_handle_type(state_, variable), ";\n");
    const std::string_view space = is_uniform_buffer(variable)   ? "uniform"
                                   : is_read_only(variable, use) ? "storage, read"
                                                                 : "storage, read_write";
    return concat(prefix, "<", space, "> ", name, ": ",
                  state_.types.format_type(variable.type->element, variable, use.is_atomic), ";\n");
  }

  std::string format_directives() const {
    std::string text;
    for (const std::string_view name : state_.extensions) text += concat("enable ", name, ";\n");
    for (const std::string_view name : state_.language_features)
      text += concat("requires ", name, ";\n");
    // Vulkan allows both under conditions that WGSL's analysis takes for non-uniform.
    if (state_.uses_derivatives) text += "diagnostic(off, derivative_uniformity);\n";
    if (state_.extensions.contains("subgroups")) text += "diagnostic(off, subgroup_uniformity);\n";
    return text.empty() ? text : text + "\n";
  }

  const Module& module_;
  ModuleState state_;
  ExpressionWriter expressions_{state_};
  NodeMap<const Node*> entry_points_;  // By function.
  std::vector<const Node*> variables_;
  std::vector<const Node*> constants_;
  std::set<uint64_t> override_ids_;
  NodeMap<bool> is_visited_;
  std::vector<const Node*> pending_;
};

}  // namespace
}  // namespace spvlower::wgsl

spvlower::WgslModule spvlower::write_wgsl(const Module& module) {
  return wgsl::ModuleWriter(module).write();
}
