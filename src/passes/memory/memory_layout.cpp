#include "passes/memory/memory_layout.hpp"

#include "analysis/known_bits.hpp"
#include "ir/evaluate.hpp"
#include "support/error.hpp"

namespace spvlower {

uint32_t require_stride(uint32_t stride, std::string_view decoration) {
  if (stride == 0) malformed("a type in explicitly laid out memory has no ", decoration);
  return stride;
}

bool ends_in_runtime_array(const Type* type) {
  while (type->is_struct() && type->operand_count != 0)
    type = type->operand_type(type->operand_count - 1);
  return type->op == Op::TypeRuntimeArray;
}

Value MemoryLayout::compute(Op op, Value a, Value b) {
  if (!a->has(kKnown) || !b->has(kKnown)) {
    if (b->equals(op == Op::IAdd || op == Op::ISub ? 0 : 1)) return a;
    if (op == Op::ISub && a == b) return module_.u32(0);
    Value expression = module_.spec_op(op, module_.uint_type(), {a, b});
    compute_known_bits(*expression);
    return expression;
  }
  const std::array operands{a->constant_value(), b->constant_value()};
  const uint64_t result = evaluate(op, 64, 64, operands).value_or(0);
  if (result > low_mask(32)) {
    fail(ErrorCode::kCannotLower, "a block or shared variable has a size or offset of ", result,
         " bytes; the limit is 4 GiB");
  }
  return module_.u32(static_cast<uint32_t>(result));
}

Value MemoryLayout::compute_max(Value a, Value b) {
  if (a->equals(0)) return b;
  if (a->has(kKnown) && b->has(kKnown)) return a->constant_value() < b->constant_value() ? b : a;
  Value is_less = module_.spec_op(Op::ULessThan, module_.bool_type(), {a, b});
  Value larger = module_.spec_op(Op::Select, module_.uint_type(), {is_less, b, a});
  larger->possible_ones = a->possible_ones | b->possible_ones;
  return larger;
}

Value MemoryLayout::count_units(Value size, uint32_t unit_size) {
  Value count = compute(Op::UDiv, compute(Op::IAdd, size, unit_size - 1), unit_size);
  return count->equals(0) ? module_.u32(1) : count;
}

Value MemoryLayout::align_offset(Value offset, const Type* type) {
  const uint32_t alignment = scalar_alignment(type);
  if ((offset->possible_ones & (alignment - 1)) == 0) return offset;
  return compute(Op::BitwiseAnd, compute(Op::IAdd, offset, alignment - 1), ~(alignment - 1));
}

Value MemoryLayout::get_length(const Type* composite) {
  if (composite->op == Op::TypeRuntimeArray) return module_.u32(0);
  if (composite->op != Op::TypeArray) return module_.u32(composite->literal(1));
  if (const uint32_t width = composite->operand(1)->type->width; width != 32) {
    fail(ErrorCode::kNeedsSpecialization, "the length of an array in rewritten memory is a ", width,
         "-bit specialization constant; expected 32 bits, or a value from --spec ID=VALUE");
  }
  return composite->operand(1);
}

MemoryLayout::StructLayout& MemoryLayout::get_struct_layout(Type* structure) {
  const auto [entry, is_new] = structs_.try_emplace(structure->index);
  StructLayout& layout = entry->second;
  if (!is_new) return layout;
  if (is_explicit_) {
    layout.members = member_layouts(structure);
    for (const MemberLayout& member : layout.members) {
      if (!member.offset) {
        malformed("member ", layout.offsets.size(),
                  " of a struct in explicitly laid out memory has no Offset");
      }
      layout.offsets.push_back(module_.u32(*member.offset));
    }
    return layout;
  }
  layout.members.resize(structure->operand_count);
  Value end = module_.u32(0);
  for (uint32_t index = 0; index < structure->operand_count; ++index) {
    layout.offsets.push_back(align_offset(end, structure->operand_type(index)));
    end = compute(Op::IAdd, layout.offsets.back(), get_size(structure->operand_type(index)));
  }
  layout.size = align_offset(end, structure);
  return layout;
}

Value MemoryLayout::get_struct_size(Type* structure) {
  StructLayout& layout = get_struct_layout(structure);
  if (layout.size != nullptr) return layout.size;
  if (layout.members.empty()) return module_.u32(0);
  const auto last = std::ranges::max_element(layout.members, {}, &MemberLayout::offset);
  const auto index = static_cast<size_t>(last - layout.members.begin());
  return layout.size = compute(Op::IAdd, get_size(structure->operand_type(index), *last),
                               layout.offsets[index]);
}

Value MemoryLayout::get_offset(Type* structure, uint32_t member_index) {
  return get_struct_layout(structure).offsets[member_index];
}

const MemberLayout& MemoryLayout::get_member(Type* structure, uint32_t member_index) {
  return get_struct_layout(structure).members[member_index];
}

Value MemoryLayout::get_stride(Type* array) {
  return is_explicit_ ? module_.u32(require_stride(array->stride, "ArrayStride"))
                      : get_size(array->element);
}

Value MemoryLayout::get_size(Type* type, const MemberLayout& member) {
  if (type->is_struct()) return get_struct_size(type);
  if (type->is_array()) return compute(Op::IMul, get_length(type), get_stride(type));
  if (type->is_matrix() && is_explicit_) {
    return compute(Op::IMul, get_length(member.row_major ? type->element : type),
                   require_stride(member.matrix_stride, "MatrixStride"));
  }
  if (type->is_matrix() || type->op == Op::TypeVector)
    return compute(Op::IMul, get_length(type), get_size(type->element));
  return module_.u32(type->op == Op::TypeUntypedPointerKHR ? 8 : scalar_alignment(type));
}

}  // namespace spvlower
