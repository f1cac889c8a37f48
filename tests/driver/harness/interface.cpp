#include "driver/harness/interface.hpp"

#include <algorithm>
#include <format>

namespace spvlower::test {
namespace {

// Implements Vulkan's "Location and Component Assignment" and its transform feedback layout.
class ComponentWalker {
 public:
  ComponentWalker(const ModuleView& module, std::set<std::string>& entries)
      : module_(module), entries_(entries) {}

  void visit_variable(const Instruction& variable, const std::string& entry_point, uint32_t model) {
    const bool is_input = variable.operands[0] == spv::StorageClassInput;
    uint32_t type = module_.definition(variable.type).operands[1];
    if (is_per_vertex(variable.result, type, model, is_input)) {
      type = module_.definition(type).operands[0];
    }
    location_.reset();
    feedback_buffer_.reset();
    feedback_offset_.reset();
    visit_decorated(variable.result, {}, type,
                    {entry_point + (is_input ? " input" : " output"), {}});
  }

 private:
  struct Label {
    std::string interface;
    std::set<int> decorations;
  };

  bool is_per_vertex(uint32_t variable, uint32_t type, uint32_t model, bool is_input) const {
    const bool has_vertex_arrays =
        model == spv::ExecutionModelTessellationControl || model == spv::ExecutionModelMeshEXT ||
        (is_input && (model == spv::ExecutionModelGeometry ||
                      model == spv::ExecutionModelTessellationEvaluation)) ||
        module_.decoration(variable, spv::DecorationPerVertexKHR);
    return has_vertex_arrays && module_.definition(type).opcode == spv::OpTypeArray &&
           !module_.decoration(variable, spv::DecorationPatch);
  }

  bool contains_64_bit_type(uint32_t type_id) const {
    const Instruction& type = module_.definition(type_id);
    if (type.opcode == spv::OpTypeArray) return contains_64_bit_type(type.operands[0]);
    if (type.opcode != spv::OpTypeStruct) return module_.bit_width(type_id) == 64;
    return std::ranges::any_of(type.operands,
                               [&](uint32_t member) { return contains_64_bit_type(member); });
  }

  void visit_decorated(uint32_t id, std::optional<uint32_t> member, uint32_t type, Label label) {
    const auto get_decoration = [&](spv::Decoration kind) {
      return module_.decoration(id, kind, member);
    };
    if (const auto location = get_decoration(spv::DecorationLocation)) location_ = location;
    if (const auto buffer = get_decoration(spv::DecorationXfbBuffer)) feedback_buffer_ = buffer;
    if (!member || module_.decoration(id, spv::DecorationBlock)) {
      feedback_offset_ = get_decoration(spv::DecorationOffset);
    }
    for (const spv::Decoration kind :
         {spv::DecorationFlat, spv::DecorationNoPerspective, spv::DecorationCentroid,
          spv::DecorationSample, spv::DecorationPatch, spv::DecorationPerPrimitiveEXT,
          spv::DecorationPerVertexKHR, spv::DecorationInvariant}) {
      if (get_decoration(kind)) label.decorations.insert(kind);
    }
    visit_type(type, get_decoration(spv::DecorationComponent).value_or(0), label);
  }

  void visit_type(uint32_t type_id, uint32_t component, const Label& label) {
    const Instruction& type = module_.definition(type_id);
    if (feedback_offset_ && contains_64_bit_type(type_id))
      *feedback_offset_ += *feedback_offset_ % 8;
    if (type.opcode == spv::OpTypeStruct) {
      for (uint32_t member = 0; member < type.operands.size(); ++member) {
        visit_decorated(type_id, member, type.operands[member], label);
      }
    } else if (type.opcode == spv::OpTypeArray || type.opcode == spv::OpTypeMatrix) {
      const uint32_t element_count = type.opcode == spv::OpTypeMatrix
                                         ? type.operands[1]
                                         : module_.definition(type.operands[1]).operands[0];
      for (uint32_t element = 0; element < element_count; ++element) {
        visit_type(type.operands[0], component, label);
      }
    } else if (location_) {
      const uint32_t component_count = type.opcode == spv::OpTypeVector ? type.operands[1] : 1;
      const uint32_t end = component + component_count * (module_.bit_width(type_id) == 64 ? 2 : 1);
      for (uint32_t slot = component; slot < end; ++slot) add_component(slot, label);
      *location_ += (end + 3) / 4;
    }
  }

  void add_component(uint32_t slot, const Label& label) {
    std::string entry =
        std::format("{} at Location {} Component {} with decorations {}", label.interface,
                    *location_ + slot / 4, slot % 4, label.decorations);
    if (feedback_buffer_ && feedback_offset_) {
      entry +=
          std::format(", captured in buffer {} at offset {}", *feedback_buffer_, *feedback_offset_);
      *feedback_offset_ += 4;
    }
    entries_.insert(entry);
  }

  const ModuleView& module_;
  std::set<std::string>& entries_;
  std::optional<uint32_t> location_;  // Empty within a built-in.
  std::optional<uint32_t> feedback_buffer_;
  std::optional<uint32_t> feedback_offset_;
};

}  // namespace

std::set<std::string> describe_interface(const ModuleView& module) {
  std::set<std::string> entries;
  ComponentWalker walker(module, entries);
  for (const Instruction& entry_point : module.all(spv::OpEntryPoint)) {
    const auto name_and_interface = std::span(entry_point.operands).subspan(2);
    const std::string name = literal_string(name_and_interface);
    entries.insert(std::format("entry point {} of model {}", name, entry_point.operands[0]));
    for (const uint32_t id : name_and_interface.subspan(name.size() / 4 + 1)) {
      const Instruction& variable = module.definition(id);
      if (variable.operands[0] == spv::StorageClassInput ||
          variable.operands[0] == spv::StorageClassOutput) {
        walker.visit_variable(variable, name, entry_point.operands[0]);
      }
    }
  }
  for (const Instruction& decoration : module.all(spv::OpDecorate)) {
    if (decoration.operands[1] == spv::DecorationSpecId) {
      entries.insert(std::format("SpecId {}", decoration.operands[2]));
    } else if (decoration.operands[1] == spv::DecorationBinding) {
      const auto set = module.decoration(decoration.operands[0], spv::DecorationDescriptorSet);
      entries.insert(std::format("binding {}.{}", set.value_or(0), decoration.operands[2]));
    }
  }
  return entries;
}

}  // namespace spvlower::test
