#pragma once

#include <unordered_map>

#include "ir/diagnostics.hpp"

namespace spvlower {

// get_source_location for many nodes, in constant time each, however long the names are and however
// many entry points there are. Equal names of one function or file have equal addresses.
class SourceLocator {
 public:
  explicit SourceLocator(const Module& module);

  SourceLocation locate(const Node& node);

 private:
  const Module& module_;
  std::unordered_map<const Node*, std::string_view> names_;  // Of functions and files.
};

}  // namespace spvlower
