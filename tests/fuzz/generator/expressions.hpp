// Random GLSL expressions whose values do not depend on the driver.
//
// Integers avoid division by zero, wide shifts and the remainders of negative numbers. Each float
// is a normal number of moderate magnitude: whatever could leave that range goes through
// `normalize_range`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fuzz/generator/types.hpp"

namespace spvlower::test {

// A variable, or an element of one.
struct Lvalue {
  std::string text;
  TypeRef type;
  bool is_writable = false;
};

class ExpressionGenerator {
 public:
  ExpressionGenerator(Random& random, TypeGenerator& types) : random_(random), types_(types) {}

  // The definitions of `normalize_range`.
  std::string generate_declarations() const;

  std::string generate_value(NumericType type, int depth = 3);
  std::string generate_condition(int depth = 2);

  // Float arithmetic, which must be assigned to a precise variable and then normalized.
  std::string generate_rounded_arithmetic(NumericType type);

  // Descends by constant and dynamic indices to a scalar or a vector, or sometimes stops early.
  Lvalue select_element(Lvalue lvalue, bool may_be_aggregate, int depth = 1);

  std::vector<Lvalue> variables;  // Scalars and vectors; floats among them are already normalized.
  std::vector<Lvalue> memory;     // Of any type.
  bool has_specialization_constant = false;
  bool is_precise_honored = true;  // If not, 32-bit float arithmetic may be fused or reassociated.

 private:
  std::string expand_pattern(std::string_view pattern, NumericType type, int depth);
  std::string generate_constant(NumericType type);
  std::string generate_comparison(uint32_t component_count, int depth);
  std::string generate_leaf(NumericType type, int depth);
  std::string generate_bitcast(NumericType type, int depth);
  std::string convert_value(const std::string& text, NumericType from, NumericType to);

  Random& random_;
  TypeGenerator& types_;
};

}  // namespace spvlower::test
