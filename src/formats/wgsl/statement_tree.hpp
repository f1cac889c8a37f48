#pragma once

#include <deque>
#include <vector>

#include "ir/module.hpp"

namespace spvlower::wgsl {

struct Scope;

struct Statement {
  enum class Kind : uint8_t {
    kInstructions,  // The body of `block`.
    kEdge,          // Assigns the phis of `target` their operands from `block`.
    kIf,            // On the condition of `block`; the scopes are the two arms.
    kSwitch,        // On the selector of `block`; a scope for each distinct target.
    kLoop,          // The scopes are the body and, if there is one, the continuing statement.
    kBreak,
    kContinue,
    kBreakIf,  // The conditional back edge of `block` to `target`, with both its edges.
    kExit,     // The terminator of `block`, which leaves the function.
  };

  Kind kind;
  Block* block = nullptr;
  Block* target = nullptr;
  std::vector<Scope*> scopes;
};

// The statements between a pair of braces.
struct Scope {
  Scope* parent = nullptr;
  uint32_t depth = 0;
  const Block* case_target = nullptr;  // In a switch.
  bool has_exit = false;               // Of a loop body: some statement breaks or returns.
  std::vector<Statement> statements;
  std::vector<const Node*> variables;  // The values that must be declared at its start.
};

// A function's control flow as nested statements. It needs the form that legalize_wgsl_control_flow
// establishes: no fall-through, and no break from a loop inside a switch.
class StatementTree {
 public:
  StatementTree(const Module& module, const Function& function);

  Scope& root() { return scopes_.front(); }

 private:
  // Where a branch leads without starting a block of the current scope.
  struct Exits {
    const Block* end = nullptr;  // Reached by running off the end of the scope.
    const Block* break_target = nullptr;
    const Block* continue_target = nullptr;
    const Block* continuing_loop = nullptr;  // The header, inside its continuing statement.
    Scope* loop_body = nullptr;
  };

  Scope& add_scope(Scope& parent, const Block& opener);
  void add_sequence(Scope& scope, Block* block, const Exits& exits);
  Block* add_block(Scope& scope, Block& block, const Exits& exits);
  Block* add_loop(Scope& scope, Block& header, const Exits& exits);
  Block* add_selection(Scope& scope, Block& header, const Exits& exits);
  Block* add_conditional_exit(Scope& scope, Block& block, const Exits& exits);
  Scope* add_arm(Scope& parent, Block& from, Block& target, const Exits& exits);
  static Block* add_edge(Scope& scope, Block& from, Block& target, const Exits& exits);
  static Block* add_jump(Scope& scope, Block& target, const Exits& exits);

  const Module& module_;
  std::deque<Scope> scopes_;
};

}  // namespace spvlower::wgsl
