// What a module needs because of its stages, execution modes and shared memory.
#include <map>
#include <ranges>
#include <set>

#include "ir/entry_point.hpp"
#include "ir/float_environment.hpp"
#include "ir/op_table.hpp"
#include "target/block_layout.hpp"
#include "target/capabilities.hpp"
#include "target/vulkan_requirements.hpp"

namespace spvlower {
namespace {

struct StageNames {
  ExecutionModel model;
  std::string_view stage_bit;
  std::string_view store_feature = {};
  std::string_view limit_prefix = {};  // Of the stages that have workgroups.
};

constexpr std::string_view kVertexStores = "vertexPipelineStoresAndAtomics";

constexpr auto kStageNames = std::to_array<StageNames>({
    {ExecutionModel::Vertex, "VK_SHADER_STAGE_VERTEX_BIT", kVertexStores},
    {ExecutionModel::TessellationControl, "VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT",
     kVertexStores},
    {ExecutionModel::TessellationEvaluation, "VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT",
     kVertexStores},
    {ExecutionModel::Geometry, "VK_SHADER_STAGE_GEOMETRY_BIT", kVertexStores},
    {ExecutionModel::Fragment, "VK_SHADER_STAGE_FRAGMENT_BIT", "fragmentStoresAndAtomics"},
    {ExecutionModel::GLCompute, "VK_SHADER_STAGE_COMPUTE_BIT", {}, "maxCompute"},
    {ExecutionModel::TaskEXT, "VK_SHADER_STAGE_TASK_BIT_EXT", {}, "maxTask"},
    {ExecutionModel::MeshEXT, "VK_SHADER_STAGE_MESH_BIT_EXT", {}, "maxMesh"},
    {ExecutionModel::RayGenerationKHR, "VK_SHADER_STAGE_RAYGEN_BIT_KHR"},
    {ExecutionModel::IntersectionKHR, "VK_SHADER_STAGE_INTERSECTION_BIT_KHR"},
    {ExecutionModel::AnyHitKHR, "VK_SHADER_STAGE_ANY_HIT_BIT_KHR"},
    {ExecutionModel::ClosestHitKHR, "VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR"},
    {ExecutionModel::MissKHR, "VK_SHADER_STAGE_MISS_BIT_KHR"},
    {ExecutionModel::CallableKHR, "VK_SHADER_STAGE_CALLABLE_BIT_KHR"},
});

const StageNames* find_stage_names(ExecutionModel model) {
  const auto found = std::ranges::find(kStageNames, model, &StageNames::model);
  return found != kStageNames.end() ? &*found : nullptr;
}

// Visits the instructions of `functions` and of every function that they call.
void visit_call_tree(std::vector<const Function*> worklist, FunctionRef<void(const Node&)> visit) {
  std::set<const Node*> visited(worklist.begin(), worklist.end());
  while (!worklist.empty()) {
    const Function* function = worklist.back();
    worklist.pop_back();
    function->for_each_instruction([&](Value node) {
      if (node->op == Op::FunctionCall && visited.insert(node->operand(0)).second)
        worklist.push_back(as_function(node->operand(0)));
      visit(*node);
    });
  }
}

// Blocks alias each other, and other variables follow each other.
uint64_t compute_shared_size(const std::vector<const Node*>& variables, TypeLayouts& layouts) {
  uint64_t size = 0;
  for (const Node* variable : variables) {
    Type* type = variable->type->element;
    if (is_block(type)) {
      size = std::max(size, layouts.get_explicit_size(type));
    } else {
      const TypeLayouts::Extent extent = layouts.get_implicit_extent(type);
      size = align_offset(size, extent.alignment) + extent.size;
    }
  }
  return size;
}

class EntryPointRequirements {
 public:
  EntryPointRequirements(const Module& module, const Device* device,
                         std::vector<VulkanRequirement>& list)
      : module_(module), device_(device), list_(list) {}

  void collect() {
    std::map<ExecutionModel, std::vector<const Function*>> functions_by_model;
    for (Value entry_point : module_.entry_points)
      functions_by_model[get_execution_model(*entry_point)].push_back(
          get_entry_function(*entry_point));
    for (const auto& [model, functions] : functions_by_model) {
      if (const StageNames* stage = find_stage_names(model)) collect_stage(*stage, functions);
    }
    collect_modes();
    if (device_ != nullptr) collect_limits();
  }

 private:
  void add(std::string_view name, std::string subject, const Node* user = nullptr,
           uint64_t minimum_value = 0) {
    const auto [entry, is_new] = list_indexes_.try_emplace(std::string(name), list_.size());
    VulkanRequirement requirement{{entry->first}, std::move(subject), user, minimum_value};
    if (is_new) {
      list_.push_back(std::move(requirement));
    } else if (minimum_value > list_[entry->second].minimum_value) {
      list_[entry->second] = std::move(requirement);
    }
  }

  void collect_stage(const StageNames& stage, const std::vector<const Function*>& functions) {
    // Every device that has subgroup operations has them in compute shaders.
    if (stage.model == ExecutionModel::GLCompute) return;
    visit_call_tree(functions, [&](const Node& node) {
      if (!stage.store_feature.empty() && writes_resource(node))
        add(stage.store_feature, "", &node);
      if (!is_subgroup_operation(node.op)) return;
      add(stage.stage_bit, "subgroupSupportedStages", &node);
      const bool is_quad =
          node.op == Op::GroupNonUniformQuadBroadcast || node.op == Op::GroupNonUniformQuadSwap;
      if (is_quad && stage.model != ExecutionModel::Fragment)
        add("subgroupQuadOperationsInAllStages", "", &node);
    });
  }

  void collect_modes() {
    std::map<const Node*, std::vector<Value>> float_controls;  // By entry function.
    for (Value mode : module_.execution_modes) {
      const auto kind = static_cast<ExecutionMode>(mode->literal(1));
      if (kind == ExecutionMode::LocalSizeId) add("maintenance4", "execution mode LocalSizeId");
      if (kind == ExecutionMode::SubgroupUniformControlFlowKHR)
        add("shaderSubgroupUniformControlFlow", "execution mode SubgroupUniformControlFlowKHR");
      if (!is_float_control(kind)) continue;
      constexpr std::array kModeNames{"DenormPreserve", "DenormFlushToZero",
                                      "SignedZeroInfNanPreserve", "RoundingModeRTE",
                                      "RoundingModeRTZ"};
      const char* name =
          kModeNames[mode->literal(1) - std::to_underlying(ExecutionMode::DenormPreserve)];
      add(concat("shader", name, "Float", mode->literal(2)),
          concat("execution mode ", name, " ", mode->literal(2)));
      float_controls[mode->operand(0)].push_back(mode);
    }
    for (const auto& [function, modes] : float_controls) {
      const FloatEnvironment environment = make_float_environment(modes);
      add_independence("denormBehaviorIndependence", environment, &FloatModes::preserves_denormals,
                       &FloatModes::flushes_denormals);
      add_independence("roundingModeIndependence", environment, &FloatModes::rounds_to_nearest,
                       &FloatModes::rounds_toward_zero);
    }
  }

  void add_independence(std::string_view property, const FloatEnvironment& environment,
                        bool FloatModes::* first_mode, bool FloatModes::* second_mode) {
    const auto modes_conflict = [&](uint32_t width, uint32_t other_width) {
      const FloatModes& modes = environment.get_modes(width);
      const FloatModes& other = environment.get_modes(other_width);
      return (modes.*first_mode && other.*second_mode) || (modes.*second_mode && other.*first_mode);
    };
    if (modes_conflict(16, 64)) {
      add(property, "different modes for 16-bit and 64-bit floats", nullptr, kIndependenceAll);
    } else if (modes_conflict(32, 16) || modes_conflict(32, 64)) {
      add(property, "different modes for 32-bit and other floats", nullptr, kIndependence32BitOnly);
    }
  }

  // Sizes that depend on specialization constants count as their minimum.
  void collect_limits() {
    std::vector<const Node*> shared_variables;
    for (Value global : module_.globals) {
      if (global->op == Op::Variable && global->type->storage() == StorageClass::Workgroup)
        shared_variables.push_back(global);
    }
    const uint64_t total_size = compute_shared_size(shared_variables, layouts_);
    collect_workgroup_sizes();
    for (Value entry_point : module_.entry_points) {
      const StageNames* stage = find_stage_names(get_execution_model(*entry_point));
      if (stage == nullptr || stage->limit_prefix.empty()) continue;
      const std::string limit = concat(stage->limit_prefix, "SharedMemorySize");
      if (total_size > device_->get_value(limit)) add_shared_size(*entry_point, limit);
    }
  }

  void add_shared_size(const Node& entry_point, const std::string& limit) {
    std::map<uint32_t, const Node*> used;  // By node index.
    visit_call_tree({get_entry_function(entry_point)}, [&](const Node& node) {
      if (is_debug_info(node)) return;
      for (const Node* operand : node.operands()) {
        if (operand->op == Op::Variable && operand->type->storage() == StorageClass::Workgroup)
          used.emplace(operand->index, operand);
      }
    });
    const std::vector<const Node*> variables(std::from_range, used | std::views::values);
    if (const uint64_t size = compute_shared_size(variables, layouts_); size != 0)
      add(limit, concat("the shared memory of ", describe_entry_point(entry_point)), nullptr, size);
  }

  void collect_workgroup_sizes() {
    const auto sizes = collect_workgroup_size_operands();
    for (Value entry_point : module_.entry_points) {
      const StageNames* stage = find_stage_names(get_execution_model(*entry_point));
      const auto size = sizes.find(builtin_size_ != nullptr ? nullptr : entry_point->operand(1));
      if (stage == nullptr || stage->limit_prefix.empty() || size == sizes.end()) continue;
      const std::string subject =
          concat("the workgroup size of ", describe_entry_point(*entry_point));
      uint64_t invocation_count = 1;
      for (size_t axis = 0; axis < std::min<size_t>(3, size->second.size()); ++axis) {
        const Node* value = size->second[axis];
        if (value->op != Op::Literal && !value->has(kSplat)) continue;
        invocation_count =
            std::min(invocation_count * (value->constant_value() & low_mask(32)), low_mask(32));
        add(concat(stage->limit_prefix, "WorkGroupSize[", axis, "]"), subject, nullptr,
            std::max<uint64_t>(value->constant_value(), 1));
      }
      add(concat(stage->limit_prefix, "WorkGroupInvocations"), subject, nullptr,
          std::max<uint64_t>(invocation_count, 1));
    }
  }

  // By entry function, in one pass over the modes. The WorkgroupSize built-in has the key null.
  std::map<const Node*, std::span<Value>> collect_workgroup_size_operands() {
    std::map<const Node*, std::span<Value>> sizes;
    for (Value mode : module_.execution_modes) {
      const auto kind = static_cast<ExecutionMode>(mode->literal(1));
      if (kind == ExecutionMode::LocalSize || kind == ExecutionMode::LocalSizeId)
        sizes[mode->operand(0)] = mode->operands().subspan(2);
    }
    for (Value global : module_.globals) {
      if (global->op != Op::Variable && find_builtin(*global) == BuiltIn::WorkgroupSize) {
        builtin_size_ = global;
        sizes[nullptr] = global->has(kSpecOp) ? std::span<Value>() : global->operands();
      }
    }
    return sizes;
  }

  static std::string describe_entry_point(const Node& entry_point) {
    return concat("entry point '", escape_text(get_text(entry_point.operand(2))), "'");
  }

  const Module& module_;
  const Device* device_;
  std::vector<VulkanRequirement>& list_;
  std::map<std::string, size_t> list_indexes_;
  TypeLayouts layouts_;
  const Node* builtin_size_ = nullptr;
};

}  // namespace

bool writes_resource(const Node& instruction) {
  if (instruction.op == Op::ImageWrite) return true;
  const bool is_write = instruction.op == Op::Store || instruction.op == Op::CopyMemory ||
                        (is_atomic(instruction.op) && instruction.op != Op::AtomicLoad);
  if (!is_write) return false;
  const StorageClass storage = instruction.operand(0)->type->storage();
  return has_host_layout(storage) || storage == StorageClass::Image;
}

std::string_view get_store_feature(ExecutionModel model) {
  const StageNames* stage = find_stage_names(model);
  return stage != nullptr ? stage->store_feature : std::string_view();
}

void collect_entry_point_requirements(const Module& module, const Device* device,
                                      std::vector<VulkanRequirement>& list) {
  EntryPointRequirements(module, device, list).collect();
}

}  // namespace spvlower
