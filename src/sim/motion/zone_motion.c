#include "sim/motion/zone_motion.h"

#include "sim/space/body_index.h"
#include "sim/store/flight.h"
#include "sim/store/past.h"

void zone_note_motion(struct world *world, struct body *body) {
    struct zone *zone = zones_at(&world->state.zones, body);
    zone->has_moved = world->state.zones.has_news = true;
    zone->has_changed |= zone->effects.pull != 0;
    zone->revision++;
    sets_insert(world, body);
}

static bool same_motion(const struct motion *a, const struct motion *b) {
    return vec_equal(a->arc.position, b->arc.position) && vec_equal(a->arc.velocity, b->arc.velocity) &&
           vec_equal(a->arc.acceleration, b->arc.acceleration) && vec_equal(a->spin, b->spin) &&
           a->rotation.x == b->rotation.x && a->rotation.y == b->rotation.y &&
           a->rotation.z == b->rotation.z && a->rotation.w == b->rotation.w;
}

/* The carrier's own segment is copied whole, so that only a true change of its path counts as one. */
static void follow(struct world *world, struct body *body, salvo_id carrier) {
    const struct projectile *p = projectiles_find(&world->state.projectiles, carrier);
    const struct body *holder = p ? NULL : bodies_find(world, carrier);
    if (!p && !holder) return;
    struct motion motion = holder ? holder->motion : (struct motion){.rotation = body->motion.rotation};
    double since = holder                       ? holder->since
                   : p->state == SALVO_ATTACHED ? world->state.clock.now
                                                : flight_start(world, p);
    if (p)
        motion.arc = p->state == SALVO_ATTACHED ? flight_arc(world, p, since) : flight_segment_arc(world, p);
    if (same_motion(&motion, &body->motion) && (since == body->since || !body->moves)) return;
    history_note_change(world, body);
    body->motion = motion;
    body->since = since;
    body->moves = !vec_is_zero(motion.arc.velocity) || !vec_is_zero(motion.arc.acceleration) ||
                  !vec_is_zero(motion.spin);
    zone_note_motion(world, body);
}

void zones_follow(struct world *world, salvo_id carrier) {
    bool was_past = present_enter(world);
    for (size_t i = 0; i < world->state.zones.all.count; i++) {
        const struct zone *zone = &world->state.zones.all.items[i];
        if (!zone->carrier || (carrier && zone->carrier != carrier)) continue;
        struct body *body = bodies_find(world, zone->body);
        if (body) follow(world, body, zone->carrier);
    }
    present_leave(world, was_past);
}

void zones_follow_carriers(struct world *world) {
    if (world->state.zones.all.count > 0) zones_follow(world, 0);
}
