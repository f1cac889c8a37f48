if(NOT SPVLOWER_BUILD_CLI)
  return()
endif()

find_file(SPVLOWER_PUBLISHED_PROFILES NAMES VP_KHR_roadmap.json VP_KHR_roadmap_2022.json
  PATHS ${SPVLOWER_KHRONOS_PREFIXES} /usr/local /usr
  PATH_SUFFIXES share/vulkan/registry/profiles)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "^test_|\\.py$" "" topic ${script})
  add_test(NAME cli_${topic}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_property(TEST cli_${topic} PROPERTY ENVIRONMENT
    SPIRV_LOWER=$<TARGET_FILE:spirv-lower>
    GLSLANG=${SPVLOWER_GLSLANG}
    LAVAPIPE_ICD=${SPVLOWER_LAVAPIPE_ICD}
    SWIFTSHADER_ICD=${SPVLOWER_SWIFTSHADER_ICD}
    PUBLISHED_PROFILES=${SPVLOWER_PUBLISHED_PROFILES})
endforeach()
