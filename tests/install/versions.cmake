# Which requests the installed version file accepts, if its version were 0.3.0. Run with -DPREFIX=... -P.
cmake_minimum_required(VERSION 3.19)

set(folder "${CMAKE_CURRENT_BINARY_DIR}/versions")
file(READ "${PREFIX}/lib/cmake/salvo/salvo-config-version.cmake" text)
string(REGEX REPLACE "set\\(PACKAGE_VERSION \"[0-9.]+\"\\)" "set(PACKAGE_VERSION 0.3.0)" text "${text}")
file(WRITE "${folder}/salvo-config-version.cmake" "${text}")
file(WRITE "${folder}/salvo-config.cmake" "")

function(expect wanted)
  unset(salvo_DIR CACHE)
  find_package(salvo ${ARGN} QUIET CONFIG PATHS "${folder}" NO_DEFAULT_PATH)
  if(NOT salvo_FOUND EQUAL wanted)
    message(SEND_ERROR "find_package(salvo ${ARGN}) gives ${salvo_FOUND} for 0.3.0")
  endif()
endfunction()

foreach(request "" 0.1 0.3 "0.3.0;EXACT" 0.1...0.3 0.1...<0.4 0.3...<0.4 0.3...0.3)
  expect(1 ${request})
endforeach()
foreach(request 0.3.1 1 "0.1;EXACT" 0.1...<0.3 0.1...0.2.9 0.1...<0.2 0.4...0.5)
  expect(0 ${request})
endforeach()
