/* The importer of glTF, FBX, STL and PLY files that the command and the demo give their engines. */
#ifndef SALVO_CLI_MODELS_H
#define SALVO_CLI_MODELS_H

#include "salvo.h"

/* Hears of each other file that a model names, before it is read. */
struct model_observer {
    void (*note_file)(void *context, const char *path);
    void *context;
};

/* An engine's import_mesh. The context is a model_observer, or NULL. One thread at a time may be in it, since
 * assimp has one log and one last error for the process. */
bool models_import(void *observer, salvo_import *import, const char *path);

#endif
