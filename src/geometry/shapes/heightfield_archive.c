/* Its sizes, its materials, its cells or none, and its heights as runs of little-endian floats. */
#include "geometry/shapes/heightfield_archive.h"

#include "base/little_endian.h"

enum {
    HEIGHTS_IN_RUN = 1024
};

static size_t run_length(size_t first, size_t count) {
    return count - first < HEIGHTS_IN_RUN ? count - first : HEIGHTS_IN_RUN;
}

/* All but the heights. What is read points into the input, and into `materials`. */
static void move_layout(struct archive *archive, salvo_heightfield_def *def, const char **materials) {
    def->columns = archive_integer(archive, "columns", def->columns, MAX_HEIGHTS);
    def->rows = archive_integer(archive, "rows", def->rows, MAX_HEIGHTS);
    def->cell_size = archive_number(archive, "a cell's size", def->cell_size, 0, MAX_MAGNITUDE);
    def->material_count =
        archive_integer(archive, "materials", def->material_count, MAX_HEIGHTFIELD_MATERIALS);
    for (size_t i = 0; i < def->material_count; i++)
        materials[i] = archive_text(archive, "material", def->materials[i]);
    size_t length = def->cells ? heightfield_cell_count(def) : 0;
    const char *cells = archive_bytes(archive, "cells", def->cells ? (const char *)def->cells : "", &length);
    def->cells = length > 0 ? (const uint8_t *)cells : NULL;
    archive_require(archive, length == 0 || length == heightfield_cell_count(def),
                    "a heightfield has the wrong count of cells");
}

void heightfield_put(struct archive *archive, const struct heightfield *field) {
    salvo_heightfield_def def = field->def;
    const char *materials[MAX_HEIGHTFIELD_MATERIALS];
    move_layout(archive, &def, materials);
    size_t count = archive_count(archive, "heights", def.columns * def.rows, 0);
    for (size_t first = 0; first < count; first += HEIGHTS_IN_RUN) {
        uint8_t bytes[HEIGHTS_IN_RUN * sizeof(float)];
        size_t length = run_length(first, count) * sizeof(float);
        encode_floats(def.heights + first, bytes, run_length(first, count));
        archive_bytes(archive, "heights", (const char *)bytes, &length);
    }
}

salvo_status heightfield_read(struct archive *archive, const struct shape_maker *maker, salvo_shape **shape) {
    const char *materials[MAX_HEIGHTFIELD_MATERIALS] = {0};
    salvo_heightfield_def def = {.materials = materials};
    move_layout(archive, &def, materials);
    size_t count = archive_count(archive, "heights", 0, sizeof(float));
    if (!archive_require(archive, count > 0 && count == (uint64_t)def.columns * def.rows,
                         "a heightfield has the wrong count of heights"))
        return SALVO_OK;
    float *heights = memory_new(archive->allocator, count, sizeof *heights);
    if (!heights) return error_out_of_memory(maker->error);
    for (size_t first = 0; first < count && archive_is_ok(archive); first += HEIGHTS_IN_RUN) {
        size_t length = 0;
        const char *bytes = archive_bytes(archive, "heights", NULL, &length);
        if (archive_require(archive, length == run_length(first, count) * sizeof(float),
                            "a run of heights has the wrong length"))
            decode_floats((const uint8_t *)bytes, heights + first, run_length(first, count));
    }
    def.heights = heights;
    salvo_status status = archive_is_ok(archive) ? shape_heightfield(maker, &def, shape) : SALVO_OK;
    memory_free(archive->allocator, heights, count, sizeof *heights);
    return status;
}
