#include "passes/float_controls/half_storage.hpp"
#include "passes/memory/rewritten_memory.hpp"
#include "passes/passes.hpp"
#include "passes/types/retype.hpp"
#include "passes/types/retype_rules.hpp"

// A 64-bit scalar is legalized to a uvec2, and a vector of them to an array of uvec2. Narrow types
// are legalized to 32 bits, except in memory that the host or another stage sees; where the device
// does not allow that, earlier passes have replaced the memory.
namespace spvlower {
namespace {

class TypeLegalizer : public Retyping {
 public:
  explicit TypeLegalizer(const Context& context)
      : Retyping(context.module, context.plan.lowered_types() | context.plan.lowered_storage()),
        plan_(context.plan),
        workgroup_has_layout_(has_workgroup_layout(context.module)),
        stores_halves_as_integers_(context.stores_halves_as_integers) {}

  Value convert_from_memory(Builder& builder, Value loaded, Type* value_type) override {
    if (value_type->is_float()) return convert_loaded_half(builder, loaded, value_type);
    return builder.emit(loaded->type->is_signed ? Op::SConvert : Op::UConvert, value_type,
                        {loaded});
  }

  Value convert_to_memory(Builder& builder, Value value, Type* memory_type) override {
    if (value->type->is_float()) return convert_half_for_store(builder, value, memory_type);
    return builder.emit(memory_type->is_signed ? Op::SConvert : Op::UConvert, memory_type, {value});
  }

  Value map_scalar(Value constant, Type* type) override {
    if (type->is_scalar())
      return module_.constant(type, type->is_float() ? widen_half(constant->constant_value())
                                                     : constant->constant_value());
    return module_.constant_composite(
        type, {module_.constant(type->element, constant->constant_value()),
               module_.constant(type->element, constant->constant_value() >> 32)});
  }

 private:
  static constexpr MemoryKind kExternal = 1;
  static constexpr MemoryKind kExternalHalfBits = 2;  // Halves become 16-bit integers.

  MemoryKind get_memory_kind(StorageClass storage) const override {
    const bool is_external = has_host_layout(storage) || is_stage_interface(storage) ||
                             (storage == StorageClass::Workgroup && workgroup_has_layout_);
    if (!is_external) return kAsValue;
    return stores_halves_as_integers_ && !is_stage_interface(storage) ? kExternalHalfBits
                                                                      : kExternal;
  }

  Type* remap(Type* type, MemoryKind memory_kind) override {
    if (type->is_address()) return plan_.flattens_address(type) ? module_.uint_type(32, 2) : type;
    if (type->is_pointer() || type->op == Op::TypeFunction)
      return TypeMapping::remap(type, memory_kind);
    if (memory_kind == kExternalHalfBits) {
      if ((type->type_flags & kHasFloat16) == 0 || type->is_matrix()) return map(type, kExternal);
      if (type->is_float()) return module_.uint_type(16, type->component_count);
    }
    if (type->is_struct() || type->is_array()) return remap_aggregate(type, memory_kind);
    if (!plan_.lowers_type(type)) return type;
    if (is_image_type(*type) && (type->type_flags & kHasWide) == 0) {
      Values operands(type->operands());
      operands[0] = map(type->operand_type(0));
      return module_.type(type->op, operands);
    }
    if (type->component_count == 0 && !type->is_matrix()) return nullptr;
    if ((type->type_flags & kHasWide) != 0) {
      return type->is_scalar() ? module_.uint_type(32, 2)
                               : module_.array_type(map(type->element), type->element_count());
    }
    if (memory_kind == kExternal) return type;
    if (type->is_matrix())
      return module_.type(Op::TypeMatrix, {map(type->element), type->operand(1)});
    return module_.number_type(type->scalar, 32, type->component_count);
  }

  // If every member keeps its size, values have the type of the memory and are accessed whole.
  Type* remap_aggregate(Type* type, MemoryKind memory_kind) {
    const auto resized_types = static_cast<TypeFlags>((plan_.lowered_types() & kHasNarrow) |
                                                      get_lowered_wide_vectors(plan_));
    if (memory_kind == kAsValue && (type->type_flags & resized_types) == 0)
      return map(type, kExternal);
    return replace_elements(type, memory_kind != kAsValue, [&](uint32_t index) {
      return map(type->element_type(index), memory_kind);
    });
  }

  const LoweringPlan& plan_;
  bool workgroup_has_layout_;
  bool stores_halves_as_integers_;
};

}  // namespace

bool legalize_types(Context& context) {
  if (!context.plan.lowers(kFeatures)) return false;
  // From here on, a lowered narrow type is left only where it is loaded or stored.
  context.module.storage_only |= context.plan.lowered_types() & kHasNarrow;
  if (context.stores_halves_as_integers) context.module.storage_only |= kHasInt16;
  TypeLegalizer legalizer(context);
  retype(context, legalizer);
  return true;
}

}  // namespace spvlower
