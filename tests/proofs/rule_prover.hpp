#pragma once

#include <string>

#include "rewrite/rule_table.hpp"

namespace spvlower::proofs {

// Empty if the rule on this line holds in each form and at each width that it matches: exactly, or
// over the real numbers if it is inexact. Otherwise the first widths that fail, and how.
std::string refute_rule(const RuleTable& table, unsigned line);

}  // namespace spvlower::proofs
