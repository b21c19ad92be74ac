/* The files of one model. The engine reads them, and assimp can open no others. */
#ifndef SALVO_CLI_MODEL_FILES_H
#define SALVO_CLI_MODEL_FILES_H

#include "base/compiler.h"
#include "cli/models.h"

#include <assimp/cfileio.h>

struct model_file {
    char *name; /* As assimp asks for it. */
    const char *bytes;
    size_t size;
};

struct model_files {
    salvo_import *import;
    const char *path;
    const struct model_observer *observer;
    struct model_file *items; /* The first is the model itself. */
    size_t count;
};

/* What fails here has failed the import, and gives NULL or false. */
bool model_files_read_first(struct model_files *files);
/* `uri` counts from the model's folder. The result lasts until the next file is read. */
const struct model_file *model_files_read_uri(struct model_files *files, const char *uri);
PRINTF_LIKE(2, 3) bool model_fail(const struct model_files *files, const char *format, ...);

struct aiFileIO model_files_for_assimp(struct model_files *files);
void model_files_free(struct model_files *files);

#endif
