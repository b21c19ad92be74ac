# shellcheck shell=sh
need gcc-mingw-w64-x86-64-posix has x86_64-w64-mingw32-gcc
need zip has zip
need unzip has unzip
# Debian 12 has only Godot 3. GODOT names one of your own instead.
install_godot() { [ -n "${GODOT:-}" ] || bash tools/fetch_godot.sh .tools/godot; }
afterwards install_godot
