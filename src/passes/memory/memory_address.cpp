#include "passes/memory/memory_address.hpp"

#include "emulate/words.hpp"

namespace spvlower {
namespace {

using AddressKind = MemoryAddress::Kind;

void enter_view(MemoryAddress& address, const TypeView* view) {
  address.view = view;
  address.kind = view == nullptr            ? AddressKind::kNative
                 : view->segment != nullptr ? AddressKind::kWords
                                            : AddressKind::kView;
  if (view != nullptr) address.word.segment = view->segment;
}

void advance_physical(Builder& builder, MemoryAddress& address, Value index, uint32_t stride) {
  constexpr uint64_t kMaxOffset = 1 << 28;
  const uint64_t constant = index->constant_value();
  if (index->has(kKnown) && constant < kMaxOffset && constant <= index->type->mask() / 2 &&
      constant * stride + address.word.byte_offset < kMaxOffset) {
    address.word.byte_offset += static_cast<uint32_t>(constant * stride);
    return;
  }
  const U64 count = index->type->width == 64 ? split(builder, index)
                                             : widen_signed(to_word(builder, index, true));
  const U64 distance = stride == 1 ? count : count * count.make_constant(stride);
  address.base = pack_pair(split(builder, address.base) + distance);
}

void step_to_member(Builder& builder, ViewBuilder& views, MemoryAddress& address, Type* structure,
                    uint32_t member) {
  Module& module = builder.module();
  MemoryLayout& layout = views.get_layout(address.has_explicit_layout);
  address.member = layout.get_member(structure, member);
  address.is_in_matrix = strip_arrays(address.type)->is_matrix();
  if (address.is_physical()) {
    address.qualifiers |=
        views.get_qualifier_cache().get_member(structure, member) & kVisibilityQualifiers;
  }
  if (address.kind != AddressKind::kView)
    return advance_address(builder, address, module.u32(1), layout.get_offset(structure, member));
  const MemberView& member_view = address.view->members[member];
  if (member_view.segment == nullptr) {
    address.word.path.append(builder, module.u32(member_view.index));
    return enter_view(address, member_view.view);
  }
  address.kind = AddressKind::kWords;
  address.word.segment = member_view.segment;
  advance_address(builder, address, module.u32(1), member_view.offset);
}

Value get_column_stride(Module& module, MemoryLayout& layout, MemoryAddress& column) {
  if (!layout.is_explicit()) return layout.get_size(column.type);
  const uint32_t stride = require_stride(column.member.matrix_stride, "MatrixStride");
  column.component_stride = column.member.row_major ? stride : 0;
  return module.u32(column.member.row_major ? scalar_alignment(column.type) : stride);
}

}  // namespace

WordAddress MemoryAddress::get_word_address() const {
  WordAddress address = word;
  address.path.flags = flags;
  return address;
}

MemoryAddress make_root_address(const MemoryRoot& root, Type* type) {
  MemoryAddress address{.type = type,
                        .flags = static_cast<uint8_t>(root.pointer->flags & kNonUniform),
                        .root = &root};
  address.has_explicit_layout = root.options.has_explicit_layout;
  address.word.path.base = root.pointer;
  enter_view(address, root.view);
  return address;
}

MemoryAddress get_element_address(Builder& builder, ViewBuilder& views, MemoryAddress address,
                                  Value index) {
  Module& module = builder.module();
  MemoryLayout& layout = views.get_layout(address.has_explicit_layout);
  Type* composite = address.type;
  const uint32_t component_stride = address.get_component_stride();
  address.type = composite->element_type(index->constant_value());
  if (address.kind == AddressKind::kNative) {
    address.word.path.append(builder, index);
  } else if (composite->is_struct()) {
    step_to_member(builder, views, address, composite,
                   static_cast<uint32_t>(index->constant_value()));
  } else if (address.kind == AddressKind::kView) {
    address.word.path.append(builder, index);
    enter_view(address, address.view->element);
  } else if (composite->is_array()) {
    const uint64_t dynamic_bits =
        address.word.bytes != nullptr ? address.word.bytes->possible_ones : 0;
    address.array_misalignment =
        static_cast<uint8_t>((dynamic_bits | address.word.byte_offset) & 3);
    advance_address(builder, address, index, layout.get_stride(composite));
  } else if (composite->is_matrix()) {
    advance_address(builder, address, index, get_column_stride(module, layout, address));
  } else {
    advance_address(builder, address, index, module.u32(component_stride));
    address.is_in_matrix = false;
  }
  return address;
}

void advance_address(Builder& builder, MemoryAddress& address, Value index, Value stride) {
  if (address.kind != AddressKind::kPhysical) return address.word.advance(builder, index, stride);
  advance_physical(builder, address, index, static_cast<uint32_t>(stride->constant_value()));
}

U64 get_physical_address(Builder& builder, const MemoryAddress& address) {
  const U64 base = split(builder, address.base);
  return base + base.make_constant(address.word.byte_offset);
}

}  // namespace spvlower
