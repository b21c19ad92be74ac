#!/bin/sh
# Fails if src has a compiler extension, or a header of one system, outside the files that are meant for them.
# Usage: check_portable.sh [FLAG...], the flags that find Lua and cglm.
set -eu
extension='__attribute__|__builtin_|__asm__|__typeof__|__extension__|__int128|__declspec|VECTOR_OF|intrin\.h>'
system_header='^#include <(unistd|dirent|fcntl|pthread|strings|getopt|dlfcn|windows|sys/[a-z]*)\.h>'
status=0

refuse() {
    if grep .; then echo "$1" && return 1; fi
}

# Vector code is in files named for it, or beside its plain path.
grep -rLE 'HAS_EXTENSIONS' src --include='*.[ch]' | grep -Ev '_lanes\.h$|_avx2\.c$|/kernel_|/tree_sift\.h$|/system_windows\.c$|^src/salvo\.h$' |
    xargs grep -HnE "$extension" | refuse "Use src/base/compiler.h for these." || status=1

# What the preprocessor leaves of our own lines for a plain build. Only the files that choose a path need reading.
grep -rlE 'HAS_EXTENSIONS|_lanes\.h"' src --include='*.[ch]' | grep -Ev '_lanes\.h$|_avx2\.c$|/kernel_' |
    xargs gcc -E -fdirectives-only -x c -Isrc -DSALVO_PLAIN_C -DSALVO_NO_KERNELS "$@" |
    EXTENSION=$extension awk '/^# [0-9]+ "/ { file = $3; next }
        file ~ /^"src\// && file != "\"src/salvo.h\"" && $0 ~ ENVIRON["EXTENSION"] { print file ": " $0 }' | sort -u |
    refuse "These need a plain path, under #if !HAS_EXTENSIONS." || status=1

grep -rnE "$system_header" src demo/*.[ch] --include='*.[ch]' | grep -Ev '^src/(base/(system[._]|memory\.c)|cli/process\.c)' |
    refuse "Use src/base/system.h for these." || status=1
exit $status
