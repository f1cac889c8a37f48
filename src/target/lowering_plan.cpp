#include "target/lowering_plan.hpp"

#include "analysis/half_copies.hpp"
#include "ir/float_environment.hpp"
#include "ir/module.hpp"
#include "ir/op_table.hpp"
#include "target/atomic_features.hpp"
#include "target/block_layout.hpp"
#include "target/capabilities.hpp"
#include "target/device.hpp"

namespace spvlower {
namespace {

constexpr size_t kMemoryClassCount = std::to_underlying(MemoryClass::kInterface) + 1;

// The types in each memory class.
using MemoryTypes = std::array<TypeFlags, kMemoryClassCount>;

MemoryTypes collect_memory_types(const Module& module) {
  MemoryTypes types{};
  // What addresses and untyped pointers access is known only from the instructions. Assuming every
  // type costs nothing, as passes rewrite only the accesses that they find.
  if (module.has(Capability::PhysicalStorageBufferAddresses))
    types[std::to_underlying(MemoryClass::kAddress)] = module.created_type_flags;
  if (module.has(Capability::UntypedPointersKHR))
    std::fill_n(types.begin(), std::to_underlying(MemoryClass::kInterface),
                module.created_type_flags);
  for (Value global : module.globals) {
    if (global->op != Op::Variable || !global->type->is_pointer()) continue;
    Type* pointee = global->type->element;
    if (const auto memory_class = get_memory_class(global->type->storage(), pointee))
      types[std::to_underlying(*memory_class)] |= pointee->type_flags;
  }
  return types;
}

Lowerings get_storage_lowerings(const MemoryTypes& types, TypeFlags filter) {
  Lowerings lowerings;
  for (size_t index = 0; index < types.size(); ++index)
    lowerings |= get_storage_lowerings(static_cast<MemoryClass>(index), types[index] & filter);
  return lowerings;
}

// The float types that have a float-control mode, even if no value has that type.
Lowerings collect_float_control_types(const Module& module) {
  Lowerings types;
  for (Value mode : module.execution_modes) {
    if (const std::optional<FloatControl> control = decode_float_control(*mode))
      types |= control->width == 64 ? kFloat64 : control->width == 16 ? kFloat16 : 0;
  }
  return types;
}

// The types that the module may compute with: those that only a storage capability allows are not.
Lowerings collect_arithmetic_types(const Module& module, Lowerings declared) {
  Lowerings types = get_type_lowerings(module.created_type_flags);
  if ((declared & kStorage16).any()) types &= ~(kInt16 | kFloat16);
  if ((declared & kStorage8).any()) types &= ~kInt8;
  for (const std::string_view extension : module.extensions)
    declared |= get_removing_lowerings(extension);
  return types | (declared & kTypeFeatures);
}

// The types behind addresses of anything but a struct that are cast or converted. spirv-val allows
// that only for types that the module may compute with.
TypeFlags collect_cast_pointee_types(const Module& module) {
  TypeFlags types = 0;
  for (const Function* function : module.functions) {
    function->for_each_instruction([&](Value node) {
      if (node->op != Op::Bitcast && node->op != Op::ConvertPtrToU && node->op != Op::ConvertUToPtr)
        return;
      for (const Type* type : {node->type, node->operand(0)->type}) {
        if (type->is_address() && !type->element->is_struct()) types |= type->reachable_type_flags;
      }
    });
  }
  return types;
}

// The narrow storage that is not valid once the arithmetic capability of its type is removed.
Lowerings find_dependent_storage(const Module& module, const LoweringPlan& plan,
                                 const MemoryTypes& memory_types, Lowerings declared) {
  const auto narrow_types = static_cast<TypeFlags>(plan.lowered_types() & kHasNarrow);
  if (narrow_types == 0) return 0;
  if ((declared & kStorage16Buffer).any()) declared |= kStorage16Address;
  if ((declared & kStorage8Buffer).any()) declared |= kStorage8Address;
  // Stage variables keep their types and get the capability instead, so that stages agree.
  const Lowerings present = get_storage_lowerings(memory_types, narrow_types) & ~plan.lowered;
  Lowerings dependent = present & ~declared & ~(kStorage16Interface | kStorage8Interface);
  if ((present & ~dependent & (kStorage16Address | kStorage8Address)).any()) {
    dependent |= get_storage_lowerings(MemoryClass::kAddress,
                                       collect_cast_pointee_types(module) & narrow_types);
  }
  return dependent;
}

// Halves that are copied must not pass through OpFConvert. Most memory can hold 16-bit integers in
// their place, but matrices and memory behind an address have to become words.
Lowerings find_inexact_half_storage(const Module& module, const LoweringPlan& plan,
                                    const MemoryTypes& memory_types) {
  if (!plan.lowers(kFloat16)) return 0;
  Lowerings storage = get_storage_lowerings(
      MemoryClass::kAddress, memory_types[std::to_underlying(MemoryClass::kAddress)] & kHasFloat16);
  for (Value global : module.globals) {
    if (global->op != Op::Variable || !global->type->is_pointer()) continue;
    const auto memory_class = get_memory_class(global->type->storage(), global->type->element);
    if (memory_class && (plan.get_lowered_storage(*memory_class) & kHasFloat16) == 0 &&
        contains_half_matrix(global->type->element)) {
      storage |= get_storage_lowerings(*memory_class, kHasFloat16);
    }
  }
  storage &= ~(plan.lowered | kStorage16Interface);
  return storage.any() && needs_exact_half_storage(module) ? storage : 0;
}

// The types whose values will be assembled from words, because their memory is rewritten.
TypeFlags collect_unpacked_types(const Module& module, const LoweringPlan& plan) {
  // With these pointers a whole buffer may become one array of words.
  constexpr std::array kPointerCapabilities{
      Capability::VariablePointers, Capability::VariablePointersStorageBuffer,
      Capability::UntypedPointersKHR, Capability::DescriptorHeapEXT, Capability::RawAccessChainsNV};
  const auto is_declared = [&](Capability capability) { return module.has(capability); };
  if (plan.lowers(kSharedLayout | kRawAccessChains | kFloatAtomics) ||
      (plan.lowers(kFeatures | kBlockLayouts) &&
       std::ranges::any_of(kPointerCapabilities, is_declared)))
    return module.created_type_flags;
  // Words also contain the other narrow members that share them. Any half may have atomics.
  TypeFlags types = plan.lowered_storage();
  const auto rewritten = static_cast<TypeFlags>(types | (plan.lowered_types() & kHasFloat16));
  TypeLayouts layouts;
  for (Value global : module.globals) {
    if (global->op != Op::Variable || !global->type->is_pointer()) continue;
    Type* pointee = global->type->element;
    if ((pointee->type_flags & kHasNarrow & ~types) != 0 &&
        ((pointee->type_flags & rewritten) != 0 ||
         !layouts.is_valid_pointee(plan, global->type->storage(), pointee)))
      types |= pointee->type_flags;
  }
  return types;
}

// The lowerings that no capability announces and that may apply to the module.
Lowerings collect_undeclared_lowerings(const Module& module) {
  Lowerings present = kOperationClasses | kBlockLayouts | kUnusedCapabilities;
  const uint32_t minor_version = module.version >> 8 & 0xff;
  for (uint32_t version = 0; version < minor_version; ++version) present |= kSpirv11 << version;
  if (minor_version >= 6) present |= kNonSemantic | kTerminate;
  for (const std::string_view extension : module.extensions)
    present |= get_removing_lowerings(extension) & ~kFeatures;
  for (Value mode : module.execution_modes) {
    if (mode->literal(1) == std::to_underlying(ExecutionMode::LocalSizeId)) present |= kLocalSizeId;
  }
  for (Value global : module.globals) {
    if (global->op == Op::Variable && global->operand_count > 1 &&
        global->type->storage() == StorageClass::Workgroup)
      present |= kSharedZeroInit;
  }
  return present;
}

// Float loads, stores and exchanges need no capability, so this has to read the instructions.
Lowerings collect_lowered_atomics(const Module& module, const LoweringPlan& plan) {
  Lowerings lowerings;
  if ((plan.device == nullptr || !plan.device->lacks_atomics()) &&
      (plan.requested & (kFloatAtomics | kInt64Atomics)).none())
    return 0;
  for (const Function* function : module.functions) {
    function->for_each_instruction([&](Value node) {
      if (is_atomic(node->op) && plan.lowers_atomic(*node))
        lowerings |= get_atomic_value_type(*node)->is_float() ? kFloatAtomics : kInt64Atomics;
    });
  }
  return lowerings;
}

}  // namespace

bool LoweringPlan::lowers_atomic(const Node& atomic) const {
  const std::string feature = get_atomic_feature(atomic);
  if (feature.empty()) return false;
  const Lowerings lowering =
      get_atomic_value_type(atomic)->is_float() ? kFloatAtomics : kInt64Atomics;
  return (requested & lowering).any() || (device != nullptr && !device->supports(feature));
}

std::optional<MemoryClass> get_memory_class(StorageClass storage, Type* pointee) {
  switch (storage) {
    case StorageClass::StorageBuffer: return MemoryClass::kBuffer;
    case StorageClass::Uniform:
      return pointee != nullptr &&
                     strip_arrays(pointee)->find_decoration(Decoration::BufferBlock) != nullptr
                 ? MemoryClass::kBuffer
                 : MemoryClass::kUniform;
    case StorageClass::PhysicalStorageBuffer: return MemoryClass::kAddress;
    case StorageClass::ShaderRecordBufferKHR: return MemoryClass::kRecord;
    case StorageClass::PushConstant: return MemoryClass::kPush;
    case StorageClass::Workgroup:
      if (pointee == nullptr || is_block(strip_arrays(pointee))) return MemoryClass::kWorkgroup;
      return std::nullopt;
    case StorageClass::Input:
    case StorageClass::Output: return MemoryClass::kInterface;
    default: return std::nullopt;
  }
}

LoweringPlan make_lowering_plan(const Module& module, const LoweringOptions& options) {
  Lowerings declared;
  for (const Capability capability : module.capabilities)
    declared |= get_allowed_lowerings(capability);
  const Lowerings arithmetic_types = collect_arithmetic_types(module, declared);
  const MemoryTypes memory_types = collect_memory_types(module);
  const Lowerings present = declared | arithmetic_types | collect_float_control_types(module) |
                            get_storage_lowerings(memory_types, kAllTypeFlags);
  Lowerings selected = select_lowerings(options);
  if (options.device != nullptr && module.has(Capability::VulkanMemoryModelDeviceScope) &&
      !options.device->supports("vulkanMemoryModelDeviceScope"))
    selected |= kMemoryModel;
  const bool writes_wgsl = options.device != nullptr && options.device->writes_wgsl;
  // Of the 16-bit types, WGSL can store only halves.
  if (writes_wgsl && (module.created_type_flags & (kHasInt16 | kHasOpaque16)) != 0)
    selected |= kStorage16;
  const auto max_minor_version = static_cast<uint32_t>(6 - (selected & kSpirvVersions).count());
  selected &= present | collect_undeclared_lowerings(module);

  LoweringPlan plan{.lowered = selected,
                    .fp64 = options.fp64,
                    .fp16 = options.fp16,
                    .inexact = options.inexact,
                    .assumes_fused_fma = options.assumes_fused_fma,
                    .aligned_ranges = options.aligned_ranges,
                    .inline_budget_kib = options.inline_budget_kib,
                    .writes_wgsl = writes_wgsl,
                    .device = options.device,
                    .max_minor_version = max_minor_version,
                    .requested = options.requested,
                    .atomic_locks = options.atomic_locks};
  selected |= collect_lowered_atomics(module, plan);
  plan.lowered = selected;
  plan.lowered |= find_dependent_storage(module, plan, memory_types, declared);
  plan.lowered |= find_inexact_half_storage(module, plan, memory_types);
  // A value of a type that may only be loaded and stored cannot be assembled from a word.
  const auto storage_only =
      static_cast<TypeFlags>(kHasNarrow & ~get_lowered_types(arithmetic_types));
  plan.lowered |= get_type_lowerings(storage_only & collect_unpacked_types(module, plan));
  plan.storage_only = static_cast<TypeFlags>(storage_only & ~plan.lowered_types());
  plan.implied = plan.lowered & ~selected;
  return plan;
}

}  // namespace spvlower
