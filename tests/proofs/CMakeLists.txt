find_path(SPVLOWER_Z3_INCLUDE_DIR z3++.h PATH_SUFFIXES z3 REQUIRED)
find_library(SPVLOWER_Z3_LIBRARY z3 REQUIRED)

set(false_rules ${CMAKE_CURRENT_BINARY_DIR}/false_rules.inc)
spvlower_compile_rules(${CMAKE_CURRENT_SOURCE_DIR}/false.rules ${false_rules})

spvlower_add_test(proofs_test
  SOURCES
    algebra_test.cpp
    emulation_prover.cpp
    emulation_test.cpp
    evaluate_test.cpp
    false_rules_test.cpp
    float_semantics.cpp
    known_bits_test.cpp
    matcher_test.cpp
    prover.cpp
    rule_compiler_test.cpp
    rule_prover.cpp
    semantics.cpp
    shapes.cpp
    translation.cpp
    ${false_rules}
  LIBRARIES spvlower_core spvlower_test_tools ${SPVLOWER_Z3_LIBRARY}
  SHARDS 2)
target_include_directories(proofs_test SYSTEM PRIVATE
  ${SPVLOWER_Z3_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(proofs_test PRIVATE
  SPVLOWER_PYTHON="${Python3_EXECUTABLE}"
  SPVLOWER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
