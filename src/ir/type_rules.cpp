#include "ir/type_rules.hpp"

#include "ir/type_checker.hpp"

namespace spvlower {
namespace {

// Untyped pointers are opaque.
bool check_pointee(TypeChecker& checker, size_t position, const Type* pointee) {
  const Type* pointer = checker.get_type(position);
  return (pointer->is_pointer() ? pointer->element == pointee : is_opaque(pointer)) ||
         checker.report_type(position, "a pointer to ", pointee);
}

bool check_variable(TypeChecker& checker) {
  const Node& node = checker.node;
  const Type* type = checker.result;
  const bool is_local = node.block != nullptr;
  return checker.expect_result(type->is_pointer() && type->literal(0) == node.literal(0),
                               "a pointer with the storage class in operand 1") &&
         checker.expect_result(!type->is_address(), "another storage class") &&
         checker.expect_result(is_local == (type->storage() == StorageClass::Function),
                               is_local ? "the Function storage class inside a function"
                                        : "another storage class outside a function") &&
         (node.operand_count == 1 ||
          (checker.expect_type(1, type->element) &&
           (node.operand(1)->block == nullptr ||
            checker.report("operand 2 is computed in a function; expected a constant or global"))));
}

bool check_call(TypeChecker& checker) {
  Value callee = checker.node.operand(0);
  if (callee->op != Op::Function)
    return checker.report("operand 1 is ", get_display_name(callee->op), "; expected OpFunction");
  const Type* signature = as_function(callee)->signature();
  if (!checker.expect_result_type(signature->operand_type(0)) ||
      !checker.expect_operand_count(signature->operand_count))
    return false;
  for (size_t position = 1; position < signature->operand_count; ++position) {
    if (!checker.expect_type(position, signature->operand_type(position))) return false;
  }
  return true;
}

bool check_spec_constant(TypeChecker& checker) {
  const Type* type = checker.result;
  if (checker.node.op != Op::SpecConstant)
    return checker.expect_result(type->is_bool() && type->is_scalar(), "bool");
  return is_opaque(type) ||
         (checker.expect_result(type->is_scalar() && !type->is_bool(), "a numeric scalar") &&
          checker.expect_operand_count(type->width == 64 ? 2 : 1));
}

bool check_atomic(TypeChecker& checker) {
  const Op op = checker.node.op;
  const size_t last = checker.node.operand_count - 1;
  const Type* value = op == Op::AtomicStore ? checker.get_type(last) : checker.result;
  return check_pointee(checker, 0, value) &&
         checker.expect_operand(0, value->component_count > 0, "a pointer to a scalar or vector") &&
         (op == Op::AtomicLoad || op == Op::AtomicIIncrement || op == Op::AtomicIDecrement ||
          checker.expect_type(last, value));
}

bool check_impure_types(TypeChecker& checker) {
  const Node& node = checker.node;
  Type* result = checker.result;
  switch (node.op) {
    case Op::Variable: return check_variable(checker);
    case Op::Load: return check_pointee(checker, 0, result);
    case Op::Store: return check_pointee(checker, 0, checker.get_type(1));
    case Op::CopyMemory: {
      const Type* source = checker.get_type(1);
      return source->is_pointer() ? check_pointee(checker, 0, source->element)
                                  : checker.expect_operand(1, is_opaque(source), "a pointer");
    }
    case Op::GlslModf:
    case Op::GlslFrexp:
      return checker.expect_result(result->is_float(), "a float scalar or vector") &&
             checker.expect_type(0, result) &&
             checker.expect_operand(1, checker.get_type(1)->is_pointer(), "a pointer") &&
             check_second_result_type(checker, checker.get_type(1)->element);
    case Op::Phi:
      for (const Node* value : node.operands()) {
        if (value->type != result) {
          return checker.report("an incoming value has type ", print_type(value->type),
                                "; expected ", print_type(result));
        }
      }
      return true;
    case Op::FunctionCall: return check_call(checker);
    case Op::Return:
      return node.block->function->type->op == Op::TypeVoid ||
             checker.report("it returns no value; expected ",
                            print_type(node.block->function->type));
    case Op::ReturnValue: return checker.expect_type(0, node.block->function->type);
    case Op::BranchConditional:
      return checker.expect_operand(
          0, checker.get_type(0)->is_bool() && checker.get_type(0)->is_scalar(), "bool");
    case Op::Switch: return checker.expect_integer_scalar(0);
    case Op::ConstantComposite:
    case Op::SpecConstantComposite: return check_constituent_types(checker);
    default: break;
  }
  if (is_debug_info(node)) return checker.expect_result(result->op == Op::TypeVoid, "void");
  if (is_spec_constant(node.op)) return check_spec_constant(checker);
  return !is_atomic(node.op) || check_atomic(checker);
}

}  // namespace

std::string describe_operand_mismatch(const Node& instruction, size_t position,
                                      std::string_view expected) {
  return concat("operand ", position + 1, " has type ",
                print_type(instruction.operand(position)->type), "; expected ", expected);
}

std::string describe_result_mismatch(const Node& instruction, std::string_view expected) {
  return concat("the result has type ", print_type(instruction.type), "; expected ", expected);
}

std::string find_type_error(const Node& instruction) {
  TypeChecker checker(instruction);
  const OpInfo& info = get_op_info(instruction.op);
  if (!info.is_pure()) {
    check_impure_types(checker);
  } else if (info.signature == Signature::kStructural) {
    check_structural_types(checker);
  } else if (!instruction.has(kNoSimplify | kSpecOp) || !touches_opaque_type(instruction)) {
    check_arithmetic_types(checker);
  }
  return std::move(checker.error);
}

}  // namespace spvlower
