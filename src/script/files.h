/* All that the library reads goes through here, to the host's file reader or else the file system. */
#ifndef SALVO_SCRIPT_FILES_H
#define SALVO_SCRIPT_FILES_H

#include "script/engine.h"

bool file_exists(salvo_engine *engine, const char *path);
salvo_status file_load_mesh(salvo_engine *engine, const char *path, salvo_shape **shape);

#endif
