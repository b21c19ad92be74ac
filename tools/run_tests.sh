#!/bin/sh
# Runs the Check programs and busted specs named, and ends with one line of totals.
set -u

build=$(cd "${BUILD:-build}" && pwd) || exit
scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

export SALVO="$build/salvo"
export LUA_CPATH_5_4="$build/?.so;${LUA_CPATH_5_4:-${LUA_CPATH:-;}}"
export UBSAN_OPTIONS="${UBSAN_OPTIONS:-print_stacktrace=1}"

passed=0 failed=0 skipped=0 failing=

# Prints "passed failed skipped" from the closing line of a Check program or of busted.
counts_in() {
    awk '/ [0-9]+ passed, [0-9]+ failed, [0-9]+ skipped$/ { counts = $(NF-5) " " $(NF-3) " " $(NF-1) }
         /^[0-9]+ success(es)? \/ [0-9]+ failures? \// { counts = $1 " " ($4 + $7) " " $10 }
         END { print counts ? counts : "0 1 0" }' "$1"
}

run() {
    name=$1
    shift
    { "$@" 2>&1; echo $? > "$scratch/status"; } | tee "$scratch/output"
    counts_in "$scratch/output" > "$scratch/counts"
    read -r new_passed new_failed new_skipped < "$scratch/counts"
    # A crash or a leak report can follow a clean count.
    if [ "$(cat "$scratch/status")" -ne 0 ] && [ "$new_failed" -eq 0 ]; then new_failed=1; fi
    if [ "$new_failed" -ne 0 ]; then failing="$failing $name"; fi
    passed=$((passed + new_passed)) failed=$((failed + new_failed)) skipped=$((skipped + new_skipped))
}

for test in "$@"; do
    case $test in
    *.lua) printf '%s: ' "$test" && run "$test" "$build/tests/busted" --output=plainTerminal "$test" ;;
    *) run "$test" "$test" ;;
    esac
done

if [ -n "$failing" ]; then echo "Failing:$failing"; fi
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" -eq 0 ]
