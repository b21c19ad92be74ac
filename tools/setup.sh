#!/bin/sh
# Installs what is missing on Debian and Ubuntu. Elsewhere it prints the package names.
# Usage: setup.sh [TARGET...], for what make targets such as lint, bench and check-hosts need besides the usual.
set -eu
cd "$(dirname "$0")/.."

has() { command -v "$1"; }
has_library() { "${PKG_CONFIG:-pkg-config}" --exists "$1"; }
has_lua_module() { "$(has lua5.4 || has lua54 || echo lua)" -e "assert(_VERSION == 'Lua 5.4') require '$1'"; }
# compiles COMPILER LANGUAGE SOURCE [FLAG...]
compiles() {
    compiler=$1 language=$2 source=$3
    shift 3
    # shellcheck disable=SC2086 # A compiler may be several words, such as "ccache gcc".
    printf '%s\n' "$source" | $compiler -x "$language" - -o /dev/null "$@"
}
has_font() { fc-list :scalable=true | grep -q .; }
has_software_driver() { find /usr/lib* -maxdepth 3 -name swrast_dri.so | grep -q .; }
has_embree() {
    compiles "${CC:-cc}" c '#include <embree4/rtcore.h>' -E || compiles "${CC:-cc}" c '#include <embree3/rtcore.h>' -E
}

# need PACKAGE TEST...: the test asks whether the thing works, so one installed by other means counts.
need() {
    package=$1
    shift
    "$@" >/dev/null 2>&1 && return
    case "$missing " in *" $package "*) ;; *) missing="$missing $package" ;; esac
}

# from_conda PACKAGE=VERSION PROGRAM: what Debian lacks goes in .tools/PACKAGE, unless the program is on the PATH.
from_conda() {
    has "$2" >/dev/null || [ -x ".tools/${1%%=*}/bin/$2" ] || conda_missing="$conda_missing $1"
}

# afterwards FUNCTION: calls it once the packages are installed.
afterwards() { last_steps="$last_steps $1"; }

# check-NAME and package-NAME take tools/setup/NAME.sh, which calls need, from_conda and afterwards.
read_platform() {
    case $1 in
    check-platforms | package) files=$(ls tools/setup/*.sh) ;;
    check-packages) files=tools/setup/windows.sh ;;
    playground) files=tools/setup/web.sh ;;
    *) files=tools/setup/${1#*-}.sh ;;
    esac
    need cmake has cmake
    need ninja-build has ninja
    for file in $files; do
        [ -f "$file" ] || { echo "setup: no group is called '$1'" >&2 && exit 2; }
        # shellcheck disable=SC1090 # Each is checked by itself.
        . "./$file"
    done
}

find_missing() {
    missing='' conda_missing='' last_steps=''
    need build-essential compiles "${CC:-cc}" c 'int main(void) { return 0; }'
    need pkg-config has "${PKG_CONFIG:-pkg-config}"
    need liblua5.4-dev sh tools/find_lua.sh
    need lua5.4 has_lua_module string
    need check has_library check
    need lua-busted has_lua_module busted.runner
    need lua-dkjson has_lua_module dkjson
    need libassimp-dev has_library assimp
    need libjansson-dev has_library jansson
    need libexpat1-dev has_library expat
    need libsdl2-dev has_library sdl2
    need libsdl2-ttf-dev has_library SDL2_ttf
    need libepoxy-dev has_library epoxy
    need libcglm-dev has_library cglm
    need libpng-dev has_library libpng
    need libfontconfig-dev has_library fontconfig
    need fontconfig has fc-list
    need fonts-dejavu-core has_font
    need libgl1 compiles "${CC:-cc}" c 'int main(void) { return 0; }' -l:libGL.so.1
    for group in "$@"; do
        case $group in
        test-demo)
            need xvfb has Xvfb
            need xdotool has xdotool
            need x11-xkb-utils has setxkbmap
            need libgl1-mesa-dri has_software_driver
            ;;
        lint)
            need gcc has gcc
            need clang has clang
            need clang-format has clang-format
            need clang-tidy has clang-tidy
            need lua-check has luacheck
            need shellcheck has shellcheck
            ;;
        fuzz)
            need clang has clang
            need libclang-rt-dev compiles clang c 'int LLVMFuzzerTestOneInput() { return 0; }' -fsanitize=fuzzer,address
            ;;
        bench | hosts | check-threads | check-bulletml) ;;
        check-hosts | check-release)
            need love has love
            need luajit has luajit
            need xvfb has xvfb-run
            need xauth has xauth
            need libgl1-mesa-dri dpkg -s libgl1-mesa-dri
            ;;
        check-determinism)
            need gcc has gcc
            need clang has clang
            need gcc-aarch64-linux-gnu has aarch64-linux-gnu-gcc
            need libc6-dev-arm64-cross compiles aarch64-linux-gnu-gcc c '#include <stdio.h>' -E
            need qemu-user has qemu-aarch64
            ;;
        check-symbols)
            need gcc has gcc
            need clang has clang
            need gcc-i686-linux-gnu has i686-linux-gnu-gcc
            need libc6-dev-i386-cross compiles i686-linux-gnu-gcc c 'int main(void) { return 0; }'
            need qemu-user has qemu-i386
            ;;
        check-install)
            need g++ has "${CXX:-c++}"
            need cmake has cmake
            need git has git
            need luarocks has luarocks
            ;;
        *) read_platform "$group" ;;
        esac
        case $group in check-release) need git has git ;; esac
        # Linting compiles the benchmark too.
        case $group in lint | bench | hosts | check-hosts | check-release)
            need g++ has "${CXX:-c++}"
            need libbullet-dev has_library bullet
            need libembree-dev has_embree
            need libenet-dev has_library libenet
            ;;
        esac
    done
}

give_up() {
    echo "setup: $1" >&2
    echo "setup: install these, which have Debian's names here:$missing" >&2
    exit 1
}

install_missing() {
    has apt-get >/dev/null || give_up "this system has no apt-get"
    as_root=
    if [ "$(id -u)" -ne 0 ]; then
        has sudo >/dev/null || give_up "installing needs root, and there is no sudo"
        as_root=sudo
    fi
    echo "setup: installing$missing"
    # One unreachable source fails the update, though the others may have all that is needed.
    $as_root apt-get update -qq || echo "setup: going on with the package lists as they are" >&2
    # shellcheck disable=SC2086 # One word a package.
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing ||
        give_up "apt-get failed"
}

# Debian has no package of it.
install_language_server() {
    if has lua-language-server >/dev/null || [ -x .tools/bin/lua-language-server ]; then return; fi
    if ! has micromamba >/dev/null; then
        echo "setup: put lua-language-server on the PATH, or micromamba, which can install it" >&2
        exit 1
    fi
    echo "setup: installing lua-language-server in .tools"
    micromamba create -q -y -p "$PWD/.tools" -c conda-forge lua-language-server=3.17
}

find_missing "$@"
if [ -n "$missing" ]; then
    install_missing
    find_missing "$@"
    [ -z "$missing" ] || give_up "some packages are installed but do not work with Lua 5.4 or this compiler"
fi
case " $* " in *" lint "*) install_language_server ;; esac
for package in $conda_missing; do
    has micromamba >/dev/null || { echo "setup: install $package, or micromamba, which can do so" >&2 && exit 1; }
    echo "setup: installing $package in .tools"
    micromamba create -q -y -p "$PWD/.tools/${package%%=*}" --override-channels -c conda-forge "$package"
done
for step in $last_steps; do "$step"; done
echo "setup: everything is installed"
