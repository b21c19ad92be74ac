#!/bin/sh
# Fails if a file of src includes, or calls, one in a later folder. One order for all of them rules out cycles.
# It takes the folder that holds the objects, under the paths of their sources.
set -eu
objects=$1
order="src src/base
src/geometry/math src/geometry/bvh src/geometry/shapes src/geometry/sweep src/geometry/import
src/sim/store src/sim/space src/sim/query src/sim/motion src/sim/rules src/sim/step src/sim/save src/sim
src/script/sandbox src/script/runtime src/script/defs src/script/world src/script/state src/script/bind src/script
src/api src/cli"

{
    find src -name '*.[ch]' -exec awk -F '"' '/^#include "/ { print "includes", FILENAME, "src/" $2 }' {} +
    find src -name '*.c' | while read -r source; do
        [ ! -f "$objects/${source%.c}.o" ] || nm -P -g "$objects/${source%.c}.o" |
            awk -v source="$source" '{ print $2 == "U" ? "uses" : "defines", source, $1 }'
    done
} | ORDER=$order awk '
    function folder(path) { sub(/\/[^\/]*$/, "", path); return path }
    function refuse(message) { if (!said[message]++) print message; failed = 1 }
    function rank_of(path) {
        if (!(folder(path) in rank)) refuse(folder(path) " has no place in tools/check_layers.sh")
        return rank[folder(path)]
    }
    function check(from, verb, to) {
        if (rank_of(to) > rank_of(from)) refuse(from " " verb " " to ", which is in a later layer")
        if (folder(from) == "src/cli" && folder(to) !~ /^src(\/api|\/cli)?$/ && to !~ /^src\/base\/(compiler|system)[._]/)
            refuse(from " " verb " " to ", but the command may use only salvo.h, compiler.h and system.h")
    }
    BEGIN { for (n = split(ENVIRON["ORDER"], folders); n > 0; n--) rank[folders[n]] = n }
    $1 == "includes" { check($2, "includes", $3) }
    $1 == "defines" { home[$3] = $2; definitions++ }
    $1 == "uses" { uses[$2 " " $3] = 1 }
    END {
        if (!definitions) refuse("there are no objects to read the calls from")
        for (use in uses) {
            split(use, part)
            if (part[2] in home) check(part[1], "uses " part[2] " of", home[part[2]])
        }
        exit failed
    }'
