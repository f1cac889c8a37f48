#include "target/declaration_uses.hpp"

#include <set>

#include "ir/op_table.hpp"
#include "support/strings.hpp"
#include "support/text.hpp"
#include "target/atomic_features.hpp"
#include "target/registry.hpp"

namespace spvlower {
namespace {

// The capabilities that UseCollector detects by rules of its own, as the grammar has none for them.
constexpr std::string_view kInferredCapabilities =
    "Int64 Float64 Int16 Int8 Float16 Int64Atomics InterpolationFunction ImageCubeArray "
    "SampledCubeArray StorageImageReadWithoutFormat StorageImageWriteWithoutFormat "
    "DotProductInputAll DotProductInput4x8Bit DotProductInput4x8BitPacked "
    "WorkgroupMemoryExplicitLayoutKHR WorkgroupMemoryExplicitLayout8BitAccessKHR "
    "WorkgroupMemoryExplicitLayout16BitAccessKHR VulkanMemoryModelDeviceScope "
    "BFloat16DotProductKHR BFloat16CooperativeMatrixKHR Float8CooperativeMatrixEXT "
    "StorageBuffer16BitAccess UniformAndStorageBuffer16BitAccess StoragePushConstant16 "
    "StorageInputOutput16 StorageBuffer8BitAccess UniformAndStorageBuffer8BitAccess "
    "StoragePushConstant8 SPV_KHR_non_semantic_info";

constexpr uint32_t kDimCube = 3;
constexpr uint32_t kDimSubpassData = 6;
constexpr uint32_t kVulkanMemoryModel = 3;

class UseCollector {
 public:
  UseCollector(const Module& module, std::map<std::string_view, const Node*>& uses)
      : module_(module), uses_(uses), is_visited_(module.node_count()), is_op_recorded_(kOpCount) {}

  void collect() {
    for (const Function* function : module_.functions)
      function->for_each_instruction([&](Value node) { visit_root(*node); });
    for (const Function* function : module_.functions) {
      visit_root(*function);
      for (Value parameter : function->parameters) visit_root(*parameter);
    }
    for (const auto* list : {&module_.entry_points, &module_.execution_modes, &module_.globals}) {
      for (Value node : *list) {
        // Expressions are written only if they are used.
        if (!node->has(kSpecOp) && node->op != Op::SpecConstantComposite) visit_root(*node);
      }
    }
    visit_root(*module_.memory_model);
  }

 private:
  // What the types and constants of `root` use is attributed to it, as they have no location.
  void visit_root(const Node& root) {
    user_ = &root;
    is_visited_[root.index] = 1;
    visit_node(root);
    while (!worklist_.empty()) {
      const Node* node = worklist_.back();
      worklist_.pop_back();
      visit_node(*node);
    }
  }

  void enqueue_global(const Node* node) {
    if (node->block != nullptr || node->op == Op::Literal || node->op == Op::Text ||
        node->op == Op::Label || node->op == Op::Function || node == module_.none())
      return;
    if (std::exchange(is_visited_[node->index], 1) == 0) worklist_.push_back(node);
  }

  void visit_node(const Node& node) {
    enqueue_global(node.type);
    for (const Node* operand : node.operands()) enqueue_global(operand);
    record_annotations(node);
    // Every reduction lists the same capabilities, and only its group operation selects one.
    if (is_subgroup_reduction(node.op)) return record_reduction(node);
    if (is_atomic(node.op)) record_atomic(node);
    const uint32_t opcode = std::to_underlying(node.op);
    if (!is_atomic(node.op) && std::exchange(is_op_recorded_[opcode], 1) == 0 &&
        opcode < kGlslOpBase)
      record_all(get_opcode_requirements(opcode));
    if (opcode < kGlslOpBase && !node.has(kSpecOp) && !get_op_info(node.op).is_pure())
      record_enumerants(node);
    record_inferred_uses(node);
  }

  void record_enumerants(const Node& node) {
    for (const EnumOperand& operand : get_enum_operands(std::to_underlying(node.op))) {
      if (operand.index >= node.operand_count) continue;
      const Node* value = node.operand(operand.index);
      if (value->op == Op::Literal || value->has(kSplat))
        record_enumerant(operand.kind, node.literal(operand.index));
    }
  }

  void record_enumerant(uint32_t kind, uint32_t value) {
    if (recorded_enumerants_.emplace(kind, value).second)
      record_all(get_enumerant_requirements(kind, value));
  }

  void record_annotations(const Node& node) {
    if (node.has(kNonUniform)) record("ShaderNonUniform");
    for (const Annotation* annotation = node.annotations; annotation != nullptr;
         annotation = annotation->next) {
      if (annotation->is_name()) continue;
      for (const Node* operand : annotation->operands) enqueue_global(operand);
      if (std::exchange(is_op_recorded_[std::to_underlying(annotation->form)], 1) == 0)
        record_all(get_opcode_requirements(std::to_underlying(annotation->form)));
      record_enumerant(kDecorationKind, std::to_underlying(annotation->decoration));
      if (annotation->is(Decoration::BuiltIn))
        record_enumerant(kBuiltInKind,
                         static_cast<uint32_t>(annotation->operands[0]->constant_value()));
    }
  }

  void record_reduction(const Node& node) {
    const auto operation = static_cast<GroupOperation>(node.literal(1));
    record("GroupNonUniform");
    record_list(operation < GroupOperation::ClusteredReduce ? "GroupNonUniformArithmetic"
                : operation == GroupOperation::ClusteredReduce
                    ? "GroupNonUniformClustered"
                    : "GroupNonUniformPartitionedEXT GroupNonUniformPartitionedNV");
  }

  void record_atomic(const Node& node) {
    const Type* type = get_atomic_value_type(node);
    if (type->is_int() && type->width == 64) record("Int64Atomics");
    if (type->is_vector()) return record("AtomicFloat16VectorNV");
    if (node.op == Op::AtomicFAddEXT) {
      record("SPV_EXT_shader_atomic_float_add");
      record(type->width == 16   ? "AtomicFloat16AddEXT"
             : type->width == 32 ? "AtomicFloat32AddEXT"
                                 : "AtomicFloat64AddEXT");
    } else if (node.op == Op::AtomicFMinEXT || node.op == Op::AtomicFMaxEXT) {
      record(type->width == 16   ? "AtomicFloat16MinMaxEXT"
             : type->width == 32 ? "AtomicFloat32MinMaxEXT"
                                 : "AtomicFloat64MinMaxEXT");
    }
  }

  void record_number_type(const Type& type) {
    const uint32_t width = type.literal(0);
    const bool is_int = type.op == Op::TypeInt;
    if (width == 64) record(is_int ? "Int64" : "Float64");
    if (width == 16) {
      record(is_int ? "Int16" : "Float16");
      record_list(
          "StorageBuffer16BitAccess UniformAndStorageBuffer16BitAccess "
          "StoragePushConstant16 StorageInputOutput16");
    }
    if (width == 8)
      record_list(
          "Int8 StorageBuffer8BitAccess UniformAndStorageBuffer8BitAccess StoragePushConstant8");
    if ((type.type_flags & kHasOpaque16) != 0) record("BFloat16DotProductKHR");
  }

  void record_image_access(const Node& node, std::string_view capability) {
    const Type* image = node.operand(0)->type;
    if (image->op == Op::TypeImage && image->literal(6) == 0 &&
        image->literal(1) != kDimSubpassData)
      record(capability);
  }

  void record_inferred_uses(const Node& node) {
    switch (node.op) {
      case Op::TypeInt:
      case Op::TypeFloat: return record_number_type(static_cast<const Type&>(node));
      case Op::TypeImage:
        if (node.literal(1) == kDimCube && node.literal(3) != 0)
          record_list("ImageCubeArray SampledCubeArray");
        return;
      case Op::TypeCooperativeMatrixKHR: {
        const TypeFlags types = static_cast<const Type&>(node).type_flags;
        if ((types & kHasOpaque16) != 0) record("BFloat16CooperativeMatrixKHR");
        if ((types & kHasOpaque8) != 0) record("Float8CooperativeMatrixEXT");
        return;
      }
      case Op::TypePointer:
      case Op::TypeUntypedPointerKHR:
        if (const auto& pointer = static_cast<const Type&>(node);
            pointer.storage() == StorageClass::Workgroup &&
            (!pointer.is_pointer() || is_block(strip_arrays(pointer.element)))) {
          record_list(
              "WorkgroupMemoryExplicitLayoutKHR WorkgroupMemoryExplicitLayout8BitAccessKHR "
              "WorkgroupMemoryExplicitLayout16BitAccessKHR");
        }
        return;
      case Op::ImageRead:
      case Op::ImageSparseRead: return record_image_access(node, "StorageImageReadWithoutFormat");
      case Op::ImageWrite: return record_image_access(node, "StorageImageWriteWithoutFormat");
      case Op::GlslInterpolateAtCentroid:
      case Op::GlslInterpolateAtSample:
      case Op::GlslInterpolateAtOffset: return record("InterpolationFunction");
      case Op::MemoryModel:
        if (node.literal(1) == kVulkanMemoryModel) record("VulkanMemoryModelDeviceScope");
        return;
      case Op::ExtInstImport: {  // A vendor's instruction set has the name of its extension.
        const std::string_view name = get_text(node.operand(0));
        return record(name.starts_with("NonSemantic.") ? "SPV_KHR_non_semantic_info" : name);
      }
      default:
        if (get_op_info(node.op).signature == Signature::kIntDot)
          record_list("DotProductInputAll DotProductInput4x8Bit DotProductInput4x8BitPacked");
    }
  }

  void record(std::string_view name) { uses_.try_emplace(name, user_); }

  void record_all(const NameList& names) {
    for (const std::string_view name : names) record(name);
  }

  void record_list(std::string_view names) { record_all(split(names, ' ')); }

  const Module& module_;
  std::map<std::string_view, const Node*>& uses_;
  std::vector<uint8_t> is_visited_;
  std::vector<uint8_t> is_op_recorded_;
  std::set<std::pair<uint32_t, uint32_t>> recorded_enumerants_;
  std::vector<const Node*> worklist_;
  const Node* user_ = nullptr;
};

}  // namespace

DeclarationUses::DeclarationUses(const Module& module) { UseCollector(module, uses_).collect(); }

const Node* DeclarationUses::find_use(std::string_view name) const {
  const auto found = uses_.find(name);
  return found != uses_.end() ? found->second : nullptr;
}

const Node* DeclarationUses::find_use(Capability capability) const {
  return find_use(get_capability_name(capability));
}

bool DeclarationUses::is_unused(std::string_view name) const {
  return find_use(name) == nullptr &&
         (has_only_grammar_uses(name) ||
          std::ranges::contains(split(kInferredCapabilities, ' '), name));
}

bool DeclarationUses::is_unused(Capability capability) const {
  return is_unused(get_capability_name(capability));
}

std::string get_capability_name(Capability capability) {
  const std::optional<CapabilityInfo> info = find_capability_info(std::to_underlying(capability));
  return info ? std::string(info->name) : concat("capability ", std::to_underlying(capability));
}

}  // namespace spvlower
