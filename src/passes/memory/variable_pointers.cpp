#include "passes/memory/variable_pointers.hpp"

#include "emulate/words.hpp"
#include "ir/diagnostics.hpp"
#include "passes/memory/pointer_syntax.hpp"
#include "rewrite/structured.hpp"

namespace spvlower {
namespace {

enum EncodedComponent : uint32_t { kRootId, kDescriptorIndex, kByteOffset };

bool is_writable(const MemoryRoot& root) {
  const TypeView* block = root.view->element != nullptr ? root.view->element : root.view;
  return (root.options.qualifiers & kNonWritable) == 0 &&
         block->type->find_decoration(Decoration::NonWritable, 0) == nullptr;
}

}  // namespace

// An OpBufferPointerEXT cannot be rebuilt from an integer, so its result must be available.
void VariablePointers::require_reachable_roots(const PointerClass& pointer_class) const {
  for (Value root : pointer_class.roots) {
    const auto is_dominated = [&](Value carrier) {
      return carrier->block != nullptr && carrier->block->function == root->block->function &&
             root->block->dominates(carrier->block) && carrier->op != Op::Variable &&
             !(carrier->op == Op::Phi && carrier->block == root->block);
    };
    if (root->op == Op::BufferPointerEXT &&
        !std::ranges::all_of(pointer_class.carriers, is_dominated)) {
      cannot_lower(module_, *root,
                   "its buffer is rewritten as words, and a variable pointer into it is held in a "
                   "variable or selected in a block that it does not dominate");
    }
  }
}

std::vector<VariablePointers::AccessTarget> VariablePointers::list_targets(
    const PointerClass& pointer_class) const {
  std::map<uint32_t, std::vector<Value>> descriptor_indexes;  // By root id.
  for (Value chain : pointer_class.root_chains) {
    const size_t base = get_pointer_operand_index(chain->op);
    const MemoryRoot* root = roots_.get(chain->operand(base));
    const size_t position = base + (has_element_index(chain->op) ? 2 : 1);
    if (root->view->element != nullptr && position < chain->operand_count)
      descriptor_indexes[root->id].push_back(chain->operand(position));
  }
  std::vector<AccessTarget> targets;
  for (Value old_root : pointer_class.roots) {
    const MemoryRoot* root = roots_.get(old_root);
    std::vector<Value>& indexes = descriptor_indexes[root->id];
    if (indexes.empty() || std::ranges::any_of(indexes, &Node::block)) indexes = {nullptr};
    std::ranges::sort(indexes, {}, [](Value index) { return index != nullptr ? index->index : 0; });
    indexes.erase(std::ranges::unique(indexes).begin(), indexes.end());
    for (Value index : indexes) {
      if (targets.empty() || targets.back().root->id != root->id || index != nullptr)
        targets.push_back({root, index});
    }
  }
  return targets;
}

Type* VariablePointers::get_encoded_type(Type* type) {
  if (!classes_.holds_pointer(type)) return type;
  if (is_rewritable_pointer(type)) return module_.uint_type(32, 3);
  if (Type* cached = encoded_types_.get(type)) return cached;
  Values operands(type->operands());
  for (Value& operand : operands) {
    if (is_type(operand->op)) operand = get_encoded_type(static_cast<Type*>(operand));
  }
  return encoded_types_[type] = module_.type(type->op, operands);
}

Value VariablePointers::encode_constant(Value constant) {
  Type* type = get_encoded_type(constant->type);
  if (const MemoryRoot* root = roots_.get(constant))
    return module_.constant_composite(type,
                                      {module_.u32(root->id), module_.u32(0), module_.u32(0)});
  if (constant->op != Op::ConstantComposite) return module_.null(type);
  Values elements(constant->operands());
  for (Value& element : elements) {
    if (classes_.holds_pointer(element->type)) element = encode_constant(element);
  }
  return module_.constant_composite(type, elements);
}

void VariablePointers::encode_class(const PointerClass& pointer_class) {
  require_reachable_roots(pointer_class);
  targets_[pointer_class.roots[0]->index] = list_targets(pointer_class);
  for (Value carrier : pointer_class.carriers) {
    carrier_classes_[carrier] = &pointer_class;
    for (Value& operand : carrier->operands()) {
      const bool is_constant = operand->block == nullptr && !is_variable(operand->op) &&
                               operand->op != Op::FunctionParameter;
      const bool is_initializer = carrier->op == Op::Variable && roots_.get(operand) != nullptr;
      if ((is_constant || is_initializer) && classes_.holds_pointer(operand->type))
        operand = encode_constant(operand);
    }
    if (is_rewritable_pointer(carrier->type)) original_types_[carrier] = carrier->type;
    carrier->type = get_encoded_type(carrier->type);
    carrier->possible_ones = carrier->type->mask();
    carrier->is_simplified = false;
  }
}

MemoryAddress VariablePointers::decode(Builder& builder, Value pointer) const {
  MemoryAddress address{.kind = MemoryAddress::Kind::kVariable,
                        .type = get_original_type(*pointer)->element,
                        .flags = static_cast<uint8_t>(pointer->flags & kNonUniform),
                        .pointer_class = carrier_classes_.get(pointer),
                        .base = resolve_replacement(pointer)};
  address.has_explicit_layout = get_original_type(*pointer)->storage() != StorageClass::Workgroup ||
                                std::ranges::all_of(address.pointer_class->roots, [&](Value root) {
                                  return roots_.get(root)->options.has_explicit_layout;
                                });
  address.word.bytes = builder.extract(address.base, kByteOffset);
  return address;
}

Value VariablePointers::encode(Builder& builder, const MemoryAddress& address) const {
  if (address.kind == MemoryAddress::Kind::kView || address.kind == MemoryAddress::Kind::kNative)
    return nullptr;
  Values components{nullptr, module_.u32(0), address.word.get_byte_offset(builder).value};
  if (address.kind == MemoryAddress::Kind::kVariable) {
    components[kRootId] = builder.extract(address.base, kRootId);
    components[kDescriptorIndex] = builder.extract(address.base, kDescriptorIndex);
  } else {
    components[kRootId] = module_.u32(address.root->id);
    if (!address.word.path.indexes.empty())
      components[kDescriptorIndex] = to_word(builder, address.word.path.indexes[0], true).value;
  }
  return builder.construct(module_.uint_type(32, 3), components);
}

Values VariablePointers::for_each_target(Builder& builder, const MemoryAddress& address,
                                         bool writes, Values results,
                                         FunctionRef<Values(const MemoryAddress&)> access) const {
  std::vector<AccessTarget> targets = targets_.at(address.pointer_class->roots[0]->index);
  if (writes)
    std::erase_if(targets, [](const AccessTarget& target) { return !is_writable(*target.root); });
  const Int root_id = as_int(builder, builder.extract(address.base, kRootId));
  const Int descriptor_index = as_int(builder, builder.extract(address.base, kDescriptorIndex));
  for (const auto& [root, constant_index] : targets) {
    MemoryAddress resolved = address;
    resolved.kind = MemoryAddress::Kind::kWords;
    resolved.base = nullptr;
    resolved.root = root;
    resolved.word.path.base = root->pointer;
    const TypeView* block = root->view;
    if (block->element != nullptr) {
      block = block->element;
      resolved.word.path.indexes.push_back(constant_index != nullptr ? constant_index
                                                                     : descriptor_index.value);
    }
    resolved.word.segment = block->segment;
    if (targets.size() == 1) return access(resolved);

    Bool is_selected = root_id == root->id;
    if (constant_index != nullptr)
      is_selected = is_selected & (descriptor_index == to_word(builder, constant_index, true));
    results =
        if_(builder, is_selected.value, [&] { return access(resolved); }, [&] { return results; });
  }
  return results;
}

}  // namespace spvlower
