#!/bin/sh
# Behind `make install` and `make uninstall`, which set its variables. One list of files serves both.
set -eu
umask 022
action=$1

for folder in "${PREFIX:-/}" "$BINDIR" "$LIBDIR" "$INCLUDEDIR" "$DATADIR" "$LUA_MODULE_DIR"; do
    case $folder in
    /*) ;;
    *)
        echo "$action: '$folder' must be an absolute path, because installed files name it" >&2
        exit 2
        ;;
    esac
done

# Clears the place for a file, and says whether to write one. Unlinking first spares a program that is
# running the old file.
make_way() {
    rm -f "$DESTDIR$1"
    [ "$action" = install ] || return 1
    mkdir -p "$(dirname "$DESTDIR$1")" || exit
}

# copy MODE SOURCE DESTINATION
copy() { if make_way "$3"; then install -m "$1" "$2" "$DESTDIR$3"; fi; }

link_to() { if make_way "$2"; then ln -s "$1" "$DESTDIR$2"; fi; }

copy_folder() {
    [ -d "$1" ] || return 0
    find "$1" -type f ! -name '.*' ! -name '*~' ! -name '*.1' | while IFS= read -r file; do
        copy 644 "$file" "$2/${file#"$1"/}"
    done
}

# Replaces each @NAME@ with that variable. Characters that match ESCAPED get a backslash.
# fill TEMPLATE ESCAPED DESTINATION
fill() {
    make_way "$3" || return 0
    ESCAPED=$2 awk '{
        while (match($0, /@[A-Z_]+@/)) {
            name = substr($0, RSTART + 1, RLENGTH - 2)
            printf "%s", substr($0, 1, RSTART - 1)
            $0 = substr($0, RSTART + RLENGTH)
            value = ENVIRON[name]
            if (name ~ /DIR$|PREFIX/) gsub(ENVIRON["ESCAPED"], "\\\\&", value)
            printf "%s", value
        }
        print
    }' "$1" > "$DESTDIR$3"
}

copy 644 src/salvo.h "$INCLUDEDIR/salvo.h"
copy 644 "$BUILD/libsalvo.a" "$LIBDIR/libsalvo.a"
copy 755 "$BUILD/libsalvo.so" "$LIBDIR/libsalvo.so.$VERSION"
link_to "libsalvo.so.$VERSION" "$LIBDIR/$SONAME"
link_to "$SONAME" "$LIBDIR/libsalvo.so"
fill tools/packaging/salvo.pc.in "[ \"'#]" "$LIBDIR/pkgconfig/salvo.pc"
fill tools/packaging/salvo-config.cmake.in '["$]' "$LIBDIR/cmake/salvo/salvo-config.cmake"
fill tools/packaging/salvo-config-version.cmake.in '["$]' "$LIBDIR/cmake/salvo/salvo-config-version.cmake"
copy 755 "$BUILD/salvo.so" "$LUA_MODULE_DIR/salvo.so"
copy 755 "$BUILD/salvo" "$BINDIR/salvo"
if [ "$action" = uninstall ] || [ -f "$BUILD/salvo-demo" ]; then
    copy 755 "$BUILD/salvo-demo" "$BINDIR/salvo-demo"
fi
for page in docs/*.1; do copy 644 "$page" "$DATADIR/man/man1/${page#docs/}"; done
copy_folder docs "$DATADIR/doc/salvo"
copy 644 bindings/salvo_ffi.lua "$DATADIR/salvo/luajit/salvo_ffi.lua"
copy 644 src/salvo.h "$DATADIR/salvo/luajit/salvo.h"
copy_folder lua/types "$DATADIR/salvo/types"
copy_folder scripts "$DATADIR/salvo/scripts"

if [ "$action" = install ]; then
    echo "Installed Salvo $VERSION in $DESTDIR$PREFIX"
else
    # A folder stays if someone has put their own files in it.
    for folder in "$LIBDIR/cmake/salvo" "$DATADIR/doc/salvo" "$DATADIR/salvo"; do
        if [ -d "$DESTDIR$folder" ]; then find "$DESTDIR$folder" -depth -type d -empty -delete; fi
    done
    echo "Removed Salvo $VERSION from $DESTDIR$PREFIX"
fi
