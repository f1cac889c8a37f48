#pragma once

#include <set>
#include <string>

#include "driver/harness/module_view.hpp"

namespace spvlower::test {

// What an application or an adjacent stage depends on: the entry points, the bindings, the SpecIds,
// and each component of each Location with its interpolation and transform feedback offset.
std::set<std::string> describe_interface(const ModuleView& module);

}  // namespace spvlower::test
