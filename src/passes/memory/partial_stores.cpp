#include "passes/memory/partial_stores.hpp"

#include <utility>

#include "rewrite/structured.hpp"

namespace spvlower {
namespace {

constexpr size_t kMaxGroupSize = 256;

uint32_t get_constant_offset(const WordAddress& address) {
  return 4 * address.word_offset + address.byte_offset;
}

bool has_same_dynamic_offset(const WordAddress& a, const WordAddress& b) {
  return a.path.base == b.path.base && a.path.flags == b.path.flags && a.segment == b.segment &&
         a.words == b.words && a.bytes == b.bytes &&
         std::ranges::equal(a.path.indexes, b.path.indexes);
}

// Memory that only one invocation can access, and that atomics cannot.
bool is_invocation_private(StorageClass storage) {
  return !has_host_layout(storage) && storage != StorageClass::Workgroup &&
         storage != StorageClass::TaskPayloadWorkgroupEXT;
}

// The smallest scope that includes every other writer.
Value get_writer_scope(Module& module, StorageClass storage) {
  constexpr uint32_t kVulkanMemoryModel = 3;
  if (!has_host_layout(storage)) return module.u32(std::to_underlying(Scope::Workgroup));
  const bool has_device_scope = module.memory_model->literal(1) != kVulkanMemoryModel ||
                                module.has(Capability::VulkanMemoryModelDeviceScope);
  return module.u32(std::to_underlying(has_device_scope ? Scope::Device : Scope::QueueFamily));
}

}  // namespace

MemoryOperands get_word_operands(MemoryOperands access, const Node* pointer) {
  access.alignment = pointer->type->is_address() ? 4 : 0;
  return access;
}

void emit_masked_store(Builder& builder, const WordLocation& word, uint32_t mask, Int bits,
                       const MemoryOperands& access) {
  Module& module = builder.module();
  const MemoryOperands operands = get_word_operands(access, word.pointer);
  const StorageClass storage = word.pointer->type->storage();
  const Int kept_mask = ~(bits.make_constant(mask) << word.dynamic_shift);
  Int new_bits = bits << word.dynamic_shift;
  if (mask == ~0U || is_invocation_private(storage)) {
    if (mask != ~0U) {
      Value old = builder.emit(Op::Load, bits.type(), operands.for_load(module, word.pointer));
      new_bits = (as_int(builder, old) & kept_mask) | new_bits;
    }
    builder.emit(Op::Store, module.none(),
                 operands.for_store(module, word.pointer, new_bits.value));
    return;
  }
  // Other invocations may be writing the other bytes of the word.
  Value scope = get_writer_scope(module, storage);
  Value semantics = module.u32(access.is_volatile && module.has(Capability::VulkanMemoryModel)
                                   ? std::to_underlying(MemorySemantics::Volatile)
                                   : 0);
  builder.emit(Op::AtomicAnd, bits.type(), {word.pointer, scope, semantics, kept_mask.value});
  if (bits.get_possible_ones() != 0)
    builder.emit(Op::AtomicOr, bits.type(), {word.pointer, scope, semantics, new_bits.value});
}

bool StoreGroup::add_store(const WordAddress& address, uint32_t offset, uint32_t size, Int bits,
                           const MemoryOperands& access) {
  constexpr int32_t kMaxDistance = 1 << 28;
  const auto distance =
      static_cast<int32_t>(get_constant_offset(address) + offset - get_constant_offset(address_));
  const auto overlaps = [&](const Store& other) {
    return distance < other.offset + static_cast<int32_t>(other.size) &&
           other.offset < distance + static_cast<int32_t>(size);
  };
  // The alignment of each word is recomputed, so it may differ.
  MemoryOperands comparable = access;
  comparable.alignment = access_.alignment;
  const bool is_first = stores_.empty();
  if (!is_first && (!has_same_dynamic_offset(address, address_) || comparable != access_ ||
                    stores_.size() == kMaxGroupSize || distance < -kMaxDistance ||
                    distance > kMaxDistance || std::ranges::any_of(stores_, overlaps)))
    return false;
  stores_.push_back({distance, size, bits});
  return true;
}

// `misalignment` is that of the first store.
uint32_t StoreGroup::count_full_words(uint32_t misalignment) const {
  uint32_t count = 0;
  uint32_t current_word = 0;
  uint32_t byte_count = 0;
  for (const Store& store : stores_) {
    const uint32_t word = (misalignment + static_cast<uint32_t>(store.offset)) / 4;
    byte_count = (std::exchange(current_word, word) == word ? byte_count : 0) + store.size;
    if (byte_count == 4) ++count;
  }
  return count;
}

// Where the alignment is known only at run time, each possible one gets a branch in which it is
// constant. That is worth the code if it saves atomics: one word for two branches, or one in each
// of four.
bool StoreGroup::emit_for_each_alignment(Builder& builder) const {
  if (address_.bytes == nullptr || stores_.size() < 2) return false;
  const uint32_t scalar_size = std::ranges::max(stores_, {}, &Store::size).size;
  const auto unknown_bits = static_cast<uint32_t>(address_.bytes->possible_ones & 3);
  if (unknown_bits == 0 || scalar_size == 4) return false;
  const uint32_t constant = address_.byte_offset;
  SmallVector<uint32_t> misalignments;
  uint32_t full_word_count = 0;
  for (uint32_t low_bits = 0; low_bits < 4; ++low_bits) {
    const uint32_t misalignment = (low_bits + constant) % 4;
    const auto is_aligned = [&](const Store& store) {
      return (misalignment + static_cast<uint32_t>(store.offset)) % store.size == 0;
    };
    if ((low_bits & ~unknown_bits) != 0 || !std::ranges::all_of(stores_, is_aligned)) continue;
    misalignments.push_back(misalignment);
    full_word_count += count_full_words(misalignment);
  }
  if (full_word_count < (misalignments.size() > 2 ? 4U : 1U)) return false;

  const Int start = as_int(builder, address_.bytes) + constant;
  WordAddress aligned = address_;
  const Int start_word = start >> 2;
  aligned.words =
      (address_.words != nullptr ? as_int(builder, address_.words) + start_word : start_word).value;
  aligned.bytes = nullptr;
  for (const uint32_t misalignment : misalignments) {
    aligned.byte_offset = misalignment;
    if_(builder, ((start & 3) == misalignment).value, [&] { emit_at(builder, aligned); });
  }
  return true;
}

void StoreGroup::emit_at(Builder& builder, const WordAddress& address) const {
  WordLocation current{};
  uint32_t mask = 0;
  Int bits{};
  for (const Store& store : stores_) {
    const WordLocation word =
        locate_word(builder, address, static_cast<uint32_t>(store.offset), store.size);
    if (mask != 0 && (word.pointer != current.pointer ||
                      word.dynamic_shift.value != current.dynamic_shift.value))
      emit_masked_store(builder, current, std::exchange(mask, 0), bits, access_);
    const Int shifted = store.bits << word.shift;
    bits = mask != 0 ? bits | shifted : shifted;
    mask |= static_cast<uint32_t>(low_mask(8 * uint64_t{store.size}) << word.shift);
    current = word;
  }
  emit_masked_store(builder, current, mask, bits, access_);
}

void StoreGroup::emit_stores(Builder& builder) {
  const uint32_t outer_location = std::exchange(builder.location, source_location_);
  std::ranges::sort(stores_, {}, &Store::offset);
  // Offsets from the lowest store are not negative.
  const int32_t lowest = stores_[0].offset;
  address_.word_offset += static_cast<uint32_t>(address_.bytes == nullptr ? lowest >> 2 : 0);
  address_.byte_offset += static_cast<uint32_t>(address_.bytes == nullptr ? lowest & 3 : lowest);
  for (Store& store : stores_) store.offset -= lowest;
  if (!emit_for_each_alignment(builder)) emit_at(builder, address_);
  builder.location = outer_location;
}

}  // namespace spvlower
