/* Halves blocks of cells down to single ones, nearest first, and drops those whose boxes are out of reach. */
#include "geometry/shapes/heightfield_walk.h"

struct walk {
    const struct heightfield *field;
    struct arc arc;
    bool is_along;
    double radius;
    double limit; /* A time along the arc, or else a distance from its start. */
    tree_visit *visit;
    void *context;
};

struct block {
    size_t column, row; /* Among those of its level. */
    struct height_range range;
    double first,
        last; /* The arc is in reach only between these times. Near a point, `first` is the distance. */
};

/* How long until a coordinate is between `low` and `high`. */
static inline double time_to_slab(double place, double rate, double acceleration, double low, double high) {
    if (place > high) return fall_time(place - high, rate, acceleration);
    return place < low ? fall_time(low - place, -rate, -acceleration) : 0;
}

/* Narrows the block's times from both ends. False if none are left. */
static inline bool clip(struct block *block, double place, double rate, double acceleration, double low,
                        double high) {
    double first = block->first, last = block->last;
    block->first += time_to_slab(place + (rate + acceleration * first / 2) * first,
                                 rate + acceleration * first, acceleration, low, high);
    if (!(block->first <= last)) return false;
    last -= time_to_slab(place + (rate + acceleration * last / 2) * last, -(rate + acceleration * last),
                         acceleration, low, high);
    block->last = greater(last, block->first);
    return true;
}

/* Takes a block that has its parent's range and times, and makes them its own. */
static bool reaches(const struct walk *walk, int level, struct block *block) {
    const salvo_heightfield_def *def = &walk->field->def;
    if (block->column >= blocks_along(def->columns, level) || block->row >= blocks_along(def->rows, level))
        return false;
    const struct arc *arc = &walk->arc;
    double width = def->cell_size * (double)((size_t)1 << level), radius = walk->radius;
    vector low = vec((double)block->column * width - radius, 0, (double)block->row * width - radius);
    vector high = vec_add(low, vec_all(width + 2 * radius));
    if (walk->is_along &&
        !(clip(block, arc->position.x, arc->velocity.x, arc->acceleration.x, low.x, high.x) &&
          clip(block, arc->position.z, arc->velocity.z, arc->acceleration.z, low.z, high.z)))
        return false;

    if (level == 0) block->range = heightfield_cell_range(def, block->column, block->row);
    if (level >= FIRST_RANGED_LEVEL)
        block->range = *heightfield_range(walk->field, level, block->column, block->row);
    if (block->range.low > block->range.high) return false;
    low.y = block->range.low - radius;
    high.y = block->range.high + radius;
    if (walk->is_along)
        return clip(block, arc->position.y, arc->velocity.y, arc->acceleration.y, low.y, high.y);
    block->first = vec_distance(arc->position, vec_max(low, vec_min(arc->position, high)));
    return true;
}

static void visit_cell(struct walk *walk, const struct block *cell) {
    uint32_t first = (uint32_t)(2 * (cell->row * (walk->field->def.columns - 1) + cell->column));
    walk->limit = walk->visit(walk->context, first);
    if (cell->first <= walk->limit) walk->limit = walk->visit(walk->context, first + 1);
}

/* Walks the two by two blocks of a level that start with `corner`. */
static void walk_square(struct walk *walk, int level, const struct block *corner) {
    struct block blocks[4];
    int count = 0;
    for (size_t i = 0; i < 4; i++) {
        struct block block = {corner->column + i % 2, corner->row + i / 2, corner->range, corner->first,
                              lesser(corner->last, walk->limit)};
        if (!reaches(walk, level, &block)) continue;
        int place = count++;
        for (; place > 0 && blocks[place - 1].first > block.first; place--)
            blocks[place] = blocks[place - 1];
        blocks[place] = block;
    }
    for (int i = 0; i < count && blocks[i].first <= walk->limit; i++) {
        if (level == 0) {
            visit_cell(walk, &blocks[i]);
            continue;
        }
        blocks[i].column *= 2;
        blocks[i].row *= 2;
        walk_square(walk, level - 1, &blocks[i]);
    }
}

static size_t cell_at(double place, double cell_size, size_t heights) {
    return (size_t)clamp(place / cell_size, 0, (double)(heights - 2));
}

/* Starts at the lowest level at which one square covers the ground from `low` to `high`, so that a short
 * sweep costs the same in a field of any size. */
static void walk_between(struct walk *walk, vector low, vector high) {
    const salvo_heightfield_def *def = &walk->field->def;
    size_t columns[2] = {cell_at(low.x - walk->radius, def->cell_size, def->columns),
                         cell_at(high.x + walk->radius, def->cell_size, def->columns)};
    size_t rows[2] = {cell_at(low.z - walk->radius, def->cell_size, def->rows),
                      cell_at(high.z + walk->radius, def->cell_size, def->rows)};
    int level = 0;
    while ((columns[1] >> level) - (columns[0] >> level) > 1 || (rows[1] >> level) - (rows[0] >> level) > 1)
        level++;
    walk_square(
        walk, level,
        &(struct block){columns[0] >> level, rows[0] >> level, {-INFINITY, INFINITY}, 0, walk->limit});
}

/* More than rounding can move a point of the walk. */
static double slack_for(const struct heightfield *field, double distance) {
    return 0x1p-40 * (distance + field->def.cell_size * (double)(field->def.columns + field->def.rows));
}

static vector lowest_corner(const struct arc *arc, double sign, double duration) {
    vector place = vec_scale(arc->position, sign), rate = vec_scale(arc->velocity, sign),
           pull = vec_scale(arc->acceleration, sign);
    return vec(sign * lowest_height(place.x, rate.x, pull.x, duration), 0,
               sign * lowest_height(place.z, rate.z, pull.z, duration));
}

void heightfield_walk_along(const struct heightfield *field, const struct arc *arc, double duration,
                            double radius, tree_visit *visit, void *context) {
    double travel =
        (vec_taxicab_length(arc->velocity) + vec_taxicab_length(arc->acceleration) * duration) * duration;
    radius += slack_for(field, vec_taxicab_length(arc->position) + travel);
    struct walk walk = {field, *arc, true, radius, duration, visit, context};
    walk_between(&walk, lowest_corner(arc, 1, duration), lowest_corner(arc, -1, duration));
}

void heightfield_walk_near(const struct heightfield *field, vector point, double distance, tree_visit *visit,
                           void *context) {
    double slack = slack_for(field, vec_taxicab_length(point));
    struct walk walk = {field, {.position = point}, false, slack, distance, visit, context};
    if (distance >= 0)
        walk_between(&walk, vec_sub(point, vec_all(distance)), vec_add(point, vec_all(distance)));
}
