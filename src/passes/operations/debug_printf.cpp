#include "emulate/integer/division.hpp"
#include "emulate/words.hpp"
#include "ir/diagnostics.hpp"
#include "passes/operations/families.hpp"
#include "passes/operations/format_string.hpp"
#include "passes/operations/type_checks.hpp"
#include "rewrite/structured.hpp"

// A 64-bit integer is printed as groups of digits that each fit a word. A format string cannot omit
// leading groups that are zero, so the shader selects among one format string for each group count.
namespace spvlower {
namespace {

// Integers that would need more format strings than this are printed with leading zeros.
constexpr size_t kMaxFormatVariants = 27;

// A format string with its arguments, to be printed if `condition` holds.
struct PrintVariant {
  Bool condition;
  std::string format;
  Values arguments;
};

// The flags, width and precision of `conversion`, less `digit_count` digits that follow.
std::string format_modifiers(const FormatConversion& conversion, uint32_t digit_count) {
  std::string text = concat("%", conversion.flags);
  const bool pads_between_groups = digit_count != 0 && conversion.flags.contains('-');
  if (conversion.width > digit_count && !pads_between_groups)
    text += concat(conversion.width - digit_count);
  if (conversion.precision)
    text += concat(".", std::max(*conversion.precision, digit_count) - digit_count);
  return text;
}

bool is_signed_specifier(char specifier) { return specifier == 'd' || specifier == 'i'; }

// The digits of a magnitude in groups, least significant first.
struct DigitGroups {
  std::vector<Int> values;
  uint32_t digit_count = 9;
  char specifier = 'u';

  DigitGroups(U64 magnitude, char requested) {
    uint64_t base = 1'000'000'000;
    if (requested == 'x' || requested == 'X' || requested == 'o') {
      specifier = requested;
      digit_count = requested == 'o' ? 10 : 8;
      base = uint64_t{1} << (requested == 'o' ? 30 : 32);
    }
    for (uint64_t limit = ~uint64_t{0}; limit >= base; limit /= base) {
      const Division division = divide(magnitude, magnitude.make_constant(base));
      values.push_back(division.remainder.lo);
      magnitude = division.quotient;
    }
    values.push_back(magnitude.lo);
  }

  // Appends the groups below `top`, with their leading zeros.
  void append_below(size_t top, PrintVariant& variant) const {
    for (size_t index = top; index-- > 0;) {
      variant.format += concat("%0", digit_count) + specifier;
      variant.arguments.push_back(values[index].value);
    }
  }
};

class PrintfLowering {
 public:
  PrintfLowering(Builder& builder, const Node& node)
      : builder_(builder),
        module_(builder.module()),
        node_(node),
        always_(as_bool(builder, module_.constant(module_.bool_type(), 1))),
        variants_{{always_, "", {}}} {}

  // Arguments without a conversion are not printed, and are dropped.
  void lower(const FormatString& format, Operands arguments) {
    for (size_t index = 0; index < format.conversions.size(); ++index) {
      const FormatConversion& conversion = format.conversions[index];
      append(conversion.prefix);
      if (index < arguments.size()) {
        append_argument(conversion, arguments[index]);
      } else {
        append(conversion.text);
      }
    }
    append(format.suffix);
    for (const PrintVariant& variant : variants_)
      if_(builder_, variant.condition.value, [&] { emit_print(variant); });
  }

 private:
  void append(std::string_view format, Operands arguments = {}) {
    for (PrintVariant& variant : variants_) {
      module_.spend(format.size() + arguments.size());
      variant.format += format;
      variant.arguments.append(arguments);
    }
  }

  // Continues each variant with each of `alternatives`.
  void append_alternatives(std::span<const PrintVariant> alternatives) {
    std::vector<PrintVariant> combined;
    for (const PrintVariant& variant : variants_) {
      for (const PrintVariant& alternative : alternatives) {
        const Bool condition = variant.condition & alternative.condition;
        if (condition.value->equals(0)) continue;
        combined.push_back({condition, variant.format + alternative.format, variant.arguments});
        combined.back().arguments.append(alternative.arguments);
      }
    }
    variants_ = std::move(combined);
  }

  void append_argument(FormatConversion conversion, Value argument) {
    Type* type = argument->type;
    if (builder_.plan().flattens_address(type)) {
      append("0x");
      conversion.specifier = 'x';
      return append_int64(conversion, split(builder_, argument));
    }
    if (type->component_count == 0 || !builder_.plan().lowers_type(type))
      return append(conversion.text, {argument});
    if (type->width < 32) {
      const bool is_signed = type->is_signed && is_signed_specifier(conversion.specifier);
      const Op op = type->is_float() ? Op::FConvert : is_signed ? Op::SConvert : Op::UConvert;
      return append(conversion.text, {builder_.emit(op, module_.with_width(type, 32), {argument})});
    }
    for (uint32_t component = 0; component < type->component_count; ++component) {
      if (component != 0) append(", ");
      Value scalar = builder_.get_component(argument, component);
      if (type->is_float()) {
        append_double(conversion, scalar);
      } else {
        append_int64(conversion, split(builder_, scalar));
      }
    }
  }

  // No 32-bit argument carries a double's precision, so its exact bits follow the nearest float.
  void append_double(const FormatConversion& conversion, Value value) {
    const U64 bits = split(builder_, value);
    append(format_modifiers(conversion, 0) + conversion.specifier + " (0x%08x%08x)",
           {convert(as_float(builder_, value), 32).value, bits.hi.value, bits.lo.value});
  }

  void append_int64(const FormatConversion& conversion, U64 value) {
    const bool is_signed = is_signed_specifier(conversion.specifier);
    const Int sign = is_signed ? get_sign_mask(value.hi) : value.hi.make_constant(0);
    const DigitGroups groups(negate_if(value, sign), conversion.specifier);
    std::vector<PrintVariant> alternatives;
    if (variants_.size() * groups.values.size() > kMaxFormatVariants) {
      // Only a float can print the sign of a leading group that is zero.
      const Int top = groups.values.back();
      Value argument =
          is_signed ? float_from_bits(get_bits(to_float(top)) | (sign << 31)).value : top.value;
      alternatives.push_back(
          {always_, is_signed ? "%.0f" : std::string{'%', groups.specifier}, {argument}});
      groups.append_below(groups.values.size() - 1, alternatives.back());
      return append(alternatives[0].format, alternatives[0].arguments);
    }
    Bool higher_groups_are_zero = always_;
    for (size_t top = groups.values.size(); top-- > 0;) {
      const Bool is_leading = top == 0 ? always_ : groups.values[top] != 0;
      const Int group = (groups.values[top] ^ sign) - sign;
      Type* type = module_.number_type(Scalar::kInt, 32, 1, is_signed);
      alternatives.push_back(
          {higher_groups_are_zero & is_leading,
           format_modifiers(conversion, static_cast<uint32_t>(top) * groups.digit_count) +
               (is_signed ? 'd' : groups.specifier),
           {builder_.cast(group.value, type)}});
      groups.append_below(top, alternatives.back());
      higher_groups_are_zero = higher_groups_are_zero & !is_leading;
    }
    append_alternatives(alternatives);
  }

  void emit_print(const PrintVariant& variant) {
    Values operands(node_.operands().first(kFirstExtendedOperand));
    operands.push_back(module_.make(Op::String, module_.none(), {module_.text(variant.format)}));
    operands.append(variant.arguments);
    builder_.emit(node_.op, node_.type, operands);
  }

  Builder& builder_;
  Module& module_;
  const Node& node_;
  Bool always_;
  std::vector<PrintVariant> variants_;
};

}  // namespace

Value lower_debug_printf(Builder& builder, const Node& node) {
  Module& module = builder.module();
  require_operand_count(module, node, kFirstExtendedOperand + 1);
  const Operands arguments = node.operands().subspan(kFirstExtendedOperand + 1);
  const bool has_lowered_argument = std::ranges::any_of(arguments, [&](Value argument) {
    return builder.plan().flattens_address(argument->type) ||
           (argument->type->component_count != 0 && builder.plan().lowers_type(argument->type));
  });
  if (!has_lowered_argument) return nullptr;
  const Node& string = *node.operand(kFirstExtendedOperand);
  require_operand(module, node, kFirstExtendedOperand, string.op == Op::String, "an OpString");
  const std::string_view text = get_text(string.operand(0));
  const auto format = parse_format_string(text);
  if (!format) {
    cannot_lower(module, node,
                 concat("the format string '", escape_text(text),
                        "' has an invalid conversion at offset ", format.error()));
  }
  PrintfLowering(builder, node).lower(*format, arguments);
  return module.none();
}

}  // namespace spvlower
