#pragma once

#include <optional>
#include <utility>

#include "ir/type.hpp"
#include "target/options.hpp"

namespace spvlower {

class Module;

// The kinds of memory whose layout the host or another stage sees. Each may or may not hold narrow
// types, independently of the others.
enum class MemoryClass : uint8_t {
  kBuffer,
  kUniform,
  kAddress,
  kRecord,
  kPush,
  kWorkgroup,
  kInterface
};

// `pointee` distinguishes a BufferBlock from a Block in the Uniform class, and a Block from other
// variables in the Workgroup class. It is null for untyped memory.
std::optional<MemoryClass> get_memory_class(StorageClass storage, Type* pointee);

inline constexpr TypeFlags kHas16BitType = kHasInt16 | kHasFloat16 | kHasOpaque16;
inline constexpr TypeFlags kHas8BitType = kHasInt8 | kHasOpaque8;

// The first five lowerings and type flags have the same bits.
static_assert(kInt64 == kHasInt64 && kFloat64 == kHasFloat64 && kInt16 == kHasInt16 &&
              kInt8 == kHasInt8 && kFloat16 == kHasFloat16);
constexpr Lowerings get_type_lowerings(TypeFlags types) { return types & (kHasWide | kHasNarrow); }
constexpr TypeFlags get_lowered_types(const Lowerings& set) {
  return static_cast<TypeFlags>((set & kTypeFeatures).to_ulong());
}

// The lowerings that remove `types` from this memory.
constexpr Lowerings get_storage_lowerings(MemoryClass memory_class, TypeFlags types) {
  const Lowerings in_buffers = ((types & kHas16BitType) != 0 ? kStorage16Buffer : 0) |
                               ((types & kHas8BitType) != 0 ? kStorage8Buffer : 0);
  return in_buffers << std::to_underlying(memory_class);
}
static_assert(get_storage_lowerings(MemoryClass::kInterface, kHasNarrow) ==
              (kStorage16Interface | kStorage8Interface));

// What is lowered in one module, and how. Passes and rules read nothing else.
struct LoweringPlan {
  Lowerings lowered;
  Fp64Mode fp64 = Fp64Mode::kExact;
  Fp16Mode fp16 = Fp16Mode::kExact;
  bool inexact = false;
  bool assumes_fused_fma = false;
  bool aligned_ranges = false;  // Storage buffer descriptor ranges are multiples of 4 bytes.
  uint32_t inline_budget_kib = kDefaultInlineBudget;  // Of machine code for 64-bit emulation.
  bool writes_wgsl = false;                           // The output is WGSL, not SPIR-V.
  Lowerings implied;           // The members of `lowered` that only other members make necessary.
  TypeFlags storage_only = 0;  // Narrow types that stay, and may only be loaded, stored, converted.
  const Device* device = nullptr;  // Null if the options name none.
  uint32_t max_minor_version = 6;
  Lowerings requested;  // What the options list by name, and so lower whatever the device has.
  std::optional<DescriptorBinding> atomic_locks;  // A buffer of locks for 64-bit atomics.

  bool computes_doubles_in_floats() const {
    return fp64 == Fp64Mode::kF32 || fp64 == Fp64Mode::kPair;
  }
  bool lowers(const Lowerings& any_of) const { return (lowered & any_of).any(); }

  // The SPIR-V version of the output, if the input's is not lower.
  uint32_t get_max_version() const { return spirv_version(1, max_minor_version); }

  // Whether kFloatAtomics or kInt64Atomics applies to this atomic instruction. Devices support
  // atomics by operation, type and storage class. False if only its type is lowered.
  bool lowers_atomic(const Node& atomic) const;

  // The types that no value may have.
  TypeFlags lowered_types() const { return get_lowered_types(lowered); }
  bool lowers_type(const Type* type) const { return (type->type_flags & lowered_types()) != 0; }

  // The narrow types that some memory class may not hold.
  TypeFlags lowered_storage() const {
    return static_cast<TypeFlags>((lowers(kStorage16) ? kHas16BitType : 0) |
                                  (lowers(kStorage8) ? kHas8BitType : 0));
  }

  // The narrow types that this memory may not hold.
  TypeFlags get_lowered_storage(MemoryClass memory_class) const {
    return static_cast<TypeFlags>(
        (lowers(get_storage_lowerings(memory_class, kHas16BitType)) ? kHas16BitType : 0) |
        (lowers(get_storage_lowerings(memory_class, kHas8BitType)) ? kHas8BitType : 0));
  }
  TypeFlags get_lowered_storage(StorageClass storage, Type* pointee) const {
    const std::optional<MemoryClass> memory_class = get_memory_class(storage, pointee);
    return memory_class ? get_lowered_storage(*memory_class) : 0;
  }

  // The types that stage inputs and outputs may not hold. For a type that a stage variable has,
  // the answer depends on the options alone, so that separately lowered stages agree.
  TypeFlags get_widened_interface_types() const {
    return static_cast<TypeFlags>((lowered_types() & (kHasWide | kHasInt8)) |
                                  get_lowered_storage(MemoryClass::kInterface));
  }

  // A buffer device address becomes two words if any type reachable from it changes, so that no
  // cycle of pointer types has to be rebuilt.
  bool flattens_address(const Type* type) const {
    return type->is_address() &&
           (type->reachable_type_flags &
            ((lowered_types() & kHasWide) | get_lowered_storage(MemoryClass::kAddress))) != 0;
  }
};

// Restricts what the options select to what the module has, and adds what that implies.
LoweringPlan make_lowering_plan(const Module& module, const LoweringOptions& options);

}  // namespace spvlower
