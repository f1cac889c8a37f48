#pragma once

// The first two keep a rare path out of a function that is worth inlining; a cold one is made small
// too. The third is for the few functions that run for every operand.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define SPVLOWER_OUT_OF_LINE __attribute__((noinline))
#define SPVLOWER_COLD __attribute__((cold, noinline))
#define SPVLOWER_INLINE __attribute__((always_inline)) inline
#else
#define SPVLOWER_OUT_OF_LINE
#define SPVLOWER_COLD
#define SPVLOWER_INLINE inline
#endif
