# The examples use only what is installed: the public headers and spvlower_lower_shaders.
find_package(Vulkan REQUIRED)

add_library(example_compute STATIC compute.cpp)
target_include_directories(example_compute PUBLIC .)
target_link_libraries(example_compute PRIVATE Vulkan::Vulkan)
spvlower_warnings(example_compute)

# Compiles the GLSL file `source` to `output`. Further arguments are glslang options.
function(example_compile_shader output source)
  add_custom_command(OUTPUT ${output}
    COMMAND ${SPVLOWER_GLSLANG} --quiet -V ${ARGN} ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${output}
    DEPENDS ${source}
    VERBATIM)
endfunction()

# Lowering at run time, with the library.
example_compile_shader(random.spv int64/random.comp)
add_executable(example_compare int64/compare.cpp random.spv)
target_link_libraries(example_compare PRIVATE example_compute spvlower::spvlower)
spvlower_warnings(example_compare)
set(demo_command example_compare random.spv ${SPVLOWER_LAVAPIPE_ICD} ${SPVLOWER_SWIFTSHADER_ICD})
add_custom_target(demo COMMAND ${demo_command} USES_TERMINAL VERBATIM)
add_test(NAME demo COMMAND ${demo_command})
set_tests_properties(demo PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)  # The drivers leak.

# Lowering at build time, with the command.
find_package(PNG QUIET)
if(NOT PNG_FOUND OR NOT TARGET spirv-lower)
  message(STATUS "No mandelbrot target: it requires the command and libpng (Debian: libpng-dev)")
  return()
endif()
example_compile_shader(float.spv mandelbrot/mandelbrot.comp -DREAL=float)
example_compile_shader(double.spv mandelbrot/mandelbrot.comp -DREAL=double)
add_executable(example_render mandelbrot/render.cpp float.spv)
spvlower_lower_shaders(example_render SHADERS double.spv LOWER float64)
target_link_libraries(example_render PRIVATE example_compute PNG::PNG)
spvlower_warnings(example_render)
add_custom_target(mandelbrot
  COMMAND example_render float.spv lowered/double.spv ${SPVLOWER_SWIFTSHADER_ICD}
    ${CMAKE_CURRENT_BINARY_DIR}/mandelbrot.png
  USES_TERMINAL
  VERBATIM)
