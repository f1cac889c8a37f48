#pragma once

#include "emulate/values.hpp"

// Arithmetic on ballots: vectors of four words with one bit for each lane of a subgroup.
namespace spvlower {

// The lanes below `lane`, which is a word of at most 128.
Int make_lanes_below(Int lane);
Int make_single_lane(Int lane);

Int count_lanes(Int ballot);
Bool has_lane(Int ballot, Int lane);
Bool has_any_lane(Int ballot);

// All ones for an empty ballot.
Int find_lowest_lane(Int ballot);
Int find_highest_lane(Int ballot);

}  // namespace spvlower
