// Finds and corrects the OpArrayLength instructions of a module.
//
// The driver computes a length from the rounded range of a descriptor, so the result can include
// elements that end in the padding. A corrected module subtracts their number.
#pragma once

#include <optional>
#include <vector>

#include "layer/code.hpp"

namespace spvlower::layer {

struct RuntimeArray {
  // The number of elements that are in the rounded range and not in the first `range` bytes.
  uint32_t count_excess_elements(uint64_t range) const;
  uint32_t get_max_excess_count() const;

  auto operator<=>(const RuntimeArray&) const = default;

  uint32_t set = 0;
  uint32_t binding = 0;
  std::optional<uint32_t> descriptor_index;  // Empty if the index is not a constant.
  uint32_t offset = 0;
  uint32_t stride = 0;
};

struct LengthCorrection {
  auto operator<=>(const LengthCorrection&) const = default;

  RuntimeArray array;
  uint32_t descriptor_index = 0;
  uint32_t excess_count = 0;
};

using LengthCorrections = std::vector<LengthCorrection>;

struct IntegerType {
  uint32_t id = 0;
  uint32_t width = 0;
};

struct LengthQuery {
  size_t word_index = 0;              // Of the instruction.
  std::optional<RuntimeArray> array;  // Empty if its descriptor or layout cannot be determined.
  bool can_end_inside_word = true;
  IntegerType result_type;
  uint32_t index_id = 0;  // The descriptor index, if it is not a constant.
  IntegerType index_type;
};

struct LengthQueries {
  std::vector<LengthQuery> queries;
  size_t first_function_index = 0;  // In words.
  uint32_t bool_type_id = 0;        // 0 if the module declares none.
};

LengthQueries find_length_queries(Code code);

std::vector<uint32_t> apply_length_corrections(Code code, const LengthCorrections& corrections);

}  // namespace spvlower::layer
