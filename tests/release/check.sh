#!/bin/bash
# Holds today's build to each commit of releases.txt: its specs and scripts pass, and its hosts and its tests of
# salvo.h, compiled against its own header, run on today's shared library. `make check-release` runs this.
# Usage: check.sh BUILD [FILE...]. A FILE, such as flight_spec.lua, test_api.c or hosts, narrows the run.
# shellcheck disable=SC2086 # A compiler and its flags are several words.
set -euo pipefail
shopt -s nullglob

build=$(cd "$1" && pwd)
only=("${@:2}")
here=$(cd "$(dirname "$0")" && pwd)
repository=${here%/tests/release}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export LEFT_OUT="$scratch/left_out" MATCHED="$scratch/matched"
if [ -n "${SALVO_DATA:-}" ]; then SALVO_DATA=$(realpath "$SALVO_DATA"); fi

fail() {
    echo "check-release: $*" >&2
    exit 1
}

entries_of() { grep -Ev '^(#|$)' "$here/$1" || true; }

is_wanted() { [ ${#only[@]} -eq 0 ] || [[ " ${only[*]##*/} " == *" ${1##*/} "* ]]; }

# The lines of left_out.txt for a version, as "file | case".
left_out_of() {
    local file name
    entries_of left_out.txt | awk -F ' [|] ' -v version="$1" '$1 == version { print $2, $3 }' |
        while read -r file name; do
            if is_wanted "$file"; then echo "$file | $name"; fi
        done
}

check_left_out_form() {
    local versions malformed
    versions=$(entries_of releases.txt | awk '{ printf " %s ", $1 }')
    malformed=$(entries_of left_out.txt |
        awk -F ' [|] ' -v versions="$versions" 'NF != 4 || $4 !~ /[^ ]/ || !index(versions, " " $1 " ")')
    [ -z "$malformed" ] || fail "left_out.txt needs a released version, a file, a case and a reason in: $malformed"
}

check_exports() {
    local soname=$1 declared gone
    [[ $(readelf -d "$build/libsalvo.so") == *"soname: [$soname]"* ]] || fail "the library is no longer $soname"
    declared=$(tr '\n' ' ' < src/salvo.h | grep -Eo 'SALVO_API [^(;#]*\(' | grep -Eo 'salvo_\w+\($' | tr -d '(' | sort)
    gone=$(comm -23 - <(nm --dynamic --defined-only --format=just-symbols "$build/libsalvo.so" | sort) <<< "$declared")
    [ -z "$gone" ] || fail "libsalvo.so no longer exports: $gone"
    echo "All $(wc -l <<< "$declared") functions are still exported."
}

# link COMPILER ARGUMENT...
link() { $1 -Isrc $HOST_FLAGS "${@:2}" -L"$build" -Wl,-rpath,"$build" -lsalvo $HOST_LIBS; }

check_hosts() {
    local source landing
    mkdir -p built/hosts
    ln -s "$build/libsalvo.so" built/libsalvo.so
    for source in demo/embed/*.c tests/install/host.c; do
        link "$CC" "$source" -o "built/hosts/$(basename "$source" .c)"
    done
    link "$CXX" $BULLET_CFLAGS demo/embed/bullet_game.cpp $BULLET_LIBS -o built/hosts/bullet_game
    bash tests/hosts/check.sh built
    landing=$(cd tests/install && ../../built/hosts/host)
    [ "$landing" = "landed at 20.00" ] || fail "tests/install/host.c printed: $landing"
}

# Whether a suite needs no header of the library but salvo.h, and those that hold only inline arithmetic.
is_public_suite() {
    local headers
    headers=$($CC -Isrc $HOST_FLAGS $CHECK_CFLAGS -MM "$1" | grep -Eo '(^| )src/[^ ]+' | tr -d ' ') || return
    grep -qx src/salvo.h <<< "$headers" && ! grep -qvx -e src/salvo.h -e src/geometry/vector.h <<< "$headers"
}

check_tests() {
    local source tests=() unmatched
    mkdir -p built
    $CC $CHECK_CFLAGS -c "$here/leave_out.c" -o built/leave_out.o
    for source in tests/c/test_*.c; do
        if ! is_wanted "$source" || ! is_public_suite "$source"; then continue; fi
        tests+=("built/$(basename "$source" .c)")
        link "$CC" $CHECK_CFLAGS -D_tcase_add_test=add_unless_left_out "$source" tests/c/{main,host}.c \
            built/leave_out.o $CHECK_LIBS -o "${tests[-1]}"
    done
    for source in tests/lua/*_spec.lua; do
        if is_wanted "$source"; then tests+=("$source"); fi
    done
    [ ${#tests[@]} -gt 0 ] || is_wanted hosts || fail "no spec or public suite is called ${only[*]}"

    cp "$here/leave_out.lua" .
    mv .busted released.busted
    echo 'local tasks = dofile "released.busted"; tasks._all.helper = "leave_out.lua"; return tasks' > .busted
    : > "$MATCHED"
    local status=0
    BUILD=$build sh "$repository/tools/run_tests.sh" "${tests[@]}" || status=$?
    unmatched=$(grep -vxFf "$MATCHED" "$LEFT_OUT") || true
    [ -z "$unmatched" ] || fail "these lines of left_out.txt match no case:"$'\n'"$unmatched"
    echo "$(wc -l < "$LEFT_OUT") left out, as tests/release/left_out.txt lists."
    return "$status"
}

check_left_out_form
while read -r -u 3 version commit soname; do
    # Without the first test, an archive unpacked inside another clone would ask that one.
    if [ ! -e "$repository/.git" ]; then
        echo "check-release: skipped $version, because releases come from git and this is not a clone"
        continue
    elif ! git -C "$repository" rev-parse --quiet --verify "$commit^{commit}" > "$scratch/commit"; then
        git -C "$repository" rev-parse --git-dir > /dev/null # A broken or missing git is no reason to skip.
        echo "check-release: skipped $version, because this clone lacks the commit $commit"
        continue
    fi
    echo "Release $version"
    mkdir "$scratch/$version"
    cd "$scratch/$version"
    git -C "$repository" archive "$commit" | tar -x
    # A spec looks here for the language server.
    if [ -d "$repository/.tools" ]; then ln -s "$repository/.tools" .tools; fi
    left_out_of "$version" > "$LEFT_OUT"
    check_exports "$soname"
    if is_wanted hosts; then check_hosts; fi
    check_tests
done 3< <(entries_of releases.txt)
