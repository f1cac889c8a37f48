#pragma once

#include "formats/wgsl/module_state.hpp"

namespace spvlower::wgsl {

// An entry point's inputs as parameters, and its outputs as a returned struct. The outputs are
// private variables until the return; so are the inputs that other functions read.
class StageInterface {
 public:
  // While the object lives, each input variable has the name of its parameter. That keeps built-ins
  // such as workgroup_id uniform for WGSL's analysis.
  StageInterface(ModuleState& state, NameScope& local_names, const Node& entry_point);
  ~StageInterface();
  StageInterface(const StageInterface&) = delete;
  StageInterface& operator=(const StageInterface&) = delete;

  // The output struct and the function's attributes and signature, up to its opening brace.
  std::string format_header() const;
  const std::vector<std::string>& get_prologue() const { return prologue_; }
  // The expression to return; empty if there are no outputs.
  std::string format_result() const;

 private:
  void add_input(NameScope& local_names, const Node& variable);
  void add_output(NameScope& member_names, const Node& variable);
  std::string format_attributes(const Node& variable);
  std::string format_interface_type(const Node& variable);
  std::string format_stage_attributes() const;

  ModuleState& state_;
  const Node& entry_point_;
  std::string parameters_;
  std::vector<std::string> prologue_;
  std::string result_type_;
  std::string result_members_;
  std::string result_arguments_;
  bool has_second_blend_source_ = false;
  std::vector<std::pair<const Node*, std::string>> global_names_;  // To restore.
};

}  // namespace spvlower::wgsl
