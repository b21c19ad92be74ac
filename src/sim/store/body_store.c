#include "sim/store/body_store.h"

#include "sim/store/multipliers.h"
#include "sim/store/world_data.h"

struct arc body_center_arc(const struct body *body, double time, double duration) {
    if (!body->moves) return (struct arc){.position = body_center(body, time)};
    struct arc arc = arc_from(&body->motion.arc, time - body->since);
    if (vec_is_zero(body->center)) return arc;
    arc.position = body_center(body, time);
    if (duration > INSTANT && !vec_is_zero(body->motion.spin))
        arc.velocity = vec_scale(vec_sub(body_center(body, time + duration), arc.position), 1 / duration);
    return arc;
}

struct body *bodies_find_readable(const struct world *world, salvo_id id) {
    uint32_t slot = id_kind(id) == ID_BODY ? id_slot(id) : 0;
    if (id_kind(id) == ID_PROJECTILE) {
        const struct projectile *p = projectiles_find(&world->state.projectiles, id);
        slot = p && p->cold ? cold_of(world, p)->proxy : 0;
    }
    if (slot == 0 || slot >= world->state.bodies.pool.count) return NULL;
    struct body *body = bodies_at(&world->state.bodies, slot);
    return body->id == id && body->life != BODY_UNUSED ? body : NULL;
}

struct body *bodies_find(const struct world *world, salvo_id id) {
    struct body *body = bodies_find_readable(world, id);
    return body && body->life != BODY_LEAVING ? body : NULL;
}

bool bodies_reserve(struct world *world, size_t count) {
    for (int name = 0; name < SET_COUNT; name++)
        if (!array_reserve(world->env.allocator, &world->cache.index.sets[name].pending, count)) return false;
    return array_reserve(world->env.allocator, &world->state.bodies.active, count);
}

struct body *bodies_take(struct world *world) {
    struct body_store *bodies = &world->state.bodies;
    if (bodies->pool.count >= MAX_SLOTS || !bodies_reserve(world, bodies->pool.count + 2)) return NULL;
    /* If the rest of its adding runs out of memory it is removed again, and its release must find room. */
    if (!array_reserve(world->env.allocator, &world->frame.actions, world->frame.actions.count + 1))
        return NULL;
    uint32_t slot = pool_take(world->env.allocator, &bodies->pool, sizeof(struct body));
    if (!slot) return NULL;
    struct body *body = bodies_at(bodies, slot);
    uint32_t generation = id_next_generation(body->generation);
    *body = (struct body){.id = id_make(ID_BODY, slot, generation),
                          .generation = generation,
                          .serial = ++bodies->added,
                          .life = BODY_ARRIVING,
                          .active = body->active,
                          .since = world->state.clock.now,
                          .motion.rotation = quat_identity(),
                          .health = INFINITY,
                          .full_health = INFINITY,
                          .still_steps = STEPS_BEFORE_SETTLING};
    return body;
}

void bodies_free(const salvo_allocator *allocator, struct body_store *bodies) {
    for (uint32_t slot = 1; slot < bodies->pool.count; slot++)
        body_release_geometry(bodies_at(bodies, slot));
    pool_free(allocator, &bodies->pool, sizeof(struct body));
    pool_free(allocator, &bodies->multipliers, sizeof(struct multiplier));
    array_free(allocator, &bodies->active);
}
