#pragma once

#include <optional>
#include <vector>

#include "passes/interface/stage_types.hpp"

namespace spvlower {

// An old stage variable, or one of its elements, and the new variables that store it.
struct StageElement {
  Type* type = nullptr;      // The old type, without the per-vertex array.
  Value variable = nullptr;  // Null if the element is split into `children`.
  // The members, elements or columns. A vector has two: its first two components, and the rest.
  std::vector<StageElement> children;
  // Set if the element is only some components of `variable`.
  std::optional<uint32_t> first_component{};
};

struct StageVariable {
  StageElement root;
  // The outermost array has an element for each vertex or primitive, and consumes no locations.
  // Each new variable is such an array too.
  bool is_arrayed = false;
};

// Creates the variables that replace `old`, with its locations, components, interpolation,
// transform feedback offsets and initializer, and appends them to `new_variables`.
StageVariable replace_stage_variable(Module& module, StageTypes& types, Node& old, bool is_arrayed,
                                     std::vector<Value>& new_variables);

// Whether `variable`, or any member of its block, has `decoration`.
bool has_stage_decoration(const Node& variable, Decoration decoration);

}  // namespace spvlower
