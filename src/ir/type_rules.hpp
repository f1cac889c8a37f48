#pragma once

#include <string>

#include "ir/module.hpp"

namespace spvlower {

// Whether `elements` make up exactly one value of the composite type.
bool is_composite_of(const Type* type, Operands elements);

// The first type rule that the instruction violates, or an empty string. Passes rely on these rules
// for every instruction that they inspect.
std::string find_type_error(const Node& instruction);

// "operand 1 has type f32; expected u32". Messages number operands from 1, as the specification
// does.
std::string describe_operand_mismatch(const Node& instruction, size_t position,
                                      std::string_view expected);
std::string describe_result_mismatch(const Node& instruction, std::string_view expected);

}  // namespace spvlower
