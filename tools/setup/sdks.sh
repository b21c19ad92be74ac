# shellcheck shell=sh
need gcc-mingw-w64-x86-64-posix has x86_64-w64-mingw32-gcc
