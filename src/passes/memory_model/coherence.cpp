#include "passes/memory_model/coherence.hpp"

#include "ir/op_table.hpp"
#include "passes/edits.hpp"

namespace spvlower {
namespace {

// The pointer or image that `value` is derived from, or null.
Value get_source_handle(const Node& value) {
  switch (value.op) {
    case Op::AccessChain:
    case Op::InBoundsAccessChain:
    case Op::PtrAccessChain:
    case Op::RawAccessChainNV:
    case Op::CopyObject:
    case Op::ImageTexelPointer: return value.operand(0);
    case Op::UntypedAccessChainKHR:
    case Op::UntypedInBoundsAccessChainKHR:
    case Op::UntypedPtrAccessChainKHR:
    case Op::UntypedInBoundsPtrAccessChainKHR:
    case Op::UntypedImageTexelPointerEXT: return value.operand(1);
    case Op::Load: {
      const bool is_descriptor = static_cast<StorageClass>(value.operand(0)->type->literal(0)) ==
                                 StorageClass::UniformConstant;
      return is_descriptor ? value.operand(0) : nullptr;
    }
    default: return nullptr;
  }
}

// Images are declared in UniformConstant, and both buffer classes can hold storage buffers.
StorageClass get_declaring_class(const Type& type) {
  if (type.op != Op::TypePointer && type.op != Op::TypeUntypedPointerKHR)
    return StorageClass::UniformConstant;
  return type.storage() == StorageClass::Image ? StorageClass::UniformConstant : type.storage();
}

// Shared memory and stage variables are always coherent, and the rest is never written.
bool takes_decoration(const Node& declaration, Decoration decoration) {
  const Type& type = *declaration.type;
  switch (get_declaring_class(type)) {
    case StorageClass::StorageBuffer: return true;
    case StorageClass::Uniform:
      return type.is_pointer() &&
             strip_arrays(type.element)->find_decoration(Decoration::BufferBlock) != nullptr;
    case StorageClass::UniformConstant: {
      constexpr size_t kSampledOperand = 5;
      constexpr uint32_t kStorageImage = 2;
      const Type* image = type.is_pointer() ? strip_arrays(type.element) : &type;
      return image->op == Op::TypeImage && image->literal(kSampledOperand) == kStorageImage;
    }
    case StorageClass::Input:
    case StorageClass::Workgroup: return decoration == Decoration::Volatile;
    default: return false;
  }
}

}  // namespace

Value CoherenceMarker::find_declaration(Value value) {
  Values path;
  while (declarations_.get(value) == nullptr) {
    Value source = get_source_handle(*path.push_back(value));
    if (source == nullptr) break;
    value = source;
  }
  if (Value known = declarations_.get(value)) value = known;
  for (Value derived : path) declarations_[derived] = value;
  return value;
}

void CoherenceMarker::decorate_declaration(Node& declaration, Decoration decoration) {
  if (!takes_decoration(declaration, decoration) ||
      declaration.find_decoration(decoration) != nullptr) {
    return;
  }
  module_.decorate(declaration, decoration);
  if (decoration != Decoration::Volatile) return;
  module_.has_volatile = true;
  declaration.flags &= static_cast<uint8_t>(~kInvariant);
}

void CoherenceMarker::decorate_variable(Value pointer_or_image, Decoration decoration) {
  Value declaration = find_declaration(pointer_or_image);
  const bool is_exact = is_variable(declaration->op) || declaration->op == Op::BufferPointerEXT;
  if (is_exact || declaration->op == Op::FunctionParameter)
    decorate_declaration(*declaration, decoration);
  const StorageClass storage = get_declaring_class(*declaration->type);
  if (is_exact || !decorated_classes_.emplace(storage, decoration).second) return;
  for (Value global : module_.globals) {
    if (is_variable(global->op) && global->type->storage() == storage)
      decorate_declaration(*global, decoration);
  }
}

void CoherenceMarker::decorate_members(Type& type, Decoration decoration) {
  if (!decorated_structs_.emplace(type.index, decoration).second) return;
  for (uint32_t member = 0; member < type.element_count(); ++member)
    module_.decorate(type, decoration, {}, member);
  module_.has_volatile |= decoration == Decoration::Volatile;
}

// An address has no variable, so the decoration goes on the members of a struct that the access
// passes through. A pointer to anything else is cast to a block of one member.
Value CoherenceMarker::decorate_address(Value pointer, Decoration decoration,
                                        std::vector<Value>& code) {
  for (const Node* step = pointer; step != nullptr && step->type->is_pointer();
       step = get_source_handle(*step)) {
    module_.spend(1);
    if (Type* pointee = strip_arrays(step->type->element); pointee->is_struct()) {
      decorate_members(*pointee, decoration);
      return pointer;
    }
  }
  Type* pointee = pointer->type->element;
  if (wrapper_types_[pointee] == nullptr) {
    wrapper_types_[pointee] = module_.make_block_type(pointee);
  }
  Type* block = wrapper_types_[pointee];
  decorate_members(*block, decoration);
  Value cast = append_instruction(code, module_, Op::Bitcast,
                                  module_.pointer_type(StorageClass::PhysicalStorageBuffer, block),
                                  {pointer});
  return append_instruction(code, module_, Op::AccessChain, pointer->type, {cast, module_.u32(0)});
}

}  // namespace spvlower
