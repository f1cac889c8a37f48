#include "target/requirements.hpp"

#include "target/capabilities.hpp"
#include "target/declaration_uses.hpp"
#include "target/registry.hpp"
#include "target/vulkan_requirements.hpp"

namespace spvlower {
namespace {

template <class T>
void append_unique(std::vector<T>& list, const T& item) {
  if (!std::ranges::contains(list, item)) list.push_back(item);
}

NameList get_extensions(Capability capability) {
  std::optional<CapabilityInfo> info = find_capability_info(std::to_underlying(capability));
  if (!info) return {};
  // The grammar lists only the extension of the capability, not that of its instruction.
  if (capability == Capability::AtomicFloat16AddEXT)
    info->extensions.emplace_back("SPV_EXT_shader_atomic_float_add");
  return std::move(info->extensions);
}

bool has_float_control_mode(const Module& module, Capability capability) {
  const uint32_t mode = std::to_underlying(ExecutionMode::DenormPreserve) +
                        std::to_underlying(capability) -
                        std::to_underlying(Capability::DenormPreserve);
  return std::ranges::any_of(module.execution_modes,
                             [&](Value node) { return node->literal(1) == mode; });
}

// The arithmetic capability that was removed may have been all that allowed such a variable.
bool has_lowered_16_bit_interface(const Module& module, const LoweringPlan& plan) {
  const auto types = static_cast<TypeFlags>(plan.lowered_types() & kHas16BitType);
  return types != 0 && std::ranges::any_of(module.globals, [&](Value global) {
           return global->op == Op::Variable && is_stage_interface(global->type->storage()) &&
                  (global->type->element->type_flags & types) != 0;
         });
}

class RequirementsBuilder {
 public:
  RequirementsBuilder(const Module& module, const LoweringPlan& plan)
      : module_(module), plan_(plan), result_{{}, module.extensions} {}

  Requirements build() {
    filter_capabilities();
    std::erase_if(result_.extensions, [&](std::string_view name) { return is_obsolete(name); });
    for (const Capability capability : result_.capabilities) add_enabling_extension(capability);
    return std::move(result_);
  }

 private:
  // Computed only if some declaration is in question.
  const DeclarationUses& get_uses() { return uses_ ? *uses_ : uses_.emplace(module_); }

  void filter_capabilities() {
    std::vector<Capability> worklist;
    for (const Capability capability : module_.capabilities) append_unique(worklist, capability);
    if (has_lowered_16_bit_interface(module_, plan_))
      append_unique(worklist, Capability::StorageInputOutput16);
    for (size_t index = 0; index < worklist.size(); ++index) {
      const Capability capability = worklist[index];
      if (!is_obsolete(capability)) {
        result_.capabilities.push_back(capability);
        continue;
      }
      orphaned_extensions_.append_range(get_extensions(capability));
      if (const auto info = find_capability_info(std::to_underlying(capability))) {
        for (const uint32_t implied : info->implied_capabilities)
          append_unique(worklist, Capability{implied});
      }
    }
  }

  bool is_obsolete(Capability capability) {
    const Lowerings lowerings = get_removing_lowerings(capability) & plan_.lowered;
    if ((lowerings & kFeatures).any()) return true;  // verify_types_are_lowered checks these.
    if (lowerings.any()) {
      reject_remaining_use(get_uses().find_use(capability), lowerings,
                           "capability " + get_capability_name(capability));
      if (get_uses().find_use(capability) == nullptr) return true;
    }
    // A device rejects such a capability if it lacks the mode for every width.
    if (is_float_control(capability) && plan_.lowers(kFloat16 | kFloat64))
      return !has_float_control_mode(module_, capability);
    // Rewriting memory as words may have turned any of these into integer atomics.
    const bool may_be_replaced =
        plan_.lowers(kFeatures | kFloatAtomics | kInt64Atomics | kBlockLayouts | kSharedLayout) &&
        is_atomic_capability(capability);
    const bool is_unsupported =
        plan_.device != nullptr && !supports_capability(*plan_.device, capability);
    return (may_be_replaced || is_unsupported || plan_.lowers(kUnusedCapabilities)) &&
           get_uses().is_unused(capability);
  }

  bool is_obsolete(std::string_view extension) {
    const bool is_enabling = std::ranges::any_of(result_.capabilities, [&](Capability capability) {
      return std::ranges::contains(get_extensions(capability), extension);
    });
    const Lowerings lowerings = get_removing_lowerings(extension) & plan_.lowered;
    if (is_enabling) return false;
    if ((lowerings & kFeatures).any()) return true;
    if (lowerings.any()) {
      reject_remaining_use(get_uses().find_use(extension), lowerings,
                           concat("extension ", extension));
      return get_uses().find_use(extension) == nullptr;
    }
    if (std::ranges::contains(orphaned_extensions_, extension)) return true;
    const bool is_unsupported =
        plan_.device != nullptr && !supports_extension(*plan_.device, extension);
    return (is_unsupported || plan_.lowers(kUnusedCapabilities)) && get_uses().is_unused(extension);
  }

  // What only the device selects is left for the final check, which lists everything at once.
  void reject_remaining_use(const Node* use, Lowerings lowerings,
                            const std::string& subject) const {
    if (use == nullptr || (plan_.device != nullptr && (plan_.requested & lowerings).none())) return;
    cannot_lower(module_, *use,
                 concat("it needs ", subject, ", and ", get_lowering_name(lowerings),
                        " has no lowering for it"));
  }

  // A capability may be new, or no longer be part of the module's version.
  void add_enabling_extension(Capability capability) {
    const auto info = find_capability_info(std::to_underlying(capability));
    if (!info || info->extensions.empty() ||
        (info->core_minor_version &&
         spirv_version(1, *info->core_minor_version) <= module_.version))
      return;
    const auto is_declared = [&](std::string_view name) {
      return std::ranges::contains(result_.extensions, name);
    };
    if (std::ranges::any_of(info->extensions, is_declared)) return;
    const auto supported = std::ranges::find_if(info->extensions, [&](std::string_view name) {
      return plan_.device != nullptr && supports_extension(*plan_.device, name);
    });
    result_.extensions.push_back(supported != info->extensions.end() ? *supported
                                                                     : info->extensions.back());
  }

  const Module& module_;
  const LoweringPlan& plan_;
  Requirements result_;
  NameList orphaned_extensions_;  // Of the capabilities that were removed.
  std::optional<DeclarationUses> uses_;
};

}  // namespace

Requirements compute_requirements(const Module& module, const LoweringPlan& plan) {
  return RequirementsBuilder(module, plan).build();
}

}  // namespace spvlower
