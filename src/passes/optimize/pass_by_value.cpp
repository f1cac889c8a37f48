#include "ir/node_map.hpp"
#include "passes/edits.hpp"
#include "passes/optimize/promotable.hpp"
#include "passes/passes.hpp"

// Argument promotion: the caller loads the argument before the call, and the callee stores the
// value in a new local variable. promote_locals then removes both variables.
namespace spvlower {
namespace {

class ArgumentPromoter {
 public:
  explicit ArgumentPromoter(Module& module) : module_(module) {}

  bool run() {
    for (Function* function : module_.functions) find_candidates(*function);
    if (!has_candidates_) return false;
    for (const auto* list : {&module_.entry_points, &module_.globals}) {
      for (Value node : *list) reject_referenced_functions(node->operands());
    }
    for (Function* function : module_.functions) reject_escaping_parameters(*function);
    for (Function* function : module_.functions) {
      for (Block* block : function->order) load_arguments(*block);
    }
    for (Function* function : module_.functions) promote_parameters(*function);
    return true;
  }

 private:
  bool is_promoted(const Node* parameter) const {
    return root_.get(parameter) == parameter && rejected_.get(parameter) == 0;
  }

  void find_candidates(const Function& function) {
    for (Value parameter : function.parameters) {
      if (!points_to_promotable(*parameter, module_.storage_only) ||
          parameter->find_decoration(Decoration::Aliased) != nullptr)
        continue;
      root_[parameter] = parameter;
      has_candidates_ = true;
    }
  }

  // A function that is referenced other than as a callee must keep its signature.
  void reject_referenced_functions(Operands operands) {
    for (Value operand : operands) {
      if (operand->op != Op::Function) continue;
      for (Value parameter : as_function(operand)->parameters) rejected_[parameter] = 1;
    }
  }

  void reject_escaping_parameters(const Function& function) {
    for (const Block* block : function.order) {
      block->for_each_instruction([&](Value instruction) {
        if (is_debug_info(*instruction)) return;
        Operands operands = instruction->operands();
        const bool is_chain =
            is_access_chain(instruction->op) && instruction->op != Op::PtrAccessChain;
        if (is_chain) root_[instruction] = root_.get(operands[0]);
        if (instruction->op == Op::FunctionCall) reject_repeated_arguments(*instruction);
        if (is_chain || instruction->op == Op::FunctionCall ||
            (instruction->op == Op::Load && !is_volatile_access(*instruction))) {
          operands = operands.subspan(1);
        }
        reject_referenced_functions(operands);
        for (Value operand : operands) {
          if (Value root = root_.get(operand)) rejected_[root] = 1;
        }
      });
    }
  }

  // The callee could write through one parameter and then read through the other.
  void reject_repeated_arguments(const Node& call) {
    const auto& parameters = as_function(call.operand(0))->parameters;
    for (size_t index = 0; index < parameters.size(); ++index) {
      Value argument = call.operand(index + 1);
      if (argument->op != Op::Variable || std::ranges::count(call.operands(), argument) > 1)
        rejected_[parameters[index]] = 1;
    }
  }

  void load_arguments(Block& block) {
    if (std::ranges::count(block.body, Op::FunctionCall, &Node::op) == 0) return;
    std::vector<Value> body;
    for (Value instruction : block.body) {
      for (size_t index = 1;
           instruction->op == Op::FunctionCall && index < instruction->operand_count; ++index) {
        if (!is_promoted(as_function(instruction->operand(0))->parameters[index - 1])) continue;
        Value& argument = instruction->operand(index);
        argument = append_instruction(body, module_, Op::Load, argument->type->element, {argument});
        argument->block = &block;
        argument->location = instruction->location;
      }
      body.push_back(instruction);
    }
    block.body.assign(body);
  }

  void promote_parameters(Function& function) {
    std::vector<Value> stores;
    Values signature{function.type};
    for (Value& parameter : function.parameters) {
      if (is_promoted(parameter)) {
        Value variable = function.variables.push_back(parameter);
        parameter = module_.make(Op::FunctionParameter, variable->type->element, {});
        parameter->block = variable->block;
        parameter->flags = variable->flags & kRelaxed;
        module_.copy_annotations(*variable, *parameter,
                                 [](const Annotation& annotation) { return annotation.is_name(); });
        variable->op = Op::Variable;
        module_.set_operands(*variable, {variable->type->operand(0)});
        append_instruction(stores, module_, Op::Store, module_.none(), {variable, parameter});
      }
      signature.push_back(parameter->type);
    }
    if (stores.empty()) return;
    function.operand(1) = module_.type(Op::TypeFunction, signature);
    prepend_instructions(function, stores);
  }

  Module& module_;
  NodeMap<Value> root_;  // The candidate parameter that a pointer is derived from.
  NodeMap<uint8_t> rejected_;
  bool has_candidates_ = false;
};

}  // namespace

bool pass_by_value(Context& context) { return ArgumentPromoter(context.module).run(); }

}  // namespace spvlower
