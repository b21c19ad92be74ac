#!/bin/bash
# Fills FOLDER/lua and FOLDER/cglm, for builds that cannot use the system's: Lua's source, from where apt gets its
# packages, and a copy of cglm's headers with none of this system's beside them. Usage: fetch_sources.sh FOLDER
set -euo pipefail
mkdir -p "$1"
cd "$1"
exec 9> lock
flock 9

if [ ! -d cglm ]; then
    rm -rf cglm.new && mkdir -p cglm.new/include
    cp -R "$(pkg-config --variable=includedir cglm)/cglm" cglm.new/include
    cp /usr/share/doc/libcglm-dev/copyright cglm.new/LICENSE
    mv cglm.new cglm
fi

[ -d lua ] && exit
rm -rf apt && mkdir -p apt/lists/partial apt/parts
cd apt
# shellcheck disable=SC2016 # These are apt's fields.
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' |
    awk '$4 == "main" || $4 == "universe"' | sort -u > sources.list
[ -s sources.list ] || { echo "apt has no package lists: run apt-get update" >&2 && exit 1; }
apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD"
    -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts="$PWD/parts")
"${apt[@]}" update || echo "Going on with the lists that apt could get." >&2
"${apt[@]}" source --download-only lua5.4
# Lua as its authors released it. Debian's patches make it need Debian's build.
mkdir lua
tar -xf lua5.4_*.orig.tar.gz -C lua --strip-components=1
sed -n '/^\* Copyright (C) 1994/,/^\*\*\*\*/s/^\* \{0,1\}\([^*].*\)\{0,1\}$/\1/p' lua/src/lua.h > lua/LICENSE
mv lua ..
cd .. && rm -rf apt
