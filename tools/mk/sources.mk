# What is built from what. CMakeLists.txt reads this too, so each setting is one line of plain words.

LIBRARY_FOLDERS := src/base src/geometry src/sim src/script src/api
COMMAND_FOLDERS := src/cli
# The library hides its names, so the command and the demo link these for themselves.
SYSTEM_SOURCES := src/base/system_posix.c src/base/system_windows.c
# The starts of the paths of what a build may leave out.
KERNEL_PREFIX := src/sim/motion/kernel_
BULLETML_PREFIX := src/cli/bulletml
MODEL_READERS := src/cli/gltf.c src/cli/model_files.c src/cli/models.c src/cli/ply.c

# Compiled in as text: the Lua files under these folders, and the files that match these patterns.
LIBRARY_LUA_FOLDERS := lua/salvo
COMMAND_LUA_FOLDERS := lua/tools lua/types lua/template
COMMAND_TEXTS := lua/template/*.json lua/template/*.md docs/*.md
# `salvo doc` has the reference already, as declarations, and the internals are not for its readers.
COMMAND_TEXTS_LEFT_OUT := docs/reference.md docs/internals.md

# Rises only if built programs would stop working.
ABI_VERSION := 0
# The same result on every machine depends on these.
# gcc 12's straight-line vectoriser can drop a rounding to float, as in x - (double)(float)x.
EXACT_MATH := -fno-fast-math -ffp-contract=off -fno-math-errno -fno-tree-slp-vectorize
# For files named *_avx2.c. processor_has_avx2 checks for the same four.
AVX2_FLAGS := -mavx2 -mfma -mbmi -mbmi2
