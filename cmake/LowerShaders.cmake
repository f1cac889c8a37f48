cmake_policy(VERSION 3.20...4.4)

# spvlower_lower_shaders(<target> [SHADERS <file>...] [OUTPUT_DIR <directory>] [LOWER <name>...]
#                        [TARGETS <built-in target>...] [TARGET_FILE <json>] [PROFILE <name>]
#                        [PROFILE_PATH <directory>...] [OPTIONS <argument>...]
#                        [OUTPUTS_VARIABLE <variable>])
#
# Lowers shaders whenever <target> is built. docs/install.md describes the arguments.
function(spvlower_lower_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg
    "" "OUTPUT_DIR;TARGET_FILE;PROFILE;OUTPUTS_VARIABLE" "SHADERS;LOWER;TARGETS;PROFILE_PATH;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "spvlower_lower_shaders: unknown or empty arguments: "
                        "${arg_UNPARSED_ARGUMENTS} ${arg_KEYWORDS_MISSING_VALUES}")
  endif()

  if(SPVLOWER_EXECUTABLE)
    set(program "${SPVLOWER_EXECUTABLE}")
  elseif(TARGET spvlower::spirv-lower AND NOT CMAKE_CROSSCOMPILING)
    set(program spvlower::spirv-lower)
  else()
    message(FATAL_ERROR
      "spvlower_lower_shaders: set SPVLOWER_EXECUTABLE to a spirv-lower that runs on this machine")
  endif()

  set(shader_dir "${CMAKE_CURRENT_SOURCE_DIR}")
  if(NOT arg_SHADERS)
    get_target_property(shader_dir ${target} SOURCE_DIR)
    get_target_property(arg_SHADERS ${target} SOURCES)
    list(FILTER arg_SHADERS INCLUDE REGEX "\\.spv(asm)?$")
    if(NOT arg_SHADERS)
      message(FATAL_ERROR
        "spvlower_lower_shaders: ${target} has no .spv or .spvasm sources; list them in SHADERS")
    endif()
  endif()
  if(NOT arg_OUTPUT_DIR)
    set(arg_OUTPUT_DIR lowered)
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIR BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)

  set(options ${arg_OPTIONS})
  foreach(name IN LISTS arg_LOWER)
    list(APPEND options "--lower=${name}")
  endforeach()
  set(extension .spv)
  foreach(name IN LISTS arg_TARGETS)
    list(APPEND options "--target=${name}")
    string(TOLOWER "${name}" name)
    if(name MATCHES "^webgpu")
      set(extension .wgsl)
    endif()
  endforeach()
  set(profile_files "")
  foreach(directory IN LISTS arg_PROFILE_PATH)
    cmake_path(ABSOLUTE_PATH directory)
    list(APPEND options "--profile-path=${directory}")
    file(GLOB files CONFIGURE_DEPENDS "${directory}/*.json")
    list(APPEND profile_files ${files})
  endforeach()
  if(arg_TARGET_FILE)
    cmake_path(ABSOLUTE_PATH arg_TARGET_FILE)
    list(APPEND options "--target=${arg_TARGET_FILE}")
  endif()
  if(arg_PROFILE)
    list(APPEND options "--profile=${arg_PROFILE}")
  endif()

  set(outputs "")
  foreach(shader IN LISTS arg_SHADERS)
    # As in add_executable, a relative name that is not in the source directory is a generated file.
    if(EXISTS "${shader_dir}/${shader}")
      cmake_path(ABSOLUTE_PATH shader BASE_DIRECTORY "${shader_dir}")
    else()
      cmake_path(ABSOLUTE_PATH shader BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    endif()
    cmake_path(GET shader FILENAME name)
    string(REGEX REPLACE "\\.spv(asm)?$" "${extension}" name "${name}")
    cmake_path(APPEND arg_OUTPUT_DIR "${name}" OUTPUT_VARIABLE output)
    get_property(existing_outputs GLOBAL PROPERTY SPVLOWER_LOWERED_SHADERS)
    if(output IN_LIST existing_outputs OR output STREQUAL shader)
      message(FATAL_ERROR "spvlower_lower_shaders: ${output} would be overwritten by lowering "
                          "${shader}; give it another OUTPUT_DIR")
    endif()
    set_property(GLOBAL APPEND PROPERTY SPVLOWER_LOWERED_SHADERS "${output}")
    add_custom_command(OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${arg_OUTPUT_DIR}"
      COMMAND "${program}" "${shader}" -o "${output}" ${options}
      DEPENDS "${program}" "${shader}" ${arg_TARGET_FILE} ${profile_files}
      COMMENT "Lowering ${name}"
      VERBATIM)
    list(APPEND outputs "${output}")
  endforeach()

  # A target of their own lets this be called from any directory, and once for each device.
  set(index 1)
  while(TARGET ${target}_lowered_shaders_${index})
    math(EXPR index "${index} + 1")
  endwhile()
  add_custom_target(${target}_lowered_shaders_${index} DEPENDS ${outputs})
  add_dependencies(${target} ${target}_lowered_shaders_${index})
  if(arg_OUTPUTS_VARIABLE)
    set(${arg_OUTPUTS_VARIABLE} "${outputs}" PARENT_SCOPE)
  endif()
endfunction()
