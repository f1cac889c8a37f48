#include "ir/diagnostics.hpp"

namespace spvlower {
namespace {

std::string_view get_function_name(const Module& module, const Function& function) {
  // glslang appends the parameter types to a name, as in "hash(u641;".
  if (const std::string_view name = function.name(); !name.empty()) {
    return name.substr(0, name.find('('));
  }
  for (Value entry : module.entry_points) {
    if (entry->operand(1) == &function) return get_text(entry->operand(2));
  }
  return {};
}

}  // namespace

SourceLocation get_source_location(const Module& module, const Node& node) {
  SourceLocation source_location;
  if (node.block != nullptr)
    source_location.function = get_function_name(module, *node.block->function);
  if (const Location& location = module.locations[node.location]; location.file != nullptr) {
    source_location.file = get_text(location.file->operand(0));
    source_location.line = location.line;
  }
  return source_location;
}

std::string describe(const Module& module, const Node& node) {
  const SourceLocation source_location = get_source_location(module, node);
  std::string text = get_display_name(node.has(kSpecOp) ? Op::SpecConstantOp : node.op);
  if (!node.name().empty()) text += concat(" '", escape_text(node.name()), "'");
  if (!source_location.function.empty()) {
    text += concat(" in function '", escape_text(source_location.function), "'");
  } else if (node.block != nullptr) {
    const auto& all = module.functions;
    const auto number = std::find(all.begin(), all.end(), node.block->function) - all.begin() + 1;
    text += concat(" in unnamed function number ", number);
  }
  if (source_location.line != 0)
    text += concat(" at ", escape_text(source_location.file), ":", source_location.line);
  return text;
}

void cannot_lower(const Module& module, const Node& node, std::string_view reason,
                  ErrorCode error_code) {
  fail(error_code, "cannot lower ", describe(module, node), ": ", reason);
}

}  // namespace spvlower
