find_package(GTest REQUIRED)

add_subdirectory(support)

# Each directory is a suite. One without a CMakeLists.txt becomes a GoogleTest executable,
# DIRECTORY_test, that may use the compiler's internals and the driver harness.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM suites support)
foreach(suite IN LISTS suites)
  set(directory ${CMAKE_CURRENT_SOURCE_DIR}/${suite})
  if(EXISTS ${directory}/CMakeLists.txt)
    add_subdirectory(${suite})
  elseif(IS_DIRECTORY ${directory})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${directory}/*.cpp)
    if(sources)
      spvlower_add_test(${suite}_test SOURCES ${sources} LIBRARIES spvlower_core spvlower_test_harness)
      target_compile_definitions(${suite}_test PRIVATE SPVLOWER_SUITE_DIR="${directory}")
    endif()
  endif()
endforeach()
