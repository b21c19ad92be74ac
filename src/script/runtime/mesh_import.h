/* The reading of one mesh file by a host's importer. file_load_mesh, in files.h, starts and ends it. */
#ifndef SALVO_SCRIPT_RUNTIME_MESH_IMPORT_H
#define SALVO_SCRIPT_RUNTIME_MESH_IMPORT_H

#include "script/runtime/engine.h"

struct import_file {
    char *bytes;
    size_t size;
};

struct salvo_import {
    salvo_engine *engine;
    const char *path;
    salvo_status status; /* Of the first failure, whose message the engine holds. */
    ARRAY(struct import_file) files;
    ARRAY(float) vertices;
    ARRAY(uint32_t) indices;
    ARRAY(name_id) materials;
    bool has_materials;
};

/* What salvo.h gives an importer. Each leaves its failure in `status`, and does nothing after one. */
const char *import_read(salvo_import *import, const char *path, size_t *size);
void import_add(salvo_import *import, const float *vertices, size_t vertex_count, const uint32_t *indices,
                size_t triangle_count, const char *material);
void import_fail(salvo_import *import, const char *reason);

#endif
