#pragma once

#include <optional>

#include "ir/module.hpp"
#include "ir/node_map.hpp"
#include "ir/op_table.hpp"

namespace spvlower {

// WebGPU's GPUShaderStage bits.
enum ShaderStage : uint8_t { kVertexStage = 1, kFragmentStage = 2, kComputeStage = 4 };

struct VariableUse {
  uint8_t stages = 0;  // Those that use the variable statically.
  bool is_read = false;
  bool is_written = false;
  bool is_atomic = false;
  bool has_composite_access = false;
  bool has_component_store = false;  // To one component of a vector.
  bool is_used_in_callee = false;    // In a function that is not an entry point.
  bool is_sampled = false;
  bool is_compared = false;    // Of a sampler.
  bool is_unfiltered = false;  // Of a sampler that reads a texture which WebGPU cannot filter.
};

// How the functions use each global variable. For an image, reads and writes are those of texels.
class VariableUses {
 public:
  explicit VariableUses(const Module& module);

  // Of the variable that `pointer` leads into; all false unless that is global.
  const VariableUse& get_use(const Node* pointer) const;

 private:
  void record(const Node& instruction, uint8_t stages, bool is_in_callee);
  void record_image_access(const Node& instruction);
  VariableUse& edit_use(const Node* pointer);

  NodeMap<uint32_t> indexes_;  // Into `uses_`, for global variables and the pointers into them.
  std::vector<VariableUse> uses_;
};

std::vector<Value> find_written_private_variables(const Module& module);

inline bool is_pointer_derivation(const Node& node) {
  return node.type->is_pointer() &&
         (node.op == Op::AccessChain || node.op == Op::InBoundsAccessChain ||
          node.op == Op::CopyObject);
}

// The IR's form of workgroupUniformLoad: a load whose result is decorated UniformId.
inline bool is_workgroup_uniform_load(const Node& instruction) {
  return instruction.op == Op::Load &&
         instruction.find_decoration(Decoration::UniformId) != nullptr;
}

struct BindingPoint {
  uint32_t group;
  uint32_t binding;

  auto operator<=>(const BindingPoint&) const = default;
};

std::optional<BindingPoint> find_binding_point(const Node& variable);

bool is_uniform_buffer(const Node& variable);

// Whether a storage buffer is declared with `read` access.
bool is_read_only(const Node& variable, const VariableUse& use);

}  // namespace spvlower
