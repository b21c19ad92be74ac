#!/bin/bash
# Unpacks Debian's build of Lua for another processor into a folder, so that the system stays as it is.
# Usage: fetch_lua.sh ARCHITECTURE FOLDER
set -euo pipefail
[ -d "$2/usr" ] && exit
mkdir -p "$2/lists/partial"
cd "$2"
apt=(apt-get -qq -o APT::Architecture="$1" -o APT::Architectures="$1" -o APT::Sandbox::User="$(id -un)"
    -o Dir::State::Lists=./lists -o Dir::Cache=./ -o Dir::State::status=/dev/null)
"${apt[@]}" update
"${apt[@]}" download liblua5.4-dev
dpkg -x liblua5.4-dev_*.deb .
