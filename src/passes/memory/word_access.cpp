#include "passes/memory/word_access.hpp"

#include "emulate/words.hpp"

namespace spvlower {
namespace {

constexpr size_t kMaxCachedWords = 32;
constexpr size_t kMaxStoreGroups = 4;

uint32_t get_scalar_size(const Type* type) { return type->is_pointer() ? 8 : type->width / 8U; }

// The byte offset of a word of a value whose components have at least 32 bits, or are contiguous.
uint32_t get_word_offset(const Type* type, uint32_t component_stride, uint32_t word) {
  const uint32_t words_per_component = get_scalar_size(type) / 4;
  if (words_per_component == 0) return 4 * word;
  return word / words_per_component * component_stride + word % words_per_component * 4;
}

// The pointer to the widest unit at `word` that holds only the next words of the value.
Value select_unit_pointer(const WordLocation& word, const Type* type, uint32_t component_stride,
                          size_t remaining_word_count) {
  const bool fills_vector =
      word.vector_pointer != nullptr && component_stride == get_scalar_size(type) &&
      word.vector_pointer->type->element->component_count <= remaining_word_count;
  return fills_vector ? word.vector_pointer : word.pointer;
}

}  // namespace

size_t get_word_count(const Type* type) {
  return (get_scalar_size(type) * std::max<size_t>(type->component_count, 1) + 3) / 4;
}

Value WordAccess::load_cached(Builder& builder, const WordLocation& word, Value pointer,
                              const MemoryOperands& access) {
  if (word.loaded != nullptr) return word.loaded;
  const bool may_reuse = access.is_plain() && !builder.module().has_volatile;
  complete_stores(builder, may_reuse ? pointer : nullptr);
  const auto found = std::ranges::find(loaded_, pointer, &std::pair<Value, Value>::first);
  if (may_reuse && found != loaded_.end()) return found->second;
  Value value =
      builder.emit(Op::Load, pointer->type->element,
                   get_word_operands(access, pointer).for_load(builder.module(), pointer));
  if (loaded_.size() == kMaxCachedWords) loaded_.erase(loaded_.begin());
  if (may_reuse) loaded_.emplace_back(pointer, value);
  return value;
}

Int WordAccess::load_bits(Builder& builder, const WordAddress& address, uint32_t offset,
                          uint32_t size, const MemoryOperands& access) {
  const WordLocation word = locate_word(builder, address, offset, size);
  return as_int(builder, load_cached(builder, word, word.pointer, access)) >> word.dynamic_shift >>
         word.shift;
}

Value WordAccess::load_narrow(Builder& builder, const WordAddress& address, Type* type,
                              uint32_t component_stride, const MemoryOperands& access) {
  Value last_pointer = nullptr;
  Int bits{};
  return builder.map_components(type, [&](uint32_t component) {
    const WordLocation word =
        locate_word(builder, address, component * component_stride, get_scalar_size(type));
    if (word.pointer != last_pointer || word.loaded != nullptr)
      bits = as_int(builder, load_cached(builder, word, last_pointer = word.pointer, access));
    return scalar_from_bits(bits >> word.dynamic_shift >> word.shift, type->component_type());
  });
}

Value WordAccess::load(Builder& builder, const WordAddress& address, Type* type,
                       uint32_t component_stride, const MemoryOperands& access) {
  const uint32_t size = get_scalar_size(type);
  const size_t word_count = get_word_count(type);
  const bool is_aligned_narrow_vector = word_count > 1 && component_stride == size &&
                                        address.bytes == nullptr && address.byte_offset % 4 == 0;
  if (size < 4 && !is_aligned_narrow_vector)
    return load_narrow(builder, address, type, component_stride, access);
  Values words;
  while (words.size() < word_count) {
    const uint32_t offset =
        get_word_offset(type, component_stride, static_cast<uint32_t>(words.size()));
    const WordLocation word = locate_word(builder, address, offset, 4);
    Value pointer = select_unit_pointer(word, type, component_stride, word_count - words.size());
    Value unit = load_cached(builder, word, pointer, access);
    for (uint32_t component = 0; component < unit->type->component_count; ++component)
      words.push_back(builder.get_component(unit, component));
  }
  return from_words(builder, words, type);
}

void WordAccess::store(Builder& builder, const WordAddress& address, Value value,
                       uint32_t component_stride, const MemoryOperands& access) {
  Module& module = builder.module();
  const Type* type = value->type;
  if (const uint32_t size = get_scalar_size(type); size < 4) {
    for (uint32_t component = 0; component < type->component_count; ++component) {
      store_bits(builder, address, component * component_stride, size,
                 get_scalar_bits(builder, builder.get_component(value, component)), access);
    }
    if (!access.is_plain() || module.has_volatile) complete_stores(builder, nullptr);
    return;
  }
  prepare_access(builder, address.path.base, true);
  const Values words = to_words(builder, value);
  for (uint32_t index = 0; index < words.size();) {
    const uint32_t offset = get_word_offset(type, component_stride, index);
    Value pointer = select_unit_pointer(locate_word(builder, address, offset, 4), type,
                                        component_stride, words.size() - index);
    Type* unit_type = pointer->type->element;
    Value unit =
        builder.construct(unit_type, Operands(words).subspan(index, unit_type->component_count));
    builder.emit(Op::Store, module.none(),
                 get_word_operands(access, pointer).for_store(module, pointer, unit));
    index += unit_type->component_count;
  }
}

void WordAccess::store_bits(Builder& builder, const WordAddress& address, uint32_t offset,
                            uint32_t size, Int bits, const MemoryOperands& access) {
  forget_loads(address.path.base);
  for (StoreGroup& group : groups_) {
    if (group.add_store(address, offset, size, bits, access)) return;
  }
  if (groups_.size() == kMaxStoreGroups) complete_stores(builder, nullptr);
  complete_stores(builder, address.path.base);
  groups_.emplace_back(address, access, builder.location)
      .add_store(address, offset, size, bits, access);
}

void WordAccess::complete_stores(Builder& builder, const Node* pointer) {
  std::erase_if(groups_, [&](StoreGroup& group) {
    if (pointer != nullptr && !aliases_.may_alias(pointer, group.get_base())) return false;
    group.emit_stores(builder);
    return true;
  });
}

void WordAccess::forget_loads(const Node* pointer) {
  std::erase_if(loaded_, [&](const auto& load) { return aliases_.may_alias(pointer, load.first); });
}

void WordAccess::prepare_access(Builder& builder, const Node* pointer, bool writes) {
  complete_stores(builder, pointer);
  if (writes) forget_loads(pointer);
}

void WordAccess::flush(Builder& builder) {
  complete_stores(builder, nullptr);
  loaded_.clear();
}

}  // namespace spvlower
