#pragma once

#include "emulate/values.hpp"

// Conversions between values and their memory representation in words, using only available types.
namespace spvlower {

// Of a scalar of at most 32 bits; zero-extended.
Int get_scalar_bits(Builder& builder, Value scalar);
// Ignores the bits above the type's width.
Value scalar_from_bits(Int bits, Type* type);

// Any scalar, vector or address, with component 0 in the low bits of the first word.
Values to_words(Builder& builder, Value value);
Value from_words(Builder& builder, Operands words, Type* type);

// Between a value of a lowered narrow type and its 32-bit legalized type; see Op::Wrap.
Value unwrap(Builder& builder, Value narrow);
Value wrap(Builder& builder, Value legalized, Type* narrow);

// An integer of any width as a word: extended from a narrow type, or the low half of 64 bits.
Int to_word(Builder& builder, Value integer, bool is_signed);

}  // namespace spvlower
