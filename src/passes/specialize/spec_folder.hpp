#pragma once

#include <optional>

#include "ir/module.hpp"

namespace spvlower {

// Evaluates specialization-constant expressions. Unlike the Builder's folding, it also gives a
// value to results that SPIR-V leaves undefined, so that no OpSpecConstantOp on constants remains.
class SpecFolder {
 public:
  explicit SpecFolder(Module& module) : module_(module) {}

  // What replaces an OpSpecConstantOp or OpSpecConstantComposite whose operands are already folded,
  // or null if it still depends on a specialization constant.
  Value fold(const Node& expression);

 private:
  Value find_element(Value composite, uint32_t index);
  Value fold_extract(const Node& extract);
  Value fold_insert(const Node& insert);
  Value fold_shuffle(const Node& shuffle);
  Value fold_componentwise(const Node& expression);
  Value make_composite(Type* type, Operands elements);
  std::optional<uint64_t> convert_float(uint64_t bits, uint32_t source_width, uint32_t width) const;

  Module& module_;
  // Each folded OpCompositeInsert copies its composite, so a chain of them is quadratic.
  size_t remaining_copied_elements_ = size_t{1} << 20;
};

}  // namespace spvlower
