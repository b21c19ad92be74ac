#!/bin/bash
# Uses Salvo from other CMake projects. Usage: cmake.sh BUILD, a top-level build with the system's Lua.
# shellcheck source=tests/platforms/common.sh
. tests/platforms/common.sh
root=$PWD
export -n CFLAGS

quietly() { "$@" > "$scratch/log" 2>&1 || { cat "$scratch/log" && fail "Failed: $*"; }; }
# Fired level from 19.62 m at 10 m/s.
lands() { [ "$(cd "$root/tests/install" && "$@")" = "landed at 20.00" ] || fail "$1 did not land its shell"; }

quietly cmake --install "$1" --prefix "$scratch/first"
mv "$scratch/first" "$scratch/moved here"
quietly cmake -S tests/install -B "$scratch/finding" -G Ninja -DCMAKE_PREFIX_PATH="$scratch/moved here"
quietly cmake --build "$scratch/finding"
lands "$scratch/finding/shared_host"
lands "$scratch/finding/static_host"
lands env LUA_CPATH="$(echo "$scratch/moved here"/lib*/lua/5.4)/?.so" lua5.4 host.lua
echo "CMake: find_package and the module, from a moved prefix"

# A repository of the files as they are now, so that work which is not committed is tested too.
git=(git --git-dir="$scratch/salvo.git" --work-tree=. -c user.name=test -c user.email=test@localhost)
git init -q --bare "$scratch/salvo.git"
"${git[@]}" add CMakeLists.txt src lua tools
"${git[@]}" commit -q -m Salvo
quietly cmake -S tests/platforms/fetching -B "$scratch/a game" -G Ninja -DSALVO_URL="file://$scratch/salvo.git" \
    -DSALVO_TAG="$("${git[@]}" rev-parse HEAD)"
quietly cmake --build "$scratch/a game" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-1}"
quietly "$scratch/a game/game" tests/platforms/scene.lua tests/platforms/hashes.txt "$scratch/game.save"
echo "CMake: FetchContent from a git URL gives the golden hashes in a game with -ffast-math"
