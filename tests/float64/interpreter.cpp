#include "float64/interpreter.hpp"

#include <cmath>
#include <format>
#include <stdexcept>

#include "float64/half_format.hpp"
#include "formats/spirv/reader.hpp"
#include "ir/evaluate.hpp"
#include "ir/op_table.hpp"
#include "support/bits.hpp"

namespace spvlower::test {
namespace {

constexpr uint64_t kSingleSign = 0x80000000;
constexpr uint64_t kSingleExponent = 0x7f800000;

uint64_t flush_single(uint64_t bits) {
  return (bits & kSingleExponent) == 0 ? bits & kSingleSign : bits;
}

bool is_non_finite_single(uint64_t bits) { return (bits & kSingleExponent) == kSingleExponent; }

}  // namespace

Interpreter::Interpreter(Words words, FloatAccuracy accuracy)
    : words_(std::move(words)), module_(words_.size()), accuracy_(accuracy) {
  read_module(words_, module_);
  values_.resize(module_.node_count());
  cost_model_.emplace(module_);
  for (const Function* function : module_.functions) {
    if (function->name() == "operation") operation_ = function;
    function->for_each_instruction([&](Value node) {
      for (Value operand : node->operands()) {
        if (!operand->has(kKnown)) continue;
        for (size_t component = 0; component < operand->type->component_count; ++component)
          values_[operand->index][component] = get_component_bits(operand, component);
      }
    });
  }
  if (operation_ == nullptr) throw std::runtime_error("the kernel has no function \"operation\"");
}

std::optional<uint64_t> Interpreter::run(const Row& row) {
  size_t index = 0;
  for (const uint64_t bits : {row.a, row.b, row.c})
    values_[operation_->parameters[index++]->index] = {bits & low_mask(32), bits >> 32};
  cost_ = 0;
  const Components result = call(*operation_);
  if (!result[0] || !result[1]) return {};
  return *result[1] << 32 | *result[0];
}

Interpreter::Components Interpreter::call(const Function& function) {
  std::vector<Components> incoming;
  for (const Block* block = function.blocks[0];;) {
    for (Value node : block->body) {
      values_[node->index] = execute(*node);
      cost_ += cost_model_->get_cost(*node);
    }
    const Node& end = *block->terminator;
    if (end.op == Op::ReturnValue) return read(end.operand(0));
    const Block* next = as_block(end.operands().back());
    if (end.op == Op::BranchConditional) {
      const Component condition = read(end.operand(0))[0];
      if (!condition)
        throw std::runtime_error("undefined behaviour: OpBranchConditional on poison");
      next = as_block(end.operand(*condition != 0 ? 1 : 2));
      cost_ += cost_model_->get_cost(end);
    }
    const auto slot = static_cast<size_t>(std::ranges::find(next->predecessors, block) -
                                          next->predecessors.begin());
    incoming.clear();
    for (Value phi : next->phis) incoming.push_back(read(phi->operand(slot)));
    for (size_t index = 0; index < incoming.size(); ++index)
      values_[next->phis[index]->index] = incoming[index];
    block = next;
  }
}

Interpreter::Components Interpreter::execute(const Node& node) {
  Components result{};
  switch (node.op) {
    case Op::FunctionCall: {
      const Function& callee = *as_function(node.operand(0));
      for (size_t index = 0; index < callee.parameters.size(); ++index)
        values_[callee.parameters[index]->index] = read(node.operand(index + 1));
      return call(callee);
    }
    case Op::Bitcast:
    case Op::CopyObject: return read(node.operand(0));
    case Op::CompositeExtract: return {read(node.operand(0))[node.literal(1)]};
    case Op::GlslUnpackHalf2x16:
      for (size_t index = 0; index < 2 && read(node.operand(0))[0]; ++index) {
        const uint64_t half = *read(node.operand(0))[0] >> 16 * index & 0xffff;
        const double value =
            decode_half(accuracy_ == FloatAccuracy::kNearest ? half : flush_half_bits(half));
        if (std::isfinite(value)) result[index] = get_single_bits(static_cast<float>(value));
      }
      return result;
    case Op::CompositeConstruct:
      for (size_t index = 0; index < node.operand_count; ++index)
        result[index] = read(node.operand(index))[0];
      return result;
    default: break;
  }
  if (const ExtendedOp* extended = find_extended_op(node.op))
    return {compute_component(extended->low, node, 0), compute_component(extended->high, node, 0)};
  const Op op = node.op == Op::VectorTimesScalar ? Op::FMul : node.op;
  if (!get_op_info(op).is_componentwise())
    throw std::runtime_error(
        std::format("the interpreter does not implement {}", get_short_name(node.op)));
  for (size_t component = 0; component < node.type->component_count; ++component)
    result[component] = compute_component(op, node, component);
  return result;
}

Interpreter::Component Interpreter::compute_component(Op op, const Node& node, size_t component) {
  const auto get_operand = [&](size_t index) {
    return read(node.operand(index))[node.operand(index)->type->is_vector() ? component : 0];
  };
  if (op == Op::Select) {
    const Component condition = get_operand(0);
    return condition ? get_operand(*condition != 0 ? 1 : 2) : Component();
  }
  std::array<uint64_t, 4> storage{};
  const std::span operands = std::span(storage).first(node.operand_count);
  bool has_non_finite_operand = false;
  for (size_t index = 0; index < operands.size(); ++index) {
    const Component value = get_operand(index);
    if (!value) return {};
    const bool is_float = node.operand(index)->type->is_float();
    has_non_finite_operand |= is_float && is_non_finite_single(*value);
    operands[index] =
        is_float && accuracy_ != FloatAccuracy::kNearest ? flush_single(*value) : *value;
  }
  const unsigned operand_width = node.operand(0)->type->width;
  const unsigned width = node.type->is_struct() ? operand_width : node.type->width;
  const Component result = node.type->is_float() ? compute_float(op, node, operands)
                                                 : evaluate(op, width, operand_width, operands);
  if (!result && !get_op_info(op).is_speculatable()) {
    throw std::runtime_error(std::format("undefined behaviour: {} with operand 0 = {:#x}",
                                         get_short_name(op), operands[0]));
  }
  return has_non_finite_operand ? Component() : result;
}

Interpreter::Component Interpreter::compute_float(Op op, const Node& node,
                                                  std::span<const uint64_t> operands) {
  const auto get = [&](size_t index) -> long double { return to_single(operands[index]); };
  Component result;
  switch (op) {
    case Op::ConvertUToF: result = round_with_error(operands[0], 0); break;
    case Op::ConvertSToF: result = round_with_error(static_cast<int32_t>(operands[0]), 0); break;
    case Op::FAdd: result = round_with_error(get(0) + get(1), 0); break;
    case Op::FSub: result = round_with_error(get(0) - get(1), 0); break;
    case Op::FMul: result = round_with_error(get(0) * get(1), 0); break;
    case Op::FDiv: result = round_with_error(get(0) / get(1), 2.5); break;
    case Op::GlslInverseSqrt: result = round_with_error(1 / std::sqrt(get(0)), 2); break;
    case Op::GlslSqrt: result = round_with_error(std::sqrt(get(0)), 0); break;
    case Op::GlslFma: result = round_with_error(get(0) * get(1) + get(2), 0); break;
    case Op::GlslFract: result = round_with_error(get(0) - std::floor(get(0)), 0); break;
    case Op::GlslLdexp:
      result = round_with_error(std::ldexp(get(0), static_cast<int32_t>(operands[1])), 0);
      break;
    default: result = evaluate(op, 32, node.operand(0)->type->width, operands);
  }
  if (!result || is_non_finite_single(*result)) return {};
  const bool has_negative_operand =
      node.operand(0)->type->is_float() &&
      std::ranges::any_of(operands, [](uint64_t bits) { return (bits & kSingleSign) != 0; });
  const bool changes_sign =
      accuracy_ != FloatAccuracy::kNearest && has_negative_operand && (*result & ~kSingleSign) == 0;
  return changes_sign ? *result ^ kSingleSign : *result;
}

// The farthest float within `ulp_count` ULPs; for 0, either neighbour of the exact result.
uint64_t Interpreter::round_with_error(long double exact, double ulp_count) {
  if (accuracy_ == FloatAccuracy::kNearest || exact == 0 || !std::isfinite(exact))
    return get_single_bits(static_cast<float>(exact));
  const bool errs_upward = accuracy_ == FloatAccuracy::kEitherExtreme
                               ? random_() % 2 == 0
                               : accuracy_ == FloatAccuracy::kLargest;
  const long double error =
      std::ldexp(errs_upward ? ulp_count : -ulp_count, std::ilogb(exact) - 23);
  const long double limit = std::abs(exact) + error;
  const bool rounds_up = errs_upward == (ulp_count == 0);
  uint64_t bits = get_single_bits(static_cast<float>(limit));
  if (rounds_up && to_single(bits) < limit) ++bits;
  if (!rounds_up && to_single(bits) > limit) --bits;
  return flush_single(bits | (exact < 0 ? kSingleSign : 0));
}

}  // namespace spvlower::test
