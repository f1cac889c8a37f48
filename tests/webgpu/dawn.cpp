#include "webgpu/dawn.hpp"

#include <format>
#include <memory>
#include <stdexcept>

#include "support/process.hpp"

namespace spvlower::test {

Translation translate_to_wgsl(const Words& module, const Specializations& specializations,
                              const std::string& target) {
  const std::unique_ptr<spvlower_device, decltype(&spvlower_device_free)> device(
      spvlower_device_create_builtin(target.c_str(), nullptr, 0), spvlower_device_free);
  if (device == nullptr) throw std::runtime_error("there is no target " + target);
  std::vector<spvlower_specialization> values;
  for (const auto& [id, bytes] : specializations)
    values.push_back({id, nullptr, bytes.data(), bytes.size()});
  spvlower_options options = SPVLOWER_OPTIONS_INIT;
  options.lower = 0;
  options.device = device.get();
  options.flags = SPVLOWER_FLAG_VERIFY_PASSES;
  options.specializations = values.data();
  options.specialization_count = values.size();
  const std::unique_ptr<const spvlower_result, decltype(&spvlower_result_free)> result(
      spvlower_lower(module.data(), 4 * module.size(), &options), spvlower_result_free);
  return {result->status, result->message, result->wgsl, result->wgsl_pipeline_description};
}

Contents run_on_dawn(const std::vector<Translation>& stages, const Contents& contents) {
  const TemporaryDirectory directory;
  for (size_t index = 0; index < stages.size(); ++index) {
    if (stages[index].status != SPVLOWER_OK) throw std::runtime_error(stages[index].message);
    write_file(directory.path() / std::format("{}.wgsl", index), stages[index].source);
    write_file(directory.path() / std::format("{}.json", index),
               stages[index].pipeline_description);
  }
  for (const auto& [name, bytes] : contents)
    write_words(directory.path() / (name + ".bin"), reinterpret<uint32_t>(bytes));
  const ProcessResult result =
      run_process({"/usr/bin/env", std::string("SPVLOWER_DAWN=") + SPVLOWER_DAWN,
                   std::string("VK_DRIVER_FILES=") + SPVLOWER_LAVAPIPE_ICD, SPVLOWER_NODE,
                   std::string(SPVLOWER_SUITE_DIR) + "/dawn.mjs", directory.path().string()});
  if (result.exit_code != 0) throw std::runtime_error("Dawn: " + result.output);
  Contents results;
  for (const auto& entry : std::filesystem::directory_iterator(directory.path())) {
    if (entry.path().extension() == ".bin")
      results[entry.path().stem().string()] = reinterpret<std::byte>(read_file(entry.path()));
  }
  return results;
}

}  // namespace spvlower::test
