#pragma once

#include "rewrite/builder.hpp"

// Halves in memory, where their arithmetic is lowered and 16-bit storage is kept. OpFConvert is the
// cheapest way between such memory and floats, but it may flush a subnormal or quiet a NaN. That is
// allowed on the way to or from arithmetic, and not for a copy.
namespace spvlower {

// Between floats and what memory holds: halves, or 16-bit integers with their bits.
Value convert_loaded_half(Builder& builder, Value loaded, Type* float_type);
Value convert_half_for_store(Builder& builder, Value value, Type* memory_type);

}  // namespace spvlower
