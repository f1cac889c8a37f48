// A region of the Mandelbrot set so small that adjacent floats are twenty pixels apart.
// Compile with -DREAL=float or -DREAL=double.
#version 460
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly buffer Image { uint pixels[]; };  // Iteration counts.

const int kIterations = 255;

void main() {
  uvec2 size = gl_NumWorkGroups.xy * gl_WorkGroupSize.xy;
  vec2 offset = (vec2(gl_GlobalInvocationID.xy) - vec2(size) / 2) / size.x;
  const REAL kWidth = REAL(1.2e-6lf);
  precise REAL cx = REAL(-0.5622026215230373lf) + offset.x * kWidth;
  precise REAL cy = REAL(0.6428171490727758lf) - offset.y * kWidth;

  precise REAL x = 0, y = 0, radius2 = 0;
  int iteration_count = 0;
  for (; iteration_count < kIterations && radius2 < 256; ++iteration_count) {
    precise REAL xx = x * x, yy = y * y;
    y = 2 * x * y + cy;
    x = xx - yy + cx;
    radius2 = xx + yy;
  }
  pixels[gl_GlobalInvocationID.y * size.x + gl_GlobalInvocationID.x] = iteration_count;
}
