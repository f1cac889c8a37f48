#include "driver/source_locator.hpp"

namespace spvlower {

SourceLocator::SourceLocator(const Module& module) : module_(module) {
  for (Value entry_point : module.entry_points) {
    const Node* function = entry_point->operand(1);
    if (function->name().empty()) names_.try_emplace(function, get_text(entry_point->operand(2)));
  }
}

SourceLocation SourceLocator::locate(const Node& node) {
  SourceLocation result;
  if (node.block != nullptr) {
    const Function* function = node.block->function;
    const auto [entry, is_new] = names_.try_emplace(function);
    if (is_new && !function->name().empty())
      entry->second = get_source_location(module_, node).function;
    result.function = entry->second;
  }
  if (const Location& location = module_.locations[node.location]; location.file != nullptr) {
    const auto [entry, is_new] = names_.try_emplace(location.file);
    if (is_new) entry->second = get_text(location.file->operand(0));
    result.file = entry->second;
    result.line = location.line;
  }
  return result;
}

}  // namespace spvlower
