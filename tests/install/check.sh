#!/bin/bash
# Installs Salvo from a source archive and from a clone, deletes the source, and uses what was installed.
# Usage, from the top of a clone: check.sh ARCHIVE
set -euo pipefail

archive=$(realpath "$1")
repository=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset BUILD SANITIZE PREFIX DESTDIR MAKELEVEL LD_LIBRARY_PATH LUA_CPATH LUA_CPATH_5_4
MAKEFLAGS="-j$(nproc)"
export MAKEFLAGS

fail() {
    echo "check-install: $*" >&2
    exit 1
}

quietly() {
    "$@" > "$scratch/log" 2>&1 || { cat "$scratch/log" >&2 && fail "failed: $*"; }
}

flies() {
    quietly "${@:2}"
    grep -qx 'landed at 20.00' "$scratch/log" || fail "$1 printed: $(cat "$scratch/log")"
    echo "  ok: $1"
}

# exports_only PATTERN NM-ARGUMENT...
exports_only() {
    local names strays
    names=$(nm --defined-only --extern-only --format=just-symbols "${@:2}")
    grep -Eq "$1" <<< "$names" || fail "${*: -1} exports nothing of Salvo's"
    strays=$(grep -Ev "$1|^$|:$" <<< "$names") || true
    [ -z "$strays" ] || fail "${*: -1} also exports: $strays"
}

check_staging_and_uninstall() {
    local stage="$scratch/stage"
    quietly make install DESTDIR="$stage" PREFIX=/opt/salvo
    [ -x "$stage/opt/salvo/bin/salvo" ] || fail "DESTDIR was not used"
    if grep -rqF "$stage" "$stage"; then fail "an installed file names DESTDIR"; fi
    echo mine > "$stage/opt/salvo/share/doc/salvo/notes.txt"
    quietly make uninstall DESTDIR="$stage" PREFIX=/opt/salvo
    local left
    left=$(find "$stage" ! -type d -printf '%f\n')
    [ "$left" = notes.txt ] || fail "uninstall should leave only notes.txt, but left: $left"
    rm -r "$stage"
    echo "  ok: DESTDIR and uninstall"
}

check_files() {
    local prefix=$1
    exports_only '^salvo_' --dynamic "$prefix/lib/libsalvo.so"
    exports_only '^(salvo_|luaopen_salvo$)' "$prefix/lib/libsalvo.a"
    exports_only '^luaopen_salvo$' --dynamic "$prefix/lib/lua/5.4/salvo.so"
    if grep -q 'NEEDED.*lua' <<< "$(readelf -d "$prefix/lib/lua/5.4/salvo.so")"; then fail "the module links Lua"; fi
    [ -s "$prefix/share/man/man1/salvo.1" ] || fail "there is no man page"
    echo "  ok: exported names"
}

check_hosts() {
    local prefix=$1 rocks=$2 strict=(-Wall -Wextra -pedantic -Werror) flags
    flies "the command" "$prefix/bin/salvo" run shell.lua

    # Without -r, read undoes the backslashes that pkg-config puts before spaces.
    # shellcheck disable=SC2162
    read -a flags <<< "$(PKG_CONFIG_PATH="$prefix/lib/pkgconfig" pkg-config --cflags --libs salvo)"
    quietly cc -std=c99 "${strict[@]}" host.c "${flags[@]}" -o c_host
    flies "a C99 host built with pkg-config" env LD_LIBRARY_PATH="$prefix/lib" ./c_host
    quietly c++ -std=c++11 "${strict[@]}" -x c++ host.c "${flags[@]}" -o cpp_host
    flies "a C++ host built with pkg-config" env LD_LIBRARY_PATH="$prefix/lib" ./cpp_host

    quietly cmake -DPREFIX="$prefix" -P versions.cmake
    echo "  ok: the versions that find_package accepts"
    quietly cmake -S . -B cmake -DCMAKE_PREFIX_PATH="$prefix"
    quietly cmake --build cmake
    flies "a CMake host of salvo::salvo" cmake/shared_host
    flies "a CMake host of salvo::static" cmake/static_host

    flies "lua5.4 with the module" env LUA_CPATH="$prefix/lib/lua/5.4/?.so" lua5.4 host.lua
    flies "lua5.4 with the rock" env LUA_CPATH="$rocks/lib/lua/5.4/?.so" lua5.4 host.lua
}

# check_source FOLDER PREFIX
check_source() {
    local source=$1 prefix=$2 rocks="$scratch/rocks" hosts="$scratch/hosts"
    cd "$source"
    quietly make install PREFIX="$prefix"
    check_staging_and_uninstall
    quietly luarocks --lua-version 5.4 --tree "$rocks" make tools/packaging/salvo-dev-1.rockspec CFLAGS=-O0
    cp -r tests/install "$hosts"
    cd "$hosts"
    rm -rf "$source"
    check_files "$prefix"
    check_hosts "$prefix" "$rocks"
    cd "$scratch"
    rm -r "$rocks" "$hosts"
}

echo "From the archive"
mkdir "$scratch/unpacked"
tar -xzf "$archive" -C "$scratch/unpacked" --strip-components=1
check_source "$scratch/unpacked" "$scratch/prefix"

# The optimised build was tried above, so this one may be quick.
echo "From a clone, with spaces in the paths"
quietly git clone "file://$repository" "$scratch/my clone"
CFLAGS=-O0 check_source "$scratch/my clone" "$scratch/R&D tools"
