# Shared dependencies. The library needs Python, the SPIR-V grammar, vk.xml and nlohmann_json.

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)

# scripts/setup installs here what the distribution lacks.
if(DEFINED ENV{XDG_CACHE_HOME})
  set(user_cache "$ENV{XDG_CACHE_HOME}")
else()
  set(user_cache "$ENV{HOME}/.cache")
endif()
set(SPVLOWER_CACHE_DIR "${user_cache}/spirv-lower" CACHE PATH "The directory that scripts/setup fills")

# Prefixes that may hold newer Khronos headers and tools than the system's.
set(SPVLOWER_KHRONOS_PREFIXES "${SPVLOWER_CACHE_DIR}/khronos")
if(DEFINED ENV{VULKAN_SDK})
  file(TO_CMAKE_PATH "$ENV{VULKAN_SDK}" vulkan_sdk)
  list(PREPEND SPVLOWER_KHRONOS_PREFIXES "${vulkan_sdk}")
endif()

# Sets `result` to the copy of `relative_path`, among all prefixes, in which the most lines match
# `regex`. Registries only grow, and vendors add entries without changing the version number.
function(spvlower_find_newest_registry result relative_path regex)
  set(highest_count 0)
  foreach(prefix IN LISTS SPVLOWER_KHRONOS_PREFIXES CMAKE_PREFIX_PATH CMAKE_SYSTEM_PREFIX_PATH)
    if(EXISTS "${prefix}/${relative_path}")
      file(STRINGS "${prefix}/${relative_path}" lines REGEX "${regex}")
      list(LENGTH lines count)
      if(count GREATER highest_count)
        set(highest_count ${count})
        set(${result} "${prefix}/${relative_path}" PARENT_SCOPE)
      endif()
    endif()
  endforeach()
endfunction()

# When these are empty, each configure repeats the search, so that newer headers are detected.
set(SPVLOWER_GRAMMAR_DIR "" CACHE PATH "The directory of spirv.core.grammar.json; empty for the newest")
set(SPVLOWER_VULKAN_REGISTRY "" CACHE FILEPATH "The path of vk.xml; empty for the newest")

if(NOT SPVLOWER_GRAMMAR_DIR)
  spvlower_find_newest_registry(SPVLOWER_GRAMMAR_DIR
    include/spirv/unified1/spirv.core.grammar.json "\"opcode\"")
  cmake_path(GET SPVLOWER_GRAMMAR_DIR PARENT_PATH SPVLOWER_GRAMMAR_DIR)
endif()
if(NOT EXISTS "${SPVLOWER_GRAMMAR_DIR}/spirv.core.grammar.json")
  message(FATAL_ERROR "SPIRV-Headers not found. Install it (Debian: spirv-headers), or set "
                      "SPVLOWER_GRAMMAR_DIR to the directory of spirv.core.grammar.json.")
endif()
message(STATUS "SPIR-V grammar: ${SPVLOWER_GRAMMAR_DIR}")

if(NOT SPVLOWER_VULKAN_REGISTRY)
  spvlower_find_newest_registry(SPVLOWER_VULKAN_REGISTRY share/vulkan/registry/vk.xml "<extension ")
endif()
if(NOT EXISTS "${SPVLOWER_VULKAN_REGISTRY}")
  message(FATAL_ERROR "The Vulkan registry was not found. Install Vulkan-Headers (Debian: "
                      "libvulkan-dev), or set SPVLOWER_VULKAN_REGISTRY to the path of vk.xml.")
endif()
message(STATUS "Vulkan registry: ${SPVLOWER_VULKAN_REGISTRY}")

# Finds a Khronos program, preferring a current one to the system's.
function(spvlower_find_khronos_tool variable)
  find_program(${variable} ${ARGN} HINTS ${SPVLOWER_KHRONOS_PREFIXES} PATH_SUFFIXES bin)
endfunction()
