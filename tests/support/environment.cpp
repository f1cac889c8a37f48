#include "support/environment.hpp"

#include <cstdlib>
#include <utility>

namespace spvlower::test {

ScopedEnvironmentVariable::ScopedEnvironmentVariable(std::string name, const std::string& value)
    : name_(std::move(name)) {
  if (const char* previous_value = std::getenv(name_.c_str())) previous_value_ = previous_value;
  setenv(name_.c_str(), value.c_str(), 1);
}

ScopedEnvironmentVariable::~ScopedEnvironmentVariable() {
  if (previous_value_) {
    setenv(name_.c_str(), previous_value_->c_str(), 1);
  } else {
    unsetenv(name_.c_str());
  }
}

}  // namespace spvlower::test
