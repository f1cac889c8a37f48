#pragma once

#include "ir/module.hpp"

namespace spvlower {

// Inlines each OpFunctionCall that `should_inline` accepts; returns whether there was one. Callers
// go first, so a call in an inlined body is offered with its final arguments. Run promote_locals
// afterwards if early returns should not cost a variable, and eliminate_dead_code to drop the
// functions that are no longer called.
bool inline_calls(Module& module, FunctionRef<bool(const Node& call)> should_inline);

// Adds a copy of the function to the module. It calls the same functions as the original.
Function* clone_function(Module& module, const Function& function);

}  // namespace spvlower
