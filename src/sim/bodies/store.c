/* A body's coming and going. */
#include "sim/step/step.h"

struct body *bodies_find_readable(const struct world *world, salvo_id id) {
    uint32_t slot = id_kind(id) == ID_BODY ? id_slot(id) : 0;
    if (id_kind(id) == ID_PROJECTILE) {
        const struct projectile *p = fleet_find(&world->fleet, id);
        slot = p && p->extra ? extra_of(world, p)->proxy : 0;
    }
    if (slot == 0 || slot >= world->bodies.pool.count) return NULL;
    struct body *body = bodies_at(&world->bodies, slot);
    return body->id == id && body->life != BODY_UNUSED ? body : NULL;
}

struct body *bodies_find(const struct world *world, salvo_id id) {
    struct body *body = bodies_find_readable(world, id);
    return body && body->life != BODY_LEAVING ? body : NULL;
}

struct body *bodies_take(struct world *world) {
    struct bodies *bodies = &world->bodies;
    /* With room for all of them, waking a body cannot fail. */
    if (bodies->pool.count >= MAX_SLOTS ||
        !array_reserve(world->allocator, &bodies->restless, bodies->pool.count + 2))
        return NULL;
    uint32_t slot = pool_take(world->allocator, &bodies->pool, sizeof(struct body));
    if (!slot) return NULL;
    struct body *body = bodies_at(bodies, slot);
    uint32_t generation = id_next_generation(body->generation);
    *body = (struct body){.id = id_make(ID_BODY, slot, generation),
                          .generation = generation,
                          .serial = ++bodies->added,
                          .life = BODY_ARRIVING,
                          .restless = body->restless,
                          .since = world->timeline.now,
                          .motion.rotation = quat_identity(),
                          .health = INFINITY,
                          .still_steps = STEPS_BEFORE_SETTLING};
    return body;
}

void bodies_enter(struct world *world, struct body *body) {
    body->change.has_velocity = !body->is_proxy;
    body->next_velocity = body->velocity;
    bodies_request_change(world, body);
}

void bodies_retire(struct world *world, struct body *body) {
    defer_begin(world);
    timers_end_all(world, &body->first_timer);
    sets_remove(&world->bodies, body);
    links_body_gone(world, body);
    body->motion = body_motion(body, world->timeline.shown);
    body->moves = false;
    body->life = BODY_LEAVING;
    body->change = (struct body_change){0};
    message_defer(world, (struct action){ACTION_RELEASE_BODY, bodies_slot(&world->bodies, body), body->id});
    defer_end(world);
}

void bodies_release(struct world *world, uint32_t slot) {
    struct body *body = bodies_at(&world->bodies, slot);
    if (body->watched && !body->is_proxy && world->hooks.released)
        world->hooks.released(world->hooks.context, body->id);
    shape_release(body->shape);
    body->shape = NULL;
    body->life = BODY_UNUSED;
    pool_give(&world->bodies.pool, slot);
}

void bodies_free(const salvo_allocator *allocator, struct bodies *bodies) {
    for (uint32_t slot = 1; slot < bodies->pool.count; slot++)
        shape_release(bodies_at(bodies, slot)->shape);
    pool_free(allocator, &bodies->pool, sizeof(struct body));
    array_free(allocator, &bodies->restless);
    sets_free(allocator, bodies);
}
