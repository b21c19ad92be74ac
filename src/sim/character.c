#include "sim/character.h"

#include "geometry/shapes/shape_archive.h"
#include "sim/body.h"
#include "sim/motion/body_motion.h"
#include "sim/rules/body_removal.h"
#include "sim/store/check.h"
#include "sim/store/deferred.h"
#include "sim/store/past.h"

static const salvo_shape *latest_shape(const struct body *body) {
    return body->change.has_shape ? body->posture.next_shape : body->shape;
}

static const struct stance *latest_stance(const struct body *body) {
    const struct posture *posture = &body->posture;
    if (posture->goal || posture->next_stance) return posture->goal ? posture->goal : posture->next_stance;
    if (body->change.has_shape) return NULL;
    return posture->destination ? posture->destination : posture->stance;
}

static salvo_status find_solid(const struct world *world, salvo_id id, struct body **body) {
    if (!zones_find(world, id)) return body_find_to_move(world, id, body);
    error_set(error_of(world), SALVO_ERROR_ARGUMENT, "this is a zone, not a collider or a target");
    return SALVO_ERROR_ARGUMENT;
}

static salvo_status check_poseable(struct error *error, const salvo_shape *shape, size_t count) {
    if (part_count(shape) == 0)
        return error_set(error, SALVO_ERROR_ARGUMENT, "only a body whose shape is a compound can be posed");
    if (shape->reach == INFINITY)
        return error_set(error, SALVO_ERROR_ARGUMENT, "a compound with a plane in it cannot be posed");
    if (count != part_count(shape))
        return error_set(error, SALVO_ERROR_ARGUMENT, "the compound has %zu parts, but the pose has %zu",
                         part_count(shape), count);
    return SALVO_OK;
}

/* An animation's rotations are within a float's rounding of length 1, where one step of Newton's method is
 * exact and far quicker than dividing. */
static salvo_status make_unit(struct error *error, quaternion *q) {
    double size = q->x * q->x + q->y * q->y + q->z * q->z + q->w * q->w, scale = 1.5 - size / 2;
    if (!(fabs(size - 1) < 1e-6)) return check_quaternion(error, "rotation", *q, q);
    *q = (quaternion){q->x * scale, q->y * scale, q->z * scale, q->w * scale};
    return SALVO_OK;
}

static const struct pose *latest_pose(const struct body *body, const struct stance *latest, uint32_t index) {
    return latest ? &latest->parts[index].pose : &part_as_given(latest_shape(body), index + 1)->pose;
}

static salvo_status read_stance(struct error *error, const struct body *body, pose_reader *read,
                                const void *context, struct stance *stance) {
    const struct stance *latest = latest_stance(body);
    if (latest) memcpy(stance->parts, latest->parts, stance->count * sizeof *stance->parts);
    for (uint32_t i = 0; !latest && i < stance->count; i++)
        stance->parts[i].pose = *latest_pose(body, NULL, i);
    read(context, stance);
    for (uint32_t i = 0; i < stance->count; i++) {
        struct pose *pose = &stance->parts[i].pose;
        if (check_coordinates(error, "position", pose->position) == SALVO_OK &&
            (quat_equal(latest_pose(body, latest, i)->rotation, pose->rotation) ||
             make_unit(error, &pose->rotation) == SALVO_OK))
            continue;
        struct error cause = *error;
        return error_set(error, SALVO_ERROR_ARGUMENT, "part %u: %s", i + 1, cause.message);
    }
    stance_measure(stance, latest_shape(body));
    return SALVO_OK;
}

salvo_status body_pose_parts(struct world *world, salvo_id body, size_t count, pose_reader *read,
                             const void *context, bool teleports) {
    struct body *found = NULL;
    TRY(find_solid(world, body, &found));
    TRY(check_poseable(error_of(world), latest_shape(found), count));
    struct stance *stance = stance_new(world->env.allocator, count);
    if (!stance) return error_out_of_memory(error_of(world));
    world->env.work += WORK_PER_VISIT * count;
    salvo_status status = read_stance(error_of(world), found, read, context, stance);
    if (status != SALVO_OK || is_predicting(world)) {
        stance_replace(&stance, NULL);
        return status;
    }
    stance_replace(&found->posture.goal, teleports ? NULL : stance);
    if (teleports) stance_replace(&found->posture.next_stance, stance);
    found->change.has_stance_goal = !teleports;
    found->change.has_stance |= teleports;
    bodies_request_change(world, found);
    return SALVO_OK;
}

/* By value, since a load makes copies of the shapes that scripts hold. */
static bool is_same_shape(const struct world *world, const salvo_shape *a, const salvo_shape *b) {
    const struct names *names = &world->env.catalog->names;
    return a == b || (a && b && shape_hash(a, names) == shape_hash(b, names));
}

salvo_status body_set_shape(struct world *world, salvo_id body, const salvo_shape *shape) {
    struct body *found = NULL;
    TRY(find_solid(world, body, &found));
    if (!shape && !found->is_target)
        return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "a collider needs a shape");
    if (is_predicting(world) || is_same_shape(world, shape, latest_shape(found))) return SALVO_OK;
    struct posture *posture = &found->posture;
    shape_release(posture->next_shape);
    posture->next_shape = shape_retain(shape);
    stance_replace(&posture->goal, NULL);
    stance_replace(&posture->next_stance, NULL);
    found->change.has_stance_goal = found->change.has_stance = false;
    found->change.has_shape = true;
    bodies_request_change(world, found);
    return SALVO_OK;
}

static void note_return(struct world *world, struct body *body) {
    bool was_past = present_enter(world);
    history_note_change(world, body);
    present_leave(world, was_past);
}

salvo_status body_set_enabled(struct world *world, salvo_id body, bool enabled) {
    struct body *found = NULL;
    TRY(find_solid(world, body, &found));
    if (is_predicting(world) || found->is_disabled != enabled) return SALVO_OK;
    if (enabled) {
        note_return(world, found);
        found->is_disabled = false;
        found->change.rejoins = true;
        bodies_request_change(world, found);
    } else {
        bodies_disable(world, found);
    }
    return SALVO_OK;
}

salvo_status target_revive(struct world *world, salvo_id target, double health) {
    struct body *found = NULL;
    TRY(check_range(error_of(world), "health", health, 0, INFINITY));
    TRY(body_find_to_move(world, target, &found));
    if (!found->is_target)
        return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "this is a collider, not a target");
    if (is_predicting(world) || chain_is_cut(world)) return SALVO_OK;
    found->health = health > 0 ? health : found->full_health;
    note_return(world, found);
    found->revived_at = present_time(world);
    found->is_dead = false;
    found->change.rejoins = true;
    bodies_request_change(world, found);
    if (found->watched) defer_action(world, (struct action){ACTION_REVIVED, 0, target});
    return SALVO_OK;
}

salvo_status body_hitbox(struct world *world, salvo_id body, const double *at, uint32_t index,
                         salvo_compound_part *hitbox) {
    struct glance glance;
    *hitbox = (salvo_compound_part){0};
    TRY(glance_begin(world, at, NULL, &glance));
    const struct body *seen = bodies_seen(world, body);
    if (seen && seen->shape && (index == 0 || index < part_count(seen->shape))) {
        uint32_t part = part_count(seen->shape) > 0 ? index + 1 : 0;
        const struct compound_part *given = part ? part_as_given(seen->shape, part) : NULL;
        struct motion motion = body_part_motion(seen, part, world->state.clock.shown);
        *hitbox = (salvo_compound_part){given ? given->shape : seen->shape, motion.arc.position,
                                        motion.rotation, given ? text_of(world, given->name) : NULL};
    }
    glance_end(world, &glance);
    return SALVO_OK;
}
