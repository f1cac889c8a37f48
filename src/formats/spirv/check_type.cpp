#include "formats/spirv/check_type.hpp"

#include <bit>

#include "ir/limits.hpp"

namespace spvlower {

void check_type(const Decoder& decoder, Operands operands) {
  const auto get_literal = [&](size_t index) { return operands[index]->constant_value(); };
  const auto require_number = [&](bool condition, const char* name, uint64_t actual,
                                  const char* expected) {
    if (!condition) decoder.reject(name, " is ", actual, "; expected ", expected);
  };
  const auto require_operand = [&](bool condition, size_t index, const char* expected) {
    if (condition) return;
    decoder.reject("operand ", index, " is an ", get_display_name(operands[index]->op),
                   "; expected ", expected);
  };
  const auto require_data_types = [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end; ++index)
      require_operand(is_data_type(operands[index]), index, "a data type");
  };
  const Node* first = operands.empty() ? nullptr : operands[0];
  switch (decoder.op()) {
    case Op::TypeInt:
      require_number(
          get_literal(0) >= 4 && get_literal(0) <= 64 && std::has_single_bit(get_literal(0)),
          "width", get_literal(0), "a power of two from 4 to 64");
      require_number(get_literal(1) <= 1, "signedness", get_literal(1), "0 or 1");
      break;
    case Op::TypeVector:
      require_operand(
          first->op == Op::TypeInt || first->op == Op::TypeFloat || first->op == Op::TypeBool, 0,
          "a scalar type");
      require_number(get_literal(1) >= 2, "component count", get_literal(1), "at least 2");
      break;
    case Op::TypeMatrix:
      require_operand(first->op == Op::TypeVector && static_cast<const Type*>(first)->is_float(), 0,
                      "a vector type of 2 to 4 floats");
      require_number(get_literal(1) >= 2 && get_literal(1) <= 4, "column count", get_literal(1),
                     "2 to 4");
      break;
    case Op::TypeArray: {
      const Node& length = *operands[1];
      require_operand(length.type->is_int() && length.type->is_scalar() && length.block == nullptr,
                      1, "an integer constant");
      require_number(!length.has(kKnown) || (get_literal(1) >= 1 && get_literal(1) <= low_mask(32)),
                     "length", get_literal(1), "1 to the limit of 2^32 - 1");
      [[fallthrough]];
    }
    case Op::TypeRuntimeArray: require_data_types(0, 1); break;
    case Op::TypeStruct:
      if (operands.size() > kMaxStructMembers)
        decoder.reject("member count is ", operands.size(), "; the limit is ", kMaxStructMembers);
      require_data_types(0, operands.size());
      break;
    case Op::TypePointer: require_operand(is_type(operands[1]->op), 1, "a type"); break;
    case Op::TypeFunction:
      if (operands.size() - 1 > kMaxFunctionParameters) {
        decoder.reject("parameter count is ", operands.size() - 1, "; the limit is ",
                       kMaxFunctionParameters);
      }
      require_operand(is_type(first->op), 0, "a type");
      require_data_types(1, operands.size());
      break;
    default: break;
  }
}

}  // namespace spvlower
