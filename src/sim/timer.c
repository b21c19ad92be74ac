#include "sim/timer.h"

#include "sim/flight/flight.h"
#include "sim/step/step.h"
#include "sim/store/check.h"

struct timer *timer_find(const struct world *world, salvo_id timer) {
    if (id_kind(timer) != ID_TIMER || id_slot(timer) >= world->timers.count) return NULL;
    struct timer *found = timer_at(world, id_slot(timer));
    return found && found->live && found->generation == id_generation(timer) ? found : NULL;
}

/* NULL for the world's own, which are in no list. */
static uint32_t *list_of(const struct world *world, const struct timer *timer) {
    const struct projectile *p = fleet_find(&world->fleet, timer->owner);
    if (p) return timer->is_watch ? &extra_of(world, p)->first_watch : &extra_of(world, p)->first_timer;
    struct body *body = bodies_find_readable(world, timer->owner);
    return body ? &body->first_timer : NULL;
}

/* Cancelled timers stay in the heap until they are most of it. */
static void sweep_cancelled(struct world *world) {
    struct timeline *timeline = &world->timeline;
    struct agenda *agenda = &timeline->timers;
    if (++timeline->cancelled_timers < 64 + agenda->entries.count / 2) return;
    size_t kept = 0;
    for (size_t i = 0; i < agenda->entries.count; i++) {
        struct appointment entry = agenda->entries.items[i];
        if (timer_find(world, id_make(ID_TIMER, entry.index, entry.generation)))
            agenda->entries.items[kept++] = entry;
    }
    agenda->entries.count = kept;
    agenda_reorder(agenda);
    timeline->cancelled_timers = 0;
}

static void end(struct world *world, struct timer *timer) {
    salvo_id id = timer_id(world, timer);
    uint32_t *first = list_of(world, timer);
    if (first) *(timer->previous ? &timer_at(world, timer->previous)->next : first) = timer->next;
    if (timer->next) timer_at(world, timer->next)->previous = timer->previous;
    marks_clear(&world->fleet, &timer->sensed);
    marks_clear(&world->fleet, &timer->candidates);
    timer->live = false;
    pool_give(&world->timers, id_slot(id));
    if (timer->scheduled) sweep_cancelled(world);
    if (world->hooks.timer_ended) world->hooks.timer_ended(world->hooks.context, id);
}

void timers_end_all(struct world *world, const uint32_t *first) {
    while (*first)
        end(world, timer_at(world, *first));
}

void timer_cancel(struct world *world, salvo_id timer) {
    struct timer *found = timer_find(world, timer);
    if (found && (found->is_ghostly || !world->ghost)) end(world, found);
}

static bool schedule(struct world *world, struct timer *timer) {
    struct timeline *timeline = &world->timeline;
    double due = timer_due(timer);
    timer->chain = timeline->stepping && due <= timeline->step_end + INSTANT ? chain_share(world) : 0;
    timer->chain_step = timeline->steps;
    struct appointment appointment = {due, appointment_order(RANK_TIMER, timer->serial),
                                      id_slot(timer_id(world, timer)), timer->generation};
    timer->scheduled = agenda_push(world->allocator, &timeline->timers, appointment);
    return timer->scheduled;
}

void timer_fire(struct world *world, salvo_id timer) {
    struct timer *firing = timer_find(world, timer);
    salvo_id owner = firing->owner;
    firing->count++;
    bool goes_on = firing->repeats && remember_failure(world, schedule(world, firing));
    defer_begin(world);
    if (world->hooks.timer_fired) world->hooks.timer_fired(world->hooks.context, timer, owner, 0);
    if (!goes_on) timer_cancel(world, timer);
    defer_end(world);
}

static salvo_status check_owner(struct world *world, salvo_id owner, bool *wanted) {
    struct projectile *p = fleet_find(&world->fleet, owner);
    if (owner && !p && !bodies_find(world, owner)) return report_gone(world, "timer's owner");
    *wanted = (p ? may_change(world, p) : !world->ghost) && !chain_is_cut(world);
    if (*wanted && pool_used(&world->timers) >= world->settings.max_timers)
        return error_set(error_of(world), SALVO_ERROR_LIMIT, "too many timers are pending: maxTimers is %u",
                         world->settings.max_timers);
    if (*wanted && p && !fleet_need_extra(world->allocator, &world->fleet, p))
        return error_out_of_memory(error_of(world));
    return SALVO_OK;
}

static salvo_status add(struct world *world, struct timer values, salvo_id *id) {
    bool wanted = false;
    *id = 0;
    TRY(check_owner(world, values.owner, &wanted));
    if (!wanted) return SALVO_OK;
    uint32_t slot = pool_take(world->allocator, &world->timers, sizeof values);
    struct timer *timer = timer_at(world, slot);
    if (!timer) return error_out_of_memory(error_of(world));
    values.generation = id_next_generation(timer->generation);
    values.serial = ++world->timers_started;
    values.is_ghostly = world->ghost != NULL;
    *timer = values;
    if (!timer->is_watch && !schedule(world, timer)) {
        pool_give(&world->timers, slot);
        return error_out_of_memory(error_of(world));
    }
    timer->live = true;
    uint32_t *first = list_of(world, timer);
    if (first) {
        timer->next = *first;
        if (*first) timer_at(world, *first)->previous = slot;
        *first = slot;
    }
    *id = timer_id(world, timer);
    return SALVO_OK;
}

salvo_status timer_start(struct world *world, const struct timer_def *def, salvo_id *timer) {
    if (def->repeats && !(def->period > 0))
        return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "period must be above 0");
    if (def->repeats) TRY(check_range(error_of(world), "period", def->period, 0, MAX_MAGNITUDE));
    TRY(check_range(error_of(world), "seconds", def->delay, 0, MAX_MAGNITUDE));
    return add(world,
               (struct timer){.owner = def->owner,
                              .repeats = def->repeats,
                              .awaits_input = def->awaits_input,
                              .first_due = world->timeline.now + def->delay,
                              .period = def->repeats ? def->period : 0},
               timer);
}

salvo_status watch_start(struct world *world, const struct watch_def *def, salvo_id *watch) {
    TRY(check_range(error_of(world), "radius", def->radius, 0, MAX_MAGNITUDE));
    TRY(check_range(error_of(world), "searchPeriod", def->search_period, 0, MAX_MAGNITUDE));
    struct projectile *p = fleet_find(&world->fleet, def->projectile);
    if (!p) return report_gone(world, "projectile");
    TRY(add(world,
            (struct timer){.owner = def->projectile,
                           .is_watch = true,
                           .closest = def->closest,
                           .first_due = world->timeline.now,
                           .period = def->search_period > INSTANT ? def->search_period : 0,
                           .radius = def->radius,
                           .mask = def->mask},
            watch));
    if (!*watch) return SALVO_OK;
    p->has_had_watch = true;
    flight_replan(world, p, flight_now(world, p));
    return SALVO_OK;
}
