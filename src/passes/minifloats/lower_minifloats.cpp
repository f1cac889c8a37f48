#include "passes/minifloats/lower_minifloats.hpp"

#include "analysis/verifier.hpp"
#include "emulate/float/half.hpp"
#include "emulate/words.hpp"
#include "ir/diagnostics.hpp"
#include "passes/minifloats/minifloat_types.hpp"
#include "rewrite/rebuild.hpp"

namespace spvlower {
namespace {

// The formats of an instruction that interprets minifloats, which its types no longer tell.
struct MinifloatUse {
  std::optional<MinifloatFormat> operand_format;
  std::optional<MinifloatFormat> result_format;
};
using MinifloatUses = std::map<const Node*, MinifloatUse>;

bool interprets_minifloats(Op op) {
  return op == Op::FConvert || op == Op::ConvertFToU || op == Op::ConvertFToS ||
         op == Op::ConvertUToF || op == Op::ConvertSToF || op == Op::Dot;
}

bool only_moves_bits(const Node& node) {
  const Signature signature = get_op_info(node.op).signature;
  return signature == Signature::kStructural || signature == Signature::kSelect ||
         node.op == Op::Bitcast || node.op == Op::Load || node.op == Op::Store ||
         node.op == Op::Phi || node.op == Op::FunctionCall || node.op == Op::ReturnValue ||
         node.op == Op::Variable || node.op == Op::UntypedVariableKHR ||
         node.op == Op::GroupNonUniformBroadcast || node.op == Op::GroupNonUniformBroadcastFirst ||
         (node.op >= Op::GroupNonUniformShuffle && node.op <= Op::GroupNonUniformShuffleDown) ||
         is_debug_info(node);
}

class MinifloatRetyper {
 public:
  MinifloatRetyper(Module& module, TypeFlags lowered_types)
      : module_(module), lowered_types_(lowered_types), types_(module, lowered_types) {}

  MinifloatUses run() {
    // Every use is classified first, while the operands have their original types.
    for (const Function* function : module_.functions)
      function->for_each_instruction([&](Value node) { classify(*node); });
    std::erase_if(module_.globals, [&](Value global) { return retype_global(*global); });
    for (Function* function : module_.functions) {
      retype(*function);
      function->reachable_type_flags |= kHasNarrow | kHasWord;
      for (Value parameter : function->parameters) retype(*parameter);
      function->for_each_instruction([&](Value node) { retype(*node); });
    }
    types_.map_deferred_structs();
    for (Value node : retyped_) allow_simplification(*node);
    for (Type*& type : module_.specializable_types) {
      if (type->is_array() && (type->type_flags & kHasUnsized) != 0)
        type = types_.map_type(type, *type);
    }
    return std::move(uses_);
  }

 private:
  void classify(Node& node) {
    if ((get_used_type_flags(node) & lowered_types_) == 0) return;
    retyped_.push_back(&node);
    if (only_moves_bits(node)) return;
    const MinifloatUse use{
        types_.find_format(node.operands().empty() ? node.type : node.operand(0)->type),
        types_.find_format(node.type)};
    if (!interprets_minifloats(node.op) || (!use.operand_format && !use.result_format)) {
      cannot_lower(module_, node,
                   "no lowering for its bfloat16 or 8-bit float operands; expected a conversion, "
                   "a dot product or a copy of scalars or vectors");
    }
    uses_[&node] = use;
  }

  // Returns whether an interned constant has replaced the global.
  bool retype_global(Node& global) {
    const bool is_affected = (get_used_type_flags(global) & lowered_types_) != 0;
    if (is_affected && (global.op == Op::SpecConstant || global.has(kSpecOp))) {
      cannot_lower(module_, global,
                   "no lowering for a specialization constant of bfloat16 or an 8-bit float; "
                   "specialize a float and convert it in a function");
    }
    if (is_affected && global.op == Op::Constant) {
      Type* type = types_.map_type(global.type, global);
      global.replacement =
          module_.constant(type, global.operand(0)->constant_value() & type->mask());
      return true;
    }
    retype(global);
    if (!is_affected || global.op != Op::ConstantComposite) return false;
    Value interned = module_.constant_composite(global.type, global.operands());
    if (interned->has(kKnown)) global.replacement = interned;
    return interned->has(kKnown);
  }

  void retype(Node& node) {
    Type* type = types_.map_type(node.type, node);
    if (type != node.type) node.possible_ones = type->mask();
    node.type = type;
    for (Value& operand : node.operands()) operand = types_.map_operand(operand, node);
  }

  static void allow_simplification(Node& node) {
    for (const Annotation* one = node.annotations; one != nullptr; one = one->next) {
      if (!one->is_name()) return;
    }
    if (!touches_opaque_type(node)) node.flags &= static_cast<uint8_t>(~kNoSimplify);
  }

  Module& module_;
  TypeFlags lowered_types_;
  MinifloatTypes types_;
  MinifloatUses uses_;
  std::vector<Value> retyped_;
};

class MinifloatExpander : public Rewriter {
 public:
  MinifloatExpander(Builder& builder, const MinifloatUses& uses) : builder_(builder), uses_(uses) {}

  Value rewrite(Node& node) override {
    const auto found = uses_.find(&node);
    if (found == uses_.end()) return nullptr;
    const auto [operand_format, result_format] = found->second;
    Value source = resolve_replacement(node.operand(0));
    const uint32_t count = node.op == Op::Dot ? 1 : source->type->component_count;
    if (count == 0 || count != node.type->component_count) {
      cannot_lower(builder_.module(), node,
                   "its operand and result must be scalars, or vectors of the same length, that "
                   "are all lowered or all kept if they are bfloat16 or 8-bit floats");
    }
    if (operand_format) source = widen(source, *operand_format);
    if (node.op == Op::Dot) {
      source =
          builder_.emit(Op::Dot, builder_.module().float_type(),
                        {source, widen(resolve_replacement(node.operand(1)), *operand_format)});
    }
    if (!result_format) {
      const bool is_single = node.type == source->type;
      return is_single ? source : builder_.emit_like(node, node.type, {source});
    }
    const Int bits = narrow_to_minifloat(convert_to_odd_float(node.op, source), *result_format,
                                         get_rounding(node));
    return zero_extend(bits, node.type->width).value;
  }

 private:
  Value widen(Value bits, MinifloatFormat format) const {
    return widen_minifloat(zero_extend(as_int(builder_, bits)), format).value;
  }

  Float convert_to_odd_float(Op op, Value source) const {
    const Type& type = *source->type;
    if (type.is_float()) {
      const Float number = as_float(builder_, source);
      return type.width == 64   ? double_to_odd_float(number)
             : type.width == 32 ? number
                                : convert(number, 32);
    }
    const bool is_signed = op == Op::ConvertSToF;
    Type* single_type = builder_.module().float_type(32, type.component_count);
    return as_float(builder_, builder_.map_components(single_type, [&](uint32_t component) {
      Value scalar = builder_.get_component(source, component);
      if (type.width == 64) return integer_to_odd_float(split(builder_, scalar), is_signed).value;
      const Int word = to_word(builder_, scalar, is_signed);
      if (type.width < 32) return to_float_signed(word).value;
      return integer_to_odd_float(is_signed ? widen_signed(word) : spvlower::widen(word), is_signed)
          .value;
    }));
  }

  static MinifloatRounding get_rounding(const Node& node) {
    constexpr Decoration kSaturatedToLargestFloat8NormalConversionEXT{4216};
    const Annotation* mode = node.find_decoration(Decoration::FPRoundingMode);
    return {mode != nullptr &&
                mode->operands[0]->constant_value() == std::to_underlying(FPRoundingMode::RTZ),
            node.find_decoration(kSaturatedToLargestFloat8NormalConversionEXT) != nullptr};
  }

  Builder& builder_;
  const MinifloatUses& uses_;
};

void expand_minifloat_uses(Module& module, const MinifloatUses& uses) {
  // It is not known yet which narrow types are storage-only, so none is simplified.
  const TypeFlags storage_only = std::exchange(module.storage_only, kHasNarrow);
  Context context(module, LoweringPlan());
  for (Function* function : module.functions) {
    Builder builder(context, *function);
    MinifloatExpander expander(builder, uses);
    rebuild(builder, expander);
    function->for_each_instruction([](Value node) { node->is_simplified = false; });
  }
  module.storage_only = storage_only;
}

}  // namespace

Lowerings lower_minifloats(Module& module, const LoweringOptions& options) {
  if ((module.created_type_flags & (kHasOpaque16 | kHasOpaque8)) == 0) return 0;
  const Lowerings selected = select_lowerings(options);
  const auto lowered_types = static_cast<TypeFlags>(
      module.created_type_flags & (((selected & kBFloat16).any() ? kHasOpaque16 : 0) |
                                   ((selected & kFloat8).any() ? kHasOpaque8 : 0)));
  if (lowered_types == 0) return 0;

  Lowerings added;
  if ((lowered_types & kHasOpaque16) != 0 && !module.has(Capability::Int16)) {
    module.require(Capability::Int16);
    added |= kInt16;
  }
  if ((lowered_types & kHasOpaque8) != 0 && !module.has(Capability::Int8)) {
    module.require(Capability::Int8);
    added |= kInt8;
  }
  expand_minifloat_uses(module, MinifloatRetyper(module, lowered_types).run());
  module.created_type_flags &= static_cast<TypeFlags>(~lowered_types);
  // The reader does not check the types of instructions on opaque types.
  verify(module);
  return added;
}

}  // namespace spvlower
