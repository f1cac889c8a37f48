#include "passes/specialize/spec_value.hpp"

#include <cctype>
#include <charconv>
#include <cstring>

#include "ir/module.hpp"
#include "support/error.hpp"

namespace spvlower {
namespace {

template <class Number, class... Format>
std::optional<Number> parse_number(std::string_view text, Format... format) {
  Number number{};
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, format...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

std::optional<uint64_t> parse_scalar(std::string text, const Type& type) {
  for (char& character : text)
    character = static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
  if (type.is_bool()) {
    if (text == "true" || text == "1") return 1;
    return text == "false" || text == "0" ? std::optional<uint64_t>(0) : std::nullopt;
  }
  const bool is_negative = text.starts_with('-');
  std::string_view digits =
      std::string_view(text).substr(is_negative || text.starts_with('+') ? 1 : 0);
  const bool is_hex = digits.starts_with("0x");
  if (is_hex) digits.remove_prefix(2);
  if (digits.starts_with('-')) return {};
  if (type.is_float()) {
    const auto format = is_hex ? std::chars_format::hex : std::chars_format::general;
    const std::optional<double> magnitude =
        type.width == 32 ? std::optional<double>(parse_number<float>(digits, format))
                         : parse_number<double>(digits, format);
    // A hexadecimal float has an exponent; without one it may have been meant as a bit pattern.
    if (!magnitude || (is_hex && !digits.contains('p'))) return {};
    return float_bits(type.width, is_negative ? -*magnitude : *magnitude);
  }
  const std::optional<uint64_t> magnitude = parse_number<uint64_t>(digits, is_hex ? 16 : 10);
  const uint64_t max_signed = type.mask() / 2;
  const uint64_t limit = is_negative ? (type.is_signed ? max_signed + 1 : 0)
                                     : (type.is_signed && !is_hex ? max_signed : type.mask());
  if (!magnitude || *magnitude > limit) return {};
  return is_negative ? 0 - *magnitude : *magnitude;
}

}  // namespace

uint64_t decode_spec_value(const SpecValue& value, const Type& type) {
  const char* kind = type.is_float()  ? "float"
                     : type.is_signed ? "signed integer"
                                      : "unsigned integer";
  const std::string type_name =
      type.is_bool() ? "bool" : concat(unsigned{type.width}, "-bit ", kind);
  if (value.text) {
    if (const std::optional<uint64_t> bits = parse_scalar(std::string(*value.text), type))
      return *bits;
    fail(ErrorCode::kBadOptions, "'", escape_text(*value.text),
         "' is not a value of specialization constant ", value.id, "; expected a value of type ",
         type_name);
  }
  const size_t expected_size = type.is_bool() ? 4U : type.width / 8U;
  if (value.bytes.size() != expected_size) {
    fail(ErrorCode::kBadOptions, "the value of specialization constant ", value.id, " has ",
         value.bytes.size(), " bytes; expected ", expected_size, " for type ", type_name);
  }
  uint64_t bits = 0;
  std::memcpy(&bits, value.bytes.data(), value.bytes.size());
  return type.is_bool() ? uint64_t{bits != 0} : bits;
}

}  // namespace spvlower
