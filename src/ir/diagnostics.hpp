#pragma once

#include "ir/module.hpp"
#include "support/error.hpp"

namespace spvlower {

// Unescaped text from the module. An unknown field is empty or 0.
struct SourceLocation {
  std::string_view function;
  std::string_view file;
  uint32_t line = 0;
};

SourceLocation get_source_location(const Module& module, const Node& node);

// Such as "OpAtomicIAdd in function 'main' at sum.comp:12".
std::string describe(const Module& module, const Node& node);

// Throws "cannot lower <node>: <reason>".
[[noreturn]] void cannot_lower(const Module& module, const Node& node, std::string_view reason,
                               ErrorCode error_code = ErrorCode::kCannotLower);

}  // namespace spvlower
