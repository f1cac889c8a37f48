#include "passes/code_size/interpreter.hpp"

#include <optional>

#include "rewrite/rebuild.hpp"
#include "rewrite/structured.hpp"

namespace spvlower {
namespace {

class InterpreterEmitter {
 public:
  InterpreterEmitter(Builder& builder, const Bytecode& bytecode)
      : builder_(builder),
        module_(builder.module()),
        bytecode_(bytecode),
        word_type_(module_.uint_type()),
        register_type_(module_.uint_type(32, 2)),
        table_(make_table()),
        registers_(make_registers()) {}

  void emit() {
    builder_.precise = true;
    for (const auto& [value, index] : bytecode_.inputs)
      store_register(module_.u32(index), encode_value(resolve_replacement(value)));
    Value word_count = module_.u32(static_cast<uint32_t>(bytecode_.words.size()));
    loop(
        builder_, {module_.u32(0)},
        [&](Operands state) {
          return builder_.emit(Op::ULessThan, module_.bool_type(), {state[0], word_count});
        },
        [&](Operands state) { return Values{emit_step(state[0])}; });
    for (const auto& [value, index] : bytecode_.outputs)
      replace(module_, *value, decode_value(load_register(module_.u32(index)), value->type));
  }

 private:
  Value make_variable(StorageClass storage, Type* type, Operands initializer,
                      const char* name) const {
    Type* pointer = module_.pointer_type(storage, type);
    Values operands{pointer->operand(0)};
    operands.append(initializer);
    Value variable = module_.make(Op::Variable, pointer, operands);
    module_.set_name(*variable, name);
    return variable;
  }

  Value make_table() const {
    Values words;
    for (const uint32_t word : bytecode_.words) words.push_back(module_.u32(word));
    Type* type = module_.array_type(word_type_, static_cast<uint32_t>(words.size()));
    return module_.globals.emplace_back(make_variable(StorageClass::Private, type,
                                                      {module_.constant_composite(type, words)},
                                                      "spvlower_bytecode"));
  }

  Value make_registers() const {
    Function& function = builder_.function();
    Value variable = make_variable(StorageClass::Function,
                                   module_.array_type(register_type_, bytecode_.register_count), {},
                                   "spvlower_registers");
    variable->block = function.blocks[0];
    return function.variables.push_back(variable);
  }

  Value emit_word_operation(Op op, Value word, uint32_t constant) const {
    return builder_.emit(op, op == Op::IEqual ? module_.bool_type() : word_type_,
                         {word, module_.u32(constant)});
  }

  Value load_word(Value counter, uint32_t offset) const {
    Value index = emit_word_operation(Op::IAdd, counter, offset);
    return builder_.emit(Op::Load, word_type_, {builder_.access(table_, {index}, word_type_)});
  }

  Value load_register(Value index) const {
    return builder_.emit(Op::Load, register_type_,
                         {builder_.access(registers_, {index}, register_type_)});
  }

  void store_register(Value index, Value bits) const {
    builder_.emit(Op::Store, module_.none(),
                  {builder_.access(registers_, {index}, register_type_), bits});
  }

  Value encode_value(Value value) const {
    if (value->type->width == 64) return builder_.cast(value, register_type_);
    if (value->type->is_bool())
      value = builder_.emit(Op::Select, word_type_, {value, module_.u32(1), module_.u32(0)});
    return builder_.construct(register_type_, {value, module_.u32(0)});
  }

  Value decode_value(Value bits, Type* type) const {
    if (type->width == 64) return builder_.cast(bits, type);
    Value low = builder_.extract(bits, 0);
    return type->is_bool() ? builder_.emit(Op::INotEqual, type, {low, module_.u32(0)})
                           : builder_.cast(low, type);
  }

  std::optional<uint32_t> find_opcode(Op op) const {
    const auto found = std::ranges::find(bytecode_.operations, op, &Node::op);
    if (found == bytecode_.operations.end()) return {};
    return Bytecode::kFirstOperation + static_cast<uint32_t>(found - bytecode_.operations.begin());
  }

  // Executes the instruction at `counter`, and returns the next counter. Each opcode is a branch
  // with one arm, which drivers compile much faster than a switch.
  Value emit_step(Value counter) const {
    Value word = load_word(counter, 0);
    const auto extract_register_index = [&](uint32_t field) {
      Value shifted = emit_word_operation(Op::ShiftRightLogical, word,
                                          Bytecode::kOpcodeBits + field * Bytecode::kRegisterBits);
      return emit_word_operation(Op::BitwiseAnd, shifted, (1U << Bytecode::kRegisterBits) - 1);
    };
    Value opcode = emit_word_operation(Op::BitwiseAnd, word, (1U << Bytecode::kOpcodeBits) - 1);
    const auto is_opcode = [&](uint32_t expected) {
      return emit_word_operation(Op::IEqual, opcode, expected);
    };
    Value destination = extract_register_index(0);
    Value first = load_register(extract_register_index(1));
    Value second = load_register(extract_register_index(2));

    Value result = first;
    const auto emit_case = [&](Value condition, FunctionRef<Value()> compute) {
      result = if_(
          builder_, condition, [&] { return Values{compute()}; },
          [&] { return Values{result}; })[0];
    };
    Value is_constant = is_opcode(Bytecode::kLoadConstant);
    emit_case(is_constant, [&] {
      Value low = load_word(counter, 1);
      return builder_.construct(register_type_, {low, load_word(counter, 2)});
    });
    // Subtraction shares the code of addition.
    const std::optional<uint32_t> subtraction =
        find_opcode(Op::FAdd) ? find_opcode(Op::FSub) : std::nullopt;
    for (uint32_t index = 0; index < bytecode_.operations.size(); ++index) {
      const Node& operation = *bytecode_.operations[index];
      if (subtraction && operation.op == Op::FSub) continue;
      Value condition = is_opcode(Bytecode::kFirstOperation + index);
      Value subtracts = subtraction && operation.op == Op::FAdd ? is_opcode(*subtraction) : nullptr;
      if (subtracts != nullptr)
        condition = builder_.emit(Op::LogicalOr, condition->type, {condition, subtracts});
      emit_case(condition, [&] {
        Values operands;
        for (size_t source = 0; source < operation.operand_count; ++source) {
          Value bits = source == 0 ? first : source == 1 ? second : load_register(destination);
          operands.push_back(decode_value(bits, operation.operand(source)->type));
        }
        if (subtracts != nullptr) {
          Value negated = builder_.emit(Op::FNegate, operation.type, {operands[1]});
          operands[1] =
              builder_.emit(Op::Select, operation.type, {subtracts, negated, operands[1]});
        }
        return encode_value(builder_.emit(operation.op, operation.type, operands));
      });
    }
    store_register(destination, result);
    Value length =
        builder_.emit(Op::Select, word_type_, {is_constant, module_.u32(3), module_.u32(1)});
    return builder_.emit(Op::IAdd, word_type_, {counter, length});
  }

  Builder& builder_;
  Module& module_;
  const Bytecode& bytecode_;
  Type* word_type_;
  Type* register_type_;
  Value table_;
  Value registers_;
};

}  // namespace

void emit_interpreter(Builder& builder, const Bytecode& bytecode) {
  InterpreterEmitter(builder, bytecode).emit();
}

}  // namespace spvlower
