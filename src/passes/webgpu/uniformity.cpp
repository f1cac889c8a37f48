#include "passes/webgpu/uniformity.hpp"

#include <unordered_map>

#include "analysis/construct_tree.hpp"
#include "ir/entry_point.hpp"

// In the graph, a block stands for the control flow at its start, its terminator for that after its
// branch, a variable for its contents, and a function for its result.
namespace spvlower {
namespace {

bool is_uniform_builtin(const Node& variable, Uniformity::Rules rules) {
  const std::optional<BuiltIn> builtin = find_builtin(variable);
  if (builtin == BuiltIn::WorkgroupId || builtin == BuiltIn::NumWorkgroups) return true;
  return rules == Uniformity::Rules::kActual &&
         (builtin == BuiltIn::SubgroupSize || builtin == BuiltIn::NumSubgroups);
}

// The construct whose merge block or continue target `to` is, or null for a branch inside `from`.
const Construct* find_exited_construct(const Construct& from, const Block* to) {
  for (const Construct* construct : {&from, from.enclosing_switch, from.loop}) {
    if (construct != nullptr && construct->header != nullptr &&
        std::ranges::contains(construct->header->merge->operands(), to)) {
      return construct;
    }
  }
  return nullptr;
}

bool is_texture_query(Op op) {
  return op == Op::ImageQuerySize || op == Op::ImageQuerySizeLod || op == Op::ImageQueryLevels ||
         op == Op::ImageQuerySamples;
}

}  // namespace

Uniformity::Uniformity(const Module& module, const VariableUses& uses, Rules rules,
                       const std::unordered_set<const Block*>& uniform_branches)
    : uses_(uses),
      rules_(rules),
      has_volatile_(module.has_volatile),
      is_divergent_(module.node_count()) {
  std::unordered_set<const Node*> entry_functions;
  for (const Node* entry : module.entry_points) entry_functions.insert(entry->operand(1));
  for (const Function* function : module.functions) {
    add_function(*function, entry_functions.contains(function));
    for (const Block* block : function->order) {
      add_dependence(block, block->terminator);
      if (block->successors.size() > 1 && !uniform_branches.contains(block))
        add_dependence(block->terminator->operand(0), block->terminator);
    }
  }
  propagate();
}

void Uniformity::add_dependence(const Node* source, const Node* dependent) {
  dependences_.push_back({source, dependent});
}

void Uniformity::add_function(const Function& function, bool is_entry_point) {
  add_control_dependences(function, ConstructTree(function));
  for (const Block* block : function.order) {
    for (const Node* phi : block->phis) {
      add_dependence(block, phi);
      for (size_t slot = 0; slot < phi->operand_count; ++slot) {
        add_dependence(phi->operand(slot), phi);
        add_dependence(block->predecessors[slot]->terminator, phi);
      }
    }
    for (const Node* instruction : block->body) add_instruction(*instruction, is_entry_point);
    if (block->terminator->op == Op::ReturnValue) {
      add_dependence(block, &function);
      add_dependence(block->terminator->operand(0), &function);
    }
  }
}

// Control flow after a construct is that before it, unless some branch leaves the construct other
// than for its merge block. Then it depends on every branch that leaves.
void Uniformity::add_control_dependences(const Function& function, const ConstructTree& tree) {
  std::unordered_set<const Construct*> escaped;
  std::unordered_set<const Node*> merge_blocks;
  for (const Block* block : function.order) {
    if (block->merge != nullptr) merge_blocks.insert(block->merge->operand(0));
  }
  const auto add_exit = [&](const Block& from, const Block* to) {
    const Construct* construct = tree.get_construct(from);
    const Construct* target = to != nullptr ? find_exited_construct(*construct, to) : nullptr;
    if (to != nullptr && target == nullptr) return;
    // A merge instruction collects the exits of its construct.
    for (; construct != target && construct->header != nullptr; construct = construct->parent) {
      add_dependence(from.terminator, construct->header->merge);
      if (construct->kind != Construct::Kind::kContinue) escaped.insert(construct);
    }
    if (target != nullptr) add_dependence(from.terminator, target->header->merge);
  };
  for (const Block* block : function.order) {
    if (block->successors.empty()) add_exit(*block, nullptr);
    for (const Edge& edge : block->successors) {
      add_exit(*block, edge.to);
      if (!merge_blocks.contains(edge.to)) add_dependence(block->terminator, edge.to);
    }
  }
  for (const Block* block : function.order) {
    if (block->merge == nullptr) continue;
    const Node* merge_block = block->merge->operand(0);
    if (escaped.contains(tree.get_construct(*block))) add_dependence(block->merge, merge_block);
    if (!block->is_loop_header()) {
      add_dependence(block, merge_block);
      continue;
    }
    add_dependence(block->merge, block);
    for (const Block* source : block->predecessors) {
      if (block->dominates(source)) {
        add_dependence(source->terminator, block);
      } else {
        add_dependence(merge_blocks.contains(block) ? block : source->terminator, merge_block);
      }
    }
  }
}

bool Uniformity::is_uniform_load(const Node& variable, const Node& load,
                                 bool is_entry_point) const {
  if (variable.op != Op::Variable) return false;
  const bool is_actual = rules_ == Rules::kActual;
  switch (variable.type->storage()) {
    case StorageClass::Function:
    case StorageClass::UniformConstant: return true;
    case StorageClass::Private: return is_actual;
    case StorageClass::Input:
      return (is_actual || is_entry_point) && is_uniform_builtin(variable, rules_);
    case StorageClass::Output: return false;
    default:
      // Volatile memory may be changed by the host or another workgroup at any time.
      if (is_actual) return load.operand_count == 1 && !has_volatile_;
      return variable.type->storage() != StorageClass::Workgroup &&
             (is_uniform_buffer(variable) || is_read_only(variable, uses_.get_use(&variable)));
  }
}

void Uniformity::add_call(const Node& call) {
  const Function& callee = *as_function(call.operand(0));
  for (size_t index = 0; index < callee.parameters.size(); ++index) {
    const Node* argument = call.operand(index + 1);
    if (argument->type->is_pointer()) divergent_.push_back(argument);
    // A pure function's result depends on the arguments of this call alone.
    if (!callee.has(kInvariant)) add_dependence(argument, callee.parameters[index]);
  }
  if (!callee.has(kInvariant)) add_dependence(call.block, callee.blocks[0]);
}

void Uniformity::add_instruction(const Node& instruction, bool is_entry_point) {
  if (is_debug_info(instruction)) return;
  add_dependence(instruction.block, &instruction);
  if (is_workgroup_uniform_load(instruction)) return;
  for (const Node* operand : instruction.operands()) add_dependence(operand, &instruction);
  const Node* root = instruction.operand_count > 0 ? instruction.operand(0) : nullptr;
  if (root != nullptr && roots_.get(root) != nullptr) root = roots_.get(root);
  if (is_pointer_derivation(instruction)) {
    roots_[&instruction] = root;
  } else if (instruction.op == Op::Load) {
    if (!is_uniform_load(*root, instruction, is_entry_point)) divergent_.push_back(&instruction);
  } else if (instruction.op == Op::Store) {
    const StorageClass storage = root->type->storage();
    if (storage == StorageClass::Function || storage == StorageClass::Private)
      add_dependence(&instruction, root);
  } else if (instruction.op == Op::FunctionCall) {
    add_call(instruction);
  } else if (!get_op_info(instruction.op).is_pure() &&
             !(rules_ == Rules::kActual && is_texture_query(instruction.op))) {
    divergent_.push_back(&instruction);
  }
}

void Uniformity::propagate() {
  const auto by_source = [](const Dependence& dependence) { return dependence.source->index; };
  std::ranges::sort(dependences_, {}, by_source);
  for (const Node* node : divergent_) is_divergent_[node->index] = true;
  while (!divergent_.empty()) {
    const Node* node = divergent_.back();
    divergent_.pop_back();
    for (const Dependence& edge :
         std::ranges::equal_range(dependences_, node->index, {}, by_source)) {
      if (is_divergent_[edge.dependent->index]) continue;
      is_divergent_[edge.dependent->index] = true;
      divergent_.push_back(edge.dependent);
    }
  }
}

std::unordered_set<const Block*> Uniformity::find_causes(const std::vector<Block*>& blocks) const {
  std::unordered_multimap<const Node*, const Node*> sources;
  for (const auto& [source, dependent] : dependences_) {
    if (dependent->type->op == Op::Nop && !is_uniform(source)) sources.emplace(dependent, source);
  }
  std::unordered_set<const Block*> causes;
  std::unordered_set<const Node*> visited(blocks.begin(), blocks.end());
  for (std::vector<const Node*> pending(blocks.begin(), blocks.end()); !pending.empty();) {
    const Node* node = pending.back();
    pending.pop_back();
    const auto [first, last] = sources.equal_range(node);
    for (const auto& [dependent, source] : std::ranges::subrange(first, last)) {
      if (source->type->op != Op::Nop) {
        causes.insert(node->block);  // `source` is the condition of this terminator.
      } else if (visited.insert(source).second) {
        pending.push_back(source);
      }
    }
  }
  return causes;
}

}  // namespace spvlower
