#include "analysis/liveness.hpp"
#include "ir/node_map.hpp"
#include "passes/optimize/promotable.hpp"
#include "passes/passes.hpp"
#include "rewrite/rebuild.hpp"

// Pruned SSA construction: phis go on the iterated dominance frontier of a variable's stores where
// it is live, and a walk down the dominator tree carries each variable's value.
namespace spvlower {
namespace {

// Even pruned SSA is quadratic when many live variables meet many edges, as in an interpreter loop.
// So each variable has a budget in proportion to its loads and stores, and the variables of a
// function share operand in proportion to its size. A variable that exceeds both stays in memory.
constexpr PhiBudget kBudgetPerAccess{.operand_count = 4, .step_count = 16};
constexpr PhiBudget kBudgetPerInstruction{.operand_count = 1, .step_count = 16};
constexpr size_t kMinBudgetedInstructions = 256;

struct Local {
  Value variable = nullptr;
  Value value = nullptr;        // At the instruction that the walk has reached.
  Value declaration = nullptr;  // Its DebugDeclare.
  SmallVector<BlockAccess, 4> accesses;
  size_t access_count = 0;
  bool stays_in_memory = false;
};

class LocalPromoter : public Rewriter {
 public:
  LocalPromoter(Builder& builder, NodeMap<Local*>& local_by_pointer)
      : builder_(builder),
        module_(builder.module()),
        function_(builder.function()),
        local_by_pointer_(local_by_pointer) {}

  void run() {
    locals_.reserve(function_.variables.size());
    for (Value variable : function_.variables) {
      if (!points_to_promotable(*variable, module_.storage_only)) continue;
      Local& local = *(local_by_pointer_[variable] = &locals_.emplace_back());
      local.variable = variable;
      local.value = variable->operand_count > 1 ? variable->operand(1)
                                                : module_.undef(variable->type->element);
    }
    if (!locals_.empty()) {
      size_t instruction_count = 0;
      for (Block* block : function_.order) {
        block->for_each_instruction([&](Value instruction) { record_uses(*instruction); });
        instruction_count += block->body.size() + 1;
      }
      insert_phis(instruction_count);
    }
    rebuild(builder_, *this);
    function_.variables.erase_if(
        [&](Value variable) { return find_promoted(variable) != nullptr; });
  }

  void enter(Block& block) override {
    for (; !undo_log_.empty() && undo_log_.back().depth >= block.dominator_depth;
         undo_log_.pop_back()) {
      undo_log_.back().local->value = undo_log_.back().value;
    }
    if (phis_.empty()) return;
    for (const auto& [local, phi] : phis_[block.preorder_index])
      set_value(*local, resolve_replacement(phi));
  }

  Value rewrite(Node& instruction) override {
    if (locals_.empty()) return nullptr;
    if (is_debug_info(instruction)) {
      return std::ranges::any_of(instruction.operands(),
                                 [&](Value operand) { return find_promoted(operand) != nullptr; })
                 ? module_.none()
                 : nullptr;
    }
    Local* local = instruction.operand_count > 0 ? find_promoted(instruction.operand(0)) : nullptr;
    if (local == nullptr) return nullptr;
    if (instruction.op == Op::Load) return promote_load(*local, instruction);
    if (instruction.op == Op::Store) promote_store(*local, instruction);
    return module_.none();
  }

  void leave(Block& block) override {
    if (phis_.empty()) return;
    for (const auto& [successor, slot] : block.successors) {
      for (const auto& [local, phi] : phis_[successor->preorder_index])
        phi->operand(slot) = local->value;
    }
  }

 private:
  struct UndoRecord {
    Local* local;
    Value value;
    uint32_t depth;
  };

  Local* find_promoted(const Node* pointer) const {
    Local* local = local_by_pointer_.get(pointer);
    return local != nullptr && !local->stays_in_memory ? local : nullptr;
  }

  void record_uses(Node& instruction) {
    for (size_t position = 0; position < instruction.operand_count; ++position) {
      Local* local = local_by_pointer_.get(instruction.operand(position));
      if (local == nullptr) continue;
      const bool is_access = (instruction.op == Op::Load || instruction.op == Op::Store) &&
                             !is_volatile_access(instruction);
      if (position == 0 && is_access) {
        record_access(*local, instruction);
      } else if (position == 0 && is_constant_access_chain(instruction) &&
                 get_chain_depth(instruction) <= kMaxPromotedLeaves) {
        local_by_pointer_[&instruction] = local;
      } else if (!is_debug_info(instruction)) {
        local->stays_in_memory = true;
      } else if (position == 3 && is_debug_info(instruction, DebugOp::kDeclare)) {
        local->declaration = &instruction;
      }
    }
    // A phi precedes the access chains on its back edges, so check it from each predecessor.
    if (&instruction != instruction.block->terminator) return;
    for (const auto& [successor, slot] : instruction.block->successors) {
      for (Value phi : successor->phis) {
        if (Local* local = local_by_pointer_.get(phi->operand(slot))) local->stays_in_memory = true;
      }
    }
  }

  static uint32_t get_chain_depth(const Node& chain) {
    uint32_t depth = 0;
    for (const Node* step = &chain; is_access_chain(step->op); step = step->operand(0)) ++depth;
    return depth;
  }

  static void record_access(Local& local, const Node& access) {
    const bool is_store = access.op == Op::Store;
    if (local.accesses.empty() || local.accesses.back().block != access.block) {
      const bool overwrites = is_store && access.operand(0) == local.variable;
      local.accesses.push_back({access.block, !overwrites, false});
    }
    local.accesses.back().writes |= is_store;
    ++local.access_count;
  }

  void insert_phis(size_t instruction_count) {
    VariableLiveness liveness(module_, function_);
    instruction_count += kMinBudgetedInstructions;
    PhiBudget shared{kBudgetPerInstruction.operand_count * instruction_count,
                     kBudgetPerInstruction.step_count * instruction_count};
    for (Local& local : locals_) {
      if (local.stays_in_memory) continue;
      PhiBudget budget{shared.operand_count + kBudgetPerAccess.operand_count * local.access_count,
                       shared.step_count + kBudgetPerAccess.step_count * local.access_count};
      const auto joins = liveness.find_phi_blocks(local.accesses, budget);
      shared = {std::min(shared.operand_count, budget.operand_count),
                std::min(shared.step_count, budget.step_count)};
      local.stays_in_memory = !joins;
      if (!joins || joins->empty()) continue;
      phis_.resize(function_.order.size());
      for (Block* join : *joins) {
        Value phi = join->phis.push_back(make_phi(module_, *join, local.variable->type->element));
        phi->flags = local.variable->flags & kRelaxed;
        inherit_name(local, *phi);
        phis_[join->preorder_index].emplace_back(&local, phi);
      }
    }
  }

  // WGSL is read by people, so its values keep the names of their variables.
  void inherit_name(const Local& local, Node& value) const {
    if (!builder_.plan().writes_wgsl || value.block == nullptr || !value.name().empty()) return;
    module_.copy_annotations(*local.variable, value,
                             [](const Annotation& annotation) { return annotation.is_name(); });
  }

  void set_value(Local& local, Value value) {
    undo_log_.push_back({&local, local.value, builder_.block().dominator_depth});
    local.value = value;
  }

  // Appends the indices that lead from the variable to the pointer, as literals.
  void append_indices(Values& operands, const Node& pointer) const {
    if (pointer.op == Op::Variable) return;
    append_indices(operands, *pointer.operand(0));
    for (Value index : pointer.operands().subspan(1))
      operands.push_back(module_.literal(static_cast<uint32_t>(index->constant_value())));
  }

  Value promote_load(const Local& local, const Node& instruction) {
    Values operands{local.value};
    append_indices(operands, *instruction.operand(0));
    Value value = operands.size() == 1
                      ? local.value
                      : builder_.emit(Op::CompositeExtract, instruction.type, operands);
    if (!instruction.has(kNonUniform) || value->has(kNonUniform)) return value;
    return builder_.emit(Op::CopyObject, value->type, {value}, kNonUniform);
  }

  void promote_store(Local& local, const Node& instruction) {
    Values operands{resolve_replacement(instruction.operand(1)), local.value};
    append_indices(operands, *instruction.operand(0));
    set_value(local, operands.size() == 2
                         ? operands[0]
                         : builder_.emit(Op::CompositeInsert, local.value->type, operands));
    inherit_name(local, *local.value);
    if (local.declaration == nullptr) return;
    Values record(local.declaration->operands());
    record[1] = module_.literal(std::to_underlying(DebugOp::kValue));
    record[3] = local.value;
    if (std::ranges::none_of(record, [&](Value operand) {
          return operand->block != nullptr && operand != local.value;
        })) {
      builder_.emit(Op::ExtInst, local.declaration->type, record);
    }
  }

  Builder& builder_;
  Module& module_;
  Function& function_;
  NodeMap<Local*>& local_by_pointer_;  // For variables and the chains into them.
  std::vector<Local> locals_;
  std::vector<std::vector<std::pair<Local*, Value>>> phis_;  // By preorder index.
  SmallVector<UndoRecord, 64> undo_log_;
};

}  // namespace

bool promote_locals(Context& context) {
  NodeMap<Local*> local_by_pointer(context.module.node_count());
  for (Function* function : context.module.functions) {
    Builder builder(context, *function);
    LocalPromoter(builder, local_by_pointer).run();
  }
  return true;
}

}  // namespace spvlower
