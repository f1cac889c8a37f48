#include "fuzz/generator/statements.hpp"

#include <format>

#include "driver/harness/text.hpp"

namespace spvlower::test {
namespace {

struct Function {
  std::string name;
  NumericType result;
  NumericType parameter;
};

class FunctionWriter {
 public:
  FunctionWriter(Random& random, TypeGenerator& types, ExpressionGenerator& expressions)
      : random_(random), types_(types), expressions_(expressions) {}

  std::string write(const std::string& setup, uint32_t statement_count) {
    for (uint32_t count = random_.below(3); count > 0; --count) {
      write_helper();
    }
    text_ += "void main() {\n" + setup;
    expressions_.variables.clear();
    declare_variables(8);
    write_statements(random_.between(statement_count, 2 * statement_count), 2);
    for (const Lvalue& variable : expressions_.variables) {
      write_line("put({});", variable.text);
    }
    text_ += "  barrier();\n";
    for (const char* name : {"tile[lane ^ 1]", "tile[lane ^ 1]", "private_item", "private_item"}) {
      write_line("put({});",
                 expressions_.select_element({name, types_.structs().back()}, false, 0).text);
    }
    return text_ + "}\n";
  }

 private:
  template <class... Arguments>
  void write_line(const char* format, const Arguments&... arguments) {
    text_ += std::string(indent_ * 2, ' ') + format_runtime(format, arguments...) + '\n';
  }

  // Takes one scalar or vector by value and one struct by reference.
  void write_helper() {
    const Function function = {std::format("f{}", functions_.size()),
                               types_.generate_numeric_type(), types_.generate_numeric_type()};
    const TypeRef item = types_.structs().back();
    text_ += std::format("{} {}({} argument, inout {} item) {{\n", function.result.name(),
                         function.name, function.parameter.name(), item->name);
    expressions_.variables.clear();
    expressions_.memory.push_back({"item", item, true});
    declare_variables(3);
    expressions_.variables.push_back({"argument", make_type(function.parameter)});
    result_ = &function.result;
    write_statements(random_.between(2, 4), 1);
    result_ = nullptr;
    write_line("return {};", expressions_.generate_value(function.result));
    text_ += "}\n";
    expressions_.memory.pop_back();
    functions_.push_back(function);
  }

  void declare_variables(uint32_t count) {
    for (uint32_t index = 0; index < count; ++index) {
      const NumericType type = index == 0 ? NumericType() : types_.generate_numeric_type();
      const char* next_integer = type.width == 64 ? "next64()" : "next()";
      const char* next_real = type.width == 16   ? "normalize_range(next_half())"
                              : type.width == 32 ? "next_float()"
                                                 : "next_double()";
      write_line("precise {0} v{1} = {0}({2});", type.name(), index,
                 join(std::vector(type.component_count, type.is_float() ? next_real : next_integer),
                      ", "));
      expressions_.variables.push_back({std::format("v{}", index), make_type(type), true});
    }
  }

  Lvalue pick_writable(const std::vector<Lvalue>& lvalues) {
    Lvalue lvalue = random_.pick(lvalues);
    while (!lvalue.is_writable) {
      lvalue = random_.pick(lvalues);
    }
    return lvalue;
  }

  void write_assignment() {
    const Lvalue variable = pick_writable(expressions_.variables);
    const NumericType type = variable.type->numeric;
    if (type.is_float() && !random_.one_in(4)) {
      write_line("{0} = {1}; {0} = normalize_range({0});", variable.text,
                 expressions_.generate_rounded_arithmetic(type));
    } else {
      write_store(variable);
    }
  }

  void write_store(const Lvalue& lvalue) {
    const Lvalue element = expressions_.select_element(lvalue, false);
    write_line("{} = {};", element.text, expressions_.generate_value(element.type->numeric));
  }

  // Between any two lvalues of one type, if it finds such a pair.
  void write_copy() {
    for (int attempt = 0; attempt < 20; ++attempt) {
      const Lvalue to = expressions_.select_element(pick_writable(expressions_.memory), true);
      const Lvalue from = expressions_.select_element(random_.pick(expressions_.memory), true);
      if (to.type->name == from.type->name && from.text != to.text &&
          to.type->name != "Reference") {
        write_line("{} = {};", to.text, from.text);
        return;
      }
    }
  }

  // The struct is a copy, since what a callee sees of an aliased argument is undefined.
  void write_call() {
    const Function function = random_.pick(functions_);
    write_line(
        "{{ {} item_copy = items[lane]; put({}({}, item_copy)); private_item = item_copy; }}",
        types_.structs().back()->name, function.name,
        expressions_.generate_value(function.parameter, 1));
  }

  void write_block(int depth) {
    ++indent_;
    write_statements(random_.between(1, 3), depth - 1);
    --indent_;
  }

  void write_loop(int depth) {
    const std::string counter = std::format("k{}", indent_);
    write_line("for (uint {0} = 0; {0} < 3 && ({0} == 0 || {1}); ++{0}) {{", counter,
               expressions_.generate_condition(1));
    expressions_.variables.push_back({counter, make_type({})});
    write_block(depth);
    const std::string condition = expressions_.generate_condition();
    write_line("  if ({}) {};", condition, random_.pick({"break", "continue"}));
    write_block(depth);
    expressions_.variables.pop_back();
    write_line("}}");
  }

  void write_control_flow(int depth) {
    const uint32_t choice = random_.below(5);
    if (choice < 2) {
      write_line("if ({}) {{", expressions_.generate_condition());
      write_block(depth);
      write_line("}} else {{");
      write_block(depth);
      write_line("}}");
    } else if (choice < 4) {
      write_loop(depth);
    } else {
      write_line("switch ({} % 4u) {{", expressions_.generate_value({}, 1));
      for (const char* label : {"case 0u:", "break; case 2u:", "default:"}) {
        write_line(label);
        write_block(depth);
      }
      write_line("break; }}");
    }
  }

  void write_statements(uint32_t count, int depth) {
    for (; count > 0; --count) {
      const uint32_t choice = random_.below(16);
      if (choice < 3 && depth > 0) {
        write_control_flow(depth);
      } else if (choice == 3 && result_ != nullptr) {
        const std::string condition = expressions_.generate_condition();
        write_line("if ({}) return {};", condition, expressions_.generate_value(*result_, 1));
      } else if (choice == 3 && !functions_.empty()) {
        write_call();
      } else if (choice == 4 || choice == 5) {
        write_copy();
      } else if (choice == 6 || choice == 7) {
        write_store(pick_writable(expressions_.memory));
      } else if (choice == 8) {
        write_line("put({});",
                   expressions_.select_element(random_.pick(expressions_.memory), false).text);
      } else if (choice == 9) {
        write_line("put({});", expressions_.generate_value(types_.generate_numeric_type()));
      } else {
        write_assignment();
      }
    }
  }

  Random& random_;
  TypeGenerator& types_;
  ExpressionGenerator& expressions_;
  std::vector<Function> functions_;
  const NumericType* result_ = nullptr;  // Of the helper being written.
  std::string text_;
  size_t indent_ = 1;
};

}  // namespace

std::string write_functions(Random& random, TypeGenerator& types, ExpressionGenerator& expressions,
                            const std::string& setup, uint32_t statement_count) {
  return FunctionWriter(random, types, expressions).write(setup, statement_count);
}

}  // namespace spvlower::test
