/* Events in order: by time, and within an instant by rank and then age. */
#include "sim/contact/contact.h"
#include "sim/projectile.h"
#include "sim/steering/steering.h"
#include "sim/step/step.h"
#include "sim/timer.h"

static enum rank rank_of(enum plan_kind kind) {
    if (kind <= PLAN_LEAVING) return RANK_COLLISION;
    if (kind == PLAN_SENSING) return RANK_PROXIMITY;
    return kind == PLAN_EXPIRY ? RANK_EXPIRY : RANK_STEERING;
}

static struct appointment appointment_for(const struct timeline *timeline, uint32_t index) {
    const struct plan *plan = timeline_plan(timeline, index);
    return (struct appointment){time_on_grain(plan->time),
                                appointment_order(rank_of(plan->kind), plan->serial), index, plan->slot};
}

void dispatch_schedule_surveyed(struct world *world) {
    struct timeline *timeline = &world->timeline;
    struct agenda *agenda = &timeline->surveyed_plans;
    for (uint32_t index = 1; index < timeline->plans.count; index++)
        if (!remember_failure(
                world, array_push(world->allocator, &agenda->entries, appointment_for(timeline, index))))
            fleet_at(&world->fleet, timeline_plan(timeline, index)->slot)->plan = 0;
    agenda_sort(world->allocator, agenda, &timeline->planned, time_on_grain(timeline->step_start));
}

static void plan_and_schedule(struct world *world, struct projectile *p, double from, bool near_loose) {
    struct plan plan;
    sets_prepare(world, SET_LOOSE);
    plan_next(world, p, from, near_loose, &plan);
    if (plan.kind == PLAN_NOTHING) return;
    uint32_t index = pool_take(world->allocator, &world->timeline.plans, sizeof plan);
    if (!remember_failure(world, index != 0)) return;
    plan.chain = chain_share(world);
    *timeline_plan(&world->timeline, index) = plan;
    if (remember_failure(world, agenda_push(world->allocator, &world->timeline.planned,
                                            appointment_for(&world->timeline, index))))
        p->plan = index;
}

void dispatch_plan(struct world *world, struct projectile *p, double from, bool near_loose) {
    if (!p->extra || !extra_of(world, p)->first_watch) {
        plan_and_schedule(world, p, from, near_loose);
        return;
    }
    defer_begin(world);
    sense_gather(world, p, from);
    /* A script's tracker may have changed it, and then it comes round again. */
    if (!p->queued) plan_and_schedule(world, p, from, near_loose);
    defer_end(world);
}

static void catch_up_with(struct world *world, struct replanning replanning, bool descends) {
    struct projectile *p = fleet_find(&world->fleet, replanning.projectile);
    if (!p) return;
    if (descends && !chain_extend(world, replanning.projectile, 0))
        projectile_destroy(world, replanning.projectile);
    if (p->alive && p->unsteered) steering_tick(world, p);
    if (!fleet_find(&world->fleet, replanning.projectile)) return;
    p->queued = false;
    if (p->unsteered) {
        flight_replan(world, p, replanning.from);
    } else if (world->timeline.surveyed) {
        dispatch_plan(world, p, replanning.from, true);
    }
}

void dispatch_catch_up(struct world *world) {
    struct timeline *timeline = &world->timeline;
    bool was_in_event = timeline->in_event;
    size_t direct = timeline->replannings.count;
    timeline->in_event = true;
    for (size_t i = 0; i < timeline->replannings.count; i++)
        catch_up_with(world, timeline->replannings.items[i], i >= direct);
    timeline->replannings.count = 0;
    timeline->in_event = was_in_event;
    if (!was_in_event) timeline->chain = timeline->chain_length = 0;
}

static void leave_body(struct world *world, struct projectile *p, const struct plan *plan) {
    marks_remove(&world->fleet, &extra_of(world, p)->passing, plan->body);
    flight_renew(world, p);
}

static void carry_out(struct world *world, struct projectile *p, struct plan *plan) {
    if (plan->kind == PLAN_CONTACT || plan->kind == PLAN_ARRIVAL) {
        collide(world, p, plan);
        return;
    }
    defer_begin(world);
    switch (plan->kind) {
    case PLAN_LEAVING: leave_body(world, p, plan); break;
    case PLAN_SENSING: sense_fire(world, p, plan); break;
    case PLAN_ACTIVATION:
        flight_replan(world, p, plan->time);
        steering_activate_next(world, p);
        break;
    case PLAN_PIECE_END: steering_end_piece(world, p, plan->time); break;
    default: life_end(world, p, "expired"); break;
    }
    defer_end(world);
}

static void begin_event(struct timeline *timeline, double time, uint32_t chain) {
    timeline->now = time;
    timeline->shown = clamp(time, timeline->shown, timeline->step_end);
    timeline->in_event = true;
    timeline->chain = chain;
    timeline->chain_length = chain ? timeline->chain_lengths.items[chain - 1] : 0;
}

static void end_event(struct world *world) {
    struct timeline *timeline = &world->timeline;
    dispatch_catch_up(world);
    if (timeline->chain) timeline->chain_lengths.items[timeline->chain - 1] = timeline->chain_length;
    timeline->chain = timeline->chain_length = 0;
    timeline->in_event = false;
}

static void handle_plan(struct world *world, uint32_t index) {
    struct timeline *timeline = &world->timeline;
    struct plan plan = *timeline_plan(timeline, index);
    struct projectile *p = fleet_at(&world->fleet, plan.slot);
    pool_give(&timeline->plans, index);
    if (p->plan != index) return;
    p->plan = 0;

    begin_event(timeline, plan.time, plan.chain);
    /* The end of a piece is the engine's own affair, and an expiry ends its line. */
    bool counts = plan.kind != PLAN_PIECE_END && plan.kind != PLAN_EXPIRY;
    if (counts && !chain_extend(world, projectile_id(p), 0)) {
        projectile_destroy(world, projectile_id(p));
    } else {
        carry_out(world, p, &plan);
    }
    end_event(world);
}

static void handle_timer(struct world *world, struct appointment appointment) {
    struct timeline *timeline = &world->timeline;
    salvo_id id = id_make(ID_TIMER, appointment.index, appointment.generation);
    struct timer *timer = timer_find(world, id);
    if (!timer) {
        timeline->cancelled_timers -= timeline->cancelled_timers > 0;
        return;
    }
    appointment.time = timer_due(timer);
    if (timer->awaits_input && appointment.time >= timeline->step_end - INSTANT) {
        remember_failure(world, array_push(world->allocator, &timeline->awaiting_input, appointment));
        return;
    }
    timer->scheduled = false;
    begin_event(timeline, greater(appointment.time, timeline->step_start),
                timer->chain_step == timeline->steps ? timer->chain : 0);
    const struct projectile *owner = fleet_find(&world->fleet, timer->owner);
    if (owner && chain_is_cut(world) && owner->birth >= timeline->step_start) {
        /* The chain launched it, and it would be left flying without its fuse. */
        projectile_destroy(world, timer->owner);
    } else if (chain_extend(world, owner ? timer->owner : 0, id)) {
        timer_fire(world, id);
    } else {
        timer_cancel(world, id);
    }
    end_event(world);
}

static double next_surveyed_time(const struct timeline *timeline) {
    size_t count = timeline->surveyed_plans.entries.count;
    return count ? timeline->surveyed_plans.entries.items[count - 1].time : INFINITY;
}

/* Of what was not known at the survey. */
static double next_queued_time(const struct timeline *timeline) {
    return lesser(agenda_next_time(&timeline->planned), agenda_next_time(&timeline->timers));
}

static double next_time(const struct timeline *timeline) {
    return lesser(next_surveyed_time(timeline), next_queued_time(timeline));
}

static struct appointment pop_queued(struct timeline *timeline) {
    bool is_timer = agenda_next_time(&timeline->planned) > agenda_next_time(&timeline->timers);
    return agenda_pop(is_timer ? &timeline->timers : &timeline->planned);
}

static struct appointment pop_surveyed(struct world *world) {
    enum {
        FETCH_AHEAD = 4
    };
    struct timeline *timeline = &world->timeline;
    const struct appointment *entries = timeline->surveyed_plans.entries.items;
    size_t left = --timeline->surveyed_plans.entries.count;
    if (left >= FETCH_AHEAD) {
        memory_prefetch(timeline_plan(timeline, entries[left - FETCH_AHEAD].index), sizeof(struct plan));
        fleet_prefetch(&world->fleet, entries[left - FETCH_AHEAD].generation);
    }
    return entries[left];
}

static void handle(struct world *world, struct appointment appointment) {
    if (appointment_rank(&appointment) == RANK_TIMER) {
        handle_timer(world, appointment);
    } else {
        handle_plan(world, appointment.index);
    }
}

/* A lapsed appointment must not open an instant: which ones linger depends on when the heap was last swept.
 */
static bool has_lapsed(const struct world *world, const struct appointment *appointment) {
    if (appointment_rank(appointment) == RANK_TIMER)
        return !timer_find(world, id_make(ID_TIMER, appointment->index, appointment->generation));
    return fleet_at(&world->fleet, timeline_plan(&world->timeline, appointment->index)->slot)->plan !=
           appointment->index;
}

static void join_instant(struct world *world, struct appointment appointment) {
    appointment.time = 0;
    if (!agenda_push(world->allocator, &world->timeline.instant, appointment)) handle(world, appointment);
}

/* Volleys expire together, so the surveyed plans of an instant are sorted rather than passed through a heap.
 */
static void handle_instant(struct world *world, struct appointment first, double end) {
    struct timeline *timeline = &world->timeline;
    struct agenda *surveyed = &timeline->surveyed_plans, *joined = &timeline->instant;
    size_t later = surveyed->entries.count;
    if (next_time(timeline) > end) {
        handle(world, first);
    } else {
        later = agenda_sort_instant(world->allocator, surveyed, joined, end);
        join_instant(world, first);
    }
    for (;;) {
        while (next_queued_time(timeline) <= end)
            join_instant(world, pop_queued(timeline));
        size_t left = surveyed->entries.count;
        if (left > later && (joined->entries.count == 0 ||
                             surveyed->entries.items[left - 1].order < joined->entries.items[0].order))
            handle(world, pop_surveyed(world));
        else if (joined->entries.count > 0)
            handle(world, agenda_pop(joined));
        else
            return;
    }
}

void dispatch_all(struct world *world) {
    struct timeline *timeline = &world->timeline;
    dispatch_catch_up(world);
    while (next_time(timeline) <= timeline->step_end + INSTANT) {
        struct appointment first = next_surveyed_time(timeline) > next_queued_time(timeline)
                                       ? pop_queued(timeline)
                                       : pop_surveyed(world);
        if (has_lapsed(world, &first))
            handle(world, first);
        else
            handle_instant(world, first, lesser(first.time, timeline->step_end) + INSTANT);
    }
    timeline->now = timeline->shown = timeline->step_end;
}
