#include "emulate/subgroup/exchange.hpp"

#include "emulate/integer/u64.hpp"
#include "emulate/words.hpp"

namespace spvlower {
namespace {

// 32-bit scalars that are all equal in two invocations exactly if `value` is, NaNs aside. They are
// scalars because SwiftShader miscomputes OpGroupNonUniformAllEqual on vectors.
Values get_comparison_keys(Builder& builder, Value value) {
  Values keys;
  for (uint32_t component = 0; component < value->type->component_count; ++component) {
    Value scalar = builder.get_component(value, component);
    const Type& type = *scalar->type;
    if (type.width < 32) {
      Value legalized = widen_narrow(builder, scalar);
      keys.push_back(type.is_float() ? legalized
                                     : (as_int(builder, legalized) << (32U - type.width)).value);
      continue;
    }
    U64 bits = split(builder, scalar);
    if (type.is_float()) {
      const Bool is_zero = compare(Op::FOrdEqual, as_float(builder, scalar), 0.0);
      bits = select(is_zero, bits.make_constant(0), bits);
    }
    keys.append(Operands{bits.lo.value, bits.hi.value});
  }
  return keys;
}

// Applies the instruction to each comparison key, and combines the results with `conjunction`.
Value compare_by_key(Builder& builder, const GroupInstruction& instruction, Op conjunction) {
  const Node& node = instruction.node();
  Value result = builder.module().constant(node.type, node.type->mask());
  for (Value key : get_comparison_keys(builder, instruction.value())) {
    result = builder.emit(conjunction, node.type,
                          {result, instruction.emit(builder, node.op, key, node.type)});
  }
  return result;
}

}  // namespace

Value emulate_group_move(Builder& builder, const GroupInstruction& instruction) {
  const Op op = instruction.node().op;
  Value value = instruction.value();
  if (value->type->width < 32) {
    if (builder.plan().lowers_type(value->type))
      return wrap(builder, instruction.emit(builder, op, unwrap(builder, value)), value->type);
    Values words = to_words(builder, value);
    for (Value& word : words) word = instruction.emit(builder, op, word);
    return from_words(builder, words, value->type);
  }
  return builder.map_components(value->type, [&](uint32_t component) {
    return instruction.emit(builder, op,
                            pack_pair(split(builder, builder.get_component(value, component))));
  });
}

Value emulate_all_equal(Builder& builder, const GroupInstruction& instruction) {
  Bool all_equal = as_bool(builder, compare_by_key(builder, instruction, Op::LogicalAnd));
  Value value = instruction.value();
  if (!value->type->is_float() || value->type->width != 64) return all_equal.value;
  // NaNs with equal bits are still unequal.
  for (uint32_t component = 0; component < value->type->component_count; ++component) {
    const Float number = as_float(builder, builder.get_component(value, component));
    all_equal = all_equal & compare(Op::FOrdEqual, number, number);
  }
  return all_equal.value;
}

Value emulate_partition(Builder& builder, const GroupInstruction& instruction) {
  return compare_by_key(builder, instruction, Op::BitwiseAnd);
}

}  // namespace spvlower
