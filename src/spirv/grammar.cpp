#include "spirv/grammar.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "support/text.hpp"

namespace spvlower {
namespace {

// The layout that follows one enumerant of an operand kind, or one instruction of an extended set.
struct LayoutEntry {
  uint32_t group_index;
  uint32_t value;
  uint32_t layout_offset;
};

const char* find_layout(std::span<const LayoutEntry> table, uint32_t group_index, uint32_t value) {
  const auto get_key = [](const LayoutEntry& entry) {
    return std::pair(entry.group_index, entry.value);
  };
  const std::pair key(group_index, value);
  const auto entry = std::ranges::lower_bound(table, key, {}, get_key);
  return entry != table.end() && get_key(*entry) == key ? &kGrammarStrings[entry->layout_offset]
                                                        : nullptr;
}

}  // namespace

#include "spirv/tables.inc"

std::string_view get_short_name(Op op) { return &kGrammarStrings[get_syntax(op).name_offset]; }

std::string get_display_name(Op op) {
  return is_glsl(op) ? concat(kGlslSetName, " ", get_short_name(op).substr(4))
                     : concat("Op", get_short_name(op));
}

bool is_mask(char kind) { return kIsMask[kind - 'A']; }

const char* get_parameter_layout(char kind, uint32_t value) {
  return find_layout(kParameterLayouts, static_cast<uint32_t>(kind - 'A'), value);
}

const char* get_extended_layout(std::string_view set_name, uint32_t number) {
  const char* layout = nullptr;
  for (uint32_t index = 0; index < std::size(kExtendedSetNames); ++index) {
    if (set_name == &kGrammarStrings[kExtendedSetNames[index]])
      layout = find_layout(kExtendedLayouts, index, number);
  }
  return layout != nullptr ? layout : "ili*";
}

}  // namespace spvlower
