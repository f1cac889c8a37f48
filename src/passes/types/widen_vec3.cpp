#include <bit>
#include <set>

#include "ir/node_map.hpp"
#include "ir/type_layout.hpp"
#include "passes/memory/rewritten_memory.hpp"
#include "passes/operations/classes.hpp"
#include "passes/passes.hpp"
#include "passes/types/retype.hpp"
#include "support/error.hpp"
#include "target/device.hpp"

namespace spvlower {
namespace {

// The smallest maxComputeSharedMemorySize that Vulkan allows.
constexpr uint64_t kGuaranteedSharedBytes = 16384;
constexpr uint64_t kOversized = uint64_t{1} << 30;

// Sizes under the std430 rules, by which Vulkan bounds shared memory, with every vec3 as a vec4.
class WidenedSizes {
 public:
  struct Extent {
    uint64_t size = 0;  // Saturates at kOversized.
    uint64_t alignment = 0;
  };

  Extent get_extent(const Type* type) {
    if (const Extent known = extents_.get(type); known.alignment != 0) return known;
    Extent extent = compute_extent(type);
    extent.size = std::min(round_up(extent.size, extent.alignment), kOversized);
    return extents_[type] = extent;
  }

 private:
  Extent compute_extent(const Type* type) {
    if ((type->type_flags & (kHasUnsized | kHasOpaque)) != 0) return {kOversized, 1};
    if (type->is_array() || type->is_matrix()) {
      const Extent element = get_extent(type->element);
      return {element.size * type->element_count(), element.alignment};
    }
    if (!type->is_struct()) {
      const uint64_t size = uint64_t{scalar_alignment(type)} * std::bit_ceil(type->component_count);
      return {size, size};
    }
    Extent extent{0, 1};
    for (uint32_t index = 0; index < type->element_count(); ++index) {
      const Extent member = get_extent(type->element_type(index));
      extent = {round_up(extent.size, member.alignment) + member.size,
                std::max(extent.alignment, member.alignment)};
    }
    return extent;
  }

  NodeMap<Extent> extents_;
};

bool fits_shared_memory_when_widened(const Module& module, const Device* device) {
  const uint64_t limit =
      device == nullptr || device->is_unrestricted()
          ? kGuaranteedSharedBytes
          : std::min(device->get_value("maxComputeSharedMemorySize"), kOversized - 1);
  WidenedSizes sizes;
  uint64_t total_size = 0;
  for (const Node* global : module.globals) {
    if (global->op != Op::Variable || global->type->storage() != StorageClass::Workgroup) continue;
    // Variables may be laid out in any order, so each is rounded to the alignment of a vec4 or
    // dvec4.
    const auto [size, alignment] = sizes.get_extent(global->type->element);
    total_size += round_up(size, 16) + (alignment > 16 ? 16 : 0);
  }
  return total_size <= limit;
}

bool is_buffer_block(const Node& variable) {
  return strip_arrays(variable.type->element)->find_decoration(Decoration::BufferBlock) != nullptr;
}

// The classes of the memory that the module accesses through several layouts, where the padding of
// one may be data in another.
Lowerings find_aliased_classes(const Module& module) {
  Lowerings classes = 0;
  std::set<std::pair<uint64_t, uint64_t>> bindings;
  for (const Node* global : module.globals) {
    if (!is_variable(global->op)) continue;
    const Annotation* set = global->find_decoration(Decoration::DescriptorSet);
    const Annotation* binding = global->find_decoration(Decoration::Binding);
    const bool shares_binding =
        set != nullptr && binding != nullptr &&
        !bindings
             .emplace(set->operands[0]->constant_value(), binding->operands[0]->constant_value())
             .second;
    if (!shares_binding && global->find_decoration(Decoration::Aliased) == nullptr) continue;
    const auto storage = static_cast<StorageClass>(global->literal(0));
    if (storage == StorageClass::Workgroup) classes |= kVec3Workgroup;
    if (storage == StorageClass::StorageBuffer ||
        (global->op == Op::Variable && is_buffer_block(*global)))
      classes |= kVec3Storage;
  }
  return classes;
}

class Vec3Widening : public Retyping {
 public:
  explicit Vec3Widening(const Context& context)
      : Retyping(context.module, kHasVec3),
        plan_(context.plan),
        workgroup_has_layout_(has_workgroup_layout(module_)),
        excluded_classes_(find_aliased_classes(module_)) {
    if (!workgroup_has_layout_ && !fits_shared_memory_when_widened(module_, plan_.device))
      excluded_classes_ |= kVec3Workgroup;
  }

  Value convert_from_memory(Builder& builder, Value loaded, Type* value_type) override {
    return resize_vector(builder, loaded, value_type);
  }
  Value convert_to_memory(Builder& builder, Value value, Type* memory_type) override {
    return resize_vector(builder, value, memory_type);
  }
  Value map_scalar(Value /*constant*/, Type* /*type*/) override {
    fail(ErrorCode::kInternal, "widening vec3 changed the type of a scalar");
  }

 private:
  static constexpr MemoryKind kImplicitLayout = 1;
  // The Uniform storage class, which also holds storage buffers: the BufferBlock structs.
  static constexpr MemoryKind kUniformOrBufferBlock = 2;
  // kExplicitLayout + n: there are n bytes from the start of the type to the next object.
  static constexpr MemoryKind kExplicitLayout = 3;
  static constexpr uint64_t kMaxAvailableBytes = 1U << 30;

  static MemoryKind make_explicit_kind(uint64_t available_bytes) {
    return kExplicitLayout + static_cast<uint32_t>(std::min(available_bytes, kMaxAvailableBytes));
  }

  // The next member may start inside the stride of the last element, and so may the buffer's end.
  static MemoryKind get_element_kind(const Type& type, uint64_t stride, uint64_t available_bytes) {
    if (type.op == Op::TypeRuntimeArray) return make_explicit_kind(stride);
    if (type.element_count() == 0) return make_explicit_kind(0);
    const uint64_t last_offset = std::min((type.element_count() - 1) * stride, available_bytes);
    return make_explicit_kind(std::min(stride, available_bytes - last_offset));
  }

  bool is_enabled(Lowerings vec3_class) const {
    return plan_.lowers(vec3_class & ~excluded_classes_);
  }

  Value resize_vector(Builder& builder, Value vector, Type* type) const {
    Values operands{vector, vector};
    for (uint32_t component = 0; component < type->component_count; ++component)
      operands.push_back(module_.literal(std::min(component, 2U)));
    return builder.emit(Op::VectorShuffle, type, operands);
  }

  MemoryKind get_memory_kind(StorageClass storage) const override {
    if (storage == StorageClass::Uniform) return kUniformOrBufferBlock;
    if (!is_enabled(get_vec3_class(storage))) return kAsValue;
    return has_host_layout(storage) || (storage == StorageClass::Workgroup && workgroup_has_layout_)
               ? kExplicitLayout
               : kImplicitLayout;
  }

  Type* remap(Type* type, MemoryKind memory_kind) override {
    if (type->op == Op::TypeFunction) return TypeMapping::remap(type, memory_kind);
    if (type->is_address() || (type->type_flags & kHasOpaque) != 0) return type;
    if (memory_kind == kAsValue || type->is_pointer()) return TypeMapping::remap(type, memory_kind);
    if (memory_kind == kUniformOrBufferBlock) {
      const bool is_storage =
          strip_arrays(type)->find_decoration(Decoration::BufferBlock) != nullptr;
      return is_enabled(is_storage ? kVec3Storage : kVec3Uniform) ? map(type, kExplicitLayout)
                                                                  : type;
    }
    if (type->is_vector()) {
      const bool fits = memory_kind == kImplicitLayout ||
                        memory_kind - kExplicitLayout >= 4 * scalar_alignment(type);
      // A narrow vector that can only be loaded and stored cannot be shuffled.
      return fits && (type->type_flags & module_.storage_only) == 0
                 ? module_.with_component_count(type, 4)
                 : type;
    }
    if (!type->is_composite()) return type;
    if (memory_kind == kImplicitLayout) {
      return replace_elements(
          type, false, [&](uint32_t index) { return map(type->element_type(index), memory_kind); });
    }
    const uint32_t available_bytes = memory_kind - kExplicitLayout;
    if (type->is_array()) return remap_strided(type, type->stride, available_bytes);
    return type->is_struct() ? remap_struct(type, available_bytes) : type;
  }

  Type* remap_strided(Type* type, uint32_t stride, uint32_t available_bytes) {
    return replace_elements(type, true, [&](uint32_t) {
      return map(type->element, get_element_kind(*type, stride, available_bytes));
    });
  }

  Type* remap_struct(Type* type, uint32_t available_bytes) {
    const std::vector<MemberLayout> members = member_layouts(type);
    std::vector<uint32_t> boundaries{available_bytes};
    for (const MemberLayout& member : members) boundaries.push_back(member.offset.value_or(0));
    std::ranges::sort(boundaries);
    return replace_elements(type, true, [&](uint32_t index) {
      Type* member = type->element_type(index);
      const uint32_t offset = members[index].offset.value_or(0);
      const auto next = std::ranges::upper_bound(boundaries, offset);
      const uint32_t member_bytes = next == boundaries.end() ? 0 : *next - offset;
      if (member->is_matrix() && !members[index].row_major)
        return remap_strided(member, members[index].matrix_stride, member_bytes);
      // Three components may start where four would straddle a 16-byte boundary.
      const bool is_aligned = !member->is_vector() || offset % (4 * scalar_alignment(member)) == 0;
      return map(member, make_explicit_kind(is_aligned ? member_bytes : 0));
    });
  }

  const LoweringPlan& plan_;
  bool workgroup_has_layout_;
  Lowerings excluded_classes_;
};

}  // namespace

bool widen_vec3(Context& context) {
  if (!context.plan.lowers(kAnyVec3)) return false;
  Vec3Widening widening(context);
  retype(context, widening);
  return true;
}

}  // namespace spvlower
