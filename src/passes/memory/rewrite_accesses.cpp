#include "emulate/words.hpp"
#include "passes/memory/memory_rewriter.hpp"
#include "rewrite/structured.hpp"

namespace spvlower {

MemoryAddress MemoryRewriter::begin_access(const MemoryAddress& address,
                                           const MemoryOperands& access) {
  if (address.kind != Kind::kPhysical) return address;
  return physical_.to_word_address(builder(), address,
                                   std::max(access.alignment, scalar_alignment(address.type)));
}

bool MemoryRewriter::is_leaf(const MemoryAddress& address) const {
  if (address.kind == Kind::kNative) return true;
  // Each component has its own bounds check.
  if (address.checks_component_bounds && address.type->is_vector()) return false;
  return AddressRewriter::is_leaf(address) && address.kind != Kind::kView;
}

WordAddress MemoryRewriter::get_word_address(const MemoryAddress& address) {
  return address.is_physical() ? physical_.get_word_address(builder(), address)
                               : address.get_word_address();
}

void MemoryRewriter::require_writable(const MemoryAddress& address) const {
  const WordSegment* segment = address.word.segment;
  if (address.kind == Kind::kWords && (segment->head_count != 0 || segment->tail_count != 0))
    reject("it writes to a uniform block or to push constants");
}

Value MemoryRewriter::resolve_access(const MemoryAddress& address, Type* result_type, bool writes,
                                     FunctionRef<Value(const MemoryAddress&)> access) {
  if (address.kind != Kind::kVariable && !address.checks_component_bounds &&
      address.is_element_in_bounds == nullptr)
    return access(address);
  words_.flush(builder());
  const auto access_and_flush = [&](const MemoryAddress& resolved) {
    Value result = access(resolved);
    words_.flush(builder());
    return result_type == module_.none() ? Values() : to_words(builder(), result);
  };
  // The branches merge words, as phis of lowered types are not split after this point.
  const auto join_words = [&](const Values& words) {
    return words.empty() ? result_type : from_words(builder(), words, result_type);
  };
  const Values zeros(result_type == module_.none() ? 0 : get_word_count(result_type),
                     module_.u32(0));
  if (address.kind == Kind::kVariable)
    return join_words(
        variable_.for_each_target(builder(), address, writes, zeros, access_and_flush));

  Value is_in_bounds = address.is_element_in_bounds;
  if (address.checks_component_bounds) {
    const Int size = get_runtime_size(builder(), address.get_word_address());
    const uint32_t scalar_size = scalar_alignment(address.type);
    const Int offset = address.word.get_byte_offset(builder());
    is_in_bounds = (offset < (size & ~(scalar_size - 1))).value;
  }
  return join_words(if_(
      builder(), is_in_bounds, [&] { return access_and_flush(address); }, [&] { return zeros; }));
}

Value MemoryRewriter::load_leaf(const MemoryAddress& address, const MemoryOperands& access) {
  if (address.kind == Kind::kNative) {
    Value pointer = address.get_word_address().path.emit(builder());
    words_.prepare_access(builder(), pointer, false);
    MemoryOperands member_access = access;
    member_access.alignment = 0;
    return builder().emit(Op::Load, address.type, member_access.for_load(module_, pointer));
  }
  // A bool, which only memory without an explicit layout can hold, is a word.
  const uint32_t component_count = address.type->component_count;
  Type* type = address.type->is_bool() ? module_.uint_type(32, component_count) : address.type;
  Value value = resolve_access(address, type, false, [&](const MemoryAddress& resolved) {
    return words_.load(builder(), get_word_address(resolved), type, resolved.get_component_stride(),
                       access);
  });
  return address.type->is_bool() ? (as_int(builder(), value) != 0).value : value;
}

void MemoryRewriter::store_leaf(const MemoryAddress& address, Value value,
                                const MemoryOperands& access) {
  require_writable(address);
  if (address.kind == Kind::kNative) {
    words_.prepare_access(builder(), address.word.path.base, true);
    MemoryOperands member_access = access;
    member_access.alignment = 0;
    Value pointer = address.get_word_address().path.emit(builder());
    builder().emit(Op::Store, module_.none(), member_access.for_store(module_, pointer, value));
    return;
  }
  if (address.type->is_bool()) {
    Type* type = module_.uint_type(32, address.type->component_count);
    value = builder().emit(Op::Select, type,
                           {value, module_.constant(type, 1), module_.constant(type, 0)});
  }
  resolve_access(address, module_.none(), true, [&](const MemoryAddress& resolved) {
    words_.store(builder(), get_word_address(resolved), value, resolved.get_component_stride(),
                 access);
    return module_.none();
  });
}

Value MemoryRewriter::rewrite_sized_copy(const Node& copy) {
  std::array addresses{find_address(copy, copy.operand(0)), find_address(copy, copy.operand(1))};
  const bool is_lowered =
      (get_sized_copy_types(copy) & (plan_.lowered_types() | plan_.lowered_storage())) != 0;
  if (!addresses[0] && !addresses[1] && !is_lowered) return nullptr;

  Operands memory_operands = copy.operands().subspan(3);
  const MemoryOperands first = MemoryOperands::take(memory_operands);
  const std::array accesses{
      first, memory_operands.empty() ? first : MemoryOperands::take(memory_operands)};
  const Int size = to_word(builder(), resolve_replacement(copy.operand(2)), false);
  uint64_t misalignment = size.get_possible_ones();
  for (size_t index = 0; index < 2; ++index) {
    if (!addresses[index]) {
      if (!is_physical_pointer(copy.operand(index)->type)) return nullptr;
      addresses[index] = physical_.make_address(builder(), copy.operand(index));
    }
    MemoryAddress& address = *addresses[index];
    if (address.kind == Kind::kView) address = reinterpret_address(address, module_.uint_type());
    if (accesses[index].alignment >= 4) continue;
    misalignment |=
        address.is_physical() ? 1 : address.word.get_byte_offset(builder()).get_possible_ones();
  }
  const uint32_t unit_size = 1U << std::countr_zero(misalignment | 4);

  words_.flush(builder());
  for_each_index(builder(), (size >> std::countr_zero(unit_size)).value, [&](Value unit) {
    const auto get_unit_address = [&](MemoryAddress address) {
      advance_address(builder(), address, unit, module_.u32(unit_size));
      return address.is_physical() ? physical_.to_word_address(builder(), address, unit_size)
                                   : address;
    };
    Value bits = resolve_access(get_unit_address(*addresses[1]), module_.uint_type(), false,
                                [&](const MemoryAddress& source) {
                                  const Int loaded =
                                      words_.load_bits(builder(), get_word_address(source), 0,
                                                       unit_size, accesses[1]);
                                  return (loaded & low_mask(8 * uint64_t{unit_size})).value;
                                });
    resolve_access(get_unit_address(*addresses[0]), module_.none(), true,
                   [&](const MemoryAddress& target) {
                     words_.store_bits(builder(), get_word_address(target), 0, unit_size,
                                       as_int(builder(), bits), accesses[0]);
                     return module_.none();
                   });
    words_.flush(builder());
  });
  return module_.none();
}

}  // namespace spvlower
