file(GLOB sources CONFIGURE_DEPENDS *.cpp)
spvlower_add_test(unit_test SOURCES ${sources} LIBRARIES spvlower_core)
