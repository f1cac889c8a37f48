file(GLOB generator_sources CONFIGURE_DEPENDS generator/*.cpp)
add_library(spvlower_test_generator STATIC ${generator_sources})
target_link_libraries(spvlower_test_generator PUBLIC spvlower_test_harness)
spvlower_warnings(spvlower_test_generator)

add_executable(shader_fuzzer shader_fuzzer.cpp)
target_link_libraries(shader_fuzzer PRIVATE spvlower_test_generator)
spvlower_warnings(shader_fuzzer)
add_test(NAME shader_fuzzer COMMAND shader_fuzzer 1 10)

add_library(spvlower_test_mutation STATIC any_input.cpp mutator.cpp)
target_link_libraries(spvlower_test_mutation PUBLIC spvlower_test_harness)
spvlower_warnings(spvlower_test_mutation)

file(GLOB test_sources CONFIGURE_DEPENDS *_test.cpp)
spvlower_add_test(malformed_test SOURCES ${test_sources} LIBRARIES spvlower_test_mutation)

# libFuzzer comes with Clang, and needs the library built with its instrumentation.
if(SPVLOWER_SANITIZE MATCHES fuzzer-no-link)
  # Coverage of the mutator would only slow it.
  target_compile_options(spvlower_test_mutation PRIVATE -fno-sanitize=fuzzer-no-link)

  add_executable(api_fuzzer api_fuzzer.cpp)
  target_link_libraries(api_fuzzer PRIVATE spvlower_test_mutation)
  target_link_options(api_fuzzer PRIVATE -fsanitize=fuzzer)
  spvlower_warnings(api_fuzzer)

  add_executable(write_seeds write_seeds.cpp)
  target_link_libraries(write_seeds PRIVATE spvlower_test_harness)
  spvlower_warnings(write_seeds)

  add_test(NAME api_fuzzer_seeds COMMAND write_seeds seeds)
  add_test(NAME api_fuzzer COMMAND api_fuzzer -seed=1 -runs=500 -timeout=60 -malloc_limit_mb=1024 seeds)
  set_tests_properties(api_fuzzer_seeds PROPERTIES FIXTURES_SETUP seeds)
  set_tests_properties(api_fuzzer PROPERTIES FIXTURES_REQUIRED seeds)
endif()
