#include "geometry/shapes/heightfield.h"

#include "geometry/shapes/shape_type.h"

#define MIN_CELL_SIZE 1e-4

enum {
    /* Along a side, which keeps the triangles under 5 MB. */
    MAX_DRAWN_CELLS = 256
};

static void heightfield_free(const salvo_allocator *allocator, struct heightfield *field) {
    const salvo_heightfield_def *def = &field->def;
    memory_free(allocator, (void *)def->heights, def->columns * def->rows, sizeof *def->heights);
    memory_free(allocator, (void *)def->cells, heightfield_cell_count(def), sizeof *def->cells);
    memory_free(allocator, field->ranges, field->range_count, sizeof *field->ranges);
    memory_free(allocator, field->drawn, field->drawn_count, 9 * sizeof *field->drawn);
    memory_free(allocator, field, 1, sizeof *field);
}

static void free_contents(salvo_shape *shape) {
    heightfield_free(&shape->allocator, shape->as.heightfield);
}

/* Returns how many triangles there are. `floats` may be NULL, to count them. */
static size_t draw_cells(const salvo_heightfield_def *def, float *floats) {
    static const int is_far[6][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 1}, {1, 0}, {0, 1}};
    size_t across = (def->columns - 2) / MAX_DRAWN_CELLS + 1, down = (def->rows - 2) / MAX_DRAWN_CELLS + 1,
           count = 0;
    for (size_t row = 0; row + 1 < def->rows; row += down)
        for (size_t column = 0; column + 1 < def->columns; column += across) {
            if (heightfield_is_hole(def, column, row)) continue;
            size_t columns[2] = {column, column + across < def->columns ? column + across : def->columns - 1};
            size_t rows[2] = {row, row + down < def->rows ? row + down : def->rows - 1};
            for (size_t i = 0; floats && i < 6; i++)
                vec_to_floats(heightfield_point(def, columns[is_far[i][0]], rows[is_far[i][1]]),
                              floats + 9 * count + 3 * i);
            count += 2;
        }
    return count;
}

static const float *triangles(const salvo_shape *shape, size_t *count) {
    struct heightfield *field = shape->as.heightfield;
    if (!field->drawn) {
        size_t wanted = draw_cells(&field->def, NULL);
        if (wanted > 0) field->drawn = memory_new(&shape->allocator, wanted, 9 * sizeof *field->drawn);
        if (field->drawn) field->drawn_count = draw_cells(&field->def, field->drawn);
    }
    *count = field->drawn_count;
    return field->drawn;
}

static const struct shape_type heightfield_type = {.name = "heightfield",
                                                   .kind = SHAPE_HEIGHTFIELD,
                                                   .public_type = SALVO_SHAPE_MESH,
                                                   .triangles = triangles,
                                                   .free_contents = free_contents};

static salvo_status check_sizes(struct error *error, const salvo_heightfield_def *def) {
    if (def->columns < 2 || def->rows < 2)
        return error_set(error, SALVO_ERROR_ARGUMENT,
                         "a heightfield must have at least 2 columns and 2 rows, not %zu and %zu",
                         def->columns, def->rows);
    if (def->rows > MAX_HEIGHTS / def->columns)
        return error_set(error, SALVO_ERROR_LIMIT,
                         "a heightfield may have at most %d heights, not %zu by %zu", MAX_HEIGHTS,
                         def->columns, def->rows);
    double largest = MAX_MAGNITUDE / (greater((double)def->columns, (double)def->rows) - 1);
    if (!(def->cell_size >= MIN_CELL_SIZE && def->cell_size <= largest))
        return error_set(error, SALVO_ERROR_ARGUMENT, "the cell size must be from %g to %g, not %g",
                         MIN_CELL_SIZE, largest, def->cell_size);
    if (def->material_count > MAX_HEIGHTFIELD_MATERIALS)
        return error_set(error, SALVO_ERROR_LIMIT, "a heightfield may have at most %d materials, not %zu",
                         MAX_HEIGHTFIELD_MATERIALS, def->material_count);
    return SALVO_OK;
}

static salvo_status check_arrays(struct error *error, const salvo_heightfield_def *def) {
    if (!def->heights) return error_set(error, SALVO_ERROR_ARGUMENT, "heights must not be NULL");
    if (def->material_count > 0 && !(def->materials && def->cells))
        return error_set(error, SALVO_ERROR_ARGUMENT,
                         "with a material_count, materials and cells must not be NULL");
    for (size_t i = 0; i < def->columns * def->rows; i++)
        if (!(fabsf(def->heights[i]) <= MAX_MAGNITUDE))
            return error_set(error, SALVO_ERROR_ARGUMENT,
                             "heights must be finite and within %g, but height %zu (counting from 0) is %g",
                             MAX_MAGNITUDE, i, def->heights[i]);
    for (size_t i = 0; def->cells && i < heightfield_cell_count(def); i++)
        if (def->cells[i] > def->material_count && def->cells[i] != SALVO_HOLE)
            return error_set(error, SALVO_ERROR_ARGUMENT,
                             "cell %zu (counting from 0) has material %d, but there are only %zu", i,
                             def->cells[i], def->material_count);
    return SALVO_OK;
}

static void *copy_of(const salvo_allocator *allocator, const void *items, size_t count, size_t size) {
    void *copy = items ? memory_new(allocator, count, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

static bool copy_def(const struct shape_maker *maker, struct heightfield *field,
                     const salvo_heightfield_def *def) {
    field->def = *def;
    field->def.size = sizeof *def;
    field->def.heights =
        copy_of(maker->allocator, def->heights, def->columns * def->rows, sizeof *def->heights);
    field->def.cells = copy_of(maker->allocator, def->cells, heightfield_cell_count(def), sizeof *def->cells);
    field->def.materials = field->material_texts;
    for (size_t i = 0; i < def->material_count; i++) {
        if (!names_intern(maker->allocator, maker->names, def->materials[i], &field->materials[i + 1]))
            return false;
        field->material_texts[i] = names_text(maker->names, field->materials[i + 1]);
    }
    return field->def.heights && (field->def.cells || !def->cells);
}

static void widen(struct height_range *range, struct height_range other) {
    range->low = other.low < range->low ? other.low : range->low;
    range->high = other.high > range->high ? other.high : range->high;
}

static bool build_ranges(const salvo_allocator *allocator, struct heightfield *field) {
    const salvo_heightfield_def *def = &field->def;
    for (int level = FIRST_RANGED_LEVEL; !field->top_level; level++) {
        size_t count = blocks_along(def->columns, level) * blocks_along(def->rows, level);
        field->level_starts[level] = field->range_count;
        field->range_count += count;
        if (count == 1) field->top_level = level;
    }
    field->ranges = memory_new(allocator, field->range_count, sizeof *field->ranges);
    if (!field->ranges) return false;
    for (size_t i = 0; i < field->range_count; i++)
        field->ranges[i] = (struct height_range){INFINITY, -INFINITY};
    for (size_t row = 0; row + 1 < def->rows; row++)
        for (size_t column = 0; column + 1 < def->columns; column++)
            widen(heightfield_range(field, FIRST_RANGED_LEVEL, column >> FIRST_RANGED_LEVEL,
                                    row >> FIRST_RANGED_LEVEL),
                  heightfield_cell_range(def, column, row));
    for (int level = FIRST_RANGED_LEVEL; level < field->top_level; level++)
        for (size_t row = 0; row < blocks_along(def->rows, level); row++)
            for (size_t column = 0; column < blocks_along(def->columns, level); column++)
                widen(heightfield_range(field, level + 1, column / 2, row / 2),
                      *heightfield_range(field, level, column, row));
    return true;
}

static salvo_shape measure(struct heightfield *field) {
    const salvo_heightfield_def *def = &field->def;
    struct height_range range = *heightfield_range(field, field->top_level, 0, 0);
    if (range.low > range.high) range = (struct height_range){0, 0};
    vector low = vec(0, range.low, 0), high = heightfield_point(def, def->columns - 1, def->rows - 1);
    high.y = range.high;
    salvo_shape model = {.type = &heightfield_type,
                         .as.heightfield = field,
                         .is_thin = true,
                         .triangle_count = 2 * heightfield_cell_count(def),
                         .reach = vec_length(vec_max(vec_abs(low), vec_abs(high)))};
    shape_set_bounds(&model, low, high);
    return model;
}

salvo_status shape_heightfield(const struct shape_maker *maker, const salvo_heightfield_def *def,
                               salvo_shape **shape) {
    TRY(check_sizes(maker->error, def));
    TRY(check_arrays(maker->error, def));
    struct heightfield *field = memory_new(maker->allocator, 1, sizeof *field);
    if (!field) return error_out_of_memory(maker->error);
    salvo_status status = copy_def(maker, field, def) && build_ranges(maker->allocator, field)
                              ? shape_new(maker, measure(field), shape)
                              : error_out_of_memory(maker->error);
    if (status != SALVO_OK) heightfield_free(maker->allocator, field);
    return status;
}
