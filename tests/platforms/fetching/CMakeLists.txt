# A game that fetches Salvo from SALVO_URL, and whose own flags would spoil Salvo's arithmetic.
cmake_minimum_required(VERSION 3.18)
project(game C)
string(APPEND CMAKE_C_FLAGS " -ffast-math")

include(FetchContent)
FetchContent_Declare(salvo GIT_REPOSITORY "${SALVO_URL}" GIT_TAG "${SALVO_TAG}")
FetchContent_MakeAvailable(salvo)

add_executable(game ../exchange.c own_flags.c)
target_link_libraries(game PRIVATE salvo::static)
target_compile_definitions(game PRIVATE WANTS_FAST_MATH)
