#include "formats/spirv/decoder.hpp"

#include "ir/limits.hpp"

namespace spvlower {
namespace {

constexpr size_t kIdBoundOffset = 3;
constexpr std::string_view kNewerGrammarHint =
    "; if the module is valid, rebuild spirv-lower with newer SPIRV-Headers";

bool has_zero_byte(uint32_t value) { return ((value - 0x01010101U) & ~value & 0x80808080U) != 0; }

}  // namespace

Decoder::Decoder(Module& module, std::span<const uint32_t> words)
    : module_(module), words_(words), end_(words.data() + kHeaderWords) {
  if (words[kIdBoundOffset] > kMaxIdBound) {
    malformed("the id bound is ", words[kIdBoundOffset], "; the limit is ", kMaxIdBound);
  }
  // Ids may be sparse, so the initial size is also limited by the size of the module.
  definitions_.resize(std::min<size_t>(std::max(words[kIdBoundOffset], 1U) - 1, 2 * words.size()));
}

void Decoder::reject_first_word() const {
  const uint32_t word_count = *start_ >> 16;
  if (word_count == 0)
    malformed("the instruction at word ", get_word_offset(), " has a word count of 0");
  if (word_count > words_.size() - get_word_offset()) {
    malformed("the instruction at word ", get_word_offset(), " has a word count of ", word_count,
              ", but only ", words_.size() - get_word_offset(),
              " words remain; is the file truncated?");
  }
  fail(ErrorCode::kCannotLower, "opcode ", std::to_underlying(op_), " at word ", get_word_offset(),
       " is not in this build's SPIR-V grammar", kNewerGrammarHint);
}

void Decoder::reject_missing_operand() const {
  reject("an operand is missing; the word count is ", end_ - start_);
}

SPVLOWER_INLINE void Decoder::decode_id() {
  const uint32_t id = take_word();
  Value node = get_definition(id);
  if (node == nullptr) undefined_operands_.push_back({operands_.size(), id});
  operands_.push_back(node);
}

SPVLOWER_INLINE void Decoder::decode_operands(const char* layout) {
  while (*layout != '\0') {
    const char kind = *layout++;
    size_t count = 1;
    if (*layout == '*' || *layout == '?') {
      const bool repeats = *layout++ == '*';
      if (is_exhausted()) continue;
      if (repeats) count = words_.size();
    }
    do {
      kind == 'i' ? decode_id() : decode_operand(kind);
    } while (--count != 0 && !is_exhausted());
  }
}

std::span<Value> Decoder::take_operands(const char* layout) {
  operands_.clear();
  undefined_operands_.clear();
  decode_operands(layout);
  require_exhausted();
  return operands_;
}

Value Decoder::take_node(const char* layout) {
  Value node = module_.make(op_, result_type_, take_operands(layout));
  allow_forward_references(node->operands());
  return node;
}

void Decoder::decode_operand(char kind) {
  const auto take_literal = [&] {
    return operands_.push_back(module_.literal(take_word()))->constant_value();
  };
  switch (kind) {
    case 'l': take_literal(); break;
    case 'p':
      if (operands_[0] == nullptr) reject("the selector is used before its definition");
      if (operands_[0]->type->width == 64) take_literal();
      take_literal();
      decode_id();
      break;
    case 'q':
      decode_id();
      take_literal();
      break;
    case 's': {
      const uint32_t* first_word = next_;
      while (!has_zero_byte(take_word())) {
      }
      operands_.push_back(module_.text(std::span(first_word, next_)));
      break;
    }
    default: {
      const auto value = static_cast<uint32_t>(take_literal());
      if (!is_mask(kind)) return decode_parameters(kind, value);
      for (uint32_t bits = value; bits != 0; bits &= bits - 1)
        decode_parameters(kind, bits & -bits);
    }
  }
}

void Decoder::decode_parameters(char kind, uint32_t value) {
  if (const char* layout = get_parameter_layout(kind, value)) return decode_operands(layout);
  fail(ErrorCode::kCannotLower, get_display_name(op_), " at word ", get_word_offset(),
       " has the enumerant ", value, ", which is not in this build's SPIR-V grammar",
       kNewerGrammarHint);
}

void Decoder::resolve_forward_references() {
  for (const auto& [slot, id] : forward_references_) {
    *slot = get_definition(id);
    if (*slot == nullptr) malformed("%", id, " is used but never defined");
  }
}

void Decoder::grow_definitions(uint32_t id) {
  if (id == 0 || id >= words_[kIdBoundOffset])
    reject("%", id, " is outside the id bound of ", words_[kIdBoundOffset]);
  definitions_.resize(id);
}

}  // namespace spvlower
