#include "analysis/half_copies.hpp"
#include "emulate/float/float64/operations.hpp"
#include "emulate/float/half.hpp"

#include "passes/operations/families.hpp"
#include "passes/passes.hpp"
#include "rewrite/rebuild.hpp"

// The float controls of a lowered type that instruction selection would not see.
namespace spvlower {
namespace {

// Whether the instruction computes floats, as opposed to moving, converting or comparing them.
bool is_float_computation(const Node& node) {
  const Signature signature = get_op_info(node.op).signature;
  return signature == Signature::kFloatArithmetic || signature == Signature::kFloatReduction ||
         signature == Signature::kGeometry || signature == Signature::kLinearAlgebra;
}

void remove_fast_math_mode(Module& module, Node& node) {
  Node original = node;
  node.annotations = nullptr;
  bool has_other_decoration = false;
  module.copy_annotations(original, node, [&](const Annotation& annotation) {
    if (annotation.is(Decoration::FPFastMathMode)) return false;
    has_other_decoration |= !annotation.is_name();
    return true;
  });
  if (!has_other_decoration && !touches_opaque_type(node))
    node.flags &= static_cast<uint8_t>(~kNoSimplify);
}

// Forbidden rearrangement becomes kPrecise, which expansions inherit. The decoration stays only
// where instruction selection reads it, since it blocks simplification.
void resolve_fast_math_mode(const Context& context, const FloatEnvironment& environment,
                            Node& node) {
  const TypeFlags used = get_used_type_flags(node);
  const TypeFlags lowered = used & context.plan.lowered_types() & (kHasFloat16 | kHasFloat64);
  if (lowered == 0) return;
  const Annotation* mode = node.find_decoration(Decoration::FPFastMathMode);
  const uint64_t flags =
      mode != nullptr
          ? mode->operands[0]->constant_value()
          : environment.get_modes((lowered & kHasFloat16) != 0 ? 16 : 64).fast_math_flags;
  if (is_float_computation(node) && (flags & kAllFastMathFlags) != kAllFastMathFlags)
    node.flags |= kPrecise;
  if (mode == nullptr) return;

  const bool is_selected = is_float_computation(node) ||
                           (get_op_info(node.op).is_componentwise() && node.op != Op::Select);
  const bool uses_float_instructions =
      (used & kHasFloat16) != 0 || context.plan.computes_doubles_in_floats();
  if (!is_selected || !uses_float_instructions ||
      (flags & kIgnoreSpecialValues) == kIgnoreSpecialValues) {
    remove_fast_math_mode(context.module, node);
  }
}

// The packing instructions follow the modes of halves or doubles without naming those types.
class PackingRewriter : public Rewriter {
 public:
  explicit PackingRewriter(Builder& builder)
      : builder_(builder), modes_(builder.float_environment().get_modes(16)) {}

  bool affects_half_packing() const {
    return builder_.plan().lowers(kFloat16 | kPackHalf | kUnpackHalf) &&
           (modes_.changes_results() || modes_.rounds_to_nearest || modes_.preserves_denormals);
  }
  bool affects_double_unpacking() const {
    return builder_.plan().lowers(kFloat64) &&
           builder_.float_environment().get_modes(64).flushes_denormals;
  }

  Value rewrite(Node& node) override {
    if (node.op == Op::GlslPackHalf2x16 && affects_half_packing())
      return emit_half_packing(node, round_to_half(as_float(builder_, get_operand(node))).value);
    if (node.op == Op::GlslUnpackHalf2x16 && affects_half_packing())
      return flush_half(as_float(builder_, emit_half_packing(node, get_operand(node)))).value;
    if (node.op == Op::GlslUnpackDouble2x32 && affects_double_unpacking())
      return join(f64::flush_denormal(split(builder_, get_operand(node))), node.type);
    return nullptr;
  }

 private:
  static Value get_operand(const Node& node) { return resolve_replacement(node.operand(0)); }

  // The native instruction is exact on a representable operand, but it may flush.
  Value emit_half_packing(const Node& node, Value operand) const {
    if (!modes_.preserves_denormals) return builder_.emit(node.op, node.type, {operand});
    Node changed = node;
    changed.operand_data = &operand;
    return builder_.cast(expand_packing(builder_, changed), node.type);
  }

  Builder& builder_;
  const FloatModes& modes_;
};

bool keeps_halves_in_buffers(const Module& module, const LoweringPlan& plan) {
  return std::ranges::any_of(module.globals, [&](Value global) {
    if (global->op != Op::Variable || !global->type->is_pointer()) return false;
    Type* pointee = global->type->element;
    const auto memory_class = get_memory_class(global->type->storage(), pointee);
    return memory_class && memory_class != MemoryClass::kInterface &&
           (pointee->type_flags & ~plan.get_lowered_storage(*memory_class) & kHasFloat16) != 0;
  });
}

bool has_packing(const Function& function) {
  bool found = false;
  function.for_each_instruction([&](Value node) {
    found |= node->op == Op::GlslPackHalf2x16 || node->op == Op::GlslUnpackHalf2x16 ||
             node->op == Op::GlslUnpackDouble2x32;
  });
  return found;
}

}  // namespace

bool resolve_float_controls(Context& context) {
  Module& module = context.module;
  const LoweringPlan& plan = context.plan;
  if (plan.lowers(kFloat16)) {
    const bool is_exact = needs_exact_half_storage(module);
    context.stores_halves_as_integers = is_exact && keeps_halves_in_buffers(module, plan);
    // A native conversion gives poison for an infinity, and emulated doubles would branch on it.
    // In WGSL, it would make a constant NaN or infinity an error.
    context.unpacks_halves_natively =
        !is_exact && !plan.lowers(kUnpackHalf | kFloat64) && !plan.writes_wgsl;
  }
  if (plan.lowers(kFloat16 | kFloat64) && module.has(Capability::FloatControls2)) {
    for (const Function* function : module.functions) {
      const FloatEnvironment& environment = context.float_environments[function->float_environment];
      function->for_each_instruction(
          [&](Value node) { resolve_fast_math_mode(context, environment, *node); });
    }
  }
  if (!context.has_float_controls) return false;
  bool changed = false;
  for (Function* function : module.functions) {
    Builder builder(context, *function);
    PackingRewriter rewriter(builder);
    if ((rewriter.affects_half_packing() || rewriter.affects_double_unpacking()) &&
        has_packing(*function)) {
      rebuild(builder, rewriter);
      changed = true;
    }
  }
  return changed;
}

}  // namespace spvlower
