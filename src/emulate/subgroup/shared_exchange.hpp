#pragma once

#include "emulate/subgroup/subgroup_inputs.hpp"

namespace spvlower {

// Communication within a subgroup through shared memory, for devices with only the basic category.
//
// Each invocation has one word, and a subgroup's words are consecutive in the order of its lanes.
// Vulkan does not say how lanes map to invocations or that subgroups are full, so each subgroup
// allocates its range at the start of the entry point. No sequence branches divergently.
class SharedExchange {
 public:
  // `invocation_count` bounds the workgroup size of every entry point that uses the exchange.
  SharedExchange(Module& module, SubgroupInputs& inputs, Value invocation_count);

  // The bitwise OR of `word` over the active lanes.
  Int reduce_or(Int word) const;
  Int make_ballot(Bool predicate) const;
  // The `word` of lane `source_lane`; unspecified if that lane is inactive.
  Int shuffle(Int word, Int source_lane) const;

  // At the start of an entry point, after SubgroupInputs::initialize.
  void initialize(Builder& builder) const;

 private:
  Value get_word_pointer(Int index) const;
  Int compute_word_index(Int lane) const;

  SubgroupInputs& inputs_;
  Value words_;            // Shared: one word per invocation.
  Value allocated_count_;  // Shared: the number of words that subgroups have claimed.
  Value first_index_;      // Private: the subgroup's first word.
  Value own_index_;        // Private: the invocation's word.
  Value existing_lanes_;   // Private: the ballot of the lanes that have an invocation.
};

}  // namespace spvlower
