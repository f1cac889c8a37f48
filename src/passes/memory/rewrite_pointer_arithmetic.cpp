#include "emulate/words.hpp"
#include "passes/memory/memory_rewriter.hpp"

namespace spvlower {

Value MemoryRewriter::rewrite_array_length(const Node& node, const MemoryAddress& address) {
  if (address.kind != Kind::kView && address.kind != Kind::kWords) return nullptr;
  const MemoryAddress array =
      apply_index(address, module_.u32(node.literal(node.operand_count - 1)), false, 0);
  WordAddress word = array.get_word_address();
  if (array.kind != Kind::kWords) {
    const auto member = static_cast<uint32_t>(word.path.indexes.back()->constant_value());
    word.path.indexes.pop_back();
    return builder().emit(Op::ArrayLength, node.type,
                          {word.path.emit(builder()), module_.literal(member)});
  }
  const uint32_t stride = require_stride(array.type->stride, "ArrayStride");
  const Int start = word.get_byte_offset(builder());
  // The number of whole words determines the length only if every element ends on a word boundary.
  if (((start.get_possible_ones() | stride) & 3) != 0 && !plan_.aligned_ranges) {
    reject(
        concat("the elements of the runtime array (stride ", stride,
               ") can end inside a word, so its length depends on the last bytes of the "
               "descriptor range; pass --aligned-ranges if every range is a multiple of 4 bytes"));
  }
  if (node.type->width == 64) require_32_bit_offset(array, node, module_.u32(stride));
  const Int size = max(get_runtime_size(builder(), word), start) - start;
  return builder().cast(zero_extend(apply(Op::UDiv, size, stride), node.type->width).value,
                        node.type);
}

Value MemoryRewriter::rewrite_raw_access_chain(const Node& node, MemoryAddress address) {
  constexpr uint32_t kRobustnessPerComponent = 1;
  constexpr uint32_t kRobustnessPerElement = 2;
  address = reinterpret_address(address, node.type->element);
  address.is_untyped = address.is_physical();
  address.qualifiers |= get_qualifiers(node) & kVisibilityQualifiers;
  const uint32_t stride = node.literal(1);
  const Int index = to_word(builder(), resolve_replacement(node.operand(2)), false);
  const Int offset = to_word(builder(), resolve_replacement(node.operand(3)), false);
  const uint32_t robustness = node.operand_count > 4 ? node.literal(4) : 0;
  if (robustness != 0 && address.kind != Kind::kWords)
    reject("it has a robustness operand, and its base is a variable pointer into rewritten memory");
  if (address.is_physical()) {
    // The operands are unsigned.
    const U64 base = split(builder(), address.base);
    const U64 element = base + multiply_wide(index, stride);
    address.base = pack_pair(element + widen(offset));
  } else {
    advance_address(builder(), address, index.value, module_.u32(stride));
    advance_address(builder(), address, offset.value, module_.u32(1));
  }
  address.checks_component_bounds = (robustness & kRobustnessPerComponent) != 0;
  if ((robustness & kRobustnessPerElement) != 0) {
    const Int size = get_runtime_size(builder(), address.get_word_address());
    address.is_element_in_bounds =
        (index < apply(Op::UDiv, size, require_stride(stride, "Stride"))).value;
  }
  track_pointer(node, address);
  return module_.none();
}

// Between an untyped address, which stays a pointer, and a type that becomes words.
Value MemoryRewriter::rewrite_address_conversion(const Node& node) {
  Value source = node.operand(0);
  const auto is_untyped_address = [](const Type* type) {
    return is_untyped_pointer(type) && is_physical_pointer(type);
  };
  const bool is_from_untyped = is_untyped_address(source->type);
  if (is_from_untyped == is_untyped_address(node.type)) return nullptr;
  Type* other = is_from_untyped ? node.type : source->type;
  if (!plan_.lowers_type(other) && !plan_.flattens_address(other)) return nullptr;

  const bool is_two_words = other->is_pointer() || other->width * other->component_count == 64;
  U64 bits{};
  if (const std::optional<MemoryAddress> address = find_address(node, source)) {
    bits = get_physical_address(builder(), *address);
  } else if (source = resolve_replacement(source); is_from_untyped) {
    bits = split(builder(), cast_untyped_address(builder(), source, module_.uint_type(32, 2)));
  } else {
    bits = is_two_words ? split(builder(), source) : widen(to_word(builder(), source, false));
  }
  if (!is_from_untyped) return cast_untyped_address(builder(), pack_pair(bits), node.type);
  return is_two_words ? join(bits, other)
                      : builder().cast(zero_extend(bits.lo, other->width).value, other);
}

Value MemoryRewriter::rewrite_comparison(const Node& node) {
  const std::array addresses{find_address(node, node.operand(0)),
                             find_address(node, node.operand(1))};
  if (!addresses[0] && !addresses[1]) return nullptr;
  Values encoded;
  for (size_t index = 0; index < 2; ++index) {
    const auto& address = addresses[index];
    const bool is_null = !address && node.operand(index)->block == nullptr;
    const bool is_flat = address && (address->kind == Kind::kVariable ||
                                     (address->root != nullptr && address->root->options.is_flat));
    encoded.push_back(is_null   ? module_.null(module_.uint_type(32, 3))
                      : is_flat ? variable_.encode(builder(), *address)
                                : nullptr);
    if (encoded.back() == nullptr) reject(kUnsupportedUser);
  }
  if (node.op != Op::PtrDiff) {
    const bool is_equal = node.op == Op::PtrEqual;
    Value components =
        builder().emit(is_equal ? Op::IEqual : Op::INotEqual, module_.bool_type(3), encoded);
    return builder().emit(is_equal ? Op::All : Op::Any, node.type, {components});
  }
  const Int first = as_int(builder(), builder().extract(encoded[0], 2));
  const Int second = as_int(builder(), builder().extract(encoded[1], 2));
  const Int stride =
      as_int(builder(), get_element_stride(addresses[0] ? *addresses[0] : *addresses[1],
                                           get_pointer_type(*node.operand(0))->stride));
  // Byte offsets are unsigned and may differ by 2 GiB or more, so the magnitude is divided.
  const Int larger = max(first, second);
  const Int magnitude = apply(Op::UDiv, larger - min(first, second), stride);
  const Int negated = -magnitude;
  const Int difference = select(first < second, negated, magnitude);
  return builder().cast(sign_extend(difference, node.type->width).value, node.type);
}

}  // namespace spvlower
