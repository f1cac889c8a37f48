#include "emulate/matrix/memory_access.hpp"

#include "rewrite/structured.hpp"

namespace spvlower {
namespace {

// These two use no narrow type except the scalar's own, as the module may lack the others.
Int convert_to_word(Builder& builder, Value scalar) {
  Module& module = builder.module();
  Type* type = scalar->type;
  if (type->is_int() && type->width < 32)
    return as_int(builder, builder.emit(Op::UConvert, module.uint_type(), {scalar}));
  const uint32_t size = get_scalar_size(type);
  if (size == 4) return as_int(builder, builder.cast(scalar, module.uint_type()));
  Type* vector = module.type(Op::TypeVector, {type, module.literal(4 / size)});
  scalar = emit_on_any_type(builder, Op::CompositeConstruct, vector, Values(4 / size, scalar));
  return as_int(builder, emit_on_any_type(builder, Op::Bitcast, module.uint_type(), {scalar})) &
         low_mask(8 * size);
}

Value convert_from_word(Int word, Type* type) {
  Builder& builder = *word.builder;
  Module& module = builder.module();
  const uint32_t size = get_scalar_size(type);
  if (size == 4) return builder.cast(word.value, type);
  if (type->is_int())
    return builder.emit(type->is_signed ? Op::SConvert : Op::UConvert, type, {word.value});
  Type* vector = module.type(Op::TypeVector, {type, module.literal(4 / size)});
  return emit_on_any_type(
      builder, Op::CompositeExtract, type,
      {emit_on_any_type(builder, Op::Bitcast, vector, {word.value}), module.literal(0)});
}

Values split_into_words(Builder& builder, Value scalar) {
  Module& module = builder.module();
  if (get_scalar_size(scalar->type) < 8) return {convert_to_word(builder, scalar).value};
  Value pair = builder.cast(scalar, module.uint_type(32, 2));
  return {builder.extract(pair, 0), builder.extract(pair, 1)};
}

Value join_words(Builder& builder, Operands words, Type* type) {
  if (words.size() == 1) return convert_from_word(as_int(builder, words[0]), type);
  return builder.cast(builder.construct(builder.module().uint_type(32, 2), words), type);
}

// Accesses the scalars of the row or column that has one element.
class MatrixLine {
 public:
  MatrixLine(const Team& team, const MatrixMemory& memory, const Type* matrix, Int element_index)
      : builder_(*team.size.builder),
        memory_(memory),
        scalar_type(get_scalar_type(memory.pointer_type->element)),
        scalar_size(get_scalar_size(scalar_type)),
        component_size(get_scalar_size(get_matrix_component_type(matrix))),
        length(memory.is_column_major ? team.get_row_count(matrix)
                                      : team.get_column_count(matrix)) {
    const Int divisor =
        is_a_matrix(matrix) ? team.get_row_count(matrix) : team.get_column_count(matrix);
    line_index_ = apply(Op::UDiv, element_index, divisor);
    position = element_index - line_index_ * divisor;
    element_step = divisor.make_constant(1);
    if (is_a_matrix(matrix) != memory.is_column_major) {
      std::swap(line_index_, position);
      element_step = divisor;
    }
  }

  Value load_scalar(Int scalar_index) const {
    MemoryOperands access = get_access();
    // The store of a partial scalar reads it first.
    if (access.available_scope != nullptr)
      access.visible_scope = std::exchange(access.available_scope, nullptr);
    return emit_on_any_type(builder_, Op::Load, scalar_type,
                            access.for_load(builder_.module(), get_pointer(scalar_index)));
  }

  void store_scalar(Int scalar_index, Value value) const {
    emit_on_any_type(builder_, Op::Store, builder_.module().none(),
                     get_access().for_store(builder_.module(), get_pointer(scalar_index), value));
  }

 private:
  MemoryOperands get_access() const {
    MemoryOperands access = memory_.access;
    if (access.alignment != 0) access.alignment = std::min(access.alignment, scalar_size);
    return access;
  }

  Value get_pointer(Int scalar_index) const {
    Module& module = builder_.module();
    const Type* pointee = memory_.pointer_type->element;
    const uint32_t component_count = pointee == scalar_type ? 1 : pointee->literal(1);
    const Int element_offset = apply(Op::UDiv, scalar_index, component_count);
    const uint32_t width = std::max<uint32_t>(memory_.first_index->type->width, 32);
    const auto convert_index = [&](Value index, bool is_signed) {
      if (index->type->width == width)
        return as_int(builder_, builder_.cast(index, module.uint_type(width)));
      return as_int(builder_, builder_.emit(is_signed ? Op::SConvert : Op::UConvert,
                                            module.uint_type(width), {index}));
    };
    const Int index =
        convert_index(memory_.first_index, true) +
        convert_index(line_index_.value, false) * convert_index(memory_.stride, false) +
        convert_index(element_offset.value, false);
    Values operands = memory_.chain_operands;
    operands.push_back(index.value);
    Type* type = memory_.pointer_type;
    if (pointee != scalar_type) {
      operands.push_back((scalar_index - element_offset * component_count).value);
      type = module.pointer_type(type->storage(), scalar_type);
    }
    return builder_.emit(memory_.chain_op, type, operands, memory_.pointer_flags);
  }

  Builder& builder_;
  const MatrixMemory& memory_;
  Int line_index_{};

 public:
  Type* const scalar_type;
  const uint32_t scalar_size;
  const uint32_t component_size;
  const Int length;    // In components.
  Int position{};      // Of the element in the line.
  Int element_step{};  // The difference of the element indices of adjacent components.
};

Value load_element(const MatrixLine& line, Type* type) {
  Builder& builder = *line.position.builder;
  if (type == line.scalar_type) return line.load_scalar(line.position);
  if (line.component_size < line.scalar_size) {
    const uint32_t ratio = line.scalar_size / line.component_size;
    const Values words =
        split_into_words(builder, line.load_scalar(apply(Op::UDiv, line.position, ratio)));
    const Int bit_offset = (line.position & (ratio - 1)) * (uint64_t{8} * line.component_size);
    const Int word =
        select(bit_offset < 32, as_int(builder, words[0]), as_int(builder, words.back()));
    return convert_from_word(word >> (bit_offset & 31), type);
  }
  const uint32_t ratio = line.component_size / line.scalar_size;
  Values words((line.component_size + 3) / 4, builder.module().u32(0));
  for (uint32_t index = 0; index < ratio; ++index) {
    uint32_t byte_offset = index * line.scalar_size;
    for (Value piece : split_into_words(builder, line.load_scalar(line.position * ratio + index))) {
      Value& word = words[byte_offset / 4];
      word =
          (as_int(builder, word) | as_int(builder, piece) << uint64_t{8} * (byte_offset % 4)).value;
      byte_offset += 4;
    }
  }
  return join_words(builder, words, type);
}

// For a component that fills one or more scalars.
void store_element(const MatrixLine& line, Value element) {
  Builder& builder = *line.position.builder;
  if (element->type == line.scalar_type) return line.store_scalar(line.position, element);
  const Values words = split_into_words(builder, element);
  if (line.scalar_size == 8)
    return line.store_scalar(line.position, join_words(builder, words, line.scalar_type));
  const uint32_t ratio = line.component_size / line.scalar_size;
  for (uint32_t index = 0; index < ratio; ++index) {
    const uint32_t byte_offset = index * line.scalar_size;
    const Int piece = as_int(builder, words[byte_offset / 4]) >> uint64_t{8} * (byte_offset % 4);
    line.store_scalar(line.position * ratio + index, convert_from_word(piece, line.scalar_type));
  }
}

// Several lanes own the components of one scalar. The owner of the first gathers and stores them.
void store_packed_elements(const Team& team, const MatrixMemory& memory, const Fragment& source,
                           Int slot) {
  Builder& builder = *slot.builder;
  const Int element_index = team.get_element_index(slot);
  const MatrixLine line(team, memory, source.matrix_type, element_index);
  const uint32_t ratio = line.scalar_size / line.component_size;
  const auto widen_element = [&](Value element) { return split_into_words(builder, element)[0]; };
  Values pieces;
  for (uint32_t index = 0; index < ratio; ++index) {
    pieces.push_back(fetch_from_any_slot(team, source, element_index + line.element_step * index,
                                         widen_element));
  }
  const Bool is_writer =
      (slot < team.get_length(source.matrix_type)) & ((line.position & (ratio - 1)) == 0);
  if_(builder, is_writer.value, [&] {
    const Int scalar_index = apply(Op::UDiv, line.position, ratio);
    // The last scalar of a line may extend past its end, and those bytes must be preserved.
    const bool is_always_full = (line.length & (ratio - 1)).value->equals(0);
    Values words = is_always_full ? Values((line.scalar_size + 3) / 4, builder.module().u32(0))
                                  : split_into_words(builder, line.load_scalar(scalar_index));
    for (uint32_t index = 0; index < ratio; ++index) {
      const uint32_t shift = 8 * (index * line.component_size % 4);
      Value& word = words[index * line.component_size / 4];
      const uint64_t kept_mask = ~(low_mask(8 * line.component_size) << shift) & low_mask(32);
      const Int merged = (as_int(builder, word) & kept_mask) | as_int(builder, pieces[index])
                                                                   << shift;
      word = is_always_full
                 ? merged.value
                 : select(line.position + index < line.length, merged, as_int(builder, word)).value;
    }
    line.store_scalar(scalar_index, join_words(builder, words, line.scalar_type));
  });
}

}  // namespace

void emit_matrix_load(const Team& team, const MatrixMemory& memory, const Fragment& result) {
  for_each_slot(team, result.matrix_type, [&](Int slot) {
    const MatrixLine line(team, memory, result.matrix_type, team.get_element_index(slot));
    result.write_slot(slot, load_element(line, get_matrix_component_type(result.matrix_type)));
  });
}

void emit_matrix_store(const Team& team, const MatrixMemory& memory, const Fragment& source) {
  Builder& builder = *team.size.builder;
  if (get_scalar_size(get_matrix_component_type(source.matrix_type)) <
      get_scalar_size(get_scalar_type(memory.pointer_type->element))) {
    for_each_index(builder, team.get_slot_count(source.matrix_type).value, [&](Value slot) {
      store_packed_elements(team, memory, source, as_int(builder, slot));
    });
    return;
  }
  for_each_slot(team, source.matrix_type, [&](Int slot) {
    store_element(MatrixLine(team, memory, source.matrix_type, team.get_element_index(slot)),
                  source.read_slot(slot));
  });
}

}  // namespace spvlower
