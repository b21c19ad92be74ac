#!/bin/bash
# Builds the static library as distributions do. It must show only public names, and work in a host that uses
# one of its private names for something else. `make check-symbols` runs this.
# shellcheck disable=SC2086 # Flags are several words.
set -euo pipefail
cd "$(dirname "$0")/../.."
mkdir -p "$1/symbols"
build=$(cd "$1/symbols" && pwd)
runner=

fail() {
    echo "check-symbols: $*" >&2
    exit 1
}

# check NAME COMPILER FLAGS [MAKE-SETTING...]
check() {
    local name=$1 compiler=$2 flags="-O0 $3" folder=$build/$1 strays
    "$MAKE" -s BUILD="$folder" CC="$compiler" CFLAGS="$flags" LTO=0 SANITIZE= "${@:4}" "$folder/libsalvo.a" > /dev/null
    strays=$(nm --defined-only --extern-only --format=just-symbols "$folder/libsalvo.a" |
        awk '!/^(salvo_|luaopen_salvo$)|^$|:$/ && ++count <= 5')
    [ -z "$strays" ] || fail "$name: libsalvo.a shows private names, such as: $strays"
    "$compiler" $flags -Isrc tests/install/host.c "$folder/libsalvo.a" $LUA_FLAGS -lm -pthread -o "$folder/host"
    [ "$(cd tests/install && $runner "$folder/host")" = "landed at 20.00" ] || fail "$name: the host does not work"
    echo "  ok: $name"
}

check fat-lto gcc "-flto=auto -ffat-lto-objects"
check slim-lto gcc -flto=auto
check fat-lto-installed gcc "-flto=auto -ffat-lto-objects" LTO=1
check clang-lto clang -flto

lua=$build/i386-lua
bash tools/fetch_lua.sh i386 "$lua"
LUA_FLAGS=$lua/usr/lib/i386-linux-gnu/liblua5.4.a
runner="qemu-i386 -L /usr/i686-linux-gnu"
check i686 i686-linux-gnu-gcc "-msse2 -mfpmath=sse" LUA_LIBS="$LUA_FLAGS" \
    LUA_CFLAGS="-isystem $lua/usr/include/lua5.4 -isystem $lua/usr/include/i386-linux-gnu"
