#include "passes/interface/stage_access.hpp"

#include "emulate/words.hpp"
#include "rewrite/simplify_composites.hpp"
#include "rewrite/structured.hpp"

namespace spvlower {
namespace {

// Loads and stores share one traversal. Its `stored` parameter is the value to store, or null for a
// load, and its functions return the loaded value, or null for a store.
class StageAccess {
 public:
  StageAccess(Builder& builder, const Node& instruction, size_t pointer_index)
      : builder_(builder),
        module_(builder.module()),
        instruction_(instruction),
        pointer_index_(pointer_index) {}

  Value access_variable(const StageVariable& variable, Operands indices, Value stored) {
    if (!variable.is_arrayed) return access_element(variable.root, indices, stored);
    const auto access_vertex = [&](Value vertex, Operands rest, Value value) {
      vertex_ = vertex;
      return access_element(variable.root, rest, value);
    };
    if (!indices.empty()) return access_vertex(indices[0], indices.subspan(1), stored);
    return access_each(get_pointer_type()->element, stored, [&](uint32_t index, Value value) {
      return access_vertex(module_.u32(index), {}, value);
    });
  }

 private:
  const Type* get_pointer_type() const { return instruction_.operand(pointer_index_)->type; }

  Value access_each(Type* type, Value stored, FunctionRef<Value(uint32_t, Value)> access) {
    if (stored == nullptr)
      return builder_.map_elements(type, [&](uint32_t index) { return access(index, nullptr); });
    require_splittable(builder_, type);
    for (uint32_t index = 0; index < type->element_count(); ++index)
      access(index, builder_.extract(stored, index));
    return nullptr;
  }

  Value access_element(const StageElement& element, Operands indices, Value stored) {
    if (element.first_component) return access_packed_element(element, indices, stored);
    if (element.variable != nullptr) return access_new_variable(element, indices, stored);
    const std::vector<StageElement>& children = element.children;
    if (indices.empty()) {
      if (element.type->is_vector()) return access_split_vector(element, stored);
      return access_each(element.type, stored, [&](uint32_t index, Value value) {
        return access_element(children[index], {}, value);
      });
    }
    const Int index = to_word(builder_, indices[0], false);
    if (!element.type->is_vector()) {
      return select_child(index, children, [&](const StageElement& child) {
        return access_element(child, indices.subspan(1), stored);
      });
    }
    const Int component = index & 1;
    return select_child(index >> 1, children, [&](const StageElement& half) {
      return access_element(half, Operands{component.value}.first(half.type->is_vector() ? 1 : 0),
                            stored);
    });
  }

  Value access_packed_element(const StageElement& element, Operands indices, Value stored) {
    const auto access_at = [&](Int index, Value value) {
      Value component = (index + *element.first_component).value;
      return emit_access(
          builder_.access(element.variable, {component}, element.type->component_type()), value);
    };
    if (!indices.empty()) return access_at(to_word(builder_, indices[0], false), stored);
    if (element.type->is_scalar()) return access_at(make_word_constant(builder_, 0), stored);
    return access_each(element.type, stored, [&](uint32_t index, Value value) {
      return access_at(make_word_constant(builder_, index), value);
    });
  }

  Value access_split_vector(const StageElement& vector, Value stored) {
    Values components;
    for (uint32_t first = 0; const StageElement& half : vector.children) {
      Value value = nullptr;
      if (stored != nullptr) {
        value = builder_.map_components(
            half.type, [&](uint32_t index) { return builder_.extract(stored, first + index); });
      }
      value = access_element(half, {}, value);
      for (uint32_t index = 0; value != nullptr && index < half.type->component_count; ++index)
        components.push_back(builder_.get_component(value, index));
      first += half.type->component_count;
    }
    return stored == nullptr ? builder_.construct(vector.type, components) : nullptr;
  }

  // Inputs are all read and then selected, which keeps interpolation out of divergent control flow.
  // Other invocations may be writing an output, so only the indexed child of one is accessed.
  Value select_child(Int index, const std::vector<StageElement>& children,
                     FunctionRef<Value(const StageElement&)> access) {
    if (index.is_constant())
      return access(children[std::min<size_t>(index.value->constant_value(), children.size() - 1)]);
    // A storage-only type cannot be an operand of a select or a phi.
    Type* type = instruction_.type;
    if ((type->type_flags & module_.storage_only) != 0 && type->component_count != 0)
      type = module_.with_width(type, 32);
    Value result = nullptr;
    for (uint32_t child_index = 0; const StageElement& child : children) {
      Value condition = (index == child_index++).value;
      if (instruction_.op == Op::Store) {
        if_(builder_, condition, [&] { access(child); });
      } else if (get_pointer_type()->storage() == StorageClass::Input) {
        Value value = convert_width(access(child), type);
        result =
            result == nullptr ? value : builder_.emit(Op::Select, type, {condition, value, result});
      } else {
        result = if_(
            builder_, condition, [&] { return Values{convert_width(access(child), type)}; },
            [&] { return Values{result != nullptr ? result : module_.null(type)}; })[0];
      }
    }
    return result != nullptr ? convert_width(result, instruction_.type) : nullptr;
  }

  Value access_new_variable(const StageElement& element, Operands indices, Value stored) {
    Type* old_type = element.type;
    Type* new_type = element.variable->type->element;
    Values chain;
    if (vertex_ != nullptr) {
      chain.push_back(vertex_);
      new_type = new_type->element;
    }
    Value component = nullptr;
    for (Value index : indices) {
      if (old_type->width == 64 && new_type != old_type) {
        component = index;
        break;
      }
      chain.push_back(index);
      old_type = old_type->element_type(index->constant_value());
      new_type = new_type->element_type(index->constant_value());
    }
    Value pointer =
        chain.empty() ? element.variable : builder_.access(element.variable, chain, new_type);
    return component != nullptr ? access_component(pointer, old_type->element, component, stored)
                                : access_value(pointer, old_type, stored);
  }

  // One component of a 64-bit vector, as two words of a uvec4 or of a uvec4[2].
  Value access_component(Value pointer, Type* type, Value component, Value stored) {
    const Int index = to_word(builder_, component, false);
    Values chain;
    if (pointer->type->element->is_array()) chain.push_back((index >> 1).value);
    const Int first_word = (index & 1) << 1;
    Values words = stored != nullptr ? to_words(builder_, stored) : Values(2, nullptr);
    for (uint32_t word = 0; word < 2; ++word) {
      chain.push_back((first_word | word).value);
      words[word] = emit_access(builder_.access(pointer, chain, module_.uint_type()), words[word]);
      chain.pop_back();
    }
    return stored == nullptr ? from_words(builder_, words, type) : nullptr;
  }

  // All of what `pointer` points to, whose old type is `type`.
  Value access_value(Value pointer, Type* type, Value stored) {
    Type* new_type = pointer->type->element;
    if (new_type == type) return emit_access(pointer, stored);
    if (type->width == 64) return access_words(pointer, type, stored);
    if (type->component_count == 0) {
      return access_each(type, stored, [&](uint32_t index, Value value) {
        return access_value(get_element_pointer(pointer, index), type->element_type(index), value);
      });
    }
    if (stored != nullptr) return emit_access(pointer, convert_width(stored, new_type));
    return convert_width(emit_access(pointer, nullptr), type);
  }

  Value access_words(Value pointer, Type* type, Value stored) {
    const bool is_array = pointer->type->element->is_array();
    Values words = stored != nullptr ? to_words(builder_, stored) : Values();
    for (uint32_t index = 0; index < (is_array ? 2U : 1U); ++index) {
      Value vector_pointer = is_array ? get_element_pointer(pointer, index) : pointer;
      Type* vector_type = vector_pointer->type->element;
      const uint32_t word_count = vector_type->component_count;
      if (stored != nullptr) {
        const Operands vector_words =
            Operands(words).subspan(size_t{index} * word_count, word_count);
        emit_access(vector_pointer, builder_.construct(vector_type, vector_words));
        continue;
      }
      Value vector = emit_access(vector_pointer, nullptr);
      for (uint32_t word = 0; word < word_count; ++word)
        words.push_back(builder_.extract(vector, word));
    }
    return stored == nullptr ? from_words(builder_, words, type) : nullptr;
  }

  Value get_element_pointer(Value pointer, uint32_t index) {
    return builder_.access(pointer, {module_.u32(index)},
                           pointer->type->element->element_type(index));
  }

  Value convert_width(Value value, Type* type) {
    if (value->type == type) return value;
    const Op integer_op = type->is_signed ? Op::SConvert : Op::UConvert;
    return builder_.emit(type->is_float() ? Op::FConvert : integer_op, type, {value});
  }

  // The original instruction on `pointer`, with its other operands.
  Value emit_access(Value pointer, Value stored) {
    Values operands;
    for (Value operand : instruction_.operands()) operands.push_back(resolve_replacement(operand));
    operands[pointer_index_] = pointer;
    if (stored == nullptr) return builder_.emit(instruction_.op, pointer->type->element, operands);
    operands[1] = stored;
    builder_.emit(Op::Store, module_.none(), operands);
    return nullptr;
  }

  Builder& builder_;
  Module& module_;
  const Node& instruction_;
  size_t pointer_index_;
  Value vertex_ = nullptr;  // The index into a per-vertex array.
};

}  // namespace

Value emit_stage_access(Builder& builder, const Node& instruction, size_t pointer_index,
                        const StagePointer& pointer) {
  Value stored =
      instruction.op == Op::Store ? resolve_replacement(instruction.operand(1)) : nullptr;
  Value result = StageAccess(builder, instruction, pointer_index)
                     .access_variable(*pointer.variable, pointer.indices, stored);
  return result != nullptr ? result : builder.module().none();
}

}  // namespace spvlower
