#include "passes/webgpu/variable_uses.hpp"

#include "analysis/call_graph.hpp"
#include "ir/entry_point.hpp"

namespace spvlower {
namespace {

uint8_t get_stage(const Node& entry_point) {
  const ExecutionModel model = get_execution_model(entry_point);
  if (model == ExecutionModel::Vertex) return kVertexStage;
  return model == ExecutionModel::Fragment ? kFragmentStage : kComputeStage;
}

bool compares_depth(Op op) {
  return op == Op::ImageSampleDrefImplicitLod || op == Op::ImageSampleDrefExplicitLod ||
         op == Op::ImageSampleProjDrefImplicitLod || op == Op::ImageSampleProjDrefExplicitLod ||
         op == Op::ImageDrefGather;
}

bool points_to_vector_component(const Node* pointer) {
  while (is_pointer_derivation(*pointer) && pointer->operand_count == 1)
    pointer = pointer->operand(0);
  if (!is_pointer_derivation(*pointer)) return false;
  const Type* parent = pointer->operand(0)->type->element;
  for (size_t index = 1; index + 1 < pointer->operand_count; ++index) {
    parent =
        parent->element_type(parent->is_struct() ? pointer->operand(index)->constant_value() : 0);
  }
  return parent->is_vector();
}

bool is_filterable(const Type& image) {
  constexpr size_t kDepthOperand = 2;
  return image.operand_type(0)->is_float() && image.literal(kDepthOperand) != 1;
}

}  // namespace

// Entry 0 stays unused, and entry 1 takes what is recorded of other pointers.
VariableUses::VariableUses(const Module& module) : indexes_(module.node_count()), uses_(2) {
  for (const Node* global : module.globals) {
    if (global->op != Op::Variable) continue;
    indexes_[global] = static_cast<uint32_t>(uses_.size());
    uses_.emplace_back();
  }
  NodeMap<uint8_t> stages;
  for (const Node* entry : module.entry_points) stages[entry->operand(1)] = get_stage(*entry);
  NodeMap<bool> is_called;
  const CallGraph graph(module);
  for (const Function* function : graph.get_topological_order()) {
    const uint8_t function_stages = stages.get(function);
    for (const Function* callee : graph.get_callees(*function)) {
      stages[callee] |= function_stages;
      is_called[callee] = true;
    }
    for (const Block* block : function->order) {
      for (const Node* instruction : block->body) {
        if (!is_debug_info(*instruction))
          record(*instruction, function_stages, is_called.get(function));
      }
    }
  }
}

const VariableUse& VariableUses::get_use(const Node* pointer) const {
  return uses_[indexes_.get(pointer)];
}

VariableUse& VariableUses::edit_use(const Node* pointer) {
  return uses_[std::max(indexes_.get(pointer), 1U)];
}

void VariableUses::record(const Node& instruction, uint8_t stages, bool is_in_callee) {
  if (instruction.operand_count == 0) return;
  const Node* pointer = instruction.operand(0);
  if (!pointer->type->is_pointer()) return record_image_access(instruction);
  VariableUse& use = edit_use(pointer);
  use.stages |= stages;
  use.is_used_in_callee |= is_in_callee;
  const bool loads_handle = (instruction.type->type_flags & kHasHandle) != 0;
  if (is_pointer_derivation(instruction) || loads_handle) {
    indexes_[&instruction] = indexes_.get(pointer);
    return;
  }
  use.is_read |= instruction.op != Op::Store;
  use.is_written |= instruction.op == Op::Store || is_atomic(instruction.op);
  use.is_atomic |= is_atomic(instruction.op);
  use.has_component_store |= instruction.op == Op::Store && points_to_vector_component(pointer);
  use.has_composite_access |=
      instruction.op != Op::ArrayLength && !pointer->type->element->is_scalar();
}

void VariableUses::record_image_access(const Node& instruction) {
  const Node* handle = instruction.operand(0);
  if (instruction.op == Op::ImageRead) edit_use(handle).is_read = true;
  if (instruction.op == Op::ImageWrite) edit_use(handle).is_written = true;
  if (handle->op != Op::SampledImage) return;
  edit_use(handle->operand(0)).is_sampled = true;
  VariableUse& sampler = edit_use(handle->operand(1));
  sampler.is_compared |= compares_depth(instruction.op);
  sampler.is_unfiltered |= !is_filterable(*handle->operand(0)->type);
}

std::vector<Value> find_written_private_variables(const Module& module) {
  const VariableUses uses(module);
  std::vector<Value> variables = module.globals;
  std::erase_if(variables, [&](Value global) {
    return global->op != Op::Variable || global->type->storage() != StorageClass::Private ||
           !uses.get_use(global).is_written;
  });
  return variables;
}

std::optional<BindingPoint> find_binding_point(const Node& variable) {
  const Annotation* group = variable.find_decoration(Decoration::DescriptorSet);
  const Annotation* binding = variable.find_decoration(Decoration::Binding);
  if (variable.op != Op::Variable || group == nullptr || binding == nullptr) return {};
  return BindingPoint{static_cast<uint32_t>(group->operands[0]->constant_value()),
                      static_cast<uint32_t>(binding->operands[0]->constant_value())};
}

bool is_uniform_buffer(const Node& variable) {
  return variable.type->storage() == StorageClass::Uniform &&
         strip_arrays(variable.type->element)->find_decoration(Decoration::BufferBlock) == nullptr;
}

bool is_read_only(const Node& variable, const VariableUse& use) {
  if (use.is_written) return false;
  // A vertex shader can have no other access.
  if ((use.stages & kVertexStage) != 0 ||
      variable.find_decoration(Decoration::NonWritable) != nullptr) {
    return true;
  }
  const Type* block = variable.type->element;
  uint32_t read_only_count = 0;
  for (const Annotation* one = block->annotations; one != nullptr; one = one->next)
    read_only_count += one->is(Decoration::NonWritable) ? 1 : 0;
  return read_only_count >= block->element_count();
}

}  // namespace spvlower
