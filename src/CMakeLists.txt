set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(tools ${PROJECT_SOURCE_DIR}/tools)

add_custom_command(
  OUTPUT ${generated}/spirv/enums.hpp ${generated}/spirv/tables.inc
  COMMAND Python3::Interpreter -B ${tools}/generate_grammar.py ${SPVLOWER_GRAMMAR_DIR} ${generated}/spirv
  DEPENDS ${tools}/generate_grammar.py ir/ops.def ${SPVLOWER_GRAMMAR_DIR}/spirv.core.grammar.json
  COMMENT "Generating the SPIR-V tables"
  VERBATIM)

add_custom_command(
  OUTPUT ${generated}/target/registry.inc
  COMMAND Python3::Interpreter -B ${tools}/generate_vulkan_registry.py
          ${SPVLOWER_VULKAN_REGISTRY} ${SPVLOWER_GRAMMAR_DIR} ${generated}/target/registry.inc
  DEPENDS ${tools}/generate_vulkan_registry.py ${SPVLOWER_VULKAN_REGISTRY}
          ${SPVLOWER_GRAMMAR_DIR}/spirv.core.grammar.json
  COMMENT "Generating the Vulkan registry tables"
  VERBATIM)

# Compiles a rule file into the tables that rewrite/rule_table.hpp describes.
function(spvlower_compile_rules rules output)
  set(tools ${PROJECT_SOURCE_DIR}/tools)
  set(src ${PROJECT_SOURCE_DIR}/src)
  file(GLOB compiler ${tools}/rules/*.py)
  add_custom_command(
    OUTPUT ${output}
    COMMAND Python3::Interpreter -B ${tools}/generate_rules.py ${rules} ${src} ${output}
    DEPENDS ${rules} ${tools}/generate_rules.py ${compiler} ${src}/ir/ops.def ${src}/target/lowerings.def
    COMMENT "Compiling ${rules}"
    VERBATIM)
endfunction()

spvlower_compile_rules(${CMAKE_CURRENT_SOURCE_DIR}/rewrite/algebra.rules ${generated}/rewrite/algebra_rules.inc)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources driver/c_api.cpp)
add_library(spvlower_objects OBJECT
  ${sources}
  ${generated}/rewrite/algebra_rules.inc
  ${generated}/spirv/enums.hpp
  ${generated}/target/registry.inc)
find_package(nlohmann_json 3.11 REQUIRED)
target_link_libraries(spvlower_objects PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(spvlower_objects PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_include_directories(spvlower_objects SYSTEM PUBLIC ${generated})
set_target_properties(spvlower_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
spvlower_warnings(spvlower_objects)

# Most runs compile one small shader with cold caches, where compact code is faster.
if(NOT MSVC)
  target_compile_options(spvlower_objects PRIVATE $<$<CONFIG:Release>:-O2>)
endif()

# One unity source for each directory, so that they compile in parallel.
set_target_properties(spvlower_objects PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  string(REGEX MATCH "^(passes/)?[a-z_]+" directory ${source})
  string(MAKE_C_IDENTIFIER ${directory} group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()

# The JSON library is slow to compile, and this file does not depend on the IR.
set_source_files_properties(target/profile.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

spvlower_optimize_objects(spvlower_objects objects)

# The compiler's internals, for tests and benchmarks.
add_library(spvlower_core STATIC EXCLUDE_FROM_ALL ${objects})
target_link_libraries(spvlower_core INTERFACE $<COMPILE_ONLY:spvlower_objects> Threads::Threads)
set_target_properties(spvlower_core PROPERTIES LINKER_LANGUAGE CXX)
add_dependencies(spvlower_core spvlower_objects_ready)

# Both libraries contain the same objects. The C API is compiled for each, as only one exports it.
function(spvlower_add_library target kind)
  add_library(${target} ${kind} driver/c_api.cpp ${objects})
  target_link_libraries(${target} PRIVATE $<BUILD_LOCAL_INTERFACE:$<COMPILE_ONLY:spvlower_objects>>)
  # Flags instead of Threads::Threads, so that the installed package has no dependency to find.
  target_link_libraries(${target} PRIVATE ${CMAKE_THREAD_LIBS_INIT})
  add_dependencies(${target} spvlower_objects_ready)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_compile_definitions(${target} PRIVATE SPVLOWER_VERSION="${PROJECT_VERSION}")
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  spvlower_warnings(${target})
endfunction()

spvlower_add_library(spvlower STATIC)
add_library(spvlower::spvlower ALIAS spvlower)
# A project that enables only C links with the C compiler, which does not add the C++ runtime.
foreach(library IN LISTS SPVLOWER_CXX_RUNTIME_LIBRARIES)
  target_link_libraries(spvlower INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
endforeach()

spvlower_add_library(spvlower_shared SHARED)
add_library(spvlower::shared ALIAS spvlower_shared)
target_compile_definitions(spvlower_shared PRIVATE SPVLOWER_BUILDING_SHARED)
set_target_properties(spvlower_shared PROPERTIES
  EXPORT_NAME shared
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
spvlower_link_static_runtime(spvlower_shared)
if(NOT WIN32)
  set_target_properties(spvlower_shared PROPERTIES OUTPUT_NAME spvlower)
endif()
if(NOT WIN32 AND NOT APPLE)
  # The standard library's templates are visible regardless of the visibility preset.
  target_link_options(spvlower_shared PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/driver/exports.map)
endif()
