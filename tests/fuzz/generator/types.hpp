// The types of a generated GLSL shader.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "driver/harness/random.hpp"

namespace spvlower::test {

enum class Kind { kUnsigned, kSigned, kFloat };

// A scalar or a vector.
struct NumericType {
  Kind kind = Kind::kUnsigned;
  uint32_t width = 32;
  uint32_t component_count = 1;

  std::string name() const;
  bool is_float() const { return kind == Kind::kFloat; }
  NumericType with_component_count(uint32_t count) const { return {kind, width, count}; }
  bool operator==(const NumericType&) const = default;
};

struct Type;
using TypeRef = std::shared_ptr<const Type>;

struct Type {
  enum class Category { kNumeric, kMatrix, kArray, kStruct };

  Category category = Category::kNumeric;
  std::string name;
  NumericType numeric{};
  std::vector<TypeRef> elements{};  // A struct's members, or each element or column.
  uint32_t max_size = 0;            // In any layout.
};

// Chooses which widths a shader has, and then types made of them.
class TypeGenerator {
 public:
  explicit TypeGenerator(Random& random);

  const std::vector<NumericType>& scalars() const { return scalars_; }
  const std::vector<TypeRef>& structs() const { return structs_; }
  bool has(NumericType type) const;

  NumericType generate_numeric_type();
  TypeRef generate_type(uint32_t max_size);

  // A struct of its own, or the members of a block. They are called m0, m1 and so on.
  TypeRef generate_struct_type(const std::string& name, uint32_t max_size);

 private:
  Random& random_;
  std::vector<NumericType> scalars_;
  std::vector<TypeRef> structs_;
};

TypeRef make_type(NumericType numeric);

// Such as "uint m0; dvec3[2] m1; ".
std::string declare_members(const Type& record);

}  // namespace spvlower::test
