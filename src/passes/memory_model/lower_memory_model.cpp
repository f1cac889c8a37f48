#include <bit>

#include "ir/diagnostics.hpp"
#include "ir/entry_point.hpp"
#include "ir/op_table.hpp"
#include "passes/edits.hpp"
#include "passes/memory_model/coherence.hpp"
#include "passes/passes.hpp"

// In the GLSL450 model, every access to Coherent memory is made available and visible to the whole
// device, and barriers order those accesses. That is at least what a non-private access asks for.
namespace spvlower {
namespace {

constexpr uint32_t kGlsl450Model = 1;
constexpr uint32_t kVulkanModel = 3;

template <class... Enum>
constexpr uint32_t make_mask(Enum... bits) {
  return (std::to_underlying(bits) | ...);
}

// The bits of a Memory Operands or Image Operands mask that only the Vulkan model has.
struct AccessMaskBits {
  uint32_t scopes;  // Two adjacent bits, each with a parameter.
  uint32_t non_private;
  uint32_t is_volatile;  // Zero if the GLSL450 model has the bit too.
  uint32_t parameters;   // The lower bits that have a parameter.
  uint32_t second_parameters;
};

constexpr AccessMaskBits kPointerBits{
    make_mask(MemoryAccess::MakePointerAvailable, MemoryAccess::MakePointerVisible),
    make_mask(MemoryAccess::NonPrivatePointer), 0, make_mask(MemoryAccess::Aligned), 0};
constexpr AccessMaskBits kTexelBits{0x300, 0x400, 0x800, 0xff, 0x4};

constexpr uint32_t kVulkanOnlySemantics =
    make_mask(MemorySemantics::OutputMemory, MemorySemantics::MakeAvailable,
              MemorySemantics::MakeVisible, MemorySemantics::Volatile);
constexpr uint32_t kStorageSemantics = make_mask(
    MemorySemantics::UniformMemory, MemorySemantics::WorkgroupMemory, MemorySemantics::ImageMemory);

bool is_cooperative_memory_access(Op op) {
  const std::string_view name = get_short_name(op);
  return name.starts_with("Cooperative") && (name.contains("Load") || name.contains("Store"));
}

class MemoryModelLowering {
 public:
  explicit MemoryModelLowering(Module& module)
      : module_(module),
        marker_(module),
        has_tessellation_control_(std::ranges::any_of(module.entry_points, [](const Node* entry) {
          return get_execution_model(*entry) == ExecutionModel::TessellationControl;
        })) {}

  void lower_block(Block& block) {
    code_.clear();
    for (Value node : block.body) {
      const size_t first_added = code_.size();
      const bool is_kept = get_op_info(node->op).is_pure() || lower_instruction(*node);
      for (Value added : std::span(code_).subspan(first_added)) {
        added->block = &block;
        added->location = node->location;
      }
      if (is_kept) code_.push_back(node);
    }
    block.body.assign(code_);
  }

 private:
  // Returns whether the instruction is still needed.
  bool lower_instruction(Node& node) {
    switch (node.op) {
      case Op::ControlBarrier:
        if (!lower_synchronization(node, 1, 1) &&
            node.literal(0) != std::to_underlying(Scope::Subgroup))
          node.operand(1) = module_.u32(
              std::to_underlying(has_tessellation_control_ ? Scope::Invocation : Scope::Workgroup));
        return true;
      case Op::MemoryBarrier: return lower_synchronization(node, 0, 1);
      case Op::CopyMemory:
      case Op::CopyMemorySized: lower_access_masks(node, kPointerBits, 2); return true;
      case Op::ImageRead:
      case Op::ImageSparseRead:
      case Op::ImageWrite:
      case Op::ImageFetch:
      case Op::ImageSparseFetch: lower_access_masks(node, kTexelBits, 1); return true;
      default: break;
    }
    if (is_atomic(node.op)) {
      lower_atomic(node);
    } else if (node.op == Op::Load || node.op == Op::Store ||
               is_cooperative_memory_access(node.op)) {
      lower_access_masks(node, kPointerBits, 1);
    }
    return true;
  }

  void decorate_operand(Node& node, size_t index, Decoration decoration) {
    Value& operand = node.operand(index);
    if (operand->type->is_address()) {
      operand = marker_.decorate_address(operand, decoration, code_);
    } else if (operand->type->op == Op::TypeUntypedPointerKHR &&
               operand->type->storage() == StorageClass::PhysicalStorageBuffer) {
      cannot_lower(
          module_, node,
          concat("operand ", index + 1,
                 " is an untyped address, which the GLSL450 memory model cannot make coherent"));
    } else {
      marker_.decorate_variable(operand, decoration);
    }
  }

  // The first `pointer_count` operands are accessed. There is at most one mask for each.
  void lower_access_masks(Node& node, const AccessMaskBits& bits, size_t pointer_count) {
    size_t mask_index = find_first_literal(node);
    uint32_t all_bits = 0;
    for (size_t masks = 0; masks < pointer_count && mask_index < node.operand_count; ++masks) {
      const uint32_t mask = node.literal(mask_index);
      all_bits |= mask;
      const uint32_t new_mask = mask & ~(bits.scopes | bits.non_private | bits.is_volatile);
      node.operand(mask_index) = module_.literal(new_mask);
      const int preceding_count =
          std::popcount(mask & bits.parameters) + std::popcount(mask & bits.second_parameters);
      const auto scope_count = static_cast<uint32_t>(std::popcount(mask & bits.scopes));
      const auto scopes =
          node.operands().subspan(mask_index + 1 + static_cast<size_t>(preceding_count));
      std::shift_left(scopes.begin(), scopes.end(), scope_count);
      node.operand_count -= scope_count;
      const bool is_only_operand = mask_index + 1 == node.operand_count && masks == 0;
      if (new_mask == 0 && is_only_operand && (node.op == Op::Load || node.op == Op::Store))
        --node.operand_count;
      mask_index += memory_operand_count(new_mask);
    }
    // A built-in that changes during execution must be decorated, not merely loaded as, volatile.
    const bool is_volatile = (all_bits & bits.is_volatile) != 0 ||
                             (node.op == Op::Load && has_bit(all_bits, MemoryAccess::Volatile) &&
                              node.operand(0)->type->storage() == StorageClass::Input);
    for (size_t index = 0; index < pointer_count; ++index) {
      if ((all_bits & bits.non_private) != 0) decorate_operand(node, index, Decoration::Coherent);
      if (is_volatile) decorate_operand(node, index, Decoration::Volatile);
    }
  }

  uint32_t get_constant_operand(const Node& node, size_t index) const {
    if (!node.operand(index)->has(kKnown)) {
      cannot_lower(module_, node,
                   concat("operand ", index + 1,
                          " is a scope or memory semantics that is not a constant; "
                          "set its specialization constants with --spec ID=VALUE"),
                   ErrorCode::kNeedsSpecialization);
    }
    return node.literal(index);
  }

  // Lowers the scope at `scope_index` and the semantics after it. Returns whether they still order
  // any memory. Outputs are ordered by OpControlBarrier itself in the GLSL450 model.
  bool lower_synchronization(Node& node, size_t scope_index, size_t semantics_count) {
    const auto scope = static_cast<Scope>(get_constant_operand(node, scope_index));
    // The GLSL450 model has no Workgroup scope in tessellation control shaders.
    if (scope == Scope::QueueFamily || (scope == Scope::Workgroup && has_tessellation_control_))
      node.operand(scope_index) = module_.u32(std::to_underlying(Scope::Device));
    bool orders_memory = false;
    for (size_t index = scope_index + 1; index <= scope_index + semantics_count; ++index) {
      const uint32_t semantics = get_constant_operand(node, index) & ~kVulkanOnlySemantics;
      const bool has_storage = (semantics & kStorageSemantics) != 0;
      node.operand(index) = module_.u32(has_storage ? semantics : 0);
      orders_memory |= has_storage;
    }
    return orders_memory;
  }

  void lower_atomic(Node& node) {
    const bool is_volatile = has_bit(get_constant_operand(node, 2), MemorySemantics::Volatile);
    lower_synchronization(node, 1, node.op == Op::AtomicCompareExchange ? 2 : 1);
    if (is_volatile) decorate_operand(node, 0, Decoration::Volatile);
  }

  Module& module_;
  CoherenceMarker marker_;
  bool has_tessellation_control_;
  std::vector<Value> code_;  // The new body of the current block.
};

}  // namespace

bool lower_memory_model(Context& context) {
  Module& module = context.module;
  if (!context.plan.lowers(kMemoryModel)) return false;
  if (module.memory_model->literal(1) != kVulkanModel) return false;
  if (module.has(Capability::CooperativeMatrixKHR) && !context.plan.lowers(kCooperativeMatrix)) {
    fail(ErrorCode::kCannotLower,
         "cannot lower memory-model: the capability CooperativeMatrixKHR requires the Vulkan "
         "memory model; lower cooperative-matrix too");
  }
  MemoryModelLowering lowering(module);
  for (const Function* function : module.functions) {
    for (Block* block : function->order) lowering.lower_block(*block);
  }
  module.memory_model->operand(1) = module.literal(kGlsl450Model);
  // Removed now, as later passes choose their scopes and semantics by these.
  std::erase(module.capabilities, Capability::VulkanMemoryModel);
  std::erase(module.capabilities, Capability::VulkanMemoryModelDeviceScope);
  std::erase(module.extensions, "SPV_KHR_vulkan_memory_model");
  return true;
}

}  // namespace spvlower
