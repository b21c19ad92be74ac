#include "sim/save/body_archive.h"

#include "sim/save/fields.h"
#include "sim/save/history_archive.h"
#include "sim/save/key_archive.h"
#include "sim/save/multiplier_archive.h"
#include "sim/save/pool_archive.h"
#include "sim/space/body_index.h"

#include <float.h>

/* Between steps nothing spins, and the only change that waits is a moveTo. */
static void archive_motion(struct archive *archive, const struct world *world, struct body *body) {
    VECTOR("position", body->motion.arc.position);
    VECTOR("velocity", body->velocity);
    ROTATION("rotation", body->motion.rotation);
    VECTOR("the velocity of its path", body->motion.arc.velocity);
    VECTOR("acceleration", body->motion.arc.acceleration);
    NUMBER("the time of its last change", body->since, 0, world->state.clock.now + 1);
    FLAG("moving", body->moves);
    FLAG("having just moved", body->stirred);
    if (!FLAG("moveTo", body->change.has_goal)) return;
    VECTOR("the position of its moveTo", body->goal);
    if (FLAG("the rotation of its moveTo", body->change.has_goal_rotation))
        ROTATION("the rotation of its moveTo", body->goal_rotation);
}

static void archive_character(struct archive *archive, const struct world *world, struct body *body) {
    if (!archive_has(archive, 2)) {
        body->has_own_center = !vec_equal(body->center, body->shape ? body->shape->center : vec_zero());
        body->full_health = body->health;
        return;
    }
    FLAG("being disabled", body->is_disabled);
    FLAG("being dead", body->is_dead);
    FLAG("survivesDeath", body->survives_death);
    FLAG("having its own center", body->has_own_center);
    NUMBER("its first health", body->full_health, DBL_TRUE_MIN, INFINITY);
    NUMBER("the time of its revival", body->revived_at, 0, world->state.clock.now + 1);
    NUMBER("the end of its history", body->unchanged_since, 0, world->state.clock.now + 1);
    archive_stance(archive, "its pose", body->shape, &body->posture.stance);
    archive_stance(archive, "its next pose", body->shape, &body->posture.goal);
    body->is_posed = body->posture.stance != NULL;
    body->change.has_stance_goal = body->posture.goal != NULL;
}

static void archive_body(struct references *references, struct world *world, uint32_t slot) {
    struct archive *archive = references->archive;
    struct body *body = bodies_at(&world->state.bodies, slot);
    archive_begin_object(archive,
                         body->is_proxy    ? "the hitbox of projectile"
                         : body->is_target ? "target"
                                           : "collider",
                         body->id, NULL);
    if (!archive_stores(archive)) archive_integer(archive, "slot", slot, UINT32_MAX);
    INTEGER("the generation of its id", body->generation, UINT32_MAX);
    if (FLAG("being a projectile's", body->is_proxy))
        INTEGER("id", body->id, UINT64_MAX);
    else
        body->id = id_make(ID_BODY, slot, body->generation);
    FLAG("isTarget", body->is_target);
    NUMBER("health", body->health, 0, INFINITY);
    archive_motion(archive, world, body);
    salvo_shape *shape = reference_shape(references, "shape", body->shape);
    if (archive_reads(archive)) body->shape = shape_retain(shape);
    body->layer = (uint8_t)reference_layer(references, "layer", body->layer);
    NAME("team", body->team);
    NAME("material", body->material);
    NAME("ragdoll", body->ragdoll);
    VECTOR("center", body->center);
    INTEGER("userId", body->user_id, UINT64_MAX);
    INTEGER("its place among bodies", body->serial, MOST_SERIALS);
    body->key = (uint32_t)archive_key(archive, body->key, UINT32_MAX);
    INTEGER("the count of its random draws", body->random_count, UINT32_MAX);
    TIMER_SLOT("its newest timer", body->first_timer);
    if (archive_has(archive, 2)) {
        archive_multipliers(archive, world, &body->multipliers);
        FLAG("being unseekable", body->is_unseekable);
        FLAG("giving no cover", body->gives_no_cover);
    }
    archive_character(archive, world, body);
    if (!archive_reads(archive)) return;

    archive_require(archive,
                    body->generation > 0 && body->is_proxy == (id_kind(body->id) == ID_PROJECTILE) &&
                        (!body->is_proxy || body->is_target),
                    "a body has a wrong id");
    body->life = BODY_PRESENT;
    body->still_steps = STEPS_BEFORE_SETTLING;
    world->state.bodies.has_had_proxies |= body->is_proxy;
}

static void activate(struct body_store *bodies, uint32_t slot) {
    if (bodies_at(bodies, slot)->active || bodies_at(bodies, slot)->life != BODY_PRESENT) return;
    bodies_at(bodies, slot)->active = true;
    bodies->active.items[bodies->active.count++] = slot;
}

/* Its order decides which of two hitboxes, one riding on the other, follows its projectile first. A loaded
 * body is new to the index, so all of them are active. */
static void archive_active(struct archive *archive, struct world *world) {
    struct body_store *bodies = &world->state.bodies;
    size_t count = archive_integer(archive, "active bodies", bodies->active.count, bodies->pool.count);
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = (uint32_t)archive_integer(archive, "an active body",
                                                  archive_reads(archive) ? 0 : bodies->active.items[i],
                                                  bodies->pool.count - 1);
        if (archive_reads(archive)) activate(bodies, slot);
    }
    for (uint32_t slot = 1; archive_reads(archive) && archive_is_ok(archive) && slot < bodies->pool.count;
         slot++) {
        activate(bodies, slot);
        if (bodies_at(bodies, slot)->life == BODY_PRESENT) sets_insert(world, bodies_at(bodies, slot));
    }
}

static uint32_t next_present(const struct body_store *bodies, uint32_t slot) {
    while (++slot < bodies->pool.count)
        if (bodies_at(bodies, slot)->life == BODY_PRESENT) return slot;
    return 0;
}

void archive_bodies(struct references *references, struct world *world) {
    struct archive *archive = references->archive;
    struct body_store *bodies = &world->state.bodies;
    archive_pool_size(archive, "bodies", &bodies->pool, sizeof(struct body));
    if (archive_reads(archive) && !archive_require_memory(archive, bodies_reserve(world, bodies->pool.count)))
        return;
    for (uint32_t slot = 0;
         (slot = archive_next_slot(archive, slot, archive_reads(archive) ? 0 : next_present(bodies, slot),
                                   bodies->pool.count)) != 0;)
        archive_body(references, world, slot);
    if (archive_stores(archive)) archive_active(archive, world);
}
