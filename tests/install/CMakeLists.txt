cmake_minimum_required(VERSION 3.10)
project(host C)

find_package(salvo 0.1 REQUIRED)

add_executable(shared_host host.c)
target_link_libraries(shared_host PRIVATE salvo::salvo)

add_executable(static_host host.c)
target_link_libraries(static_host PRIVATE salvo::static)
