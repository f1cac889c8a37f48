#pragma once

#include <map>
#include <string_view>

#include "ir/module.hpp"

namespace spvlower {

// The first instruction that uses each capability and SPIR-V extension. Where several would each
// allow an instruction, it uses all of them.
class DeclarationUses {
 public:
  // Reads every instruction, and the types, constants and decorations that they reach.
  explicit DeclarationUses(const Module& module);

  // Null if no use was found.
  const Node* find_use(Capability capability) const;
  const Node* find_use(std::string_view name) const;

  // False also if the capability or extension has uses that this class cannot detect.
  bool is_unused(Capability capability) const;
  bool is_unused(std::string_view name) const;

 private:
  std::map<std::string_view, const Node*> uses_;
};

// Such as "Int64", or "capability 9999".
std::string get_capability_name(Capability capability);

}  // namespace spvlower
