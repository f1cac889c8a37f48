spvlower_add_test(golden_test SOURCES golden_test.cpp LIBRARIES spvlower::spvlower spvlower_test_tools)
target_compile_definitions(golden_test PRIVATE SPVLOWER_GOLDEN_CASES="${CMAKE_CURRENT_SOURCE_DIR}/cases")
