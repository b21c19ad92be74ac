#include "sim/rules/body_removal.h"

#include "sim/motion/flight_change.h"
#include "sim/motion/riding.h"
#include "sim/space/body_index.h"
#include "sim/store/deferred.h"
#include "sim/store/links.h"
#include "sim/store/multipliers.h"
#include "sim/store/past.h"

static void lose_aims(struct world *world, const struct body *body) {
    world->cache.ranked.count = 0;
    for (uint32_t number = body->first_link, next; number; number = next) {
        next = link_at(world, number)->next;
        if (number % LINK_ROLES != LINK_AIM) continue;
        struct projectile *p = link_holder(world, number);
        link_set(world, p, LINK_AIM, NULL);
        p->lost_aim = true;
        struct ranked_id loser = {0, p->serial, projectile_id(p)};
        remember_failure(world, array_push(world->env.allocator, &world->cache.ranked, loser));
    }
    sort_ranked(world);
    for (size_t i = 0; i < world->cache.ranked.count; i++)
        defer_action(world, (struct action){ACTION_LOSE_AIM, 0, world->cache.ranked.items[i].id});
}

static void withdraw(struct world *world, struct body *body) {
    history_note_leaving(world, body);
    sets_remove(world, body);
    lose_aims(world, body);
    while (body->first_link) {
        struct projectile *p = link_holder(world, body->first_link);
        if (p->state == SALVO_ATTACHED) {
            riding_fall_off(world, p);
        } else {
            link_set(world, p, body->first_link % LINK_ROLES, NULL);
            flight_renew(world, p);
        }
    }
}

void bodies_disable(struct world *world, struct body *body) {
    bool was_past = present_enter(world);
    defer_begin(world);
    withdraw(world, body);
    body->is_disabled = true;
    defer_end(world);
    present_leave(world, was_past);
}

void bodies_retire_zones_on(struct world *world, salvo_id carrier) {
    defer_begin(world);
    for (size_t i = 0; i < world->state.zones.all.count; i++) {
        const struct zone *zone = &world->state.zones.all.items[i];
        struct body *body = zone->carrier == carrier ? bodies_find(world, zone->body) : NULL;
        if (body) bodies_retire(world, body);
    }
    defer_end(world);
}

static void stay_dead(struct world *world, struct body *body) {
    bool was_past = present_enter(world);
    defer_begin(world);
    timers_end_all(world, &body->first_timer);
    if (body->carries_zone) bodies_retire_zones_on(world, body->id);
    history_note_change(world, body);
    body->is_dead = true;
    sets_note_team(world, body);
    lose_aims(world, body);
    defer_end(world);
    present_leave(world, was_past);
}

void bodies_retire(struct world *world, struct body *body) {
    ASSERT(body_is_live(body) && !is_predicting(world));
    if (body->health <= 0 && body->survives_death && !body->is_dead) {
        stay_dead(world, body);
        return;
    }
    bool was_past = present_enter(world);
    defer_begin(world);
    timers_end_all(world, &body->first_timer);
    if (body->carries_zone) bodies_retire_zones_on(world, body->id);
    withdraw(world, body);
    body->motion = body_motion(body, world->state.clock.shown);
    body->moves = false;
    body->life = BODY_LEAVING;
    body->change = (struct body_change){0};
    defer_action(world,
                 (struct action){ACTION_RELEASE_BODY, bodies_slot(&world->state.bodies, body), body->id});
    defer_end(world);
    present_leave(world, was_past);
}

void bodies_release(struct world *world, uint32_t slot) {
    ASSERT(bodies_at(&world->state.bodies, slot)->life == BODY_LEAVING);
    struct body *body = bodies_at(&world->state.bodies, slot);
    if (body->watched && !body->is_proxy && world->env.hooks.released)
        world->env.hooks.released(world->env.hooks.context, body->id);
    if (body->zone) zones_give(world, body);
    body_release_geometry(body);
    multipliers_clear(&world->state.bodies, &body->multipliers);
    body->life = BODY_UNUSED;
    pool_give(&world->state.bodies.pool, slot);
}

void bodies_release_forgotten(struct world *world) {
    for (uint32_t slot = 1; world->env.lost_something && slot < world->state.bodies.pool.count; slot++)
        if (bodies_at(&world->state.bodies, slot)->life == BODY_LEAVING) bodies_release(world, slot);
}
