#include <optional>

#include "emulate/matrix/memory_access.hpp"
#include "emulate/matrix/multiply_add.hpp"
#include "emulate/subgroup/subgroup_inputs.hpp"
#include "ir/diagnostics.hpp"
#include "ir/printer.hpp"
#include "passes/edits.hpp"
#include "passes/matrices/matrix_types.hpp"
#include "passes/passes.hpp"
#include "passes/types/declarations.hpp"
#include "passes/types/retype_rules.hpp"
#include "rewrite/rebuild.hpp"

// Each instruction that computes a matrix becomes a loop that fills a function variable of its own.
// The variable is loaded as a whole array only for phis, calls, returns and composites.
namespace spvlower {
namespace {

bool is_elementwise_matrix_op(Op op) {
  return (op >= Op::ConvertFToU && op <= Op::FConvert) || (op >= Op::SNegate && op <= Op::FDiv) ||
         op == Op::Bitcast || op == Op::MatrixTimesScalar;
}

// Whether the instruction reads its matrix operands slot by slot.
bool reads_fragments(const Node& node) {
  return is_elementwise_matrix_op(node.op) || node.op == Op::Store ||
         node.op == Op::CompositeExtract || node.op == Op::CooperativeMatrixStoreKHR ||
         node.op == Op::CooperativeMatrixMulAddKHR;
}

class MatrixRewriter : public Rewriter {
 public:
  MatrixRewriter(Builder& builder, MatrixTypes& types, Declarations& declarations)
      : builder_(builder), module_(builder.module()), types_(types), declarations_(declarations) {
    builder.function().for_each_instruction([&](Value node) {
      if (reads_fragments(*node) || is_removable_non_semantic(*node)) return;
      for (Value operand : node->operands()) {
        if (is_cooperative_matrix(operand->type)) needs_array_value_[operand] = true;
      }
    });
    for (Value& variable : builder.function().variables) declarations.retype_variable(variable);
    for (Block* block : builder.function().order) {
      for (Value& phi : block->phis) {
        if (!has_matrix_type(phi)) continue;
        Value retyped = module_.make(Op::Phi, types.map(phi->type), phi->operands());
        retyped->block = block;
        retyped->location = phi->location;
        replace(module_, *phi, retyped);
        phi = retyped;
      }
    }
  }

  void enter(Block& block) override {
    if (&block != builder_.function().blocks[0]) return;
    const auto load_builtin = [&](BuiltIn builtin, uint32_t single_lane_value) {
      if (builder_.plan().lowers(kSubgroupBasic))
        return make_word_constant(builder_, single_lane_value);
      module_.require(Capability::GroupNonUniform);
      return load_builtin_word(builder_, types_.execution_model(), builtin);
    };
    const Int subgroup_size = load_builtin(BuiltIn::SubgroupSize, 1);
    const Int subgroup_lane = load_builtin(BuiltIn::SubgroupLocalInvocationId, 0);
    team_ = make_team(subgroup_size, subgroup_lane, as_int(builder_, types_.invocation_multiple()));
  }

  Value rewrite(Node& node) override {
    if (node.op == Op::CooperativeMatrixLengthKHR)
      return builder_.cast(team_.get_length(get_checked_matrix_type(node, node.operand(0))).value,
                           node.type);
    if (!has_matrix_type(&node) && std::ranges::none_of(node.operands(), [&](Value operand) {
          return has_matrix_type(operand);
        }))
      return nullptr;
    if (is_removable_non_semantic(node)) return module_.none();
    if (is_cooperative_matrix(node.type)) {
      if (const std::optional<Fragment> fragment = compute_fragment(node)) {
        fragments_[&node] = *fragment;
        if (!needs_array_value_.get(&node)) return module_.none();
        return emit_on_any_type(builder_, Op::Load, types_.map(node.type), {fragment->pointer});
      }
    } else if (Value result = consume_fragment(node)) {
      return result;
    }
    return retype_instruction(node);
  }

  void leave(Block& block) override {
    for (Value& operand : block.terminator->operands()) operand = map_value(operand);
    for (const auto& [successor, slot] : block.successors) {
      for (Value phi : successor->phis) phi->operand(slot) = map_value(phi->operand(slot));
    }
  }

 private:
  bool has_matrix_type(const Node* value) const { return types_.map(value->type) != value->type; }

  Value map_value(Value value) { return declarations_.map_operand(value, *value); }

  Type* get_checked_matrix_type(const Node& user, Value type_node) {
    auto* type = static_cast<Type*>(type_node);
    if (!is_type(type_node->op) || !is_cooperative_matrix(type))
      malformed(describe(module_, user), ": expected an operand of cooperative matrix type");
    types_.map(type);
    return type;
  }

  Fragment allocate_fragment(Type* matrix_type) {
    Type* pointer = module_.pointer_type(StorageClass::Function, types_.map(matrix_type));
    Value variable = module_.make(Op::Variable, pointer, {pointer->operand(0)});
    variable->block = builder_.function().blocks[0];
    return {matrix_type, builder_.function().variables.push_back(variable)};
  }

  Fragment get_fragment(const Node& user, size_t operand_index) {
    Value value = user.operand(operand_index);
    Type* type = get_checked_matrix_type(user, value->type);
    if (const Fragment known = fragments_.get(value); known.matrix_type != nullptr) return known;
    if (value->op == Op::ConstantNull || value->op == Op::Undef)
      return {type, nullptr, module_.null(get_matrix_component_type(type))};
    const Fragment fragment = allocate_fragment(type);
    emit_on_any_type(builder_, Op::Store, module_.none(), {fragment.pointer, map_value(value)});
    return fragment;
  }

  Fragment copy_fragment(const Fragment& source, const Fragment& destination) const {
    for_each_slot(team_, source.matrix_type,
                  [&](Int slot) { destination.write_slot(slot, source.read_slot(slot)); });
    return destination;
  }

  // Nothing if the instruction applies to the array as a whole.
  std::optional<Fragment> compute_fragment(const Node& node) {
    if (node.op == Op::Load)
      return copy_fragment({node.type, map_value(node.operand(0))}, allocate_fragment(node.type));
    if (node.op == Op::CompositeConstruct || node.op == Op::CompositeConstructReplicateEXT) {
      const Fragment splat{node.type, nullptr, map_value(node.operand(0))};
      return needs_array_value_.get(&node) ? copy_fragment(splat, allocate_fragment(node.type))
                                           : splat;
    }
    if (node.op == Op::CooperativeMatrixLoadKHR) {
      const Fragment result = allocate_fragment(node.type);
      emit_matrix_load(team_, describe_memory(node, 1), result);
      return result;
    }
    if (node.op == Op::CooperativeMatrixMulAddKHR) return compute_multiply_add(node);
    if (is_elementwise_matrix_op(node.op)) return compute_elementwise(node);
    return std::nullopt;
  }

  Value consume_fragment(const Node& node) {
    if (node.op == Op::CooperativeMatrixStoreKHR) {
      const Fragment source = get_fragment(node, 1);
      emit_matrix_store(team_, describe_memory(node, 2), source);
      return module_.none();
    }
    if (node.op == Op::Store && is_cooperative_matrix(node.operand(1)->type)) {
      copy_fragment(get_fragment(node, 1), {node.operand(1)->type, map_value(node.operand(0))});
      return module_.none();
    }
    if (node.op == Op::CompositeExtract && is_cooperative_matrix(node.operand(0)->type)) {
      const Int last_slot = team_.get_slot_count(node.operand(0)->type) - 1;
      return get_fragment(node, 0).read_slot(min(last_slot, node.literal(1)));
    }
    return nullptr;
  }

  Fragment compute_multiply_add(const Node& node) {
    const MultiplyAdd operation{get_fragment(node, 0), get_fragment(node, 1), get_fragment(node, 2),
                                node.operand_count > 3 ? node.literal(3) : 0};
    for (const Fragment& operand : {operation.a, operation.b, operation.c}) {
      const Type* actual = get_matrix_component_type(operand.matrix_type);
      const Type* result = get_matrix_component_type(node.type);
      if (actual->op != result->op) {
        cannot_lower(module_, node,
                     concat("an operand has components of type ", print_type(actual),
                            " and the result of type ", print_type(result),
                            "; expected only integers or only floats"));
      }
    }
    const Fragment result = allocate_fragment(node.type);
    emit_multiply_add(team_, operation, result);
    return result;
  }

  Fragment compute_elementwise(const Node& node) {
    std::vector<Fragment> operands;
    for (size_t index = 0; index < node.operand_count; ++index) {
      const bool is_scalar = node.op == Op::MatrixTimesScalar && index == 1;
      operands.push_back(is_scalar ? Fragment{node.type, nullptr, map_value(node.operand(1))}
                                   : get_fragment(node, index));
    }
    const Fragment result = allocate_fragment(node.type);
    for_each_slot(team_, node.type, [&](Int slot) {
      Values elements;
      for (const Fragment& operand : operands) elements.push_back(operand.read_slot(slot));
      Node scalar_node = node;
      scalar_node.type = get_matrix_component_type(node.type);
      if (node.op == Op::MatrixTimesScalar)
        scalar_node.op = scalar_node.type->is_int() ? Op::IMul : Op::FMul;
      result.write_slot(slot, emit_with_operands(scalar_node, elements));
    });
    return result;
  }

  // Keeps the decorations, and allows simplification once no type is opaque.
  Value emit_with_operands(Node pattern, Values& operands) {
    pattern.operand_data = operands.data();
    bool is_decorated = false;
    for (const Annotation* annotation = pattern.annotations; annotation != nullptr;
         annotation = annotation->next)
      is_decorated |= !annotation->is_name();
    pattern.flags &= static_cast<uint8_t>(~kNoSimplify);
    if (is_decorated || touches_opaque_type(pattern)) pattern.flags |= kNoSimplify;
    return builder_.emit_like(pattern, pattern.type, operands);
  }

  Value retype_instruction(const Node& node) {
    if (!is_type_agnostic(node.op) && !is_access_chain(node.op) && node.op != Op::Load &&
        node.op != Op::Store)
      cannot_lower(module_, node, "no lowering for this instruction on a cooperative matrix");
    Values operands;
    for (Value operand : node.operands()) operands.push_back(map_value(operand));
    Node pattern = node;
    pattern.type = types_.map(node.type);
    if (node.op == Op::CopyLogical && operands[0]->type == pattern.type) return operands[0];
    return emit_with_operands(pattern, operands);
  }

  MatrixMemory describe_memory(const Node& node, size_t layout_index) {
    const uint32_t layout =
        get_required_constant(module_, node, node.operand(layout_index), "MemoryLayout");
    if (layout > 1 || node.operand_count <= layout_index + 1)
      cannot_lower(module_, node,
                   concat("its MemoryLayout is ", layout,
                          "; expected RowMajor or ColumnMajor, with a Stride"));
    Value pointer = map_value(node.operand(0));
    uint8_t flags = pointer->flags;
    while (pointer->op == Op::CopyObject) flags |= (pointer = pointer->operand(0))->flags;
    if (!is_access_chain(pointer->op) || !pointer->type->is_pointer() || !indexes_array(*pointer))
      cannot_lower(
          module_, node,
          "its Pointer is not a typed access chain whose last index selects an array element");
    Values operands;
    for (Value operand : node.operands().subspan(layout_index + 2))
      operands.push_back(map_value(operand));
    Operands memory_operands = operands;
    return {.chain_op = pointer->op == Op::PtrAccessChain ? Op::PtrAccessChain : Op::AccessChain,
            .chain_operands = Values(pointer->operands().first(pointer->operand_count - 1)),
            .pointer_type = pointer->type,
            .pointer_flags = static_cast<uint8_t>(flags & kNonUniform),
            .first_index = pointer->operands().back(),
            .stride = map_value(node.operand(layout_index + 1)),
            .is_column_major = layout == 1,
            .access = MemoryOperands::take(memory_operands)};
  }

  static bool indexes_array(const Node& chain) {
    const Operands indexes = chain.operands().subspan(get_first_index_operand(chain.op));
    if (indexes.empty()) return chain.op == Op::PtrAccessChain;
    const Type* type = chain.operand(0)->type->element;
    for (Value index : indexes.first(indexes.size() - 1))
      type = type->element_type(index->constant_value());
    return type->is_array();
  }

  Builder& builder_;
  Module& module_;
  MatrixTypes& types_;
  Declarations& declarations_;
  Team team_{};
  NodeMap<bool> needs_array_value_;
  NodeMap<Fragment> fragments_;  // By original instruction.
};

bool uses_matrices(const Function& function, MatrixTypes& types) {
  const auto has_matrix_type = [&](Value value) { return types.map(value->type) != value->type; };
  bool is_found = false;
  function.for_each_instruction([&](Value node) {
    is_found = is_found || node->op == Op::CooperativeMatrixLengthKHR || has_matrix_type(node) ||
               std::ranges::any_of(node->operands(), has_matrix_type);
  });
  return is_found;
}

}  // namespace

bool lower_cooperative_matrices(Context& context) {
  Module& module = context.module;
  if (!context.plan.lowers(kCooperativeMatrix) ||
      std::ranges::none_of(module.specializable_types, is_cooperative_matrix))
    return false;
  MatrixTypes types(context);
  // Mapping a type may add to the globals, so it cannot happen while they are traversed.
  for (Type* type : module.specializable_types) types.map(type);
  demote_matrix_constants(module, types);
  std::vector<Function*> functions;
  for (Function* function : module.functions) {
    if (uses_matrices(*function, types)) functions.push_back(function);
  }

  Declarations declarations(module, types);
  remove_from_debug_info(module, [&](Value value) {
    return value->op != Op::Function && types.map(value->type) != value->type;
  });
  for (Value& global : module.globals) {
    if (global->op == Op::Variable) declarations.retype_variable(global);
  }
  module.follow_replacements();
  for (Function* function : module.functions) declarations.retype_signature(*function);
  for (Function* function : functions) {
    Builder builder(context, *function);
    MatrixRewriter rewriter(builder, types, declarations);
    rebuild(builder, rewriter);
  }
  std::erase_if(module.specializable_types, [&](Type* type) { return types.map(type) != type; });
  return true;
}

}  // namespace spvlower
