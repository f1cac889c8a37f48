#include "ir/type_checker.hpp"

namespace spvlower {
namespace {

const char* describe_scalar_kind(Scalar kind) {
  return kind == Scalar::kInt     ? "an integer scalar or vector"
         : kind == Scalar::kFloat ? "a float scalar or vector"
                                  : "a bool scalar or vector";
}

bool check_result_kind(TypeChecker& checker, Scalar kind) {
  return checker.expect_result(checker.result->scalar == kind, describe_scalar_kind(kind));
}

// The operand is of `kind`, with as many components as the result.
bool check_operand_kind(TypeChecker& checker, size_t position, Scalar kind) {
  const Type* type = checker.get_type(position);
  return checker.expect_operand(position, type->scalar == kind, describe_scalar_kind(kind)) &&
         (type->component_count == checker.result->component_count ||
          checker.report(describe_operand_mismatch(
              checker.node, position,
              concat("as many components as the result type ", print_type(checker.result)))));
}

bool check_conversion(TypeChecker& checker, Scalar from, Scalar to) {
  return check_result_kind(checker, to) && check_operand_kind(checker, 0, from);
}

bool check_uniform(TypeChecker& checker, Scalar kind, size_t end) {
  return check_result_kind(checker, kind) && checker.expect_shape(checker.result, 0, end);
}

bool check_pair_result(TypeChecker& checker) {
  return checker.expect_result(checker.result->is_struct() && checker.result->element_count() == 2,
                               "a struct of two members");
}

bool is_word_type(const Type* type) { return is_integer_scalar(type) && type->width == 32; }

bool check_integer_dot(TypeChecker& checker) {
  const Type* input = checker.get_type(0);
  return checker.expect_result(is_integer_scalar(checker.result), "an integer scalar") &&
         checker.expect_operand(
             0,
             input->is_vector() ? input->is_int() && input->width <= checker.result->width
                                : is_word_type(input),
             "an integer vector no wider than the result, or a 32-bit integer") &&
         checker.expect_shape(input, 1, 2) &&
         (get_op_info(checker.node.op).arity == 2 || checker.expect_type(2, checker.result));
}

bool check_packing(TypeChecker& checker, bool packs) {
  const bool has_four = get_short_name(checker.node.op).ends_with("4x8");
  const Type* floats = packs ? checker.get_type(0) : checker.result;
  const bool floats_match =
      floats->is_float() && floats->width == 32 && floats->component_count == (has_four ? 4 : 2);
  const char* expected = has_four ? "f32x4" : "f32x2";
  return packs
             ? checker.expect_operand(0, floats_match, expected) &&
                   checker.expect_result(is_word_type(checker.result), "a 32-bit integer")
             : checker.expect_result(floats_match, expected) &&
                   checker.expect_operand(0, is_word_type(checker.get_type(0)), "a 32-bit integer");
}

uint32_t get_bit_size(const Type* type) {
  if (type->is_pointer()) return 64;
  return type->is_bool() ? 0 : uint32_t{type->width} * type->component_count;
}

bool check_reinterpretation(TypeChecker& checker) {
  const uint32_t size = get_bit_size(checker.result);
  return checker.expect_result(size != 0, "a numeric scalar or vector, or a pointer") &&
         (get_bit_size(checker.get_type(0)) == size ||
          checker.report(
              describe_operand_mismatch(checker.node, 0, concat("a type of ", size, " bits"))));
}

// The columns and rows of a float matrix; a vector is one column, and a scalar one row too.
struct Dimensions {
  uint32_t columns;
  uint32_t rows;
  Type* scalar;

  explicit Dimensions(Type* type)
      : columns(type->is_matrix() ? type->element_count() : 1),
        rows(type->is_matrix() ? type->element->component_count : type->component_count),
        scalar((type->is_matrix() ? type->element : type)->component_type()) {}
};

bool check_linear_algebra(TypeChecker& checker) {
  const Op op = checker.node.op;
  const size_t last = checker.node.operand_count - 1;
  const Dimensions r(checker.result);
  const Dimensions a(checker.get_type(0));
  const Dimensions b(checker.get_type(last));
  constexpr const char* kSameComponents = "the component type of the result";
  if (!checker.expect_result(r.scalar->is_float(), "a float scalar, vector or matrix") ||
      !checker.expect_operand(0, a.scalar == r.scalar, kSameComponents) ||
      !checker.expect_operand(last, b.scalar == r.scalar, kSameComponents))
    return false;
  const auto expect_matrix = [&](size_t position, const Dimensions& operand, bool is_matrix) {
    return checker.expect_operand(position, (operand.columns > 1) == is_matrix,
                                  is_matrix ? "a matrix" : "a vector");
  };
  const auto expect_rows_of_second = [&](uint32_t rows) {
    return b.rows == rows ||
           checker.report(describe_operand_mismatch(checker.node, 1, concat(rows, " rows")));
  };
  const auto expect_dimensions = [&](uint32_t columns, uint32_t rows) {
    return (r.columns == columns && r.rows == rows) ||
           checker.report(describe_result_mismatch(checker.node,
                                                   concat(columns, " columns of ", rows, " rows")));
  };
  switch (op) {
    case Op::VectorTimesScalar:
    case Op::MatrixTimesScalar:
      return (op == Op::VectorTimesScalar
                  ? checker.expect_result(checker.result->is_vector(), "a vector")
                  : checker.expect_result(r.columns > 1, "a matrix")) &&
             checker.expect_type(0, checker.result) && checker.expect_type(1, r.scalar);
    case Op::VectorTimesMatrix:
      return expect_matrix(0, a, false) && expect_matrix(1, b, true) &&
             expect_rows_of_second(a.rows) && expect_dimensions(1, b.columns);
    case Op::MatrixTimesVector:
    case Op::MatrixTimesMatrix:
      return expect_matrix(0, a, true) && expect_matrix(1, b, op == Op::MatrixTimesMatrix) &&
             expect_rows_of_second(a.columns) && expect_dimensions(b.columns, a.rows);
    case Op::OuterProduct:
      return expect_matrix(0, a, false) && expect_matrix(1, b, false) &&
             checker.expect_result(r.columns > 1, "a matrix") && expect_dimensions(b.rows, a.rows);
    case Op::Transpose: return expect_matrix(0, a, true) && expect_dimensions(a.rows, a.columns);
    default:
      return checker.expect_operand(0, a.columns > 1 && a.columns == a.rows, "a square matrix") &&
             checker.expect_result_type(op == Op::GlslDeterminant ? a.scalar : checker.get_type(0));
  }
}

}  // namespace

bool check_second_result_type(TypeChecker& checker, const Type* second) {
  const Type* input = checker.get_type(0);
  const bool is_modf = checker.node.op == Op::GlslModf || checker.node.op == Op::GlslModfStruct;
  return (is_modf ? second == input
                  : second->is_int() && second->component_count == input->component_count) ||
         checker.report("the second result has type ", print_type(second), "; expected ",
                        is_modf ? "" : "an integer for each component of ", print_type(input));
}

bool check_arithmetic_types(TypeChecker& checker) {
  using enum Signature;
  const Op op = checker.node.op;
  const size_t count = checker.node.operand_count;
  Type* result = checker.result;
  Type* first = checker.get_type(0);
  switch (get_op_info(op).signature) {
    case kIntArithmetic: return check_uniform(checker, Scalar::kInt, count);
    case kLogic: return check_uniform(checker, Scalar::kBool, count);
    case kFloatArithmetic: return check_uniform(checker, Scalar::kFloat, count);
    case kShift:
      return check_uniform(checker, Scalar::kInt, 1) &&
             check_operand_kind(checker, 1, Scalar::kInt);
    case kLdexp:
      return check_uniform(checker, Scalar::kFloat, 1) &&
             check_operand_kind(checker, 1, Scalar::kInt);
    case kBitField:
      return check_uniform(checker, Scalar::kInt, count - 2) &&
             checker.expect_integer_scalar(count - 2) && checker.expect_integer_scalar(count - 1);
    case kIntCompare:
      return check_conversion(checker, Scalar::kInt, Scalar::kBool) && checker.expect_shape(first);
    case kFloatCompare:
      return check_conversion(checker, Scalar::kFloat, Scalar::kBool) &&
             checker.expect_shape(first);
    case kSelect:
      return ((first->is_bool() && first->is_scalar()) ||
              check_operand_kind(checker, 0, Scalar::kBool)) &&
             checker.expect_type(1, result) && checker.expect_type(2, result);
    case kIntToInt: return check_conversion(checker, Scalar::kInt, Scalar::kInt);
    case kIntToFloat: return check_conversion(checker, Scalar::kInt, Scalar::kFloat);
    case kFloatToInt: return check_conversion(checker, Scalar::kFloat, Scalar::kInt);
    case kFloatToFloat: return check_conversion(checker, Scalar::kFloat, Scalar::kFloat);
    case kIntPair:
      return check_pair_result(checker) &&
             checker.expect_operand(0, first->is_int(), describe_scalar_kind(Scalar::kInt)) &&
             checker.expect_shape(result->element_type(0)) &&
             checker.expect_shape(result->element_type(1));
    case kFloatPair:
      return check_pair_result(checker) &&
             checker.expect_operand(0, first->is_float(), describe_scalar_kind(Scalar::kFloat)) &&
             checker.expect_type(0, result->element_type(0)) &&
             check_second_result_type(checker, result->element_type(1));
    case kFloatReduction:
      return checker.expect_operand(0, first->is_float(), describe_scalar_kind(Scalar::kFloat)) &&
             checker.expect_result_type(first->component_type()) && checker.expect_shape(first);
    case kGeometry:
      if (op == Op::GlslRefract) {
        const Type* ratio = checker.get_type(2);
        return check_uniform(checker, Scalar::kFloat, 2) &&
               checker.expect_operand(2, ratio->is_float() && ratio->is_scalar(), "a float scalar");
      }
      return check_uniform(checker, Scalar::kFloat, count) &&
             checker.expect_result(op != Op::GlslCross || result->component_count == 3,
                                   "3 components");
    case kLinearAlgebra: return check_linear_algebra(checker);
    case kIntDot: return check_integer_dot(checker);
    case kPack: return check_packing(checker, true);
    case kUnpack: return check_packing(checker, false);
    default: return check_reinterpretation(checker);
  }
}

}  // namespace spvlower
