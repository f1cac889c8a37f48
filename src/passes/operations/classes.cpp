#include "passes/operations/classes.hpp"

#include "ir/module.hpp"
#include "ir/op_table.hpp"

namespace spvlower {
namespace {

Lowerings get_int64_class(Op op) {
  if (get_op_info(op).signature == Signature::kIntCompare) return kICmp64;
  if (get_op_info(op).signature == Signature::kShift) return kShift64;
  switch (op) {
    case Op::IMul: return kIMul64;
    case Op::GlslSSign: return kISign64;
    case Op::UDiv:
    case Op::UMod:
    case Op::SDiv:
    case Op::SRem:
    case Op::SMod: return kDivMod64;
    case Op::IAdd:
    case Op::ISub: return kIAdd64;
    case Op::GlslSAbs: return kIAbs64;
    case Op::SNegate: return kINeg64;
    case Op::BitwiseAnd:
    case Op::BitwiseOr:
    case Op::BitwiseXor:
    case Op::Not: return kLogic64;
    case Op::GlslUMin:
    case Op::GlslUMax:
    case Op::GlslSMin:
    case Op::GlslSMax:
    case Op::GlslUClamp:
    case Op::GlslSClamp: return kMinMax64;
    default: return 0;
  }
}

bool equals_float(const Node* value, double number) {
  return value->equals(float_bits(value->type->width, number));
}

Lowerings get_bitcast_class(const Node& node) {
  const Type& from = *node.operand(0)->type;
  if (from.component_count == 0 || node.type->component_count == 0 ||
      from.component_count == node.type->component_count)
    return 0;
  if (node.type->width > from.width) return node.type->width == 64 ? kPack64 : kPack32;
  return from.width == 64 ? kUnpack64 : kUnpack32;
}

}  // namespace

Lowerings get_vec3_class(StorageClass storage) {
  switch (storage) {
    case StorageClass::Function: return kVec3Function;
    case StorageClass::Private: return kVec3Private;
    case StorageClass::Workgroup: return kVec3Workgroup;
    case StorageClass::StorageBuffer: return kVec3Storage;
    case StorageClass::Uniform: return kVec3Uniform;
    case StorageClass::PushConstant: return kVec3Push;
    default: return 0;
  }
}

Lowerings get_operation_class(const Node& instruction) {
  const Op op = instruction.op;
  const Type& type = *instruction.type;
  if (op == Op::Phi) return type.width == 64 ? kPhi64 : 0;
  if (!get_op_info(op).is_pure() || (get_used_type_flags(instruction) & kHasOpaque) != 0) return 0;
  switch (op) {
    case Op::Select: return type.width == 64 ? kSelect64 : 0;
    case Op::UConvert:
    case Op::SConvert:
    case Op::ConvertUToF:
    case Op::ConvertSToF:
    case Op::ConvertFToU:
    case Op::ConvertFToS: return (get_used_type_flags(instruction) & kHasInt64) != 0 ? kConv64 : 0;
    case Op::GlslFMix: return type.width == 16 ? kFlrp16 : type.width == 32 ? kFlrp32 : kFlrp64;
    case Op::GlslFma: return kFFma;
    case Op::FDiv: return equals_float(instruction.operand(0), 1) ? 0 : kFDiv;
    case Op::GlslPow: return kFPow;
    case Op::GlslSqrt: return kFSqrt;
    case Op::GlslFract: return kFFract;
    case Op::GlslFClamp:
    case Op::GlslNClamp:
      return equals_float(instruction.operand(1), 0) && equals_float(instruction.operand(2), 1)
                 ? kFSat
                 : 0;
    case Op::Bitcast:
    case Op::GlslPackDouble2x32:
    case Op::GlslUnpackDouble2x32: return get_bitcast_class(instruction);
    case Op::GlslPackHalf2x16: return kPackHalf;
    case Op::GlslUnpackHalf2x16: return kUnpackHalf;
    case Op::GlslPackUnorm2x16: return kPackUnorm2x16;
    case Op::GlslUnpackUnorm2x16: return kUnpackUnorm2x16;
    case Op::GlslPackSnorm2x16: return kPackSnorm2x16;
    case Op::GlslUnpackSnorm2x16: return kUnpackSnorm2x16;
    case Op::GlslPackUnorm4x8: return kPackUnorm4x8;
    case Op::GlslUnpackUnorm4x8: return kUnpackUnorm4x8;
    case Op::GlslPackSnorm4x8: return kPackSnorm4x8;
    case Op::GlslUnpackSnorm4x8: return kUnpackSnorm4x8;
    case Op::IAddCarry:
    case Op::ISubBorrow:
    case Op::UMulExtended:
    case Op::SMulExtended: return kCarry;
    default: break;
  }
  const bool on_int64 = get_op_info(op).is_componentwise() &&
                        (instruction.operand(0)->type->type_flags & kHasInt64) != 0;
  return on_int64 ? get_int64_class(op) : 0;
}

}  // namespace spvlower
