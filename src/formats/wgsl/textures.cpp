#include "formats/wgsl/textures.hpp"

#include <algorithm>
#include <array>

#include "formats/wgsl/texture_binding.hpp"
#include "ir/diagnostics.hpp"

namespace spvlower::wgsl {
namespace {

// The optional operands that WGSL has a counterpart of.
struct ImageArguments {
  const Node* bias = nullptr;
  const Node* level = nullptr;
  const Node* gradient_x = nullptr;
  const Node* gradient_y = nullptr;
  const Node* offset = nullptr;
  const Node* sample = nullptr;
};

class TextureCall {
 public:
  TextureCall(ModuleState& state, ExpressionWriter& expressions, const Node& instruction)
      : state_(state), expressions_(expressions), instruction_(instruction) {
    const Node* handle = instruction.operand(0);
    const bool has_sampler = handle->op == Op::SampledImage;
    texture_ = has_sampler ? handle->operand(0) : handle;
    sampler_ = has_sampler ? handle->operand(1) : nullptr;
    require(texture_->op == Op::Load && texture_->type->op == Op::TypeImage,
            "its image is not loaded directly from a variable");
  }

  Expression format() {
    switch (instruction_.op) {
      case Op::ImageFetch:
      case Op::ImageRead: return format_load();
      case Op::ImageWrite: return format_store();
      case Op::ImageGather:
      case Op::ImageDrefGather: return format_gather();
      case Op::ImageQuerySize:
      case Op::ImageQuerySizeLod: return format_size();
      case Op::ImageQueryLevels: return format_query("textureNumLevels");
      case Op::ImageQuerySamples: return format_query("textureNumSamples");
      default:
        require(instruction_.op <= Op::ImageSampleProjDrefExplicitLod,
                "WGSL has no such texture function");
        return format_sample();
    }
  }

 private:
  void require(bool condition, std::string_view reason) const {
    if (!condition) cannot_lower(state_.module, instruction_, reason);
  }
  ImageType get_image() const { return ImageType(texture_->type); }
  std::string format_value(const Node* value) const {
    return expressions_.format_use(value).as_operand();
  }
  std::string format_signed(const Node* value) const {
    return expressions_.format_use(value, true).as_operand();
  }

  ImageArguments get_arguments(size_t mask_index) const {
    enum : uint32_t {
      kBias = 1,
      kLod = 2,
      kGrad = 4,
      kConstOffset = 8,
      kOffset = 16,
      kSample = 64
    };
    constexpr uint32_t kIgnored = 0x1000 | 0x2000 | 0x4000;  // SignExtend, ZeroExtend, Nontemporal.
    ImageArguments arguments;
    if (instruction_.operand_count <= mask_index) return arguments;
    const uint32_t mask = instruction_.literal(mask_index);
    const uint32_t unsupported =
        mask & ~(kBias | kLod | kGrad | kConstOffset | kOffset | kSample | kIgnored);
    require(unsupported == 0, concat("WGSL has no image operands ", hex(unsupported)));
    size_t next = mask_index + 1;
    const auto take = [&](uint32_t bits) {
      return (mask & bits) != 0 ? instruction_.operand(next++) : nullptr;
    };
    arguments.bias = take(kBias);
    arguments.level = take(kLod);
    arguments.gradient_x = take(kGrad);
    arguments.gradient_y = take(kGrad);
    arguments.offset = take(kConstOffset | kOffset);
    arguments.sample = take(kSample);
    return arguments;
  }

  // `count` components of the coordinate operand, from `first` on.
  std::string format_components(uint32_t first, uint32_t count) const {
    const Node* coordinate = instruction_.operand(1);
    if (count == coordinate->type->component_count) return format_signed(coordinate);
    return concat(format_signed(coordinate), ".", std::string_view("xyzw").substr(first, count));
  }

  // The coordinates, then the array index. `suffix` continues the coordinates' expression.
  std::string format_coordinates(std::string_view suffix = "") const {
    const uint32_t count = get_image().get_coordinate_count();
    std::string text = concat(format_components(0, count), suffix);
    if (!get_image().is_arrayed) return text;
    const std::string layer = format_components(count, 1);
    const bool is_float = instruction_.operand(1)->type->is_float();
    return concat(text, ", ", is_float ? concat("i32(round(", layer, "))") : layer);
  }

  std::string format_offset(const Node* offset) const {
    if (offset == nullptr || offset->equals(0)) return "";
    if (offset->block == nullptr && !offset->has(kKnown)) {
      cannot_lower(state_.module, instruction_,
                   "WGSL needs a constant offset; give the specialization constants in it values "
                   "with --spec ID=VALUE",
                   ErrorCode::kNeedsSpecialization);
    }
    const auto is_in_range = [](const Node* component) {
      return static_cast<uint32_t>(component->constant_value() + 8) < 16;
    };
    require(offset->has(kKnown) && offset->type->is_vector() &&
                std::ranges::all_of(offset->operands(), is_in_range),
            "WGSL needs an offset that is a constant vector, with components from -8 to 7");
    return ", " + format_signed(offset);
  }

  std::string format_handles() const {
    require(sampler_ != nullptr, "its sampled image is not made by OpSampledImage");
    return concat(format_value(texture_), ", ", format_value(sampler_));
  }

  // A texel from WGSL's four components, or its one for a depth texture, to the result type.
  Expression convert_texel(std::string text, bool is_scalar) const {
    const Type* type = instruction_.type;
    if (is_scalar && !type->is_scalar()) text = concat("vec4f(", text, ", 0f, 0f, 1f)");
    if (!(is_scalar && type->is_scalar()) && type->component_count < 4)
      text += concat(".", std::string_view("xyzw").substr(0, type->component_count));
    if (type->width == 16)
      return {concat(state_.types.format_type(type, instruction_), "(", text, ")")};
    return convert_signedness({text}, texture_->type->operand_type(0)->is_signed, type);
  }

  Expression format_sample() {
    const uint32_t variant =
        std::to_underlying(instruction_.op) - std::to_underlying(Op::ImageSampleImplicitLod);
    const bool is_explicit = (variant & 1) != 0;
    const bool compares = (variant & 2) != 0;
    const ImageType image = get_image();
    const ImageArguments arguments = get_arguments(compares ? 3 : 2);
    const std::string division =
        (variant & 4) != 0 ? " / " + format_components(image.get_coordinate_count(), 1) : "";
    require(texture_->type->operand_type(0)->is_float(), "WGSL cannot sample an integer texture");
    require(!image.is_depth || (arguments.bias == nullptr && arguments.gradient_x == nullptr),
            "WGSL cannot sample a depth texture with a bias or gradients");
    require(image.dim != ImageType::k1D || (!is_explicit && arguments.bias == nullptr),
            "WGSL samples a one-dimensional texture only with an implicit level");
    state_.uses_derivatives |= !is_explicit;

    std::string name = "textureSample";
    std::string tail;
    if (compares) {
      require(arguments.level == nullptr || arguments.level->equals(0),
              "WGSL's depth comparison takes no explicit level but 0");
      name += is_explicit ? "CompareLevel" : "Compare";
      tail = concat(", ", format_value(instruction_.operand(2)), division);
    } else if (arguments.bias != nullptr) {
      name += "Bias";
      tail = ", " + format_value(arguments.bias);
    } else if (arguments.gradient_x != nullptr) {
      name += "Grad";
      tail = concat(", ", format_value(arguments.gradient_x), ", ",
                    format_value(arguments.gradient_y));
    } else if (arguments.level != nullptr) {
      name += "Level";
      const std::string level = format_value(arguments.level);
      tail = ", " + (image.is_depth ? concat("i32(round(", level, "))") : level);
    }
    return convert_texel(concat(name, "(", format_handles(), ", ", format_coordinates(division),
                                tail, format_offset(arguments.offset), ")"),
                         image.is_depth);
  }

  Expression format_gather() const {
    const bool compares = instruction_.op == Op::ImageDrefGather;
    const Node* extra = instruction_.operand(2);
    require(compares || (extra->has(kKnown) && (!get_image().is_depth || extra->equals(0))),
            "WGSL needs a constant component, which for a depth texture is 0");
    std::string text = compares ? "textureGatherCompare(" : "textureGather(";
    if (!get_image().is_depth) text += format_value(extra) + ", ";
    text += concat(format_handles(), ", ", format_coordinates());
    if (compares) text += ", " + format_value(extra);
    return convert_texel(concat(text, format_offset(get_arguments(3).offset), ")"), false);
  }

  Expression format_load() const {
    const ImageArguments arguments = get_arguments(2);
    const std::string offset =
        arguments.offset != nullptr ? " + " + format_signed(arguments.offset) : "";
    std::string text =
        concat("textureLoad(", format_value(texture_), ", ", format_coordinates(offset));
    const Node* last = arguments.sample != nullptr ? arguments.sample : arguments.level;
    if (!get_image().is_storage) text += ", " + (last != nullptr ? format_value(last) : "0");
    return convert_texel(text + ")", get_image().is_depth && !get_image().is_storage);
  }

  Expression format_store() const {
    get_arguments(3);
    const Type* sampled = texture_->type->operand_type(0);
    const Node* texel = instruction_.operand(2);
    std::string value = expressions_.format_use(texel, sampled->is_signed).as_argument();
    if (texel->type->component_count < 4) {
      for (uint32_t count = texel->type->component_count; count < 4; ++count) value += ", 0";
      value = concat("vec4(", value, ")");
    }
    if (texel->type->width == 16) value = concat("vec4f(", value, ")");
    return {concat("textureStore(", format_value(texture_), ", ", format_coordinates(), ", ", value,
                   ")")};
  }

  Expression format_query(std::string_view name) const {
    return convert_signedness({concat(name, "(", format_value(texture_), ")")}, false,
                              instruction_.type);
  }

  Expression format_size() const {
    const std::string texture = format_value(texture_);
    const bool has_level = instruction_.op == Op::ImageQuerySizeLod && !get_image().is_storage;
    std::string text = concat("textureDimensions(", texture,
                              has_level ? ", " + format_value(instruction_.operand(1)) : "", ")");
    if (get_image().is_arrayed) text = concat("vec3u(", text, ", textureNumLayers(", texture, "))");
    return convert_signedness({text}, false, instruction_.type);
  }

  ModuleState& state_;
  ExpressionWriter& expressions_;
  const Node& instruction_;
  const Node* texture_;
  const Node* sampler_;
};

}  // namespace

Expression format_image_instruction(ModuleState& state, ExpressionWriter& expressions,
                                    const Node& instruction) {
  return TextureCall(state, expressions, instruction).format();
}

std::string format_handle_type(ModuleState& state, const Node& variable) {
  const VariableUse& use = state.uses.get_use(&variable);
  if (variable.type->element->op == Op::TypeSampler)
    return use.is_compared ? "sampler_comparison" : "sampler";
  const TextureBinding binding = get_texture_binding(state.module, variable, use);
  std::string dimension(binding.dimension);
  std::ranges::replace(dimension, '-', '_');
  if (!binding.format.empty()) {
    if (binding.is_read) state.language_features.insert("readonly_and_readwrite_storage_textures");
    const char* access = !binding.is_written ? "read" : binding.is_read ? "read_write" : "write";
    return concat("texture_storage_", dimension, "<", binding.format, ", ", access, ">");
  }
  std::string name = concat("texture_", binding.is_depth ? "depth_" : "",
                            binding.is_multisampled ? "multisampled_" : "", dimension);
  if (binding.is_depth) return name;
  return concat(name, "<", state.types.format_type(binding.sampled_type, variable), ">");
}

}  // namespace spvlower::wgsl
