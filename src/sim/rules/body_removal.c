#include "sim/rules/body_removal.h"

#include "sim/motion/flight_change.h"
#include "sim/space/body_index.h"
#include "sim/store/deferred.h"
#include "sim/store/links.h"
#include "sim/store/multipliers.h"

void links_body_gone(struct world *world, struct body *body) {
    world->cache.ranked.count = 0;
    while (body->first_link) {
        unsigned role = body->first_link % LINK_ROLES;
        struct projectile *p = link_holder(world, body->first_link);
        if (role == LINK_AIM) {
            link_set(world, p, role, NULL);
            p->lost_aim = true;
            struct ranked_id loser = {0, p->serial, projectile_id(p)};
            remember_failure(world, array_push(world->env.allocator, &world->cache.ranked, loser));
        } else if (p->state == SALVO_ATTACHED) {
            p->falling = true;
            flight_let_go(world, p);
        } else {
            link_set(world, p, role, NULL);
            flight_renew(world, p);
        }
    }
    sort_ranked(world);
    for (size_t i = 0; i < world->cache.ranked.count; i++)
        defer_action(world, (struct action){ACTION_LOSE_AIM, 0, world->cache.ranked.items[i].id});
}

void bodies_retire(struct world *world, struct body *body) {
    ASSERT(body_is_live(body) && !is_predicting(world));
    defer_begin(world);
    timers_end_all(world, &body->first_timer);
    sets_remove(world, body);
    links_body_gone(world, body);
    body->motion = body_motion(body, world->state.clock.shown);
    body->moves = false;
    body->life = BODY_LEAVING;
    body->change = (struct body_change){0};
    defer_action(world,
                 (struct action){ACTION_RELEASE_BODY, bodies_slot(&world->state.bodies, body), body->id});
    defer_end(world);
}

void bodies_release(struct world *world, uint32_t slot) {
    ASSERT(bodies_at(&world->state.bodies, slot)->life == BODY_LEAVING);
    struct body *body = bodies_at(&world->state.bodies, slot);
    if (body->watched && !body->is_proxy && world->env.hooks.released)
        world->env.hooks.released(world->env.hooks.context, body->id);
    shape_release(body->shape);
    body->shape = NULL;
    multipliers_clear(&world->state.bodies, &body->multipliers);
    body->life = BODY_UNUSED;
    pool_give(&world->state.bodies.pool, slot);
}

void bodies_release_forgotten(struct world *world) {
    for (uint32_t slot = 1; world->env.lost_something && slot < world->state.bodies.pool.count; slot++)
        if (bodies_at(&world->state.bodies, slot)->life == BODY_LEAVING) bodies_release(world, slot);
}
