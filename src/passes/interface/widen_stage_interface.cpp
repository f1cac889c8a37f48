#include "ir/diagnostics.hpp"
#include "ir/entry_point.hpp"
#include "ir/node_map.hpp"
#include "passes/interface/stage_rewriter.hpp"
#include "passes/passes.hpp"

namespace spvlower {
namespace {

// The kinds of entry point that list a variable.
enum StageUse : uint8_t { kWithVertexArrays = 1 << 0, kWithoutVertexArrays = 1 << 1 };

bool has_vertex_arrays(ExecutionModel model, StorageClass storage) {
  if (model == ExecutionModel::TessellationControl) return true;
  return storage == StorageClass::Input
             ? model == ExecutionModel::TessellationEvaluation || model == ExecutionModel::Geometry
             : model == ExecutionModel::MeshEXT || model == ExecutionModel::MeshNV;
}

NodeMap<uint8_t> find_stage_uses(const Module& module) {
  NodeMap<uint8_t> uses;
  for (const Node* entry_point : module.entry_points) {
    const ExecutionModel model = get_execution_model(*entry_point);
    for (const Node* variable : get_interface(*entry_point)) {
      const auto storage = static_cast<StorageClass>(variable->literal(0));
      uses[variable] |=
          has_vertex_arrays(model, storage) ? kWithVertexArrays : kWithoutVertexArrays;
    }
  }
  return uses;
}

class StageWidener {
 public:
  StageWidener(Module& module, TypeFlags widened_types)
      : module_(module),
        types_(module, widened_types, SplitPolicy::kOnlyIfNecessary),
        uses_(find_stage_uses(module)) {}

  void widen_variable(Node& old, StageRewriter& rewriter) {
    require_widenable(old);
    std::vector<Value> new_variables;
    StageVariable variable =
        replace_stage_variable(module_, types_, old, is_arrayed(old), new_variables);
    rewriter.add_replacement(old, std::move(variable), new_variables);
  }

 private:
  void require_widenable(const Node& variable) {
    Type* type = variable.type->element;
    const auto require = [&](bool condition, std::string_view reason) {
      if (!condition) cannot_lower(module_, variable, reason);
    };
    const auto has = [&](Decoration decoration) {
      return has_stage_decoration(variable, decoration);
    };
    require(!has(Decoration::BuiltIn), "the type of a built-in cannot change");
    require(types_.map(type) != nullptr, "the type contains a lowered type in an opaque one");
    const bool is_widened = types_.may_change(type->type_flags & kHasNarrow);
    const bool has_vectors = types_.may_change(type->type_flags & kHasWide) &&
                             (type->type_flags & (kHasInt64Vector | kHasFloat64Vector)) != 0;
    require(!is_widened || !captures_narrow_type(variable),
            "transform feedback captures a 16-bit component; Vulkan requires at least 32 bits");
    require(
        !(is_widened || has_vectors) || !has(Decoration::PerTaskNV),
        "a PerTaskNV block has explicit offsets, which allow only 64-bit scalars to be lowered");
    require(!types_.get_layout(type).needs_split || !has(Decoration::PerViewNV),
            "the variable must be split, which is not supported with PerViewNV");
  }

  bool captures_narrow_type(const Node& variable) const {
    if (variable.type->storage() != StorageClass::Output ||
        !has_stage_decoration(variable, Decoration::XfbBuffer)) {
      return false;
    }
    if (variable.find_decoration(Decoration::Offset) != nullptr) return true;
    const Type* block = strip_arrays(variable.type->element);
    for (const Annotation* annotation = is_block(block) ? block->annotations : nullptr;
         annotation != nullptr; annotation = annotation->next) {
      if (annotation->is(Decoration::Offset) && annotation->member != kWhole &&
          types_.may_change(block->element_type(annotation->member)->type_flags & kHasNarrow)) {
        return true;
      }
    }
    return false;
  }

  bool is_arrayed(const Node& variable) {
    const Type* type = variable.type->element;
    if (!type->is_array()) return false;
    if (has_stage_decoration(variable, Decoration::PerVertexKHR)) return true;
    const uint8_t uses = uses_.get(&variable);
    if ((uses & kWithVertexArrays) == 0 || has_stage_decoration(variable, Decoration::Patch))
      return false;
    if ((uses & kWithoutVertexArrays) != 0 &&
        (types_.get_layout(type).needs_split || types_.get_layout(type->element).needs_split)) {
      cannot_lower(
          module_, variable,
          "the variable must be split, but is a per-vertex array in only some of the entry "
          "points that list it; put those entry points in separate modules");
    }
    return true;
  }

  Module& module_;
  StageTypes types_;
  NodeMap<uint8_t> uses_;
};

}  // namespace

bool widen_stage_interface(Context& context) {
  Module& module = context.module;
  const TypeFlags widened_types = context.plan.get_widened_interface_types();
  const auto needs_widening = [&](const Node* global) {
    return global->op == Op::Variable && is_stage_interface(global->type->storage()) &&
           (global->type->element->type_flags & widened_types) != 0;
  };
  if (std::ranges::none_of(module.globals, needs_widening)) return false;
  StageWidener widener(module, widened_types);
  StageRewriter rewriter(context);
  for (Value global : module.globals) {
    if (needs_widening(global)) widener.widen_variable(*global, rewriter);
  }
  rewriter.rewrite_module(widened_types);
  return true;
}

}  // namespace spvlower
