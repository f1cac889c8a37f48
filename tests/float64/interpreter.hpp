#pragma once

#include <array>
#include <optional>
#include <random>
#include <vector>

#include "float64/cost_model.hpp"
#include "float64/operands.hpp"
#include "support/files.hpp"

namespace spvlower::test {

// Which of the results that Vulkan allows a float instruction gives. All but kNearest also flush
// subnormals and give the wrong sign to a zero that comes from a negative operand.
enum class FloatAccuracy : uint8_t { kNearest, kSmallest, kLargest, kEitherExtreme };

// Runs the function named "operation" of a lowered kernel, as the worst conforming device would. A
// float instruction with an infinity or a NaN gives poison, which propagates to every user except
// an OpSelect that does not select it.
class Interpreter {
 public:
  Interpreter(Words words, FloatAccuracy accuracy);

  // Empty if the result is poison. Throws on undefined behaviour: a branch on poison, a conversion
  // to an integer that is out of range, or an integer division by zero.
  std::optional<uint64_t> run(const Row& row);

  uint32_t get_last_cost() const { return cost_; }

 private:
  using Component = std::optional<uint64_t>;  // Empty for poison.
  using Components = std::array<Component, 4>;

  const Components& read(Value value) const { return values_[value->index]; }
  Components call(const Function& function);
  Components execute(const Node& node);
  Component compute_component(Op op, const Node& node, size_t component);
  Component compute_float(Op op, const Node& node, std::span<const uint64_t> operands);
  uint64_t round_with_error(long double exact, double ulp_count);

  Words words_;
  Module module_;
  std::optional<CostModel> cost_model_;
  const Function* operation_ = nullptr;
  FloatAccuracy accuracy_;
  std::vector<Components> values_;  // By node index.
  std::minstd_rand random_{1};
  uint32_t cost_ = 0;
};

}  // namespace spvlower::test
