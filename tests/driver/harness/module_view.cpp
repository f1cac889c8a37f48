#include "driver/harness/module_view.hpp"

#include <algorithm>
#include <iterator>

namespace spvlower::test {

ModuleView::ModuleView(const Words& module) {
  for (auto word = module.begin() + kHeaderWords; word < module.end();) {
    const auto end = word + (*word >> 16);
    Instruction instruction = {static_cast<spv::Op>(*word++ & 0xffff)};
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(instruction.opcode, &has_result, &has_type);
    if (has_type) {
      instruction.type = *word++;
    }
    if (has_result) {
      instruction.result = *word++;
      definitions_[instruction.result] = instructions_.size();
    }
    instruction.operands.assign(word, end);
    instructions_.push_back(std::move(instruction));
    word = end;
  }
}

std::vector<Instruction> ModuleView::all(spv::Op opcode) const {
  std::vector<Instruction> found;
  std::ranges::copy_if(instructions_, std::back_inserter(found),
                       [&](const Instruction& it) { return it.opcode == opcode; });
  return found;
}

std::optional<uint32_t> ModuleView::decoration(uint32_t id, spv::Decoration kind,
                                               std::optional<uint32_t> member) const {
  const size_t kind_at = member ? 2 : 1;
  for (const Instruction& it : instructions_) {
    if (it.opcode == (member ? spv::OpMemberDecorate : spv::OpDecorate) && it.operands[0] == id &&
        (!member || it.operands[1] == *member) && it.operands[kind_at] == kind) {
      return it.operands.size() > kind_at + 1 ? it.operands[kind_at + 1] : 0;
    }
  }
  return std::nullopt;
}

uint32_t ModuleView::bit_width(uint32_t type) const {
  const Instruction& it = definition(type);
  switch (it.opcode) {
    case spv::OpTypeInt:
    case spv::OpTypeFloat: return it.operands[0];
    case spv::OpTypeVector:
    case spv::OpTypeMatrix: return bit_width(it.operands[0]);
    default: return 0;
  }
}

std::set<uint32_t> ModuleView::capabilities() const {
  std::set<uint32_t> declared;
  for (const Instruction& it : all(spv::OpCapability)) {
    declared.insert(it.operands[0]);
  }
  return declared;
}

spvlower_set ModuleView::features() const {
  spvlower_set features = 0;
  for (const uint32_t capability : capabilities()) {
    features |= feature_of(capability);
  }
  return features;
}

spvlower_set feature_of(uint32_t capability) {
  switch (capability) {
    case spv::CapabilityInt64:
    case spv::CapabilityInt64Atomics: return SPVLOWER_INT64;
    case spv::CapabilityFloat64: return SPVLOWER_FLOAT64;
    case spv::CapabilityInt16: return SPVLOWER_INT16;
    case spv::CapabilityInt8: return SPVLOWER_INT8;
    case spv::CapabilityFloat16: return SPVLOWER_FLOAT16;
    case spv::CapabilityStorageBuffer16BitAccess:
    case spv::CapabilityUniformAndStorageBuffer16BitAccess:
    case spv::CapabilityStoragePushConstant16:
    case spv::CapabilityStorageInputOutput16:
    case spv::CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR: return SPVLOWER_STORAGE16;
    case spv::CapabilityStorageBuffer8BitAccess:
    case spv::CapabilityUniformAndStorageBuffer8BitAccess:
    case spv::CapabilityStoragePushConstant8:
    case spv::CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR: return SPVLOWER_STORAGE8;
    default: return 0;
  }
}

std::string literal_string(std::span<const uint32_t> words) {
  const std::vector<char> characters = reinterpret<char>(words);
  return {characters.begin(), std::ranges::find(characters, '\0')};
}

}  // namespace spvlower::test
