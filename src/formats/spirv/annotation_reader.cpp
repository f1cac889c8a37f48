#include "formats/spirv/annotation_reader.hpp"

#include <set>
#include <tuple>

#include "formats/spirv/flag_decorations.hpp"
#include "ir/diagnostics.hpp"
#include "ir/limits.hpp"

namespace spvlower {
namespace {

Op get_member_form(Op form) {
  if (form == Op::DecorateString) return Op::MemberDecorateString;
  return form == Op::DecorateId ? Op::MemberDecorateIdEXT : Op::MemberDecorate;
}

// A target may get one decoration from several groups, or from one group twice, but most
// decorations are invalid when they are repeated directly.
void remove_duplicate_decorations(Annotation*& list) {
  std::set<std::tuple<uint32_t, Decoration, std::string>> seen;
  for (Annotation** link = &list; *link != nullptr;) {
    const Annotation& annotation = **link;
    std::string operands;
    for (const Node* operand : annotation.operands) {
      if (operand == nullptr) continue;  // Defined after the target, which is invalid.
      operands += operand->op == Op::Text ? concat(get_text(operand)) : concat(operand->index);
      operands += '\0';
    }
    const bool is_first = annotation.is_name() ||
                          seen.emplace(annotation.member, annotation.decoration, operands).second;
    if (is_first) {
      link = &(*link)->next;
    } else {
      *link = annotation.next;
    }
  }
}

}  // namespace

bool AnnotationReader::read_instruction() {
  switch (decoder_.op()) {
    case Op::Name:
    case Op::Decorate:
    case Op::DecorateId:
    case Op::DecorateString: read_annotation(false); return true;
    case Op::MemberName:
    case Op::MemberDecorate:
    case Op::MemberDecorateIdEXT:
    case Op::MemberDecorateString: read_annotation(true); return true;
    case Op::DecorationGroup: return true;
    case Op::GroupDecorate: read_group_decoration(false); return true;
    case Op::GroupMemberDecorate: read_group_decoration(true); return true;
    default: return false;
  }
}

void AnnotationReader::read_annotation(bool has_member) {
  const uint32_t target_id = decoder_.take_word();
  Annotation annotation{decoder_.op(), has_member ? decoder_.take_word() : kWhole, {}, {}, nullptr};
  if (has_member && annotation.member >= kMaxStructMembers)
    decoder_.reject("member index is ", annotation.member, "; the limit is ",
                    kMaxStructMembers - 1);
  annotation.operands =
      module_.copy(decoder_.take_operands(decoder_.get_layout() + (has_member ? 2 : 1)));
  if (decoder_.allow_forward_references(annotation.operands))
    id_operands_.push_back(annotation.operands);
  if (!annotation.is_name()) {
    annotation.decoration = static_cast<Decoration>(annotation.operands[0]->constant_value());
    annotation.operands = annotation.operands.subspan(1);
  }
  add_annotation(target_id, annotation);
}

PendingAnnotations& AnnotationReader::edit_pending(uint32_t id) {
  decoder_.get_definition(id);  // Checks the id bound.
  if (id >= index_by_id_.size()) index_by_id_.resize(id + 1);
  if (index_by_id_[id] == 0) {
    pending_.push_back({});
    index_by_id_[id] = static_cast<uint32_t>(pending_.size());
  }
  return pending_[index_by_id_[id] - 1];
}

void AnnotationReader::add_annotation(uint32_t target_id, const Annotation& annotation) {
  if (const Node* target = decoder_.get_definition(target_id)) {
    // These two are defined in earlier sections, and annotations do not affect them.
    if (annotation.is_name() || target->op == Op::String || target->op == Op::ExtInstImport) return;
    decoder_.reject("target %", target_id, " is defined before its decoration");
  }
  PendingAnnotations& pending = edit_pending(target_id);
  module_.has_volatile |= annotation.is(Decoration::Volatile);
  if (!annotation.is_name() && annotation.member == kWhole) {
    for (const auto& [flag, decoration] : kFlagDecorations) {
      if (decoration != annotation.decoration) continue;
      pending.node_flags |= flag;
      return;
    }
    if (annotation.is(Decoration::ArrayStride)) {
      pending.array_stride = static_cast<uint32_t>(annotation.operands[0]->constant_value());
      return;
    }
  }
  pending.has_decoration |= !annotation.is_name();
  pending.list = module_.make_annotation(annotation, pending.list);
}

void AnnotationReader::read_group_decoration(bool has_members) {
  const PendingAnnotations group = edit_pending(decoder_.take_word());
  while (!decoder_.is_exhausted()) {
    const uint32_t target_id = decoder_.take_word();
    const uint32_t member = has_members ? decoder_.take_word() : kWhole;
    const auto apply_decoration = [&](Op form, Decoration decoration, std::span<Value> operands) {
      add_annotation(target_id, {has_members ? get_member_form(form) : form, member, decoration,
                                 operands, nullptr});
    };
    edit_pending(target_id).has_group = true;
    for (const auto& [flag, decoration] : kFlagDecorations) {
      if ((group.node_flags & flag) != 0) apply_decoration(Op::Decorate, decoration, {});
    }
    if (group.array_stride != 0) {
      apply_decoration(Op::Decorate, Decoration::ArrayStride,
                       module_.copy({module_.literal(group.array_stride)}));
    }
    for (const Annotation* source = group.list; source != nullptr; source = source->next) {
      if (++group_decoration_count_ > kMaxIdBound)
        decoder_.reject("decoration groups expand to more than ", kMaxIdBound, " decorations");
      if (!source->is_name()) apply_decoration(source->form, source->decoration, source->operands);
    }
  }
}

void AnnotationReader::attach_annotations(Node& node, const PendingAnnotations& pending) const {
  node.annotations = pending.list;
  if (!is_type(node.op)) node.flags |= pending.node_flags;
  if (pending.has_decoration) node.flags |= kNoSimplify;
  if (pending.has_group) remove_duplicate_decorations(node.annotations);
  const uint32_t member_count = node.op == Op::TypeStruct ? node.operand_count : 0;
  for (const Annotation* annotation = node.annotations; annotation != nullptr;
       annotation = annotation->next) {
    if (annotation->member != kWhole && annotation->member >= member_count) {
      decoder_.reject(get_display_name(annotation->form), " refers to member ", annotation->member,
                      ", but the member count is ", member_count);
    }
  }
}

void AnnotationReader::define_interned(Value node) {
  decoder_.define_result(node);
  const Annotation* name = get_pending().list;
  if (node->annotations == nullptr && name != nullptr && name->form == Op::Name)
    module_.add_annotation(*node, *name);
}

void AnnotationReader::check_id_operands() const {
  for (const std::span<Value> operands : id_operands_) {
    for (const Node* operand : operands) {
      if (operand->block != nullptr || operand->op == Op::Label || operand->op == Op::Function) {
        malformed("an operand of a decoration is ", describe(module_, *operand),
                  "; expected a constant, a type or a global variable");
      }
    }
  }
}

}  // namespace spvlower
