#include "passes/webgpu/layout.hpp"

#include <bit>
#include <unordered_map>

#include "ir/type_layout.hpp"

namespace spvlower {
namespace {

constexpr uint32_t kUniformAlignment = 16;

// Types form a DAG, so each is laid out once.
class WgslLayouts {
 public:
  struct Facts : WgslLayout {
    bool is_declarable = true;
    bool is_uniform_declarable = true;
    std::vector<uint32_t> size_attributes;
  };

  const Facts& get_facts(const Type* type) {
    if (const auto found = facts_.find(type); found != facts_.end()) return found->second;
    return facts_.emplace(type, type->is_struct() ? lay_out_struct(type) : lay_out(type))
        .first->second;
  }

 private:
  static uint64_t get_stride(const Facts& element) {
    return round_up(element.size, element.alignment);
  }

  Facts lay_out(const Type* type) {
    if (!type->is_array() && !type->is_matrix()) {
      const uint32_t size = type->width == 16 ? 2 : 4;
      const uint32_t count = std::max<uint32_t>(type->component_count, 1);
      return {{uint64_t{size} * count, size * std::bit_ceil(count)}};
    }
    Facts facts = get_facts(type->element);
    const uint64_t stride = get_stride(facts);
    facts.size = stride * std::max(type->element_count(), 1U);
    if (type->is_array()) {
      facts.is_declarable &= type->stride == stride;
      facts.is_uniform_declarable &= stride % kUniformAlignment == 0;
    }
    return facts;
  }

  Facts lay_out_struct(const Type* type) {
    const std::vector<MemberLayout> members = member_layouts(type);
    Facts facts{{0, 1}};
    facts.size_attributes.resize(members.size());
    uint64_t previous_offset = 0;
    uint64_t uniform_end = 0;  // In a uniform buffer, a struct is padded to 16 bytes.
    for (size_t index = 0; index < members.size(); ++index) {
      Type* member_type = type->element_type(index);
      const Facts& member = get_facts(member_type);
      const uint64_t natural = round_up(facts.size, member.alignment);
      const uint64_t offset = members[index].offset.value_or(natural);
      const bool can_pad = index > 0 && offset > natural && offset % member.alignment == 0;
      if (can_pad)
        facts.size_attributes[index - 1] = static_cast<uint32_t>(offset - previous_offset);
      const Type* matrix = strip_arrays(member_type);
      facts.is_declarable &= member.is_declarable && (offset == natural || can_pad) &&
                             (!matrix->is_matrix() || (!members[index].row_major &&
                                                       members[index].matrix_stride ==
                                                           get_stride(get_facts(matrix->element))));
      const bool is_aggregate = member_type->is_struct() || member_type->is_array();
      facts.is_uniform_declarable &= member.is_uniform_declarable && offset >= uniform_end &&
                                     (!is_aggregate || offset % kUniformAlignment == 0);
      previous_offset = can_pad ? offset : natural;
      facts.size = previous_offset + member.size;
      if (member_type->is_struct()) uniform_end = round_up(facts.size, kUniformAlignment);
      facts.alignment = std::max(facts.alignment, member.alignment);
    }
    facts.size = round_up(facts.size, facts.alignment);
    return facts;
  }

  std::unordered_map<const Type*, Facts> facts_;
};

}  // namespace

WgslLayout get_wgsl_layout(const Type* type) { return WgslLayouts().get_facts(type); }

bool is_declarable_in_wgsl(const Type* type, bool is_uniform) {
  WgslLayouts layouts;
  const WgslLayouts::Facts& facts = layouts.get_facts(type);
  return facts.is_declarable && (!is_uniform || facts.is_uniform_declarable);
}

std::vector<uint32_t> get_wgsl_size_attributes(const Type* type) {
  return WgslLayouts().get_facts(type).size_attributes;
}

}  // namespace spvlower
