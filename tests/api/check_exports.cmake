# The shared library exports the functions that the header declares, and nothing else.
file(READ ${HEADER} header)
string(REGEX MATCHALL "\nSPVLOWER_API [^(]+" declared "${header}")
list(TRANSFORM declared REPLACE ".* " "")
list(SORT declared)

execute_process(COMMAND ${NM} --dynamic --defined-only ${LIBRARY}
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" exported "${symbols}")
list(TRANSFORM exported REPLACE ".* " "")
list(SORT exported)

if(NOT declared OR NOT exported STREQUAL declared)
  message(FATAL_ERROR "Declared: ${declared}\nExported: ${exported}")
endif()
