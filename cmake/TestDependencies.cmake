# The programs and Vulkan drivers that tests and examples run.

spvlower_find_khronos_tool(SPVLOWER_GLSLANG glslangValidator REQUIRED)
spvlower_find_khronos_tool(SPVLOWER_SPIRV_AS spirv-as REQUIRED)
spvlower_find_khronos_tool(SPVLOWER_SPIRV_DIS spirv-dis REQUIRED)
spvlower_find_khronos_tool(SPVLOWER_SPIRV_OPT spirv-opt REQUIRED)
spvlower_find_khronos_tool(SPVLOWER_SPIRV_VAL spirv-val REQUIRED)

find_file(SPVLOWER_LAVAPIPE_ICD
  NAMES lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json
  HINTS ${SPVLOWER_KHRONOS_PREFIXES}
  PATHS /usr/local /usr
  PATH_SUFFIXES share/vulkan/icd.d)
find_file(SPVLOWER_SWIFTSHADER_ICD vk_swiftshader_icd.json
  HINTS ${SPVLOWER_CACHE_DIR}/swiftshader
  PATHS /usr/lib/chromium)

foreach(driver IN ITEMS SPVLOWER_LAVAPIPE_ICD SPVLOWER_SWIFTSHADER_ICD)
  if(NOT ${driver})
    message(WARNING "${driver} not found: tests that need that driver will fail. Run scripts/setup.")
  endif()
endforeach()
