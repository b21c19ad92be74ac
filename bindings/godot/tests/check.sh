#!/bin/bash
# Runs the add-on in a headless Godot, in copies of the example projects, with GDScript's warnings as errors.
# Usage: GODOT=PROGRAM check.sh PLATFORMS_FOLDER (tests | examples | exchange | bench | archive | pictures)...
set -euo pipefail
here=$PWD/bindings/godot
repository=$PWD
platforms=$(realpath "$1")
program=$(realpath "$(command -v "$GODOT")")
shift
# Checks that make runs side by side each have their own.
work=$platforms/godot/work-$1
mkdir -p "$work"
# Godot's settings and caches stay out of the user's own.
export XDG_CONFIG_HOME=$work/home XDG_DATA_HOME=$work/home XDG_CACHE_HOME=$work/home GODOT_SILENCE_ROOT_WARNING=1

# Godot exits with 0 after a script that does not compile, so the output must have what shows that it ran.
# expect PATTERN ARGUMENT...
expect() {
    local pattern=$1
    shift
    timeout 300 "$program" --headless "$@" > "$work/log" 2>&1 && grep -qE "$pattern" "$work/log" &&
        ! grep -qE 'SCRIPT ERROR|leaked|still in use' "$work/log" && return
    grep -vE '^ +(\[[0-9]+\]|GDScript backtrace)' "$work/log" >&2
    echo "godot $*: failed" >&2
    exit 1
}

# suite NAME ARGUMENT...
suite() {
    local name=$1
    shift
    expect ' 0 failures$' --fixed-fps 60 --script "res://tests/$name.gd" "$@"
    grep -E '^(godot:|  opened)' "$work/log"
}

# The editor is slow to start, so it runs only when the list of classes that it finds may have changed.
make_project() {
    local classes
    rm -rf "${work:?}/$1" && cp -R "$here/examples/$1" "$work" && cd "$work/$1"
    cp -R "$platforms/godot/addons" "$here/tests" "$here/tests/export_presets.cfg" .
    cat tests/strict.cfg >> project.godot
    classes=$work/classes-$({ "$program" --version && grep -E 'class_name|^extends' addons/salvo/*.gd; } | cksum | tr ' ' -)
    if [ -d "$classes" ]; then
        cp -R "$classes" .godot
    else
        # Godot 4.6 may crash as it quits after first finding any extension, so it is told of this one.
        mkdir .godot && echo res://addons/salvo/salvo.gdextension > .godot/extension_list.cfg
        expect . --import
        mkdir "$classes" && cp .godot/*.cfg "$classes"
    fi
}

run_examples() {
    make_project 2d
    suite play_2d
    make_project 3d
    suite play_3d
    # An export is the pack, and the library as a file of its own.
    rm -rf ../exported && mkdir -p ../exported/addons/salvo
    expect . --export-pack Linux ../exported/game.pck
    cp -R addons/salvo/bin ../exported/addons/salvo
    cd ../exported && rm -r ../3d
    echo "godot: from an exported pack:"
    suite play_3d --main-pack game.pck
}

# Saves each block of the archive's README under the name before it, and runs its commands.
run_archive() {
    rm -rf "$work/empty" && mkdir -p "$work/empty/"{salvo,.godot} && cd "$work/empty"
    unzip -q "$archive"
    # shellcheck disable=SC2016 # These are Markdown's backticks.
    awk '/^```/ { inside = !inside; if (!inside) file = ""; next }
         inside && file { print > file }
         !inside && /^`[^`]*`$/ { file = substr($0, 2, length($0) - 2) }' addons/salvo/README.md
    local line words
    # shellcheck disable=SC2016
    while read -r line; do
        if [[ $line == '$ godot --headless '* ]]; then
            read -ra words <<< "${line#'$ godot --headless '}"
            expect . "${words[@]}" < /dev/null
        else
            grep -xF "$line" "$work/log" || { cat "$work/log" && exit 1; }
        fi
    done < <(sed -n '/^```console/,/^```$/{/^```/!p}' addons/salvo/README.md)
    grep -q 'Lua.org' addons/salvo/LICENSE-lua.txt
    x86_64-w64-mingw32-objdump -p addons/salvo/bin/salvo_godot.dll > "$work/log"
    grep -q salvo_godot_open "$work/log"
    if grep 'DLL Name' "$work/log" | grep -viE 'kernel32|msvcrt'; then
        echo "salvo_godot.dll needs a library that is not in the archive" >&2
        exit 1
    fi
    echo "godot: the archive's README is true"
}

# A function that the generator does not understand must stop the build, and a plain new one must not.
run_generator() {
    local generate=(lua5.4 "$here/native/generate.lua" "$work/salvo.h" "$work")
    { cat "$repository/src/salvo.h" && echo 'SALVO_API double salvo_new(salvo_world *world, bool a);'; } > "$work/salvo.h"
    "${generate[@]}"
    grep -q '"new", raw_new' "$work/raw.c"
    echo 'SALVO_API void salvo_odd(const float *numbers);' >> "$work/salvo.h"
    if "${generate[@]}" 2> "$work/log"; then echo "generate.lua passed over a function" >&2 && exit 1; fi
    grep -q 'salvo_odd: no rule fits numbers' "$work/log"
}

run_bench() {
    make_project 3d
    for physics in 'GodotPhysics3D' 'Jolt Physics'; do
        printf '[physics]\n3d/physics_engine="%s"\n' "$physics" > override.cfg
        suite bench
        echo "With $physics:" && grep -A4 'bullets, of' "$work/log"
    done
}

take_pictures() {
    for example in 2d 3d; do
        make_project $example
        xvfb-run -a "$program" --audio-driver Dummy --fixed-fps 60 --script res://tests/picture.gd \
            -- "$repository/docs/images/godot-$example.png"
    done
}

archive=$(realpath -m "${ARCHIVE:-.}")
for part in "$@"; do
    case $part in
    tests) run_generator; make_project 3d; suite engine; suite nodes ;;
    examples) run_examples ;;
    exchange) make_project 3d; suite exchange -- "$repository/tests/platforms" "$platforms" ;;
    bench) run_bench ;;
    archive) run_archive ;;
    pictures) take_pictures ;;
    *) echo "check.sh: no part is called '$part'" >&2 && exit 2 ;;
    esac
done
