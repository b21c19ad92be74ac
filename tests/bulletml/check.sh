#!/bin/sh
# Imports every BulletML file of six of Debian's games, and plays it for 600 frames.
# Usage: check.sh SALVO FOLDER. The packages are downloaded into FOLDER once, and are not installed.
set -eu
salvo=$1 games=$2

if [ ! -f "$games/unpacked" ]; then
    mkdir -p "$games"
    (
        cd "$games"
        apt-get download -qq parsec47-data noiz2sa-data rrootage-data tumiki-fighters-data torus-trooper-data \
            mu-cade-data
        for package in ./*.deb; do dpkg -x "$package" . && rm "$package"; done
        touch unpacked
    )
fi

scripts=$(mktemp -d)
trap 'rm -r "$scripts"' EXIT
count=0
find "$games" -name '*.xml' | sort > "$scripts/list"
while read -r file; do
    count=$((count + 1))
    "$salvo" import --name "${file#"$games"/}" "$file" > "$scripts/$count.lua"
done < "$scripts/list"
[ "$count" -gt 300 ] || { echo "only $count files are in $games" >&2 && exit 1; }
"$salvo" run "$(dirname "$0")/play.lua" -- "$scripts" "$count"
