#include "passes/interface/stage_variable.hpp"

#include "ir/diagnostics.hpp"
#include "passes/edits.hpp"
#include "passes/interface/stage_constants.hpp"

namespace spvlower {
namespace {

// Far more than any device has.
constexpr uint64_t kMaxSplitLocationCount = 4096;

using AnnotationList = SmallVector<const Annotation*>;

std::optional<uint32_t> find_literal(const AnnotationList& annotations, Decoration decoration) {
  for (const Annotation* annotation : annotations) {
    if (annotation->is(decoration)) return annotation->operands[0]->constant_value();
  }
  return {};
}

// One list for each member of a struct, or a single list for any other node.
std::vector<AnnotationList> group_annotations(const Node& node) {
  const bool is_struct = node.op == Op::TypeStruct;
  std::vector<AnnotationList> groups(is_struct ? node.operand_count : 1);
  for (const Annotation* annotation = node.annotations; annotation != nullptr;
       annotation = annotation->next) {
    if (!is_struct || annotation->member != kWhole)
      groups[is_struct ? annotation->member : 0].push_back(annotation);
  }
  return groups;
}

// Splits one variable. The new variables take consecutive locations and transform feedback offsets,
// exactly as the elements of the old one did.
class VariableSplitter {
 public:
  VariableSplitter(Module& module, StageTypes& types, Node& old, bool is_arrayed,
                   std::vector<Value>& new_variables)
      : module_(module),
        types_(types),
        old_(old),
        vertex_array_(is_arrayed ? old.type->element : nullptr),
        new_variables_(new_variables) {}

  StageElement split_variable(Type* type) {
    Attributes attributes{group_annotations(old_)[0], std::string(old_.name()), {}};
    if (old_.operand_count > 1) attributes.initializers = get_vertex_initializers();
    location_ = find_literal(attributes.annotations, Decoration::Location);
    offset_ = variable_offset_ = find_literal(attributes.annotations, Decoration::Offset);
    return split_element(type, attributes);
  }

 private:
  // What an element inherits from the variable and from the members that contain it.
  struct Attributes {
    AnnotationList annotations;
    std::string name;
    Values initializers;  // One for each vertex. A single null applies to all vertices.
  };

  Values get_vertex_initializers() const {
    Value initializer = old_.operand(1);
    if (vertex_array_ == nullptr) return {initializer};
    if (initializer->op == Op::ConstantNull || initializer->op == Op::Undef)
      return {module_.null(vertex_array_->element)};
    module_.spend(vertex_array_->element_count());
    Values initializers;
    for (uint32_t vertex = 0; vertex < vertex_array_->element_count(); ++vertex)
      initializers.push_back(extract_constant_element(module_, initializer, vertex));
    return initializers;
  }

  StageElement split_element(Type* type, const Attributes& attributes) {
    if (offset_ && get_feedback_alignment(type) == 2) *offset_ += *offset_ % 8;
    // A built-in array stays one variable, except the sample mask, which has a single word.
    const auto builtin = find_literal(attributes.annotations, Decoration::BuiltIn);
    if (builtin &&
        (builtin != std::to_underlying(BuiltIn::SampleMask) || type->element_count() != 1))
      return {type, create_variable(type, attributes), {}};
    // The members of a block have decorations that a struct inside a variable cannot have.
    if (!types_.get_layout(type).needs_split && !is_block(strip_arrays(type)))
      return {type, create_variable(type, attributes), {}};
    if (type->is_vector()) return {type, nullptr, split_vector(type, attributes)};
    if (type->is_struct()) return {type, nullptr, split_struct(type, attributes)};
    if (type->element_count() == 0) reject_unknown_length();
    StageElement element{type, nullptr, {}};
    for (uint32_t index = 0; index < type->element_count(); ++index) {
      element.children.push_back(
          split_element(type->element, select_element(attributes, index, concat(index))));
    }
    return element;
  }

  Attributes select_element(Attributes attributes, uint32_t index, std::string_view name) const {
    if (!attributes.name.empty()) attributes.name += '_';
    attributes.name += name;
    for (Value& initializer : attributes.initializers)
      initializer = extract_constant_element(module_, initializer, index);
    return attributes;
  }

  std::vector<StageElement> split_vector(const Type* type, const Attributes& attributes) {
    std::vector<StageElement> halves;
    for (const uint32_t first : {0U, 2U}) {
      const uint32_t count = std::min(type->component_count - first, 2U);
      Type* half_type = module_.with_component_count(type, count);
      Attributes half = attributes;
      if (first != 0 && !half.name.empty()) half.name += count == 1 ? "_z" : "_zw";
      for (Value& initializer : half.initializers) {
        Values components;
        for (uint32_t index = first; index < first + count; ++index)
          components.push_back(extract_constant_element(module_, initializer, index));
        initializer =
            count == 1 ? components[0] : make_composite_constant(module_, half_type, components);
      }
      halves.push_back({half_type, create_variable(half_type, half), {}});
    }
    return halves;
  }

  std::vector<StageElement> split_struct(const Type* type, const Attributes& attributes) {
    const bool has_member_offsets = is_block(type);
    if (has_member_offsets) offset_ = variable_offset_;
    std::vector<StageElement> members;
    for (uint32_t index = 0; const AnnotationList& own : group_annotations(*type)) {
      const auto name = std::ranges::find_if(own, &Annotation::is_name);
      Attributes member = select_element(
          attributes, index,
          name != own.end() ? concat(get_text((*name)->operands[0])) : concat(index));
      for (const Annotation* annotation : own) {
        if (annotation->is_name()) continue;
        member.annotations.erase_if(
            [&](const Annotation* outer) { return outer->is(annotation->decoration); });
        member.annotations.push_back(annotation);
      }
      if (const auto location = find_literal(own, Decoration::Location)) location_ = location;
      const auto offset = find_literal(own, Decoration::Offset);
      if (has_member_offsets && (offset || !variable_offset_)) offset_ = offset;
      members.push_back(split_element(type->element_type(index++), member));
    }
    if (has_member_offsets) ++block_index_;
    return members;
  }

  Value create_variable(Type* type, const Attributes& attributes) {
    const bool is_builtin = find_literal(attributes.annotations, Decoration::BuiltIn).has_value();
    if (!location_ && !is_builtin) {
      if (has_unknown_length_) reject_unknown_length();
      cannot_lower(module_, old_, "the variable must be split, but has no Location decoration");
    }
    Type* new_type = types_.map(type);
    Type* pointee = vertex_array_ == nullptr
                        ? new_type
                        : module_.type(Op::TypeArray, {new_type, vertex_array_->operand(1)});
    Value variable =
        replace_variable(module_, old_, pointee, [](const Annotation&) { return false; });
    new_variables_.push_back(variable);
    if (new_type == type) variable->flags |= old_.flags & kRelaxed;
    decorate_variable(*variable, attributes, new_type == type);
    if (!attributes.initializers.empty())
      module_.set_operands(*variable, {old_.operand(0), make_initializer(attributes, pointee)});

    if (is_builtin) return variable;
    module_.decorate(*variable, Decoration::Location, {*location_});
    const StageLayout& layout = types_.get_layout(type);
    *location_ += static_cast<uint32_t>(layout.location_count);
    if (offset_) *offset_ += static_cast<uint32_t>(4 * layout.word_count);
    if ((type->type_flags & kHasUnsized) != 0) {
      if (offset_) reject_unknown_length();
      has_unknown_length_ = true;
      location_.reset();
    }
    return variable;
  }

  void decorate_variable(Node& variable, const Attributes& attributes, bool keeps_type) const {
    if (!attributes.name.empty()) module_.set_name(variable, attributes.name);
    for (const Annotation* annotation : attributes.annotations) {
      if (annotation->is_name()) continue;
      switch (annotation->decoration) {
        case Decoration::Location:
        case Decoration::Offset:
        case Decoration::XfbBuffer:
        case Decoration::ColMajor:
        case Decoration::RowMajor:
        case Decoration::MatrixStride: continue;
        case Decoration::RelaxedPrecision:
          if (keeps_type) variable.flags |= kRelaxed;
          continue;
        default: break;
      }
      Annotation copy = *annotation;
      copy.member = kWhole;
      if (copy.form == Op::MemberDecorate) copy.form = Op::Decorate;
      if (copy.form == Op::MemberDecorateString) copy.form = Op::DecorateString;
      module_.add_annotation(variable, copy);
    }
    if (const auto buffer = find_literal(attributes.annotations, Decoration::XfbBuffer)) {
      // Each element of an array of blocks is captured in a buffer of its own.
      module_.decorate(variable, Decoration::XfbBuffer, {*buffer + block_index_});
      if (offset_) module_.decorate(variable, Decoration::Offset, {*offset_});
    }
  }

  Value make_initializer(const Attributes& attributes, Type* pointee) const {
    if (vertex_array_ == nullptr)
      return widen_stage_constant(module_, attributes.initializers[0], pointee);
    if (attributes.initializers.size() != pointee->element_count()) return module_.null(pointee);
    Values vertices;
    for (Value initializer : attributes.initializers)
      vertices.push_back(widen_stage_constant(module_, initializer, pointee->element));
    return make_composite_constant(module_, pointee, vertices);
  }

  [[noreturn]] void reject_unknown_length() const {
    cannot_lower(module_, old_,
                 "the variable must be split, but its locations depend on an array length that is "
                 "a specialization constant; set it with --spec or --spec-defaults",
                 ErrorCode::kNeedsSpecialization);
  }

  Module& module_;
  StageTypes& types_;
  Node& old_;
  const Type* vertex_array_;
  std::vector<Value>& new_variables_;
  std::optional<uint32_t> location_;  // Of the next variable.
  std::optional<uint32_t> offset_;    // Likewise, in bytes; empty if it is not captured.
  std::optional<uint32_t> variable_offset_;
  uint32_t block_index_ = 0;
  bool has_unknown_length_ = false;
};

}  // namespace

StageVariable replace_stage_variable(Module& module, StageTypes& types, Node& old, bool is_arrayed,
                                     std::vector<Value>& new_variables) {
  Type* type = is_arrayed ? old.type->element->element : old.type->element;
  const StageLayout& layout = types.get_layout(type);
  if (layout.needs_split && !has_stage_decoration(old, Decoration::PerTaskNV)) {
    if (layout.location_count > kMaxSplitLocationCount) {
      cannot_lower(module, old,
                   concat("the variable consumes ", layout.location_count,
                          " locations; the limit is ", kMaxSplitLocationCount));
    }
    return {VariableSplitter(module, types, old, is_arrayed, new_variables).split_variable(type),
            is_arrayed};
  }
  Type* pointee = types.map(old.type->element);
  Value variable = replace_variable(module, old, pointee, [](const Annotation&) { return true; });
  new_variables.push_back(variable);
  if (old.operand_count > 1) {
    module.set_operands(*variable,
                        {old.operand(0), widen_stage_constant(module, old.operand(1), pointee)});
  }
  return {{type, variable, {}}, is_arrayed};
}

bool has_stage_decoration(const Node& variable, Decoration decoration) {
  if (variable.find_decoration(decoration) != nullptr) return true;
  for (const Annotation* annotation = strip_arrays(variable.type->element)->annotations;
       annotation != nullptr; annotation = annotation->next) {
    if (annotation->is(decoration)) return true;
  }
  return false;
}

}  // namespace spvlower
