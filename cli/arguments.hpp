#pragma once

#include <string>
#include <variant>

#include "cli/settings.hpp"

namespace spvlower::cli {

// The settings, or the output of --help, --version or --list. Throws on bad usage.
std::variant<Settings, std::string> parse_arguments(int argc, const char* const* argv);

}  // namespace spvlower::cli
