#include <bit>

#include "emulate/float/modes.hpp"
#include "emulate/values.hpp"
#include "passes/operations/families.hpp"

// Sums run from the first component to the last, as GLSL writes them.
namespace spvlower {
namespace {

class LinearAlgebra {
 public:
  LinearAlgebra(Builder& builder, const Node& node) : builder_(builder), node_(node) {}

  Value expand() const {
    const Float a = get_operand(0);
    const Float b = get_operand(node_.operand_count > 1 ? 1 : 0);
    switch (node_.op) {
      case Op::Dot: return compute_dot(a, b).value;
      case Op::GlslLength: return compute_length(a).value;
      case Op::GlslDistance: return compute_length(a - b).value;
      case Op::GlslNormalize: return (a / splat_like(compute_length(a), a)).value;
      case Op::GlslCross:
        return map_elements([&](uint32_t index) { return compute_cross_component(a, b, index); });
      case Op::GlslReflect: return (a - scale(b, compute_dot(b, a) * 2.0)).value;
      case Op::GlslRefract: return refract(a, b, convert(get_operand(2), a.type()->width));
      case Op::GlslFaceForward: return select_vector(compute_dot(get_operand(2), b) < 0.0, a, -a);
      case Op::VectorTimesScalar: return scale(a, b).value;
      case Op::MatrixTimesScalar:
        return map_elements([&](uint32_t index) { return scale(get_element(a, index), b); });
      case Op::VectorTimesMatrix:
        return map_elements([&](uint32_t index) { return compute_dot(a, get_element(b, index)); });
      case Op::MatrixTimesVector: return transform(a, b).value;
      case Op::MatrixTimesMatrix:
        return map_elements([&](uint32_t index) { return transform(a, get_element(b, index)); });
      case Op::OuterProduct:
        return map_elements([&](uint32_t index) { return scale(a, get_element(b, index)); });
      case Op::Transpose:
        return map_entries([&](uint32_t column, uint32_t row) {
          return get_element(get_element(a, row), column);
        });
      case Op::GlslDeterminant: return compute_minor(a, 0, 0).value;
      case Op::GlslMatrixInverse: return invert(a);
      default: return nullptr;
    }
  }

 private:
  Float get_operand(size_t index) const { return as_float(builder_, node_.operand(index)); }
  Float get_element(Float composite, uint32_t index) const {
    return composite.type()->is_scalar()
               ? composite
               : as_float(builder_, builder_.extract(composite.value, index));
  }

  Value map_elements(FunctionRef<Float(uint32_t)> make) const {
    return builder_.map_elements(node_.type, [&](uint32_t index) { return make(index).value; });
  }
  Value map_entries(FunctionRef<Float(uint32_t, uint32_t)> make) const {
    return builder_.map_elements(node_.type, [&](uint32_t column) {
      return builder_.map_elements(node_.type->element,
                                   [&](uint32_t row) { return make(column, row).value; });
    });
  }

  static Float sum_terms(uint32_t count, FunctionRef<Float(uint32_t)> term) {
    Float total = term(0);
    for (uint32_t index = 1; index < count; ++index) total = total + term(index);
    return total;
  }

  Float splat_like(Float scalar, Float model) const {
    return as_float(builder_, builder_.splat(scalar.value, model.type()->component_count));
  }
  Float scale(Float vector, Float scalar) const { return vector * splat_like(scalar, vector); }
  Value select_vector(Bool condition, Float a, Float b) const {
    return builder_.emit(Op::Select, a.type(), {condition.value, a.value, b.value});
  }

  Float compute_dot(Float a, Float b) const {
    const Float products = a * b;
    return sum_terms(a.type()->component_count,
                     [&](uint32_t component) { return get_element(products, component); });
  }
  Float compute_length(Float a) const {
    return a.type()->is_scalar() ? abs(a) : apply(Op::GlslSqrt, compute_dot(a, a));
  }

  Float compute_cross_component(Float a, Float b, uint32_t component) const {
    const auto product = [&](uint32_t from_a, uint32_t from_b) {
      const Float first = get_element(a, (component + from_a) % 3);
      return first * get_element(b, (component + from_b) % 3);
    };
    const Float positive = product(1, 2);
    return positive - product(2, 1);
  }

  Value refract(Float incident, Float normal, Float eta) const {
    const Float cosine = compute_dot(normal, incident);
    const Float eta_squared = eta * eta;
    const Float k = 1.0 - eta_squared * (1.0 - cosine * cosine);
    const Float along = scale(incident, eta);
    const Float bend = eta * cosine;
    const Float refracted = along - scale(normal, bend + apply(Op::GlslSqrt, k));
    return select_vector(k < 0.0, incident.make_constant(0), refracted);
  }

  Float transform(Float matrix, Float vector) const {
    return sum_terms(vector.type()->component_count, [&](uint32_t index) {
      const Float column = get_element(matrix, index);
      return scale(column, get_element(vector, index));
    });
  }

  // The determinant without the columns and rows in the two masks, expanded along the first column.
  // Value numbering reuses the small minors.
  Float compute_minor(Float matrix, uint32_t excluded_columns, uint32_t excluded_rows) const {
    const uint32_t size = matrix.type()->element_count();
    const auto column = static_cast<uint32_t>(std::countr_one(excluded_columns));
    const bool is_last = static_cast<uint32_t>(std::popcount(excluded_columns)) + 1 == size;
    Float total{};
    for (uint32_t row = 0, term_count = 0; row < size; ++row) {
      if ((excluded_rows >> row & 1) != 0) continue;
      Float term = get_element(get_element(matrix, column), row);
      if (!is_last)
        term = term *
               compute_minor(matrix, excluded_columns | 1U << column, excluded_rows | 1U << row);
      total = term_count == 0 ? term : term_count % 2 == 0 ? total + term : total - term;
      ++term_count;
    }
    return total;
  }

  Value invert(Float matrix) const {
    const Float determinant = compute_minor(matrix, 0, 0);
    return map_entries([&](uint32_t column, uint32_t row) {
      const Float minor = compute_minor(matrix, 1U << row, 1U << column);
      return ((column + row) % 2 == 0 ? minor : -minor) / determinant;
    });
  }

  Builder& builder_;
  const Node& node_;
};

}  // namespace

Value expand_linear_algebra(Builder& builder, const Node& node) {
  const FastMathScope scope(builder, node);
  return LinearAlgebra(builder, node).expand();
}

}  // namespace spvlower
