#include "passes/memory/address_rewriter.hpp"

#include "passes/memory/pointer_syntax.hpp"
#include "rewrite/simplify_composites.hpp"

namespace spvlower {
namespace {

constexpr std::string_view kOpaqueType =
    "the memory holds a type that cannot be built from words, such as bfloat16";
constexpr std::string_view kDeferredPointer =
    "its pointer has a dynamic component or column index into rewritten memory; expected a load "
    "or store of that component or column";

}  // namespace

Value AddressRewriter::rewrite(Node& node) {
  const auto is_tracked = [&](Value operand) { return tracked_.get(operand) != nullptr; };
  node_ = &node;
  if (is_debug_info(node))
    return std::ranges::any_of(node.operands(), is_tracked) ? module().none() : nullptr;
  if (Value result = rewrite_special(node)) return result;
  if (const size_t index = get_pointer_operand_index(node.op); index < node.operand_count) {
    if (const std::optional<Pointer> pointer = find_pointer(node, node.operand(index))) {
      if (Value result = rewrite_user(node, *pointer)) return result;
    }
  }
  prepare_kept_instruction(node);
  materialize_operands(node);
  return nullptr;
}

void AddressRewriter::leave(Block& block) {
  node_ = block.terminator;
  prepare_kept_instruction(*block.terminator);
  materialize_operands(*block.terminator);
  for (const auto& [successor, slot] : block.successors) {
    for (Value phi : successor->phis)
      phi->operand(slot) = materialize_pointer(*phi, phi->operand(slot));
  }
}

std::optional<MemoryAddress> AddressRewriter::find_address(const Node& user, Value operand) {
  const std::optional<Pointer> pointer = find_pointer(user, operand);
  if (pointer && pointer->is_deferred()) reject(kDeferredPointer);
  return pointer ? std::optional(pointer->address) : std::nullopt;
}

bool AddressRewriter::is_leaf(const MemoryAddress& address) const {
  const Type* type = address.type;
  if (type->component_count == 0 && !type->is_composite() && !type->is_address())
    reject(kOpaqueType);
  return type->component_count > 0 || type->is_address();
}

std::optional<AddressRewriter::Pointer> AddressRewriter::find_pointer(const Node& user,
                                                                      Value operand) {
  if (const Pointer* tracked = tracked_.get(operand)) return *tracked;
  const std::optional<MemoryAddress> adopted = adopt_pointer(user, operand);
  return adopted ? std::optional(Pointer{*adopted}) : std::nullopt;
}

Value AddressRewriter::rewrite_user(Node& node, Pointer pointer) {
  pointer.address.flags |= node.flags & kNonUniform;
  const size_t index = get_pointer_operand_index(node.op);
  Type* interpreted = get_interpreted_type(node);
  if (interpreted != nullptr && !pointer.is_deferred() &&
      (index == 1 || is_untyped_pointer(get_pointer_type(*node.operand(0))))) {
    pointer.address = reinterpret_address(pointer.address, interpreted);
  }
  if (is_access_chain(node.op) || is_untyped_access_chain(node.op) || node.op == Op::CopyObject)
    return follow_chain(node, pointer);
  if (node.op == Op::Load) return rewrite_load(node, pointer);
  if (node.op == Op::Store) return rewrite_store(node, pointer);
  return pointer.is_deferred() ? nullptr : rewrite_other_user(node, pointer.address);
}

Value AddressRewriter::follow_chain(Node& node, Pointer pointer) {
  const size_t base = get_pointer_operand_index(node.op);
  if (base == 1 && pointer.is_deferred()) reject(kDeferredPointer);
  for (size_t position = base + 1; position < node.operand_count; ++position) {
    Value index = resolve_replacement(node.operand(position));
    const bool is_element = position == base + 1 && has_element_index(node.op);
    const Type* type = pointer.address.type;
    if (pointer.component != nullptr || (is_element && pointer.is_deferred()))
      reject(kDeferredPointer);
    if (!is_element && !type->is_composite() && type->op != Op::TypeVector) reject(kOpaqueType);
    if (pointer.column != nullptr ||
        (!is_element && type->is_vector() && !can_index(pointer.address, index))) {
      pointer.component = index;
    } else if (!is_element && type->is_matrix() && !can_index(pointer.address, index)) {
      pointer.column = index;
    } else {
      pointer.address = apply_index(pointer.address, index, is_element,
                                    get_pointer_type(*node.operand(base))->stride);
    }
  }
  if (!pointer.is_deferred() && is_native(pointer.address))
    return materialize_address(node, node, pointer.address);
  tracked_[&node] = &pointers_.emplace_back(pointer);
  return module().none();
}

Value AddressRewriter::rewrite_load(const Node& node, const Pointer& pointer) {
  const MemoryOperands access = MemoryOperands::of(node);
  Value value = load_value(begin_access(pointer.address, access), access);
  if (pointer.column != nullptr) value = select_column(value, pointer.column);
  if (pointer.component != nullptr) {
    value =
        builder().emit(Op::VectorExtractDynamic, value->type->element, {value, pointer.component});
  }
  if (pointer.is_deferred() && value->type != node.type) reject(kDeferredPointer);
  return value;
}

Value AddressRewriter::rewrite_store(const Node& node, const Pointer& pointer) {
  if (pointer.is_deferred()) reject("it stores to a uniform block or to push constants");
  const MemoryOperands access = MemoryOperands::of(node);
  const MemoryAddress address = begin_access(pointer.address, access);
  store_value(address, materialize_pointer(node, node.operand(1)), access);
  return module().none();
}

Value AddressRewriter::select_column(Value matrix, Value index) {
  Value selected = builder().extract(matrix, 0);
  for (uint32_t column = 1; column < matrix->type->element_count(); ++column) {
    Value is_selected = builder().emit(Op::IEqual, module().bool_type(),
                                       {index, module().constant(index->type, column)});
    Value candidate = builder().extract(matrix, column);
    selected = builder().emit(Op::Select, selected->type, {is_selected, candidate, selected});
  }
  return selected;
}

MemoryAddress AddressRewriter::get_element(const MemoryAddress& address, uint32_t index) {
  return apply_index(address, module().u32(index), false, 0);
}

Value AddressRewriter::load_value(const MemoryAddress& address, const MemoryOperands& access) {
  if (is_leaf(address)) return load_leaf(address, access);
  return builder().map_elements(address.type, [&](uint32_t index) {
    return load_value(get_element(address, index), access);
  });
}

void AddressRewriter::store_value(const MemoryAddress& address, Value value,
                                  const MemoryOperands& access) {
  if (is_leaf(address)) return store_leaf(address, value, access);
  require_splittable(builder(), address.type);
  for (uint32_t index = 0; index < address.type->element_count(); ++index) {
    Value element = builder().extract(value, index);
    store_value(get_element(address, index), element, access);
  }
}

Value AddressRewriter::materialize_pointer(const Node& user, Value operand) {
  const Pointer* pointer = tracked_.get(operand);
  if (pointer == nullptr) return resolve_replacement(operand);
  Value value =
      pointer->is_deferred() ? nullptr : materialize_address(user, *operand, pointer->address);
  if (value == nullptr) cannot_lower(module(), user, kUnsupportedUser);
  return value;
}

void AddressRewriter::materialize_operands(Node& node) {
  for (Value& operand : node.operands()) {
    if (tracked_.get(operand) != nullptr) operand = materialize_pointer(node, operand);
  }
}

}  // namespace spvlower
