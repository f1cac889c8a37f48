#include "analysis/half_copies.hpp"

#include <set>

#include "ir/float_environment.hpp"
#include "ir/node_map.hpp"
#include "ir/op_table.hpp"

namespace spvlower {
namespace {

bool contains_half(const Node* value) { return (value->type->type_flags & kHasFloat16) != 0; }

bool has_half_in_operands(const Node& node) {
  return contains_half(&node) || std::ranges::any_of(node.operands(), contains_half);
}

// Workgroup memory counts, as it keeps its halves if it has an explicit layout.
bool is_external(const Module& module, const Node* pointer) {
  if (!pointer->type->is_pointer()) return true;
  const StorageClass storage = pointer->type->storage();
  if (storage == StorageClass::Workgroup)
    return module.has(Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR);
  return storage != StorageClass::Function && storage != StorageClass::Private;
}

// Whether a load from `source` and a store to `destination` cancel their conversions.
bool is_direct_copy(const Node& source, const Node& destination) {
  if (!source.type->is_pointer() || !destination.type->is_pointer()) return false;
  const StorageClass from = source.type->storage();
  const StorageClass to = destination.type->storage();
  return (has_host_layout(from) && has_host_layout(to)) ||
         (is_stage_interface(from) && is_stage_interface(to));
}

// Follows halves backward from where their bits are visible, through the instructions that preserve
// bits. Variables, parameters and return values are one location, which keeps the search linear.
class HalfCopyFinder {
 public:
  explicit HalfCopyFinder(const Module& module) : module_(module) {}

  bool find() {
    for (Value global : module_.globals) add_initializer(*global);
    for (const Function* function : module_.functions)
      function->for_each_instruction([&](Value node) { collect(*node); });
    while (!found_ && !worklist_.empty()) {
      const Sink sink = worklist_.back();
      worklist_.pop_back();
      visit(sink);
    }
    return found_;
  }

 private:
  struct Sink {
    const Node* value;
    bool is_store;  // Otherwise a bitcast, which is exact for a constant.
  };

  void add_initializer(const Node& node) {
    if (node.op == Op::Variable && node.operand_count > 1) indirect_.push_back(node.operand(1));
  }

  void collect(const Node& node) {
    add_initializer(node);
    if (node.op == Op::CopyMemory) {
      found_ |= (node.operand(0)->type->reachable_type_flags & kHasFloat16) != 0 &&
                (is_external(module_, node.operand(0)) || is_external(module_, node.operand(1))) &&
                !is_direct_copy(*node.operand(1), *node.operand(0));
      return;
    }
    if (!has_half_in_operands(node)) return;
    if (const Annotation* mode = node.find_decoration(Decoration::FPFastMathMode))
      found_ |=
          (mode->operands[0]->constant_value() & kIgnoreSpecialValues) != kIgnoreSpecialValues;
    if (node.op == Op::Bitcast) {
      worklist_.push_back({node.operand(0), false});
    } else if (node.op == Op::Store && is_external(module_, node.operand(0))) {
      const Node* value = node.operand(1);
      if (value->op != Op::Load || !is_direct_copy(*value->operand(0), *node.operand(0)))
        worklist_.push_back({value, true});
    } else if (node.op == Op::AtomicStore || node.op == Op::AtomicExchange) {
      found_ = true;
    } else if (node.op == Op::Store || node.op == Op::FunctionCall || node.op == Op::ReturnValue) {
      indirect_.insert(indirect_.end(), node.operands().begin(), node.operands().end());
    }
  }

  void visit(Sink sink) {
    const Node& value = *sink.value;
    const uint8_t mark = sink.is_store ? 2 : 1;
    if (!contains_half(&value) || value.type->is_pointer() || marks_[&value] >= mark) return;
    marks_[&value] = mark;
    const auto follow = [&](const auto& sources) {
      for (const Node* source : sources) worklist_.push_back({source, sink.is_store});
    };
    const OpInfo& info = get_op_info(value.op);
    if ((value.op == Op::Load && is_external(module_, value.operand(0))) ||
        value.op == Op::Bitcast || is_atomic(value.op)) {
      found_ = true;
    } else if (value.op == Op::Load || value.op == Op::FunctionCall ||
               value.op == Op::FunctionParameter) {
      if (indirect_mark_ < mark) follow(indirect_);
      indirect_mark_ = std::max(indirect_mark_, mark);
    } else if (value.op == Op::Constant) {
      const uint64_t magnitude = value.constant_value() & 0x7fff;
      found_ |= sink.is_store && (magnitude - 1 < 0x3ff || magnitude > 0x7c00);
    } else if (value.op == Op::SpecConstant) {
      found_ |= sink.is_store;
    } else if (!info.is_pure() || info.signature == Signature::kStructural ||
               value.op == Op::Select || value.op == Op::Transpose) {
      follow(value.operands());
    }
  }

  const Module& module_;
  std::vector<Sink> worklist_;
  std::vector<const Node*> indirect_;  // Stored to a variable, passed or returned.
  NodeMap<uint8_t> marks_;
  uint8_t indirect_mark_ = 0;
  bool found_ = false;
};

}  // namespace

bool needs_exact_half_storage(const Module& module) {
  const FloatEnvironment environment = make_float_environment(module.execution_modes);
  const FloatModes& modes = environment.get_modes(16);
  return modes.preserves_denormals || environment.has_fast_math_default ||
         (modes.fast_math_flags & kIgnoreSpecialValues) != kIgnoreSpecialValues ||
         HalfCopyFinder(module).find();
}

bool contains_half_matrix(const Type* type) {
  std::vector worklist{type};
  std::set<const Type*> visited;
  while (!worklist.empty()) {
    const Type* current = worklist.back();
    worklist.pop_back();
    if ((current->type_flags & kHasFloat16) == 0 || !visited.insert(current).second) continue;
    if (current->is_matrix()) return true;
    if (current->is_array()) worklist.push_back(current->element);
    for (uint32_t index = 0; current->is_struct() && index < current->operand_count; ++index)
      worklist.push_back(current->element_type(index));
  }
  return false;
}

}  // namespace spvlower
