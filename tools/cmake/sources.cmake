# The settings of tools/mk/sources.mk, as lists of the same names, and what turns them into files.

set(settings_file "${PROJECT_SOURCE_DIR}/tools/mk/sources.mk")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${settings_file}" src/salvo.h)
file(STRINGS "${settings_file}" settings REGEX "^[A-Z0-9_]+ := ")
foreach(setting IN LISTS settings)
  string(REGEX MATCH "^([A-Z0-9_]+) := (.*)" setting "${setting}")
  string(REPLACE " " ";" ${CMAKE_MATCH_1} "${CMAKE_MATCH_2}")
endforeach()

# salvo_files_under(RESULT PATTERN FOLDER...), at any depth.
function(salvo_files_under result pattern)
  list(TRANSFORM ARGN APPEND "/${pattern}")
  file(GLOB_RECURSE found RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS ${ARGN})
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# salvo_embed(TARGET NAME HEADER FILE...) compiles the files into the target as the array NAME_files.
function(salvo_embed target name header)
  set(output "${PROJECT_BINARY_DIR}/${name}_files.c")
  set(script "${PROJECT_SOURCE_DIR}/tools/cmake/embed.cmake")
  file(GENERATE OUTPUT "${output}.list" CONTENT "${ARGN}")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -DNAME=${name} -DHEADER=${header} "-DOUTPUT=${output}" -P "${script}"
    DEPENDS ${ARGN} "${script}" "${output}.list"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
