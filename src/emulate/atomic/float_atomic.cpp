#include "emulate/atomic/float_atomic.hpp"

#include "emulate/words.hpp"
#include "rewrite/structured.hpp"

namespace spvlower {
namespace {

Int compute_new_bits(Builder& builder, const FloatAtomic& atomic, Int old_bits) {
  if (atomic.op == Op::AtomicExchange || atomic.op == Op::AtomicStore)
    return get_scalar_bits(builder, atomic.operand);
  const Op op = atomic.op == Op::AtomicFAddEXT   ? Op::FAdd
                : atomic.op == Op::AtomicFMinEXT ? Op::GlslNMin
                                                 : Op::GlslNMax;
  Value old = scalar_from_bits(old_bits, atomic.type);
  return get_scalar_bits(builder, builder.emit(op, atomic.type, {old, atomic.operand}));
}

// Relaxed order, but both semantics of a compare-exchange must agree on Volatile.
Value get_relaxed_semantics(Module& module, Value semantics) {
  constexpr uint32_t kVolatileBit = std::to_underlying(MemorySemantics::Volatile);
  if (semantics->has(kKnown))
    return module.u32(static_cast<uint32_t>(semantics->constant_value()) & kVolatileBit);
  return module.spec_op(Op::BitwiseAnd, module.uint_type(), {semantics, module.u32(kVolatileBit)});
}

}  // namespace

Value emit_float_atomic(Builder& builder, const FloatAtomic& atomic, Bool is_helper_invocation) {
  Type* word_type = builder.module().uint_type();
  Value relaxed = get_relaxed_semantics(builder.module(), atomic.semantics);
  const bool is_load = atomic.op == Op::AtomicLoad;
  Value word =
      builder.emit(Op::AtomicLoad, word_type,
                   {atomic.word_pointer, atomic.scope, is_load ? atomic.semantics : relaxed});
  if (!is_load) {
    const Int kept_mask = ~(atomic.shift.make_constant(atomic.type->mask()) << atomic.shift);
    const auto try_exchange = [&](Operands state) {
      const Int expected = as_int(builder, state[0]);
      const Int new_bits = compute_new_bits(builder, atomic, expected >> atomic.shift);
      const Int kept_bits = expected & kept_mask;
      const Int desired = kept_bits | new_bits << atomic.shift;
      Value actual = builder.emit(Op::AtomicCompareExchange, word_type,
                                  {atomic.word_pointer, atomic.scope, atomic.semantics, relaxed,
                                   desired.value, expected.value});
      return Values{actual, (as_int(builder, actual) != expected).value};
    };
    word = loop(
        builder, {word, (!is_helper_invocation).value}, [](Operands state) { return state[1]; },
        try_exchange)[0];
  }
  return scalar_from_bits(as_int(builder, word) >> atomic.shift, atomic.type);
}

}  // namespace spvlower
