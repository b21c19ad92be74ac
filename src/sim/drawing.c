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

void drawing_pose(const struct world *world, const struct projectile *p, double time, float *position,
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
double drawing_earliest_time(const struct world *world, const struct projectile *p) {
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
        drawing_pose(world, p, flight_now(world, p), positions + 3 * count, rotations + 4 * count);
        drawing_pose(world, p, drawing_earliest_time(world, p), previous + 3 * count,
                     previous_rotations + 4 * count);
    }
    drawing->arrays =
        (salvo_projectile_arrays){count,    drawing->ids.items, drawing->prefabs.items, positions,
                                  previous, rotations,          previous_rotations};
    *arrays = &drawing->arrays;
    return SALVO_OK;
}
