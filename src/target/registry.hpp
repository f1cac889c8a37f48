#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

// What vk.xml and the SPIR-V grammar say of capabilities and extensions. A Vulkan name is that of a
// version ("VK_VERSION_1_2"), an extension, a feature, a Boolean property or a mask's bit.
namespace spvlower {

using NameList = std::vector<std::string_view>;

struct CapabilityInfo {
  std::string_view name;
  NameList enabling_names;  // Any one of these Vulkan names allows it. Empty if Vulkan has none.
  NameList extensions;      // Before `core_minor_version`, a module must declare one of these.
  std::optional<uint32_t> core_minor_version;
  std::span<const uint32_t> implied_capabilities;
};

// Empty for a capability that is newer than the grammar.
std::optional<CapabilityInfo> find_capability_info(uint32_t capability);

// Any one of these Vulkan names allows the SPIR-V extension.
NameList get_enabling_names(std::string_view spirv_extension);

// The features that every device with this Vulkan extension has.
NameList get_guaranteed_features(std::string_view vulkan_extension);

// The Vulkan versions that define the feature, and last the extension. Empty unless exactly one
// extension does.
NameList get_feature_providers(std::string_view feature);

struct MaskBit {
  std::string_view property;
  uint32_t bits;
};

// For a name such as "VK_SUBGROUP_FEATURE_VOTE_BIT".
std::optional<MaskBit> find_mask_bit(std::string_view name);

// The Vulkan names that allow some capability or SPIR-V extension, with repetitions.
NameList get_all_enabling_names();

// An operand that is an enumerant, or the id of a constant with an enumerant's value.
struct EnumOperand {
  uint16_t opcode;
  uint8_t index;  // After the result.
  uint8_t kind;
};

inline constexpr uint32_t kDecorationKind = 0;
inline constexpr uint32_t kBuiltInKind = 1;

// Only operands of the kinds in which some enumerant needs a capability or an extension.
std::span<const EnumOperand> get_enum_operands(uint32_t opcode);

// The capabilities and SPIR-V extensions that the grammar lists for it; for a mask, for each bit.
NameList get_opcode_requirements(uint32_t opcode);
NameList get_enumerant_requirements(uint32_t kind, uint32_t value);

// Whether a module can need this capability or extension only through the requirements above or,
// for an extension, through a capability.
bool has_only_grammar_uses(std::string_view name);

}  // namespace spvlower
