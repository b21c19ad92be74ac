#!/bin/bash
# Unpacks each SDK in an empty folder, and follows its README. Usage: packages.sh FOLDER VERSION
# shellcheck source=tests/platforms/common.sh
. tests/platforms/common.sh
root=$PWD packages=$(cd "$1" && pwd) version=$2
export -n CFLAGS MAKEFLAGS

# unpack ARCHIVE: goes into its one folder.
unpack() {
    local place
    place=$(mktemp -d "$scratch/a place XXXX")
    cd "$place" && cmake -E tar xf "$1" && cd salvo-*
    grep -qz 'Lua.org, PUC-Rio.*Permission is hereby granted' licenses/lua.txt || fail "$1 lacks Lua's licence"
}

# blocks LANGUAGE: writes each of the README's blocks to a file of its own.
blocks() { awk -v start="\`\`\`$1" -v end=".$1" '/^```/ { inside = $0 == start; n += inside; next } inside { print > ("block" n end) }' README.md; }

# expect COUNT PATTERN: of the lines in `output`. The dummy is 20 m away, and falls to the fourth shot.
expect() { [ "$(grep -c "$2" output)" -eq "$1" ] || { cat output && fail "expected '$2' $1 times"; }; }

unpack "$packages/salvo-$version-linux-$(uname -m).tar.gz"
blocks sh
for block in block*.sh; do sh -e "$block"; done > output
expect 2 '^0.70 s: the dummy falls'
expect 1 '^Simulated '
! { readelf -d lib/libsalvo.so bin/salvo | grep NEEDED | grep -Ev 'lib(c|m|pthread)\.so|ld-linux'; } || fail "It needs more than libc"
! { { nm -D lib/libsalvo.so && nm -g lib/libsalvo.a; } | grep -E ' luaL?_'; } || fail "Lua is not private"
echo "The Linux SDK follows its README"

unpack "$packages/salvo-$version-windows-x86_64.zip"
blocks bat
# The one change: gcc is the cross compiler, so it runs out here, in the block's folder.
for block in block*.bat; do
    sed -n '/^cd /p; s/^gcc /x86_64-w64-mingw32-gcc /p' "$block" | sh -e
    sed -i '/^gcc /d' "$block"
    sh "$root/tools/wine.sh" cmd /c "$block" < /dev/null
done > output
cmake -S example -B built -G Ninja -DCMAKE_TOOLCHAIN_FILE="$root/tools/cmake/mingw.cmake" > /dev/null
cmake --build built > /dev/null
(cd example && sh "$root/tools/wine.sh" ../built/game.exe) >> output
expect 2 '^0.70 s: the dummy falls'
expect 1 '^Simulated '
echo "The Windows SDK follows its README"
