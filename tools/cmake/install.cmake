# The libraries, the header, the command and the module, and the files for find_package(salvo).

include(GNUInstallDirs)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/salvo")

foreach(target salvo_static salvo_shared)
  if(TARGET ${target})
    install(TARGETS ${target} EXPORT salvo INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  endif()
endforeach()
install(FILES src/salvo.h TYPE INCLUDE)
install(EXPORT salvo NAMESPACE salvo:: FILE salvo-config.cmake DESTINATION "${package_dir}")
configure_file(tools/packaging/salvo-config-version.cmake.in salvo-config-version.cmake @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/salvo-config-version.cmake" DESTINATION "${package_dir}")

if(TARGET salvo_command)
  install(TARGETS salvo_command)
endif()
if(TARGET salvo_module)
  install(TARGETS salvo_module DESTINATION "${CMAKE_INSTALL_LIBDIR}/lua/5.4")
endif()
install(DIRECTORY docs/ TYPE DOC)
install(DIRECTORY lua/types scripts DESTINATION "${CMAKE_INSTALL_DATADIR}/salvo")
