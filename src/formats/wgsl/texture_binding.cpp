#include "formats/wgsl/texture_binding.hpp"

#include "ir/diagnostics.hpp"

namespace spvlower::wgsl {
namespace {

// By SPIR-V's Image Format; empty for those that core WebGPU lacks as storage formats.
std::string_view get_storage_format(uint32_t format) {
  switch (format) {
    case 1: return "rgba32float";
    case 2: return "rgba16float";
    case 3: return "r32float";
    case 4: return "rgba8unorm";
    case 5: return "rgba8snorm";
    case 6: return "rg32float";
    case 21: return "rgba32sint";
    case 22: return "rgba16sint";
    case 23: return "rgba8sint";
    case 24: return "r32sint";
    case 25: return "rg32sint";
    case 30: return "rgba32uint";
    case 31: return "rgba16uint";
    case 32: return "rgba8uint";
    case 33: return "r32uint";
    case 35: return "rg32uint";
    default: return {};
  }
}

std::string_view get_view_dimension(const ImageType& image) {
  switch (image.dim) {
    case ImageType::k1D: return image.is_arrayed ? "" : "1d";
    case ImageType::k2D: return image.is_arrayed ? "2d-array" : "2d";
    case ImageType::k3D: return "3d";
    case ImageType::kCube: return image.is_arrayed ? "cube-array" : "cube";
    default: return {};
  }
}

}  // namespace

TextureBinding get_texture_binding(const Module& module, const Node& variable,
                                   const VariableUse& use) {
  const auto require = [&](bool condition, std::string_view reason) {
    if (!condition) cannot_lower(module, variable, reason);
  };
  const Type* type = variable.type->element;
  require(type->op == Op::TypeImage,
          "WebGPU has no descriptor arrays, and no handles but textures and samplers");
  const ImageType image(type);
  const TextureBinding binding{get_view_dimension(image),
                               image.is_storage ? get_storage_format(image.format) : "",
                               type->operand_type(0),
                               image.is_depth && !image.is_storage,
                               image.is_multisampled,
                               use.is_read || !use.is_written,
                               use.is_written};
  require(!binding.dimension.empty(),
          "WebGPU has no texel buffers, input attachments or one-dimensional array textures");
  require(!image.is_multisampled || (binding.dimension == "2d" && !image.is_storage),
          "WebGPU's multisampled textures are sampled, two-dimensional and not arrayed");
  require(!binding.is_depth || image.dim == ImageType::k2D || image.dim == ImageType::kCube,
          "WebGPU's depth textures are two-dimensional or cubes");
  if (!image.is_storage) return binding;
  require(image.format != 0, "a WebGPU storage texture needs a format; declare one in the shader");
  require(!binding.format.empty(),
          concat("image format ", image.format, " is not a storage format of core WebGPU"));
  require(image.dim != ImageType::kCube, "WebGPU has no cube storage textures");
  require(!binding.is_read || !binding.is_written || binding.format.starts_with("r32"),
          concat("it is both read and written, which core WebGPU allows only for the r32 formats, "
                 "not ",
                 binding.format));
  require(!binding.is_written || (use.stages & kVertexStage) == 0,
          "a WebGPU vertex shader cannot write a storage texture");
  return binding;
}

}  // namespace spvlower::wgsl
