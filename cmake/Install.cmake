# `cmake --install`, with a CMake package and a pkg-config file. The layer installs itself.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/spvlower)

install(TARGETS spvlower spvlower_shared EXPORT spvlowerTargets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(SPVLOWER_BUILD_CLI)
  install(TARGETS spirv-lower EXPORT spvlowerTargets)
endif()
install(DIRECTORY include/spvlower TYPE INCLUDE)
set(CMAKE_INSTALL_DOCDIR ${CMAKE_INSTALL_DATAROOTDIR}/doc/spirv-lower)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

install(EXPORT spvlowerTargets NAMESPACE spvlower:: DESTINATION ${package_dir})
write_basic_package_version_file(spvlowerConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES
  cmake/LowerShaders.cmake
  cmake/spvlowerConfig.cmake
  ${PROJECT_BINARY_DIR}/spvlowerConfigVersion.cmake
  DESTINATION ${package_dir})

# Paths are relative to the file, so that a tarball can be unpacked anywhere.
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH prefix_to_lib ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM SPVLOWER_CXX_RUNTIME_LIBRARIES PREPEND -l REGEX "^[^-/]" OUTPUT_VARIABLE runtime_flags)
list(APPEND runtime_flags ${CMAKE_THREAD_LIBS_INIT} ${SPVLOWER_STATIC_THREAD_OPTIONS})
list(JOIN runtime_flags " " runtime_flags)
configure_file(cmake/spvlower.pc.in spvlower.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/spvlower.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
