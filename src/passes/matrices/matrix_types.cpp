#include "passes/matrices/matrix_types.hpp"

#include "emulate/matrix/fragment.hpp"
#include "emulate/subgroup/subgroup_inputs.hpp"
#include "ir/diagnostics.hpp"
#include "ir/entry_point.hpp"
#include "ir/node_map.hpp"
#include "passes/edits.hpp"
#include "target/device.hpp"

namespace spvlower {
namespace {

// Larger guarantees are not used, so that the output also runs on the software drivers.
constexpr uint64_t kMaxAssumedSubgroupSize = 4;

uint32_t get_min_subgroup_size(const LoweringPlan& plan) {
  if (plan.lowers(kSubgroupBasic) || plan.device == nullptr || plan.device->is_unrestricted())
    return 1;
  uint64_t size = plan.device->get_value("minSubgroupSize");
  if (size == 0) size = plan.device->get_value("subgroupSize");
  return static_cast<uint32_t>(
      std::bit_floor(std::clamp<uint64_t>(size, 1, kMaxAssumedSubgroupSize)));
}

// A constant if both operands are known, else a specialization constant.
Value fold_word_expression(Module& module, Op op, Value a, Value b) {
  a = resolve_replacement(a);
  b = resolve_replacement(b);
  if (!a->has(kKnown) || !b->has(kKnown)) return add_spec_expression(module, op, a, b);
  const auto x = static_cast<uint32_t>(a->constant_value());
  const auto y = static_cast<uint32_t>(b->constant_value());
  switch (op) {
    case Op::IAdd: return module.u32(x + y);
    case Op::ISub: return module.u32(x - y);
    case Op::IMul: return module.u32(x * y);
    case Op::UDiv: return module.u32(x / y);
    case Op::BitwiseAnd: return module.u32(x & y);
    default: return module.u32(x | y);
  }
}

class MatrixConstantDemoter {
 public:
  MatrixConstantDemoter(Module& module, MatrixTypes& types) : module_(module), types_(types) {
    for (Value global : module.globals) {
      const bool is_expression = global->has(kSpecOp) || global->op == Op::SpecConstantComposite;
      if (!is_expression || !(global->op == Op::CooperativeMatrixLengthKHR ||
                              has_matrix_type(*global) || has_demoted_operand(*global)))
        continue;
      is_expression_demoted_[global] = true;
      expressions_.push_back(global);
    }
  }

  void demote_constants() {
    for (const Type* type : module_.specializable_types) {
      if (has_demoted_operand(*type))
        cannot_lower(module_, *type,
                     "it depends on the length of a cooperative matrix, which is not a constant "
                     "after lowering");
    }
    remove_from_debug_info(module_, [&](Value value) { return is_demoted(value); });
    for (Value global : module_.globals) demote_initializer(*global);
    for (Function* function : module_.functions) demote_into(*function);
    std::erase_if(module_.globals, [&](Value global) { return is_demoted(global); });
  }

 private:
  bool has_matrix_type(const Node& node) const { return types_.map(node.type) != node.type; }

  bool is_demoted(const Node* node) const {
    return is_expression_demoted_.get(node) ||
           ((node->op == Op::ConstantComposite || node->op == Op::ConstantCompositeReplicateEXT) &&
            has_matrix_type(*node));
  }

  bool has_demoted_operand(const Node& node) const {
    return std::ranges::any_of(node.operands(), [&](Value operand) { return is_demoted(operand); });
  }

  void demote_initializer(Node& variable) const {
    if (variable.op == Op::Variable && has_demoted_operand(variable))
      initialize_with_store(module_, variable);
  }

  // Expressions are copied in order, so this recurses only over the type of a composite.
  Value get_copy(Value constant) {
    if (!is_demoted(constant)) return constant;
    if (const auto found = copies_.find(constant); found != copies_.end()) return found->second;
    Values operands;
    for (Value operand : constant->operands()) operands.push_back(get_copy(operand));
    const Op op = constant->has(kSpecOp) ? constant->op
                  : constant->op == Op::ConstantCompositeReplicateEXT
                      ? Op::CompositeConstructReplicateEXT
                      : Op::CompositeConstruct;
    Value copy = append_instruction(code_, module_, op, constant->type, operands);
    if (touches_opaque_type(*copy)) copy->flags |= kNoSimplify;
    return copies_[constant] = copy;
  }

  void demote_into(Function& function) {
    for (Value variable : function.variables) demote_initializer(*variable);
    copies_.clear();
    code_.clear();
    function.for_each_instruction([&](Value instruction) {
      if (!has_demoted_operand(*instruction)) return;
      if (code_.empty()) {
        for (Value expression : expressions_) get_copy(expression);
      }
      for (Value& operand : instruction->operands()) operand = get_copy(operand);
    });
    prepend_instructions(function, code_);
  }

  Module& module_;
  MatrixTypes& types_;
  NodeMap<bool> is_expression_demoted_;
  std::vector<Value> expressions_;
  std::map<Value, Value> copies_;  // In the current function.
  std::vector<Value> code_;
};

}  // namespace

MatrixTypes::MatrixTypes(Context& context)
    : Retyping(context.module, kHasOpaque), invocation_multiple_(context.module.u32(0)) {
  for (Value entry : module_.entry_points) {
    if (entry != module_.entry_points[0] && get_execution_model(*entry) != execution_model_)
      cannot_lower(module_, *entry,
                   "cooperative matrices are not emulated in a module with several stages");
    execution_model_ = get_execution_model(*entry);
    if (!find_workgroup_size(module_, *entry))
      cannot_lower(module_, *entry,
                   "cooperative matrices are emulated only in stages that have a workgroup size");
    invocation_multiple_ = fold_word_expression(module_, Op::BitwiseOr, invocation_multiple_,
                                                get_workgroup_invocation_count(module_, *entry));
  }
  // The lowest set bit, as in make_team.
  min_team_size_ = module_.u32(get_min_subgroup_size(context.plan));
  if (min_team_size_->equals(1)) return;
  Value multiples =
      fold_word_expression(module_, Op::BitwiseOr, invocation_multiple_, min_team_size_);
  min_team_size_ =
      fold_word_expression(module_, Op::BitwiseAnd, multiples,
                           fold_word_expression(module_, Op::ISub, module_.u32(0), multiples));
}

Type* MatrixTypes::remap(Type* type, MemoryKind memory_kind) {
  if (type->is_address()) return type;  // These cannot point to a matrix, and may form cycles.
  if (!is_cooperative_matrix(type)) return Retyping::remap(type, memory_kind);
  const Type* component = get_matrix_component_type(type);
  if ((component->op != Op::TypeInt && component->op != Op::TypeFloat) ||
      component->literal(0) % 8 != 0)
    cannot_lower(module_, *type, "its component type is not an integer or float of whole bytes");
  const uint32_t scope = get_required_constant(module_, *type, type->operand(1), "Scope");
  if (scope != std::to_underlying(Scope::Subgroup))
    cannot_lower(module_, *type, concat("its Scope is ", scope, "; expected 3 (Subgroup)"));
  get_required_constant(module_, *type, type->operand(4), "Use");

  Value one = module_.u32(1);
  Value element_count = fold_word_expression(module_, Op::IMul, type->operand(2), type->operand(3));
  if (element_count->equals(0)) cannot_lower(module_, *type, "it has no elements");
  Value last_slot = fold_word_expression(
      module_, Op::UDiv, fold_word_expression(module_, Op::ISub, element_count, one),
      min_team_size_);
  return module_.type(Op::TypeArray,
                      {type->operand(0), fold_word_expression(module_, Op::IAdd, last_slot, one)});
}

void demote_matrix_constants(Module& module, MatrixTypes& types) {
  MatrixConstantDemoter(module, types).demote_constants();
}

uint32_t get_required_constant(const Module& module, const Node& user, Value operand,
                               std::string_view operand_name) {
  operand = resolve_replacement(operand);
  if (!operand->has(kKnown)) {
    cannot_lower(
        module, user,
        concat("its ", operand_name,
               " is a specialization constant; set it with --spec ID=VALUE or --spec-defaults"),
        ErrorCode::kNeedsSpecialization);
  }
  return static_cast<uint32_t>(operand->constant_value());
}

}  // namespace spvlower
