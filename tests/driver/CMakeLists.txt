file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(spvlower_test_harness STATIC ${harness_sources})
target_link_libraries(spvlower_test_harness PUBLIC spvlower::spvlower spvlower_test_vulkan)
target_include_directories(spvlower_test_harness SYSTEM PUBLIC ${SPVLOWER_GRAMMAR_DIR})
target_compile_definitions(spvlower_test_harness PUBLIC
  SPV_ENABLE_UTILITY_CODE
  SPVLOWER_CASES_DIR="${CMAKE_CURRENT_SOURCE_DIR}/cases")
spvlower_warnings(spvlower_test_harness)

add_executable(check_case check_case_main.cpp)
target_link_libraries(check_case PRIVATE spvlower_test_harness)
spvlower_warnings(check_case)

file(GLOB case_sources CONFIGURE_DEPENDS *_test.cpp)
spvlower_add_test(cases_test SOURCES ${case_sources} LIBRARIES spvlower_test_harness SHARDS 2)

file(GLOB oracle_sources CONFIGURE_DEPENDS oracles/*.cpp)
spvlower_add_test(oracles_test SOURCES ${oracle_sources} LIBRARIES spvlower_test_harness)
