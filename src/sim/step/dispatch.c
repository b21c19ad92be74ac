#include "sim/step/dispatch.h"

#include "sim/motion/flight_change.h"
#include "sim/motion/steering.h"
#include "sim/rules/chain.h"
#include "sim/rules/collide.h"
#include "sim/rules/life.h"
#include "sim/rules/timer_firing.h"
#include "sim/rules/watch.h"
#include "sim/space/body_index.h"
#include "sim/space/bounds.h"
#include "sim/step/next_event.h"
#include "sim/step/ray.h"
#include "sim/step/zone_schedule.h"
#include "sim/store/deferred.h"
#include "sim/store/marks.h"

enum {
    MARKS_BETWEEN_CLEANINGS = 32
};

static enum rank rank_of(enum event_kind kind) {
    if (kind <= EVENT_LEAVING) return RANK_COLLISION;
    if (kind == EVENT_SENSING) return RANK_PROXIMITY;
    return kind == EVENT_EXPIRY ? RANK_EXPIRY : RANK_STEERING;
}

static struct queue_entry queue_entry_for(const struct frame *frame, uint32_t index) {
    const struct next_event *event = frame_event(frame, index);
    return (struct queue_entry){time_on_grain(event->time),
                                queue_entry_order(rank_of(event->kind), event->serial), index, event->slot};
}

void dispatch_sort_found(struct world *world) {
    struct frame *frame = &world->frame;
    for (uint32_t index = 1; index < frame->events.count; index++)
        if (!remember_failure(
                world, array_push(world->env.allocator, &frame->sorted, queue_entry_for(frame, index))))
            projectiles_at(&world->state.projectiles, frame_event(frame, index)->slot)->next_event = 0;
    entries_sort(world->env.allocator, &frame->sorted, &frame->instant.heap,
                 time_on_grain(world->state.clock.step_start));
}

static void find_and_schedule(struct world *world, struct projectile *p, double from, bool near_moving) {
    struct next_event event;
    sets_prepare_for_flights(world);
    next_event_find(world, p, from, near_moving, &event);
    if (event.kind == EVENT_NOTHING) return;
    uint32_t index = pool_take(world->env.allocator, &world->frame.events, sizeof event);
    if (!remember_failure(world, index != 0)) return;
    event.chain = chain_share(world);
    *frame_event(&world->frame, index) = event;
    if (remember_failure(world, event_queue_push(world->env.allocator, &world->frame.added,
                                                 queue_entry_for(&world->frame, index))))
        p->next_event = index;
}

void dispatch_schedule(struct world *world, struct projectile *p, double from, bool near_moving) {
    if (!p->cold || !cold_of(world, p)->first_watch) {
        find_and_schedule(world, p, from, near_moving);
        return;
    }
    defer_begin(world);
    watch_gather(world, p, from);
    /* A script's tracker may have changed it, and then it comes round again. */
    if (!p->queued) find_and_schedule(world, p, from, near_moving);
    defer_end(world);
}

static void catch_up_with(struct world *world, struct rescheduling rescheduling, bool descends) {
    struct projectile *p = projectiles_find(&world->state.projectiles, rescheduling.projectile);
    if (!p) return;
    if (descends && !chain_extend(world, rescheduling.projectile, 0))
        projectile_destroy(world, rescheduling.projectile);
    if (p->alive && p->unsteered) steering_tick(world, p);
    if (!projectiles_find(&world->state.projectiles, rescheduling.projectile)) return;
    p->queued = false;
    if (p->unsteered) {
        flight_reschedule(world, p, rescheduling.from);
    } else if (world->frame.all_scheduled) {
        dispatch_schedule(world, p, rescheduling.from, true);
    }
}

void dispatch_catch_up(struct world *world) {
    struct frame *frame = &world->frame;
    bool was_in_event = frame->in_event;
    frame->in_event = true;
    do {
        if (zones_have_news(world)) zones_catch_up(world);
        size_t direct = frame->reschedulings.count;
        for (size_t i = 0; i < frame->reschedulings.count; i++)
            catch_up_with(world, frame->reschedulings.items[i], i >= direct);
        frame->reschedulings.count = 0;
    } while (zones_have_news(world));
    frame->in_event = was_in_event;
    if (!was_in_event) frame->chain = frame->chain_length = 0;
}

static void leave_body(struct world *world, struct projectile *p, const struct next_event *event) {
    marks_remove(&world->state.projectiles, &cold_of(world, p)->passing, event->body);
    flight_renew(world, p);
}

static void carry_out(struct world *world, struct projectile *p, struct next_event *event) {
    if (event->kind == EVENT_CONTACT || event->kind == EVENT_ARRIVAL) {
        const struct mark *passed =
            p->cold ? projectiles_mark(&world->state.projectiles, cold_of(world, p)->passing) : NULL;
        if (passed && passed->ordinal % MARKS_BETWEEN_CLEANINGS == 0)
            marks_forget_gone(world, &cold_of(world, p)->passing);
        collide(world, p, event);
        return;
    }
    defer_begin(world);
    switch (event->kind) {
    case EVENT_LEAVING: leave_body(world, p, event); break;
    case EVENT_SENSING: watch_fire(world, p, event); break;
    case EVENT_ACTIVATION:
        flight_reschedule(world, p, event->time);
        steering_activate_next(world, p);
        break;
    case EVENT_SEGMENT_END: steering_end_segment(world, p, event->time); break;
    case EVENT_CROSSING: crossing_carry_out_event(world, p, event); break;
    default: life_end(world, p, bounds_have_ended(world, p) ? "outOfBounds" : "expired"); break;
    }
    defer_end(world);
}

/* See present_cause. Its place among the projectile's others stands in for its time. */
static uint64_t cause_of(struct world *world, const struct projectile *p, const struct next_event *event) {
    uint64_t key = projectile_key(p) << 8 | event->kind;
    if (event->kind == EVENT_EXPIRY) return key_join(key, 0);
    if (event->kind != EVENT_CONTACT && event->kind != EVENT_ARRIVAL && event->kind != EVENT_SENSING)
        return 0;
    uint64_t other = id_kind(event->body) == ID_BODY
                         ? bodies_at(&world->state.bodies, id_slot(event->body))->key
                     : event->body    ? keys_of(world, event->body)
                     : event->foreign ? event->user_id
                                      : 0;
    if (event->kind == EVENT_SENSING) return key_join(key_join(key, other), cold_of(world, p)->sensings++);
    key = key_join(key | (uint64_t)p->collisions << 4, other);
    return p->collisions < MAX_COUNTED_COLLISIONS ? key : keys_take(world, key);
}

static void begin_event(struct world *world, double time, uint32_t chain) {
    struct frame *frame = &world->frame;
    world->state.clock.now = time;
    world->state.clock.shown = clamp(time, world->state.clock.shown, world->state.clock.step_end);
    world->env.work += WORK_PER_EVENT;
    frame->in_event = true;
    frame->chain = chain;
    frame->chain_length = chain ? frame->chain_lengths.items[chain - 1] : 0;
}

static void end_event(struct world *world) {
    struct frame *frame = &world->frame;
    dispatch_catch_up(world);
    if (frame->chain) frame->chain_lengths.items[frame->chain - 1] = frame->chain_length;
    frame->chain = frame->chain_length = 0;
    frame->cause = 0;
    frame->in_event = false;
}

static void handle_projectile_event(struct world *world, uint32_t index) {
    struct frame *frame = &world->frame;
    struct next_event event = *frame_event(frame, index);
    struct projectile *p = projectiles_at(&world->state.projectiles, event.slot);
    pool_give(&frame->events, index);
    if (p->next_event != index) return;
    p->next_event = 0;

    begin_event(world, event.time, event.chain);
    /* Only events that a script can repeat count towards maxEventChain. */
    bool counts = event.kind != EVENT_SEGMENT_END && event.kind != EVENT_EXPIRY;
    /* One new zone may take in any number at once. */
    if (event.kind == EVENT_CROSSING)
        counts = p->cold && fabs(event.time - cold_of(world, p)->crossed_at) <= 2 * INSTANT;
    if (counts && !chain_extend(world, projectile_id(p), 0)) {
        projectile_destroy(world, projectile_id(p));
    } else {
        if (event.kind == EVENT_RAY) ray_advance(world, p, &event);
        frame->cause = cause_of(world, p, &event);
        if (event.kind != EVENT_NOTHING) carry_out(world, p, &event);
    }
    end_event(world);
}

static void handle_timer(struct world *world, struct queue_entry entry) {
    struct frame *frame = &world->frame;
    salvo_id id = id_make(ID_TIMER, entry.index, entry.generation);
    struct timer *timer = timer_find(world, id);
    if (!timer) {
        present_timers(world)->cancelled -= present_timers(world)->cancelled > 0;
        return;
    }
    entry.time = timer_due(timer);
    /* With no memory to wait in, it fires now, which is better than never. */
    if (timer->awaits_input && entry.time >= world->state.clock.step_end - INSTANT &&
        remember_failure(world, array_push(world->env.allocator, &frame->awaiting_input, entry)))
        return;
    timer->scheduled = false;
    begin_event(world, greater(entry.time, world->state.clock.step_start),
                timer->chain_step == world->state.clock.steps ? timer->chain : 0);
    const struct projectile *owner = projectiles_find(&world->state.projectiles, timer->owner);
    if (owner && chain_is_cut(world) && owner->birth >= world->state.clock.step_start) {
        /* The chain launched it, and it would be left flying without its fuse. */
        projectile_destroy(world, timer->owner);
    } else if (chain_extend(world, owner ? timer->owner : 0, id)) {
        timer_fire(world, id);
    } else {
        timer = timer_find(world, id);
        if (timer) timer_end(world, timer);
    }
    end_event(world);
}

static void handle_crossing(struct world *world, struct crossing crossing) {
    if (!crossing_holds(world, &crossing)) return;
    begin_event(world, crossing.time, crossing.chain);
    if (!crossing.target || chain_extend(world, 0, 0)) crossing_carry_out(world, crossing);
    end_event(world);
}

static double next_sorted_time(const struct frame *frame) {
    size_t count = frame->sorted.count;
    return count ? frame->sorted.items[count - 1].time : INFINITY;
}

/* The present's timers share the queue, and are none of a rewound shot's business. */
static double next_timer_time(struct world *world) {
    double time = event_queue_next_time(&present_timers(world)->queue);
    return world->frame.catches_up && time >= world->frame.past.present - 3 * INSTANT ? INFINITY : time;
}

/* Of what was not known at the broad phase. */
static double next_queued_time(struct world *world) {
    return lesser(event_queue_next_time(&world->frame.added), next_timer_time(world));
}

static double next_time(struct world *world) {
    return lesser(next_sorted_time(&world->frame), next_queued_time(world));
}

static struct queue_entry pop_queued(struct world *world) {
    bool is_timer = event_queue_next_time(&world->frame.added) > next_timer_time(world);
    return event_queue_pop(is_timer ? &present_timers(world)->queue : &world->frame.added);
}

static struct queue_entry pop_sorted(struct world *world) {
    enum {
        FETCH_AHEAD = 4
    };
    struct frame *frame = &world->frame;
    const struct queue_entry *entries = frame->sorted.items;
    size_t left = --frame->sorted.count;
    if (left >= FETCH_AHEAD) {
        memory_prefetch(frame_event(frame, entries[left - FETCH_AHEAD].index), sizeof(struct next_event));
        projectiles_prefetch(&world->state.projectiles, entries[left - FETCH_AHEAD].generation);
    }
    return entries[left];
}

static void handle(struct world *world, struct queue_entry entry) {
    if (queue_entry_rank(&entry) == RANK_TIMER) {
        handle_timer(world, entry);
    } else if (queue_entry_rank(&entry) == RANK_CROSSING) {
        handle_crossing(world, world->frame.crossings.items[entry.index]);
    } else {
        handle_projectile_event(world, entry.index);
    }
}

/* A stale entry must not open an instant: which ones linger depends on when the heap was last swept.
 */
static bool has_lapsed(const struct world *world, const struct queue_entry *entry) {
    if (queue_entry_rank(entry) == RANK_TIMER) return !timer_of_entry(world, entry);
    if (queue_entry_rank(entry) == RANK_CROSSING)
        return !crossing_holds(world, &world->frame.crossings.items[entry->index]);
    return projectiles_at(&world->state.projectiles, frame_event(&world->frame, entry->index)->slot)
               ->next_event != entry->index;
}

static void join_instant(struct world *world, struct queue_entry entry) {
    entry.time = 0;
    if (!event_queue_push(world->env.allocator, &world->frame.instant, entry)) handle(world, entry);
}

static const struct timer *timer_in_line(const struct world *world, size_t place) {
    const struct queue_entry *entry = event_queue_in_line(&world->frame.instant, place);
    return entry && queue_entry_rank(entry) == RANK_TIMER ? timer_at(world, entry->index) : NULL;
}

/* A volley's timers are due together, and each leads through several records. So each is asked for a few
 * turns before the next. */
static void fetch_timers_ahead(struct world *world) {
    const struct projectile_store *projectiles = &world->state.projectiles;
    const struct play_store *plays = &present_timers(world)->plays;
    const struct timer *last = timer_in_line(world, 8), *later = timer_in_line(world, 4),
                       *soon = timer_in_line(world, 1);
    if (last) memory_prefetch(last, sizeof *last);
    if (later && later->live && later->play)
        memory_prefetch(plays_at(plays, later->play), sizeof(struct play));
    if (later && later->live && id_kind(later->owner) == ID_PROJECTILE)
        projectiles_prefetch(projectiles, id_slot(later->owner));
    if (!soon || !soon->live) return;
    /* A play that has run its last step may still be finishing a turn. */
    const struct cursor *cursor =
        soon->play ? plays_cursor(plays, plays_at(plays, soon->play)->first_cursor) : NULL;
    if (cursor) memory_prefetch(cursor, sizeof *cursor);
    const struct projectile *owner = projectiles_find(projectiles, soon->owner);
    if (owner) memory_prefetch(cold_of(world, owner), offsetof(struct projectile_cold, radius));
}

static struct queue_entry pop_joined(struct world *world) {
    struct queue_entry entry = event_queue_pop(&world->frame.instant);
    if (event_queue_in_line(&world->frame.instant, 1)) fetch_timers_ahead(world);
    return entry;
}

/* Volleys expire together, so the sorted events of an instant are sorted rather than passed through a heap.
 */
static void handle_instant(struct world *world, struct queue_entry first, double end) {
    struct frame *frame = &world->frame;
    entry_list *sorted = &frame->sorted;
    struct event_queue *joined = &frame->instant;
    size_t later = sorted->count;
    if (next_time(world) > end) {
        handle(world, first);
    } else {
        later = entries_sort_instant(world->env.allocator, sorted, &joined->heap, end);
        join_instant(world, first);
    }
    for (;;) {
        while (next_queued_time(world) <= end)
            join_instant(world, pop_queued(world));
        size_t left = sorted->count;
        const struct queue_entry *next = event_queue_first(joined);
        if (left > later && (!next || sorted->items[left - 1].order < next->order))
            handle(world, pop_sorted(world));
        else if (next)
            handle(world, pop_joined(world));
        else
            return;
    }
}

void dispatch_all(struct world *world) {
    struct frame *frame = &world->frame;
    dispatch_catch_up(world);
    while (next_time(world) <= world->state.clock.step_end + INSTANT) {
        struct queue_entry first =
            next_sorted_time(frame) > next_queued_time(world) ? pop_queued(world) : pop_sorted(world);
        if (has_lapsed(world, &first))
            handle(world, first);
        else
            handle_instant(world, first, lesser(first.time, world->state.clock.step_end) + INSTANT);
    }
    world->state.clock.now = world->state.clock.shown = world->state.clock.step_end;
}
