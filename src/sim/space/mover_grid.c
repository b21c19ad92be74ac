#include "sim/space/mover_grid.h"

#include "base/compiler.h"
#include "sim/space/body_index.h"
#include "sim/space/body_walk.h"
#include "sim/store/flight.h"

#include <string.h>

enum {
    SAMPLES = 64,
    MOST_CELLS_ACROSS = 8, /* A box that spans more is tested on its own. */
    /* Rounding may add cells, and list_cells writes past its end. */
    ROOM_FOR_A_BOX = (MOST_CELLS_ACROSS + 3) * (MOST_CELLS_ACROSS + 3) * (MOST_CELLS_ACROSS + 3) + 4,
    FEWEST_SLOTS = 1 << 8,
    MOST_SLOTS = 1 << 27,
    BITS_PER_OCCUPANT = 32 /* When the table wraps, about one look in this many is a false alarm. */
};

static void insert_in_order(double *values, size_t count, double value) {
    for (; count > 0 && values[count - 1] > value; count--)
        values[count] = values[count - 1];
    values[count] = value;
}

/* Sorted. It mirrors the cull's own measure, but need not match it. */
static size_t sample_reaches(const struct world *world, double *reaches) {
    const struct projectile_store *store = &world->state.projectiles;
    size_t word_count = store->pages.count * PAGE_WORDS;
    size_t stride = word_count > SAMPLES ? word_count / SAMPLES : 1;
    size_t count = 0;
    double half_tick = world->state.clock.dt / 2;
    for (size_t word = 0; word < word_count && count < SAMPLES; word += stride) {
        const struct page *page = store->pages.items[word / PAGE_WORDS];
        uint64_t bits = page->colliding[word % PAGE_WORDS];
        if (!bits) continue;
        const struct projectile *p = &page->projectiles[word % PAGE_WORDS * 64 + lowest_bit(bits)];
        struct arc arc = flight_arc(world, p, world->state.clock.step_start + half_tick);
        insert_in_order(reaches, count++,
                        projectiles_block(store, p->slot)->radius[p->slot % LANES] +
                            (vec_length(arc.velocity) + vec_length(arc.acceleration) * half_tick) *
                                half_tick +
                            16 * float_spacing(arc.position) + 1e-3);
    }
    return count;
}

/* One tier for the common flights, and another if some are far faster or wider. */
static void choose_reaches(const struct world *world, struct mover_grid *map) {
    double reaches[SAMPLES];
    size_t count = sample_reaches(world, reaches);
    if (count == 0) return;
    size_t common = count / 4;
    while (common + 1 < count && reaches[common + 1] <= 4 * reaches[count / 4])
        common++;
    map->tiers[map->tier_count++].reach = (float)(1.1 * reaches[common]);
    if (common + 1 < count) map->tiers[map->tier_count++].reach = (float)(1.1 * reaches[count - 1]);
}

static inline float longest_side(const struct box *box) {
    float x = box->high[0] - box->low[0];
    float y = box->high[1] - box->low[1];
    float z = box->high[2] - box->low[2];
    y = y > z ? y : z;
    return x > y ? x : y;
}

static bool is_empty(const struct box *box) {
    return box->low[0] > box->high[0];
}

/* Of the boxes' longest sides, from a sample. It is the mean of roots, as one giant should not set the scale
 * for all. */
static float typical_side(const struct mover_grid *map) {
    float roots = 0, count = 0;
    for (size_t i = 0; i < map->boxes.count; i += 1 + map->boxes.count / SAMPLES) {
        if (is_empty(&map->boxes.items[i])) continue;
        roots += sqrtf(longest_side(&map->boxes.items[i]));
        count++;
    }
    return count > 0 ? roots * roots / (count * count) : 0;
}

/* Finer cells cost more to draw and pass fewer flights, so they pay when flights far outnumber bodies. */
static double cells_across(size_t flights, size_t bodies) {
    return clamp(sqrt(sqrt((double)flights / (double)bodies)) * 0.4, 0.6, 3);
}

static float rounding_within(const struct box *box) {
    return (float)(0x1p-19 * greater(vec_largest_magnitude(vec_from_floats(box->low)),
                                     vec_largest_magnitude(vec_from_floats(box->high))));
}

static float padding(const struct tier *tier, const struct box *bounds) {
    return tier->reach * (1 + 0x1p-19F) + 2 * rounding_within(bounds);
}

static uint32_t mask_for(double slots) {
    uint32_t count = FEWEST_SLOTS;
    while (count < slots && count < MOST_SLOTS)
        count *= 2;
    return count - 1;
}

static void lay_out(struct tier *tier, const struct box *bounds, double cell, double occupants) {
    float pad = padding(tier, bounds);
    tier->cells_per_metre = (float)(1 / greater(cell, (longest_side(bounds) + 4 * pad) * 0x1p-20));
    uint32_t cells[3];
    for (int axis = 0; axis < 3; axis++) {
        tier->origin[axis] = bounds->low[axis] - 2 * pad;
        /* Odd, so that rows that wrap round a table do not line up. */
        cells[axis] = (tier_cell(tier, bounds->high[axis] + pad, axis) + 1) | 1;
    }
    tier->stride_z = cells[0];
    tier->stride_y = cells[0] * cells[2];
    double cell_count = (double)cells[0] * cells[1] * cells[2];
    tier->bit_mask = mask_for(lesser(cell_count, occupants * BITS_PER_OCCUPANT));
    tier->head_mask = mask_for(lesser(cell_count, occupants * 2));
}

/* Adds an occupant for each cell of a box, with the cell's number in place of `next`. Returns the new end. */
static inline struct occupant *list_cells(const struct tier *tier, float pad, const struct box *box,
                                          uint32_t index, struct occupant *end) {
    uint32_t x = tier_cell(tier, box->low[0] - pad, 0), more_x = tier_cell(tier, box->high[0] + pad, 0) - x;
    uint32_t y = tier_cell(tier, box->low[1] - pad, 1), more_y = tier_cell(tier, box->high[1] + pad, 1) - y;
    uint32_t z = tier_cell(tier, box->low[2] - pad, 2), more_z = tier_cell(tier, box->high[2] + pad, 2) - z;
    uint32_t first = x + y * tier->stride_y + z * tier->stride_z;
    /* The sizes of boxes cannot be predicted, so the usual ones are written in full and then cut short. */
    if ((more_x | more_y | more_z) <= 1) {
        for (uint32_t layer = 0; layer <= more_z; layer++, first += tier->stride_z) {
            end[0] = (struct occupant){index, first};
            end[1] = (struct occupant){index, first + 1};
            end += 1 + more_x;
            end[0] = (struct occupant){index, first + tier->stride_y};
            end[1] = (struct occupant){index, first + tier->stride_y + 1};
            end += more_y + (more_y & more_x);
        }
        return end;
    }
    for (y = 0; y <= more_y; y++) {
        for (z = 0; z <= more_z; z++) {
            uint32_t cell = first + y * tier->stride_y + z * tier->stride_z;
            for (x = 0; x <= more_x; x += 4)
                for (uint32_t i = 0; i < 4; i++)
                    end[x + i] = (struct occupant){index, cell + x + i};
            end += 1 + more_x;
        }
    }
    return end;
}

static bool draw(struct world *world, struct tier tier, float pad, bool *has_large) {
    struct mover_grid *map = &world->cache.movers;
    size_t first = map->occupants.count;
    float largest = (float)map->largest_drawn;
    for (uint32_t index = 0; index < map->boxes.count; index++) {
        const struct box *box = &map->boxes.items[index];
        if (is_empty(box)) continue;
        if (longest_side(box) > largest) {
            *has_large = true;
            continue;
        }
        if (!array_reserve(world->env.allocator, &map->occupants, map->occupants.count + ROOM_FOR_A_BOX))
            return false;
        struct occupant *occupants = map->occupants.items;
        map->occupants.count =
            (size_t)(list_cells(&tier, pad, box, index, occupants + map->occupants.count) - occupants);
    }
    struct occupant *occupants = map->occupants.items;
    for (size_t i = first, count = map->occupants.count; i < count; i++) {
        uint32_t cell = occupants[i].next;
        tier.bits[(cell & tier.bit_mask) / 32] |= 1U << cell % 32;
        occupants[i].next = tier.heads[cell & tier.head_mask];
        tier.heads[cell & tier.head_mask] = (uint32_t)i;
    }
    return true;
}

static void add_large(struct mover_grid *map, struct box box) {
    if (map->large_count < MAX_LARGE_MOVERS) map->large[map->large_count++] = box_empty();
    map->large[map->large_count - 1] = box_union(map->large[map->large_count - 1], box);
}

static void set_large_apart(struct mover_grid *map) {
    map->bounds = box_empty();
    for (const struct box *box = map->boxes.items; box < map->boxes.items + map->boxes.count; box++) {
        if (longest_side(box) > (float)map->largest_drawn)
            add_large(map, *box);
        else
            map->bounds = box_union(map->bounds, *box);
    }
}

static bool draw_all(struct world *world) {
    struct mover_grid *map = &world->cache.movers;
    float pads[MAX_TIERS] = {0};
    for (size_t i = 0; i < map->tier_count; i++) {
        pads[i] = padding(&map->tiers[i], &map->bounds);
        map->largest_drawn =
            lesser(map->largest_drawn, MOST_CELLS_ACROSS / map->tiers[i].cells_per_metre - 2 * pads[i]);
    }
    map->occupants.count = 1;
    bool has_large = false;
    for (size_t i = 0; i < map->tier_count; i++)
        if (!draw(world, map->tiers[i], pads[i], &has_large)) return false;
    if (has_large) set_large_apart(map);
    return true;
}

static size_t bit_words(const struct tier *tier) {
    return tier->bit_mask / 32 + 1;
}

static bool draw_tiers(struct world *world, const struct body_set *set, size_t body_count) {
    struct mover_grid *map = &world->cache.movers;
    if (!array_copy(world->env.allocator, &map->boxes, &set->boxes) ||
        !array_copy(world->env.allocator, &map->slots, &set->members))
        return false;
    choose_reaches(world, map);
    double across = cells_across(world->state.projectiles.count, body_count), typical = typical_side(map);
    double occupants = (double)body_count * (across + 1) * (across + 1) * (across + 1);
    size_t word_count = 0;
    for (struct tier *tier = map->tiers; tier < map->tiers + map->tier_count; tier++) {
        lay_out(tier, &map->bounds, (typical + 2 * tier->reach) / across, occupants);
        word_count += bit_words(tier) + tier->head_mask + 1;
    }
    if (word_count == 0 || !array_reserve(world->env.allocator, &map->words, word_count)) return false;
    uint32_t *words = memset(map->words.items, 0, word_count * sizeof *words);
    for (struct tier *tier = map->tiers; tier < map->tiers + map->tier_count; tier++) {
        tier->bits = words;
        tier->heads = words + bit_words(tier);
        words = tier->heads + tier->head_mask + 1;
    }
    return draw_all(world);
}

/* False if the set has an unbounded body that the cull cannot rule out. */
static bool describe_planes(struct world *world, const struct body_set *set) {
    struct mover_grid *map = &world->cache.movers;
    double half_tick = world->state.clock.dt / 2, span = 1.001 * half_tick + 4 * INSTANT;
    map->plane_count = 0;
    for (size_t i = 0; i < set->unbounded.count; i++) {
        const struct body *body = bodies_at(&world->state.bodies, set->unbounded.items[i].slot);
        if (body->shape->kind != SHAPE_PLANE || i == MAX_MOVING_PLANES) return false;
        struct motion motion = body_motion(body, world->state.clock.step_start + half_tick);
        struct moving_plane *plane = &map->planes[map->plane_count++];
        vec_to_floats(motion.arc.position, plane->origin);
        vec_to_floats(quat_rotate(motion.rotation, body->shape->as.normal), plane->normal);
        plane->travel = (float)(vec_length(motion.arc.velocity) * span +
                                1e-5 * vec_taxicab_length(motion.arc.position) + 0.01);
        plane->turn = (float)(vec_length(motion.spin) * span + 1e-5);
    }
    return true;
}

static void draw_map(struct world *world) {
    struct mover_grid *map = &world->cache.movers;
    const struct body_set *set = &world->cache.index.sets[SET_MOVING];
    map->bounds = set->bounds;
    map->large_count = map->tier_count = 0;
    map->largest_drawn = MAX_MAGNITUDE;
    map->unbounded = !describe_planes(world, set) || set->pending.count > 0;
    bool has_others = map->unbounded || map->plane_count > 0;
    double drift = set_drift(set, world->cache.index.until - set->until);
    if (drift > 0) {
        /* The boxes lag, which they do only when flights are few. */
        map->any = set->members.count > 0 || has_others;
        if (!is_empty(&set->bounds))
            map->bounds =
                box_around(vec_from_floats(set->bounds.low), vec_from_floats(set->bounds.high), drift);
        return;
    }
    size_t body_count = set->members.count - set->gaps;
    map->any = body_count > 0 || has_others;
    /* With few flights, it is cheaper for each to ask the tree. */
    if (body_count == 0 || map->unbounded || world->state.projectiles.count < SAMPLES + body_count / 8)
        return;
    if (!draw_tiers(world, set, body_count)) map->tier_count = 0;
}

/* Returns what it added. */
static float allow_for_rounding(struct box *box) {
    float rounding = is_empty(box) ? 0 : rounding_within(box);
    if (rounding > 0) *box = box_around(vec_from_floats(box->low), vec_from_floats(box->high), rounding);
    return rounding;
}

void mover_grid_build(struct world *world) {
    struct mover_grid *map = &world->cache.movers;
    sets_measure(world, SET_MOVING);
    draw_map(world);
    world->cache.index.sets[SET_MOVING].is_in_grid =
        map->tier_count > 0 && map->large_count + map->plane_count == 0 && !world->env.catalog->cull;
    map->rounding = allow_for_rounding(&map->bounds);
    for (size_t i = 0; i < map->large_count; i++)
        allow_for_rounding(&map->large[i]);
}
