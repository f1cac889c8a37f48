#include "passes/interface/stage_rewriter.hpp"

#include "ir/diagnostics.hpp"
#include "passes/edits.hpp"

namespace spvlower {
namespace {

// The index of the pointer operand of a load, a store or an interpolation; -1 for other
// instructions.
int find_accessed_operand(const Node& instruction) {
  switch (instruction.op) {
    case Op::Load:
    case Op::Store:
    case Op::GlslInterpolateAtCentroid:
    case Op::GlslInterpolateAtSample:
    case Op::GlslInterpolateAtOffset: return 0;
    case Op::ExtInst:
      return get_text(instruction.operand(0)->operand(0)) ==
                     "SPV_AMD_shader_explicit_vertex_parameter"
                 ? 2
                 : -1;
    default: return -1;
  }
}

}  // namespace

void StageRewriter::add_replacement(const Node& old, StageVariable variable,
                                    Operands new_variables) {
  pointer_by_node_[&old] =
      &pointers_.emplace_back(StagePointer{&variables_.emplace_back(std::move(variable)), {}});
  range_by_variable_[&old] = {new_variables_.size(), new_variables.size()};
  new_variables_.append_range(new_variables);
}

void StageRewriter::rewrite_module(TypeFlags types) {
  if (variables_.empty()) return;
  for (Function* function : module_.functions) {
    if ((function->reachable_type_flags & types) == 0) continue;
    Builder builder(context_, *function);
    rebuild(builder, *this);
  }
  remove_from_debug_info(module_, [&](Value node) { return is_tracked(node); });
  module_.globals = expand_variables(module_.globals);
  for (Value entry_point : module_.entry_points)
    module_.set_operands(*entry_point, expand_variables(entry_point->operands()));
  module_.follow_replacements();
}

Value StageRewriter::rewrite(Node& node) {
  const Operands operands = node.operands();
  const auto tracked =
      std::ranges::find_if(operands, [&](Value operand) { return is_tracked(operand); });
  if (tracked == operands.end()) return nullptr;
  if (is_debug_info(node)) return module_.none();
  const StagePointer& pointer = *pointer_by_node_.get(*tracked);
  const auto index = tracked - operands.begin();
  if (index == find_accessed_operand(node))
    return emit_stage_access(*builder_, node, static_cast<size_t>(index), pointer);
  if (node.op != Op::AccessChain && node.op != Op::InBoundsAccessChain &&
      node.op != Op::CopyObject) {
    reject_pointer_use(node);
  }
  StagePointer& derived = pointers_.emplace_back(pointer);
  for (Value operand : operands.subspan(1)) derived.indices.push_back(resolve_replacement(operand));
  pointer_by_node_[&node] = &derived;
  return module_.none();
}

void StageRewriter::leave(Block& block) {
  for (Value operand : block.terminator->operands()) {
    if (is_tracked(operand)) reject_pointer_use(*block.terminator);
  }
  for (const auto& [successor, slot] : block.successors) {
    for (Value phi : successor->phis) {
      if (is_tracked(phi->operand(slot))) reject_pointer_use(*phi);
    }
  }
}

void StageRewriter::reject_pointer_use(const Node& user) const {
  cannot_lower(module_, user,
               "an operand points into a stage variable that is replaced; only access "
               "chains, loads, stores and interpolation can use such a pointer");
}

std::vector<Value> StageRewriter::expand_variables(Operands nodes) const {
  std::vector<Value> expanded;
  for (Value node : nodes) {
    const auto [first, count] = range_by_variable_.get(node);
    if (!is_tracked(node)) expanded.push_back(node);
    expanded.append_range(std::span(new_variables_).subspan(first, count));
  }
  return expanded;
}

}  // namespace spvlower
