#!/bin/sh
# Copies Lua files into FOLDER without their indentation and comment lines, for a build that is downloaded. Each
# line keeps its number, which messages give. Usage: strip_lua.sh FOLDER FILE...
set -eu
folder=$1
shift
for file in "$@"; do
    mkdir -p "$folder/$(dirname "$file")"
    # A long string, from [[ at the end of a line to ]], is left as it is.
    sed -e '/\[\[$/,/\]\]/b' -e 's/^ *//' -e 's/^--.*//' "$file" > "$folder/$file"
done
