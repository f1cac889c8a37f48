#include "passes/memory/rewritten_memory.hpp"
#include "passes/passes.hpp"
#include "rewrite/helper_function.hpp"
#include "rewrite/rebuild.hpp"

// SPIRV-Cross takes the MSL address space of an atomic from the declaration that its pointer
// derives from. An address that is cast from words has none, so it becomes the parameter of a
// function.
namespace spvlower {
namespace {

constexpr HelperKind kAddressAtomic{"address_atomic"};

bool is_atomic_on_cast_address(const Node* node) {
  if (!is_atomic(node->op) || !node->operand(0)->type->is_address()) return false;
  const Node* pointer = node->operand(0);
  while (is_access_chain(pointer->op)) pointer = pointer->operand(0);
  return pointer->op == Op::Bitcast;
}

class AtomicOutliner : public Rewriter {
 public:
  explicit AtomicOutliner(Builder& builder) : builder_(builder) { affected_types = 0; }

  Value rewrite(Node& atomic) override {
    if (!is_atomic_on_cast_address(&atomic)) return nullptr;
    Module& module = builder_.module();
    // The last access chain moves too, so that the member keeps its decorations.
    Value pointer = resolve_replacement(atomic.operand(0));
    const bool has_chain = pointer->op == Op::AccessChain;
    Values operands = has_chain ? Values(pointer->operands()) : Values{pointer};
    const size_t chain_size = operands.size();
    operands.append(atomic.operands().subspan(1));

    // Member indexes, scopes and semantics must stay constants.
    const size_t first_value = chain_size + (atomic.op == Op::AtomicCompareExchange ? 3 : 2);
    std::vector<uint64_t> variant{std::to_underlying(atomic.op)};
    SmallVector<size_t> positions;
    Values arguments;
    const Type* indexed = operands[0]->type->element;
    for (size_t position = 0; position < operands.size(); ++position) {
      Value operand = operands[position] = resolve_replacement(operands[position]);
      const bool is_index = position > 0 && position < chain_size;
      const bool is_constant =
          is_index ? indexed->is_struct() : position > 0 && position < first_value;
      if (is_index) indexed = indexed->element_type(operand->constant_value());
      variant.push_back(is_constant ? operand->index : operand->type->index);
      if (is_constant) continue;
      positions.push_back(position);
      arguments.push_back(operand);
    }

    const bool has_result = atomic.op != Op::AtomicStore;
    const auto build_body = [&](Builder& helper, Operands parameters) {
      module.decorate(*parameters[0], Decoration::Aliased);
      for (size_t index = 0; index < parameters.size(); ++index)
        operands[positions[index]] = parameters[index];
      Values atomic_operands{has_chain ? helper.emit(Op::AccessChain, pointer->type,
                                                     Operands(operands).first(chain_size))
                                       : operands[0]};
      atomic_operands.append(Operands(operands).subspan(chain_size));
      Value result = helper.emit(atomic.op, atomic.type, atomic_operands);
      return has_result ? result : module.u32(0);
    };
    Value result =
        call_effectful_helper(builder_, {kAddressAtomic, std::move(variant)},
                              has_result ? atomic.type : module.uint_type(), arguments, build_body);
    return has_result ? result : module.none();
  }

 private:
  Builder& builder_;
};

}  // namespace

bool outline_address_atomics(Context& context) {
  if (!may_rewrite_addresses(context)) return false;
  const auto has_atomic = [](const Block* block) {
    return std::ranges::any_of(block->body, is_atomic_on_cast_address);
  };
  bool changed = false;
  for (Function* function : std::vector(context.module.functions)) {
    if (std::ranges::none_of(function->order, has_atomic)) continue;
    Builder builder(context, *function);
    AtomicOutliner outliner(builder);
    rebuild(builder, outliner);
    changed = true;
  }
  return changed;
}

}  // namespace spvlower
