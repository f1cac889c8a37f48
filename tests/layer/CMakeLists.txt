if(NOT TARGET spvlower_layer)
  return()
endif()

find_package(Vulkan REQUIRED)

add_library(mock_extensions_layer MODULE mock_extensions_layer.cpp)
target_include_directories(mock_extensions_layer PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(mock_extensions_layer PRIVATE Vulkan::Headers)
spvlower_warnings(mock_extensions_layer)
file(GENERATE OUTPUT mock/$<CONFIG>/mock_extensions_layer.json INPUT mock_extensions_layer.json.in)

spvlower_add_test(layer_test
  SOURCES
    array_length_test.cpp binaries_test.cpp compute_fixture.cpp draw_test.cpp features_test.cpp
    fixtures.cpp instructions_test.cpp ranges_test.cpp settings_test.cpp
    shader_objects_test.cpp shaders_test.cpp
  LIBRARIES spvlower_test_vulkan ${CMAKE_DL_LIBS})
target_include_directories(layer_test PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(layer_test PRIVATE
  SPVLOWER_LAYER_PATH="$<TARGET_FILE_DIR:spvlower_layer>:${CMAKE_CURRENT_BINARY_DIR}/mock/$<CONFIG>"
  SPVLOWER_LAYER_SHADERS="${CMAKE_CURRENT_SOURCE_DIR}/shaders")
add_dependencies(layer_test mock_extensions_layer spvlower_layer)
