cmake_minimum_required(VERSION 3.18)
project(game C)

find_package(salvo REQUIRED HINTS "${PROJECT_SOURCE_DIR}/..")
add_executable(game c_game.c)
target_link_libraries(game PRIVATE salvo::salvo)

# Windows looks for a DLL beside the program.
if(WIN32)
  add_custom_command(TARGET game POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:salvo::salvo>" "$<TARGET_FILE_DIR:game>")
endif()
