#include "fuzz/generator/expressions.hpp"

#include <cmath>
#include <format>

namespace spvlower::test {
namespace {

// In a pattern: T the type, X a value of it, Y a scalar value of it, K a constant, N a shift
// count, M the greatest signed value, B a boolean, and V a boolean for each component.
constexpr const char* kAnyType[] = {"min($X, $X)", "max($X, $Y)", "($B ? $X : $X)",
                                    "mix($X, $X, $V)"};

constexpr const char* kIntegers[] = {"($X + $X)",
                                     "($X - $X)",
                                     "($X * $X)",
                                     "($X * $Y)",
                                     "($X & $X)",
                                     "($X | $X)",
                                     "($X ^ $X)",
                                     "($X + $K)",
                                     "($X * $K)",
                                     "($X & $K)",
                                     "(-$X)",
                                     "(~$X)",
                                     "($X << $N)",
                                     "($X >> $N)",
                                     "($X >> $N)",
                                     "($X / (($X | $T(1)) << 1))",
                                     "($X / (($K | $T(1)) << 1))",
                                     "(($X & $M) % (($X & $M) | $T(1)))",
                                     "(($X & $M) / (($K & $M) | $T(1)))",
                                     "clamp($X, $T(3), $T(100))",
                                     "$T($V)"};

constexpr const char* kUnsigned[] = {"($X / max($X, $T(1)))", "($X % ($K | $T(1)))",
                                     "($X % ($X | $T(1)))"};
constexpr const char* kSigned[] = {"abs($X)", "sign($X)"};

constexpr const char* kFloats[] = {"(-$X)",
                                   "abs($X)",
                                   "sign($X)",
                                   "normalize_range(floor($X))",
                                   "normalize_range(ceil($X))",
                                   "normalize_range(trunc($X))",
                                   "normalize_range(roundEven($X))",
                                   "normalize_range(fract(abs($X)))",
                                   "normalize_range(step($X, $X))",
                                   "clamp($X, $T(-2.5), $T(7))"};

constexpr const char* kRounded[] = {"$X + $X",      "$X - $X", "$X * $X",      "$X * $Y",
                                    "$X * $K",      "$X + $K", "$X * $X + $X", "($X - $X) * $X",
                                    "$X + $X - $X", "$X / $X", "$X / $K",      "sqrt(abs($X))"};

// Only for doubles are division and square root exact on both sides.
constexpr size_t kDoubleOnlyPatternCount = 3;
// The first patterns round once, so fusion and reassociation cannot change them.
constexpr size_t kSingleOperationPatternCount = 6;

// normalize_range bounds the magnitude of a float by 2^-limit and 2^limit.
int get_exponent_limit(NumericType type) {
  return type.width == 16 ? 4 : type.width == 32 ? 24 : 60;
}

}  // namespace

std::string ExpressionGenerator::generate_declarations() const {
  std::string text;
  for (const NumericType scalar : types_.scalars()) {
    if (!scalar.is_float()) {
      continue;
    }
    const double limit = std::ldexp(1.0, get_exponent_limit(scalar));
    text += std::format(
        "{0} normalize_range({0} x) {{ return mix({0}(1.5), x, "
        "all(bvec2(abs(x) >= {0}({1:e}lf), abs(x) <= {0}({2:e}lf)))); }}\n",
        scalar.name(), 1 / limit, limit);
    std::string components = "normalize_range(x.x)";
    for (uint32_t count = 2; count <= 4; ++count) {
      components += std::format(", normalize_range(x[{}])", count - 1);
      text += std::format("{0} normalize_range({0} x) {{ return {0}({1}); }}\n",
                          scalar.with_component_count(count).name(), components);
    }
  }
  return text;
}

std::string ExpressionGenerator::expand_pattern(std::string_view pattern, NumericType type,
                                                int depth) {
  std::string text;
  for (size_t index = 0; index < pattern.size(); ++index) {
    if (pattern[index] != '$') {
      text += pattern[index];
      continue;
    }
    switch (pattern[++index]) {
      case 'T': text += type.name(); break;
      case 'X': text += generate_value(type, depth); break;
      case 'Y': text += generate_value(type.with_component_count(1), depth); break;
      case 'K': text += generate_constant(type); break;
      case 'B': text += generate_condition(depth); break;
      case 'V': text += generate_comparison(type.component_count, depth); break;
      case 'M':
        text += std::format("{}({:#x}ul)", type.name(), ~uint64_t{0} >> (65 - type.width));
        break;
      default:
        text += random_.one_in(2)
                    ? std::to_string(random_.below(type.width))
                    : std::format("({} & {}u)", generate_value({}, depth), type.width - 1);
    }
  }
  return text;
}

std::string ExpressionGenerator::generate_constant(NumericType type) {
  if (type.component_count > 1 && random_.one_in(2)) {
    const std::string first = generate_constant(type.with_component_count(1));
    return std::format("{}({}, {})", type.name(), first,
                       generate_constant(type.with_component_count(type.component_count - 1)));
  }
  if (!type.is_float()) {
    return std::format("{}({:#x}ul)", type.name(), random_.hard_integer(type.width));
  }
  const double magnitude = random_.pick({1.0, 2.0, 0.5, 3.0, 0.1, 10.0, 1.0 / 3});
  return std::format("{}({:.17e}lf)", type.name(), random_.one_in(3) ? -magnitude : magnitude);
}

std::string ExpressionGenerator::generate_comparison(uint32_t component_count, int depth) {
  const NumericType type = types_.generate_numeric_type().with_component_count(component_count);
  const char* pattern =
      component_count == 1
          ? random_.pick(
                {"($X < $X)", "($X <= $X)", "($X > $K)", "($X >= $X)", "($X == $X)", "($X != $K)"})
          : random_.pick({"lessThan($X, $X)", "greaterThanEqual($X, $K)", "notEqual($X, $X)"});
  return expand_pattern(pattern, type, depth);
}

std::string ExpressionGenerator::generate_condition(int depth) {
  switch (depth > 0 ? random_.below(8) : 8) {
    case 0: return expand_pattern("($B && $B)", {}, depth - 1);
    case 1: return expand_pattern("(!$B || $B)", {}, depth - 1);
    case 2: return "any(" + generate_comparison(random_.between(2, 4), depth - 1) + ")";
    default: return generate_comparison(1, depth - 1);
  }
}

std::string ExpressionGenerator::convert_value(const std::string& text, NumericType from,
                                               NumericType to) {
  std::string swizzled = text;
  if (from.component_count == 1 && to.component_count > 1) {
    swizzled = std::format("{}({})", from.with_component_count(to.component_count).name(), text);
  } else if (from.component_count != to.component_count ||
             (from.component_count > 1 && random_.one_in(4))) {
    swizzled += '.';
    for (uint32_t component = 0; component < to.component_count; ++component) {
      swizzled += "xyzw"[random_.below(from.component_count)];
    }
  }
  from.component_count = to.component_count;
  if (from == to) {
    return swizzled;
  }
  if (to.is_float()) {
    // lavapipe rounds twice from double to half, so that is asked for explicitly.
    const bool is_two_steps = from.is_float() && from.width == 64 && to.width == 16;
    return std::format("normalize_range({}({}))", to.name(),
                       is_two_steps
                           ? convert_value(swizzled, from, {Kind::kFloat, 32, to.component_count})
                           : swizzled);
  }
  if (from.is_float()) {
    const double limit =
        std::ldexp(1.0, std::min(static_cast<int>(to.width) - 2, get_exponent_limit(from)));
    swizzled = std::format("clamp({1}, {0}({2:e}lf), {0}({3:e}lf))", from.name(), swizzled,
                           to.kind == Kind::kSigned ? -limit : 0.0, limit);
  }
  return std::format("{}({})", to.name(), swizzled);
}

Lvalue ExpressionGenerator::select_element(Lvalue lvalue, bool may_be_aggregate, int depth) {
  while (true) {
    const Type& type = *lvalue.type;
    const bool is_numeric = type.category == Type::Category::kNumeric;
    if (is_numeric ? type.numeric.component_count == 1 || !random_.one_in(3)
                   : may_be_aggregate && random_.one_in(3)) {
      return lvalue;
    }
    const size_t count = is_numeric ? type.numeric.component_count : type.elements.size();
    const uint32_t index = random_.below(count);
    if (type.category == Type::Category::kStruct) {
      lvalue.text += std::format(".m{}", index);
    } else if (depth > 0 && random_.one_in(2)) {
      lvalue.text += std::format("[{} % {}u]", generate_value({}, depth - 1), count);
    } else {
      lvalue.text += std::format("[{}]", index);
    }
    lvalue.type =
        is_numeric ? make_type(type.numeric.with_component_count(1)) : type.elements[index];
  }
}

std::string ExpressionGenerator::generate_leaf(NumericType type, int depth) {
  if (random_.one_in(10)) {
    return has_specialization_constant && !type.is_float() && random_.one_in(2)
               ? type.name() + "(kSpecialized)"
               : generate_constant(type);
  }
  if (random_.one_in(4)) {
    const Lvalue element = select_element(random_.pick(memory), false, depth + 1);
    const NumericType from = element.type->numeric;
    return convert_value(from.is_float() ? "normalize_range(" + element.text + ")" : element.text,
                         from, type);
  }
  // Prefers a variable that needs no conversion.
  Lvalue variable = random_.pick(variables);
  for (int attempt = 0;
       attempt < 6 && variable.type->numeric.with_component_count(type.component_count) != type;
       ++attempt) {
    variable = random_.pick(variables);
  }
  return convert_value(variable.text, variable.type->numeric, type);
}

// The bits of another type as an integer; "" if there is no such cast.
std::string ExpressionGenerator::generate_bitcast(NumericType type, int depth) {
  const NumericType other = random_.pick(types_.scalars());
  const uint32_t bits = type.width * type.component_count;
  const NumericType from = other.with_component_count(bits / other.width);
  std::string function;
  if (other.is_float() && other.width == type.width) {
    function = type.width == 16   ? "float16BitsToUint16"
               : type.width == 32 ? "floatBitsToUint"
                                  : "doubleBitsToUint64";
  } else if (other.kind == type.kind && type.component_count == 1 && from.component_count >= 2 &&
             from.component_count <= 4) {
    function = std::format("pack{}", bits);
  } else if (other.kind == type.kind && type.component_count > 1 && bits == other.width) {
    function = std::format("unpack{}", type.width);
  } else {
    return "";
  }
  return std::format("{}({}({}))", type.name(), function, generate_value(from, depth));
}

std::string ExpressionGenerator::generate_value(NumericType type, int depth) {
  if (depth <= 0 || random_.one_in(6)) {
    return generate_leaf(type, depth);
  }
  const uint32_t choice = random_.below(12);
  if (choice < 2) {
    const NumericType from = types_.generate_numeric_type();
    return convert_value(generate_value(from, depth - 1), from, type);
  }
  if (choice < 4) {
    return expand_pattern(random_.pick(kAnyType), type, depth - 1);
  }
  if (type.is_float()) {
    std::string_view pattern = random_.pick(kFloats);
    // lavapipe gets these two wrong for doubles, so it is no reference for them.
    while (type.width == 64 && (pattern.contains("roundEven") || pattern.contains("trunc"))) {
      pattern = random_.pick(kFloats);
    }
    return expand_pattern(pattern, type, depth - 1);
  }
  if (std::string cast = choice < 7 ? generate_bitcast(type, depth - 1) : ""; !cast.empty()) {
    return cast;
  }
  return expand_pattern(choice < 11                  ? random_.pick(kIntegers)
                        : type.kind == Kind::kSigned ? random_.pick(kSigned)
                                                     : random_.pick(kUnsigned),
                        type, depth - 1);
}

std::string ExpressionGenerator::generate_rounded_arithmetic(NumericType type) {
  size_t count = std::size(kRounded) - (type.width == 64 ? 0 : kDoubleOnlyPatternCount);
  if (type.width == 32 && !is_precise_honored) count = kSingleOperationPatternCount;
  return expand_pattern(kRounded[random_.below(count)], type, 1);
}

}  // namespace spvlower::test
