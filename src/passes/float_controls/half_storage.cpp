#include "passes/float_controls/half_storage.hpp"

#include "emulate/float/half.hpp"
#include "emulate/float/modes.hpp"
namespace spvlower {
Value convert_loaded_half(Builder& builder, Value loaded, Type* float_type) {
  if (loaded->type->is_float()) return builder.emit(Op::FConvert, float_type, {loaded});
  return half_to_float(zero_extend(as_int(builder, loaded))).value;
}

Value convert_half_for_store(Builder& builder, Value value, Type* memory_type) {
  const Float number = as_float(builder, value);
  if (memory_type->is_int()) return zero_extend(float_to_half(number), 16).value;
  if (value->op == Op::FConvert && value->operand(0)->type == memory_type) return value->operand(0);
  const bool is_rounded = get_fp16_mode(builder) == Fp16Mode::kExact;
  return builder.emit(Op::FConvert, memory_type,
                      {is_rounded ? value : round_to_half(number).value});
}

}  // namespace spvlower
