#include "fuzz/generator/types.hpp"

#include <algorithm>
#include <format>

namespace spvlower::test {
namespace {

// The maximum alignment of any type, which is a dvec4's.
constexpr uint32_t kMaxAlignment = 32;

TypeRef make_repeated_type(Type::Category category, std::string name, const TypeRef& element,
                           uint32_t count) {
  return std::make_shared<Type>(
      Type{category, std::move(name), {}, std::vector(count, element), count * element->max_size});
}

}  // namespace

std::string NumericType::name() const {
  const std::string scalar = is_float() ? "float" : kind == Kind::kSigned ? "int" : "uint";
  return component_count == 1 ? std::format("{}{}_t", scalar, width)
                              : std::format("{}{}vec{}", scalar[0], width, component_count);
}

TypeRef make_type(NumericType numeric) {
  return std::make_shared<Type>(
      Type{Type::Category::kNumeric, numeric.name(), numeric, {}, kMaxAlignment});
}

std::string declare_members(const Type& record) {
  std::string text;
  for (size_t index = 0; index < record.elements.size(); ++index) {
    text += std::format("{} m{}; ", record.elements[index]->name, index);
  }
  return text;
}

TypeGenerator::TypeGenerator(Random& random) : random_(random) {
  for (const uint32_t width : {8, 16, 32, 64}) {
    if (width == 32 || !random.one_in(4)) {
      scalars_.insert(scalars_.end(), {{Kind::kUnsigned, width}, {Kind::kSigned, width}});
    }
    if (width == 32 || (width != 8 && !random.one_in(3))) {
      scalars_.push_back({Kind::kFloat, width});
    }
  }
  for (const uint32_t slot_count : {4, 8, 14}) {
    structs_.push_back(
        generate_struct_type(std::format("S{}", structs_.size()), slot_count * kMaxAlignment));
  }
}

bool TypeGenerator::has(NumericType type) const {
  return std::ranges::count(scalars_, type.with_component_count(1)) != 0;
}

NumericType TypeGenerator::generate_numeric_type() {
  const NumericType scalar = random_.pick(scalars_);
  return scalar.with_component_count(random_.pick({1, 1, 1, 2, 3, 3, 4}));
}

TypeRef TypeGenerator::generate_type(uint32_t max_size) {
  const uint32_t count = random_.between(1, 4);
  const NumericType base = generate_numeric_type();
  TypeRef type = make_type(base);
  if (base.is_float() && base.component_count > 1 && count > 1 && random_.one_in(2)) {
    type = make_repeated_type(Type::Category::kMatrix,
                              std::format("f{}mat{}x{}", base.width, count, base.component_count),
                              type, count);
  } else if (random_.one_in(4) && max_size >= count * kMaxAlignment) {
    const TypeRef element = generate_type(max_size / count);
    // The outermost size is written first.
    std::string name = element->name;
    name.insert(std::min(name.find('['), name.size()), std::format("[{}]", count));
    type = make_repeated_type(Type::Category::kArray, name, element, count);
  } else if (random_.one_in(4) && !structs_.empty()) {
    type = random_.pick(structs_);
  }
  return type->max_size <= max_size ? type : make_type(base);
}

TypeRef TypeGenerator::generate_struct_type(const std::string& name, uint32_t max_size) {
  Type type = {Type::Category::kStruct, name};
  do {
    type.elements.push_back(generate_type(max_size - type.max_size));
    type.max_size += type.elements.back()->max_size;
  } while (type.max_size < max_size && !random_.one_in(6));
  return std::make_shared<Type>(type);
}

}  // namespace spvlower::test
