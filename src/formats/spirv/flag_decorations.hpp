#pragma once

#include <array>
#include <utility>

#include "ir/node.hpp"

namespace spvlower {

// The decorations that the IR stores in Node::flags.
inline constexpr std::array<std::pair<NodeFlag, Decoration>, 3> kFlagDecorations{{
    {kPrecise, Decoration::NoContraction},
    {kRelaxed, Decoration::RelaxedPrecision},
    {kNonUniform, Decoration::NonUniform},
}};

}  // namespace spvlower
