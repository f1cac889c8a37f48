find_package(Vulkan REQUIRED)

# Files, child processes, and the Khronos tools. Failures are exceptions, so GoogleTest is not needed.
add_library(spvlower_test_tools STATIC environment.cpp files.cpp process.cpp shader_tools.cpp)
target_include_directories(spvlower_test_tools PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(spvlower_test_tools PRIVATE
  SPVLOWER_GLSLANG="${SPVLOWER_GLSLANG}"
  SPVLOWER_SPIRV_AS="${SPVLOWER_SPIRV_AS}"
  SPVLOWER_SPIRV_OPT="${SPVLOWER_SPIRV_OPT}"
  SPVLOWER_SPIRV_VAL="${SPVLOWER_SPIRV_VAL}")

# A Vulkan device on one of the two software drivers, and runners for compute and graphics.
add_library(spvlower_test_vulkan STATIC
  buffer.cpp compute.cpp device.cpp graphics.cpp instance.cpp resources.cpp)
target_link_libraries(spvlower_test_vulkan PUBLIC spvlower_test_tools Vulkan::Vulkan)
target_compile_definitions(spvlower_test_vulkan PRIVATE
  SPVLOWER_LAVAPIPE_ICD="${SPVLOWER_LAVAPIPE_ICD}"
  SPVLOWER_SWIFTSHADER_ICD="${SPVLOWER_SWIFTSHADER_ICD}")

spvlower_warnings(spvlower_test_tools)
spvlower_warnings(spvlower_test_vulkan)

# spvlower_add_test(<name> SOURCES <file>... [LIBRARIES <target>...] [SHARDS <count>])
#
# A GoogleTest executable and its CTest entry. With SHARDS there are that many entries, which
# `ctest -j` runs side by side. Optimising GoogleTest's macros fully would double the build time.
function(spvlower_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" SHARDS "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  spvlower_warnings(${name})
  if(NOT MSVC)
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
  endif()
  if(NOT arg_SHARDS)
    add_test(NAME ${name} COMMAND ${name})
    return()
  endif()
  foreach(shard RANGE 1 ${arg_SHARDS})
    math(EXPR index "${shard} - 1")
    add_test(NAME ${name}_${shard} COMMAND ${name})
    set_tests_properties(${name}_${shard} PROPERTIES
      ENVIRONMENT "GTEST_TOTAL_SHARDS=${arg_SHARDS};GTEST_SHARD_INDEX=${index}")
  endforeach()
endfunction()
