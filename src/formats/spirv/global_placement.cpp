#include "formats/spirv/global_placement.hpp"

#include "ir/node_map.hpp"
#include "ir/op_table.hpp"

namespace spvlower {
namespace {

// These two sets predate OpExtInstWithForwardRefsKHR, and allow forward references in OpExtInst.
bool is_legacy_debug_info(const Node& instruction) {
  const std::string_view set_name = get_text(instruction.operand(0)->operand(0));
  return set_name == "OpenCL.DebugInfo.100" || set_name == "DebugInfo";
}

}  // namespace

std::vector<TrailingGlobal> find_trailing_globals(const Module& module) {
  std::vector<TrailingGlobal> trailing;
  NodeMap<uint32_t> function_numbers;  // From 1; filled on first use.
  const auto get_function_number = [&](const Node* function) {
    if (function_numbers.get(module.functions[0]) == 0) {
      for (uint32_t number = 0; const Function* other : module.functions)
        function_numbers[other] = ++number;
    }
    return function_numbers.get(function);
  };
  size_t function_count = 0;
  for (const Node* global : module.globals) {
    if (is_graph_instruction(global->op)) {
      function_count = module.functions.size();
    } else if (!is_extended_instruction(global->op) || is_debug_info(*global) ||
               is_legacy_debug_info(*global)) {
      continue;
    } else {
      for (const Node* operand : global->operands()) {
        if (operand->op == Op::Function && global->op == Op::ExtInst)
          function_count = std::max<size_t>(function_count, get_function_number(operand));
      }
      if (function_count == 0 && trailing.empty()) continue;
    }
    trailing.push_back({global, function_count});
  }
  return trailing;
}

bool is_forward_reference(const Node& user, const Node& operand) {
  // DebugInfoNone has no operands of its own. Passes create it after the records that use it.
  return is_extended_instruction(operand.op) && operand.index > user.index &&
         operand.operand_count > 2 &&
         (user.op == Op::ExtInstWithForwardRefsKHR ||
          (user.op == Op::ExtInst && is_legacy_debug_info(user)));
}

}  // namespace spvlower
