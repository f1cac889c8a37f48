#include "passes/legalize/version_downgrade.hpp"

#include "ir/diagnostics.hpp"
#include "ir/entry_point.hpp"
#include "ir/op_table.hpp"
#include "passes/legalize/version_walk.hpp"
#include "target/device.hpp"

namespace spvlower {
namespace {

enum ImageOperandBit : uint32_t {
  kSignExtend = 0x1000,
  kZeroExtend = 0x2000,
  kNontemporal = 0x4000
};
enum LoopControlBit : uint32_t {
  kUnrollBits = 0x3,
  kDependencyBits = 0xc,
  kDependencyLength = 0x8
};

constexpr auto kSpirv14Extensions = std::to_array<std::string_view>(
    {"SPV_EXT_mesh_shader", "SPV_EXT_shader_invocation_reorder", "SPV_KHR_ray_tracing",
     "SPV_NV_cluster_acceleration_structure", "SPV_NV_linear_swept_spheres",
     "SPV_NV_shader_invocation_reorder", "SPV_QCOM_image_processing",
     "SPV_QCOM_image_processing2"});

bool has_image_operands(Op op) {
  return (op >= Op::ImageSampleImplicitLod && op <= Op::ImageWrite) ||
         (op >= Op::ImageSparseSampleImplicitLod && op <= Op::ImageSparseDrefGather) ||
         op == Op::ImageSparseRead || op == Op::ImageSampleFootprintNV;
}

class VersionDowngrader {
 public:
  explicit VersionDowngrader(Context& context)
      : module_(context.module),
        plan_(context.plan),
        input_version_(module_.version),
        // update_requirements then lists every missing feature by its Vulkan name.
        is_checked_by_device_(plan_.device != nullptr && !plan_.device->is_unrestricted() &&
                              !(plan_.requested & kSpirvVersions).any()) {}

  void downgrade_module() {
    module_.version = plan_.get_max_version();
    if (removes_version(1))
      std::erase_if(module_.sources, [](Value node) { return node->op == Op::ModuleProcessed; });
    downgrade_capabilities();
    if (removes_version(5)) replace_dynamic_broadcasts(module_);
    for_each_reachable_node(module_, [&](Node& node) {
      downgrade_annotations(node);
      downgrade_instruction(node);
    });
    if (!is_checked_by_device_) require_compatible_features();
  }

 private:
  // Whether the input has SPIR-V 1.`minor` and the output does not.
  bool removes_version(uint32_t minor) const {
    return module_.version < spirv_version(1, minor) && spirv_version(1, minor) <= input_version_;
  }

  [[noreturn]] void reject_version(const Node& node, uint32_t minor,
                                   std::string_view subject = "it") const {
    cannot_lower(module_, node,
                 concat(subject, " needs SPIR-V 1.", minor, ", and the output is SPIR-V 1.",
                        plan_.max_minor_version));
  }

  bool has_execution_model(std::initializer_list<ExecutionModel> models) const {
    return std::ranges::any_of(module_.entry_points, [&](Value entry_point) {
      return std::ranges::contains(models, get_execution_model(*entry_point));
    });
  }

  void downgrade_capabilities() {
    std::erase(module_.capabilities, Capability::UniformDecoration);  // Shader has it before 1.6.
    for (const auto& [capability, core_capability] :
         {std::pair{Capability::ShaderLayer, Capability::Geometry},
          {Capability::ShaderViewportIndex, Capability::MultiViewport}}) {
      if (!removes_version(5) || std::erase(module_.capabilities, capability) == 0) continue;
      if (has_execution_model({ExecutionModel::Vertex, ExecutionModel::TessellationEvaluation})) {
        module_.require(Capability::ShaderViewportIndexLayerEXT);
      } else if (has_execution_model({ExecutionModel::Geometry, ExecutionModel::Fragment})) {
        module_.require(core_capability);
      }
    }
  }

  void require_compatible_features() const {
    const auto require_version = [&](bool is_used, uint32_t minor, std::string_view name) {
      if (!is_used || !removes_version(minor)) return;
      fail(ErrorCode::kCannotLower, name, " needs SPIR-V 1.", minor,
           ", and the output is SPIR-V 1.", plan_.max_minor_version);
    };
    const auto is_subgroup_capability = [](Capability capability) {
      return capability >= Capability::GroupNonUniform &&
             capability <= Capability::GroupNonUniformQuad;
    };
    require_version(std::ranges::any_of(module_.capabilities, is_subgroup_capability) &&
                        !plan_.lowers(kSubgroupBasic),
                    3, "the GroupNonUniform capability (see --lower=subgroup-basic)");
    require_version(module_.has(Capability::VulkanMemoryModel) && !plan_.lowers(kMemoryModel), 3,
                    "the Vulkan memory model (see --lower=memory-model)");
    require_version(
        module_.has(Capability::WorkgroupMemoryExplicitLayoutKHR) && !plan_.lowers(kSharedLayout),
        4, "explicit layout in shared memory (see --lower=shared-layout)");
    for (const std::string_view extension : kSpirv14Extensions)
      require_version(std::ranges::contains(module_.extensions, extension), 4, extension);
  }

  // Hints, and reflection data that no driver reads.
  bool is_removed_annotation(const Node& node, const Annotation& annotation) const {
    if (annotation.is_name() || !removes_version(4)) return false;
    switch (annotation.decoration) {
      case Decoration::UniformId:
      case Decoration::NoSignedWrap:
      case Decoration::NoUnsignedWrap: return true;
      case Decoration::CounterBuffer:
      case Decoration::UserSemantic:
        return !std::ranges::contains(module_.extensions, "SPV_GOOGLE_hlsl_functionality1");
      case Decoration::UserTypeGOOGLE:
        return !std::ranges::contains(module_.extensions, "SPV_GOOGLE_hlsl_functionality1") &&
               !std::ranges::contains(module_.extensions, "SPV_GOOGLE_decorate_string");
      case Decoration::NonWritable:
        return node.op == Op::Variable && (node.type->storage() == StorageClass::Function ||
                                           node.type->storage() == StorageClass::Private);
      default: return false;
    }
  }

  void downgrade_annotations(Node& node) const {
    erase_annotations(node, [&](const Annotation& annotation) {
      if (is_removed_annotation(node, annotation)) return true;
      if (annotation.form == Op::DecorateId && !annotation.is(Decoration::CounterBuffer) &&
          removes_version(2)) {
        reject_version(node, 2, "its OpDecorateId");
      }
      return false;
    });
  }

  void downgrade_instruction(Node& node) {
    const uint32_t minor = get_syntax(node.op).minimum_minor_version;
    if (node.has(kSpecOp)) return downgrade_spec_operation(node);
    if (has_image_operands(node.op)) return downgrade_image_operands(node);
    switch (node.op) {
      case Op::LoopMerge: return downgrade_loop_control(node);
      case Op::CopyMemory:
      case Op::CopyMemorySized: return require_one_memory_operand(node);
      case Op::TerminateInvocation:
        if (removes_version(6)) node.op = Op::Kill;
        return;
      case Op::ExtInstImport:
        if (removes_version(6) && get_text(node.operand(0)).starts_with("NonSemantic."))
          module_.require_extension("SPV_KHR_non_semantic_info");
        return;
      case Op::PtrEqual:
      case Op::PtrNotEqual:
      case Op::PtrDiff:
        if (removes_version(4)) reject_version(node, 4);
        return;
      case Op::ExecutionModeId:
        if (removes_version(2)) reject_version(node, 2);
        return;
      default:
        // The instructions of 1.3 are the subgroup operations, which no extension provides.
        if (minor == 3 && removes_version(3) && !is_checked_by_device_) reject_version(node, 3);
    }
  }

  void downgrade_spec_operation(Node& node) const {
    if (!removes_version(4)) return;
    if (node.op == Op::Select && node.type->is_composite() && node.operand(0)->type->is_scalar()) {
      if (!node.type->is_vector()) reject_version(node, 4, "a selection of an aggregate");
      const uint32_t count = node.type->component_count;
      node.operand(0) = module_.make(Op::SpecConstantComposite, module_.bool_type(count),
                                     Values(count, node.operand(0)));
    }
    if (node.op != Op::UConvert) return;
    const Type* source = node.operand(0)->type;
    node.op = Op::SConvert;
    if (source->width > node.type->width) return;
    Value extended = module_.spec_op(Op::SConvert, node.type, {node.operand(0)});
    node.op = Op::BitwiseAnd;
    module_.set_operands(node, {extended, module_.constant(node.type, source->mask())});
  }

  void downgrade_image_operands(Node& node) const {
    const auto mask = std::ranges::find(node.operands(), Op::Literal, &Node::op);
    if (mask == node.operands().end()) return;
    auto bits = static_cast<uint32_t>((*mask)->constant_value());
    if (removes_version(4) && (bits & (kSignExtend | kZeroExtend)) != 0) {
      const Type* image = node.operand(0)->type;
      if (image->op == Op::TypeSampledImage) image = image->operand_type(0);
      // Without these operands, the signedness of the sampled type decides.
      if (image->op != Op::TypeImage ||
          image->operand_type(0)->is_signed != ((bits & kSignExtend) != 0)) {
        reject_version(node, 4, "an extension that differs from the sampled type's signedness");
      }
      bits &= ~(kSignExtend | kZeroExtend);
    }
    if (removes_version(6)) bits &= ~kNontemporal;
    *mask = module_.literal(bits);
    if (bits == 0) --node.operand_count;
  }

  void downgrade_loop_control(Node& merge) const {
    if (module_.version >= spirv_version(1, 4)) return;
    const uint32_t bits =
        merge.literal(2) &
        (module_.version >= spirv_version(1, 1) ? kUnrollBits | kDependencyBits : kUnrollBits);
    merge.operand(2) = module_.literal(bits);
    merge.operand_count = (bits & kDependencyLength) != 0 ? 4 : 3;
  }

  void require_one_memory_operand(const Node& copy) const {
    const size_t mask_index = copy.op == Op::CopyMemory ? 2 : 3;
    if (removes_version(4) && copy.operand_count > mask_index &&
        copy.operand_count > mask_index + memory_operand_count(copy.literal(mask_index))) {
      reject_version(copy, 4, "its second memory operand");
    }
  }

  Module& module_;
  const LoweringPlan& plan_;
  uint32_t input_version_;
  bool is_checked_by_device_;
};

}  // namespace

void downgrade_version(Context& context) { VersionDowngrader(context).downgrade_module(); }

}  // namespace spvlower
