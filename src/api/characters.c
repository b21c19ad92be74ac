/* Poses, shapes, switching bodies off, and respawning. */
#include "api/api.h"
#include "script/world/objects.h"
#include "sim/character.h"
#include "sim/store/stance.h"

#include <string.h>

void salvo_pose_def_init(salvo_pose_def *def, size_t size) {
    api_write_def(def, size, &(salvo_pose_def){0}, sizeof *def);
}

static void read_floats(const void *context, struct stance *stance) {
    const salvo_pose_def def = *(const salvo_pose_def *)context;
    float numbers[4];
    for (size_t i = 0; def.positions && i < def.count; i++) {
        memcpy(numbers, (const char *)def.positions + i * def.position_stride, 3 * sizeof(float));
        stance->parts[i].pose.position = vec_from_floats(numbers);
    }
    for (size_t i = 0; def.rotations && i < def.count; i++) {
        memcpy(numbers, (const char *)def.rotations + i * def.rotation_stride, sizeof numbers);
        stance->parts[i].pose.rotation = (quaternion){numbers[0], numbers[1], numbers[2], numbers[3]};
    }
}

static salvo_status check_stride(struct error *error, const char *name, size_t *stride, size_t floats) {
    if (*stride == 0) *stride = floats * sizeof(float);
    if (*stride >= floats * sizeof(float)) return SALVO_OK;
    return error_set(error, SALVO_ERROR_ARGUMENT, "%s is in bytes, so it must be 0 or at least %zu, not %zu",
                     name, floats * sizeof(float), *stride);
}

salvo_status salvo_body_pose(salvo_world *world, salvo_id body, const salvo_pose_def *def) {
    WORLD_ENTRY(world, salvo_body_pose(world, body, def));
    TRY(api_check_change(world));
    struct error *error = &world->engine->catalog.error;
    salvo_pose_def whole = {0};
    TRY(api_check_pointer(world->engine, def, "def"));
    TRY(api_read_def(error, def, &whole, sizeof whole));
    TRY(check_stride(error, "position_stride", &whole.position_stride, 3));
    TRY(check_stride(error, "rotation_stride", &whole.rotation_stride, 4));
    return body_pose_parts(world->sim, body, whole.count, read_floats, &whole, whole.teleport);
}

salvo_status salvo_body_set_shape(salvo_world *world, salvo_id body, const salvo_shape *shape) {
    WORLD_ENTRY(world, salvo_body_set_shape(world, body, shape));
    TRY(api_check_change(world));
    return body_set_shape(world->sim, body, shape);
}

salvo_status salvo_body_set_enabled(salvo_world *world, salvo_id body, bool enabled) {
    WORLD_ENTRY(world, salvo_body_set_enabled(world, body, enabled));
    TRY(api_check_change(world));
    return body_set_enabled(world->sim, body, enabled);
}

salvo_status salvo_target_revive(salvo_world *world, salvo_id target, double health) {
    WORLD_ENTRY(world, salvo_target_revive(world, target, health));
    TRY(api_check_change(world));
    return objects_revive_owner(world, target, health);
}

salvo_status salvo_body_hitboxes(salvo_world *world, salvo_id body, const double *at,
                                 const salvo_compound_part **parts, size_t *count) {
    WORLD_ENTRY(world, salvo_body_hitboxes(world, body, at, parts, count));
    TRY(api_check_world(world));
    TRY(api_check_pointer(world->engine, (const void *)parts, "parts"));
    TRY(api_check_pointer(world->engine, count, "count"));
    world->hitboxes.count = 0;
    for (;;) {
        salvo_compound_part part;
        TRY(body_hitbox(world->sim, body, at, (uint32_t)world->hitboxes.count, &part));
        if (!part.shape) break;
        if (!array_push(&world->engine->def.allocator, &world->hitboxes, part))
            return error_out_of_memory(&world->engine->catalog.error);
    }
    *parts = world->hitboxes.items;
    *count = world->hitboxes.count;
    return SALVO_OK;
}
