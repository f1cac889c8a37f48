#include "formats/spirv/declaration_reader.hpp"

#include "formats/spirv/check_type.hpp"
#include "ir/limits.hpp"
#include "ir/op_table.hpp"
#include "ir/type_rules.hpp"

namespace spvlower {
namespace {

bool is_spec_operation(Op op) {
  return get_op_info(op).is_pure() || op == Op::QuantizeToF16 ||
         op == Op::CooperativeMatrixLengthKHR || op == Op::CooperativeMatrixLengthNV;
}

}  // namespace

Op expand_replicate(Op op, const Type* type, Values& operands) {
  const Op expanded = get_replicated_op(op);
  constexpr uint32_t kMaxElements = 1024;
  if (expanded == op || type->element_count() == 0 || type->element_count() > kMaxElements)
    return op;
  operands = Values(type->element_count(), operands[0]);
  return expanded;
}

bool DeclarationReader::read_instruction() {
  const Op op = decoder_.op();
  if (op == Op::TypeForwardPointer) {
    read_forward_pointer();
  } else if (get_syntax(op).is_constant || op == Op::Undef || op == Op::PoisonKHR) {
    read_constant();
  } else if (is_type(op)) {
    read_type();
  } else {
    return false;
  }
  return true;
}

void DeclarationReader::read_forward_pointer() {
  const uint32_t id = decoder_.take_word();
  const uint32_t storage = decoder_.take_word();
  if (storage != std::to_underlying(StorageClass::PhysicalStorageBuffer))
    decoder_.reject("storage class is ", storage, "; expected PhysicalStorageBuffer");
  Value& pointer = decoder_.get_definition(id);
  if (pointer != nullptr) return;
  pointer = module_.unique_type(Op::TypePointer, {module_.literal(storage), module_.none()});
  ++incomplete_pointer_count_;
  has_forward_pointers_ = true;
}

void DeclarationReader::complete_forward_pointer(Type& pointer, Operands operands,
                                                 uint32_t stride) {
  if (operands[1]->op == Op::TypePointer)
    decoder_.reject("the pointee of a forward pointer is an OpTypePointer; expected a struct");
  pointer.operand(1) = operands[1];
  pointer.stride = stride;
  describe_type(pointer);
  decoder_.get_definition(decoder_.result_id()) = nullptr;
  annotations_.define_unique(&pointer);
  --incomplete_pointer_count_;
}

void DeclarationReader::read_type() {
  const Op op = decoder_.op();
  const std::span<Value> operands = decoder_.take_operands();
  decoder_.require_defined_operands();
  check_type(decoder_, operands);
  if (op == Op::TypeArray && operands[1]->has(kKnown) && operands[1]->type->width != 32) {
    operands[1] = module_.u32(static_cast<uint32_t>(operands[1]->constant_value()));
  }
  const PendingAnnotations pending = annotations_.get_pending();
  const bool is_numeric =
      op <= Op::TypeMatrix;  // These must be unique, whatever their decorations.
  auto* type = static_cast<Type*>(decoder_.get_definition(decoder_.result_id()));
  if (op == Op::TypePointer && type != nullptr && type->op == op &&
      type->element == module_.none() && type->operand(0) == operands[0]) {
    complete_forward_pointer(*type, operands, pending.array_stride);
  } else if (op == Op::TypeStruct || (pending.has_decoration && !is_numeric)) {
    annotations_.define_unique(type = module_.unique_type(op, operands, pending.array_stride));
  } else {
    type = module_.type(op, operands, is_numeric ? 0 : pending.array_stride);
    annotations_.define_interned(type);
  }
  if (type->depth > kMaxTypeDepth)
    decoder_.reject("type nesting depth is ", type->depth, "; the limit is ", kMaxTypeDepth);
  types_.push_back(type);
  has_opaque_types_ |= (type->type_flags & kHasOpaque) != 0;
  if ((type->type_flags & (kHasUnsized | kHasOpaque)) != 0)
    module_.specializable_types.push_back(type);
}

// Propagates the flags of each pointee to the types that were declared before it.
void DeclarationReader::finish_types() {
  if (incomplete_pointer_count_ != 0)
    malformed(incomplete_pointer_count_, " ids of OpTypeForwardPointer are never defined");
  if (!has_forward_pointers_) return;
  std::vector<std::vector<Type*>> users(module_.node_count());
  for (Type* type : types_) {
    for (Value operand : type->operands()) users[operand->index].push_back(type);
  }
  for (auto worklist = types_; !worklist.empty();) {
    const Type* element = worklist.back();
    worklist.pop_back();
    for (Type* user : users[element->index]) {
      if ((element->reachable_type_flags & ~user->reachable_type_flags) == 0) continue;
      user->reachable_type_flags |= element->reachable_type_flags;
      worklist.push_back(user);
    }
  }
}

// The interned constant, or null for a constant that keeps its operands.
Value DeclarationReader::read_scalar_constant() {
  Type* type = decoder_.result_type();
  const Op op = decoder_.op();
  if (op == Op::Undef || op == Op::PoisonKHR) return module_.undef(type);  // Undef refines poison.
  if (op == Op::ConstantNull) return module_.null(type);
  if (op == Op::ConstantTrue || op == Op::ConstantFalse) {
    if (type != module_.bool_type())
      decoder_.reject("result type is ", get_display_name(type->op), "; expected OpTypeBool");
    return module_.constant(type, static_cast<uint32_t>(op == Op::ConstantTrue));
  }
  if (op != Op::Constant || (type->type_flags & kHasOpaque) != 0) return nullptr;
  if (!type->is_scalar() || type->is_bool()) {
    decoder_.reject("result type is ", get_display_name(type->op),
                    "; expected OpTypeInt or OpTypeFloat");
  }
  const uint64_t low = decoder_.take_word();
  return module_.constant(type,
                          type->width == 64 ? uint64_t{decoder_.take_word()} << 32 | low : low);
}

void DeclarationReader::read_constant() {
  Type* type = decoder_.result_type();
  if (!is_data_type(type))
    decoder_.reject("result type is ", get_display_name(type->op), "; expected a data type");
  if (Value scalar = read_scalar_constant()) {
    decoder_.require_exhausted();
    return annotations_.define_interned(scalar);
  }
  Op op = decoder_.op();
  if (op == Op::SpecConstantOp) {
    const uint32_t opcode = decoder_.take_word();
    op = static_cast<Op>(opcode);
    if (opcode >= kGlslOpBase || !is_spec_operation(op))
      decoder_.reject("opcode ", opcode, " is not allowed in a specialization constant");
  }
  Values operands(decoder_.take_operands(get_syntax(op).layout()));
  decoder_.require_defined_operands();
  op = expand_replicate(op, type, operands);

  if (op == Op::ConstantComposite) {
    if (!is_composite_of(type, operands)) {
      decoder_.reject("the ", operands.size(), " constituents do not match the result type, an ",
                      get_display_name(type->op), " of ", type->element_count(), " elements");
    }
    Value interned = module_.constant_composite(type, operands);
    if (interned->has(kKnown) && !annotations_.get_pending().has_decoration)
      return annotations_.define_interned(interned);
  }
  Value node = module_.make(op, type, operands);
  if (decoder_.op() == Op::SpecConstantOp) node->flags |= kSpecOp;
  annotations_.define_unique(node);
  module_.globals.push_back(node);
}

}  // namespace spvlower
