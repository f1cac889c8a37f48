#include "target/registry.hpp"

#include <algorithm>
#include <array>

#include "support/strings.hpp"

namespace spvlower {
namespace {

// Names are offsets into kRegistryStrings, and a list has spaces between its names. Each table is
// sorted by its first member.
struct CapabilityRow {
  uint32_t value;
  uint32_t name;
  uint32_t enabling_names;
  uint32_t extensions;
  uint8_t core_minor_version;
  uint8_t implied_count;
  std::array<uint32_t, 4> implied;
};

struct NameListRow {
  uint32_t name;
  uint32_t list;
};

struct MaskBitRow {
  uint32_t name;
  uint32_t property;
  uint32_t bits;
};

struct NameRow {
  uint32_t name;
};

struct OpcodeRow {
  uint32_t opcode;
  uint32_t requirements;
};

struct EnumerantRow {
  uint32_t kind;
  uint32_t value;
  bool is_bit;
  uint32_t requirements;
};

constexpr uint8_t kNeverInCore = 0xff;

#include "target/registry.inc"

std::string_view get_registry_string(uint32_t offset) { return &kRegistryStrings[offset]; }

NameList get_registry_list(uint32_t offset) {
  const std::string_view text = get_registry_string(offset);
  return text.empty() ? NameList() : split(text, ' ');
}

template <class Row, size_t kSize>
const Row* find_named_row(const std::array<Row, kSize>& rows, std::string_view name) {
  const auto get_name = [](const Row& row) { return get_registry_string(row.name); };
  const auto found = std::ranges::lower_bound(rows, name, {}, get_name);
  return found != rows.end() && get_name(*found) == name ? &*found : nullptr;
}

}  // namespace

std::optional<CapabilityInfo> find_capability_info(uint32_t capability) {
  const auto row = std::ranges::lower_bound(kCapabilityRows, capability, {}, &CapabilityRow::value);
  if (row == kCapabilityRows.end() || row->value != capability) return std::nullopt;
  return CapabilityInfo{
      get_registry_string(row->name), get_registry_list(row->enabling_names),
      get_registry_list(row->extensions),
      row->core_minor_version == kNeverInCore ? std::optional<uint32_t>() : row->core_minor_version,
      std::span(row->implied).first(row->implied_count)};
}

NameList get_enabling_names(std::string_view spirv_extension) {
  const NameListRow* row = find_named_row(kSpirvExtensionRows, spirv_extension);
  return row != nullptr ? get_registry_list(row->list) : NameList();
}

NameList get_guaranteed_features(std::string_view vulkan_extension) {
  const NameListRow* row = find_named_row(kExtensionFeatureRows, vulkan_extension);
  return row != nullptr ? get_registry_list(row->list) : NameList();
}

NameList get_feature_providers(std::string_view feature) {
  const NameListRow* row = find_named_row(kFeatureProviderRows, feature);
  return row != nullptr ? get_registry_list(row->list) : NameList();
}

std::optional<MaskBit> find_mask_bit(std::string_view name) {
  const MaskBitRow* row = find_named_row(kMaskBitRows, name);
  if (row == nullptr) return std::nullopt;
  return MaskBit{get_registry_string(row->property), row->bits};
}

NameList get_all_enabling_names() {
  NameList names;
  for (const CapabilityRow& row : kCapabilityRows)
    names.append_range(get_registry_list(row.enabling_names));
  for (const NameListRow& row : kSpirvExtensionRows)
    names.append_range(get_registry_list(row.list));
  for (const MaskBitRow& row : kMaskBitRows) names.push_back(get_registry_string(row.name));
  return names;
}

std::span<const EnumOperand> get_enum_operands(uint32_t opcode) {
  return std::ranges::equal_range(kEnumOperandRows, opcode, {},
                                  [](const EnumOperand& row) { return uint32_t{row.opcode}; });
}

NameList get_opcode_requirements(uint32_t opcode) {
  const auto rows = std::ranges::equal_range(kOpcodeRows, opcode, {}, &OpcodeRow::opcode);
  return rows.empty() ? NameList() : get_registry_list(rows.front().requirements);
}

NameList get_enumerant_requirements(uint32_t kind, uint32_t value) {
  NameList names;
  for (const EnumerantRow& row :
       std::ranges::equal_range(kEnumerantRows, kind, {}, &EnumerantRow::kind)) {
    if (row.is_bit ? (value & row.value) != 0 : value == row.value)
      names.append_range(get_registry_list(row.requirements));
  }
  return names;
}

bool has_only_grammar_uses(std::string_view name) {
  return find_named_row(kGrammarOnlyRows, name) != nullptr;
}

}  // namespace spvlower
