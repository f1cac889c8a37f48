#include "ir/type_layout.hpp"

namespace spvlower {

uint32_t scalar_alignment(const Type* type) {
  if ((type->type_flags & (kHasWide | kHasAddress)) != 0) return 8;
  if ((type->type_flags & (kHasWord | kHasBool)) != 0) return 4;
  return (type->type_flags & (kHasInt16 | kHasFloat16 | kHasOpaque16)) != 0 ? 2 : 1;
}

std::vector<MemberLayout> member_layouts(const Type* type) {
  std::vector<MemberLayout> members(type->operand_count);
  for (const Annotation* annotation = type->annotations; annotation != nullptr;
       annotation = annotation->next) {
    if (annotation->member == kWhole) continue;
    MemberLayout& member = members[annotation->member];
    if (annotation->is(Decoration::Offset))
      member.offset = static_cast<uint32_t>(annotation->operands[0]->constant_value());
    if (annotation->is(Decoration::MatrixStride))
      member.matrix_stride = static_cast<uint32_t>(annotation->operands[0]->constant_value());
    member.row_major |= annotation->is(Decoration::RowMajor);
  }
  return members;
}

}  // namespace spvlower
