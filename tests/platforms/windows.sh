#!/bin/bash
# Runs the Windows build under Wine. Usage: windows.sh BUILD LUA_SOURCE [SPEC...]
# shellcheck source=tests/platforms/common.sh
. tests/platforms/common.sh
root=$PWD build=$(cd "$1" && pwd) lua=$2/src
shift 2
wine=(sh "$root/tools/wine.sh")
salvo=("${wine[@]}" "$build/salvo.exe")

compile() { x86_64-w64-mingw32-gcc -std=c11 -O1 -Wall -Wextra -Werror -Isrc -isystem "$lua" -o "$build/$1.exe" "${@:2}"; }
compile windows_host tests/platforms/windows_host.c -L"$build" -lsalvo
compile c_game demo/embed/c_game.c -L"$build" -lsalvo
compile server demo/embed/server.c "$build/libsalvo.dll.a" -static -pthread
compile lua_game demo/embed/lua_game.c -L"$build" -lsalvo_static
compile busted tests/busted.c -L"$build" -lsalvo_static

# Wine starts its services again unless one of its programs is running.
exec 8> >("${wine[@]}" cmd > /dev/null 2>&1)

imports=$(x86_64-w64-mingw32-objdump -p "$build"/salvo.{dll,exe} | sed -n 's/.*DLL Name: //p' | sort -u | xargs)
[ "$imports" = "KERNEL32.dll msvcrt.dll" ] || fail "Windows itself lacks one of $imports"
diff <(nm -g --defined-only "$build/../../libsalvo.a" | grep -o 'salvo_[a-z0-9_]*$' | sort) \
    <(x86_64-w64-mingw32-objdump -p "$build/salvo.dll" | sed -n 's/^\t\[ *[0-9]*\] \([a-z0-9_]*\)$/\1/p' | sort) ||
    fail "salvo.dll exports other names than Linux's library"

same_hashes "Windows" "${salvo[@]}" run
same_hashes "Windows, portable, three threads" "${salvo[@]}" run --portable --threads 3

(cd "$scratch" && "${wine[@]}" "$build/windows_host.exe")
echo "Windows: paths, reloading, the locale and the floating-point mode"

for host in c_game lua_game server; do
    (cd demo/embed && diff --strip-trailing-cr <("$build/../../hosts/$host") <("${wine[@]}" "$build/$host.exe")) ||
        fail "$host differs from Linux's"
done
echo "Windows: three example hosts print what they do on Linux"

(
    cd "$scratch"
    "${salvo[@]}" new 'prøve\弾' > /dev/null
    "${salvo[@]}" check 'prøve\弾' > /dev/null
    "${salvo[@]}" run 'prøve\弾\scenes\practice.lua' > /dev/null
    "${salvo[@]}" plot 'prøve\弾' shell --output 'prøve\é.svg' > /dev/null
    grep -q '<svg' prøve/é.svg
    "${salvo[@]}" doc GravityMovement | cmp - <("$build/../../salvo" doc GravityMovement)
    scene='require "salvo".scene "s" { setup = function() print "ready" end, onUpdate = function() %s end }'
    # shellcheck disable=SC2059 # The format is the scene.
    printf "$scene" '' > prøve/live.lua
    "${salvo[@]}" run --watch --seconds 2 'prøve\live.lua' | while read -r line; do
        # shellcheck disable=SC2059
        [ "$line" != ready ] || printf "$scene" 'print "edited"' > prøve/live.lua
        echo "$line"
    done > watched.txt
    grep -q '^edited$' watched.txt || fail "--watch missed an edit"
)
echo "Windows: the command's new, check, run, plot, doc and --watch"

export SALVO_ROOT="Z:${root//\//\\}" LUA_PATH_5_4='Z:/usr/share/lua/5.4/?.lua;Z:/usr/share/lua/5.4/?/init.lua'
passed=0 files=0 left_out=0 failing=
for spec in "$@"; do
    status=0
    "${wine[@]}" "$build/busted.exe" --output=plainTerminal "$spec" > "$scratch/output" 2>&1 || status=$?
    count=$(sed -n 's/^\([0-9]*\) success.*/\1/p' "$scratch/output")
    if [ "$status" -eq 77 ]; then
        left_out=$((left_out + 1))
    elif [ "$status" -eq 0 ] && [ -n "$count" ]; then
        passed=$((passed + count)) files=$((files + 1))
    else
        cat "$scratch/output" && failing="$failing $spec"
    fi
done
echo "Windows: $passed cases passed in $files spec files, and $left_out files need a shell"
[ -z "$failing" ] || fail "Failing:$failing"
