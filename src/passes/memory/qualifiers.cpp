#include "passes/memory/qualifiers.hpp"

namespace spvlower {
namespace {

constexpr std::array<std::pair<Qualifier, Decoration>, 6> kQualifierDecorations{{
    {kCoherent, Decoration::Coherent},
    {kVolatile, Decoration::Volatile},
    {kAliased, Decoration::Aliased},
    {kRestrict, Decoration::Restrict},
    {kNonWritable, Decoration::NonWritable},
    {kNonReadable, Decoration::NonReadable},
}};

Qualifiers to_qualifier(const Annotation& annotation) {
  for (const auto& [qualifier, decoration] : kQualifierDecorations) {
    if (annotation.is(decoration)) return qualifier;
  }
  return 0;
}

}  // namespace

Qualifiers get_qualifiers(const Node& node) {
  Qualifiers qualifiers = 0;
  for (const Annotation* annotation = node.annotations; annotation != nullptr;
       annotation = annotation->next) {
    if (annotation->member == kWhole) qualifiers |= to_qualifier(*annotation);
  }
  return qualifiers;
}

std::vector<Qualifiers> get_member_qualifiers(const Type& structure) {
  std::vector<Qualifiers> members(structure.operand_count);
  for (const Annotation* annotation = structure.annotations; annotation != nullptr;
       annotation = annotation->next) {
    if (annotation->member != kWhole) members[annotation->member] |= to_qualifier(*annotation);
  }
  return members;
}

Qualifiers merge_qualifiers(Qualifiers a, Qualifiers b) {
  return static_cast<Qualifiers>((a & b) | ((a | b) & kAnyMemberQualifiers));
}

void add_qualifiers(Module& module, Type& structure, uint32_t member, Qualifiers qualifiers) {
  for (const auto& [qualifier, decoration] : kQualifierDecorations) {
    if ((qualifiers & qualifier) != 0) module.decorate(structure, decoration, {}, member);
  }
}

QualifierCache::Entry& QualifierCache::get_entry(const Type* structure) {
  const auto [entry, is_new] = entries_.try_emplace(structure->index);
  if (is_new) entry->second.members = get_member_qualifiers(*structure);
  return entry->second;
}

Qualifiers QualifierCache::get_member(const Type* structure, uint32_t member) {
  return get_entry(structure).members[member];
}

Qualifiers QualifierCache::get_nested(Type* type) {
  type = strip_arrays(type);
  if (!type->is_struct()) return 0;
  Entry& entry = get_entry(type);
  if (!entry.nested) {
    Qualifiers nested = 0;
    for (uint32_t member = 0; member < type->operand_count; ++member)
      nested |= entry.members[member] | get_nested(type->operand_type(member));
    entry.nested = static_cast<Qualifiers>(nested & kVisibilityQualifiers);
  }
  return *entry.nested;
}

}  // namespace spvlower
