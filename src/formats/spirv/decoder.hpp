#pragma once

#include "ir/module.hpp"
#include "support/error.hpp"

namespace spvlower {

// Iterates over a module's instructions, and decodes their operands according to the grammar.
class Decoder {
 public:
  Decoder(Module& module, std::span<const uint32_t> words);

  // Moves to the next instruction; false at the end.
  bool advance();

  Op op() const { return op_; }
  Type* result_type() const { return result_type_; }
  uint32_t result_id() const { return result_id_; }

  bool is_exhausted() const { return next_ == end_; }
  SPVLOWER_INLINE uint32_t take_word() {
    if (is_exhausted()) reject_missing_operand();
    return *next_++;
  }
  uint32_t peek_word(size_t offset) const {
    if (offset >= static_cast<size_t>(end_ - next_)) reject_missing_operand();
    return next_[offset];
  }
  // The remaining words as operands; valid until the next call.
  std::span<Value> take_operands() { return take_operands(get_layout()); }
  std::span<Value> take_operands(const char* layout);
  // The instruction with its remaining words as operands, which may be defined later.
  SPVLOWER_INLINE Value take_node() {
    const auto count = static_cast<size_t>(end_ - next_);
    if (count < syntax_->min_id_count || count > syntax_->max_id_count)
      return take_node(get_layout());
    Value node = module_.make_unfilled(op_, result_type_, count);
    for (size_t index = 0; index < count; ++index) {
      Value& operand = node->operand(index) = get_definition(next_[index]);
      if (operand == nullptr) forward_references_.push_back({&operand, next_[index]});
    }
    return node;
  }
  Value take_node(const char* layout);
  const char* get_layout() const { return syntax_->layout(); }
  void require_exhausted() const {
    if (!is_exhausted()) reject(end_ - next_, " words follow the last operand");
  }

  // `take_operands` returns null for an id that is not defined yet. This registers `stored`, a copy
  // of its result, for `resolve_forward_references`, and returns whether it has any such operand.
  bool allow_forward_references(std::span<Value> stored) {
    for (const auto& [index, id] : undefined_operands_)
      forward_references_.push_back({&stored[index], id});
    return !undefined_operands_.empty();
  }
  void require_defined_operands() const {
    if (!undefined_operands_.empty())
      reject("%", undefined_operands_[0].second, " is used before its definition");
  }
  void resolve_forward_references();

  // Null until the id is defined.
  SPVLOWER_INLINE Value& get_definition(uint32_t id) {
    if (id - 1 >= definitions_.size()) grow_definitions(id);
    return definitions_[id - 1];
  }
  // Makes `node` the current instruction's result.
  void define_result(Value node) {
    Value& definition = get_definition(result_id_);
    if (definition != nullptr) reject("%", result_id_, " is defined twice");
    definition = node;
  }

  template <class... Arguments>
  [[noreturn]] SPVLOWER_COLD void reject(Arguments... arguments) const {
    malformed(get_display_name(op_), " at word ", get_word_offset(), ": ", arguments...);
  }

 private:
  struct ForwardReference {
    Value* slot;
    uint32_t id;
  };

  size_t get_word_offset() const { return static_cast<size_t>(start_ - words_.data()); }
  [[noreturn]] SPVLOWER_COLD void reject_first_word() const;
  [[noreturn]] SPVLOWER_COLD void reject_missing_operand() const;
  SPVLOWER_COLD void grow_definitions(uint32_t id);
  void decode_operands(const char* layout);
  void decode_operand(char kind);
  void decode_id();
  void decode_parameters(char kind, uint32_t value);

  Module& module_;
  std::span<const uint32_t> words_;
  const uint32_t* start_ = nullptr;  // Of the current instruction.
  const uint32_t* next_ = nullptr;
  const uint32_t* end_;
  Op op_ = Op::Nop;
  const OpSyntax* syntax_ = nullptr;
  Type* result_type_ = nullptr;
  uint32_t result_id_ = 0;

  SmallVector<Value, 1> definitions_;  // Indexed by id - 1.
  SmallVector<Value, 32> operands_;
  SmallVector<std::pair<size_t, uint32_t>> undefined_operands_;  // Operand index and id.
  SmallVector<ForwardReference, 64> forward_references_;
};

SPVLOWER_INLINE bool Decoder::advance() {
  start_ = end_;
  const size_t remaining_word_count = words_.size() - get_word_offset();
  if (remaining_word_count == 0) return false;
  const uint32_t word_count = *start_ >> 16;
  op_ = static_cast<Op>(*start_ & 0xffff);
  if (word_count == 0 || word_count > remaining_word_count ||
      std::to_underlying(op_) >= kGlslOpBase)
    reject_first_word();
  const OpSyntax& syntax = get_syntax(op_);
  if (!syntax.in_grammar) reject_first_word();
  next_ = start_ + 1;
  end_ = start_ + word_count;
  syntax_ = &syntax;
  result_type_ = module_.none();
  if (syntax.has_type) {
    const uint32_t id = take_word();
    Value type = get_definition(id);
    if (type == nullptr || !is_type(type->op)) reject("result type %", id, " is not a type");
    result_type_ = static_cast<Type*>(type);
  }
  result_id_ = 0;
  if (syntax.has_result) get_definition(result_id_ = take_word());
  return true;
}

}  // namespace spvlower
