#include "rewrite/simplify_composites.hpp"

#include <tuple>

#include "ir/diagnostics.hpp"
#include "ir/limits.hpp"
#include "rewrite/simplify_conversions.hpp"

namespace spvlower {
namespace {

constexpr int kMaxLookThrough = 64;
constexpr uint32_t kMaxRebuiltElements = 4;

bool lists_elements(const Node* value) {
  return (value->op == Op::ConstantComposite || value->op == Op::SpecConstantComposite ||
          is_plain(value, Op::CompositeConstruct)) &&
         value->operand_count == value->type->element_count();
}

// The element, if it exists as a value. Otherwise null, with `source` and `index` updated to the
// earliest composite that holds it.
Value find_element(Module& module, Value& source, uint32_t& index) {
  const std::pair start(source, index);
  for (int step = 0; step < kMaxLookThrough; ++step) {
    if (lists_elements(source)) return source->operand(index);
    Type* type = source->type->element_type(index);
    if (source->op == Op::Undef)
      return (type->type_flags & kHasHandle) == 0 ? module.undef(type) : nullptr;
    if (source->op == Op::ConstantNull) return module.null(type);
    if (is_plain(source, Op::CompositeInsert)) {
      if (source->literal(2) == index)
        return source->operand_count == 3 ? source->operand(0) : nullptr;
      source = source->operand(1);
    } else if (is_plain(source, Op::VectorShuffle)) {
      const uint32_t picked = source->literal(2 + index);
      const uint32_t first_component_count = source->operand(0)->type->component_count;
      if (picked == ~0U) return module.undef(type);
      index = picked < first_component_count ? picked : picked - first_component_count;
      source = source->operand(picked < first_component_count ? 0 : 1);
    } else if (is_plain(source, Op::CompositeConstruct) && source->type->is_vector()) {
      const Value* piece = source->operand_data;
      for (; index >= (*piece)->type->component_count; ++piece)
        index -= (*piece)->type->component_count;
      if ((*piece)->type->is_scalar()) return *piece;
      source = *piece;
    } else {
      return nullptr;
    }
  }
  std::tie(source, index) = start;  // Or each extraction would traverse a long chain.
  return nullptr;
}

Value find_available_element(Module& module, Value source, uint32_t index) {
  return find_element(module, source, index);
}

Value simplify_extract(Builder& builder, const Node& node) {
  Module& module = builder.module();
  Value source = node.operand(0);
  uint32_t index = node.literal(1);
  const Operands deeper = node.operands().subspan(2);
  const auto extract_from = [&](Values operands) {
    operands.append(deeper);
    return operands.size() == 1 ? operands[0] : builder.emit(node.op, node.type, operands);
  };
  if (Value element = find_element(module, source, index)) return extract_from({element});
  if (source != node.operand(0)) return extract_from({source, module.literal(index)});
  if (is_plain(source, Op::CompositeInsert) &&
      std::ranges::equal(source->operands().subspan(2), node.operands().subspan(1))) {
    return source->operand(0);
  }
  if (!is_plain(source, Op::Bitcast) ||
      source->operand(0)->type->component_count != source->type->component_count)
    return nullptr;
  return find_available_element(module, source->operand(0), index);
}

// The composite that `elements` were extracted from, in order, if there is one.
Value find_common_source(Type* type, Operands elements) {
  for (uint32_t position = 0; position < elements.size(); ++position) {
    if (!is_plain(elements[position], Op::CompositeExtract) ||
        elements[position]->operand_count != 2 || elements[position]->literal(1) != position ||
        elements[position]->operand(0) != elements[0]->operand(0)) {
      return nullptr;
    }
  }
  return elements[0]->operand(0)->type == type ? elements[0]->operand(0) : nullptr;
}

Value simplify_construct(Module& module, const Node& node) {
  if (node.operand_count == 0 || node.operand_count != node.type->element_count()) return nullptr;
  if (std::ranges::all_of(node.operands(), [](Value element) { return element->has(kKnown); })) {
    return module.constant_composite(node.type, node.operands());
  }
  return find_common_source(node.type, node.operands());
}

// A composite of `type`, if `find` returns each of its elements.
Value rebuild_from_elements(Builder& builder, Type* type, FunctionRef<Value(uint32_t)> find) {
  if (type->element_count() == 0 || type->element_count() > kMaxRebuiltElements) return nullptr;
  Values elements;
  for (uint32_t position = 0; position < type->element_count(); ++position) {
    elements.push_back(find(position));
    if (elements[position] == nullptr) return nullptr;
  }
  return builder.construct(type, elements);
}

Value simplify_insert(Builder& builder, const Node& node) {
  if (node.operand_count != 3) return nullptr;
  return rebuild_from_elements(builder, node.type, [&](uint32_t position) {
    return position == node.literal(2)
               ? node.operand(0)
               : find_available_element(builder.module(), node.operand(1), position);
  });
}

Value simplify_shuffle(Builder& builder, const Node& node) {
  bool is_identity = node.operand(0)->type == node.type;
  for (uint32_t component = 0; component < node.type->component_count; ++component)
    is_identity &= node.literal(2 + component) == component;
  if (is_identity) return node.operand(0);
  Node shuffle = node;
  return rebuild_from_elements(builder, node.type, [&](uint32_t position) {
    return find_available_element(builder.module(), &shuffle, position);
  });
}

Value simplify_select(const Node& node) {
  Value condition = node.operand(0);
  return condition->has(kSplat) ? node.operand(condition->constant_value() != 0 ? 1 : 2) : nullptr;
}

Value simplify_dynamic(Builder& builder, const Node& node) {
  Value vector = node.operand(0);
  Value index = node.operands().back();
  if (!index->has(kKnown) || index->constant_value() >= vector->type->component_count)
    return nullptr;
  const auto component = static_cast<uint32_t>(index->constant_value());
  if (node.op == Op::VectorExtractDynamic) return builder.extract(vector, component);
  return builder.emit(Op::CompositeInsert, node.type,
                      {node.operand(1), vector, builder.module().literal(component)});
}

}  // namespace

Value simplify_composite(Builder& builder, const Node& node) {
  switch (node.op) {
    case Op::CompositeExtract: return simplify_extract(builder, node);
    case Op::CompositeConstruct: return simplify_construct(builder.module(), node);
    case Op::CompositeInsert: return simplify_insert(builder, node);
    case Op::VectorShuffle: return simplify_shuffle(builder, node);
    case Op::VectorExtractDynamic:
    case Op::VectorInsertDynamic: return simplify_dynamic(builder, node);
    case Op::Select: return simplify_select(node);
    case Op::CopyObject:
    case Op::CopyLogical: return node.operand(0)->type == node.type ? node.operand(0) : nullptr;
    default: return simplify_conversion(builder, node);
  }
}

void require_splittable(const Builder& builder, const Type* type) {
  const bool is_unsized = (type->type_flags & kHasUnsized) != 0;
  if (!is_unsized && type->leaf_count <= kMaxSplitLeaves) return;
  const Node copy{.op = Op::CopyObject, .location = builder.location, .block = &builder.block()};
  if (is_unsized) {
    cannot_lower(
        builder.module(), copy,
        "an array is copied whole, and its length is not known yet; give the specialization "
        "constant that sizes it a value with --spec ID=VALUE",
        ErrorCode::kNeedsSpecialization);
  }
  cannot_lower(builder.module(), copy,
               concat("a value of more than ", kMaxSplitLeaves, " scalars is copied whole"));
}

}  // namespace spvlower
