#include "sim/body.h"

#include "sim/motion/body_motion.h"
#include "sim/projectile.h"
#include "sim/rules/body_removal.h"
#include "sim/rules/sides.h"
#include "sim/space/body_index.h"
#include "sim/store/check.h"
#include "sim/store/host_events.h"
#include "sim/store/past.h"

static salvo_status check_def(struct error *error, const salvo_body_def *def, quaternion *rotation) {
    TRY(check_coordinates(error, "position", def->position));
    TRY(check_coordinates(error, "velocity", def->velocity));
    TRY(check_quaternion(error, "rotation", def->rotation, rotation));
    if (def->has_center) TRY(check_coordinates(error, "center", def->center));
    return check_range(error, "health", def->health, 0, INFINITY);
}

salvo_status body_add(struct world *world, const salvo_body_def *def, bool is_target, salvo_id *body) {
    struct catalog *catalog = world->env.catalog;
    quaternion rotation;
    unsigned layer = is_target ? LAYER_TARGETS : LAYER_WORLD;
    name_id names[3];
    *body = 0;
    TRY(check_def(error_of(world), def, &rotation));
    if (def->layer) TRY(catalog_layer(catalog, def->layer, &layer));
    TRY(catalog_name(catalog, def->team, &names[0]));
    TRY(catalog_name(catalog, def->material, &names[1]));
    TRY(catalog_name(catalog, def->ragdoll, &names[2]));
    if (is_predicting(world)) return SALVO_OK;

    TRY(keys_prepare(world));
    struct body *added = bodies_take(world);
    if (!added) return error_out_of_memory(error_of(world));
    added->shape = shape_retain(def->shape);
    added->layer = (uint8_t)layer;
    added->is_target = is_target;
    added->team = names[0];
    added->material = names[1];
    added->ragdoll = names[2];
    added->user_id = def->user_id;
    added->is_unseekable = def->is_unseekable;
    added->gives_no_cover = def->gives_no_cover;
    added->motion = (struct motion){{.position = def->position}, rotation, vec_zero()};
    added->velocity = def->velocity;
    added->center = def->has_center ? def->center : def->shape ? def->shape->center : vec_zero();
    added->has_own_center = def->has_center;
    added->survives_death = is_target && def->survives_death;
    added->is_disabled = def->is_disabled;
    if (is_target && def->health > 0) added->health = added->full_health = def->health;
    uint64_t sort = key_join(names_hash(def->team), is_target);
    added->key = (uint32_t)(keys_take_for_object(world, sort, 0, def->user_id, &def->position) >> 32);
    bodies_enter(world, added);
    *body = added->id;
    return SALVO_OK;
}

void body_remove(struct world *world, salvo_id body) {
    struct body *found = bodies_find(world, body);
    if (found && !found->is_proxy && !is_predicting(world)) bodies_retire(world, found);
}

bool body_is_alive(const struct world *world, salvo_id body) {
    return bodies_find(world, body) != NULL;
}

bool target_is_dead(const struct world *world, salvo_id target) {
    const struct body *found = bodies_find(world, target);
    return found && found->is_dead;
}

salvo_status body_read(const struct world *world, salvo_id body, salvo_body_info *info) {
    const struct body *found = bodies_find_readable(world, body);
    if (!found) return report_gone(world, "collider or target");
    const struct body *seen = body_as_seen(world, found);
    struct motion motion = body_motion(seen, world->state.clock.shown);
    *info = (salvo_body_info){.position = motion.arc.position,
                              .velocity = seen != found || found->sweeping || found->is_proxy || found->zone
                                              ? motion.arc.velocity
                                              : found->velocity,
                              .center = body_center(seen, world->state.clock.shown),
                              .rotation = motion.rotation,
                              .health = found->health,
                              .user_id = found->user_id,
                              .team = text_of(world, found->team),
                              .is_target = found->is_target,
                              .shape = seen->shape,
                              .is_disabled = found->is_disabled,
                              .is_dead = found->is_dead};
    return SALVO_OK;
}

salvo_status body_list(const struct world *world, id_list *ids) {
    const struct body_store *bodies = &world->state.bodies;
    if (!array_reserve(world->env.allocator, ids, ids->count + bodies->pool.count))
        return error_out_of_memory(error_of(world));
    for (uint32_t slot = 1; slot < bodies->pool.count; slot++) {
        const struct body *body = bodies_at(bodies, slot);
        if (!body->is_proxy && body_is_alive(world, body->id)) ids->items[ids->count++] = body->id;
    }
    return SALVO_OK;
}

uint64_t body_serial(const struct world *world, salvo_id body) {
    const struct body *found = bodies_find_readable(world, body);
    return found ? found->serial : 0;
}

const salvo_shape *body_shape(const struct world *world, salvo_id body) {
    const struct body *found = bodies_find_readable(world, body);
    return found ? found->shape : NULL;
}

const char *body_team(const struct world *world, salvo_id body) {
    const struct body *found = bodies_find_readable(world, body);
    return found ? text_of(world, found->team) : NULL;
}

const char *body_layer(const struct world *world, salvo_id body) {
    const struct body *found = bodies_find_readable(world, body);
    return found ? text_of(world, world->env.catalog->layers[found->layer]) : NULL;
}

salvo_status body_find_to_move(const struct world *world, salvo_id id, struct body **body) {
    *body = bodies_find(world, id);
    if (!*body) return report_gone(world, "collider or target");
    if ((*body)->zone && zones_at(&world->state.zones, *body)->carrier)
        return error_set(error_of(world), SALVO_ERROR_ARGUMENT,
                         "an attached zone moves only with its carrier");
    if (!(*body)->is_proxy) return SALVO_OK;
    return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "a projectile cannot be moved as a body");
}

salvo_status body_teleport(struct world *world, salvo_id body, const vector *position,
                           const quaternion *rotation) {
    struct body *found = NULL;
    quaternion unit;
    if (position) TRY(check_coordinates(error_of(world), "position", *position));
    if (rotation) TRY(check_quaternion(error_of(world), "rotation", *rotation, &unit));
    TRY(body_find_to_move(world, body, &found));
    if (is_predicting(world)) return SALVO_OK;
    struct body_change *change = &found->change;
    if (position) {
        change->has_position = true;
        change->has_goal = false;
        found->next_pose.position = *position;
    }
    if (rotation) {
        change->has_rotation = true;
        change->has_goal_rotation = false;
        found->next_pose.rotation = unit;
    }
    bodies_request_change(world, found);
    return SALVO_OK;
}

NEVER_INLINE static salvo_status set_goal(struct world *world, salvo_id body, const vector *position,
                                          const quaternion *rotation) {
    struct body *found = NULL;
    quaternion unit = quat_identity();
    TRY(check_coordinates(error_of(world), "position", *position));
    if (rotation) TRY(check_quaternion(error_of(world), "rotation", *rotation, &unit));
    TRY(body_find_to_move(world, body, &found));
    if (is_predicting(world)) return SALVO_OK;

    found->change.has_goal = true;
    found->change.has_goal_rotation = rotation != NULL;
    found->goal = *position;
    found->goal_rotation = unit;
    bodies_request_change(world, found);
    return SALVO_OK;
}

salvo_status body_move_to(struct world *world, salvo_id body, const vector *position,
                          const quaternion *rotation) {
    const struct body_store *bodies = &world->state.bodies;
    uint32_t slot = id_slot(body);
    if (rotation || id_kind(body) != ID_BODY || slot >= bodies->pool.count)
        return set_goal(world, body, position, rotation);
    /* Hosts move their bodies in the order in which they added them. */
    if (slot + 16 < bodies->pool.count)
        memory_prefetch(bodies_at(bodies, slot + 16), offsetof(struct body, destination));

    /* One that was moved on the last tick too needs only its goal. */
    struct body *found = bodies_at(bodies, slot);
    if (found->id != body || found->life != BODY_PRESENT || !found->active || found->zone ||
        found->load_count || !is_within_limits(*position) || is_predicting(world))
        return set_goal(world, body, position, NULL);
    found->change.has_goal = true;
    found->change.has_goal_rotation = false;
    found->goal = *position;
    return SALVO_OK;
}

salvo_status body_set_velocity(struct world *world, salvo_id body, vector velocity) {
    struct body *found = NULL;
    TRY(check_coordinates(error_of(world), "velocity", velocity));
    TRY(body_find_to_move(world, body, &found));
    if (is_predicting(world)) return SALVO_OK;
    found->change.has_velocity = true;
    found->next_velocity = velocity;
    bodies_request_change(world, found);
    return SALVO_OK;
}

static salvo_status find_target(const struct world *world, salvo_id id, struct body **target) {
    *target = bodies_find(world, id);
    if (!*target) return report_gone(world, "collider or target");
    if ((*target)->is_target) return SALVO_OK;
    return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "this is a collider, not a target");
}

salvo_status target_set_team(struct world *world, salvo_id target, const char *team) {
    struct body *found = NULL;
    name_id name = 0;
    TRY(find_target(world, target, &found));
    if (found->is_proxy) return projectile_set_team(world, target, team);
    TRY(catalog_name(world->env.catalog, team, &name));
    if (is_predicting(world) || found->team == name) return SALVO_OK;
    found->team = name;
    sets_note_team(world, found);
    sides_announce_change(world, NULL, found);
    return SALVO_OK;
}

bool body_is_seekable(const struct world *world, salvo_id body) {
    const struct body *found = bodies_find_readable(world, body);
    return found && found->is_target && !found->is_unseekable;
}

bool body_gives_cover(const struct world *world, salvo_id body) {
    const struct body *found = bodies_find_readable(world, body);
    return found && !found->gives_no_cover;
}

salvo_status target_set_seekable(struct world *world, salvo_id target, bool is_seekable) {
    struct body *found = NULL;
    TRY(find_target(world, target, &found));
    if (is_predicting(world) || found->is_unseekable != is_seekable) return SALVO_OK;
    found->is_unseekable = !is_seekable;
    sides_announce_change(world, NULL, found);
    return SALVO_OK;
}

salvo_status body_set_gives_cover(struct world *world, salvo_id body, bool gives_cover) {
    struct body *found = bodies_find(world, body);
    if (!found) return report_gone(world, "collider or target");
    if (!is_predicting(world)) found->gives_no_cover = !gives_cover;
    return SALVO_OK;
}

salvo_status target_set_health(struct world *world, salvo_id target, double health) {
    struct body *found = NULL;
    TRY(check_range(error_of(world), "health", health, -INFINITY, INFINITY));
    TRY(find_target(world, target, &found));
    if (found->is_dead)
        return error_set(error_of(world), SALVO_ERROR_STATE,
                         "the target is dead: revive it to give it health");
    if (is_predicting(world)) return SALVO_OK;
    found->health = health;
    if (health > 0) return SALVO_OK;
    size_t first_event = world->state.raised.count;
    defer_begin(world);
    damage_kill(
        world, found,
        &(salvo_damage_def){.point = body_center(found, world->state.clock.shown), .has_point = true});
    events_give_keys(world, first_event);
    defer_end(world);
    return SALVO_OK;
}
