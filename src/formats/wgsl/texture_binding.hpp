#pragma once

#include <string_view>

#include "passes/webgpu/variable_uses.hpp"

namespace spvlower::wgsl {

// An image variable in WebGPU's terms. Both its WGSL type and its layout entry follow from this.
struct TextureBinding {
  std::string_view dimension;  // A GPUTextureViewDimension.
  std::string_view format;     // Of a storage texture; empty for a sampled one.
  const Type* sampled_type;
  bool is_depth;
  bool is_multisampled;
  bool is_read;
  bool is_written;
};

// Rejects the images that core WebGPU cannot bind.
TextureBinding get_texture_binding(const Module& module, const Node& variable,
                                   const VariableUse& use);

// The operands of OpTypeImage.
struct ImageType {
  enum Dim : uint8_t { k1D, k2D, k3D, kCube };

  explicit ImageType(const Type* type)
      : dim(type->literal(1)),
        is_depth(type->literal(2) == 1),
        is_arrayed(type->literal(3) != 0),
        is_multisampled(type->literal(4) != 0),
        is_storage(type->literal(5) == 2),
        format(type->literal(6)) {}

  uint32_t get_coordinate_count() const { return dim == kCube ? 3 : dim + 1; }

  uint32_t dim;
  bool is_depth;
  bool is_arrayed;
  bool is_multisampled;
  bool is_storage;
  uint32_t format;
};

}  // namespace spvlower::wgsl
