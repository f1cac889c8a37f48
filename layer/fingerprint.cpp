#include "layer/fingerprint.hpp"

#include <algorithm>
#include <bit>
#include <format>

namespace spvlower::layer {

uint64_t hash_bytes(std::span<const std::byte> bytes) {
  uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const std::byte byte : bytes) hash = (hash ^ static_cast<uint64_t>(byte)) * 0x100000001b3;
  return hash;
}

Fingerprint compute_fingerprint(const Emulation& emulation, const Settings& settings) {
  if (emulation.features == 0) return {};
  const auto compute_hash = [&](int seed) {
    const std::string text = std::format("{} {} {} {} {} {} {}", seed, spvlower_version(),
                                         emulation.features, emulation.padded_memory, settings.fp64,
                                         settings.fp16, settings.inline_budget_kib);
    return hash_bytes(std::as_bytes(std::span(text)));
  };
  return std::bit_cast<Fingerprint>(std::array{compute_hash(0), compute_hash(1)});
}

void apply_fingerprint(const Fingerprint& fingerprint, std::span<uint8_t> key) {
  for (size_t index = 0; index < std::min(key.size(), fingerprint.size()); ++index) {
    key[index] ^= fingerprint[index];
  }
}

}  // namespace spvlower::layer
