#include "sim/validate.h"

#include "sim/store/flight.h"
#include "sim/store/links.h"
#include "sim/store/marks.h"

#define REQUIRE(condition)                                                                                   \
    if (!(condition)) return #condition
#define REQUIRE_VALID(check)                                                                                 \
    for (const char *broken = (check); broken;)                                                              \
    return broken

/* What the walk has met, to compare with what the stores have handed out. */
struct tally {
    size_t projectiles, steered, traced, updating, colds, tunings, marks, links, listed_timers;
};

static bool is_finite(vector value) {
    return isfinite(value.x) && isfinite(value.y) && isfinite(value.z);
}

static const char *check_marks(const struct world *world, uint32_t list, struct tally *tally) {
    const struct projectile_store *store = &world->state.projectiles;
    for (const struct mark *mark = projectiles_mark(store, list); mark;
         mark = projectiles_mark(store, mark->next))
        REQUIRE(++tally->marks <= pool_used(&store->marks));
    return NULL;
}

static const char *check_timer_list(const struct world *world, uint32_t first, salvo_id owner,
                                    bool of_watches, struct tally *tally) {
    uint32_t previous = 0;
    for (const struct timer *timer = timer_at(world, first); timer; timer = timer_at(world, timer->next)) {
        REQUIRE(timer->live && timer->owner == owner && timer->is_watch == of_watches);
        REQUIRE(timer->previous == previous);
        previous = timer->slot;
        tally->listed_timers++;
    }
    return NULL;
}

static const char *check_cold(const struct world *world, const struct projectile *p, struct tally *tally) {
    const struct projectile_cold *cold = cold_of(world, p);
    REQUIRE(cold->slot == p->slot);
    REQUIRE(cold->segment_duration >= 0);
    REQUIRE(cold->proxy < world->state.bodies.pool.count + (cold->proxy == 0));
    tally->colds++;
    tally->tunings += cold->tuning != 0;
    const struct steering *tunings = world->state.projectiles.tunings.items;
    for (uint32_t index = cold->tuned_layers; index; index = tunings[index].next_tuned)
        tally->tunings++;
    for (unsigned role = 0; role < LINK_ROLES; role++) {
        const struct body *body = link_body(world, p, role);
        REQUIRE(!body || body_is_live(body));
        tally->links += body != NULL;
    }
    REQUIRE_VALID(check_marks(world, cold->passing, tally));
    REQUIRE_VALID(check_marks(world, cold->zones, tally));
    REQUIRE_VALID(check_timer_list(world, cold->first_timer, projectile_id(p), false, tally));
    return check_timer_list(world, cold->first_watch, projectile_id(p), true, tally);
}

static const struct projectile *carrier_of(const struct world *world, const struct projectile *p) {
    const struct body *body = p && p->state == SALVO_ATTACHED ? link_body(world, p, LINK_SUPPORT) : NULL;
    return body ? projectiles_find(&world->state.projectiles, body->id) : NULL;
}

static bool rides_in_circle(const struct world *world, const struct projectile *p) {
    for (const struct projectile *ahead = carrier_of(world, p); ahead;
         ahead = carrier_of(world, carrier_of(world, ahead)), p = carrier_of(world, p))
        if (ahead == p) return true;
    return false;
}

static const char *check_projectile(const struct world *world, const struct projectile *p,
                                    struct tally *tally) {
    const struct page *page = projectiles_page(&world->state.projectiles, p->slot);
    REQUIRE(p->alive && !p->ending && !p->queued && !p->next_event && !p->behind);
    REQUIRE(p->serial > 0 && p->serial <= world->state.projectiles.launches);
    REQUIRE(p->steering == NO_STEERING || p->steering < prefab_of(world, p)->steering_count);
    REQUIRE(page_bit(page->colliding, p->slot) == flight_is_free(p));
    REQUIRE(p->state != SALVO_ATTACHED || link_body(world, p, LINK_SUPPORT));
    REQUIRE(!rides_in_circle(world, p));
    struct arc arc = flight_segment_arc(world, p);
    REQUIRE(is_finite(arc.position) && is_finite(arc.velocity) && is_finite(arc.acceleration));
    tally->projectiles++;
    tally->steered += page_bit(page->steered, p->slot);
    tally->traced += page_bit(page->traced, p->slot);
    tally->updating += p->updating;
    return p->cold ? check_cold(world, p, tally) : NULL;
}

static const char *check_projectiles(const struct world *world, struct tally *tally) {
    const struct projectile_store *store = &world->state.projectiles;
    for (const struct projectile *p = projectiles_next(store, NULL); p; p = projectiles_next(store, p))
        REQUIRE_VALID(check_projectile(world, p, tally));
    REQUIRE(store->pages.count == 0 || !projectiles_at(store, GHOST_SLOT)->alive);
    REQUIRE(tally->projectiles == store->count);
    REQUIRE(tally->steered == store->steered_count && tally->traced == store->traced_count);
    REQUIRE(tally->colds == pool_used(&store->colds) && tally->tunings == pool_used(&store->tunings));

    uint64_t last_serial = 0;
    for (size_t i = 0; i < world->state.updating.count; i++) {
        const struct projectile *p = projectiles_find(store, world->state.updating.items[i]);
        if (!p) continue;
        REQUIRE(p->updating && p->serial > last_serial);
        last_serial = p->serial;
        tally->updating--;
    }
    REQUIRE(tally->updating == 0);
    return NULL;
}

static const char *check_body(const struct world *world, const struct body *body, struct tally *tally) {
    REQUIRE(body->life == BODY_PRESENT);
    REQUIRE(bodies_find(world, body->id) == body);
    REQUIRE(body->is_dead ? body->health == 0 && body->survives_death : body->health > 0);
    REQUIRE(!body->posture.destination && !body->posture.next_stance && !body->posture.next_shape);
    REQUIRE(body->is_posed == (body->posture.stance != NULL) && !body->is_swinging);
    REQUIRE(!body->is_disabled || (!body->first_link && !body->is_proxy));
    REQUIRE(is_finite(body->motion.arc.position));
    REQUIRE(!body->moves || (body->active && body->membership[SET_STATIC] == NOT_IN_SET));
    REQUIRE((body->shape && !body->is_disabled) ==
            (body->membership[SET_STATIC] != NOT_IN_SET || body->membership[SET_MOVING] != NOT_IN_SET));
    REQUIRE(body_is_sought(body) == (body->membership[SET_TARGETS] != NOT_IN_SET));
    uint32_t previous = 0, load_count = 0;
    for (uint32_t number = body->first_link; number; number = link_at(world, number)->next) {
        REQUIRE(link_at(world, number)->previous == previous);
        REQUIRE(link_body(world, link_holder(world, number), number % LINK_ROLES) == body);
        previous = number;
        load_count += number % LINK_ROLES != LINK_AIM;
        tally->links--;
    }
    REQUIRE(load_count == body->load_count);
    if (body->zone) REQUIRE_VALID(check_marks(world, zones_at(&world->state.zones, body)->targets, tally));
    REQUIRE(!body->is_proxy || !body->first_timer);
    return check_timer_list(world, body->first_timer, body->id, false, tally);
}

static const char *check_bodies(const struct world *world, struct tally *tally) {
    const struct body_store *bodies = &world->state.bodies;
    size_t used = 0, active = 0;
    for (uint32_t slot = 1; slot < bodies->pool.count; slot++) {
        const struct body *body = bodies_at(bodies, slot);
        active += body->active;
        if (body->life == BODY_UNUSED) continue;
        used++;
        REQUIRE_VALID(check_body(world, body, tally));
    }
    REQUIRE(used == pool_used(&bodies->pool) && active == bodies->active.count);
    REQUIRE(tally->links == 0);
    return NULL;
}

static const char *check_timers(const struct world *world, struct tally *tally) {
    const struct timer_store *timers = &world->state.timers;
    size_t live = 0, owned = 0, queued = 0, plays = 0;
    for (uint32_t slot = 1; slot < timers->pool.count; slot++) {
        const struct timer *timer = timer_at(world, slot);
        if (!timer->live) continue;
        REQUIRE(timer->slot == slot && timer->is_watch != timer->scheduled);
        live++;
        plays += timer->play != 0;
        owned += timer->owner != 0;
        queued += timer->scheduled;
        REQUIRE_VALID(check_marks(world, timer->sensed, tally));
        REQUIRE_VALID(check_marks(world, timer->candidates, tally));
    }
    for (size_t i = 0, heaped = timers->queue.heap.count; i < event_queue_count(&timers->queue); i++) {
        const struct queue_entry *entry = event_queue_at(&timers->queue, i);
        REQUIRE(
            i == 0 || i == heaped ||
            !queue_entry_precedes(entry, event_queue_at(&timers->queue, i < heaped ? (i - 1) / 2 : i - 1)));
        queued -= timer_of_entry(world, entry) != NULL;
    }
    REQUIRE(live == pool_used(&timers->pool) && owned == tally->listed_timers && queued == 0);
    REQUIRE(plays == pool_used(&timers->plays.plays));
    REQUIRE(pool_used(&world->cache.ghost_timers.pool) == 0);
    return NULL;
}

static const char *check_frame(const struct frame *frame) {
    REQUIRE(!frame->stepping && !frame->all_scheduled && !frame->in_event && !frame->observer);
    REQUIRE(frame->defer_depth == 0 && frame->actions.count == 0 && frame->reschedulings.count == 0);
    REQUIRE(frame->sorted.count + event_queue_count(&frame->added) + event_queue_count(&frame->instant) == 0);
    return NULL;
}

const char *world_validate(const struct world *world) {
    struct tally tally = {0};
    REQUIRE(world->state.clock.now == world->state.clock.shown);
    REQUIRE_VALID(check_frame(&world->frame));
    REQUIRE_VALID(check_projectiles(world, &tally));
    REQUIRE_VALID(check_bodies(world, &tally));
    REQUIRE_VALID(check_timers(world, &tally));
    REQUIRE(tally.marks == pool_used(&world->state.projectiles.marks));
    return NULL;
}
