/* The Lua files under lua/salvo, compiled into the library by tools/embed.sh. */
#ifndef SALVO_SCRIPT_RUNTIME_EMBEDDED_H
#define SALVO_SCRIPT_RUNTIME_EMBEDDED_H

#include <stddef.h>

struct embedded_file {
    const char *module; /* Such as "salvo.core.fields". */
    const char *path;   /* Such as "salvo/core/fields.lua". */
    const char *text;   /* Source or bytecode. Ends with a zero byte that `length` leaves out. */
    size_t length;
};

/* Sorted by path. */
extern const struct embedded_file embedded_files[];
extern const size_t embedded_file_count;

#endif
