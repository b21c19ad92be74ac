#include "mesh_files.h"

#include "base/system.h"
#include "cli/models.h"
#include "clock.h"

#include <stdlib.h>
#include <string.h>

/* An exporter writes a file in pieces, and then perhaps another. */
#define QUIET_SECONDS 0.25

static uint64_t stamp_of(const char *path) {
    struct file_facts file;
    if (system_path_facts(path, &file) != 0) return 0;
    uint64_t nanoseconds = (uint64_t)file.changed.seconds * 1000000000 + (uint64_t)file.changed.nanoseconds;
    return (nanoseconds * 31 + file.size) * 31 + file.identity;
}

/* Gives its entry, or the count of entries if memory has run out. */
static size_t note(struct mesh_files *files, const char *path, bool is_mesh) {
    size_t index = 0;
    for (; index < files->known.count; index++) {
        const struct mesh_file *file = &files->known.items[index];
        if (file->mesh == (is_mesh ? index : files->mesh) && strcmp(file->path, path) == 0) return index;
    }
    char *copy = list_reserve(&files->known, index + 1) ? strdup(path) : NULL;
    if (copy)
        files->known.items[files->known.count++] =
            (struct mesh_file){copy, is_mesh ? index : files->mesh, stamp_of(path), false};
    return index;
}

static void note_part(void *context, const char *path) {
    struct mesh_files *files = context;
    if (files->mesh < files->known.count) note(files, path, false);
}

bool mesh_files_import(void *context, salvo_import *import, const char *path) {
    struct mesh_files *files = context;
    files->mesh = note(files, path, true);
    return models_import(&(struct model_observer){note_part, files}, import, path);
}

bool mesh_files_were_saved(struct mesh_files *files) {
    for (size_t index = 0; index < files->known.count; index++) {
        struct mesh_file *file = &files->known.items[index];
        uint64_t stamp = stamp_of(file->path);
        if (stamp == file->stamp) continue;
        file->stamp = stamp;
        files->known.items[file->mesh].has_changed = files->is_being_saved = true;
        files->change_time = clock_seconds();
    }
    if (!files->is_being_saved || clock_seconds() - files->change_time < QUIET_SECONDS) return false;
    files->is_being_saved = false;
    return true;
}

salvo_status mesh_files_try(struct mesh_files *files, salvo_engine *engine) {
    for (size_t index = 0; index < files->known.count; index++) {
        if (!files->known.items[index].has_changed) continue;
        salvo_shape *shape;
        salvo_status status = salvo_shape_load_mesh(engine, files->known.items[index].path, &shape);
        if (status != SALVO_OK) return status;
        salvo_shape_release(shape);
    }
    return SALVO_OK;
}

void mesh_files_forget(struct mesh_files *files) {
    for (size_t index = 0; index < files->known.count; index++)
        free(files->known.items[index].path);
    free(files->known.items);
    *files = (struct mesh_files){0};
}
