if(NOT TARGET spvlower_test_vulkan OR NOT TARGET spirv-lower)
  message(STATUS "The benchmarks need the command and the tests; skipping them")
  return()
endif()
find_package(benchmark REQUIRED)

add_executable(compile_benchmark compile_benchmark.cpp)
target_link_libraries(compile_benchmark PRIVATE spvlower::spvlower spvlower_test_tools benchmark::benchmark)
spvlower_warnings(compile_benchmark)

add_executable(shader_probe shader_probe.cpp warp_cost.cpp)
target_link_libraries(shader_probe PRIVATE spvlower_core spvlower_test_cost_model spvlower_test_vulkan)
spvlower_warnings(shader_probe)

find_package(Vulkan REQUIRED)
add_executable(pipeline_statistics pipeline_statistics.cpp)
target_link_libraries(pipeline_statistics PRIVATE spvlower_test_tools Vulkan::Vulkan)
spvlower_warnings(pipeline_statistics)

find_file(SPVLOWER_RADV_ICD NAMES radeon_icd.${CMAKE_SYSTEM_PROCESSOR}.json radeon_icd.json
  PATHS /usr/local /usr PATH_SUFFIXES share/vulkan/icd.d)

set(SPVLOWER_BENCH_CORPUS "" CACHE PATH "A directory of real .spv modules for the benchmarks")
add_custom_target(bench
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py
    --build ${PROJECT_BINARY_DIR} --glslang ${SPVLOWER_GLSLANG} --spirv-opt ${SPVLOWER_SPIRV_OPT}
    --lavapipe ${SPVLOWER_LAVAPIPE_ICD} --swiftshader ${SPVLOWER_SWIFTSHADER_ICD}
    --radv ${SPVLOWER_RADV_ICD}
    $<$<BOOL:${SPVLOWER_BENCH_CORPUS}>:--corpus=${SPVLOWER_BENCH_CORPUS}>
  DEPENDS spirv-lower compile_benchmark pipeline_statistics shader_probe
    $<TARGET_NAME_IF_EXISTS:spvlower_layer>
  USES_TERMINAL
  COMMAND_EXPAND_LISTS
  VERBATIM)
