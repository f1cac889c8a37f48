#include "passes/wide_atomics/atomic_location.hpp"

#include <ranges>

#include "ir/diagnostics.hpp"
#include "ir/type_layout.hpp"
#include "target/atomic_features.hpp"

namespace spvlower {
namespace {

std::vector<uint32_t> get_descriptor_key(const Node& variable) {
  return {get_decoration_literal(variable, Decoration::DescriptorSet),
          get_decoration_literal(variable, Decoration::Binding)};
}

// Additions and subtractions commute with each other. Nop for an atomic that cannot be split.
Op get_commutative_kind(const Node& atomic) {
  const Type* type = get_atomic_value_type(atomic);
  if (!type->is_int() || type->width != 64) return Op::Nop;
  if (atomic.op >= Op::AtomicIIncrement && atomic.op <= Op::AtomicISub) return Op::AtomicIAdd;
  return atomic.op >= Op::AtomicAnd && atomic.op <= Op::AtomicXor ? atomic.op : Op::Nop;
}

void remove_restrict(Module& module, Node& node) {
  const Node original = node;
  node.annotations = nullptr;
  module.copy_annotations(original, node, [](const Annotation& annotation) {
    return !annotation.is(Decoration::Restrict);
  });
}

Type* replace_block(Module& module, const Type* descriptor_type, Type* block) {
  if (descriptor_type == nullptr || !descriptor_type->is_array()) return block;
  Values operands(descriptor_type->operands());
  operands[0] = replace_block(module, descriptor_type->element, block);
  return module.type(descriptor_type->op, operands);
}

// Every offset and stride on the path to a 64-bit integer is a multiple of its size.
Int compute_word_index(Builder& builder, const Type* type, Operands indexes) {
  Module& module = builder.module();
  Int word_index = make_word_constant(builder, 0);
  for (Value index : indexes) {
    if (type->is_struct()) {
      word_index =
          word_index + member_layouts(type)[index->constant_value()].offset.value_or(0) / 4;
    } else {
      Value word = index->type->width == 32
                       ? builder.cast(index, module.uint_type())
                       : builder.emit(Op::SConvert, module.uint_type(), {index});
      word_index = word_index + as_int(builder, word) * (type->is_vector() ? 2 : type->stride / 4);
    }
    type = type->element_type(index->constant_value());
  }
  return word_index;
}

}  // namespace

AtomicLocation find_atomic_location(Value pointer) {
  AtomicLocation location;
  std::vector<Value> reversed_indexes;
  pointer = resolve_replacement(pointer);
  while (pointer->op == Op::CopyObject || pointer->op == Op::AccessChain ||
         pointer->op == Op::InBoundsAccessChain) {
    location.is_non_uniform |= pointer->has(kNonUniform);
    for (Value index : pointer->operands().subspan(1) | std::views::reverse)
      reversed_indexes.push_back(resolve_replacement(index));
    pointer = resolve_replacement(pointer->operand(0));
  }
  if (pointer->op != Op::Variable) return {};
  location.variable = pointer;
  const Type* type = pointer->type->element;
  for (Value index : reversed_indexes | std::views::reverse) {
    (type->is_array() ? location.descriptor_indexes : location.indexes).push_back(index);
    if (type->is_array()) type = type->element;
  }
  return location;
}

AtomicAliasing::AtomicAliasing(const std::vector<Value>& buffer_atomics) {
  bool has_address = false;
  for (Value atomic : buffer_atomics) {
    Value variable = find_atomic_location(atomic->operand(0)).variable;
    if (variable == nullptr) {
      has_address = true;
      has_unknown_aliases_ |= !atomic->operand(0)->type->is_address();
      continue;
    }
    has_unknown_aliases_ |= variable->find_decoration(Decoration::Aliased) != nullptr;
    const auto [entry, is_new] =
        variables_by_binding_.emplace(get_descriptor_key(*variable), variable);
    if (entry->second != variable) entry->second = nullptr;
  }
  has_unknown_aliases_ |= has_address && !variables_by_binding_.empty();
  for (Value atomic : buffer_atomics) {
    const Op kind = get_commutative_kind(*atomic);
    const auto [entry, is_new] = kinds_.emplace(make_key(*atomic), kind);
    if (entry->second != kind) entry->second = Op::Nop;
  }
}

AtomicAliasing::Key AtomicAliasing::make_key(const Node& atomic) const {
  const AtomicLocation location = find_atomic_location(atomic.operand(0));
  if (has_unknown_aliases_ || location.variable == nullptr) return {};
  Key key = get_descriptor_key(*location.variable);
  if (variables_by_binding_.at(key) == nullptr) return key;
  const Type* type = strip_arrays(location.variable->type->element);
  for (Value index : location.indexes) {
    if (type->is_struct()) key.push_back(static_cast<uint32_t>(index->constant_value()));
    type = type->element_type(index->constant_value());
  }
  return key;
}

void AtomicAliasing::record_used_result(const Node& atomic) { kinds_[make_key(atomic)] = Op::Nop; }

bool AtomicAliasing::is_unobserved(const Node& atomic) const {
  return kinds_.at(make_key(atomic)) != Op::Nop;
}

Value add_word_buffer(Module& module, const Type* descriptor_type, uint32_t set, uint32_t binding) {
  const bool has_storage_class =
      module.version >= spirv_version(1, 3) ||
      std::ranges::contains(module.extensions, "SPV_KHR_storage_buffer_storage_class");
  Type* block = module.make_block_type(
      module.word_array_type(), has_storage_class ? Decoration::Block : Decoration::BufferBlock);
  Type* pointer =
      module.pointer_type(has_storage_class ? StorageClass::StorageBuffer : StorageClass::Uniform,
                          replace_block(module, descriptor_type, block));
  Value variable =
      module.globals.emplace_back(module.make(Op::Variable, pointer, {pointer->operand(0)}));
  module.decorate(*variable, Decoration::DescriptorSet, {set});
  module.decorate(*variable, Decoration::Binding, {binding});
  return variable;
}

Value AtomicWordViews::get_view(Module& module, Node& variable) {
  Value& view = views_[&variable];
  if (view != nullptr) return view;
  const std::vector<uint32_t> key = get_descriptor_key(variable);
  view = add_word_buffer(module, variable.type->element, key[0], key[1]);
  module.set_name(*view, "spvlower_atomic_words");
  remove_restrict(module, variable);
  remove_restrict(module, *strip_arrays(variable.type->element));
  for (Value aliased : {&variable, view}) {
    if (aliased->find_decoration(Decoration::Aliased) == nullptr)
      module.decorate(*aliased, Decoration::Aliased);
  }
  return view;
}

WordPair AtomicWordViews::locate_words(Builder& builder, const Node& atomic) {
  Module& module = builder.module();
  Value pointer = resolve_replacement(atomic.operand(0));
  Values operands;
  Int word_index{};
  Int first_index = make_word_constant(builder, 0);
  uint8_t flags = 0;
  if (pointer->type->is_address()) {
    if (address_type_ == nullptr) {
      address_type_ =
          module.pointer_type(StorageClass::PhysicalStorageBuffer,
                              module.make_block_type(module.array_type(module.uint_type(), 2, 4)));
    }
    Value address = builder.emit(Op::ConvertPtrToU, module.uint_type(64), {pointer});
    operands = {builder.emit(Op::ConvertUToPtr, address_type_, {address})};
    word_index = zero_extend(as_int(builder, address)) >> 2;
  } else {
    const AtomicLocation location = find_atomic_location(pointer);
    if (location.variable == nullptr)
      cannot_lower(module, atomic,
                   "its pointer is not a typed access chain from a buffer variable");
    operands = {get_view(module, *location.variable)};
    operands.append(location.descriptor_indexes);
    first_index = word_index = compute_word_index(
        builder, strip_arrays(location.variable->type->element), location.indexes);
    flags = location.is_non_uniform ? kNonUniform : 0;
  }
  Type* word_pointer = module.pointer_type(operands[0]->type->storage(), module.uint_type());
  operands.push_back(module.u32(0));
  operands.push_back(first_index.value);
  Value low_pointer = builder.emit(Op::AccessChain, word_pointer, operands, flags);
  operands.back() = (first_index + 1).value;
  return {low_pointer, builder.emit(Op::AccessChain, word_pointer, operands, flags), word_index};
}

}  // namespace spvlower
