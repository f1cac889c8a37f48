#include "fuzz/mutator.hpp"

#include <algorithm>

#include "driver/harness/module_view.hpp"

namespace spvlower::test {
namespace {

constexpr size_t kBoundWord = 3;
constexpr uint32_t kLastCoreOpcode = spv::OpPtrDiff;

// Unlike ModuleView, this accepts malformed modules. Each instruction is its opcode and then its
// operands, the type and the result among them.
class Mutator {
 public:
  Mutator(const Words& module, Random& random)
      : header_(module.begin(), module.begin() + kHeaderWords), random_(random) {
    for (size_t offset = kHeaderWords; offset < module.size();) {
      const size_t length = std::clamp<size_t>(module[offset] >> 16, 1, module.size() - offset);
      instructions_.emplace_back(&module[offset], &module[offset] + length)[0] &= 0xffff;
      offset += length;
    }
  }

  void mutate_once() {
    const size_t index = random_.below(instructions_.size());
    Words& instruction = instructions_[index];
    switch (random_.below(16)) {
      case 0: header_[kOptionsWord] = static_cast<uint32_t>(random_.bits()); break;
      case 1: erase_from(index); break;
      case 2: copy_nearby(index); break;
      case 3: std::swap(instruction, instructions_[pick_nearby_index(index)]); break;
      case 4:
        instruction.resize(std::max<size_t>(instruction.size() + random_.pick({-1, 1}), 1),
                           instruction.back());
        break;
      case 5:
        instruction[0] =
            random_.one_in(2) ? random_.below(kLastCoreOpcode + 1) : random_.pick(instructions_)[0];
        break;
      // Related operations have neighbouring opcodes.
      case 6: instruction[0] = (instruction[0] + random_.below(9) - 4) & 0xffff; break;
      default:
        if (instruction.size() > 1) {
          change_operand(index, 1 + random_.below(instruction.size() - 1));
        }
    }
  }

  Words encode_words() const {
    Words words = header_;
    for (const Words& instruction : instructions_) {
      words.push_back(static_cast<uint32_t>(instruction.size()) << 16 | instruction[0]);
      words.insert(words.end(), instruction.begin() + 1, instruction.end());
    }
    return words;
  }

 private:
  // The index of the result id in `instruction`; 0 if it has none.
  static size_t get_result_position(const Words& instruction) {
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(static_cast<spv::Op>(instruction[0]), &has_result, &has_type);
    const size_t position = has_type ? 2 : 1;
    return has_result && position < instruction.size() ? position : 0;
  }

  size_t pick_nearby_index(size_t index) {
    return (index + instructions_.size() * 8 + random_.below(17) - 8) % instructions_.size();
  }

  // One instruction, or a run of them that may be a whole block.
  void erase_from(size_t index) {
    const size_t count =
        std::min<size_t>(random_.pick({1, 1, 4, 16}), instructions_.size() - index - 1);
    const auto first = instructions_.begin() + static_cast<ptrdiff_t>(index);
    instructions_.erase(first, first + static_cast<ptrdiff_t>(count));
  }

  void copy_nearby(size_t index) {
    Words copy = instructions_[index];
    if (const size_t position = get_result_position(copy)) {
      copy[position] = header_[kBoundWord]++;
    }
    instructions_.insert(instructions_.begin() + static_cast<ptrdiff_t>(pick_nearby_index(index)),
                         copy);
  }

  // An earlier id that could replace `id`: a value of its type, or else a result of the
  // same opcode. That often leaves the module valid.
  uint32_t pick_similar_id(uint32_t id, size_t before) {
    const auto definition = std::ranges::find_if(instructions_, [&](const Words& candidate) {
      return get_result_position(candidate) != 0 && candidate[get_result_position(candidate)] == id;
    });
    Words candidates = {id + 1};
    const size_t position =
        definition == instructions_.end() ? 0 : get_result_position(*definition);
    for (size_t index = 0; position != 0 && index < instructions_.size(); ++index) {
      const Words& candidate = instructions_[index];
      if ((index < before || candidate[0] == spv::OpLabel) &&
          get_result_position(candidate) == position &&
          candidate[position - 1] == (*definition)[position - 1]) {
        candidates.push_back(candidate[position]);
      }
    }
    return random_.pick(candidates);
  }

  void change_operand(size_t index, size_t position) {
    uint32_t& word = instructions_[index][position];
    switch (random_.below(8)) {
      case 0: word = static_cast<uint32_t>(random_.hard_integer(32)); break;
      case 1: word = random_.pick({0, 1, 2, 3, 4, 8, 12, 16, 32, 64}); break;
      case 2: word += random_.below(5) - 2; break;
      case 3: word = random_.below(std::max(header_[kBoundWord], 1U)); break;
      default: word = pick_similar_id(word, index);
    }
  }

  Words header_;
  std::vector<Words> instructions_;
  Random& random_;
};

}  // namespace

Words mutate(const Words& module, Random& random) {
  if (module.size() <= kHeaderWords) {
    return module;
  }
  Mutator mutator(module, random);
  do {
    mutator.mutate_once();
  } while (random.one_in(3));
  return mutator.encode_words();
}

}  // namespace spvlower::test
