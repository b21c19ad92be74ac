#!/bin/bash
# Builds the command with other compilers, options and processors, and compares each one's hashes with hashes.txt.
set -euo pipefail
cd "$(dirname "$0")/../.."
build=$1

compare() {
    local name=$1
    shift
    "$@" | grep ' hash ' | diff tests/determinism/hashes.txt - || { echo "$name differs" >&2 && exit 1; }
    echo "$name: the same hashes"
}

compare_both_paths() {
    compare "$1" "$2" run tests/determinism/scenes.lua
    compare "$1, portable, three threads" "$2" run tests/determinism/scenes.lua --portable --threads 3
}

compare_both_paths "This build" "$build/salvo"
for setting in "gcc -O0" "clang -O0" "clang -O2"; do
    read -r compiler level <<< "$setting"
    "$MAKE" -s BUILD="$build/$compiler$level" CC="$compiler" CFLAGS="$level" LTO=0 "$build/$compiler$level/salvo" > /dev/null
    compare_both_paths "$setting" "$build/$compiler$level/salvo"
done

lua="$build/aarch64/lua"
bash tools/fetch_lua.sh arm64 "$lua"
"$MAKE" -s BUILD="$build/aarch64" CC=aarch64-linux-gnu-gcc CFLAGS=-O2 LTO=0 MODELS=0 BULLETML=0 \
    LUA_CFLAGS="-isystem $lua/usr/include/lua5.4 -isystem $lua/usr/include/aarch64-linux-gnu" \
    LUA_LIBS="$lua/usr/lib/aarch64-linux-gnu/liblua5.4.a" "$build/aarch64/salvo" > /dev/null
compare "aarch64" qemu-aarch64 -L /usr/aarch64-linux-gnu "$build/aarch64/salvo" run tests/determinism/scenes.lua

# Saves made by this build go on to the same state on aarch64.
"$build/salvo" run tests/determinism/saves.lua > "$build/saves.txt"
mapfile -t words < <(sed -n 's/^save //p' "$build/saves.txt")
qemu-aarch64 -L /usr/aarch64-linux-gnu "$build/aarch64/salvo" run tests/determinism/saves.lua -- "${words[@]}" |
    grep ': hash ' | diff <(grep ': hash ' "$build/saves.txt") - || { echo "Saves differ on aarch64" >&2 && exit 1; }
echo "aarch64, from $(grep -c ': hash ' "$build/saves.txt") saves made here: the same hashes"
