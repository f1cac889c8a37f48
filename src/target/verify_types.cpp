#include "ir/diagnostics.hpp"
#include "ir/op_table.hpp"
#include "target/requirements.hpp"

namespace spvlower {
namespace {

// What a storage capability allows without the arithmetic one.
bool allows_storage_only_types(Op op) {
  return op == Op::Load || op == Op::Store || op == Op::CopyObject || op == Op::FConvert ||
         op == Op::SConvert || op == Op::UConvert;
}

class LoweredTypeVerifier {
 public:
  LoweredTypeVerifier(const Module& module, const LoweringPlan& plan)
      : module_(module), plan_(plan), lowered_types_(plan.lowered_types()) {}

  void verify_function(const Function& function) const {
    check_value_type(function, function.type, false, "its return type");
    for (Value parameter : function.parameters) verify_instruction(*parameter);
    function.for_each_instruction([&](Value node) { verify_instruction(*node); });
  }

  void verify_instruction(const Node& node) const {
    if (is_debug_info(node)) return;
    const bool allows_narrow = allows_storage_only_types(node.op);
    check_value_type(node, node.type, allows_narrow, "its result type");
    if (node.op == Op::Variable && node.type->is_pointer()) verify_variable(node);
    if (node.op == Op::Load) verify_untyped_access(node, node.type);
    if (node.op == Op::Store) verify_untyped_access(node, node.operand(1)->type);
    for (const Node* operand : node.operands()) {
      if (is_type(operand->op)) {
        // Other than as the base of an opaque type, it describes memory behind an untyped pointer.
        const auto* type = static_cast<const Type*>(operand);
        check_value_type(node, type, (type->type_flags & kHasOpaque) == 0, "a type operand");
      } else if (operand->block == nullptr) {
        check_value_type(node, operand->type, false, "the type of an operand");
      } else {
        check_value_type(node, operand->type, allows_narrow, "the type of an operand");
      }
    }
  }

 private:
  void verify_variable(const Node& variable) const {
    Type* pointee = variable.type->element;
    const auto memory_class = get_memory_class(variable.type->storage(), pointee);
    if (memory_class) return check_memory(variable, *memory_class, pointee->type_flags);
    check_value_type(variable, pointee, false, "its type");
  }

  void verify_untyped_access(const Node& access, const Type* value_type) const {
    const Type* pointer_type = access.operand(0)->type;
    if (pointer_type->op != Op::TypeUntypedPointerKHR) return;
    if (const auto memory_class = get_memory_class(pointer_type->storage(), nullptr))
      check_memory(access, *memory_class, value_type->type_flags);
  }

  void check_memory(const Node& node, MemoryClass memory_class, TypeFlags types) const {
    reject_if_lowered(node, get_storage_lowerings(memory_class, types), "its memory");
  }

  void check_value_type(const Node& node, const Type* type, bool allows_narrow,
                        std::string_view role) const {
    if (type->is_address()) check_memory(node, MemoryClass::kAddress, type->reachable_type_flags);
    const auto types = static_cast<TypeFlags>((type->reachable_type_flags & kHasWide) |
                                              (allows_narrow ? 0 : type->type_flags & kHasNarrow));
    if ((types & lowered_types_) != 0) reject_if_lowered(node, get_type_lowerings(types), role);
  }

  void reject_if_lowered(const Node& node, Lowerings needed, std::string_view role) const {
    if (!plan_.lowers(needed)) return;
    cannot_lower(module_, node,
                 concat(role, " needs ", get_lowering_name(needed & plan_.lowered),
                        ", and no lowering replaces it"));
  }

  const Module& module_;
  const LoweringPlan& plan_;
  TypeFlags lowered_types_;
};

}  // namespace

void verify_types_are_lowered(const Module& module, const LoweringPlan& plan) {
  const LoweredTypeVerifier verifier(module, plan);
  for (Value global : module.globals) {
    // Expressions are written only if they are used, and then their users are checked.
    if (!global->has(kSpecOp) && global->op != Op::SpecConstantComposite)
      verifier.verify_instruction(*global);
  }
  // A function's type flags cover its values, but not its type operands.
  const bool may_have_type_operands = (module.created_type_flags & kHasOpaque) != 0;
  const auto affected = static_cast<TypeFlags>(plan.lowered_types() | plan.lowered_storage());
  for (const Function* function : module.functions) {
    if (may_have_type_operands || (function->reachable_type_flags & affected) != 0)
      verifier.verify_function(*function);
  }
}

}  // namespace spvlower
