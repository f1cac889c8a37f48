#include "passes/memory/rewritten_memory.hpp"

#include "passes/memory/pointer_syntax.hpp"

namespace spvlower {
namespace {

// The least maxComputeSharedMemorySize that Vulkan allows.
constexpr uint64_t kGuaranteedSharedBytes = 16384;
constexpr TypeFlags kAnyNarrow = kHas16BitType | kHas8BitType;

bool has_explicit_layout(StorageClass storage, Type* type) {
  return has_host_layout(storage) ||
         (storage == StorageClass::Workgroup && type != nullptr && is_block(strip_arrays(type)));
}

// The types that the root's memory may not hold in its output layout.
TypeFlags get_unstorable_types(const LoweringPlan& plan, StorageClass storage, Type* type) {
  if (!has_explicit_layout(storage, type)) return plan.lowered_types() & kHasNarrow;
  return get_lowered_wide_vectors(plan) | plan.get_lowered_storage(storage, type);
}

// An upper bound, if the narrow types become 32-bit ones and vectors of three are padded.
uint64_t estimate_widened_size(const Type* type) {
  if ((type->type_flags & kHasUnsized) != 0) return kGuaranteedSharedBytes + 1;
  const uint64_t scalar_count =
      (type->type_flags & kHasVec3) != 0 ? type->leaf_count * uint64_t{4} / 3 : type->leaf_count;
  return scalar_count * std::max(scalar_alignment(type), 4U);
}

class RootSelector {
 public:
  RootSelector(const Context& context, const PointerClasses& classes)
      : module_(context.module), plan_(context.plan), classes_(classes) {}

  std::vector<RewrittenRoot> select(std::span<const Value> flat_variables) {
    for (Value global : module_.globals) {
      if (is_memory_root(*global)) add_candidate(*global);
    }
    for (const PointerClass& pointer_class : classes_.get_classes()) {
      for (Value root : pointer_class.roots) {
        if (root->op == Op::BufferPointerEXT) add_candidate(*root);
      }
    }
    flat_variables.empty() ? select_lowered_roots() : select_flat_roots(flat_variables);
    std::vector<RewrittenRoot> selected;
    for (const Candidate& candidate : candidates_) {
      if (candidate.is_selected) selected.push_back(candidate);
    }
    return selected;
  }

 private:
  struct Candidate : RewrittenRoot {
    bool is_selected = false;
    bool has_invalid_layout = false;

    bool has_lowered_type() const {
      return type != nullptr && (type->type_flags & options.lowered_types) != 0;
    }
  };

  void select_lowered_roots() {
    pack_shared_variables();
    for (const PointerClass& pointer_class : classes_.get_classes()) {
      if (needs_flat_views(pointer_class)) flatten_roots(pointer_class);
    }
  }

  void select_flat_roots(std::span<const Value> variables) {
    for (Candidate& candidate : candidates_) candidate.is_selected = false;
    for (Value variable : variables) {
      if (candidates_[indexes_.get(variable)].is_selected) continue;
      const PointerClass* pointer_class = classes_.find_class(variable);
      flatten_roots(pointer_class != nullptr ? *pointer_class : PointerClass{.roots = {variable}});
    }
  }

  void add_candidate(Node& root) {
    const PointerClass* pointer_class = classes_.find_class(&root);
    const StorageClass storage = root.type->storage();
    Type* type = get_root_type(root);
    if (type == nullptr && pointer_class != nullptr) type = pointer_class->interpreted_block;
    Candidate candidate{{&root, type, {.storage = storage}}};
    ViewOptions& options = candidate.options;
    options.has_explicit_layout = has_explicit_layout(storage, type);
    options.qualifiers = get_qualifiers(root) & kNonWritable;
    options.lowered_types =
        get_unstorable_types(plan_, storage, type != nullptr ? type : module_.none());
    options.has_emulated_atomics = pointer_class != nullptr && pointer_class->has_emulated_atomic;
    if (type != nullptr) {
      options.rules = TypeLayouts::get_rules(plan_, storage, type);
      candidate.has_invalid_layout = !layouts_.is_valid_pointee(plan_, storage, type);
    }
    candidate.is_merged = storage == StorageClass::Workgroup && options.has_explicit_layout &&
                          plan_.lowers(kSharedLayout);
    options.is_flat = candidate.is_merged;
    // What two stages share depends on its type and the options alone.
    candidate.is_selected =
        candidate.has_invalid_layout || options.has_emulated_atomics || candidate.is_merged ||
        (candidate.has_lowered_type() &&
         (options.has_explicit_layout || (is_size_limited_payload(storage) && can_pack(type))));
    indexes_[&root] = candidates_.size();
    candidates_.push_back(candidate);
  }

  static bool can_pack(const Type* type) {
    return (type->type_flags & (kHasHandle | kHasOpaque)) == 0;
  }

  // Widened values need no atomics for their stores, so only as many variables are packed as keep
  // the total within what every device has, the largest first. A task payload counts towards it.
  void pack_shared_variables() {
    MemoryLayout layout(module_, false);
    const auto get_size = [&](const Candidate& candidate) {
      if (!candidate.is_selected || (candidate.type->type_flags & kHasUnsized) != 0)
        return estimate_widened_size(candidate.type);
      // Unchanged members may be padded, and each segment is rounded up to a word.
      const uint64_t size = layout.get_size(candidate.type)->constant_value() + 3;
      return (candidate.type->type_flags & (kHasVec3 | kHasWide)) != 0 ? 2 * size : size;
    };
    std::vector<Candidate*> packable;
    uint64_t total_size = 0;
    for (Candidate& candidate : candidates_) {
      const StorageClass storage = candidate.options.storage;
      if (candidate.type == nullptr || candidate.options.has_explicit_layout ||
          (storage != StorageClass::Workgroup && storage != StorageClass::TaskPayloadWorkgroupEXT))
        continue;
      total_size += get_size(candidate);
      if (!candidate.is_selected && candidate.has_lowered_type() && can_pack(candidate.type))
        packable.push_back(&candidate);
    }
    std::ranges::stable_sort(packable, std::greater(),
                             [&](const Candidate* candidate) { return get_size(*candidate); });
    for (Candidate* candidate : packable) {
      if (total_size <= kGuaranteedSharedBytes) break;
      total_size -= get_size(*candidate);
      candidate->is_selected = true;
      total_size += get_size(*candidate);
    }
  }

  bool has_invalid_interpretation(const PointerClass& pointer_class, StorageClass storage) {
    return std::ranges::any_of(pointer_class.interpreted_aggregates, [&](Type* type) {
      return !layouts_.is_valid_pointee(plan_, storage, type);
    });
  }

  // Whether the class has pointers that a byte offset can represent, and an access chain cannot.
  bool needs_flat_views(const PointerClass& pointer_class) {
    return std::ranges::any_of(pointer_class.roots, [&](Value root) {
      const Candidate& candidate = candidates_[indexes_.get(root)];
      const TypeFlags root_types =
          candidate.type != nullptr ? candidate.type->reachable_type_flags : 0;
      const TypeFlags lowered = candidate.options.lowered_types;
      const bool has_words_of_any_type =
          candidate.has_invalid_layout || candidate.options.has_emulated_atomics;
      if (candidate.is_merged ||
          (pointer_class.has_raw_access_chain && plan_.lowers(kRawAccessChains)))
        return true;
      if (pointer_class.is_reinterpreted()) {
        if (has_words_of_any_type ||
            has_invalid_interpretation(pointer_class, candidate.options.storage))
          return true;
        // The types of untyped accesses are never changed in place.
        const TypeFlags changed =
            plan_.lowered_types() & (pointer_class.has_untyped_pointer ? kAllTypeFlags : kHasWide);
        const bool has_changed_address =
            ((pointer_class.interpreted_types | root_types) & kHasAddress) != 0;
        return ((pointer_class.interpreted_types | root_types) &
                (lowered | changed |
                 (has_changed_address ? plan_.get_lowered_storage(MemoryClass::kAddress) : 0))) !=
               0;
      }
      // A segment also contains the unlowered narrow members that share its words.
      const TypeFlags present = root_types & lowered;
      const TypeFlags in_segments = (has_words_of_any_type ? kAllTypeFlags : 0) |
                                    ((present & kAnyNarrow) != 0 ? kAnyNarrow : 0) |
                                    ((present & kHasInt64Vector) != 0 ? kHasInt64 : 0) |
                                    ((present & kHasFloat64Vector) != 0 ? kHasFloat64 : 0);
      return candidate.is_selected && (pointer_class.variable_pointee_types & in_segments) != 0;
    });
  }

  void flatten_roots(const PointerClass& pointer_class) {
    for (Value root : pointer_class.roots) {
      Candidate& candidate = candidates_[indexes_.get(root)];
      candidate.is_selected = true;
      candidate.options.is_flat = true;
      candidate.options.is_reinterpreted = pointer_class.is_reinterpreted();
      candidate.options.qualifiers |= pointer_class.qualifiers;
    }
  }

  Module& module_;
  const LoweringPlan& plan_;
  const PointerClasses& classes_;
  TypeLayouts layouts_;
  std::vector<Candidate> candidates_;
  NodeMap<size_t> indexes_;
};

}  // namespace

std::vector<RewrittenRoot> select_rewritten_roots(const Context& context,
                                                  const PointerClasses& classes,
                                                  std::span<const Value> flat_variables) {
  return RootSelector(context, classes).select(flat_variables);
}

bool may_rewrite_addresses(const Context& context) {
  return context.module.has(Capability::PhysicalStorageBufferAddresses) &&
         context.plan.lowers(kFeatures | kScalarLayout | kRawAccessChains | kFloatAtomics);
}

Type* get_root_type(const Node& root) {
  if (root.type->is_pointer()) return root.type->element;
  const bool has_data_type = root.op == Op::UntypedVariableKHR && root.operand_count > 1;
  return has_data_type ? static_cast<Type*>(root.operand(1)) : nullptr;
}

TypeFlags get_lowered_wide_vectors(const LoweringPlan& plan) {
  return static_cast<TypeFlags>((plan.lowers(kInt64) ? kHasInt64Vector : 0) |
                                (plan.lowers(kFloat64) ? kHasFloat64Vector : 0));
}

bool has_workgroup_layout(const Module& module) {
  return std::ranges::any_of(module.globals, [](Value global) {
    return is_variable(global->op) && global->type->storage() == StorageClass::Workgroup &&
           has_explicit_layout(StorageClass::Workgroup, get_root_type(*global));
  });
}

}  // namespace spvlower
