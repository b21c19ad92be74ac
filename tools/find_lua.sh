#!/bin/sh
# Prints the name that pkg-config has for Lua 5.4 on this system, or fails.
for name in lua5.4 lua-5.4 lua54 lua; do
    if ${PKG_CONFIG:-pkg-config} --exists "$name >= 5.4" "$name < 5.5" 2>/dev/null; then
        echo "$name"
        exit 0
    fi
done
exit 1
