find_program(SPVLOWER_NODE node REQUIRED HINTS ${SPVLOWER_CACHE_DIR}/node/bin)
find_file(SPVLOWER_DAWN index.js
  PATHS ${SPVLOWER_CACHE_DIR}/dawn/node_modules/webgpu NO_DEFAULT_PATH)
if(NOT SPVLOWER_DAWN)
  message(WARNING "The npm package webgpu was not found: webgpu_test will fail. Run scripts/setup.")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
spvlower_add_test(webgpu_test SOURCES ${sources}
  LIBRARIES spvlower_test_harness spvlower_test_generator SHARDS 2)
target_compile_definitions(webgpu_test PRIVATE
  SPVLOWER_SUITE_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
  SPVLOWER_NODE="${SPVLOWER_NODE}"
  SPVLOWER_DAWN="${SPVLOWER_DAWN}"
  SPVLOWER_LAVAPIPE_ICD="${SPVLOWER_LAVAPIPE_ICD}")

if(SPVLOWER_BUILD_CLI)
  cmake_path(GET SPVLOWER_GLSLANG PARENT_PATH glslang_directory)
  add_test(NAME webgpu_manual
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_manual.py)
  set_property(TEST webgpu_manual PROPERTY ENVIRONMENT_MODIFICATION
    PATH=path_list_prepend:$<TARGET_FILE_DIR:spirv-lower>
    PATH=path_list_prepend:${glslang_directory}
    SPVLOWER_NODE=set:${SPVLOWER_NODE}
    SPVLOWER_DAWN=set:${SPVLOWER_DAWN}
    VK_DRIVER_FILES=set:${SPVLOWER_LAVAPIPE_ICD})
endif()
