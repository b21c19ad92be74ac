/* A page at a time: loops over whole blocks work out every lane as a free flight, in floats, which the
 * compiler turns into vector instructions. The few lanes that are something else are then put right. */
#include "sim/instances.h"

#include "base/compiler.h"
#include "sim/drawing.h"
#include "sim/store/check.h"
#include "sim/store/flight.h"

/* The projectiles of one page that are drawn, and where in the arrays each goes. */
struct chosen {
    const struct page *page, *next_page;
    uint64_t bits[PAGE_WORDS];
    size_t count;
    uint8_t slots[PAGE_SLOTS];
    uint32_t places[PAGE_SLOTS];
};

/* Each component of a value, for every slot of a page. */
typedef float page_values[4][PAGE_SLOTS];

/* The arrays that are for one time. */
struct view {
    double time;
    salvo_draw_array positions, rotations, velocities;
};

static salvo_prefab definition_of(const struct world *world, const struct projectile *p) {
    return prefab_of(world, p)->definition;
}

static uint64_t live_bits(const struct projectile_store *store, size_t page, size_t word) {
    uint64_t ghost = page == 0 && word == 0 ? (uint64_t)1 << GHOST_SLOT : 0;
    return store->pages.items[page]->taken[word] & ~ghost;
}

/* ---- Choosing and sorting ---- */

/* If groups are wanted, it leaves one for each prefab up to the last that is live, at the prefab's index. */
static salvo_status count_chosen(struct world *world, const salvo_draw_def *def, size_t *count) {
    const struct projectile_store *store = &world->state.projectiles;
    struct drawing *drawing = &world->cache.drawing;
    size_t found = 0;
    drawing->groups.count = 0;
    for (size_t word = 0; word < store->pages.count * PAGE_WORDS; word++) {
        const struct projectile *records = store->pages.items[word / PAGE_WORDS]->projectiles;
        for (uint64_t bits = live_bits(store, word / PAGE_WORDS, word % PAGE_WORDS); bits; bits &= bits - 1) {
            salvo_prefab prefab = definition_of(world, &records[word % PAGE_WORDS * 64 + lowest_bit(bits)]);
            if (def->only && prefab != def->only) continue;
            found++;
            if (!def->groups) continue;
            while (drawing->groups.count <= prefab)
                if (!array_push(world->env.allocator, &drawing->groups, (salvo_draw_group){0}))
                    return error_out_of_memory(error_of(world));
            drawing->groups.items[prefab].count++;
        }
    }
    *count = found;
    uint32_t first = 0;
    for (size_t prefab = 0; prefab < drawing->groups.count; prefab++) {
        salvo_draw_group *group = &drawing->groups.items[prefab];
        group->prefab = (salvo_prefab)prefab;
        group->first = first;
        first += group->count;
    }
    return SALVO_OK;
}

/* Drawing moves each group's `first` on to its end. */
static salvo_draw_groups finish_groups(struct drawing *drawing) {
    uint32_t first = 0;
    size_t kept = 0;
    for (size_t i = 0; i < drawing->groups.count; i++) {
        salvo_draw_group group = drawing->groups.items[i];
        if (group.count == 0) continue;
        drawing->groups.items[kept++] = (salvo_draw_group){group.prefab, first, group.count};
        first += group.count;
    }
    return (salvo_draw_groups){drawing->groups.items, kept};
}

static void choose_all(struct chosen *chosen, uint32_t first_place) {
    size_t count = 0;
    for (size_t word = 0; word < PAGE_WORDS; word++) {
        if (chosen->bits[word] == UINT64_MAX) {
            for (size_t i = 0; i < 64; i++)
                chosen->slots[count + i] = (uint8_t)(word * 64 + i);
            count += 64;
            continue;
        }
        for (uint64_t bits = chosen->bits[word]; bits; bits &= bits - 1)
            chosen->slots[count++] = (uint8_t)(word * 64 + lowest_bit(bits));
    }
    chosen->count = count;
    for (uint32_t i = 0; i < PAGE_SLOTS; i++)
        chosen->places[i] = first_place + i;
}

static void sort_into_groups(struct world *world, const salvo_draw_def *def, struct chosen *chosen) {
    size_t kept = 0;
    for (size_t i = 0; i < chosen->count; i++) {
        uint8_t slot = chosen->slots[i];
        salvo_prefab prefab = definition_of(world, &chosen->page->projectiles[slot]);
        if (def->only && prefab != def->only) {
            page_set_bit(chosen->bits, slot, false);
            continue;
        }
        if (def->groups) chosen->places[kept] = world->cache.drawing.groups.items[prefab].first++;
        chosen->slots[kept++] = slot;
    }
    chosen->count = kept;
}

/* ---- Free flights, a block at a time ---- */

static bool has_block(const struct chosen *chosen, size_t block) {
    return (uint8_t)(chosen->bits[block * LANES / 64] >> block * LANES % 64) != 0;
}

/* Returns whether any flight began after that time. */
static bool find_positions(const struct chosen *chosen, double time, float *restrict elapsed,
                           page_values *restrict positions) {
    uint32_t signs = 0;
    for (size_t index = 0; index < PAGE_BLOCKS; index++) {
        if (!has_block(chosen, index)) continue;
        const struct flight_block *block = &chosen->page->blocks[index];
        memory_prefetch(&chosen->next_page->blocks[index], sizeof *block);
        float seconds[LANES];
        for (size_t lane = 0; lane < LANES; lane++)
            seconds[lane] = (float)(time - block->start[lane]);
        for (size_t lane = 0; lane < LANES; lane++)
            signs |= seconds[lane] < 0;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
            for (size_t lane = 0; lane < LANES; lane++)
                (*positions)[axis][index * LANES + lane] =
                    block->position[axis][lane] +
                    (block->velocity[axis][lane] + block->acceleration[axis][lane] * (seconds[lane] / 2)) *
                        seconds[lane];
        memcpy(elapsed + index * LANES, seconds, sizeof seconds);
    }
    return signs;
}

static void find_velocities(const struct chosen *chosen, const float *restrict elapsed,
                            page_values *restrict velocities) {
    for (size_t index = 0; index < PAGE_BLOCKS; index++) {
        const struct flight_block *block = &chosen->page->blocks[index];
        for (int axis = 0; axis < 3 && has_block(chosen, index); axis++)
            for (size_t lane = 0; lane < LANES; lane++)
                (*velocities)[axis][index * LANES + lane] =
                    block->velocity[axis][lane] +
                    block->acceleration[axis][lane] * elapsed[index * LANES + lane];
    }
}

/* As store_upright_look in drawing.c. It means nothing where is_upright is false. */
static void find_rotations(const struct chosen *chosen, page_values *restrict velocities,
                           page_values *restrict rotations) {
    for (size_t index = 0; index < PAGE_BLOCKS; index++) {
        if (!has_block(chosen, index)) continue;
        for (size_t lane = 0; lane < LANES; lane++) {
            size_t slot = index * LANES + lane;
            float x = (*velocities)[0][slot], y = (*velocities)[1][slot], z = (*velocities)[2][slot];
            float level = sqrtf(x * x + z * z), along = level + fabsf(z), across = -x;
            float yaw_sine = z < 0 ? across : along, yaw_cosine = z < 0 ? along : across;
            float pitch_cosine = level + sqrtf(level * level + y * y);
            float scale = 1 / sqrtf((along * along + x * x) * (y * y + pitch_cosine * pitch_cosine));
            (*rotations)[0][slot] = yaw_cosine * y * scale;
            (*rotations)[1][slot] = yaw_sine * pitch_cosine * scale;
            (*rotations)[2][slot] = -yaw_sine * y * scale;
            (*rotations)[3][slot] = yaw_cosine * pitch_cosine * scale;
        }
    }
}

static bool is_upright(page_values velocities, size_t slot) {
    float level = fabsf(velocities[0][slot]) + fabsf(velocities[2][slot]);
    return level > 2e-4F && level + fabsf(velocities[1][slot]) < 1e6F;
}

/* ---- The rest, one at a time ---- */

static double time_for(const struct world *world, const struct projectile *p, double time) {
    double now = flight_now(world, p);
    return time >= world->state.clock.now ? now : lesser(now, greater(time, drawing_earliest_time(world, p)));
}

static void set_values(page_values values, size_t slot, const float *components, int count) {
    for (int i = 0; i < count; i++)
        values[i][slot] = components[i];
}

static void set_vector(page_values values, size_t slot, vector value) {
    float components[3];
    vec_to_floats(value, components);
    set_values(values, slot, components, 3);
}

/* Those that are stopped or attached, or whose present segment had not begun. Within a step it is all of
 * them, since any may have a contact still to come. */
static void find_unusual(const struct world *world, const struct chosen *chosen, const float *elapsed,
                         bool any_later, uint64_t *unusual) {
    for (size_t word = 0; word < PAGE_WORDS; word++)
        unusual[word] =
            chosen->bits[word] & (world->frame.stepping ? UINT64_MAX : ~chosen->page->colliding[word]);
    for (size_t i = 0; any_later && i < chosen->count; i++)
        if (elapsed[chosen->slots[i]] < 0) page_set_bit(unusual, chosen->slots[i], true);
}

static void mend_positions(const struct world *world, const struct page *page, const uint64_t *unusual,
                           double time, page_values positions) {
    for (size_t word = 0; word < PAGE_WORDS; word++) {
        for (uint64_t bits = unusual[word]; bits; bits &= bits - 1) {
            size_t slot = word * 64 + lowest_bit(bits);
            const struct projectile *p = &page->projectiles[slot];
            set_vector(positions, slot, flight_position(world, p, time_for(world, p, time)));
        }
    }
}

/* Under drag, a parabola's velocity is only near the true one. */
static void mend_velocities(const struct world *world, const struct chosen *chosen, const uint64_t *unusual,
                            double time, page_values velocities) {
    for (size_t i = 0; i < chosen->count; i++) {
        uint8_t slot = chosen->slots[i];
        const struct projectile *p = &chosen->page->projectiles[slot];
        memory_fetch(&chosen->next_page->projectiles[slot].cold);
        if (page_bit(unusual, slot) || (p->cold && !vec_is_zero(cold_of(world, p)->velocity_excess)))
            set_vector(velocities, slot, flight_velocity(world, p, time_for(world, p, time)));
    }
}

static void mend_rotations(const struct world *world, const struct chosen *chosen, const uint64_t *unusual,
                           double time, page_values velocities, page_values rotations) {
    bool is_y_up = world->env.settings.up.y == 1;
    for (size_t i = 0; i < chosen->count; i++) {
        uint8_t slot = chosen->slots[i];
        const struct projectile *p = &chosen->page->projectiles[slot];
        if (is_y_up && !page_bit(unusual, slot) && !p->posed && is_upright(velocities, slot)) continue;
        float position[3], rotation[4];
        drawing_pose(world, p, time_for(world, p, time), position, rotation);
        set_values(rotations, slot, rotation, 4);
    }
}

/* ---- Writing ---- */

/* These copy, because an instance buffer may be packed without regard to alignment. */
static inline void put_floats(salvo_draw_array array, const struct chosen *chosen, page_values values,
                              int count) {
    for (size_t i = 0, end = array.first ? chosen->count : 0; i < end; i++) {
        char *target = (char *)array.first + chosen->places[i] * array.stride;
        size_t slot = chosen->slots[i];
#pragma GCC unroll 4
        for (int component = 0; component < count; component++)
            memcpy(target + (size_t)component * sizeof(float), &values[component][slot], sizeof(float));
    }
}

static inline void put(salvo_draw_array array, size_t place, const void *value, size_t size) {
    if (array.first) memcpy((char *)array.first + place * array.stride, value, size);
}

static void draw_names(const struct world *world, const salvo_draw_def *def, const struct chosen *chosen) {
    if (!def->ids.first && !def->prefabs.first && !def->owners.first && !def->user_ids.first) return;
    for (size_t i = 0; i < chosen->count; i++) {
        const struct projectile *p = &chosen->page->projectiles[chosen->slots[i]];
        salvo_id id = projectile_id(p);
        salvo_prefab prefab = definition_of(world, p);
        put(def->ids, chosen->places[i], &id, sizeof id);
        put(def->prefabs, chosen->places[i], &prefab, sizeof prefab);
        put(def->owners, chosen->places[i], &p->owner, sizeof p->owner);
        put(def->user_ids, chosen->places[i], &p->user_id, sizeof p->user_id);
    }
}

static void draw_view(const struct world *world, const struct view *view, const struct chosen *chosen) {
    if (!view->positions.first && !view->rotations.first && !view->velocities.first) return;
    float elapsed[PAGE_SLOTS];
    page_values values, velocities;
    uint64_t unusual[PAGE_WORDS];
    find_unusual(world, chosen, elapsed, find_positions(chosen, view->time, elapsed, &values), unusual);
    mend_positions(world, chosen->page, unusual, view->time, values);
    put_floats(view->positions, chosen, values, 3);
    if (!view->rotations.first && !view->velocities.first) return;

    find_velocities(chosen, elapsed, &velocities);
    mend_velocities(world, chosen, unusual, view->time, velocities);
    put_floats(view->velocities, chosen, velocities, 3);
    if (!view->rotations.first) return;

    find_rotations(chosen, &velocities, &values);
    mend_rotations(world, chosen, unusual, view->time, velocities, values);
    put_floats(view->rotations, chosen, values, 4);
}

static void draw_pages(struct world *world, const salvo_draw_def *def) {
    const struct projectile_store *store = &world->state.projectiles;
    const struct clock *clock = &world->state.clock;
    const struct view present = {clock->now - (1 - def->alpha) * (clock->now - clock->step_start),
                                 def->positions, def->rotations, def->velocities};
    const struct view previous = {clock->step_start, def->previous_positions, def->previous_rotations, {0}};
    struct chosen chosen;
    uint32_t place = 0;
    for (size_t index = 0; index < store->pages.count; index++) {
        chosen.page = store->pages.items[index];
        if (page_is_empty(chosen.page)) continue;
        chosen.next_page = store->pages.items[index + (index + 1 < store->pages.count)];
        memory_fetch(chosen.next_page->taken);
        for (size_t word = 0; word < PAGE_WORDS; word++)
            chosen.bits[word] = live_bits(store, index, word);
        choose_all(&chosen, place);
        if (def->groups || def->only) sort_into_groups(world, def, &chosen);
        place += (uint32_t)chosen.count;
        draw_names(world, def, &chosen);
        draw_view(world, &present, &chosen);
        draw_view(world, &previous, &chosen);
    }
}

static salvo_status settle_strides(struct error *error, salvo_draw_def *def, bool *wants_any) {
    const struct {
        const char *name;
        salvo_draw_array *array;
        size_t size;
    } arrays[] = {{"ids", &def->ids, sizeof(salvo_id)},
                  {"prefabs", &def->prefabs, sizeof(salvo_prefab)},
                  {"owners", &def->owners, sizeof(salvo_id)},
                  {"user_ids", &def->user_ids, sizeof(uint64_t)},
                  {"positions", &def->positions, sizeof(float[3])},
                  {"rotations", &def->rotations, sizeof(float[4])},
                  {"velocities", &def->velocities, sizeof(float[3])},
                  {"previous_positions", &def->previous_positions, sizeof(float[3])},
                  {"previous_rotations", &def->previous_rotations, sizeof(float[4])}};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        salvo_draw_array *array = arrays[i].array;
        if (!array->first) continue;
        *wants_any = true;
        if (array->stride == 0) array->stride = arrays[i].size;
        if (array->stride < arrays[i].size)
            return error_set(error, SALVO_ERROR_ARGUMENT,
                             "the stride of %s is in bytes, and must be at least %zu, got %zu",
                             arrays[i].name, arrays[i].size, array->stride);
    }
    return SALVO_OK;
}

salvo_status instances_draw(struct world *world, salvo_draw_def def, size_t *count) {
    bool wants_any = false;
    *count = world->state.projectiles.count;
    TRY(settle_strides(error_of(world), &def, &wants_any));
    TRY(check_range(error_of(world), "alpha", def.alpha, 0, 1));
    if (def.groups) *def.groups = (salvo_draw_groups){0};
    if (def.groups || def.only) TRY(count_chosen(world, &def, count));
    if (wants_any && *count <= def.capacity) draw_pages(world, &def);
    if (def.groups) *def.groups = finish_groups(&world->cache.drawing);
    if (!wants_any || *count <= def.capacity) return SALVO_OK;
    return error_set(error_of(world), SALVO_ERROR_LIMIT,
                     "there are %zu projectiles to draw, but the capacity is %zu", *count, def.capacity);
}
