/* All that the library reads goes through here, to the host's file reader or else the file system. */
#ifndef SALVO_SCRIPT_RUNTIME_FILES_H
#define SALVO_SCRIPT_RUNTIME_FILES_H

#include "script/runtime/engine.h"

bool file_exists(salvo_engine *engine, const char *path);
salvo_status file_load_mesh(salvo_engine *engine, const char *path, salvo_shape **shape);

static inline bool file_has_reader(const salvo_engine *engine) {
    return engine->def.file_reader.read != NULL;
}

/* The bytes last until the next use of the scratch or of the host's reader. */
salvo_status file_read(salvo_engine *engine, const char *path, const char **bytes, size_t *size);
/* Frees the scratch if a large file has been read into it. */
void file_trim_scratch(salvo_engine *engine);

#endif
