#include "driver/harness/execution.hpp"

#include <algorithm>
#include <format>
#include <stdexcept>

#include "driver/harness/module_view.hpp"
#include "driver/harness/random.hpp"
#include "support/graphics.hpp"

namespace spvlower::test {
namespace {

constexpr size_t kPageWords = 16384;
constexpr size_t kPushConstantWords = 32;
constexpr uint32_t kPoints = 64;

std::vector<std::byte> make_hard_page(Random& random) {
  Words words(kPageWords);
  for (uint32_t& word : words) {
    word = random.one_in(6) ? random.pick({0U, 0U, 1U, 0x7fffffffU, 0x80000000U, 0xffffffffU})
                            : static_cast<uint32_t>(random.bits());
  }
  return reinterpret<std::byte>(words);
}

// Bits 10 to 14 of each 16 are neither all set nor all clear. They are a half's exponent, and the
// top of a float's or double's, so each of those is a normal number wherever it is read.
std::vector<std::byte> make_normal_page(Random& random, size_t words = kPageWords) {
  std::vector<uint16_t> halves(words * 2);
  for (uint16_t& half : halves) {
    half = static_cast<uint16_t>(random.between(1, 30) << 10);
    half |= static_cast<uint16_t>(random.bits() & 0x83ff);
  }
  return reinterpret<std::byte>(halves);
}

VkShaderStageFlagBits get_stage(const Words& module) {
  // Vulkan's stage bits are in the order of SPIR-V's execution models.
  const uint32_t model = ModuleView(module).all(spv::OpEntryPoint)[0].operands[0];
  return static_cast<VkShaderStageFlagBits>(1 << model);
}

}  // namespace

Inputs make_inputs() {
  Random random(test_seed());
  Inputs inputs{make_hard_page(random)};
  for (auto* page : {&inputs.output, &inputs.uniform, &inputs.scratch, &inputs.first,
                     &inputs.second, &inputs.other_uniform}) {
    *page = make_normal_page(random);
  }
  inputs.push_constants = make_normal_page(random, kPushConstantWords);
  return inputs;
}

Words execute(Driver driver, const Program& program, const Specializations& specializations,
              const std::string& entry_point) {
  const Device& device = Device::get_shared(driver);
  const Inputs inputs = make_inputs();
  const Buffer hard(device, inputs.hard);
  const Buffer output(device, inputs.output);
  const Buffer uniform(device, inputs.uniform);
  const Buffer scratch(device, inputs.scratch);
  const Buffer first(device, inputs.first);
  const Buffer second(device, inputs.second);
  const Buffer other_uniform(device, inputs.other_uniform);
  const Buffer addresses(device,
                         reinterpret<std::byte>(std::array{scratch.address(), output.address()}));
  constexpr VkDescriptorType kUniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  const Dispatch dispatch = {.bindings = {{{&hard}},
                                          {{&output}},
                                          {{&uniform}, kUniform},
                                          {{&scratch}},
                                          {{&first, &second}},
                                          {{&uniform, &other_uniform}, kUniform},
                                          {{&addresses}, kUniform}},
                             .push_constants = inputs.push_constants,
                             .specializations = specializations,
                             .entry_point = entry_point};
  if (program.size() == 1) {
    run_compute(device, program[0], dispatch);
  } else {
    Stages stages;
    for (const Words& module : program) {
      stages[get_stage(module)] = module;
    }
    draw_points(device, stages, dispatch, kPoints);
  }

  Words results;
  for (const Buffer* buffer : {&output, &first, &second}) {
    const Words words = reinterpret<uint32_t>(buffer->bytes());
    results.insert(results.end(), words.begin(), words.end());
  }
  if (std::ranges::equal(output.bytes(), inputs.output)) {
    throw std::runtime_error("the shader wrote nothing to binding 1");
  }
  return results;
}

void expect_same_results(const Words& actual, const Words& expected) {
  const size_t index = std::ranges::mismatch(actual, expected).in1 - actual.begin();
  if (index != actual.size()) {
    constexpr const char* kPages[] = {"1", "4[0]", "4[1]"};
    throw std::runtime_error(std::format("word {} of binding {} is {:08x}, not {:08x}",
                                         index % kPageWords, kPages[index / kPageWords],
                                         actual[index], expected[index]));
  }
}

}  // namespace spvlower::test
