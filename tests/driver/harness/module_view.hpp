// Reads a valid module without any of the compiler's code, so that tests do not trust it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <spirv.hpp>

#include "spvlower/spvlower.h"
#include "support/files.hpp"

namespace spvlower::test {

inline constexpr size_t kHeaderWords = 5;

struct Instruction {
  spv::Op opcode = spv::OpNop;
  uint32_t type = 0;    // 0 if it has none.
  uint32_t result = 0;  // Likewise.
  Words operands;       // Those after the type and the result.
};

class ModuleView {
 public:
  explicit ModuleView(const Words& module);

  const std::vector<Instruction>& instructions() const { return instructions_; }
  std::vector<Instruction> all(spv::Op opcode) const;
  const Instruction& definition(uint32_t id) const { return instructions_[definitions_.at(id)]; }

  // The decoration's first literal, or 0 if it has none.
  std::optional<uint32_t> decoration(uint32_t id, spv::Decoration kind,
                                     std::optional<uint32_t> member = {}) const;

  // Of a number or of a vector's or matrix's components; 0 for any other type.
  uint32_t bit_width(uint32_t type) const;

  std::set<uint32_t> capabilities() const;

  // The features that the capabilities belong to.
  spvlower_set features() const;

 private:
  std::vector<Instruction> instructions_;
  std::map<uint32_t, size_t> definitions_;
};

// The feature that a capability belongs to, or 0.
spvlower_set feature_of(uint32_t capability);

// The literal string that starts at words[0].
std::string literal_string(std::span<const uint32_t> words);

}  // namespace spvlower::test
