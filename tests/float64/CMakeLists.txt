# The benchmarks use it too.
add_library(spvlower_test_cost_model STATIC cost_model.cpp)
target_link_libraries(spvlower_test_cost_model PUBLIC spvlower::spvlower spvlower_test_tools)
target_include_directories(spvlower_test_cost_model SYSTEM PUBLIC
  $<TARGET_PROPERTY:spvlower_core,INTERFACE_INCLUDE_DIRECTORIES>)
spvlower_warnings(spvlower_test_cost_model)

add_library(spvlower_test_float64 STATIC
  controlled_double_operations.cpp double_conversions.cpp double_operations.cpp half_operations.cpp
  interpreter.cpp kernel.cpp mismatch.cpp operands.cpp operation.cpp)
target_link_libraries(spvlower_test_float64 PUBLIC spvlower_test_cost_model spvlower_test_vulkan)
# The host's arithmetic is the oracle, so it must round each step as written, in the current mode.
target_compile_options(spvlower_test_float64 PUBLIC
  "$<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-ffp-contract=off;-frounding-math>")
spvlower_warnings(spvlower_test_float64)

spvlower_add_test(float64_test SOURCES float64_test.cpp float_controls_test.cpp half_test.cpp
  minifloat_test.cpp pair_test.cpp
  LIBRARIES spvlower_test_float64 SHARDS 2)

# Prints the figures in docs/floats.md.
add_executable(measure_doubles measure_main.cpp)
target_link_libraries(measure_doubles PRIVATE spvlower_test_float64)
spvlower_warnings(measure_doubles)
