#include "passes/types/retype_rules.hpp"

#include "ir/op_table.hpp"

namespace spvlower {
namespace {

// Memory that one shader passes to another as a whole.
bool is_payload(StorageClass storage) {
  constexpr StorageClass kHitObjectAttributeEXT{5411};  // Not in older grammars.
  if (storage == kHitObjectAttributeEXT) return true;
  switch (storage) {
    case StorageClass::RayPayloadKHR:
    case StorageClass::IncomingRayPayloadKHR:
    case StorageClass::CallableDataKHR:
    case StorageClass::IncomingCallableDataKHR:
    case StorageClass::HitObjectAttributeNV:
    case StorageClass::TaskPayloadWorkgroupEXT: return true;
    default: return false;
  }
}

bool is_cooperative_access(Op op) {
  const std::string_view name = get_short_name(op);
  return name.starts_with("CooperativeMatrixLoad") || name.starts_with("CooperativeMatrixStore");
}

}  // namespace

bool is_type_agnostic(Op op) {
  switch (op) {
    case Op::Select:
    case Op::CopyObject:
    case Op::CopyLogical:
    case Op::CompositeConstruct:
    case Op::CompositeConstructReplicateEXT:
    case Op::CompositeExtract:
    case Op::CompositeInsert:
    case Op::VectorShuffle:
    case Op::VectorExtractDynamic:
    case Op::VectorInsertDynamic:
    case Op::FunctionCall:
    case Op::SampledImage:
    case Op::Image:
    case Op::ArrayLength:
    case Op::ConvertUToAccelerationStructureKHR:
    case Op::BufferPointerEXT:
    case Op::RawAccessChainNV: return true;
    default: return false;
  }
}

bool accepts_retyped_pointer(Op op, const Type& original, const Type& actual) {
  if (!original.is_pointer() || !actual.is_pointer()) return false;
  // Retyping keeps element indices and array strides.
  if (op == Op::PtrEqual || op == Op::PtrNotEqual || op == Op::PtrDiff) return true;
  // The pointee only gives the unit of the stride, and a 64-bit scalar keeps its size.
  if (is_cooperative_access(op))
    return original.element->is_scalar() && original.element->width == 64;
  return is_payload(original.storage()) && !is_atomic(op) && !is_glsl(op);
}

bool is_removable_non_semantic(const Node& instruction) {
  if (instruction.op != Op::ExtInst && instruction.op != Op::ExtInstWithForwardRefsKHR)
    return false;
  const std::string_view set = get_text(instruction.operand(0)->operand(0));
  return is_debug_info(instruction) ||
         (set.starts_with("NonSemantic.") && set != "NonSemantic.DebugPrintf");
}

}  // namespace spvlower
