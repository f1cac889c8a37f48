file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
spvlower_add_test(api_test SOURCES ${sources}
  LIBRARIES spvlower::shared spvlower_test_tools Threads::Threads)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_test(NAME api_exports COMMAND ${CMAKE_COMMAND}
    -DNM=${CMAKE_NM}
    -DLIBRARY=$<TARGET_FILE:spvlower::shared>
    -DHEADER=${PROJECT_SOURCE_DIR}/include/spvlower/spvlower.h
    -P ${CMAKE_CURRENT_SOURCE_DIR}/check_exports.cmake)
endif()

# The two programs in the library's manual, which also test the headers as C99 and C++20.
set(page ${PROJECT_SOURCE_DIR}/docs/library.md)
set(extract ${PROJECT_SOURCE_DIR}/tests/cli/code_blocks.py)
set(shader ${PROJECT_SOURCE_DIR}/tests/cli/shaders/seeded.comp)
add_test(NAME api_manual_shader COMMAND ${SPVLOWER_GLSLANG} -V ${shader} -o seeded.spv)
set_tests_properties(api_manual_shader PROPERTIES FIXTURES_SETUP seeded_shader)
foreach(language IN ITEMS c cpp)
  set(name api_manual_${language})
  add_custom_command(OUTPUT manual.${language}
    COMMAND Python3::Interpreter -B ${extract} ${page} ${language} manual.${language}
    DEPENDS ${extract} ${page}
    VERBATIM)
  add_executable(${name} manual.${language})
  target_link_libraries(${name} PRIVATE spvlower::spvlower)
  set_target_properties(${name} PROPERTIES C_STANDARD 99 CXX_STANDARD 20)
  spvlower_warnings(${name})
  add_test(NAME ${name} COMMAND ${name} seeded.spv)
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED seeded_shader)
endforeach()
