#include "passes/legalize/version_composites.hpp"

#include <map>

#include "ir/diagnostics.hpp"

namespace spvlower {
namespace {

// Appends instructions without a Builder, whose rules could form the same instructions again.
class CompositeSplitter {
 public:
  CompositeSplitter(Module& module, Block& block) : module_(module), block_(block) {}

  // An instruction on aggregates becomes the construction of its result.
  Value append_instruction(Node& instruction) {
    location_ = instruction.location;
    if (!needs_spirv_1_4_composites(instruction)) return block_.body.push_back(&instruction);
    if (instruction.type->is_vector()) {
      instruction.operand(0) = get_splat(instruction.operand(0), instruction.type->component_count);
      return block_.body.push_back(&instruction);
    }
    require_constructible(instruction);
    Values elements;
    for (uint32_t index = 0; index < instruction.type->element_count(); ++index)
      elements.push_back(compute_element(instruction, index));
    instruction.op = Op::CompositeConstruct;
    module_.set_operands(instruction, elements);
    return block_.body.push_back(&instruction);
  }

 private:
  void require_constructible(const Node& instruction) const {
    const Type& type = *instruction.type;
    constexpr std::string_view kReason = "before SPIR-V 1.4 it is split by element, but ";
    if (type.element_count() == 0 && !type.is_struct()) {
      cannot_lower(module_, instruction,
                   concat(kReason,
                          "an array length is a specialization constant; set it with "
                          "--spec or --spec-defaults"),
                   ErrorCode::kNeedsSpecialization);
    }
    if (type.leaf_count > kMaxSplitLeaves) {
      cannot_lower(
          module_, instruction,
          concat(kReason, "it has ", type.leaf_count, " scalars; the limit is ", kMaxSplitLeaves));
    }
  }

  Value compute_element(const Node& instruction, uint32_t index) {
    Type* type = instruction.type->element_type(index);
    if (instruction.op == Op::CopyLogical) {
      Value source = extract_element(instruction.operand(0), index);
      return source->type == type ? source : emit(Op::CopyLogical, type, {source});
    }
    Value if_true = extract_element(instruction.operand(1), index);
    Value if_false = extract_element(instruction.operand(2), index);
    return if_true == if_false
               ? if_true
               : emit(Op::Select, type, {instruction.operand(0), if_true, if_false});
  }

  Value emit(Op op, Type* type, Operands operands) {
    Value instruction = module_.make(op, type, operands);
    instruction->block = &block_;
    instruction->location = location_;
    return append_instruction(*instruction);
  }

  Value get_splat(Value condition, uint32_t component_count) {
    Value& splat = splats_[{condition->index, component_count}];
    if (splat == nullptr) {
      splat = emit(Op::CompositeConstruct, module_.bool_type(component_count),
                   Values(component_count, condition));
    }
    return splat;
  }

  Value extract_element(Value aggregate, uint32_t index) {
    if (aggregate->op == Op::CompositeConstruct || aggregate->op == Op::ConstantComposite)
      return aggregate->operand(index);
    return emit(Op::CompositeExtract, aggregate->type->element_type(index),
                {aggregate, module_.literal(index)});
  }

  Module& module_;
  Block& block_;
  uint32_t location_ = 0;
  std::map<std::pair<uint32_t, uint32_t>, Value> splats_;  // By condition and component count.
};

}  // namespace

bool split_composite_instructions(Module& module, Block& block) {
  const Values body(block.body);
  block.body.clear();
  CompositeSplitter splitter(module, block);
  bool has_aggregates = false;
  for (Value instruction : body) {
    has_aggregates |= needs_spirv_1_4_composites(*instruction) && !instruction->type->is_vector();
    splitter.append_instruction(*instruction);
  }
  return has_aggregates;
}

}  // namespace spvlower
