#include "driver/oracles/integer_operations.hpp"

#include <algorithm>
#include <bit>

namespace spvlower::test {
namespace {

__extension__ using Signed = __int128;
__extension__ using Unsigned = unsigned __int128;

// The operands as unsigned and as signed numbers, in a type in which nothing overflows.
struct Values {
  Unsigned a, b, c;
  Signed sa, sb, sc;
  uint32_t width;
};

using Formula = Signed (*)(const Values&);
using Condition = bool (*)(const Values&);

struct Row {
  const char* code;
  Formula formula;
  Condition is_defined = [](const Values&) { return true; };
};

#define FORMULA(expression) [](const Values& v) { return static_cast<Signed>(expression); }

bool can_divide(const Values& v) { return v.b != 0; }
bool can_divide_signed(const Values& v) {
  return v.b != 0 && !(v.sb == -1 && v.a == Unsigned{1} << (v.width - 1));
}

// Shift counts and field positions come from the low bits of b and c.
uint32_t get_count(const Values& v) { return static_cast<uint32_t>(v.b % v.width); }
uint32_t get_size(const Values& v) { return static_cast<uint32_t>(v.c % (v.width + 1)); }
bool field_fits(const Values& v) { return get_count(v) + get_size(v) <= v.width; }
Unsigned get_field_mask(const Values& v) {
  return ((Unsigned{1} << get_size(v)) - 1) << get_count(v);
}

Signed extract_signed_field(const Values& v) {
  const Unsigned sign = Unsigned{1} << get_size(v) >> 1;
  return static_cast<Signed>(((v.a & get_field_mask(v)) >> get_count(v) ^ sign) - sign);
}

Unsigned reverse_bits(const Values& v) {
  Unsigned result = 0;
  for (uint32_t bit = 0; bit < v.width; ++bit) {
    result = result << 1 | (v.a >> bit & 1);
  }
  return result;
}

const Row kDivisions[] = {
    {"$r = OpUDiv %T %a %b", FORMULA(v.a / v.b), can_divide},
    {"$r = OpUMod %T %a %b", FORMULA(v.a % v.b), can_divide},
    {"$r = OpSDiv %T %a %b", FORMULA(v.sa / v.sb), can_divide_signed},
    {"$r = OpSRem %T %a %b", FORMULA(v.sa % v.sb), can_divide_signed},
    {"$r = OpSMod %T %a %b", FORMULA((v.sa % v.sb + v.sb) % v.sb), can_divide_signed},
};

const Row kArithmetic[] = {
    {"$r = OpIAdd %T %a %b", FORMULA(v.a + v.b)},
    {"$r = OpISub %T %a %b", FORMULA(v.a - v.b)},
    {"$r = OpIMul %T %a %b", FORMULA(v.a * v.b)},
    {"$r = OpSNegate %T %a", FORMULA(-v.a)},
    {"$r = OpNot %T %a", FORMULA(~v.a)},
    {"$r = OpBitwiseAnd %T %a %b", FORMULA(v.a & v.b)},
    {"$r = OpBitwiseOr %T %a %b", FORMULA(v.a | v.b)},
    {"$r = OpBitwiseXor %T %a %b", FORMULA(v.a ^ v.b)},
    {"$r = OpExtInst %T %glsl SAbs %a", FORMULA(v.sa < 0 ? -v.sa : v.sa)},
    {"$r = OpExtInst %T %glsl SSign %a", FORMULA((v.sa > 0) - (v.sa < 0))},
    {"$r = OpExtInst %T %glsl UMin %a %b", FORMULA(std::min(v.a, v.b))},
    {"$r = OpExtInst %T %glsl UMax %a %b", FORMULA(std::max(v.a, v.b))},
    {"$r = OpExtInst %T %glsl SMin %a %b", FORMULA(std::min(v.sa, v.sb))},
    {"$r = OpExtInst %T %glsl SMax %a %b", FORMULA(std::max(v.sa, v.sb))},
    {"$r = OpExtInst %T %glsl UClamp %a %b %c", FORMULA(std::clamp(v.a, v.b, v.c)),
     [](const Values& v) { return v.b <= v.c; }},
    {"$r = OpExtInst %T %glsl SClamp %a %b %c", FORMULA(std::clamp(v.sa, v.sb, v.sc)),
     [](const Values& v) { return v.sb <= v.sc; }},
    {"$p = OpSLessThan %u1 %c %b; $r = OpSelect %T $p %a %b", FORMULA(v.sc < v.sb ? v.a : v.b)},
    {"$p = OpIAddCarry %T_pair %a %b; $r = OpCompositeExtract %T $p 0", FORMULA(v.a + v.b)},
    {"$p = OpIAddCarry %T_pair %a %b; $r = OpCompositeExtract %T $p 1",
     FORMULA((v.a + v.b) >> v.width)},
    {"$p = OpISubBorrow %T_pair %a %b; $r = OpCompositeExtract %T $p 0", FORMULA(v.a - v.b)},
    {"$p = OpISubBorrow %T_pair %a %b; $r = OpCompositeExtract %T $p 1", FORMULA(v.a < v.b)},
    {"$p = OpUMulExtended %T_pair %a %b; $r = OpCompositeExtract %T $p 0", FORMULA(v.a * v.b)},
    {"$p = OpUMulExtended %T_pair %a %b; $r = OpCompositeExtract %T $p 1",
     FORMULA(v.a * v.b >> v.width)},
    {"$p = OpSMulExtended %T_pair %a %b; $r = OpCompositeExtract %T $p 1",
     FORMULA(v.sa * v.sb >> v.width)},
    {"$x = OpCompositeConstruct %T_vector %a %b; $y = OpCompositeConstruct %T_vector %c %a;"
     "$p = OpIMul %T_vector $x $y; $q = OpISub %T_vector $p $x; $r = OpCompositeExtract %T $q 1",
     FORMULA(v.b * v.a - v.b)},
    {"$r = OpBitReverse %T %a", FORMULA(reverse_bits(v))},
    {"$r = OpBitCount %T %a", FORMULA(std::popcount(static_cast<uint64_t>(v.a)))},
};

// These may use $count and $size.
const Row kShiftsAndFields[] = {
    {"$r = OpShiftLeftLogical %T %a $count", FORMULA(v.a << get_count(v))},
    {"$r = OpShiftRightLogical %T %a $count", FORMULA(v.a >> get_count(v))},
    {"$r = OpShiftRightArithmetic %T %a $count", FORMULA(v.sa >> get_count(v))},
    {"$n = OpUConvert %u32 $count; $r = OpShiftRightArithmetic %T %a $n",
     FORMULA(v.sa >> get_count(v))},
    {"$r = OpBitFieldUExtract %T %a $count $size",
     FORMULA((v.a & get_field_mask(v)) >> get_count(v)), field_fits},
    {"$r = OpBitFieldSExtract %T %a $count $size", extract_signed_field, field_fits},
    {"$r = OpBitFieldInsert %T %a %c $count $size",
     FORMULA((v.a & ~get_field_mask(v)) | (v.c << get_count(v) & get_field_mask(v))), field_fits},
};

const Row kComparisons[] = {
    {"$r = OpIEqual %R %a %b", FORMULA(v.a == v.b)},
    {"$r = OpINotEqual %R %a %b", FORMULA(v.a != v.b)},
    {"$r = OpULessThan %R %a %b", FORMULA(v.a < v.b)},
    {"$r = OpULessThanEqual %R %a %b", FORMULA(v.a <= v.b)},
    {"$r = OpUGreaterThan %R %a %b", FORMULA(v.a > v.b)},
    {"$r = OpUGreaterThanEqual %R %a %b", FORMULA(v.a >= v.b)},
    {"$r = OpSLessThan %R %a %b", FORMULA(v.sa < v.sb)},
    {"$r = OpSLessThanEqual %R %a %b", FORMULA(v.sa <= v.sb)},
    {"$r = OpSGreaterThan %R %a %b", FORMULA(v.sa > v.sb)},
    {"$r = OpSGreaterThanEqual %R %a %b", FORMULA(v.sa >= v.sb)},
};

const Row kConversions[] = {
    {"$r = OpUConvert %R %a", FORMULA(v.a)},
    {"$r = OpSConvert %R %a", FORMULA(v.sa)},
};

void append(std::vector<Operation>& operations, std::span<const Row> rows, Scalar type,
            Scalar result, const std::string& prologue = "") {
  for (const Row& row : rows) {
    const auto oracle = [row, type](uint64_t a, uint64_t b, uint64_t c) {
      const Values values = {
          a, b, c, type.sign_extend(a), type.sign_extend(b), type.sign_extend(c), type.width};
      return row.is_defined(values) ? Answer(row.formula(values)) : std::nullopt;
    };
    operations.push_back({prologue + row.code, result, oracle});
  }
}

}  // namespace

std::vector<Operation> make_divisions(Scalar type) {
  std::vector<Operation> operations;
  append(operations, kDivisions, type, type);
  return operations;
}

std::vector<Operation> make_integer_operations(Scalar type) {
  std::vector<Operation> operations = make_divisions(type);
  append(operations, kArithmetic, type, type);
  append(operations, kComparisons, type, kBool);
  append(operations, kShiftsAndFields, type, type,
         "$count = OpBitwiseAnd %T %b #T:" + std::to_string(type.width - 1) +
             " ; $size = OpUMod %T %c #T:" + std::to_string(type.width + 1) + " ; ");
  for (const uint32_t width : {8, 16, 32, 64}) {
    if (width != type.width) {
      append(operations, kConversions, type, {width});
    }
  }
  return operations;
}

}  // namespace spvlower::test
