#include <map>
#include <ranges>
#include <set>

#include "ir/diagnostics.hpp"
#include "ir/node_map.hpp"
#include "ir/op_table.hpp"
#include "passes/edits.hpp"
#include "passes/interface/stage_variable.hpp"
#include "passes/passes.hpp"
#include "rewrite/inliner.hpp"

// WGSL has no combined image samplers, and a texture function takes its handles directly from
// variables. After this pass, each image operand is a load of an image variable, and each sampled
// image operand is an OpSampledImage of two such loads. An image has Depth 1 if and only if it is
// sampled with a depth reference.
namespace spvlower {
namespace {

// Stages are compiled separately, so a new binding cannot depend on the others in the module.
constexpr uint32_t kSamplerBindingOffset = 500;
constexpr uint32_t kElementBindingStride = 20;
constexpr size_t kImageDepthOperand = 2;

bool is_texture_handle(const Type* type) {
  return type->op == Op::TypeImage || type->op == Op::TypeSampler ||
         type->op == Op::TypeSampledImage;
}

bool is_handle_or_pointer(const Node* value) {
  return is_texture_handle(
      strip_arrays(value->type->is_pointer() ? value->type->element : value->type));
}

bool has_depth_reference(Op op) { return get_short_name(op).contains("Dref"); }

using Binding = std::pair<uint32_t, uint32_t>;  // The descriptor set and the binding number.

Binding get_binding(const Node& variable) {
  return {get_decoration_literal(variable, Decoration::DescriptorSet),
          get_decoration_literal(variable, Decoration::Binding)};
}

class SamplerSplitter {
 public:
  explicit SamplerSplitter(Module& module) : module_(module) {}

  bool split_samplers() {
    for (Value global : module_.globals) {
      if (global->op == Op::Variable && is_texture_handle(global->type->element))
        handles_[global] = get_resource_handle(*global, 0);
    }
    for (const Function* function : module_.functions) {
      for (const Block* block : function->order)
        block->for_each_instruction([&](Value instruction) { trace_handles(*instruction); });
    }
    create_variables();
    for (Function* function : module_.functions) {
      function->variables.erase_if(is_handle_or_pointer);
      for (Block* block : function->order) rewrite_block(*block);
    }
    module_.follow_replacements();
    return !resources_.empty();
  }

 private:
  struct Resource {
    Value old_variable;
    Type* type;
    uint32_t element_index;  // If the variable is an array.
    Value image_variable = nullptr;
    Value sampler_variable = nullptr;
    bool is_depth_image = false;
    bool is_comparison_sampler = false;
    bool is_plain_sampler = false;
  };

  // The variables that a handle, or a pointer to one, comes from.
  struct Handle {
    Resource* image = nullptr;
    Resource* sampler = nullptr;

    bool operator==(const Handle&) const = default;
  };

  Handle get_handle(const Node& user, size_t operand_index) const {
    const Handle handle = handles_.get(user.operand(operand_index));
    if (handle == Handle{}) reject_dynamic_handle(user);
    return handle;
  }

  [[noreturn]] void reject_dynamic_handle(const Node& instruction) const {
    cannot_lower(module_, instruction,
                 "it selects an image or a sampler at run time; WebGPU needs a variable, or a "
                 "constant index into a fixed-size array");
  }

  static bool is_handle_store(const Node& instruction) {
    return instruction.op == Op::Store && is_handle_or_pointer(instruction.operand(1));
  }

  void trace_handles(const Node& instruction) {
    if (is_handle_store(instruction)) {
      const Handle stored = get_handle(instruction, 1);
      Handle& local = handles_[instruction.operand(0)];
      if (local != Handle{} && local != stored) reject_dynamic_handle(instruction);
      local = stored;
    } else if (is_handle_or_pointer(&instruction)) {
      handles_[&instruction] = trace_result(instruction);
    } else if (instruction.operand_count != 0 &&
               instruction.operand(0)->type->op == Op::TypeSampledImage) {
      const Handle handle = get_handle(instruction, 0);
      const bool compares = has_depth_reference(instruction.op);
      handle.image->is_depth_image |= compares;
      (compares ? handle.sampler->is_comparison_sampler : handle.sampler->is_plain_sampler) = true;
    }
  }

  Handle trace_result(const Node& instruction) {
    switch (instruction.op) {
      case Op::Load:
      case Op::CopyObject: return get_handle(instruction, 0);
      case Op::AccessChain:
      case Op::InBoundsAccessChain: {
        Value array = instruction.operand(0);
        if (instruction.operand_count == 1) return get_handle(instruction, 0);
        const Node* index = instruction.operand(1);
        if (array->op != Op::Variable || array->block != nullptr || !index->has(kKnown) ||
            !is_texture_handle(array->type->element->element) ||
            index->constant_value() >= array->type->element->element_count()) {
          reject_dynamic_handle(instruction);
        }
        return get_resource_handle(*array, static_cast<uint32_t>(index->constant_value()));
      }
      case Op::Image: return {get_handle(instruction, 0).image, nullptr};
      case Op::SampledImage:
        return {get_handle(instruction, 0).image, get_handle(instruction, 1).sampler};
      default: reject_dynamic_handle(instruction);
    }
  }

  Handle get_resource_handle(Node& variable, uint32_t element_index) {
    Type* type = strip_arrays(variable.type->element);
    Resource* resource =
        &resources_
             .try_emplace({variable.index, element_index}, Resource{&variable, type, element_index})
             .first->second;
    return {type->op != Op::TypeSampler ? resource : nullptr,
            type->op != Op::TypeImage ? resource : nullptr};
  }

  void create_variables() {
    std::set<Binding> image_bindings;
    for (const Node* global : module_.globals) {
      if (global->find_decoration(Decoration::Binding) == nullptr) continue;
      const Binding binding = get_binding(*global);
      offset_by_binding_[binding] = 0;
      if (global->op == Op::Variable && strip_arrays(global->type->element)->op != Op::TypeSampler)
        image_bindings.insert(binding);
    }
    for (Resource& resource : resources_ | std::views::values) {
      const Node& old = *resource.old_variable;
      const Type* type = resource.type;
      if (resource.is_comparison_sampler && resource.is_plain_sampler) {
        cannot_lower(module_, old,
                     "it samples both with and without a depth reference; WebGPU needs a separate "
                     "sampler for each");
      }
      const bool is_sampler = type->op == Op::TypeSampler;
      if (is_sampler || resource.is_comparison_sampler || resource.is_plain_sampler) {
        // HLSL front ends give a texture and its separate sampler the same binding.
        resource.sampler_variable =
            create_variable(resource, module_.type(Op::TypeSampler, {}),
                            image_bindings.contains(get_binding(old)) ? kSamplerBindingOffset : 0,
                            is_sampler ? "" : "_sampler");
      }
      if (is_sampler) continue;
      Values operands((type->op == Op::TypeImage ? type : type->operand_type(0))->operands());
      operands[kImageDepthOperand] = module_.literal(resource.is_depth_image ? 1 : 0);
      resource.image_variable =
          create_variable(resource, module_.type(Op::TypeImage, operands), 0, "");
    }
    std::erase_if(module_.globals, [](const Node* global) {
      return global->op == Op::Variable && global->replacement != nullptr &&
             is_handle_or_pointer(global);
    });
  }

  Value create_variable(const Resource& resource, Type* type, uint32_t offset,
                        std::string_view suffix) {
    Node& old = *resource.old_variable;
    offset += resource.element_index * kElementBindingStride;
    const auto [set, old_binding] = get_binding(old);
    const uint32_t binding = old_binding + offset;
    if (offset_by_binding_.try_emplace({set, binding}, offset).first->second != offset) {
      cannot_lower(module_, old,
                   concat("its sampler or array element moves to binding ", binding, " of set ",
                          set, ", which another variable has"));
    }
    Value variable = replace_variable(module_, old, type, [](const Annotation& annotation) {
      return !annotation.is_name() && !annotation.is(Decoration::Binding);
    });
    module_.decorate(*variable, Decoration::Binding, {binding});
    if (!old.name().empty()) {
      const bool is_array = old.type->element->is_array();
      module_.set_name(
          *variable,
          concat(old.name(), is_array ? concat("_", resource.element_index) : "", suffix));
    }
    return module_.globals.emplace_back(variable);
  }

  void rewrite_block(Block& block) {
    const Values body(block.body);
    block.body.clear();
    for (Value instruction : body) {
      const bool uses_handle = std::ranges::any_of(instruction->operands(), is_handle_or_pointer);
      if (is_handle_or_pointer(instruction) || is_handle_store(*instruction) ||
          (uses_handle && is_debug_info(*instruction))) {
        continue;
      }
      for (size_t index = 0; uses_handle && index < instruction->operand_count; ++index) {
        if (is_handle_or_pointer(instruction->operand(index)))
          instruction->operand(index) = load_handle(*instruction, index);
      }
      block.body.push_back(instruction);
    }
  }

  Value load_handle(const Node& user, size_t operand_index) {
    const auto append = [&](Op op, Type* type, Operands operands) {
      Value instruction = module_.make(op, type, operands);
      instruction->block = user.block;
      instruction->location = user.location;
      return user.block->body.push_back(instruction);
    };
    const auto load = [&](Value variable) {
      return append(Op::Load, variable->type->element, {variable});
    };
    const Handle handle = get_handle(user, operand_index);
    const Type* type = user.operand(operand_index)->type;
    if (type->op != Op::TypeSampledImage || operand_index != 0) {
      if (handle.image == nullptr || handle.sampler != nullptr) reject_dynamic_handle(user);
      return type->is_pointer() ? handle.image->image_variable : load(handle.image->image_variable);
    }
    Value image = load(handle.image->image_variable);
    Value sampler = load(handle.sampler->sampler_variable);
    return append(Op::SampledImage, module_.type(Op::TypeSampledImage, {image->type}),
                  {image, sampler});
  }

  Module& module_;
  std::map<std::pair<uint32_t, uint32_t>, Resource> resources_;  // By variable and element.
  std::map<Binding, uint32_t> offset_by_binding_;  // The distance from the original binding.
  NodeMap<Handle> handles_;
};

}  // namespace

bool split_samplers(Context& context) {
  if (!context.plan.writes_wgsl) return false;
  const bool has_inlined = inline_calls(context.module, [](const Node& call) {
    return is_handle_or_pointer(&call) ||
           std::ranges::any_of(call.operands().subspan(1), is_handle_or_pointer);
  });
  if (has_inlined) eliminate_dead_code(context);
  return SamplerSplitter(context.module).split_samplers();
}

}  // namespace spvlower
