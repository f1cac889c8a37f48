# Settings for every target of this project. None leaks into a parent project.

block()
  set(minimum_version_GNU 16)
  set(minimum_version_Clang 22)
  set(minimum_version ${minimum_version_${CMAKE_CXX_COMPILER_ID}})
  if(minimum_version AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS minimum_version)
    message(FATAL_ERROR
      "${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}; "
      "spirv-lower requires GCC ${minimum_version_GNU} or Clang ${minimum_version_Clang}. "
      "Set CC and CXX and configure a new build directory; see docs/install.md.")
  endif()
endblock()

foreach(language IN ITEMS C CXX)
  set(CMAKE_${language}_STANDARD 23)
  set(CMAKE_${language}_STANDARD_REQUIRED ON)
  set(CMAKE_${language}_EXTENSIONS OFF)
endforeach()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

# Headers take most of a file's compile time, so each target is a unity build. Language servers
# need CMAKE_UNITY_BUILD=OFF.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

if(SPVLOWER_SANITIZE)
  add_compile_options(
    -fsanitize=${SPVLOWER_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SPVLOWER_SANITIZE})
endif()

function(spvlower_warnings target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8)
  else()
    # Vulkan's structs and ours are initialized partially on purpose; other members are zero.
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
  endif()
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${SPVLOWER_WERROR})
endfunction()

# Sets `result` to the object files of the object library `target`. With SPVLOWER_LTO that is one
# file of machine code from a partial link: link-time optimization then runs once for all binaries,
# and the static library contains no bytecode that other compilers would reject. Targets that use
# the files must depend on `target`_ready.
function(spvlower_optimize_objects target result)
  set(objects $<TARGET_OBJECTS:${target}>)
  if(SPVLOWER_LTO AND CMAKE_BUILD_TYPE STREQUAL "Release" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
     AND LINUX AND NOT CMAKE_CROSSCOMPILING AND NOT SPVLOWER_SANITIZE)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${target}${CMAKE_CXX_OUTPUT_EXTENSION})
    separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_COMPILER_ARG1} ${CMAKE_CXX_FLAGS}")
    target_compile_options(${target} PRIVATE -flto)
    # GCC 16.2's partitioner crashes on this partial link.
    add_custom_command(OUTPUT ${output}
      COMMAND ${CMAKE_CXX_COMPILER} ${flags} -flto -flto-partition=none -flinker-output=nolto-rel
        -fPIC -r -nostdlib ${objects} -o ${output}
      DEPENDS ${target} ${objects}
      COMMENT "Optimizing ${target} at link time"
      COMMAND_EXPAND_LISTS
      VERBATIM)
    set(objects ${output})
  endif()
  # With Makefiles, several targets that use one generated file would race to build it.
  add_custom_target(${target}_ready DEPENDS ${objects})
  add_dependencies(${target}_ready ${target})
  set(${result} ${objects} PARENT_SCOPE)
endfunction()
