#pragma once

#include "formats/spirv/decoder.hpp"

namespace spvlower {

// The names and decorations of an id, which precede its definition.
struct PendingAnnotations {
  Annotation* list = nullptr;
  uint32_t array_stride = 0;
  uint8_t node_flags = 0;
  bool has_decoration = false;  // `list` has an annotation that is not a name.
  bool has_group = false;       // A decoration group was applied, so `list` may have duplicates.
};

// Reads names, decorations and decoration groups, and attaches them to nodes as those are defined.
class AnnotationReader {
 public:
  AnnotationReader(Module& module, Decoder& decoder) : module_(module), decoder_(decoder) {}

  // Reads the current instruction; false if it is not an annotation.
  bool read_instruction();

  // The annotations of the current instruction's result id.
  PendingAnnotations get_pending() const {
    const PendingAnnotations* pending = find_pending(decoder_.result_id());
    return pending != nullptr ? *pending : PendingAnnotations{};
  }

  // Defines the current result id as `node`, which takes all of the id's annotations.
  void define_unique(Value node) {
    if (decoder_.result_id() == 0) return;
    decoder_.define_result(node);
    if (const PendingAnnotations* pending = find_pending(decoder_.result_id()))
      attach_annotations(*node, *pending);
  }
  // Defines the current result id as an interned `node`, which takes at most a name.
  void define_interned(Value node);

  // Call after forward references are resolved.
  void check_id_operands() const;

 private:
  const PendingAnnotations* find_pending(uint32_t id) const {
    return id < index_by_id_.size() && index_by_id_[id] != 0 ? &pending_[index_by_id_[id] - 1]
                                                             : nullptr;
  }
  PendingAnnotations& edit_pending(uint32_t id);
  void read_annotation(bool has_member);
  void read_group_decoration(bool has_members);
  void add_annotation(uint32_t target_id, const Annotation& annotation);
  void attach_annotations(Node& node, const PendingAnnotations& pending) const;

  Module& module_;
  Decoder& decoder_;
  SmallVector<uint32_t, 1> index_by_id_;  // The index into `pending_` plus 1, or 0.
  SmallVector<PendingAnnotations, 64> pending_;
  SmallVector<std::span<Value>> id_operands_;  // Of each decoration that refers to ids.
  size_t group_decoration_count_ = 0;
};

}  // namespace spvlower
