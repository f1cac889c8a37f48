#include "passes/code_size/bytecode.hpp"

#include <optional>
#include <ranges>
#include <unordered_map>

namespace spvlower {
namespace {

constexpr size_t kMaxWords = 65532;  // What one OpConstantComposite can hold.
constexpr size_t kMaxOperations = (1U << Bytecode::kOpcodeBits) - Bytecode::kFirstOperation;
constexpr uint32_t kMaxRegisters = 1U << Bytecode::kRegisterBits;

bool is_same_operation(const Node& a, const Node& b) {
  return a.op == b.op && a.type == b.type &&
         std::ranges::equal(a.operands(), b.operands(), {}, &Node::type, &Node::type);
}

size_t find_operation(const std::vector<const Node*>& operations, const Node& node) {
  const auto found = std::ranges::find_if(
      operations, [&](const Node* operation) { return is_same_operation(*operation, node); });
  return static_cast<size_t>(found - operations.begin());
}

// Allocates registers by a linear scan: each is free again after the last use of its value.
class Assembler {
 public:
  explicit Assembler(Operands instructions) { bytecode_.instructions = instructions; }

  std::optional<Bytecode> assemble(FunctionRef<uint32_t(const Node&)> use_counts) {
    bytecode_.operations = find_distinct_operations(bytecode_.instructions);
    if (bytecode_.operations.size() > kMaxOperations) return {};
    for (Value node : bytecode_.instructions) {
      for (Value operand : node->operands()) {
        const auto [entry, is_new] = values_.try_emplace(operand);
        ++entry->second.remaining_uses;
        if (is_new && !operand->has(kKnown))
          bytecode_.inputs.push_back(
              {operand, *(entry->second.register_index = allocate_register())});
      }
      values_.try_emplace(node);
    }
    // An output has a use that is never reached, so it keeps its register.
    for (Value node : bytecode_.instructions) {
      ValueState& state = values_[node];
      const bool is_output = use_counts(*node) > state.remaining_uses;
      state.remaining_uses += is_output ? 1 : 0;
      if (is_output) bytecode_.outputs.push_back({node, 0});
    }
    for (const Node* node : bytecode_.instructions) encode_operation(*node);
    if (bytecode_.register_count > kMaxRegisters || bytecode_.words.size() > kMaxWords) return {};
    for (auto& [value, register_index] : bytecode_.outputs)
      register_index = *values_[value].register_index;
    return std::move(bytecode_);
  }

 private:
  struct ValueState {
    std::optional<uint32_t> register_index;
    uint32_t remaining_uses = 0;
  };

  uint32_t allocate_register() {
    if (free_registers_.empty()) return bytecode_.register_count++;
    const uint32_t index = free_registers_.back();
    free_registers_.pop_back();
    return index;
  }

  void release_use(const Node* value) {
    ValueState& state = values_[value];
    if (--state.remaining_uses == 0) free_registers_.push_back(*state.register_index);
  }

  void append_instruction(size_t opcode, uint32_t destination, uint32_t first, uint32_t second) {
    constexpr uint32_t kBits = Bytecode::kRegisterBits;
    const uint32_t registers = (second << kBits | first) << kBits | destination;
    bytecode_.words.push_back(registers << Bytecode::kOpcodeBits | static_cast<uint32_t>(opcode));
  }

  // A constant is loaded before its first use.
  uint32_t get_register(const Node* value) {
    std::optional<uint32_t>& index = values_[value].register_index;
    if (index) return *index;
    index = allocate_register();
    append_instruction(Bytecode::kLoadConstant, *index, 0, 0);
    bytecode_.words.push_back(static_cast<uint32_t>(value->constant_value()));
    bytecode_.words.push_back(static_cast<uint32_t>(value->constant_value() >> 32));
    return *index;
  }

  void encode_operation(const Node& node) {
    std::array<uint32_t, 3> sources{};
    for (size_t index = 0; index < node.operand_count; ++index)
      sources[index] = get_register(node.operand(index));
    std::optional<uint32_t> destination;
    if (node.operand_count == 3 && values_[node.operand(2)].remaining_uses == 1) {
      destination = sources[2];
    } else if (node.operand_count == 3) {
      destination = allocate_register();
      append_instruction(Bytecode::kMove, *destination, sources[2], 0);
      release_use(node.operand(2));
    }
    for (const Node* operand : node.operands() | std::views::take(2)) release_use(operand);
    values_[&node].register_index = destination ? *destination : allocate_register();
    append_instruction(Bytecode::kFirstOperation + find_operation(bytecode_.operations, node),
                       *values_[&node].register_index, sources[0], sources[1]);
  }

  Bytecode bytecode_;
  std::unordered_map<const Node*, ValueState> values_;
  std::vector<uint32_t> free_registers_;
};

}  // namespace

std::vector<const Node*> find_distinct_operations(Operands instructions) {
  std::vector<const Node*> operations;
  for (const Node* node : instructions) {
    if (find_operation(operations, *node) == operations.size()) operations.push_back(node);
  }
  return operations;
}

std::vector<Bytecode> assemble_bytecode(Operands instructions,
                                        FunctionRef<uint32_t(const Node&)> use_counts) {
  std::vector<Bytecode> programs;
  for (size_t length = std::min(instructions.size(), kMaxWords); !instructions.empty();) {
    length = std::min(length, instructions.size());
    if (auto program = Assembler(instructions.first(length)).assemble(use_counts)) {
      programs.push_back(std::move(*program));
      instructions = instructions.subspan(length);
      length *= 2;
    } else {
      length /= 2;  // One instruction always fits.
    }
  }
  return programs;
}

}  // namespace spvlower
