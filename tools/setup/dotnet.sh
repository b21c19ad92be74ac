# shellcheck shell=sh
# The package holds the Windows library too.
need gcc-mingw-w64-x86-64-posix has x86_64-w64-mingw32-gcc
has dotnet >/dev/null || from_conda dotnet-sdk=8 ../lib/dotnet/dotnet
