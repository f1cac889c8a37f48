find_path(SPVLOWER_VULKAN_INCLUDE_DIR vulkan/vk_layer.h
  HINTS ${SPVLOWER_KHRONOS_PREFIXES} PATH_SUFFIXES include REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(spvlower_layer MODULE ${sources})
# Settings are parsed, and messages escaped, by the same functions of the static library as the
# command's.
target_include_directories(spvlower_layer PRIVATE ${PROJECT_SOURCE_DIR}
  $<TARGET_PROPERTY:spvlower_core,INTERFACE_INCLUDE_DIRECTORIES>)
target_include_directories(spvlower_layer SYSTEM PRIVATE ${SPVLOWER_VULKAN_INCLUDE_DIR})
target_compile_definitions(spvlower_layer PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(spvlower_layer PRIVATE spvlower::spvlower)
spvlower_warnings(spvlower_layer)
spvlower_link_static_runtime(spvlower_layer)
set_target_properties(spvlower_layer PROPERTIES
  OUTPUT_NAME VkLayer_spvlower_emulation
  LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>  # No directory per configuration.
  CXX_VISIBILITY_PRESET hidden)
if(NOT MSVC)
  # A pNext chain is walked by viewing each structure as VkBaseInStructure.
  target_compile_options(spvlower_layer PRIVATE -fno-strict-aliasing)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Exporting the standard library's symbols would keep the layer from being unloaded.
  target_link_options(spvlower_layer PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

# Writes a manifest into `directory`. The loader takes `library_directory` as relative to the manifest.
function(spvlower_write_layer_manifest directory library_directory)
  set(library_path
    ${library_directory}/${CMAKE_SHARED_MODULE_PREFIX}VkLayer_spvlower_emulation${CMAKE_SHARED_MODULE_SUFFIX})
  configure_file(manifest.json.in ${directory}/VkLayer_spvlower_emulation.json @ONLY)
endfunction()

spvlower_write_layer_manifest(. .)

if(SPVLOWER_INSTALL)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR
    BASE_DIRECTORY ${CMAKE_INSTALL_FULL_DATADIR}/vulkan/explicit_layer.d
    OUTPUT_VARIABLE library_directory)
  spvlower_write_layer_manifest(installed ${library_directory})
  install(TARGETS spvlower_layer LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/installed/VkLayer_spvlower_emulation.json
    DESTINATION ${CMAKE_INSTALL_DATADIR}/vulkan/explicit_layer.d)
endif()
