#include <optional>
#include <utility>

#include "analysis/dominators.hpp"
#include "ir/diagnostics.hpp"
#include "ir/node_map.hpp"
#include "ir/op_table.hpp"
#include "passes/edits.hpp"
#include "passes/passes.hpp"
#include "passes/specialize/constant_operands.hpp"

// OpSpecConstantOp has no carries, bitcasts or float arithmetic, so emulation cannot be written in
// it. Expressions on lowered types become instructions at the start of the functions that use them.
namespace spvlower {
namespace {

// Copying a long expression into many functions is quadratic. Past this budget, functions call one
// helper function that returns all their values.
constexpr size_t kCopiesPerExpression = 4;
constexpr size_t kCopiesPerUse = 8;

// A store at the start of one invocation would race with the later stores of the others.
bool has_shared_outputs(const Module& module) {
  return std::ranges::any_of(module.entry_points, [](const Node* entry_point) {
    const auto model = static_cast<ExecutionModel>(entry_point->literal(0));
    return model == ExecutionModel::TessellationControl || model == ExecutionModel::MeshEXT ||
           model == ExecutionModel::MeshNV || model == ExecutionModel::TaskNV;
  });
}

class SpecConstantDemoter {
 public:
  explicit SpecConstantDemoter(Context& context) : context_(context), module_(context.module) {}

  bool run() {
    for (Value global : module_.globals) {
      if (!needs_demotion(*global)) continue;
      is_demoted_[global] = true;
      remaining_copies_ += kCopiesPerExpression;
    }
    if (remaining_copies_ == 0) return false;
    remove_from_debug_info(module_, [&](Value value) { return is_demoted(value); });
    for (Value global : module_.globals) demote_initializer(*global);
    check_global_uses();
    for (Function* function : module_.functions) demote_into(*function);
    if (!callers_.empty()) call_shared_function();
    std::erase_if(module_.globals, [&](Value global) { return is_demoted(global); });
    return true;
  }

 private:
  using Expressions = std::vector<Value>;

  bool is_demoted(const Node* node) const { return is_demoted_.get(node); }

  bool needs_demotion(const Node& global) const {
    const bool is_lowered = context_.plan.lowers_type(global.type);
    if (is_spec_constant(global.op) && is_lowered) {
      const Annotation* id = global.find_decoration(Decoration::SpecId);
      cannot_lower(
          module_, global,
          concat("a specialization constant cannot change its size; set its value with --spec ",
                 id != nullptr ? id->operands[0]->constant_value() : 0, "=VALUE"),
          ErrorCode::kNeedsSpecialization);
    }
    const bool is_expression = global.has(kSpecOp) || global.op == Op::SpecConstantComposite ||
                               global.op == Op::ConstantComposite;
    const auto is_affected = [&](Value operand) {
      return is_demoted(operand) || context_.plan.lowers_type(operand->type);
    };
    return is_expression && (is_lowered || std::ranges::any_of(global.operands(), is_affected));
  }

  void demote_initializer(Node& variable) const {
    if (variable.op == Op::Variable && variable.operand_count > 1 &&
        is_demoted(variable.operand(1))) {
      if (variable.type->storage() == StorageClass::Output && has_shared_outputs(module_))
        reject_use(variable, "the initializer of an output that invocations share");
      initialize_with_store(module_, variable);
    }
  }

  [[noreturn]] void reject_use(const Node& user, std::string_view operand_name) const {
    cannot_lower(module_, user,
                 concat(operand_name,
                        " must be a constant, but is a specialization-constant expression on a "
                        "lowered type; set the constants in it with --spec ID=VALUE or "
                        "--spec-defaults"),
                 ErrorCode::kNeedsSpecialization);
  }

  void check_decorations(const Node& node) const {
    for (const Annotation* annotation = node.annotations; annotation != nullptr;
         annotation = annotation->next) {
      for (Value operand : annotation->operands) {
        if (is_demoted(operand)) reject_use(node, "the operand of its decoration");
      }
    }
  }

  // Outside functions, every operand must be a constant.
  void check_global_uses() const {
    const auto check_operands = [&](const Node& user) {
      check_decorations(user);
      for (size_t index = 0; index < user.operand_count; ++index) {
        if (!is_demoted(user.operand(index))) continue;
        reject_use(user, user.op == Op::TypeArray ? "the length" : concat("operand ", index + 1));
      }
    };
    for (const Type* type : module_.specializable_types) check_operands(*type);
    for (Value mode : module_.execution_modes) check_operands(*mode);
    for (Value global : module_.globals) {
      if (!is_demoted(global)) {
        check_operands(*global);
      } else if (global->find_decoration(Decoration::BuiltIn) != nullptr) {
        reject_use(*global, "the workgroup size");
      }
    }
  }

  // The demoted expressions that the function uses directly.
  Expressions find_uses(const Function& function) const {
    Expressions uses;
    function.for_each_instruction([&](Value instruction) {
      check_decorations(*instruction);
      for (size_t index = 0; index < instruction->operand_count; ++index) {
        if (!is_demoted(instruction->operand(index))) continue;
        const std::string_view name = find_constant_operand_name(*instruction, index);
        if (!name.empty()) reject_use(*instruction, concat("operand ", index + 1, " (", name, ")"));
        uses.push_back(instruction->operand(index));
      }
    });
    return uses;
  }

  // `roots` and the demoted expressions that they depend on, operands first. Nothing if there are
  // more than `max_count`.
  std::optional<Expressions> find_dependencies(Operands roots, size_t max_count) {
    Expressions found;
    ++search_id_;
    const auto visit = [&](Operands values) {
      module_.spend(values.size());
      for (Value value : values) {
        if (is_demoted(value) && std::exchange(last_search_[value], search_id_) != search_id_)
          found.push_back(value);
      }
    };
    visit(roots);
    for (size_t index = 0; index < found.size(); ++index) {
      if (found.size() > max_count) return {};
      visit(found[index]->operands());
    }
    std::ranges::sort(found, {}, &Node::index);
    return found;
  }

  // Prepends `code` to the function, and makes every use of an expression use its local copy.
  void use_copies(Function& function, const std::vector<Value>& code) const {
    prepend_instructions(function, code);
    function.for_each_instruction([&](Value instruction) {
      for (Value& operand : instruction->operands()) {
        if (is_demoted(operand)) operand = copies_.get(operand);
      }
    });
  }

  std::vector<Value> copy_expressions(const Expressions& expressions) {
    std::vector<Value> code;
    for (Value expression : expressions) {
      const Op op = expression->has(kSpecOp) ? expression->op : Op::CompositeConstruct;
      Value copy = append_instruction(code, module_, op, expression->type, expression->operands());
      if (touches_opaque_type(*copy)) copy->flags |= kNoSimplify;
      copies_[expression] = copy;
    }
    return code;
  }

  void demote_into(Function& function) {
    for (Value variable : function.variables) demote_initializer(*variable);
    Expressions uses = find_uses(function);
    if (uses.empty()) return;
    const bool may_share = shared_values_.size() + uses.size() <= kMaxStructMembers;
    const size_t budget = remaining_copies_ + kCopiesPerUse * uses.size();
    if (const auto expressions = find_dependencies(uses, may_share ? budget : SIZE_MAX)) {
      remaining_copies_ =
          std::min(remaining_copies_, budget - std::min(budget, expressions->size()));
      return use_copies(function, copy_expressions(*expressions));
    }
    remaining_copies_ = 0;
    for (Value expression : uses) {
      if (member_indices_[expression] != nullptr) continue;
      member_indices_[expression] = module_.literal(static_cast<uint32_t>(shared_values_.size()));
      shared_values_.push_back(expression);
    }
    callers_.emplace_back(&function, std::move(uses));
  }

  // Returns a struct of `shared_values_`.
  Function& make_shared_function() {
    Values member_types;
    for (Value expression : shared_values_) member_types.push_back(expression->type);
    Type* result_type = module_.tuple_type(member_types);
    Function& function = *module_.make_function(module_.type(Op::TypeFunction, {result_type}));
    function.flags |= kInvariant;
    module_.set_name(function, "spvlower_spec_constants");
    std::vector<Value> code = copy_expressions(*find_dependencies(shared_values_, SIZE_MAX));
    Value result =
        append_instruction(code, module_, Op::CompositeConstruct, result_type, shared_values_);
    if (touches_opaque_type(*result)) result->flags |= kNoSimplify;
    Block* block = function.blocks.push_back(module_.make_block(function));
    block->terminator = module_.make(Op::ReturnValue, module_.none(), {result});
    block->terminator->block = block;
    analyze_control_flow(function);
    use_copies(function, code);
    return function;
  }

  void call_shared_function() {
    Function& callee = make_shared_function();
    for (const auto& [function, uses] : callers_) {
      std::vector<Value> code;
      Value call = append_instruction(code, module_, Op::FunctionCall, callee.type, {&callee});
      for (Value expression : uses) {
        copies_[expression] =
            append_instruction(code, module_, Op::CompositeExtract, expression->type,
                               {call, member_indices_[expression]});
      }
      use_copies(*function, code);
    }
  }

  Context& context_;
  Module& module_;
  NodeMap<bool> is_demoted_;
  NodeMap<Value> copies_;  // In the current function.
  NodeMap<uint32_t> last_search_;
  uint32_t search_id_ = 0;
  size_t remaining_copies_ = 0;
  Expressions shared_values_;
  NodeMap<Value> member_indices_;  // Literals: the index of each expression in `shared_values_`.
  std::vector<std::pair<Function*, Expressions>> callers_;
};

}  // namespace

bool demote_spec_constants(Context& context) {
  return context.plan.lowers(kTypeFeatures) && SpecConstantDemoter(context).run();
}

}  // namespace spvlower
