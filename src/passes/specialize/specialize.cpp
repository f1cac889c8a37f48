#include "passes/specialize/specialize.hpp"

#include <map>

#include "analysis/verifier.hpp"
#include "ir/op_table.hpp"
#include "passes/specialize/spec_folder.hpp"
#include "support/error.hpp"

namespace spvlower {
namespace {

uint64_t get_default_bits(const Node& constant) {
  if (constant.op != Op::SpecConstant) return uint64_t{constant.op == Op::SpecConstantTrue};
  return constant.literal(0) |
         (constant.operand_count > 1 ? constant.operand(1)->constant_value() << 32 : 0);
}

// Updates a type whose operands have been specialized.
void specialize_type(Module& module, Type& type) {
  for (Value& operand : type.operands()) operand = resolve_replacement(operand);
  if (type.op == Op::TypeArray && type.operand(1)->has(kKnown)) {
    const Node& length = *type.operand(1);
    const uint64_t bits = length.constant_value();
    const uint64_t max_length = low_mask(length.type->is_signed ? 31 : 32);
    const bool is_negative = length.type->is_signed && sign_extend(bits, length.type->width) < 0;
    if (bits == 0 || bits > max_length || is_negative) {
      fail(ErrorCode::kBadOptions, "the specialization constants give an array the length ",
           is_negative ? concat(sign_extend(bits, length.type->width)) : concat(bits),
           "; expected 1 to ", max_length);
    }
    type.operand(1) = module.u32(static_cast<uint32_t>(bits));
  }
  const TypeFlags reachable_type_flags = type.reachable_type_flags;
  describe_type(type);
  type.reachable_type_flags |= reachable_type_flags;
}

class Specializer {
 public:
  Specializer(Module& module, const Specialization& specialization)
      : module_(module), specialization_(specialization), folder_(module) {
    for (const SpecValue& value : specialization.values) requests_[value.id] = {&value, false};
  }

  bool run() {
    std::erase_if(module_.globals, [&](Value global) { return specialize_global(*global); });
    for (const auto& [id, request] : requests_) {
      if (!request.is_used && !specialization_.ignore_unknown)
        fail(ErrorCode::kBadOptions, "the module has no specialization constant with the id ", id);
    }
    return is_changed_;
  }

 private:
  struct Request {
    const SpecValue* value;
    bool is_used;
  };

  Value specialize_scalar(const Node& constant) {
    if (!constant.type->is_scalar()) return nullptr;
    const Annotation* id = constant.find_decoration(Decoration::SpecId);
    if (id != nullptr) {
      const auto request = requests_.find(static_cast<uint32_t>(id->operands[0]->constant_value()));
      if (request != requests_.end()) {
        request->second.is_used = true;
        return module_.constant(constant.type,
                                decode_spec_value(*request->second.value, *constant.type));
      }
      if (!specialization_.use_defaults) return nullptr;
    }
    return module_.constant(constant.type, get_default_bits(constant));
  }

  // Returns whether `global` has been replaced.
  bool specialize_global(Node& global) {
    const bool is_expression = global.has(kSpecOp) || global.op == Op::SpecConstantComposite;
    if (!is_expression && !is_spec_constant(global.op)) return false;
    for (Value& operand : global.operands()) operand = resolve_replacement(operand);
    Value value = is_expression ? folder_.fold(global) : specialize_scalar(global);
    if (value == nullptr) return false;
    if (global.find_decoration(Decoration::BuiltIn) == nullptr) {
      global.replacement = value;
      return is_changed_ = true;
    }
    // The workgroup size must keep its decoration, which an interned constant cannot have.
    if (value->op == Op::ConstantComposite) {
      global.op = value->op;
      global.flags &= static_cast<uint8_t>(~kSpecOp);
      module_.set_operands(global, value->operands());
      is_changed_ = true;
    }
    return false;
  }

  Module& module_;
  const Specialization& specialization_;
  SpecFolder folder_;
  std::map<uint32_t, Request> requests_;  // By SpecId.
  bool is_changed_ = false;
};

}  // namespace

bool specialize(Context& context, const Specialization& specialization) {
  Module& module = context.module;
  if (!Specializer(module, specialization).run()) return false;
  module.follow_replacements();
  for (Type* type : module.specializable_types) specialize_type(module, *type);
  for (const Function* function : module.functions) {
    function->for_each_instruction([](Value instruction) {
      for (Value& operand : instruction->operands()) operand = resolve_replacement(operand);
    });
  }
  // An index or a composite that was valid for an unknown array length may not be for the real one.
  verify(module);
  return true;
}

}  // namespace spvlower
