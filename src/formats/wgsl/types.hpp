#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/wgsl/names.hpp"
#include "ir/module.hpp"

namespace spvlower::wgsl {

// Spells the types of values and memory, and collects the declarations of the structs among them.
class TypeWriter {
 public:
  TypeWriter(const Module& module, NameScope& names) : module_(module), names_(names) {}

  // With `is_atomic`, each integer is an atomic. `user` is named if WGSL has no such type.
  std::string format_type(const Type* type, const Node& user, bool is_atomic = false);
  // The scalar or vector of the same shape with this signedness.
  static std::string format_integer_type(const Type* type, bool is_signed);

  const std::string& get_member_name(const Type* type, size_t member);

  const std::string& declarations() const { return declarations_; }
  bool uses_f16() const { return uses_f16_; }

 private:
  std::string format_number_type(const Type* type, const Node& user);
  const std::string& declare_struct(const Type* type, const Node& user, bool is_atomic);

  const Module& module_;
  NameScope& names_;
  std::map<std::pair<const Type*, bool>, std::string> struct_names_;
  std::map<const Type*, std::vector<std::string>> member_names_;
  std::string declarations_;
  bool uses_f16_ = false;
};

}  // namespace spvlower::wgsl
