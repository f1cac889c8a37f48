#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "ir/type.hpp"

namespace spvlower {

// The caller's value for the specialization constant whose SpecId is `id`.
struct SpecValue {
  uint32_t id;
  std::optional<std::string_view> text;
  std::span<const std::byte> bytes;  // Used if there is no text.
};

// The bits of `value` as a scalar of `type`. Fails with kBadOptions if it is not one.
uint64_t decode_spec_value(const SpecValue& value, const Type& type);

}  // namespace spvlower
