#include "passes/memory/physical_pointers.hpp"

#include "passes/memory/pointer_syntax.hpp"

namespace spvlower {
namespace {

constexpr WordSegment kPhysicalSegment{.first_member = 0};

}  // namespace

Value cast_untyped_address(Builder& builder, Value value, Type* type) {
  return builder.emit(Op::Bitcast, type, {value}, kNoSimplify);
}

bool PhysicalPointers::is_rewritten_pointee(Type* pointee) const {
  return (pointee->type_flags & atomic_types_) != 0 ||
         !layouts_.is_valid_pointee(plan_, StorageClass::PhysicalStorageBuffer, pointee) ||
         plan_.flattens_address(module_.pointer_type(StorageClass::PhysicalStorageBuffer, pointee));
}

bool PhysicalPointers::needs_rewriting(const Node& user, const Node& pointer) const {
  const bool is_chain = is_access_chain(user.op) || is_untyped_access_chain(user.op);
  Type* interpreted = get_interpreted_type(user);
  if (!is_chain && interpreted == nullptr) return false;
  if (is_emulated_atomic(plan_, user) ||
      (user.op == Op::RawAccessChainNV && plan_.lowers(kRawAccessChains)))
    return true;
  // Only behind an address can a 64-bit index lead further than a 32-bit one.
  const auto is_long_index = [&](Value index) {
    return index->type->width == 64 && resolve_replacement(index)->possible_ones > low_mask(31);
  };
  if (is_chain && plan_.lowers(kInt64) && std::ranges::any_of(user.operands(), is_long_index))
    return true;
  if (pointer.type->is_pointer() && is_rewritten_pointee(pointer.type->element)) return true;
  const bool is_untyped = is_untyped_pointer(pointer.type) || is_untyped_access_chain(user.op);
  if (!is_untyped && user.op != Op::RawAccessChainNV) return false;
  return is_rewritten_pointee(interpreted) || (is_untyped && plan_.lowers_type(interpreted));
}

MemoryAddress PhysicalPointers::make_address(Builder& builder, Value pointer) const {
  MemoryAddress address{.kind = MemoryAddress::Kind::kPhysical, .type = pointer->type->element};
  address.is_untyped = is_untyped_pointer(pointer->type);
  address.qualifiers = get_qualifiers(*pointer) & kVisibilityQualifiers;
  // A variable that holds an address is the memory object declaration of its pointee.
  if (pointer->op == Op::Load && pointer->operand(0)->op == Op::Variable)
    address.qualifiers |= get_qualifiers(*pointer->operand(0)) & kVisibilityQualifiers;
  Type* pair = module_.uint_type(32, 2);
  address.base = address.is_untyped
                     ? cast_untyped_address(builder, resolve_replacement(pointer), pair)
                     : builder.cast(resolve_replacement(pointer), pair);
  return address;
}

bool PhysicalPointers::is_native(const MemoryAddress& address) const {
  return !address.is_in_matrix && !address.is_untyped && !is_rewritten_pointee(address.type);
}

Value PhysicalPointers::make_pointer(Builder& builder, const MemoryAddress& address, Type* type) {
  if (address.is_in_matrix) return nullptr;
  const U64 bits = get_physical_address(builder, address);
  if (is_untyped_pointer(type)) return cast_untyped_address(builder, pack_pair(bits), type);
  // A pointer to a type that the module cannot compute with may be cast only inside a struct.
  const TypeFlags uncastable = module_.storage_only | (plan_.lowered_types() & kHasNarrow);
  const bool can_cast =
      type->element->is_struct() || (type->reachable_type_flags & uncastable) == 0;
  if (plan_.flattens_address(type) || is_block(type->element) ||
      (can_cast && address.qualifiers == 0))
    return join(bits, type);
  Value block = join(bits, get_block_pointer_type(type->element, address.qualifiers));
  return builder.emit(Op::AccessChain, type, {block, module_.u32(0)});
}

MemoryAddress PhysicalPointers::to_word_address(Builder& builder, MemoryAddress address,
                                                uint32_t alignment) {
  U64 base = split(builder, address.base);
  if (alignment < 4 || address.word.byte_offset % 4 != 0) {
    base = get_physical_address(builder, address);
    address.word.byte_offset = 0;
  }
  if (alignment < 4) {
    address.word.bytes = (base.lo & (4 - alignment)).value;
    base.lo = base.lo & ~3U;
  }
  address.kind = MemoryAddress::Kind::kWords;
  address.base = pack_pair(base);
  address.word.segment = &kPhysicalSegment;
  return address;
}

WordAddress PhysicalPointers::get_word_address(Builder& builder, const MemoryAddress& address) {
  Type* words = module_.word_array_type();
  WordAddress word = address.word;
  word.path.base =
      join(split(builder, address.base), get_block_pointer_type(words, address.qualifiers));
  return word;
}

Type* PhysicalPointers::get_block_pointer_type(Type* member, Qualifiers qualifiers) {
  Type*& pointer_type = block_pointer_types_[{member->index, qualifiers}];
  if (pointer_type != nullptr) return pointer_type;
  Type* block = module_.make_block_type(member);
  add_qualifiers(module_, *block, 0, qualifiers);
  return pointer_type = module_.pointer_type(StorageClass::PhysicalStorageBuffer, block);
}

}  // namespace spvlower
