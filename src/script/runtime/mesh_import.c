#include "script/runtime/mesh_import.h"

#include "base/system.h"
#include "geometry/import/obj_mesh.h"
#include "geometry/shapes/mesh.h"
#include "script/runtime/files.h"

#include <string.h>

/* In instructions. Most of a model's bytes may be textures, so an import is charged for its triangles. */
enum {
    COST_OF_OBJ_BYTE = 4,
    COST_OF_IMPORTED_TRIANGLE = 100,
    IMPORTED_BYTES_AN_INSTRUCTION = 16
};

static struct error *error_of(const salvo_import *import) {
    return &import->engine->catalog.error;
}

void import_fail(salvo_import *import, const char *reason) {
    if (import->status == SALVO_OK)
        import->status = error_set(error_of(import), SALVO_ERROR_FILE, "%s: %s", import->path, reason);
}

/* A file reader's bytes last only until its next call, and an importer needs several files at once. */
static salvo_status keep_file(salvo_import *import, const char *path) {
    const salvo_allocator *allocator = &import->engine->def.allocator;
    const char *bytes = NULL;
    size_t size = 0;
    TRY(file_read(import->engine, path, &bytes, &size));
    engine_spend_on_request(import->engine, size / IMPORTED_BYTES_AN_INSTRUCTION);
    char *copy = array_reserve(allocator, &import->files, import->files.count + 1)
                     ? memory_new(allocator, size + 1, 1)
                     : NULL;
    if (!copy) return error_out_of_memory(error_of(import));
    if (size > 0) memcpy(copy, bytes, size);
    copy[size] = '\0';
    import->files.items[import->files.count++] = (struct import_file){copy, size};
    return SALVO_OK;
}

const char *import_read(salvo_import *import, const char *path, size_t *size) {
    if (import->status != SALVO_OK) return NULL;
    import->status = keep_file(import, path);
    file_trim_scratch(import->engine);
    if (import->status == SALVO_ERROR_FILE && strcmp(path, import->path) != 0) {
        struct error cause = *error_of(import);
        error_set(error_of(import), cause.status, "%s: %s", import->path, cause.message);
    }
    if (import->status != SALVO_OK) return NULL;
    const struct import_file *file = &import->files.items[import->files.count - 1];
    *size = file->size;
    return file->bytes;
}

static salvo_status check_piece(const salvo_import *import, const struct mesh_source *piece) {
    if (piece->triangle_count > TREE_MAX_ITEMS - import->materials.count ||
        piece->vertex_count > UINT32_MAX / 3 - import->vertices.count / 3)
        return error_set(error_of(import), SALVO_ERROR_FILE,
                         "%s: a mesh may have at most %u triangles and %u vertices", import->path,
                         TREE_MAX_ITEMS, UINT32_MAX / 3);
    for (size_t i = 0; i < 3 * piece->vertex_count; i++)
        if (!(fabsf(piece->vertices[i]) <= MAX_MAGNITUDE))
            return error_set(error_of(import), SALVO_ERROR_FILE,
                             "%s: coordinates must be finite and within %g, but one is %g", import->path,
                             MAX_MAGNITUDE, piece->vertices[i]);
    for (size_t i = 0; i < 3 * piece->triangle_count; i++)
        if (piece->indices[i] >= piece->vertex_count)
            return error_set(error_of(import), SALVO_ERROR_FILE,
                             "%s: a triangle names vertex %u of %zu, counting from 0", import->path,
                             piece->indices[i], piece->vertex_count);
    return SALVO_OK;
}

static salvo_status add_piece(salvo_import *import, const struct mesh_source *piece, const char *material) {
    TRY(check_piece(import, piece));
    struct shape_maker maker = catalog_shape_maker(&import->engine->catalog);
    size_t floats = 3 * piece->vertex_count, corners = 3 * piece->triangle_count;
    name_id name = 0;
    if (!names_intern(maker.allocator, maker.names, material, &name) ||
        !array_reserve(maker.allocator, &import->vertices, import->vertices.count + floats) ||
        !array_reserve(maker.allocator, &import->indices, import->indices.count + corners) ||
        !array_reserve(maker.allocator, &import->materials, import->materials.count + piece->triangle_count))
        return error_out_of_memory(maker.error);
    uint32_t first = (uint32_t)(import->vertices.count / 3);
    for (size_t i = 0; i < floats; i++)
        import->vertices.items[import->vertices.count++] = piece->vertices[i];
    for (size_t i = 0; i < corners; i++)
        import->indices.items[import->indices.count++] = first + piece->indices[i];
    for (size_t i = 0; i < piece->triangle_count; i++)
        import->materials.items[import->materials.count++] = name;
    import->has_materials = import->has_materials || name != 0;
    engine_spend_on_request(import->engine, (uint64_t)piece->triangle_count * COST_OF_IMPORTED_TRIANGLE);
    return SALVO_OK;
}

void import_add(salvo_import *import, const float *vertices, size_t vertex_count, const uint32_t *indices,
                size_t triangle_count, const char *material) {
    if (import->status != SALVO_OK || triangle_count == 0) return;
    struct mesh_source piece = {vertices, vertex_count, indices, triangle_count, NULL};
    import->status = add_piece(import, &piece, material && *material ? material : NULL);
}

static void free_files(salvo_import *import) {
    const salvo_allocator *allocator = &import->engine->def.allocator;
    for (size_t i = 0; i < import->files.count; i++)
        memory_free(allocator, import->files.items[i].bytes, import->files.items[i].size + 1, 1);
    array_free(allocator, &import->files);
}

static salvo_status shape_from_import(salvo_import *import, salvo_shape **shape) {
    if (import->materials.count == 0) import_fail(import, "it has no faces");
    TRY(import->status);
    struct shape_maker maker = catalog_shape_maker(&import->engine->catalog);
    struct mesh_source source = {import->vertices.items, import->vertices.count / 3, import->indices.items,
                                 import->materials.count,
                                 import->has_materials ? import->materials.items : NULL};
    return shape_mesh_from_source(&maker, &source, shape);
}

/* The OBJ reader would say only that such a file is binary, or has no faces. */
static bool needs_importer(const char *path) {
    static const char *const endings[] = {".gltf", ".glb", ".fbx", ".stl", ".ply"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++)
        if (strcasecmp(ending, endings[i]) == 0) return true;
    return false;
}

static salvo_status load_obj(salvo_engine *engine, const char *path, salvo_shape **shape) {
    struct shape_maker maker = catalog_shape_maker(&engine->catalog);
    if (needs_importer(path))
        return error_set(
            maker.error, SALVO_ERROR_FILE,
            "%s: this program reads only OBJ meshes. The salvo command and demo read this format "
            "if they are built with libassimp-dev and libjansson-dev, which `make setup` "
            "installs. Any other host must set import_mesh in its salvo_engine_def",
            path);
    const char *bytes = NULL;
    size_t size = 0;
    salvo_status status = file_read(engine, path, &bytes, &size);
    engine_spend_on_request(engine, size * COST_OF_OBJ_BYTE);
    if (status == SALVO_OK) status = shape_from_obj(&maker, bytes, size, path, shape);
    file_trim_scratch(engine);
    return status;
}

salvo_status file_load_mesh(salvo_engine *engine, const char *path, salvo_shape **shape) {
    const salvo_engine_def *def = &engine->def;
    salvo_import import = {.engine = engine, .path = path};
    bool is_imported = def->import_mesh && def->import_mesh(def->import_mesh_context, &import, path);
    free_files(&import);
    salvo_status status = is_imported ? shape_from_import(&import, shape) : load_obj(engine, path, shape);
    array_free(&def->allocator, &import.vertices);
    array_free(&def->allocator, &import.indices);
    array_free(&def->allocator, &import.materials);
    return status;
}
