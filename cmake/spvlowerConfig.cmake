include("${CMAKE_CURRENT_LIST_DIR}/spvlowerTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LowerShaders.cmake")
