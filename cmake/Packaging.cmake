# `cpack` makes a tarball, and a .deb where dpkg is installed.

set(CPACK_PACKAGE_NAME spirv-lower)
set(CPACK_PACKAGE_VENDOR "The spirv-lower project")
set(CPACK_PACKAGE_CONTACT "The spirv-lower project" CACHE STRING "The .deb's Maintainer")
set(CPACK_PACKAGE_DESCRIPTION
  "A command, a library and a Vulkan layer that replace 64-bit integers, doubles
and 8- and 16-bit types in SPIR-V shaders by 32-bit code.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
string(TOLOWER spirv-lower-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}
  CPACK_PACKAGE_FILE_NAME)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)

set(CPACK_GENERATOR TGZ)
find_program(SPVLOWER_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(SPVLOWER_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS spirv-tools)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

include(CPack)
