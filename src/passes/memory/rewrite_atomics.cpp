#include "emulate/atomic/float_atomic.hpp"
#include "passes/memory/memory_rewriter.hpp"

namespace spvlower {

Value MemoryRewriter::rewrite_atomic(const Node& atomic, const MemoryAddress& address) {
  Type* type = address.type;
  const bool is_half = (type->type_flags & kHasFloat16) != 0;
  if (!is_half && (!type->is_scalar() || type->width < 32)) return nullptr;
  if (type->width == 64 && plan_.lowers_type(type))
    reject("a 64-bit atomic cannot be built from 32-bit ones");
  require_writable(address);
  words_.flush(builder());
  if (address.kind == Kind::kPhysical && !is_half && !is_emulated_atomic(plan_, atomic)) {
    Type* pointer_type = module_.pointer_type(StorageClass::PhysicalStorageBuffer, type);
    return emit_retargeted_atomic(atomic, physical_.make_pointer(builder(), address, pointer_type),
                                  type);
  }
  return resolve_access(begin_access(address, {}), atomic.type, atomic.op != Op::AtomicLoad,
                        [&](const MemoryAddress& word) { return emit_word_atomic(atomic, word); });
}

Value MemoryRewriter::emit_word_atomic(const Node& atomic, const MemoryAddress& address) {
  Type* type = address.type;
  if (type->width == 16) return emulate_float_atomic(atomic, address);
  Value word = locate_word(builder(), get_word_address(address), 0, 4).pointer;
  const bool computes_floats = atomic.op == Op::AtomicFAddEXT || atomic.op == Op::AtomicFMinEXT ||
                               atomic.op == Op::AtomicFMaxEXT;
  if (type->width == 32 && !computes_floats)
    return emit_retargeted_atomic(atomic, word, module_.uint_type());
  if (address.is_untyped && !is_emulated_atomic(plan_, atomic)) {
    Type* untyped = module_.type(Op::TypeUntypedPointerKHR, {word->type->operand(0)});
    return emit_retargeted_atomic(
        atomic,
        builder().emit(Op::UntypedAccessChainKHR, untyped, {module_.uint_type(), word},
                       kNoSimplify | (word->flags & kNonUniform)),
        type);
  }
  if (type->width == 64) {
    reject(
        "its 64-bit operand lies in memory that is rewritten as 32-bit words, because of "
        "a variable pointer, a raw access chain or its layout");
  }
  return emulate_float_atomic(atomic, address);
}

// The same atomic on another pointer, whose pointee `type` has the same size.
Value MemoryRewriter::emit_retargeted_atomic(const Node& atomic, Value pointer, Type* type) {
  Values operands{pointer};
  const size_t first_value = atomic.op == Op::AtomicCompareExchange ? 4 : 3;
  for (size_t index = 1; index < atomic.operand_count; ++index) {
    Value operand = resolve_replacement(atomic.operand(index));
    operands.push_back(index >= first_value ? builder().cast(operand, type) : operand);
  }
  if (atomic.op != Op::AtomicStore)
    return builder().cast(builder().emit(atomic.op, type, operands), atomic.type);
  builder().emit(atomic.op, atomic.type, operands);
  return module_.none();
}

// An atomic on a vector is atomic for each component only.
Value MemoryRewriter::emulate_float_atomic(const Node& atomic, const MemoryAddress& address) {
  Type* scalar = address.type->component_type();
  Value is_helper = helper_invocation_flag_ == nullptr
                        ? module_.constant(module_.bool_type(), 0)
                        : builder().emit(Op::Load, module_.bool_type(), {helper_invocation_flag_});
  Value old = builder().map_components(address.type, [&](uint32_t component) {
    const uint32_t size = scalar->width / 8U;
    const WordLocation word =
        locate_word(builder(), get_word_address(address), component * size, size);
    Value operand =
        atomic.op == Op::AtomicLoad
            ? nullptr
            : builder().get_component(resolve_replacement(atomic.operands().back()), component);
    return emit_float_atomic(builder(),
                             {.op = atomic.op,
                              .type = scalar,
                              .word_pointer = word.pointer,
                              .shift = word.dynamic_shift + word.shift,
                              .scope = resolve_replacement(atomic.operand(1)),
                              .semantics = resolve_replacement(atomic.operand(2)),
                              .operand = operand},
                             as_bool(builder(), is_helper));
  });
  return atomic.op == Op::AtomicStore ? module_.none() : old;
}

}  // namespace spvlower
