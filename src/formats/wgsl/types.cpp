#include "formats/wgsl/types.hpp"

#include "ir/diagnostics.hpp"
#include "ir/printer.hpp"
#include "passes/webgpu/layout.hpp"

namespace spvlower::wgsl {
namespace {

// What Dawn and wgpu accept; the specification guarantees less.
constexpr uint32_t kMaxCompositeDepth = 255;

}  // namespace

std::string TypeWriter::format_integer_type(const Type* type, bool is_signed) {
  if (type->is_scalar()) return is_signed ? "i32" : "u32";
  return concat("vec", unsigned{type->component_count}, is_signed ? "i" : "u");
}

std::string TypeWriter::format_number_type(const Type* type, const Node& user) {
  const unsigned count = type->component_count;
  if (type->is_bool()) return count == 1 ? "bool" : concat("vec", count, "<bool>");
  if (type->is_int() && type->width == 32) return format_integer_type(type, type->is_signed);
  if (type->is_int() || type->width == 64)
    cannot_lower(module_, user, concat("WGSL has no type ", print_type(type)));
  uses_f16_ |= type->width == 16;
  if (count == 1) return concat("f", unsigned{type->width});
  return concat("vec", count, type->width == 16 ? "h" : "f");
}

std::string TypeWriter::format_type(const Type* type, const Node& user, bool is_atomic) {
  if (type->component_count != 0) {
    const std::string name = format_number_type(type, user);
    return is_atomic ? concat("atomic<", name, ">") : name;
  }
  if (type->depth > kMaxCompositeDepth)
    cannot_lower(module_, user, concat("its type nests deeper than ", kMaxCompositeDepth));
  if (type->is_matrix()) {
    return concat("mat", type->element_count(), "x",
                  format_number_type(type->element, user).substr(3));
  }
  if (type->is_struct() && type->element_count() != 0) return declare_struct(type, user, is_atomic);
  if (type->op == Op::TypeRuntimeArray)
    return concat("array<", format_type(type->element, user, is_atomic), ">");
  if (type->op == Op::TypeArray) {
    if (type->element_count() == 0) {
      cannot_lower(module_, user,
                   "WGSL allows a specialization constant to size only the outermost array of a "
                   "shared variable; give the constant a value with --spec ID=VALUE",
                   ErrorCode::kNeedsSpecialization);
    }
    return concat("array<", format_type(type->element, user, is_atomic), ", ",
                  type->element_count(), ">");
  }
  if (type->is_pointer() && type->storage() == StorageClass::Function)
    return concat("ptr<function, ", format_type(type->element, user), ">");
  cannot_lower(module_, user, concat("WGSL has no value of type ", print_type(type)));
}

const std::string& TypeWriter::get_member_name(const Type* type, size_t member) {
  std::vector<std::string>& names = member_names_[type];
  if (!names.empty()) return names[member];
  std::vector<std::string_view> debug_names(type->element_count());
  for (const Annotation* one = type->annotations; one != nullptr; one = one->next) {
    if (one->form == Op::MemberName) debug_names[one->member] = get_text(one->operands[0]);
  }
  NameScope scope;
  for (const std::string_view name : debug_names)
    names.push_back(scope.add_name(name, concat("member", names.size())));
  return names[member];
}

const std::string& TypeWriter::declare_struct(const Type* type, const Node& user, bool is_atomic) {
  std::string& name = struct_names_[{type, is_atomic}];
  if (!name.empty()) return name;
  name = names_.add_name(type->name(), "Struct");
  const std::vector<uint32_t> sizes = get_wgsl_size_attributes(type);
  std::string text = concat("struct ", name, " {\n");
  for (size_t member = 0; member < type->element_count(); ++member) {
    text += concat("  ", sizes[member] != 0 ? concat("@size(", sizes[member], ") ") : "",
                   get_member_name(type, member), ": ",
                   format_type(type->element_type(member), user, is_atomic), ",\n");
  }
  declarations_ += text + "}\n\n";
  return name;
}

}  // namespace spvlower::wgsl
