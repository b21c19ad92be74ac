/* What a host's importer of meshes calls. */
#include "api/api.h"
#include "script/runtime/mesh_import.h"

static bool has_pointer(salvo_import *import, const void *pointer, const char *name) {
    if (import->status == SALVO_OK) import->status = api_check_pointer(import->engine, pointer, name);
    return import->status == SALVO_OK;
}

const char *salvo_import_read(salvo_import *import, const char *path, size_t *size) {
    if (!import) return NULL;
    HOST_ENTRY_AS(const char *, import->engine, salvo_import_read(import, path, size));
    if (!has_pointer(import, path, "path") || !has_pointer(import, size, "size")) return NULL;
    return import_read(import, path, size);
}

salvo_status salvo_import_add(salvo_import *import, const float *vertices, size_t vertex_count,
                              const uint32_t *indices, size_t triangle_count, const char *material) {
    if (!import) return SALVO_ERROR_ARGUMENT;
    HOST_ENTRY(import->engine,
               salvo_import_add(import, vertices, vertex_count, indices, triangle_count, material));
    if (triangle_count > 0 && has_pointer(import, vertices, "vertices") &&
        has_pointer(import, indices, "indices"))
        import_add(import, vertices, vertex_count, indices, triangle_count, material);
    return import->status;
}

void salvo_import_fail(salvo_import *import, const char *reason) {
    if (import && has_pointer(import, reason, "reason")) import_fail(import, reason);
}
