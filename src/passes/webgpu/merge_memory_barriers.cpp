#include "analysis/call_graph.hpp"
#include "ir/diagnostics.hpp"
#include "ir/entry_point.hpp"
#include "ir/op_table.hpp"
#include "passes/passes.hpp"
#include "passes/webgpu/barriers.hpp"

// WGSL's atomics are relaxed, and its only fences are part of a workgroup's control barriers.
// Without atomics, a fence can synchronize only by way of a control barrier, so each of those takes
// on the memory semantics of all the fences.
namespace spvlower {
namespace {

constexpr uint64_t kOrdering = std::to_underlying(MemorySemantics::Acquire) |
                               std::to_underlying(MemorySemantics::Release) |
                               std::to_underlying(MemorySemantics::AcquireRelease) |
                               std::to_underlying(MemorySemantics::SequentiallyConsistent);
constexpr uint64_t kDeviceMemory = std::to_underlying(MemorySemantics::UniformMemory) |
                                   std::to_underlying(MemorySemantics::ImageMemory);
constexpr uint64_t kAnyMemory =
    kDeviceMemory | std::to_underlying(MemorySemantics::WorkgroupMemory);

// An atomic whose result is unused, as in the store of a part of a word, cannot acquire anything.
bool uses_atomic_result(const Module& module) {
  bool found = false;
  for (const Function* function : module.functions) {
    function->for_each_instruction([&](Value user) {
      found |= std::ranges::any_of(user->operands(), [](Value one) { return is_atomic(one->op); });
    });
  }
  return found;
}

// Vulkan allows a barrier with subgroup scope in any stage.
void reject_graphics_barriers(const Module& module) {
  const auto with_barriers = find_functions_reaching(module, &is_control_barrier);
  for (const Node* entry : module.entry_points) {
    if (get_execution_model(*entry) != ExecutionModel::GLCompute &&
        with_barriers.contains(entry->operand(1))) {
      cannot_lower(module, *entry,
                   "it has a control barrier, which WGSL allows only in compute shaders");
    }
  }
}

class BarrierMerger {
 public:
  explicit BarrierMerger(Module& module) : module_(module) {}

  void run() {
    for (const Function* function : module_.functions) {
      for (Block* block : function->order) visit_block(*block);
    }
    if (!control_barriers_.empty()) reject_graphics_barriers(module_);
    if (lone_fence_ != nullptr && uses_atomic_result(module_)) {
      cannot_lower(module_, *lone_fence_,
                   "it may order atomics, and WGSL has no memory barrier apart from a control "
                   "barrier");
    }
    const bool has_storage_image = std::ranges::any_of(module_.globals, [](Value global) {
      return global->op == Op::Variable && global->type->element->op == Op::TypeImage &&
             global->type->element->literal(5) == 2;
    });
    const uint64_t mask = has_storage_image
                              ? ~uint64_t{0}
                              : ~uint64_t{std::to_underlying(MemorySemantics::ImageMemory)};
    for (Value barrier : control_barriers_) {
      barrier->operand(2) =
          module_.u32(static_cast<uint32_t>((get_semantics(*barrier, 2) | fenced_memory_) & mask));
    }
  }

 private:
  uint64_t get_semantics(const Node& instruction, size_t index) const {
    if (!instruction.operand(index)->has(kKnown))
      cannot_lower(module_, instruction, "its memory semantics are not a constant");
    return instruction.operand(index)->constant_value();
  }

  // A fence with no memory access between it and a control barrier is part of that barrier.
  void visit_block(Block& block) {
    const Node* pending_fence = nullptr;
    bool follows_barrier = false;
    block.body.erase_if([&](Value instruction) {
      if (instruction->op == Op::MemoryBarrier) {
        fenced_memory_ |= get_semantics(*instruction, 1) & kDeviceMemory;
        if (!follows_barrier) pending_fence = instruction;
        return true;
      }
      if (get_op_info(instruction->op).is_pure() || is_debug_info(*instruction)) return false;
      follows_barrier = instruction->op == Op::ControlBarrier;
      if (follows_barrier) control_barriers_.push_back(instruction);
      if (!follows_barrier && pending_fence != nullptr) lone_fence_ = pending_fence;
      pending_fence = nullptr;
      if (is_atomic(instruction->op)) visit_atomic(*instruction);
      return false;
    });
    if (pending_fence != nullptr) lone_fence_ = pending_fence;
  }

  void visit_atomic(const Node& atomic) {
    const uint64_t semantics = get_semantics(atomic, 2);
    if ((semantics & kOrdering) != 0 && (semantics & kAnyMemory) != 0)
      cannot_lower(module_, atomic, "it orders other accesses, and WGSL's atomics are relaxed");
  }

  Module& module_;
  std::vector<Value> control_barriers_;
  const Node* lone_fence_ = nullptr;
  uint64_t fenced_memory_ = 0;
};

}  // namespace

bool merge_memory_barriers(Context& context) {
  if (context.plan.writes_wgsl) BarrierMerger(context.module).run();
  return false;
}

}  // namespace spvlower
