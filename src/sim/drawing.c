#include "sim/drawing.h"

#include "sim/store/flight.h"

salvo_status projectile_list(struct world *world, id_list *ids) {
    if (!array_reserve(world->env.allocator, ids, ids->count + world->state.projectiles.count))
        return error_out_of_memory(error_of(world));
    for (const struct projectile *p = projectiles_next(&world->state.projectiles, NULL); p;
         p = projectiles_next(&world->state.projectiles, p))
        ids->items[ids->count++] = projectile_id(p);
    return SALVO_OK;
}

static void store_rotation(quaternion rotation, float *xyzw) {
    vec_to_floats(vec(rotation.x, rotation.y, rotation.z), xyzw);
    xyzw[3] = (float)rotation.w;
}

/* quat_look for a +y up, as a yaw times a pitch, at a third of the cost. False if it is too steep for that.
 */
static bool store_upright_look(vector velocity, float *xyzw) {
    float x = (float)velocity.x, y = (float)velocity.y, z = (float)velocity.z;
    float level = sqrtf(x * x + z * z);
    if (!(level > 1e-4f && level + fabsf(y) < 1e6f)) return false;
    float yaw[2][2] = {{level + z, -x}, {-x, level - z}};
    float yaw_sine = yaw[z < 0][0], yaw_cosine = yaw[z < 0][1];
    float pitch_cosine = level + sqrtf(level * level + y * y);
    float scale =
        1 / sqrtf((yaw_sine * yaw_sine + yaw_cosine * yaw_cosine) * (y * y + pitch_cosine * pitch_cosine));
    xyzw[0] = yaw_cosine * y * scale;
    xyzw[1] = yaw_sine * pitch_cosine * scale;
    xyzw[2] = -yaw_sine * y * scale;
    xyzw[3] = yaw_cosine * pitch_cosine * scale;
    return true;
}

static void store_pose(const struct world *world, const struct projectile *p, double time, float *position,
                       float *rotation) {
    if (!flight_is_free(p) || p->posed) {
        vec_to_floats(flight_position(world, p, time), position);
    } else {
        struct arc segment = flight_segment_arc(world, p);
        double elapsed = time - flight_start(world, p);
        vec_to_floats(arc_position(&segment, elapsed), position);
        vector velocity =
            p->cold && elapsed > 0 ? flight_velocity(world, p, time) : arc_velocity(&segment, elapsed);
        if (world->env.settings.up.y == 1 && store_upright_look(velocity, rotation)) return;
    }
    store_rotation(flight_rotation(world, p, time), rotation);
}

/* A segment of a smooth flight stands well for the one before it, but a bounce is a corner. */
static double previous_time(const struct world *world, const struct projectile *p) {
    return greater(world->state.clock.step_start,
                   p->bounced || !flight_is_free(p) ? flight_start(world, p) : p->birth);
}

static inline void fetch_ahead(const struct projectile_store *store, const struct projectile *p) {
    uint32_t ahead = p->slot + 2 * LANES;
    if (ahead / PAGE_SLOTS >= store->pages.count) return;
    projectile_prefetch(projectiles_at(store, ahead));
    if (ahead % LANES == 0) projectiles_prefetch(store, ahead);
}

salvo_status projectile_arrays(struct world *world, const salvo_projectile_arrays **arrays) {
    struct drawing *drawing = &world->cache.drawing;
    const struct projectile_store *store = &world->state.projectiles;
    size_t room = store->count, count = 0;
    if (!array_reserve(world->env.allocator, &drawing->ids, room) ||
        !array_reserve(world->env.allocator, &drawing->prefabs, room) ||
        !array_reserve(world->env.allocator, &drawing->numbers, room * 2 * (3 + 4) + 1))
        return error_out_of_memory(error_of(world));

    float *positions = drawing->numbers.items;
    float *previous = positions + 3 * room;
    float *rotations = previous + 3 * room;
    float *previous_rotations = rotations + 4 * room;
    for (const struct projectile *p = projectiles_next(store, NULL); p;
         p = projectiles_next(store, p), count++) {
        fetch_ahead(store, p);
        drawing->ids.items[count] = projectile_id(p);
        drawing->prefabs.items[count] = prefab_of(world, p)->definition;
        store_pose(world, p, flight_now(world, p), positions + 3 * count, rotations + 4 * count);
        store_pose(world, p, previous_time(world, p), previous + 3 * count, previous_rotations + 4 * count);
    }
    drawing->arrays =
        (salvo_projectile_arrays){count,    drawing->ids.items, drawing->prefabs.items, positions,
                                  previous, rotations,          previous_rotations};
    *arrays = &drawing->arrays;
    return SALVO_OK;
}

/* ---- Into the host's memory ---- */

static salvo_status settle_strides(struct error *error, salvo_draw_def *def) {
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
        if (array->stride == 0) array->stride = arrays[i].size;
        if (array->first && array->stride < arrays[i].size)
            return error_set(error, SALVO_ERROR_ARGUMENT,
                             "the stride of %s is in bytes, and must be at least %zu, got %zu",
                             arrays[i].name, arrays[i].size, array->stride);
    }
    return SALVO_OK;
}

/* A copy, because an instance buffer may be packed without regard to alignment. */
static inline void put(salvo_draw_array array, size_t index, const void *value, size_t size) {
    if (array.first) memcpy((char *)array.first + index * array.stride, value, size);
}

static inline void put_vector(salvo_draw_array array, size_t index, vector value) {
    float floats[3];
    vec_to_floats(value, floats);
    put(array, index, floats, sizeof floats);
}

static inline void put_pose(const struct world *world, const struct projectile *p, double time,
                            salvo_draw_array positions, salvo_draw_array rotations, size_t index) {
    if (!rotations.first) {
        put_vector(positions, index, flight_position(world, p, time));
        return;
    }
    float position[3], rotation[4];
    store_pose(world, p, time, position, rotation);
    put(positions, index, position, sizeof position);
    put(rotations, index, rotation, sizeof rotation);
}

salvo_status projectiles_draw(struct world *world, salvo_draw_def def, size_t *count) {
    const struct projectile_store *store = &world->state.projectiles;
    *count = store->count;
    TRY(settle_strides(error_of(world), &def));
    if (store->count > def.capacity)
        return error_set(error_of(world), SALVO_ERROR_LIMIT,
                         "there are %zu projectiles to draw, but the capacity is %zu", store->count,
                         def.capacity);
    size_t index = 0;
    for (const struct projectile *p = projectiles_next(store, NULL); p;
         p = projectiles_next(store, p), index++) {
        fetch_ahead(store, p);
        salvo_id id = projectile_id(p);
        put(def.ids, index, &id, sizeof id);
        if (def.prefabs.first)
            put(def.prefabs, index, &prefab_of(world, p)->definition, sizeof(salvo_prefab));
        put(def.owners, index, &p->owner, sizeof p->owner);
        put(def.user_ids, index, &p->user_id, sizeof p->user_id);
        double now = flight_now(world, p);
        if (def.positions.first || def.rotations.first)
            put_pose(world, p, now, def.positions, def.rotations, index);
        if (def.velocities.first) put_vector(def.velocities, index, flight_velocity(world, p, now));
        if (def.previous_positions.first || def.previous_rotations.first)
            put_pose(world, p, previous_time(world, p), def.previous_positions, def.previous_rotations,
                     index);
    }
    *count = index;
    return SALVO_OK;
}
