#!/bin/bash
# Packs a CMake build that has Lua inside, with an example and the licences.
# Usage: package_sdk.sh linux|windows VERSION BUILDS SOURCES OUTPUT
set -euo pipefail
system=$1 version=$2 builds=$3 sources=$4
output=$(mkdir -p "$5" && cd "$5" && pwd)
if [ "$system" = linux ]; then processor=$(uname -m); else processor=x86_64; fi
name=salvo-$version-$system-$processor
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
top=$scratch/$name

cmake --install "$builds/$system" --prefix "$top" --strip > /dev/null
mkdir "$top/example" "$top/licenses"
cp demo/embed/c_game.c demo/embed/arsenal.lua tools/packaging/sdk/CMakeLists.txt "$top/example"
cp "$sources/lua/LICENSE" "$top/licenses/lua.txt"
cp "$sources/cglm/LICENSE" "$top/licenses/cglm.txt"
glibc=$(getconf GNU_LIBC_VERSION)
sed "s/@VERSION@/$version/; s/@GLIBC@/$glibc/" "tools/packaging/sdk/README-$system.md" > "$top/README.md"

if [ "$system" = windows ]; then
    cp "$builds/windows/salvo.def" "$top/lib"
    cp /usr/share/doc/mingw-w64-common/copyright "$top/licenses/mingw-w64.txt"
    archive=$output/$name.zip format=(cf "$archive" --format=zip)
else
    archive=$output/$name.tar.gz format=(czf "$archive")
fi
(cd "$scratch" && cmake -E tar "${format[@]}" "$name")
echo "Wrote $archive"
