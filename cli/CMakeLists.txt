find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/platform_[a-z]+\\.cpp$")
add_executable(spirv-lower ${sources} system/platform_$<IF:$<BOOL:${WIN32}>,windows,posix>.cpp)
add_executable(spvlower::spirv-lower ALIAS spirv-lower)
target_include_directories(spirv-lower PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(spirv-lower PRIVATE
  spvlower::spvlower CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
set_target_properties(spirv-lower PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
spvlower_warnings(spirv-lower)
if(NOT MSVC)
  # This code runs once, so its cost is the pages that it touches.
  target_compile_options(spirv-lower PRIVATE $<$<CONFIG:Release>:-Os>)
endif()

# Loading the shared C++ runtime takes longer than lowering a typical shader.
option(SPVLOWER_STATIC_CLI "Link the command statically where the toolchain can" ON)
if(SPVLOWER_STATIC_CLI AND SPVLOWER_HAVE_STATIC_PIE)
  target_compile_options(spirv-lower PRIVATE -fPIE)
  target_link_options(spirv-lower PRIVATE
    -static-pie LINKER:--gc-sections ${SPVLOWER_STATIC_THREAD_OPTIONS})
else()
  spvlower_link_static_runtime(spirv-lower)
endif()

# The command looks for SPIRV-Tools' programs beside itself first.
if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  foreach(tool IN ITEMS as dis val)
    string(TOUPPER SPVLOWER_SPIRV_${tool} variable)
    spvlower_find_khronos_tool(${variable} spirv-${tool})
    if(${variable})
      file(CREATE_LINK ${${variable}} ${PROJECT_BINARY_DIR}/spirv-${tool} SYMBOLIC)
    endif()
  endforeach()
endif()
