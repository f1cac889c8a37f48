#include "ir/limits.hpp"
#include "ir/type_checker.hpp"

namespace spvlower {
namespace {

// The indexes from operand `first` on select an `expected` inside `type`.
bool check_indexes(TypeChecker& checker, const Type* type, size_t first, const Type* expected) {
  const Node& node = checker.node;
  if (node.operand_count - first > kMaxIndexes)
    return checker.report("it has ", node.operand_count - first, " indexes; the limit is ",
                          kMaxIndexes);
  for (size_t position = first; position < node.operand_count; ++position) {
    if (!type->is_composite()) {
      // A cooperative matrix, for example, has one level of elements.
      return (is_opaque(type) && position + 1 == node.operand_count && type->operand_count > 0 &&
              type->operand(0) == expected) ||
             checker.report("operand ", position + 1, " indexes into ", print_type(type),
                            "; expected a composite that contains ", print_type(expected));
    }
    const Node& index = *node.operand(position);
    const bool is_literal = index.op == Op::Literal;
    if (!is_literal && !checker.expect_integer_scalar(position)) return false;
    if (type->is_struct() && !is_literal && !index.has(kKnown))
      return checker.report("operand ", position + 1, " indexes a struct; expected a constant");
    if ((type->is_struct() || (is_literal && type->element_count() != 0)) &&
        index.constant_value() >= type->element_count()) {
      return checker.report("operand ", position + 1, " is ", index.constant_value(),
                            "; expected an index below ", type->element_count(), " into ",
                            print_type(type));
    }
    type = type->element_type(index.constant_value());
  }
  return type == expected || checker.report("the indexes select type ", print_type(type),
                                            "; expected ", print_type(expected));
}

bool check_has_index(TypeChecker& checker, size_t first) {
  return checker.node.operand_count > first ||
         checker.report("it has no index; expected one or more");
}

bool check_shuffle(TypeChecker& checker) {
  const Node& node = checker.node;
  if (touches_opaque_type(node)) return true;
  if (!checker.expect_result(checker.result->is_vector(), "a vector")) return false;
  uint32_t source_count = 0;
  for (const size_t position : {0U, 1U}) {
    const Type* type = checker.get_type(position);
    if (!type->is_vector() || type->element != checker.result->element)
      return checker.report_type(position, "a vector of ", checker.result->element);
    source_count += type->component_count;
  }
  if (!checker.expect_operand_count(2U + checker.result->component_count)) return false;
  for (size_t position = 2; position < node.operand_count; ++position) {
    const uint32_t component = node.literal(position);
    if (component >= source_count && component != ~0U) {
      return checker.report("operand ", position + 1, " is ", component,
                            "; expected a component below ", source_count);
    }
  }
  return true;
}

bool check_vector_construction(TypeChecker& checker) {
  size_t component_count = 0;
  for (size_t position = 0; position < checker.node.operand_count; ++position) {
    if (checker.get_type(position)->component_type() != checker.result->element)
      return checker.report_type(position, "a scalar or vector of ", checker.result->element);
    component_count += checker.get_type(position)->component_count;
  }
  return component_count == checker.result->component_count ||
         checker.report("the operands have ", component_count, " components; expected ",
                        unsigned{checker.result->component_count});
}

bool check_array_length(TypeChecker& checker) {
  const Type* pointer = checker.get_type(0);
  const uint32_t member = checker.node.literal(1);
  return checker.expect_result(is_integer_scalar(checker.result), "an integer scalar") &&
         checker.expect_operand(0, pointer->is_pointer() && pointer->element->is_struct(),
                                "a pointer to a struct") &&
         ((member < pointer->element->element_count() &&
           pointer->element->element_type(member)->op == Op::TypeRuntimeArray) ||
          checker.report("operand 2 is ", member, "; expected the index of a runtime array in ",
                         print_type(pointer->element)));
}

bool check_access_chain(TypeChecker& checker) {
  const Type* base = checker.get_type(0);
  const Type* result = checker.result;
  const Op op = checker.node.op;
  return checker.expect_operand(0, base->is_pointer(), "a pointer") &&
         checker.expect_result(result->is_pointer() && result->storage() == base->storage(),
                               "a pointer with the storage class of operand 1") &&
         (op != Op::PtrAccessChain || checker.expect_integer_scalar(1)) &&
         check_indexes(checker, base->element, get_first_index_operand(op), result->element);
}

}  // namespace

bool is_composite_of(const Type* type, Operands elements) {
  if (!type->is_composite() || (type->op == Op::TypeVector && !type->is_vector()))
    return is_opaque(type);
  const bool has_unknown_length = type->op == Op::TypeArray && type->element_count() == 0;
  if (!has_unknown_length && elements.size() != type->element_count()) return false;
  for (size_t position = 0; position < elements.size(); ++position) {
    if (elements[position]->type != type->element_type(position)) return false;
  }
  return type->op != Op::TypeRuntimeArray;
}

bool check_constituent_types(TypeChecker& checker) {
  const Type* type = checker.result;
  if (is_composite_of(type, checker.node.operands())) return true;
  const bool has_unknown_length = type->op == Op::TypeArray && type->element_count() == 0;
  if (type->is_composite() && type->op != Op::TypeRuntimeArray) {
    if (!has_unknown_length && !checker.expect_operand_count(type->element_count())) return false;
    for (size_t position = 0; position < checker.node.operand_count; ++position) {
      if (!checker.expect_type(position, type->element_type(position))) return false;
    }
  }
  return checker.expect_result(false, "a composite with a length");
}

bool check_structural_types(TypeChecker& checker) {
  Type* result = checker.result;
  if (checker.node.op == Op::CompositeConstruct)
    return result->is_vector() ? check_vector_construction(checker)
                               : check_constituent_types(checker);
  Type* first = checker.get_type(0);
  constexpr const char* kAddress = "a PhysicalStorageBuffer pointer";
  switch (checker.node.op) {
    case Op::ConvertPtrToU:
      return (!first->is_pointer() && is_opaque(first)) ||
             (checker.expect_operand(0, first->is_address(), kAddress) &&
              checker.expect_result(is_integer_scalar(result), "an integer scalar"));
    case Op::ConvertUToPtr:
      return (!result->is_pointer() && is_opaque(result)) ||
             (checker.expect_result(result->is_address(), kAddress) &&
              checker.expect_integer_scalar(0));
    case Op::Any:
    case Op::All:
      return checker.expect_operand(0, first->is_bool() && first->is_vector(), "a bool vector") &&
             checker.expect_result_type(first->element);
    case Op::CopyObject: return checker.expect_type(0, result);
    case Op::CopyLogical:
      return checker.expect_result(result->is_struct() || result->is_array(),
                                   "a struct or array") &&
             ((first->op == result->op && first->element_count() == result->element_count()) ||
              checker.report_type(0, "the shape of ", result));
    case Op::CompositeExtract:
      return check_has_index(checker, 1) && check_indexes(checker, first, 1, result);
    case Op::CompositeInsert:
      return check_has_index(checker, 2) && checker.expect_type(1, result) &&
             check_indexes(checker, result, 2, first);
    case Op::VectorShuffle: return check_shuffle(checker);
    case Op::VectorExtractDynamic:
      return is_opaque(first) ||
             (checker.expect_operand(0, first->is_vector(), "a vector") &&
              checker.expect_result_type(first->element) && checker.expect_integer_scalar(1));
    case Op::VectorInsertDynamic:
      return is_opaque(result) ||
             (checker.expect_result(result->is_vector(), "a vector") &&
              checker.expect_type(0, result) && checker.expect_type(1, result->element) &&
              checker.expect_integer_scalar(2));
    case Op::ArrayLength: return check_array_length(checker);
    case Op::Wrap:
    case Op::Unwrap:
      return (first->scalar == result->scalar &&
              first->component_count == result->component_count) ||
             checker.report_type(0, "another width of ", result);
    default: return check_access_chain(checker);
  }
}

}  // namespace spvlower
