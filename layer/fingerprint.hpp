// Keys that change whenever the layer could generate different code for the same shader.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstddef>
#include <span>

#include "layer/emulation.hpp"
#include "layer/settings.hpp"

namespace spvlower::layer {

uint64_t hash_bytes(std::span<const std::byte> bytes);

using Fingerprint = std::array<uint8_t, VK_UUID_SIZE>;

// Hashes the layer's version, the emulated features and the modes. Zero if nothing is emulated.
Fingerprint compute_fingerprint(const Emulation& emulation, const Settings& settings);

// XORs `fingerprint` into the start of `key`. Applying it twice restores the key.
void apply_fingerprint(const Fingerprint& fingerprint, std::span<uint8_t> key);

}  // namespace spvlower::layer
