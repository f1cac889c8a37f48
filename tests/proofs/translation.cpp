#include "proofs/translation.hpp"

#include <string>

#include "ir/evaluate.hpp"
#include "proofs/float_semantics.hpp"

namespace spvlower::proofs {

z3::expr satisfies_node_known_bits(const Node& node, const z3::expr& value) {
  z3::context& z3 = value.ctx();
  return satisfies_known_bits(value, z3.bv_val(node.possible_ones, 64),
                              z3.bv_val(node.sign_copies, 64));
}

const Components& Translation::get_components(Value value) {
  const auto found = components_.find(value);
  if (found != components_.end()) return found->second;
  return components_.emplace(value, translate(*value)).first->second;
}

Components Translation::translate(const Node& node) {
  if (node.has(kKnown)) return translate_constant(node);
  switch (node.op) {
    case Op::FunctionParameter: return translate_parameter(node);
    case Op::CompositeConstruct: return concatenate_components(node.operands());
    case Op::CompositeExtract: {
      const auto first = get_components(node.operand(0)).begin() +
                         ptrdiff_t{node.literal(1)} * node.type->component_count;
      return {first, first + node.type->component_count};
    }
    case Op::VectorShuffle: {
      const Components both = concatenate_components(node.operands().first(2));
      Components selected;
      for (Value index : node.operands().subspan(2))
        selected.push_back(both.at(index->constant_value()));
      return selected;
    }
    case Op::Bitcast: return translate_bitcast(node);
    case Op::Wrap:
    case Op::Unwrap: return translate_wrapping(node);
    default:
      if (get_op_info(node.op).signature == Signature::kIntPair)
        return translate_pair(*find_extended_op(node.op), node);
      if (!get_op_info(node.op).is_componentwise()) reject_unmodelled_op(node.op);
      return translate_componentwise(node.op, *node.type, node);
  }
}

Components Translation::translate_constant(const Node& node) {
  if (node.has(kSplat))
    return {node.type->component_count,
            make_defined(z3_.bv_val(node.possible_ones, node.type->width))};
  return concatenate_components(node.operands());
}

z3::expr Translation::make_input(const Node& node, size_t component, unsigned width) {
  const std::string name = "%" + std::to_string(node.index) + "." + std::to_string(component);
  inputs_.push_back(z3_.bv_const(name.c_str(), width));
  return inputs_.back();
}

Components Translation::translate_parameter(const Node& node) {
  Components result;
  for (size_t component = 0; component < node.type->component_count; ++component) {
    result.push_back(make_defined(make_input(node, component, node.type->width)));
    assumptions_.push_back(satisfies_node_known_bits(node, result.back().value));
  }
  return result;
}

Components Translation::translate_componentwise(Op op, const Type& type, const Node& node) {
  Components result;
  for (size_t component = 0; component < type.component_count; ++component) {
    Components operands;
    for (Value operand : node.operands())
      operands.push_back(get_components(operand)[operand->type->is_vector() ? component : 0]);
    result.push_back(evaluate_op(op, type.width, operands));
  }
  return result;
}

Components Translation::translate_pair(const ExtendedOp& extended, const Node& node) {
  Components result = translate_componentwise(extended.low, *node.type->element_type(0), node);
  for (const Component& component :
       translate_componentwise(extended.high, *node.type->element_type(1), node))
    result.push_back(component);
  return result;
}

Components Translation::concatenate_components(Operands elements) {
  Components result;
  for (Value element : elements)
    result.insert(result.end(), get_components(element).begin(), get_components(element).end());
  return result;
}

// Lower components hold lower bits.
Components Translation::translate_bitcast(const Node& node) {
  const Components& source = get_components(node.operand(0));
  const unsigned from = node.operand(0)->type->width;
  const unsigned to = node.type->width;
  const auto get_bit_range = [&](unsigned start) {
    Component component = source[start / from];
    component.value =
        get_bits(component.value).extract(start % from + std::min(from, to) - 1, start % from);
    return component;
  };
  Components result;
  for (unsigned start = 0; start < to * node.type->component_count; start += to) {
    Component& component = result.emplace_back(get_bit_range(start));
    for (unsigned done = from; done < to; done += from) {
      const Component above = get_bit_range(start + done);
      component = {z3::concat(above.value, component.value), above.poison || component.poison,
                   above.undefined || component.undefined};
    }
  }
  return result;
}

// An integer's legalized type holds anything above the narrow bits. A half's must hold a half
// exactly.
Components Translation::translate_wrapping(const Node& node) {
  const bool is_float = node.type->is_float();
  Components result =
      translate_componentwise(is_float ? Op::FConvert : Op::UConvert, *node.type, node);
  for (size_t component = 0; component < result.size(); ++component) {
    const z3::expr& source = get_components(node.operand(0))[component].value;
    if (is_float && node.op == Op::Wrap) {
      const z3::expr back = evaluate_op(Op::FConvert, 32, {result[component]}).value;
      result[component].poison = result[component].poison || !is_same(back, get_float(source));
    } else if (!is_float && node.op == Op::Unwrap) {
      result[component].value =
          z3::concat(make_input(node, component, 32 - get_width(source)), source);
    }
  }
  return result;
}

}  // namespace spvlower::proofs
