/* A grid of heights. Each cell is two two-sided triangles, which are worked out when they are needed. */
#ifndef SALVO_GEOMETRY_SHAPES_HEIGHTFIELD_H
#define SALVO_GEOMETRY_SHAPES_HEIGHTFIELD_H

#include "geometry/shapes/shape.h"

#define MAX_HEIGHTS 100000000

enum {
    MAX_HEIGHTFIELD_MATERIALS = SALVO_HOLE - 1,
    /* A block of level n is 2^n cells wide. Those of lower levels keep no range, which would double the
     * memory. */
    FIRST_RANGED_LEVEL = 3,
    MAX_LEVELS = 28
};

/* Of the heights in a block. It is empty if there are only holes. */
struct height_range {
    float low, high;
};

struct heightfield {
    salvo_heightfield_def def; /* It owns the arrays. */
    const char *material_texts[MAX_HEIGHTFIELD_MATERIALS];
    name_id materials[SALVO_HOLE + 1]; /* By the value of a cell. */
    int top_level;                     /* At which one block holds all. */
    size_t level_starts[MAX_LEVELS];   /* In `ranges`. */
    struct height_range *ranges;
    size_t range_count;
    float *drawn; /* Made on demand. */
    size_t drawn_count;
};

/* Checks and copies the def's arrays, and makes a shape with one reference. */
salvo_status shape_heightfield(const struct shape_maker *maker, const salvo_heightfield_def *def,
                               salvo_shape **shape);

/* How many blocks of a level lie along a side with this many heights. */
static inline size_t blocks_along(size_t heights, int level) {
    return ((heights - 2) >> level) + 1;
}

static inline size_t heightfield_cell_count(const salvo_heightfield_def *def) {
    return (def->columns - 1) * (def->rows - 1);
}

static inline struct height_range *heightfield_range(const struct heightfield *field, int level,
                                                     size_t column, size_t row) {
    return &field
                ->ranges[field->level_starts[level] + row * blocks_along(field->def.columns, level) + column];
}

static inline bool heightfield_is_hole(const salvo_heightfield_def *def, size_t column, size_t row) {
    return def->cells && def->cells[row * (def->columns - 1) + column] == SALVO_HOLE;
}

static inline struct height_range heightfield_cell_range(const salvo_heightfield_def *def, size_t column,
                                                         size_t row) {
    if (heightfield_is_hole(def, column, row)) return (struct height_range){INFINITY, -INFINITY};
    const float *near = def->heights + row * def->columns + column, *far = near + def->columns;
    return (struct height_range){(float)lesser(lesser(near[0], near[1]), lesser(far[0], far[1])),
                                 (float)greater(greater(near[0], near[1]), greater(far[0], far[1]))};
}

static inline vector heightfield_point(const salvo_heightfield_def *def, size_t column, size_t row) {
    return vec((double)column * def->cell_size, def->heights[row * def->columns + column],
               (double)row * def->cell_size);
}

/* Cell n has triangles 2n and 2n + 1, of which the first touches its corner of least x and z. Both face up.
 */
static inline void heightfield_triangle(const salvo_heightfield_def *def, uint32_t triangle,
                                        vector corners[3]) {
    size_t row = triangle / 2 / (def->columns - 1), column = triangle / 2 % (def->columns - 1),
           second = triangle % 2;
    corners[0] = heightfield_point(def, column + second, row + second);
    corners[1] = heightfield_point(def, column + second, row + 1 - second);
    corners[2] = heightfield_point(def, column + 1 - second, row + second);
}

#endif
