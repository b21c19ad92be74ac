# shellcheck shell=bash
# What the checks of platforms share. They run from the top of the source.
set -euo pipefail

fail() { echo "$1" >&2 && exit 1; }

# same_hashes TITLE COMMAND...: the command, a build of `salvo run`, gives the golden hashes.
same_hashes() {
    local title=$1
    shift
    "$@" tests/determinism/scenes.lua | grep ' hash ' | diff tests/determinism/hashes.txt - || fail "$title differs"
    echo "$title: the same hashes"
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
