#include "passes/memory/memory_rewriter.hpp"

#include "passes/edits.hpp"
#include "passes/memory/helper_invocation.hpp"

namespace spvlower {
namespace {

constexpr uint32_t kSharedBlockId = ~0U;

bool has_initializer(const Node& variable) {
  return variable.operand_count > (variable.op == Op::Variable ? 1U : 2U);
}

// A partial store is an atomic, which reads.
constexpr auto kAppliesToView = [](const Annotation& annotation) {
  return !annotation.is(Decoration::NonReadable);
};

}  // namespace

MemoryRewriter::MemoryRewriter(Context& context, std::unique_ptr<PointerClasses> classes,
                               std::span<const RewrittenRoot> roots)
    : module_(context.module),
      plan_(context.plan),
      classes_(std::move(classes)),
      views_(module_, classes_->get_atomic_members()),
      physical_(context, classes_->get_physical_atomic_types() & plan_.lowered_types()),
      variable_(module_, *classes_, roots_) {
  std::vector<RewrittenRoot> shared_blocks;
  subgroup_stores_ = find_subgroup_stores(context, roots);
  for (const RewrittenRoot& root : roots)
    root.is_merged ? shared_blocks.push_back(root) : replace_root(root);
  if (!shared_blocks.empty()) merge_shared_blocks(shared_blocks);
  bool emulates_atomics = classes_->get_physical_atomic_types() != 0;
  for (const PointerClass& pointer_class : classes_->get_classes()) {
    const auto is_rewritten = [&](Value root) { return roots_.get(root) != nullptr; };
    if (std::ranges::none_of(pointer_class.roots, is_rewritten)) continue;
    const MemoryRoot* first = roots_.get(pointer_class.roots[0]);
    const bool is_flat = first != nullptr && first->options.is_flat;
    if (is_flat && !pointer_class.carriers.empty()) variable_.encode_class(pointer_class);
    emulates_atomics |= pointer_class.has_float_atomic;
  }
  module_.follow_replacements();
  if (emulates_atomics) helper_invocation_flag_ = add_helper_invocation_flag(module_);
}

void MemoryRewriter::begin(Builder& builder) {
  AddressRewriter::begin(builder);
  if ((builder.function().reachable_type_flags & kHasNarrow) != 0 && !module_.has_volatile)
    sequential_stores_ = find_sequential_stores(builder.function());
}

void MemoryRewriter::replace_root(const RewrittenRoot& rewritten) {
  Node& old = *rewritten.root;
  Type* type = rewritten.type;
  if (type == nullptr) {
    if (rewritten.options.storage != StorageClass::StorageBuffer)
      cannot_lower(module_, old, "its memory is rewritten, and no Block type states its size");
    // An untyped storage buffer whose accesses name no block.
    type = module_.make_block_type(module_.word_array_type());
  }
  MemoryRoot& root = root_storage_.emplace_back(
      MemoryRoot{.id = static_cast<uint32_t>(root_storage_.size() + 1),
                 .view = &views_.get_variable_view(type, rewritten.options),
                 .options = rewritten.options});
  roots_[&old] = &root;
  if (old.op == Op::BufferPointerEXT) return;
  root.pointer = replace_variable(module_, old, root.view->type, kAppliesToView);
  // These storage classes allow only a null initializer.
  if (has_initializer(old))
    module_.set_operands(*root.pointer, {old.operand(0), module_.null(root.view->type)});
  track_pointer(old, make_root_address(root, type));
}

// Shared blocks all start at the same address, so one array as large as the largest replaces them.
void MemoryRewriter::merge_shared_blocks(std::span<const RewrittenRoot> blocks) {
  MemoryLayout& layout = views_.get_layout(true);
  Value size = module_.u32(0);
  bool is_zeroed = false;
  for (const RewrittenRoot& block : blocks) {
    if (block.type == nullptr || !block.type->is_struct())
      cannot_lower(module_, *block.root,
                   "its type is an array of shared blocks; expected one block");
    size = layout.compute_max(size, layout.get_size(block.type));
    is_zeroed |= has_initializer(*block.root);
  }
  const TypeView& view = views_.get_variable_view(
      module_.type(Op::TypeArray, {module_.uint_type(), layout.count_units(size, 4)}),
      {.storage = StorageClass::Workgroup, .has_explicit_layout = false, .is_flat = true});
  // It replaces the last block, which follows the constants that size any of them.
  Value variable =
      replace_variable(module_, *blocks.back().root, view.type,
                       [](const Annotation& annotation) { return annotation.is_name(); });
  if (is_zeroed) module_.set_operands(*variable, {variable->operand(0), module_.null(view.type)});
  for (const RewrittenRoot& block : blocks) {
    block.root->replacement = variable;
    roots_[block.root] = &root_storage_.emplace_back(MemoryRoot{
        .id = kSharedBlockId, .pointer = variable, .view = &view, .options = block.options});
    track_pointer(*block.root, make_root_address(root_storage_.back(), block.type));
  }
  const auto is_merged = [&](Value value) { return value->replacement == variable; };
  std::erase_if(module_.globals,
                [&](Value global) { return is_merged(global) && global != blocks.back().root; });
  for (Value entry : module_.entry_points) {
    Values operands;
    for (Value operand : entry->operands()) {
      if (!is_merged(operand)) operands.push_back(operand);
    }
    if (operands.size() != entry->operand_count) operands.push_back(variable);
    module_.set_operands(*entry, operands);
  }
}

Value MemoryRewriter::rewrite_buffer_pointer(const Node& node) {
  MemoryRoot* root = roots_.get(&node);
  if (root == nullptr) return nullptr;
  root->pointer =
      builder().emit(node.op, module_.pointer_type(node.type->storage(), root->view->type),
                     {resolve_replacement(node.operand(0))}, node.flags & kNonUniform);
  module_.copy_annotations(node, *root->pointer, kAppliesToView);
  track_pointer(node, make_root_address(*root, node.type->element));
  return module_.none();
}

Value MemoryRewriter::rewrite_special(Node& node) {
  switch (node.op) {
    case Op::Store: return rewrite_combined_store(node);
    case Op::BufferPointerEXT: return rewrite_buffer_pointer(node);
    case Op::CopyMemorySized: return rewrite_sized_copy(node);
    case Op::Bitcast:
    case Op::ConvertPtrToU:
    case Op::ConvertUToPtr: return rewrite_address_conversion(node);
    case Op::PtrEqual:
    case Op::PtrNotEqual:
    case Op::PtrDiff: return rewrite_comparison(node);
    default: return nullptr;
  }
}

std::optional<MemoryAddress> MemoryRewriter::adopt_pointer(const Node& user, Value operand) {
  if (is_physical_pointer(operand->type) && physical_.needs_rewriting(user, *operand))
    return physical_.make_address(builder(), operand);
  if (variable_.get_original_type(*operand) != nullptr && !variable_.is_carrier(user))
    return variable_.decode(builder(), operand);
  return {};
}

MemoryAddress MemoryRewriter::reinterpret_address(const MemoryAddress& address, Type* type) {
  MemoryAddress result = address;
  // Any type but an array of descriptors lies in the first of them.
  if (result.kind == Kind::kView && !(type->is_array() && is_block(strip_arrays(type))))
    result = apply_index(result, module_.u32(0), false, 0);
  if (type != result.type) {
    result.is_in_matrix = false;
    result.component_stride = 0;
  }
  result.type = type;
  result.is_untyped = true;
  return result;
}

MemoryAddress MemoryRewriter::apply_index(const MemoryAddress& address, Value index,
                                          bool is_element, uint32_t stride) {
  if (!is_element) {
    if (address.type->is_array() && address.kind != Kind::kView && address.kind != Kind::kNative) {
      require_32_bit_offset(
          address, *index, views_.get_layout(address.has_explicit_layout).get_stride(address.type));
    }
    return get_element_address(builder(), views_, address, index);
  }
  MemoryAddress result = address;
  if (index->equals(0)) return result;
  if (!address.is_physical() &&
      (address.kind == Kind::kView || address.kind == Kind::kNative || is_block(address.type)))
    reject("its Element operand steps between variables; expected 0");
  Value element_stride = get_element_stride(address, stride);
  require_32_bit_offset(address, *index, element_stride);
  advance_address(builder(), result, index, element_stride);
  return result;
}

Value MemoryRewriter::get_element_stride(const MemoryAddress& address, uint32_t declared_stride) {
  return address.has_explicit_layout ? module_.u32(require_stride(declared_stride, "ArrayStride"))
                                     : views_.get_layout(false).get_size(address.type);
}

// Offsets in a segment are computed in 32 bits, which covers any buffer without 64-bit indexing.
void MemoryRewriter::require_32_bit_offset(const MemoryAddress& address, const Node& index,
                                           Value stride) const {
  constexpr Capability kShader64BitIndexingEXT{5426};
  if (address.is_physical() || !address.has_explicit_layout || address.type->op == Op::TypeArray ||
      !module_.has(kShader64BitIndexingEXT))
    return;
  const uint64_t max_index =
      index.type->width <= 32 ? std::min(index.possible_ones, low_mask(31)) : index.possible_ones;
  const uint64_t bytes = stride->constant_value();
  const uint64_t max_count = bytes % 4 == 0 ? low_mask(31) / (bytes / 4) : low_mask(32) / bytes;
  if (max_index > std::min(max_count, low_mask(31))) {
    reject(concat("under Shader64BitIndexingEXT a ", +index.type->width, "-bit index with stride ",
                  bytes, " may exceed the 32-bit offsets of memory that is rewritten as words"));
  }
}

// An array of push constants takes only dynamically uniform indexes, unlike a vector or a matrix;
// struct members take only constant ones.
bool MemoryRewriter::can_index(const MemoryAddress& address, Value index) const {
  if (index->has(kKnown) || address.kind != Kind::kWords) return true;
  const WordSegment& segment = *address.word.segment;
  return segment.is_array ? address.root->options.storage != StorageClass::PushConstant
                          : segment.member_count == 1;
}

bool MemoryRewriter::is_native(const MemoryAddress& address) const {
  return address.kind == Kind::kNative ||
         (address.kind == Kind::kPhysical && physical_.is_native(address));
}

Value MemoryRewriter::materialize_address(const Node& user, const Node& pointer,
                                          const MemoryAddress& address) {
  if (address.kind == Kind::kPhysical)
    return physical_.make_pointer(builder(), address, pointer.type);
  if (address.kind == Kind::kNative)
    return address.get_word_address().path.emit(builder(), pointer.type);
  if (variable_.is_carrier(user)) return variable_.encode(builder(), address);
  // Instructions that pass a payload to another stage accept any type.
  if (is_variable(pointer.op) && is_size_limited_payload(pointer.type->storage()) &&
      !is_atomic(user.op) && !is_glsl(user.op))
    return address.root->pointer;
  return nullptr;
}

Type* MemoryRewriter::get_pointer_type(const Node& pointer) const {
  Type* original = variable_.get_original_type(pointer);
  return original != nullptr ? original : pointer.type;
}

void MemoryRewriter::prepare_kept_instruction(const Node& node) {
  const auto is_encoded = [&](Value operand) { return variable_.get_original_type(*operand); };
  if (!classes_->get_classes().empty() && !variable_.is_carrier(node) &&
      std::ranges::any_of(node.operands(), is_encoded))
    reject(kUnsupportedUser);
  if (get_op_info(node.op).is_pure()) return;
  if ((node.op == Op::Load || node.op == Op::Store) && !module_.has_volatile &&
      MemoryOperands::of(node).is_plain()) {
    return words_.prepare_access(builder(), resolve_replacement(node.operand(0)),
                                 node.op == Op::Store);
  }
  words_.flush(builder());
}

Value MemoryRewriter::rewrite_other_user(const Node& node, const MemoryAddress& address) {
  if (node.op == Op::ArrayLength || node.op == Op::UntypedArrayLengthKHR)
    return rewrite_array_length(node, address);
  if (node.op == Op::RawAccessChainNV) return rewrite_raw_access_chain(node, address);
  if (node.op == Op::Bitcast && is_rewritable_pointer(node.type)) {
    track_pointer(
        node, node.type->is_pointer() ? reinterpret_address(address, node.type->element) : address);
    return module_.none();
  }
  return is_atomic(node.op) ? rewrite_atomic(node, address) : nullptr;
}

}  // namespace spvlower
