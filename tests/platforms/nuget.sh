#!/bin/bash
# Follows the README of the NuGet package in an empty folder. Usage: nuget.sh PACKAGE
set -euo pipefail

package=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export NUGET_PACKAGES="$scratch/cache" MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
mkdir "$scratch/game"
cd "$scratch/game"
cp "$package" .
unzip -q "$package" README.md 'licenses/lua/*' runtimes/win-x64/native/salvo.dll -d ..

# block LANGUAGE: the README's code in it.
block() { awk -v fence="\`\`\`$1" '/^```/ { inside = $0 == fence; next } inside' ../README.md; }

block csharp > Program.cs
block xml > Game.csproj
printed=$(bash -e <(block sh))
[ "$printed" = "$(block text)" ] || { echo "The package's example printed: $printed" >&2; exit 1; }
echo "dotnet: the package's example runs in an empty folder"
