// Renders two variants of mandelbrot.comp side by side, on a driver that needs no doubles.
#include <png.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <print>
#include <stdexcept>

#include "compute.hpp"

namespace {

constexpr uint32_t kGroupSize = 8;
constexpr uint32_t kWidth = 400;
constexpr uint32_t kHeight = 280;
constexpr uint32_t kGap = 8;
constexpr uint32_t kTotalWidth = 2 * kWidth + kGap;

// Indices into the palette: 0 for the gap, and otherwise an iteration count.
using Image = std::vector<uint8_t>;

void render_panel(const char* module_path, const char* driver_manifest, Image& indices,
                  size_t left) {
  const std::vector<uint32_t> module = example::read_module(module_path);
  std::vector<uint32_t> pixels(size_t{kWidth} * kHeight);
  example::run_compute({driver_manifest, module, kWidth / kGroupSize, kHeight / kGroupSize},
                       std::as_writable_bytes(std::span(pixels)));
  for (size_t row = 0; row < kHeight; ++row) {
    std::copy_n(&pixels[row * kWidth], kWidth, &indices[row * kTotalWidth + left]);
  }
}

std::vector<uint8_t> make_palette() {
  std::vector<uint8_t> rgb = {255, 255, 255};
  for (int iteration_count = 1; iteration_count < 256; ++iteration_count) {
    for (const double phase : {0.0, 0.6, 1.2}) {
      rgb.push_back(
          static_cast<uint8_t>(127.5 + 127.5 * std::cos(0.075 * iteration_count + phase)));
    }
  }
  return rgb;
}

void write_png(const char* path, const Image& indices) {
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = kTotalWidth,
                     .height = kHeight,
                     .format = PNG_FORMAT_RGB_COLORMAP,
                     .colormap_entries = 256};
  if (png_image_write_to_file(&image, path, 0, indices.data(), 0, make_palette().data()) == 0) {
    throw std::runtime_error(std::format("cannot write {}: {}", path, image.message));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 5) {
    std::println(stderr, "usage: render LEFT.spv RIGHT.spv DRIVER.json OUTPUT.png");
    return 2;
  }
  Image indices(size_t{kTotalWidth} * kHeight);
  render_panel(argv[1], argv[3], indices, 0);
  render_panel(argv[2], argv[3], indices, kWidth + kGap);
  write_png(argv[4], indices);
  std::println("Wrote {}", argv[4]);
  return 0;
} catch (const std::exception& error) {
  std::println(stderr, "render: {}", error.what());
  return 1;
}
