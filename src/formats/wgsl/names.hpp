#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

namespace spvlower::wgsl {

// Turns debug names, which may hold any bytes, into distinct identifiers of one scope.
class NameScope {
 public:
  // No identifier shadows one of `outer`, even one that `outer` adds later.
  explicit NameScope(NameScope* outer = nullptr) : outer_(outer) {}

  // `name` itself if WGSL allows it and it is free; `fallback` stands in for an empty one.
  std::string add_name(std::string_view name, std::string_view fallback);
  // "v1", "v2" and so on.
  std::string add_temporary();

 private:
  bool is_taken(const std::string& name) const;
  void reserve_name(const std::string& name);

  NameScope* outer_;
  std::unordered_set<std::string> inner_names_;
  std::unordered_map<std::string, uint32_t> last_suffixes_;
  uint32_t temporary_count_ = 0;
};

}  // namespace spvlower::wgsl
