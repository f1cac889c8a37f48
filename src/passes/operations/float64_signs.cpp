#include "passes/operations/float64_signs.hpp"

#include <algorithm>
#include <optional>

#include "ir/type.hpp"

namespace spvlower {
namespace {

constexpr size_t kMaxVisited = 32;

// The operands whose clear signs give a clear sign; nullopt if the sign is unknown.
std::optional<Operands> get_sign_sources(const Node& node) {
  const bool is_square = node.operand_count == 2 && node.operand(0) == node.operand(1);
  if (node.has(kNoSimplify | kSpecOp) || node.type->width != 64) return {};
  switch (node.op) {
    case Op::Constant:
      return node.constant_value() >> 63 == 0 ? std::optional(Operands()) : std::nullopt;
    case Op::ConvertUToF:
    case Op::GlslFAbs:
    case Op::GlslLength:
    case Op::GlslDistance: return Operands();
    case Op::FMul:
    case Op::Dot: return is_square ? Operands() : Operands(node.operands());
    case Op::CompositeExtract: return Operands(node.operands().first(1));
    case Op::Select: return Operands(node.operands().subspan(1));
    case Op::ConstantComposite:
    case Op::CompositeConstruct:
    case Op::Phi:
    case Op::FAdd:
    case Op::FDiv:
    case Op::GlslSqrt:
    case Op::GlslFMax: return Operands(node.operands());
    default: return {};
  }
}

}  // namespace

// A value that is visited again is assumed to have a clear sign, by induction over loop iterations.
bool has_clear_sign(const Node& value) {
  SmallVector<const Node*, kMaxVisited> visited{&value};
  for (size_t index = 0; index < visited.size(); ++index) {
    const std::optional<Operands> sources = get_sign_sources(*visited[index]);
    if (!sources) return false;
    for (const Node* source : *sources) {
      if (std::ranges::count(visited, source) != 0) continue;
      if (visited.size() == kMaxVisited) return false;
      visited.push_back(source);
    }
  }
  return true;
}

}  // namespace spvlower
