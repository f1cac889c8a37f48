#include <initializer_list>
#include <utility>

#include "layer/array_length/length_queries.hpp"
#include "layer/array_length/opcodes.hpp"

namespace spvlower::layer {
namespace {

constexpr size_t kIdBoundIndex = 3;
constexpr size_t kResultIdIndex = 2;

void append_instruction(std::vector<uint32_t>& words, Opcode opcode,
                        std::initializer_list<uint32_t> operands) {
  words.push_back(static_cast<uint32_t>(operands.size() + 1) << 16 | std::to_underlying(opcode));
  words.append_range(operands);
}

// Rewrites the functions of a module, and collects the declarations that this adds.
struct LengthCorrector {
  uint32_t add_constant(IntegerType type, uint32_t value) {
    if (type.width == 64) {
      append_instruction(declarations, Opcode::kConstant, {type.id, next_id, value, 0});
    } else {
      append_instruction(declarations, Opcode::kConstant, {type.id, next_id, value});
    }
    return next_id++;
  }

  // The id of the value to subtract from the result of `query`.
  uint32_t emit_excess_count(const LengthQuery& query, const LengthCorrection& correction) {
    const uint32_t excess_id = add_constant(query.result_type, correction.excess_count);
    if (query.index_id == 0) return excess_id;
    if (bool_type_id == 0) {
      bool_type_id = next_id++;
      append_instruction(declarations, Opcode::kTypeBool, {bool_type_id});
    }
    const uint32_t index_id = add_constant(query.index_type, correction.descriptor_index);
    const uint32_t zero_id = add_constant(query.result_type, 0);
    const uint32_t condition_id = next_id++;
    append_instruction(functions, Opcode::kIEqual,
                       {bool_type_id, condition_id, query.index_id, index_id});
    append_instruction(functions, Opcode::kSelect,
                       {query.result_type.id, next_id, condition_id, excess_id, zero_id});
    return next_id++;
  }

  void emit_query(Code instruction, const LengthQuery& query,
                  const LengthCorrections& corrections) {
    size_t result_index = functions.size() + kResultIdIndex;
    functions.append_range(instruction);
    for (const LengthCorrection& correction : corrections) {
      if (correction.array != query.array) continue;
      // An index of a narrow type is signed, and cannot select the higher descriptors.
      const uint32_t index_width = query.index_id != 0 ? query.index_type.width : 32;
      if (index_width < 32 && correction.descriptor_index >> (index_width - 1) != 0) continue;
      // The subtraction takes over the result id, so that its uses need no change.
      const uint32_t length_id = next_id++;
      const uint32_t result_id = std::exchange(functions[result_index], length_id);
      const uint32_t excess_id = emit_excess_count(query, correction);
      result_index = functions.size() + kResultIdIndex;
      append_instruction(functions, Opcode::kISub,
                         {query.result_type.id, result_id, length_id, excess_id});
    }
  }

  uint32_t next_id;
  uint32_t bool_type_id;
  std::vector<uint32_t> declarations{};
  std::vector<uint32_t> functions{};
};

}  // namespace

std::vector<uint32_t> apply_length_corrections(Code code, const LengthCorrections& corrections) {
  const LengthQueries module = find_length_queries(code);
  if (module.queries.empty() || module.queries.front().word_index < module.first_function_index) {
    return {code.begin(), code.end()};
  }
  LengthCorrector corrector{code[kIdBoundIndex], module.bool_type_id};
  size_t copied_count = module.first_function_index;
  for (const LengthQuery& query : module.queries) {
    corrector.functions.append_range(code.first(query.word_index).subspan(copied_count));
    const Code instruction = code.subspan(query.word_index, code[query.word_index] >> 16);
    corrector.emit_query(instruction, query, corrections);
    copied_count = query.word_index + instruction.size();
  }

  std::vector<uint32_t> words(std::from_range, code.first(module.first_function_index));
  words.append_range(corrector.declarations);
  words.append_range(corrector.functions);
  words.append_range(code.subspan(copied_count));
  words[kIdBoundIndex] = corrector.next_id;
  return words;
}

}  // namespace spvlower::layer
