#pragma once

#include "ir/module.hpp"

namespace spvlower {

// Checks what the passes assume: definitions dominate uses, control flow is structured, and operand
// types match. It is not a full validator. Throws a kMalformedInput Error.
void verify(const Module& module);

// Checks that a block's merge and terminator name blocks of its function, and only where they
// should.
void verify_branches(const Module& module, const Block& block);

[[noreturn]] void reject_node(const Module& module, const Node& node, std::string_view reason);

}  // namespace spvlower
