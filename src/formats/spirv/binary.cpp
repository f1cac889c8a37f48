#include "formats/spirv/binary.hpp"

#include <bit>
#include <cstring>
#include <string_view>

#include "support/error.hpp"

namespace spvlower {
namespace {

static_assert(std::endian::native == std::endian::little, "strings are read in place");

uint32_t load_word(std::span<const std::byte> bytes, size_t index, bool swapped) {
  uint32_t value = 0;
  if (4 * index + 4 <= bytes.size()) std::memcpy(&value, &bytes[4 * index], 4);
  return swapped ? std::byteswap(value) : value;
}

bool is_swapped(std::span<const std::byte> bytes) {
  return load_word(bytes, 0, true) == kMagicNumber;
}

// Names the format of input that does not start with the magic number.
[[noreturn]] void reject_other_format(std::span<const std::byte> bytes) {
  if (bytes.empty()) fail(ErrorCode::kMalformedInput, "the input is empty");
  std::string text;  // Without zero bytes, which reduces UTF-16 to ASCII.
  for (const std::byte byte : bytes.first(std::min<size_t>(bytes.size(), 1 << 16))) {
    if (byte != std::byte{0}) text += static_cast<char>(byte);
  }
  constexpr std::pair<std::string_view, std::string_view> kByteOrderMarks[] = {
      {"\xff\xfe", "UTF-16"}, {"\xfe\xff", "UTF-16"}, {"\xef\xbb\xbf", "UTF-8"}};
  for (const auto& [mark, encoding] : kByteOrderMarks) {
    if (text.starts_with(concat(mark, "\x03\x02\x23\x07"))) {
      fail(ErrorCode::kMalformedInput, "the input is a SPIR-V module that was re-encoded as ",
           encoding,
           " text, as the > operator of PowerShell does; write the module with the "
           "compiler's output option instead");
    }
  }
  if (text.contains("0x07230203")) {
    fail(ErrorCode::kMalformedInput,
         "the input is a SPIR-V module in hexadecimal text; expected a binary module");
  }
  for (const std::string_view keyword : {"#version", "#include", "void main", "numthreads", "SV_",
                                         "cbuffer", "gl_", "float4", "vec4"}) {
    if (text.contains(keyword)) {
      fail(ErrorCode::kMalformedInput,
           "this looks like GLSL or HLSL source; compile it to SPIR-V first, with glslang or dxc");
    }
  }
  fail(ErrorCode::kMalformedInput, "not SPIR-V: the first word is ",
       hex(load_word(bytes, 0, false)), "; expected the magic number ", hex(kMagicNumber));
}

}  // namespace

Binary::Binary(std::span<const std::byte> bytes) {
  const bool swapped = is_swapped(bytes);
  if (load_word(bytes, 0, swapped) != kMagicNumber) reject_other_format(bytes);
  if (bytes.size() % 4 != 0)
    malformed(
        "the size is ", bytes.size(),
        " bytes, which is not a multiple of 4; was the file truncated or written in text mode?");
  const size_t word_count = bytes.size() / 4;
  if (word_count < kHeaderWords)
    malformed("the header has ", word_count, " words; expected ", kHeaderWords);
  if (!swapped && reinterpret_cast<uintptr_t>(bytes.data()) % alignof(uint32_t) == 0) {
    words_ = {reinterpret_cast<const uint32_t*>(bytes.data()), word_count};
    return;
  }
  copy_.resize(word_count);
  for (size_t index = 0; index < word_count; ++index)
    copy_[index] = load_word(bytes, index, swapped);
  words_ = copy_;
}

void for_each_leading_capability(std::span<const std::byte> bytes,
                                 FunctionRef<void(Capability)> visit) {
  const bool swapped = is_swapped(bytes);
  if (load_word(bytes, 0, swapped) != kMagicNumber) return;
  constexpr uint32_t kCapabilityFirstWord = 2 << 16 | std::to_underlying(Op::Capability);
  for (size_t index = kHeaderWords; load_word(bytes, index, swapped) == kCapabilityFirstWord;
       index += 2)
    visit(Capability{load_word(bytes, index + 1, swapped)});
}

}  // namespace spvlower
