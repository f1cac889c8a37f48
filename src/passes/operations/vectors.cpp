#include "emulate/values.hpp"
#include "passes/operations/families.hpp"

namespace spvlower {

Value lower_wide_vector(Builder& builder, const Node& node) {
  Value first = node.operands().empty() ? nullptr : node.operand(0);
  if (first == nullptr || first->type->width != 64) return nullptr;
  const uint32_t first_count = first->type->component_count;
  const auto select_if_index = [&](Value index, uint32_t component, Value matched, Value other) {
    return builder.emit(Op::Select, other->type,
                        {(as_int(builder, index) == component).value, matched, other});
  };
  switch (node.op) {
    case Op::VectorShuffle:
      return builder.map_components(node.type, [&](uint32_t component) {
        const uint32_t source = node.literal(2 + component);
        if (source == ~0U) return builder.module().undef(node.type->element);
        return source < first_count ? builder.extract(first, source)
                                    : builder.extract(node.operand(1), source - first_count);
      });
    case Op::CompositeConstruct: {
      if (!node.type->is_vector() || node.operand_count == node.type->component_count)
        return nullptr;
      Values components;
      for (Value operand : node.operands()) {
        for (uint32_t component = 0; component < operand->type->component_count; ++component)
          components.push_back(builder.get_component(operand, component));
      }
      return builder.construct(node.type, components);
    }
    case Op::VectorExtractDynamic: {
      Value result = builder.extract(first, 0);
      for (uint32_t component = 1; component < first_count; ++component) {
        result =
            select_if_index(node.operand(1), component, builder.extract(first, component), result);
      }
      return result;
    }
    case Op::VectorInsertDynamic:
      return builder.map_components(node.type, [&](uint32_t component) {
        return select_if_index(node.operand(2), component, node.operand(1),
                               builder.extract(first, component));
      });
    default: return nullptr;
  }
}

Value scalarize(Builder& builder, const Node& node) {
  return builder.map_components(node.type, [&](uint32_t component) {
    Values operands;
    for (Value operand : node.operands())
      operands.push_back(builder.get_component(operand, component));
    return builder.emit(node.op, node.type->element, operands);
  });
}

}  // namespace spvlower
