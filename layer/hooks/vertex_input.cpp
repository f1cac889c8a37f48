#include "layer/hooks/vertex_input.hpp"

#include "layer/hooks/hook.hpp"

namespace spvlower::layer {
namespace {

VkFormat get_word_format(uint32_t component_count) {
  return component_count == 1 ? VK_FORMAT_R32G32_UINT : VK_FORMAT_R32G32B32A32_UINT;
}

template <class Attribute>
std::span<const Attribute> remap_attributes(ScratchArena& scratch, const Emulation& emulation,
                                            std::span<const Attribute> attributes) {
  const std::span remapped = scratch.allocate<Attribute>(2 * attributes.size());
  size_t count = 0;
  for (Attribute attribute : attributes) {
    const uint32_t component_count = get_emulated_component_count(emulation, attribute.format);
    if (component_count > 0) attribute.format = get_word_format(component_count);
    remapped[count++] = attribute;
    // The next location may be another attribute's if the shader reads two components at most.
    const auto uses_next_location = [&](const Attribute& other) {
      return other.location == attribute.location + 1;
    };
    if (component_count > 2 && std::ranges::none_of(attributes, uses_next_location)) {
      attribute.location += 1;
      attribute.offset += 2 * sizeof(uint64_t);
      attribute.format = get_word_format(component_count - 2);
      remapped[count++] = attribute;
    }
  }
  return remapped.first(count);
}

void set_vertex_input(Device& device, VkCommandBuffer commands, uint32_t binding_count,
                      const VkVertexInputBindingDescription2EXT* bindings, uint32_t attribute_count,
                      const VkVertexInputAttributeDescription2EXT* attributes) {
  ScratchArena scratch;
  const auto remapped =
      remap_attributes(scratch, device.emulation, std::span(attributes, attribute_count));
  device.next.CmdSetVertexInputEXT(commands, binding_count, bindings,
                                   static_cast<uint32_t>(remapped.size()), remapped.data());
}

}  // namespace

uint32_t get_emulated_component_count(const Emulation& emulation, VkFormat format) {
  // The formats are ordered UINT, SINT, SFLOAT for one component, then the same for two, three and
  // four.
  if (format < VK_FORMAT_R64_UINT || format > VK_FORMAT_R64G64B64A64_SFLOAT) return 0;
  const auto index = static_cast<uint32_t>(format - VK_FORMAT_R64_UINT);
  return emulation.emulates(index % 3 == 2 ? kFloat64 : kInt64) ? index / 3 + 1 : 0;
}

const VkPipelineVertexInputStateCreateInfo* remap_vertex_input(
    ScratchArena& scratch, const Emulation& emulation,
    const VkPipelineVertexInputStateCreateInfo& state) {
  const auto attributes = remap_attributes(
      scratch, emulation,
      std::span(state.pVertexAttributeDescriptions, state.vertexAttributeDescriptionCount));
  VkPipelineVertexInputStateCreateInfo& remapped = scratch.copy(state);
  remapped.pVertexAttributeDescriptions = attributes.data();
  remapped.vertexAttributeDescriptionCount = static_cast<uint32_t>(attributes.size());
  return &remapped;
}

Hooks get_vertex_input_hooks() {
  static const Hook hooks[] = {SPVLOWER_DEVICE_HOOK(CmdSetVertexInputEXT, set_vertex_input)};
  return hooks;
}

}  // namespace spvlower::layer
