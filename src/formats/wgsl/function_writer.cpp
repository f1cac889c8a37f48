#include "formats/wgsl/function_writer.hpp"

#include <map>
#include <optional>

#include "formats/wgsl/expressions.hpp"
#include "ir/diagnostics.hpp"
#include "ir/op_table.hpp"

namespace spvlower::wgsl {
namespace {

class FunctionWriter {
 public:
  FunctionWriter(ModuleState& state, ValuePlan& plan, const Function& function, std::string& out)
      : state_(state), plan_(plan), function_(function), out_(out) {}

  void write(const Node* entry_point) {
    StatementTree tree(state_.module, function_);
    plan_.add_function(function_, tree.root());
    if (entry_point != nullptr) stage_.emplace(state_, names_, *entry_point);
    out_ += stage_ ? stage_->format_header() : format_header();
    ++indentation_;
    for (const std::string& line : stage_ ? stage_->get_prologue() : std::vector<std::string>())
      write_line(line);
    for (const Node* variable : function_.variables) {
      const std::string type = format_type(variable->type->element, *variable);
      write_line("var ", add_name(variable), ": ", type,
                 variable->operand_count > 1 ? " = " + format_use(variable->operand(1)) : "", ";");
    }
    write_statements(tree.root());
    // To WGSL, a loop that never ends does, by its added break.
    if (has_endless_loop_) write_return(nullptr, true);
    out_ += "}\n\n";
  }

 private:
  template <class... Arguments>
  void write_line(const Arguments&... arguments) {
    out_.append(2 * indentation_, ' ');
    (append(out_, arguments), ...);
    out_ += '\n';
  }
  std::string format_type(const Type* type, const Node& user) {
    return state_.types.format_type(type, user);
  }
  std::string format_use(const Node* value) { return expressions_.format_use(value).text; }
  const std::string& add_name(const Node* value) {
    return state_.get_name(value) =
               value->name().empty() ? names_.add_temporary() : names_.add_name(value->name(), "v");
  }

  std::string format_header() {
    std::string text = concat("fn ", state_.get_name(&function_), "(");
    for (const Node* parameter : function_.parameters) {
      const std::string type = format_type(parameter->type, function_);
      text += concat(text.back() == '(' ? "" : ", ", add_name(parameter), ": ", type);
    }
    if (function_.type->op == Op::TypeVoid) return text + ") {\n";
    return concat(text, ") -> ", format_type(function_.type, function_), " {\n");
  }

  void write_statements(const Scope& scope) {
    for (const Node* value : scope.variables) {
      const std::string type = format_type(value->type, *value);
      write_line("var ", add_name(value), ": ", type, ";");
      if (plan_.get_binding(value) != Binding::kCopiedPhi) continue;
      next_names_[value] = names_.add_name(state_.get_name(value) + "_next", "");
      write_line("var ", next_names_[value], ": ", type, ";");
    }
    for (const Statement& statement : scope.statements)
      write_statement(statement, scope.depth == 0 && &statement == &scope.statements.back());
  }

  void write_nested(const Scope& scope) {
    ++indentation_;
    write_statements(scope);
    --indentation_;
  }

  void write_statement(const Statement& statement, bool is_last) {
    using enum Statement::Kind;
    switch (statement.kind) {
      case kInstructions: return write_block(*statement.block);
      case kEdge: return write_edge(*statement.block, *statement.target);
      case kIf: return write_if(statement);
      case kSwitch: return write_switch(statement);
      case kLoop: return write_loop(statement);
      case kBreak: return write_line("break;");
      case kContinue: return write_line("continue;");
      case kBreakIf: return write_break_if(*statement.block, *statement.target);
      case kExit: return write_exit(*statement.block->terminator, is_last);
    }
  }

  void write_edge(const Block& from, const Block& target) {
    const uint32_t slot = get_phi_slot(from, target);
    for (const Node* phi : target.phis) {
      const bool is_copied = plan_.get_binding(phi) == Binding::kCopiedPhi;
      if (!is_copied && phi->operand(slot) == phi) continue;
      write_line(is_copied ? next_names_[phi] : state_.get_name(phi), " = ",
                 format_use(phi->operand(slot)), ";");
    }
  }

  std::string format_condition(const Block& block, bool is_negated) {
    const Expression condition = expressions_.format_use(block.terminator->operand(0));
    return is_negated ? "!" + condition.as_operand() : condition.text;
  }

  bool is_empty(const Scope& scope) const {
    return std::ranges::all_of(scope.statements, [](const Statement& statement) {
      return statement.kind == Statement::Kind::kInstructions && statement.block->body.empty();
    });
  }

  void write_if(const Statement& statement) {
    const bool is_negated = is_empty(*statement.scopes[0]);
    write_line("if ", format_condition(*statement.block, is_negated), " {");
    write_nested(*statement.scopes[is_negated ? 1 : 0]);
    if (!is_negated && !is_empty(*statement.scopes[1])) {
      write_line("} else {");
      write_nested(*statement.scopes[1]);
    }
    write_line("}");
  }

  void write_switch(const Statement& statement) {
    const Node& branch = *statement.block->terminator;
    std::map<const Node*, std::string> selectors;
    for (size_t index = 2; index < branch.operand_count; index += 2)
      selectors[branch.operand(index + 1)] += concat(branch.literal(index), "u, ");
    selectors[branch.operand(1)] += "default, ";
    // Nothing may be declared between a switch's braces and its cases.
    Scope declarations{.variables = statement.scopes[0]->parent->variables};
    write_statements(declarations);
    write_line("switch ", expressions_.format_use(branch.operand(0), false).text, " {");
    ++indentation_;
    for (const Scope* scope : statement.scopes) {
      const std::string& list = selectors[scope->case_target];
      write_line("case ", std::string_view(list).substr(0, list.size() - 2), ": {");
      write_nested(*scope);
      write_line("}");
    }
    --indentation_;
    write_line("}");
  }

  void write_loop(const Statement& statement) {
    write_line("loop {");
    ++indentation_;
    // WGSL rejects a loop without any exit.
    if (!statement.scopes[0]->has_exit) write_line("if false { break; }");
    has_endless_loop_ |= !statement.scopes[0]->has_exit;
    write_statements(*statement.scopes[0]);
    if (statement.scopes.size() > 1 && !is_empty(*statement.scopes[1])) {
      write_line("continuing {");
      write_nested(*statement.scopes[1]);
      write_line("}");
    }
    --indentation_;
    write_line("}");
  }

  void write_break_if(const Block& block, const Block& header) {
    for (const Edge& edge : block.successors) write_edge(block, *edge.to);
    write_line("break if ", format_condition(block, block.terminator->operand(1) == &header), ";");
  }

  void write_exit(const Node& terminator, bool is_last) {
    if (terminator.op == Op::Kill || terminator.op == Op::TerminateInvocation) {
      write_line("discard;");
    } else if (terminator.op < Op::Return || terminator.op > Op::Unreachable) {
      cannot_lower(state_.module, terminator, "WGSL has no such statement");
    }
    write_return(terminator.op == Op::ReturnValue ? terminator.operand(0) : nullptr, is_last);
  }

  void write_return(const Node* value, bool is_last) {
    std::string result = stage_ ? stage_->format_result() : "";
    if (function_.type->op != Op::TypeVoid)
      result = value != nullptr ? format_use(value)
                                : expressions_.format_zero(function_.type, function_);
    if (!result.empty() || !is_last) write_line("return", result.empty() ? "" : " ", result, ";");
  }

  void write_block(const Block& block) {
    for (const Node* phi : block.phis) {
      if (plan_.get_binding(phi) == Binding::kCopiedPhi)
        write_line(state_.get_name(phi), " = ", next_names_[phi], ";");
    }
    for (const Node* instruction : block.body) {
      if (is_reference(*instruction) || is_debug_info(*instruction) ||
          plan_.get_binding(instruction) == Binding::kInline) {
        continue;
      }
      write_instruction(*instruction);
    }
  }

  void write_instruction(const Node& instruction) {
    switch (instruction.op) {
      case Op::Store: return write_store(instruction);
      case Op::ControlBarrier: return write_barrier(instruction);
      case Op::DemoteToHelperInvocation: return write_line("discard;");
      case Op::CompositeInsert: return write_insertion(instruction);
      case Op::AtomicCompareExchange: return write_compare_exchange(instruction);
      default: break;
    }
    const std::string text = expressions_.format_definition(instruction).text;
    if (plan_.is_used(&instruction)) return write_definition("let ", instruction, text);
    const bool has_result =
        instruction.type != state_.module.none() && instruction.type->op != Op::TypeVoid;
    write_line(has_result ? "_ = " : "", text, ";");
  }

  void write_definition(std::string_view keyword, const Node& value, const std::string& text) {
    if (plan_.get_binding(&value) == Binding::kVariable)
      return write_line(state_.get_name(&value), " = ", text, ";");
    write_line(keyword, add_name(&value), " = ", text, ";");
  }

  void write_store(const Node& store) {
    const std::string reference = format_use(store.operand(0));
    const Expression value = expressions_.format_use(store.operand(1));
    if (state_.uses.get_use(store.operand(0)).is_atomic)
      return write_line("atomicStore(&", reference, ", ", value.as_argument(), ");");
    write_line(reference, " = ", value.text, ";");
  }

  void write_barrier(const Node& barrier) {
    const uint64_t semantics = barrier.operand(2)->constant_value();
    if (has_bit(semantics, MemorySemantics::UniformMemory)) write_line("storageBarrier();");
    if (has_bit(semantics, MemorySemantics::ImageMemory)) {
      state_.language_features.insert("readonly_and_readwrite_storage_textures");
      write_line("textureBarrier();");
    }
    write_line("workgroupBarrier();");
  }

  void write_insertion(const Node& insertion) {
    write_definition("var ", insertion, format_use(insertion.operand(1)));
    write_line(expressions_.format_path(state_.get_name(&insertion), insertion.type,
                                        insertion.operands().subspan(2)),
               " = ", format_use(insertion.operand(0)), ";");
  }

  // WGSL's exchange may fail spuriously, and SPIR-V's may not.
  void write_compare_exchange(const Node& atomic) {
    const std::string expected = format_use(atomic.operand(5));
    const std::string attempt = names_.add_name("attempt", "");
    write_definition("var ", atomic, expressions_.format_zero(atomic.type, atomic));
    write_line("loop {");
    write_line("  let ", attempt, " = atomicCompareExchangeWeak(&", format_use(atomic.operand(0)),
               ", ", expected, ", ", format_use(atomic.operand(4)), ");");
    write_line("  ", state_.get_name(&atomic), " = ", attempt, ".old_value;");
    write_line("  if ", attempt, ".exchanged | (", attempt, ".old_value != ", expected,
               ") { break; }");
    write_line("}");
  }

  ModuleState& state_;
  ValuePlan& plan_;
  const Function& function_;
  std::string& out_;
  ExpressionWriter expressions_{state_};
  NameScope names_{&state_.global_scope};
  std::optional<StageInterface> stage_;
  std::map<const Node*, std::string> next_names_;  // What the edges assign for a copied phi.
  size_t indentation_ = 0;
  bool has_endless_loop_ = false;
};

}  // namespace

void write_function(ModuleState& state, ValuePlan& plan, const Function& function,
                    const Node* entry_point, std::string& out) {
  FunctionWriter(state, plan, function, out).write(entry_point);
}

}  // namespace spvlower::wgsl
