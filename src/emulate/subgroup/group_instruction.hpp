#pragma once

#include "emulate/words.hpp"

namespace spvlower {

// An instruction that exchanges a value between invocations, as a template for instructions on
// other values.
class GroupInstruction {
 public:
  GroupInstruction(const Node& node, size_t value_position)
      : node_(node), value_position_(value_position) {}

  const Node& node() const { return node_; }
  Value value() const { return node_.operand(value_position_); }

  // Emits `op` with `new_value` in place of the value. The result has `type`, or that of
  // `new_value` if `type` is null.
  Value emit(Builder& builder, Op op, Value new_value, Type* type = nullptr) const {
    Values operands(node_.operands());
    operands[value_position_] = new_value;
    return builder.emit(op, type != nullptr ? type : new_value->type, operands);
  }

 private:
  const Node& node_;
  size_t value_position_;
};

// A narrow value at 32 bits. The high bits of an integer are unspecified.
inline Value widen_narrow(Builder& builder, Value value) {
  if (builder.plan().lowers_type(value->type)) return unwrap(builder, value);
  return value->type->is_float() ? convert(as_float(builder, value), 32).value
                                 : zero_extend(as_int(builder, value)).value;
}

}  // namespace spvlower
