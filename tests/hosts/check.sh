#!/bin/bash
# Runs the example hosts. What they should print follows from the speeds, masses and damage in arsenal.lua.
set -euo pipefail
build=$(cd "$1" && pwd)
cd "$(dirname "$0")/../../demo/embed"

# expect NAME PATTERN COMMAND...: the whole output must match the extended regular expression.
expect() {
    local name=$1 pattern=$2 output
    shift 2
    output=$("$@" | paste -s -d ' ')
    [[ $output =~ ^$pattern$ ]] || { printf '%s printed:\n%s\n' "$name" "$output" >&2 && exit 1; }
    echo "$name: $output"
}

# 20 m at 200 m/s, five shots a second.
expect "C" "0.10 s: 25 damage 0.30 s: 25 damage 0.50 s: 25 damage 0.70 s: 25 damage 0.70 s: the dummy falls" \
    "$build/hosts/c_game"
# 40 and 100 N s on 20 kg, and a ball of radius 0.2.
expect "Bullet" \
    "The slug pushes the crate to 2 m/s. The missile pushes the barrel to 5 m/s. The ball lies at a height of 0.2 m." \
    "$build/hosts/bullet_game"
expect "Lua" "Lua: C counts 1 in flight. Lua: hit at 0.20 s. C: number 7 dies." "$build/hosts/lua_game"
expect "Server" "4 threads played 8 matches each, with [1-9][0-9]+ deaths. They agree." "$build/hosts/server"

export SALVO_LIBRARY="$build/libsalvo.so"
expect "LÖVE" "[1-9][0-9]* drones down in 240 ticks." \
    timeout 120 xvfb-run -a love love --frames 240 --screenshot "$build/hosts/love.png"
expect "LuaJIT" "The wrapper works." luajit ../../tests/hosts/wrapper.lua
for subject in compiled_calls cdata_values callback_slots many_and_exact; do
    expect "LuaJIT, $subject" "It holds." luajit "../../tests/hosts/$subject.lua"
done
expect "LuaJIT without the wrapper" "another Lua in this process .*" luajit ../../tests/hosts/wrong_lua.lua
