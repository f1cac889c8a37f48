#include "ir/printer.hpp"

#include <array>
#include <charconv>

#include "support/text.hpp"

namespace spvlower {
namespace {

// Types and constants form a DAG, whose text can be exponentially large.
constexpr int kMaxNesting = 3;
constexpr size_t kMaxElements = 8;

template <class Show>
std::string list(Operands items, size_t most, Show show) {
  std::string text;
  for (size_t index = 0; index < items.size(); ++index) {
    if (index > 0) text += ", ";
    if (index == most) return text + "...";
    text += show(items[index]);
  }
  return text;
}

std::string get_storage_name(StorageClass storage) {
  switch (storage) {
    case StorageClass::Function: return "function";
    case StorageClass::Private: return "private";
    case StorageClass::Workgroup: return "workgroup";
    case StorageClass::Input: return "input";
    case StorageClass::Output: return "output";
    case StorageClass::Uniform: return "uniform";
    case StorageClass::UniformConstant: return "handle";
    case StorageClass::StorageBuffer: return "storage";
    case StorageClass::PushConstant: return "push";
    case StorageClass::PhysicalStorageBuffer: return "physical";
    default: return concat("class ", std::to_underlying(storage));
  }
}

std::string format_type(const Type* type, int nesting) {
  if (type->component_count > 0) {
    const char* kind = type->is_float() ? "f" : type->is_signed ? "i" : "u";
    const std::string scalar = type->is_bool() ? "bool" : concat(kind, unsigned{type->width});
    return type->is_scalar() ? scalar : concat(scalar, "x", unsigned{type->component_count});
  }
  if (type->is_struct() && !type->name().empty()) return escape_text(type->name());
  if (nesting > kMaxNesting) return "...";
  const auto inner = [&](Value element) {
    return format_type(static_cast<Type*>(element), nesting + 1);
  };
  if (type->is_struct()) return concat("{", list(type->operands(), kMaxElements, inner), "}");
  if (type->is_pointer())
    return concat("ptr<", get_storage_name(type->storage()), ", ", inner(type->element), ">");
  if (type->is_matrix()) return concat(inner(type->element), "x", type->element_count());
  if (!type->is_array())
    return type->op == Op::TypeVoid ? "void" : std::string(get_short_name(type->op));
  return concat("[", type->element_count() == 0 ? "" : concat(type->element_count()), "]",
                inner(type->element));
}

std::string format_number(const Node& constant) {
  const Type& type = *constant.type;
  if (type.is_bool()) return constant.constant_value() != 0 ? "true" : "false";
  if (type.is_signed) return concat(sign_extend(constant.constant_value(), type.width));
  if (type.is_int())
    return constant.constant_value() < 4096 ? concat(constant.constant_value())
                                            : hex(constant.constant_value());
  std::array<char, 32> digits{};
  const double value = float_value(type.width, constant.constant_value());
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

class Printer {
 public:
  explicit Printer(const Module& module) : module_(module), numbers_(module.node_count()) {}

  std::string print() {
    for (Value global : module_.globals) print_instruction(*global, "");
    for (Function* function : module_.functions) print_function(*function);
    return std::move(text_);
  }

 private:
  std::string operand(Value node, int nesting = 0) {
    if (node->op == Op::Literal) return concat(node->constant_value());
    if (node->op == Op::Text) return concat("\"", escape_text(get_text(node).substr(0, 64)), "\"");
    if (node->op == Op::String || node->op == Op::ExtInstImport) return operand(node->operand(0));
    if (node->op == Op::Undef) return "undef";
    if (node->op == Op::ConstantNull) return "null";
    if (is_type(node->op)) return print_type(static_cast<Type*>(node));
    if (node->has(kSplat)) return format_number(*node);
    if (node->has(kKnown)) {
      if (nesting > 1) return "...";
      return concat("(",
                    list(node->operands(), kMaxElements,
                         [&](Value element) { return operand(element, nesting + 1); }),
                    ")");
    }
    uint32_t& number = numbers_[node->index];
    if (number == 0) number = ++count_;
    const std::string_view name =
        node->name().substr(0, std::min<size_t>(node->name().find('('), 32));
    return concat(node->op == Op::Label ? "b" : "%", escape_text(name), name.empty() ? "" : ".",
                  number);
  }

  void print_instruction(Node& node, std::string_view indent) {
    text_ += indent;
    if (node.type != module_.none())
      text_ += concat(operand(&node), ": ", print_type(node.type), " = ");
    text_ +=
        concat(node.has(kSpecOp) ? "spec " : "", node.has(kPrecise) ? "precise " : "",
               node.has(kRelaxed) ? "relaxed " : "", node.has(kNonUniform) ? "nonuniform " : "",
               get_short_name(node.op), node.operand_count > 0 ? " " : "");
    text_ +=
        list(node.operands(), node.operand_count, [&](Value one) { return operand(one); }) + "\n";
  }

  void print_function(Function& function) {
    text_ += concat("\nfunction ", operand(&function), "(");
    text_ += list(function.parameters, function.parameters.size(), [&](Value parameter) {
      return concat(operand(parameter), ": ", print_type(parameter->type));
    });
    text_ += concat(") -> ", print_type(function.type), "\n");
    for (Value variable : function.variables) print_instruction(*variable, "  ");
    for (Block* block : function.blocks) {
      text_ += operand(block) + ":";
      if (!block->phis.empty()) {
        text_ += " from";
        for (Block* source : block->predecessors) text_ += " " + operand(source);
      }
      text_ += "\n";
      block->for_each_instruction(
          [&](Value instruction) { print_instruction(*instruction, "  "); });
    }
  }

  const Module& module_;
  std::vector<uint32_t> numbers_;
  uint32_t count_ = 0;
  std::string text_;
};

}  // namespace

std::string print_type(const Type* type) { return format_type(type, 0); }

std::string print_module(const Module& module) { return Printer(module).print(); }

}  // namespace spvlower
