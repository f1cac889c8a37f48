#include "ir/node_map.hpp"
#include "passes/memory/rewritten_memory.hpp"
#include "passes/passes.hpp"
#include "rewrite/cfg_editor.hpp"
#include "support/error.hpp"

// In Fp64Mode::kPair, phis, parameters, results and internal variables hold the bits of two floats.
// What enters them is wrapped in EncodePair and what leaves them in DecodePair, so every other
// double is still an IEEE 754 one to constant folding, the rules and later passes.
namespace spvlower {
namespace {

bool is_double_or_vector(const Type* type) { return type->is_float() && type->width == 64; }

class PairEncoder {
 public:
  explicit PairEncoder(Module& module) : module_(module) {}

  void run() {
    for (Value global : module_.globals) visit_pointer_uses(*global);
    for (const Function* function : module_.functions) {
      for (Value variable : function->variables) visit_pointer_uses(*variable);
      for (const Block* block : function->order)
        block->for_each_instruction([&](Value node) { visit_pointer_uses(*node); });
    }
    for (Function* function : module_.functions) {
      for (Block* block : function->order) rewrite_block(*function, *block);
      for (Block* block : function->order) encode_outgoing_values(*block);
      for (Block* block : function->order) decode_phis_at_uses(*block);
    }
  }

 private:
  bool is_internal_variable(const Node& node) const {
    if (node.op != Op::Variable || node.operand_count != 1) return false;
    const StorageClass storage = node.type->storage();
    return storage == StorageClass::Function || storage == StorageClass::Private ||
           (storage == StorageClass::Workgroup && !has_workgroup_layout_);
  }

  // A variable holds pairs if every access to a double in it is to a scalar or a vector.
  void visit_pointer_uses(Node& node) {
    if (is_debug_info(node)) return;
    Operands escaping = node.operands();
    if (is_internal_variable(node)) {
      root_[&node] = &node;
    } else if (node.op == Op::AccessChain || node.op == Op::InBoundsAccessChain) {
      root_[&node] = root_.get(node.operand(0));
      return;
    } else if (node.op == Op::Load || node.op == Op::Store) {
      const Type* type = node.op == Op::Load ? node.type : node.operand(1)->type;
      if (is_double_or_vector(type) || (type->type_flags & kHasFloat64) == 0)
        escaping = escaping.subspan(1);
    }
    for (Value operand : escaping) {
      if (Value root = root_.get(operand)) is_escaped_[root] = 1;
    }
  }

  bool points_to_pairs(Value pointer) const {
    Value root = root_.get(pointer);
    return root != nullptr && is_escaped_.get(root) == 0;
  }

  void encode(Value& operand, const Node& user, Block& block) {
    if (!is_double_or_vector(operand->type) || operand->op == Op::Undef) return;
    operand = block.body.push_back(module_.make(Op::EncodePair, operand->type, {operand}));
    operand->block = &block;
    operand->location = user.location;
  }

  // Makes `node`, whose users stay as they are, the decoded value of a copy, and returns the copy.
  Value decode(Node& node, Block& block) {
    Value encoded = clone_instruction(module_, node);
    encoded->block = &block;
    node.op = Op::DecodePair;
    node.block = &block;
    node.flags = 0;
    node.annotations = nullptr;
    node.is_simplified = false;
    module_.set_operands(node, {encoded});
    return encoded;
  }

  void decode_incoming_values(ArenaVector<Value>& values, Block& block) {
    for (Value& value : values) {
      if (is_double_or_vector(value->type)) value = decode(*block.body.push_back(value), block);
    }
  }

  void rewrite_block(Function& function, Block& block) {
    const std::vector<Value> body(block.body.begin(), block.body.end());
    block.body.clear();
    if (&block == function.order[0]) decode_incoming_values(function.parameters, block);
    decode_incoming_values(block.phis, block);
    for (Value node : body) {
      const bool is_call = node->op == Op::FunctionCall;
      if (is_call) {
        for (Value& argument : node->operands().subspan(1)) encode(argument, *node, block);
      } else if (node->op == Op::Store && points_to_pairs(node->operand(0))) {
        encode(node->operand(1), *node, block);
      }
      if (is_double_or_vector(node->type) &&
          (is_call || (node->op == Op::Load && points_to_pairs(node->operand(0)))))
        block.body.push_back(decode(*node, block));
      block.body.push_back(node);
    }
  }

  void encode_outgoing_values(Block& block) {
    Node& terminator = *block.terminator;
    if (terminator.op == Op::ReturnValue) encode(terminator.operand(0), terminator, block);
    for (const auto& [successor, slot] : block.successors) {
      for (Value phi : successor->phis) encode(phi->operand(slot), *phi, block);
    }
  }

  // A loop's result is then converted to a double once, after the loop, and not in its header.
  void decode_phis_at_uses(Block& block) {
    const std::vector<Value> body(block.body.begin(), block.body.end());
    block.body.clear();
    for (Value node : body) {
      for (Value& operand : node->operands()) {
        if (operand->op != Op::DecodePair || operand->block == &block ||
            operand->operand(0)->op != Op::Phi)
          continue;
        operand = block.body.push_back(clone_instruction(module_, *operand));
        operand->block = &block;
      }
      block.body.push_back(node);
    }
  }

  Module& module_;
  const bool has_workgroup_layout_ = has_workgroup_layout(module_);
  NodeMap<Value> root_;  // The internal variable that a pointer is derived from.
  NodeMap<uint8_t> is_escaped_;
};

// Entry points share variables, so one that needs exact doubles keeps them IEEE 754 for all.
bool needs_exact_doubles(const FloatEnvironment& environment) {
  const FloatModes& modes = environment.get_modes(64);
  return modes.changes_results() ||
         (modes.fast_math_flags & kIgnoreSpecialValues) != kIgnoreSpecialValues;
}

}  // namespace

bool encode_pairs(Context& context) {
  if (!context.plan.lowers(kFloat64) || context.plan.fp64 != Fp64Mode::kPair) return false;
  if (context.plan.writes_wgsl) {
    fail(ErrorCode::kCannotLower,
         "--fp64=pair depends on the order of float operations, which WGSL does not keep; "
         "use exact, fast or f32");
  }
  if (context.module.has(Capability::Linkage) ||
      std::ranges::any_of(context.float_environments, needs_exact_doubles))
    return false;
  PairEncoder(context.module).run();
  return true;
}

}  // namespace spvlower
