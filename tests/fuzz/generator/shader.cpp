#include "fuzz/generator/shader.hpp"

#include <format>

#include "driver/harness/lowering.hpp"
#include "driver/harness/text.hpp"
#include "fuzz/generator/statements.hpp"

namespace spvlower::test {
namespace {

constexpr uint32_t kBlockBytes = 512;
constexpr uint32_t kPushConstantBytes = 128;

// Leaves out the classes that may change a result or a buffer's padding.
spvlower_set pick_random_classes(Random& random) {
  const spvlower_set inexact = parse_set("fdiv,fsqrt");
  spvlower_set set = 0;
  for (const spvlower_lowering& lowering : single_classes()) {
    const bool is_vec3 = std::string_view(lowering.name).starts_with("vec3");
    if (random.one_in(3) && (!is_vec3 || (lowering.set & parse_set("vec3")) != 0)) {
      set |= lowering.set;
    }
  }
  return set & ~inexact;
}

class ShaderWriter {
 public:
  ShaderWriter(uint64_t seed, ResourceModel resources)
      : is_vulkan_(resources == ResourceModel::kVulkan),
        random_(seed),
        types_(random_),
        expressions_(random_, types_) {}

  std::string write() {
    const uint32_t vulkan_minor = random_.pick({0, 1, 2, 2, 3});
    write_directives(vulkan_minor);
    expressions_.is_precise_honored = is_vulkan_;
    text_ +=
        "#version 460\n#extension GL_GOOGLE_include_directive : require\n"
        "#extension GL_EXT_buffer_reference : require\n"
        "#extension GL_EXT_buffer_reference_uvec2 : require\n#include \"common.glsl\"\n";
    if (expressions_.has_specialization_constant) {
      text_ += "layout(constant_id = 0) const uint kSpecialized = 1;\n";
    }
    for (const TypeRef& type : types_.structs()) {
      text_ += std::format("struct {} {{ {}}};\n", type->name, declare_members(*type));
    }
    write_sources(is_vulkan_ && vulkan_minor >= 2);
    write_destinations();
    text_ += expressions_.generate_declarations();
    // Dawn takes much longer than a Vulkan driver to compile a shader.
    return text_ + write_functions(random_, types_, expressions_, setup_, is_vulkan_ ? 8 : 3);
  }

 private:
  void write_directives(uint32_t vulkan_minor) {
    const std::string debug_info = random_.pick({"", "", "", "", " -g", " -gVS"});
    text_ = std::format("// @compile --target-env vulkan1.{}{}\n", vulkan_minor, debug_info);
    if (debug_info == " -gVS") {
      text_ += "// @needs_lavapipe\n";  // SwiftShader crashes on this debug info, lowered or not.
    }
    text_ += random_.pick({"", "", "// @optimize -O\n", "// @optimize --ssa-rewrite\n"});
    text_ += "// @validate --scalar-block-layout\n";
    const spvlower_set all =
        SPVLOWER_ALL_FEATURES | (random_.one_in(2) ? pick_random_classes(random_) : 0);
    const spvlower_set some = random_.bits() & SPVLOWER_ALL_FEATURES;
    text_ +=
        std::format("// @lower {} {}\n", describe_set(all),
                    describe_set(some | (random_.one_in(2) ? pick_random_classes(random_) : 0)));
    expressions_.has_specialization_constant = vulkan_minor >= 2 && random_.one_in(3);
    if (expressions_.has_specialization_constant) {
      text_ += std::format("// @specialize 0 4 {:#x}\n", random_.hard_integer(32));
    }
  }

  std::string pick_layout() {
    const std::string packing = random_.pick({"std140", "std430", "scalar", "scalar"});
    return packing + random_.pick({"", ", row_major"});
  }

  void write_source(const std::string& header, const std::string& name, uint32_t max_size) {
    const TypeRef type = types_.generate_struct_type(name, max_size);
    text_ += format_runtime(header, pick_layout()) +
             std::format(" Block_{0} {{ {1}}} {0};\n", name, declare_members(*type));
    expressions_.memory.push_back({name, type});
  }

  void write_sources(bool has_addresses) {
    write_source("layout(binding = 2, {}) uniform", "uniforms", kBlockBytes);
    if (is_vulkan_) {
      write_source("layout(push_constant, {}) uniform", "pushed", kPushConstantBytes);
    }
    const TypeRef item = types_.structs().back();
    text_ += std::format("layout(binding = 3, {}) readonly buffer Source {{ {} items[]; }};\n",
                         pick_layout(), item->name);
    expressions_.memory.push_back({"items[63 - lane]", item});
    if (has_addresses) {
      const TypeRef type = types_.generate_struct_type("Reference", kBlockBytes);
      text_ += std::format(
          "layout(buffer_reference, buffer_reference_align = 32, {}) buffer Reference {{ {}}};\n"
          "layout(binding = 6) uniform Addresses {{ uvec2 scratch; }};\n"
          "Reference reference_at(uint offset) {{ uint carry; uint low = uaddCarry(scratch.x, "
          "offset, carry); "
          "return Reference(uvec2(low, scratch.y + carry)); }}\n",
          pick_layout(), declare_members(*type));
      // Beyond the items, and one for each invocation.
      expressions_.memory.push_back({"reference_at(32768 + 512 * lane)", type, true});
    }
  }

  // Each invocation has an element of its own, so narrow ones share words with their neighbors.
  void write_destinations() {
    const TypeRef item = types_.structs().back();
    const TypeRef small = types_.structs().front();
    const TypeRef column = make_type(types_.generate_numeric_type());
    const std::string header = types_.generate_numeric_type().name();
    text_ += std::format(
        "layout(binding = 4, {}) buffer Target {{ {} header; {} column[64]; {} small[64]; {} "
        "items[]; }} targets{};\n",
        pick_layout(), header, column->name, small->name, item->name, is_vulkan_ ? "[2]" : "");
    const std::string first = is_vulkan_ ? "targets[0]" : "targets";
    const std::string second = is_vulkan_ ? "targets[1]" : "targets";
    text_ += std::format("shared {0} tile[64];\n{0} private_item;\n", item->name);
    setup_ = "  tile[lane] = items[lane];\n  private_item = items[lane ^ 1];\n";
    expressions_.memory.insert(expressions_.memory.end(), {{first + ".column[lane]", column, true},
                                                           {first + ".small[lane]", small, true},
                                                           {second + ".items[lane]", item, true},
                                                           {"tile[lane]", item, true},
                                                           {"private_item", item, true}});
  }

  bool is_vulkan_;
  Random random_;
  TypeGenerator types_;
  ExpressionGenerator expressions_;
  std::string text_;
  std::string setup_;
};

}  // namespace

std::string generate_shader(uint64_t seed, ResourceModel resources) {
  return ShaderWriter(seed, resources).write();
}

}  // namespace spvlower::test
