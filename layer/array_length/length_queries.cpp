#include "layer/array_length/length_queries.hpp"

#include <map>

#include "layer/array_length/opcodes.hpp"
#include "layer/emulation.hpp"

namespace spvlower::layer {
namespace {

constexpr size_t kHeaderWordCount = 5;
constexpr uint32_t kArrayStride = 6, kBinding = 33, kDescriptorSet = 34, kOffset = 35;

// Calls visit(word_index, opcode, instruction). Stops at an instruction with an invalid word count.
template <class Visit>
void for_each_instruction(Code code, const Visit& visit) {
  for (size_t word_index = kHeaderWordCount; word_index < code.size();) {
    const size_t word_count = code[word_index] >> 16;
    if (word_count == 0 || word_count > code.size() - word_index) return;
    visit(word_index, static_cast<Opcode>(code[word_index] & 0xffff),
          code.subspan(word_index, word_count));
    word_index += word_count;
  }
}

template <class Map>
std::optional<typename Map::mapped_type> find_value(const Map& map,
                                                    const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found != map.end() ? std::optional(found->second) : std::nullopt;
}

class LengthQueryScanner {
 public:
  void scan_instruction(size_t word_index, Opcode opcode, Code words) {
    const auto get_word = [&](size_t index) { return index < words.size() ? words[index] : 0; };
    // Among instructions that follow a type's declaration, only a result type is a first operand.
    if (integer_widths_.contains(get_word(1)) || pointee_types_.contains(get_word(1))) {
      value_types_[get_word(2)] = get_word(1);
    }
    switch (opcode) {
      case Opcode::kDecorate: decorations_[{get_word(1), get_word(2)}] = get_word(3); break;
      case Opcode::kMemberDecorate:
        if (get_word(3) == kOffset) member_offsets_[{get_word(1), get_word(2)}] = get_word(4);
        break;
      case Opcode::kTypeBool: result.bool_type_id = get_word(1); break;
      case Opcode::kTypeInt: integer_widths_[get_word(1)] = get_word(2); break;
      case Opcode::kTypeStruct: last_member_types_[get_word(1)] = words.back(); break;
      case Opcode::kTypePointer: pointee_types_[get_word(1)] = get_word(3); break;
      case Opcode::kConstant: constants_[get_word(2)] = get_word(3); break;
      case Opcode::kFunction:
        if (result.first_function_index == 0) result.first_function_index = word_index;
        break;
      case Opcode::kVariable:
      case Opcode::kUntypedVariable: pointers_[get_word(2)] = {get_word(2), 0}; break;
      case Opcode::kCopyObject:
      case Opcode::kAccessChain:
      case Opcode::kInBoundsAccessChain:
        if (words.size() <= 5) derive_pointer(get_word(2), get_word(3), get_word(4));
        break;
      case Opcode::kUntypedAccessChain:
      case Opcode::kUntypedInBoundsAccessChain:
        if (words.size() <= 6) derive_pointer(get_word(2), get_word(4), get_word(5));
        break;
      case Opcode::kArrayLength:
        if (words.size() != 5) break;
        add_query(word_index, words[1], words[3],
                  find_value(pointee_types_, value_types_[words[3]]).value_or(0), words[4]);
        break;
      case Opcode::kUntypedArrayLength:
        if (words.size() == 6) add_query(word_index, words[1], words[4], words[3], words[5]);
        break;
      default: break;
    }
  }

  LengthQueries result;

 private:
  // A variable, or one of its elements. If it points to a block, the index selects a descriptor.
  struct Pointer {
    uint32_t variable_id;
    uint32_t index_id;  // 0 for the variable itself.
  };

  void derive_pointer(uint32_t result_id, uint32_t base_id, uint32_t index_id) {
    const std::optional<Pointer> base = find_value(pointers_, base_id);
    if (!base || (base->index_id != 0 && index_id != 0)) return;
    pointers_[result_id] = {base->variable_id, index_id != 0 ? index_id : base->index_id};
  }

  IntegerType get_integer_type(uint32_t type_id) const {
    return {type_id, find_value(integer_widths_, type_id).value_or(0)};
  }

  void add_query(size_t word_index, uint32_t result_type_id, uint32_t pointer_id,
                 uint32_t block_type_id, uint32_t member_index) {
    LengthQuery& query = result.queries.emplace_back(word_index);
    query.result_type = get_integer_type(result_type_id);
    const auto offset = find_value(member_offsets_, {block_type_id, member_index});
    const auto stride = find_value(decorations_, {last_member_types_[block_type_id], kArrayStride});
    if (!offset || !stride || *stride == 0) return;
    query.can_end_inside_word = (*offset | *stride) % kWordSize != 0;

    const std::optional<Pointer> pointer = find_value(pointers_, pointer_id);
    if (!pointer) return;
    const auto set = find_value(decorations_, {pointer->variable_id, kDescriptorSet});
    const auto binding = find_value(decorations_, {pointer->variable_id, kBinding});
    if (!set || !binding) return;
    const std::optional<uint32_t> descriptor_index =
        pointer->index_id != 0 ? find_value(constants_, pointer->index_id) : 0U;
    query.array = {*set, *binding, descriptor_index, *offset, *stride};
    if (!descriptor_index) {
      query.index_id = pointer->index_id;
      query.index_type = get_integer_type(value_types_[pointer->index_id]);
    }
  }

  using IdMap = std::map<uint32_t, uint32_t>;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> decorations_;     // By id and decoration.
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> member_offsets_;  // By id and member index.
  IdMap integer_widths_, pointee_types_, last_member_types_, value_types_, constants_;
  std::map<uint32_t, Pointer> pointers_;
};

}  // namespace

uint32_t RuntimeArray::count_excess_elements(uint64_t range) const {
  const auto get_length = [&](uint64_t size) {
    return size > offset ? (size - offset) / stride : 0;
  };
  return static_cast<uint32_t>(get_length(round_up_to_word(range)) - get_length(range));
}

uint32_t RuntimeArray::get_max_excess_count() const { return (kWordSize - 2) / stride + 1; }

LengthQueries find_length_queries(Code code) {
  bool has_queries = false;
  for_each_instruction(code, [&](size_t, Opcode opcode, Code) {
    has_queries |= opcode == Opcode::kArrayLength || opcode == Opcode::kUntypedArrayLength;
  });
  if (!has_queries) return {};
  LengthQueryScanner scanner;
  for_each_instruction(code, [&](size_t word_index, Opcode opcode, Code words) {
    scanner.scan_instruction(word_index, opcode, words);
  });
  return std::move(scanner.result);
}

}  // namespace spvlower::layer
