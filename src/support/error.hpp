#pragma once

#include <stdexcept>

#include "support/attributes.hpp"
#include "support/text.hpp"

namespace spvlower {

enum class ErrorCode {
  kCannotLower,
  kNeedsSpecialization,
  kMalformedInput,
  kBadOptions,
  kInternal
};

// The one exception that the compiler throws. The C API turns it into a status.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode error_code, const std::string& message)
      : std::runtime_error(message), error_code_(error_code) {}
  ErrorCode error_code() const { return error_code_; }

 private:
  ErrorCode error_code_;
};

template <class... Arguments>
[[noreturn]] SPVLOWER_COLD void fail(ErrorCode error_code, const Arguments&... arguments) {
  throw Error(error_code, concat(arguments...));
}

template <class... Arguments>
[[noreturn]] SPVLOWER_COLD void malformed(const Arguments&... arguments) {
  fail(ErrorCode::kMalformedInput, "invalid SPIR-V: ", arguments...);
}

}  // namespace spvlower
