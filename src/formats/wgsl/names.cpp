#include "formats/wgsl/names.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <unordered_set>

#include "support/text.hpp"

namespace spvlower::wgsl {
namespace {

constexpr size_t kMaxNameLength = 64;

// Keywords, reserved words, and the predeclared names that a declaration must not shadow.
constexpr std::string_view kReservedNames =
    "alias break case const const_assert continue continuing default diagnostic discard else "
    "enable false fn for if let loop override requires return struct switch true var while "
    "NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await "
    "become binding_array cast catch class co_await co_return co_yield coherent column_major "
    "common compile compile_fragment concept const_cast consteval constexpr constinit crate "
    "debugger decltype delete demote demote_to_helper do dynamic_cast enum explicit export extends "
    "extern external fallthrough filter final finally friend from fxgroup get goto groupshared "
    "highp impl implements import inline instanceof interface layout lowp macro macro_rules match "
    "mediump meta mod module move mut mutable namespace new nil noexcept noinline nointerpolation "
    "non_coherent noncoherent noperspective null nullptr of operator package packoffset partition "
    "pass patch pixelfragment precise precision premerge priv protected pub public readonly ref "
    "regardless register reinterpret_cast require resource restrict self set shared sizeof smooth "
    "snorm static static_assert static_cast std subroutine super target template this thread_local "
    "throw trait try type typedef typeid typename typeof union unless unorm unsafe unsized use "
    "using varying virtual volatile wgsl where with writeonly yield "
    "array atomic bool f16 f32 i32 u32 ptr sampler sampler_comparison function private workgroup "
    "uniform storage read write read_write r32float r32sint r32uint "
    "abs acos acosh all any arrayLength asin asinh atan atan2 atanh bitcast ceil clamp cos cosh "
    "countOneBits cross degrees determinant distance dot exp exp2 extractBits faceForward "
    "firstLeadingBit firstTrailingBit floor fma fract frexp insertBits inverseSqrt ldexp length "
    "log log2 max min mix modf normalize pow quantizeToF16 radians reflect refract reverseBits "
    "round select sign sin sinh smoothstep sqrt step storageBarrier tan tanh transpose trunc "
    "workgroupBarrier workgroupUniformLoad";

// Families of predeclared names. None of their members ends in an underscore and a number.
constexpr auto kReservedPrefixes = std::to_array<std::string_view>(
    {"vec2", "vec3", "vec4", "mat2x", "mat3x", "mat4x", "pack2x", "pack4x", "unpack2x", "unpack4x",
     "dpd", "fwidth", "rgba8", "rgba16", "rgba32", "rg32", "texture_"});
// Likewise, where a capital letter follows.
constexpr auto kReservedStems =
    std::to_array<std::string_view>({"atomic", "quad", "subgroup", "texture"});

bool is_reserved(std::string_view name) {
  static const auto kNames =
      kReservedNames | std::views::split(' ') |
      std::views::transform([](auto word) { return std::string_view(word); }) |
      std::ranges::to<std::unordered_set>();
  const auto has_prefix = [&](std::string_view prefix) { return name.starts_with(prefix); };
  const auto has_stem = [&](std::string_view stem) {
    return name.size() > stem.size() && name.starts_with(stem) && name[stem.size()] >= 'A' &&
           name[stem.size()] <= 'Z';
  };
  return kNames.contains(name) || std::ranges::any_of(kReservedPrefixes, has_prefix) ||
         std::ranges::any_of(kReservedStems, has_stem);
}

std::string make_identifier(std::string_view name) {
  std::string identifier;
  // glslang appends the parameter types to a function's name, as in "hash(u641;".
  for (const char character : name.substr(0, std::min(name.find('('), kMaxNameLength))) {
    const bool is_digit = character >= '0' && character <= '9';
    const bool is_letter = (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
    if (is_digit && identifier.empty()) identifier = "_";
    if (is_digit || is_letter) {
      identifier += character;
    } else if (identifier != "_") {
      identifier += '_';
    }
  }
  return identifier == "_" ? "" : identifier;
}

}  // namespace

bool NameScope::is_taken(const std::string& name) const {
  return last_suffixes_.contains(name) || inner_names_.contains(name) ||
         (outer_ != nullptr && outer_->last_suffixes_.contains(name));
}

void NameScope::reserve_name(const std::string& name) {
  last_suffixes_.emplace(name, 0);
  if (outer_ != nullptr) outer_->inner_names_.insert(name);
}

std::string NameScope::add_name(std::string_view name, std::string_view fallback) {
  std::string base = make_identifier(name);
  if (base.empty()) base = fallback;
  std::string result = base;
  if (is_reserved(base) || is_taken(base)) {
    uint32_t& suffix = last_suffixes_[base];
    do {
      result = concat(base, "_", ++suffix);
    } while (is_taken(result));
  }
  reserve_name(result);
  return result;
}

std::string NameScope::add_temporary() {
  std::string name;
  do {
    name = concat("v", ++temporary_count_);
  } while (is_taken(name));
  reserve_name(name);
  return name;
}

}  // namespace spvlower::wgsl
