#pragma once

#include "ir/module.hpp"

// Small edits that several passes make outside any Builder.
namespace spvlower {

// The index of the first literal operand, such as an access mask; `operand_count` if there is none.
size_t find_first_literal(const Node& instruction);

// Appends a new instruction to `code`, which prepend_instructions puts at the start of a function.
Value append_instruction(std::vector<Value>& code, Module& module, Op op, Type* type,
                         Operands operands);
void prepend_instructions(Function& function, const std::vector<Value>& code);

// Replaces a variable's initializer by a store at the start of its function, or of each entry point
// that may use it.
void initialize_with_store(Module& module, Node& variable);

// A variable of another type that replaces `old`, with its name and the decorations that `keep`
// accepts. The caller updates its users.
Value replace_variable(Module& module, Node& old, Type* pointee,
                       FunctionRef<bool(const Annotation&)> keep);

// Replaces the operands of global debug records that satisfy `is_removed` by DebugInfoNone.
void remove_from_debug_info(Module& module, FunctionRef<bool(Value)> is_removed);

}  // namespace spvlower
