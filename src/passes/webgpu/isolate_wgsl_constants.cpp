#include <cmath>
#include <unordered_map>

#include "ir/diagnostics.hpp"
#include "ir/evaluate.hpp"
#include "passes/edits.hpp"
#include "passes/passes.hpp"
#include "passes/webgpu/variable_uses.hpp"

// WGSL evaluates constant and override expressions when it creates a shader or pipeline, and fails
// on overflow, NaN, division by zero or an index out of bounds, even in code that never runs. This
// pass turns the operands that could do so into run-time values: an OpCopyObject is a `let`.
namespace spvlower {
namespace {

bool is_constant(const Node* node) {
  return node->block == nullptr && node->op != Op::Variable && node->op != Op::Function &&
         node->type->op != Op::Nop;
}

// Whether `operand` is a constant that may fail `is_safe` in some component.
bool may_violate(Value operand, FunctionRef<bool(uint64_t)> is_safe) {
  if (!is_constant(operand)) return false;
  if (!operand->has(kKnown)) return true;
  for (size_t component = 0; component < operand->type->component_count; ++component) {
    if (!is_safe(get_component_bits(operand, component))) return true;
  }
  return false;
}

bool may_reach(Value operand, uint64_t limit) {
  return may_violate(operand, [&](uint64_t value) { return value < limit; });
}

bool may_be_misordered(Op op, Value low, Value high) {
  if (!is_constant(low) || !is_constant(high)) return false;
  if (!low->has(kSplat) || !high->has(kSplat)) return true;
  const Op less = op == Op::GlslUClamp   ? Op::ULessThan
                  : op == Op::GlslSClamp ? Op::SLessThan
                                         : Op::FOrdLessThan;
  const std::array bounds{low->constant_value(), high->constant_value()};
  return evaluate(less, 1, low->type->width, bounds) != 1;
}

// The operand that WGSL checks on its own if it is constant, and that may fail the check.
Value* find_checked_operand(const Node& node) {
  Value* last = &node.operands().back();
  switch (node.op) {
    case Op::UDiv:
    case Op::UMod:
    case Op::SDiv:
    case Op::SRem:
    case Op::SMod:
      return may_violate(*last, [](uint64_t value) { return value != 0; }) ? last : nullptr;
    case Op::ShiftLeftLogical:
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic: return may_reach(*last, 32) ? last : nullptr;
    case Op::BitFieldUExtract:
    case Op::BitFieldSExtract:
    case Op::BitFieldInsert:
      return is_constant(last[-1]) &&
                     (!last[-1]->has(kKnown) ||
                      may_reach(*last, 33 - std::min<uint64_t>(last[-1]->constant_value(), 33)))
                 ? last - 1
                 : nullptr;
    case Op::GlslUClamp:
    case Op::GlslSClamp:
    case Op::GlslFClamp: return may_be_misordered(node.op, last[-1], *last) ? last : nullptr;
    case Op::GlslSmoothStep:
      return may_be_misordered(node.op, node.operand(0), node.operand(1)) ? last - 1 : nullptr;
    case Op::GlslLdexp: return may_reach(*last, 16) ? last : nullptr;
    case Op::VectorExtractDynamic: return is_constant(*last) ? last : nullptr;
    case Op::GroupNonUniformBroadcast:
    case Op::GroupNonUniformShuffle:
    case Op::GroupNonUniformShuffleXor:
    case Op::GroupNonUniformShuffleUp:
    case Op::GroupNonUniformShuffleDown: return may_reach(*last, 128) ? last : nullptr;
    default: return nullptr;
  }
}

bool only_rearranges(Op op) {
  return op == Op::CompositeConstruct || op == Op::CompositeExtract || op == Op::CompositeInsert ||
         op == Op::VectorShuffle || op == Op::CopyObject;
}

class ConstantIsolator {
 public:
  explicit ConstantIsolator(Module& module) : module_(module) {}

  void run() {
    const auto store_initializer = [&](Value variable) {
      if (variable->op == Op::Variable && variable->operand_count > 1 &&
          !has_literal(variable->operand(1))) {
        initialize_with_store(module_, *variable);
      }
    };
    std::ranges::for_each(module_.globals, store_initializer);
    for (Function* function : module_.functions) {
      std::ranges::for_each(function->variables, store_initializer);
      copies_.clear();
      code_.clear();
      function->for_each_instruction([&](Value instruction) { isolate_operands(*instruction); });
      prepend_instructions(*function, code_);
    }
  }

 private:
  // WGSL has no literal for an infinity or a NaN, and Dawn reads -0.0 as zero.
  bool has_literal(Value constant) {
    if (constant->op == Op::Constant) {
      if (!constant->type->is_float()) return true;
      const double value = float_value(constant->type->width, constant->constant_value());
      return std::isfinite(value) && !(value == 0 && std::signbit(value));
    }
    if (constant->op != Op::ConstantComposite && constant->op != Op::SpecConstantComposite)
      return true;
    if (const auto found = has_literal_.find(constant); found != has_literal_.end())
      return found->second;
    return has_literal_[constant] = std::ranges::all_of(
               constant->operands(), [&](Value one) { return has_literal(one); });
  }

  Value append(Op op, Type* type, Operands operands) {
    return append_instruction(code_, module_, op, type, operands);
  }

  Value make_copy(Value constant) {
    if (has_literal(constant)) return append(Op::CopyObject, constant->type, {constant});
    if (constant->op != Op::Constant) {
      Values elements(constant->operands());
      for (Value& element : elements) element = has_literal(element) ? element : get_copy(element);
      return append(Op::CompositeConstruct, constant->type, elements);
    }
    const bool is_half = constant->type->width == 16;
    const uint64_t bits = constant->constant_value();
    Value word = get_copy(module_.constant(module_.uint_type(), is_half ? widen_half(bits) : bits));
    Value single = append(Op::Bitcast, module_.float_type(), {word});
    return is_half ? append(Op::FConvert, constant->type, {single}) : single;
  }

  Value get_copy(Value constant) {
    if (const auto found = copies_.find(constant); found != copies_.end()) return found->second;
    return copies_[constant] = make_copy(constant);
  }

  void isolate_indexes(const Node& chain) {
    const Type* type = chain.operand(0)->type->element;
    for (Value& index : chain.operands().subspan(1)) {
      const Type* composite = std::exchange(type, type->element_type(index->constant_value()));
      const uint64_t count =
          composite->op == Op::TypeRuntimeArray ? uint64_t{1} << 31 : composite->element_count();
      if (may_reach(index, count)) index = get_copy(index);
    }
  }

  void isolate_operands(const Node& instruction) {
    if (instruction.operand_count == 0 || is_debug_info(instruction)) return;
    for (Value& operand : instruction.operands()) {
      if (is_constant(operand) && !has_literal(operand)) operand = get_copy(operand);
    }
    if (is_pointer_derivation(instruction)) return isolate_indexes(instruction);
    if (Value* operand = find_checked_operand(instruction)) *operand = get_copy(*operand);
    if (get_op_info(instruction.op).is_pure() && !only_rearranges(instruction.op) &&
        std::ranges::all_of(instruction.operands(), is_constant)) {
      instruction.operand(0) = get_copy(instruction.operand(0));
    }
  }

  Module& module_;
  std::unordered_map<Value, bool> has_literal_;
  std::unordered_map<Value, Value> copies_;  // In the current function.
  std::vector<Value> code_;
};

}  // namespace

bool isolate_wgsl_constants(Context& context) {
  if (context.plan.writes_wgsl) ConstantIsolator(context.module).run();
  return false;
}

}  // namespace spvlower
