#!/bin/bash
# Unpacks Godot 4 from Debian's sid suite into a folder, with the libraries that it needs, so that the system stays
# as it is. FOLDER/bin/godot then runs it. Usage: fetch_godot.sh FOLDER
set -euo pipefail
mkdir -p "$1"
cd "$1"
exec 9> lock
flock 9
[ -x bin/godot ] && exit

rm -rf apt root && mkdir -p apt/lists/partial apt/archives/partial apt/parts bin
# shellcheck disable=SC2016 # This is apt's field.
apt-get indextargets --format 'deb $(REPO_URI) sid main' 'Created-By: Packages' 'Label: Debian' |
    sort -u > apt/sources.list
if [ ! -s apt/sources.list ]; then
    echo "apt has no lists from Debian: run apt-get update, or give make GODOT=/path/to/godot" >&2
    exit 1
fi
apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt"
    -o Dir::Etc::SourceList="$PWD/apt/sources.list" -o Dir::Etc::SourceParts="$PWD/apt/parts"
    -o Dir::State::status=/dev/null -o Debug::NoLocking=true)
"${apt[@]}" update
"${apt[@]}" install --download-only --no-install-recommends -y godot
for package in apt/archives/*.deb; do dpkg -x "$package" root; done
rm -rf apt

# It needs a newer C library than the system's, so sid's own loader starts it.
cat > bin/godot.new <<'SCRIPT'
#!/bin/sh
root=$(dirname "$(readlink -f "$0")")/../root
libraries=$(echo "$root"/usr/lib/*-linux-gnu)
exec "$libraries"/ld-linux*.so.? --library-path "$libraries:$libraries/pulseaudio" "$root/usr/bin/godot" "$@"
SCRIPT
chmod +x bin/godot.new
mv bin/godot.new bin/godot
