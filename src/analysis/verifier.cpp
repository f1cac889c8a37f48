#include "analysis/verifier.hpp"

#include "analysis/construct_tree.hpp"
#include "ir/diagnostics.hpp"
#include "ir/op_table.hpp"
#include "ir/type_rules.hpp"

namespace spvlower {
namespace {

bool is_literal(const Node* node) { return node->op == Op::Literal || node->op == Op::Text; }

bool takes_label(const Node& branch, size_t index) {
  switch (branch.op) {
    case Op::Branch:
    case Op::SelectionMerge:
    case Op::LoopMerge: return !is_literal(branch.operand(index));
    case Op::BranchConditional:
    case Op::Switch: return index > 0 && !is_literal(branch.operand(index));
    default: return false;
  }
}

// Instructions that the IR does not model may also have types, functions and strings as operands.
bool takes_only_values(const Node& node) {
  return get_op_info(node.op).is_pure() || is_glsl(node.op) || is_atomic(node.op) ||
         (node.op >= Op::Variable && node.op <= Op::CopyMemory) || node.op == Op::Phi ||
         node.op == Op::ReturnValue || node.op == Op::ConstantComposite ||
         node.op == Op::SpecConstantComposite ||
         (node.op >= Op::GroupNonUniformElect && node.op <= Op::GroupNonUniformQuadSwap);
}

class Verifier {
 public:
  explicit Verifier(const Module& module) : module_(module), defined_(module.node_count()) {}

  void run() {
    if (module_.entry_points.empty() && !module_.has(Capability::GraphARM)) {
      fail(module_.has(Capability::Linkage) ? ErrorCode::kCannotLower : ErrorCode::kMalformedInput,
           "the module has no entry point");
    }
    for (Value entry : module_.entry_points) {
      require(entry->operand(1)->op == Op::Function, *entry, "it does not name a function");
      for (Value listed : entry->operands().subspan(3)) {
        require(listed->op == Op::Variable || listed->op == Op::UntypedVariableKHR, *entry,
                "its interface must be variables");
      }
    }
    for (const auto* list :
         {&module_.entry_points, &module_.execution_modes, &module_.sources, &module_.globals}) {
      for (Value node : *list) verify_instruction(*node, nullptr);
    }
    for (const Function* function : module_.functions) verify_function(*function);
  }

 private:
  void require(bool condition, const Node& node, std::string_view otherwise) const {
    if (!condition) reject_node(module_, node, otherwise);
  }

  void verify_types(const Node& node) const {
    const std::string error = find_type_error(node);
    require(error.empty(), node, error);
  }

  bool is_available(const Node* value, const Block* user) const {
    const Block* home = value->block;
    return home == nullptr || (user != nullptr && defined_[value->index] != 0 &&
                               home->function == user->function && home->dominates(user));
  }

  SPVLOWER_INLINE void verify_operand(const Node& node, const Node* operand,
                                      const Block* user) const {
    if (operand->block == nullptr && operand->op != Op::Function && operand->type != module_.none())
      return;
    if (operand->op == Op::Literal) return;
    if (operand->op == Op::Label) {
      if (user == nullptr || (&node != user->terminator && &node != user->merge))
        reject_operand(node, operand, "expected a value");
    } else if (operand->block == nullptr) {
      if (takes_only_values(node) || (node.op == Op::FunctionCall && operand != node.operand(0)))
        reject_operand(node, operand, "expected a value");
    } else if (is_debug_info(*operand)) {
      reject_operand(node, operand, "expected a value, not a debug record");
    } else if (!is_available(operand, user)) {
      reject_operand(node, operand, "its definition does not dominate this use");
    }
  }

  [[noreturn]] SPVLOWER_COLD void reject_operand(const Node& node, const Node* operand,
                                                 std::string_view reason) const {
    const auto index = std::ranges::find(node.operands(), operand) - node.operands().begin();
    reject_node(module_, node,
                concat("operand ", index, " is ", get_display_name(operand->op), "; ", reason));
  }

  void verify_instruction(const Node& node, const Block* block) {
    for (const Node* operand : node.operands()) verify_operand(node, operand, block);
    verify_types(node);
    defined_[node.index] = 1;
  }

  void verify_function(const Function& function) {
    require(!function.has_stale_analyses, function, "its control flow was edited but not updated");
    const Type* signature = function.signature();
    require(function.parameters.size() + 1 == signature->operand_count, function,
            "its parameters do not match its type");
    for (size_t index = 0; index < function.parameters.size(); ++index) {
      const Node& parameter = *function.parameters[index];
      require(parameter.type == signature->operand(index + 1), parameter,
              "it does not match the function's type");
      defined_[parameter.index] = 1;
    }
    for (Value variable : function.variables) verify_instruction(*variable, function.blocks[0]);
    for (const Block* block : function.order) verify_block(*block);
    if (function.blocks.size() == 1) return;
    if (const Block* block = ConstructTree(function).get_unstructured_block()) {
      reject_node(module_, *block->terminator,
                  "it leaves a structured construct other than by its merge block, a break or a "
                  "continue");
    }
  }

  void verify_block(const Block& block) {
    for (Value phi : block.phis) {
      verify_types(*phi);
      defined_[phi->index] = 1;
    }
    for (Value instruction : block.body) verify_instruction(*instruction, &block);
    verify_instruction(*block.terminator, &block);
    for (const auto& [to, slot] : block.successors) {
      require(to->preorder_index > block.preorder_index ||
                  (to->dominates(&block) && to->is_loop_header()),
              *block.terminator, "it branches back to a block that is not its loop's header");
      for (Value phi : to->phis) verify_operand(*phi, phi->operand(slot), &block);
    }
  }

  const Module& module_;
  std::vector<uint8_t> defined_;
};

}  // namespace

void reject_node(const Module& module, const Node& node, std::string_view reason) {
  malformed(describe(module, node), ": ", reason);
}

void verify_branches(const Module& module, const Block& block) {
  for (const Node* branch : {block.merge, block.terminator}) {
    for (size_t index = 0; branch != nullptr && index < branch->operand_count; ++index) {
      Value operand = branch->operand(index);
      const bool is_label = operand->op == Op::Label;
      if (is_label != takes_label(*branch, index) ||
          (is_label && (as_block(operand)->function != block.function ||
                        operand == block.function->blocks[0]))) {
        reject_node(module, *branch, "its targets must be later blocks of the same function");
      }
    }
  }
}

void verify(const Module& module) { Verifier(module).run(); }

}  // namespace spvlower
