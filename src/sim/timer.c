#include "sim/timer.h"

#include "sim/motion/flight_change.h"
#include "sim/rules/play_run.h"
#include "sim/store/check.h"
#include "sim/store/own_time.h"
#include "sim/store/past.h"

void timer_cancel(struct world *world, salvo_id timer) {
    struct timer *found = timer_find(world, timer);
    if (!found || (found->slot < FIRST_GHOST_TIMER && is_predicting(world))) return;
    if (found->play)
        play_end(world, found);
    else
        timer_end(world, found);
}

static salvo_status check_owner(struct world *world, salvo_id owner, bool *wanted) {
    struct projectile *p = projectiles_find(&world->state.projectiles, owner);
    if (owner && !p && !bodies_find(world, owner)) return report_gone(world, "timer's owner");
    *wanted = (p ? may_change(world, p) : !is_predicting(world)) && !chain_is_cut(world);
    if (*wanted && pool_used(&present_timers(world)->pool) >= world->env.settings.max_timers)
        return error_set(error_of(world), SALVO_ERROR_LIMIT, "too many timers are pending: maxTimers is %u",
                         world->env.settings.max_timers);
    if (*wanted && p && !projectiles_need_cold(world->env.allocator, &world->state.projectiles, p))
        return error_out_of_memory(error_of(world));
    return SALVO_OK;
}

static salvo_status add(struct world *world, struct timer values, salvo_id *id) {
    bool wanted = false;
    *id = 0;
    TRY(check_owner(world, values.owner, &wanted));
    if (!wanted) return SALVO_OK;
    const struct timer *timer = timer_add(world, values);
    if (!timer) return error_out_of_memory(error_of(world));
    *id = timer_id(timer);
    return SALVO_OK;
}

salvo_status timer_start(struct world *world, const struct timer_def *def, salvo_id *timer) {
    if (def->repeats && !(def->period > 0))
        return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "period must be above 0");
    if (def->repeats) TRY(check_range(error_of(world), "period", def->period, 0, MAX_MAGNITUDE));
    TRY(check_range(error_of(world), "seconds", def->delay, 0, MAX_MAGNITUDE));
    /* Only a rewound shot's own timers count from the past. */
    const struct projectile *p = projectiles_find(&world->state.projectiles, def->owner);
    double scale = p ? time_scale_of(world, p) : 1;
    bool swaps = p ? other_moment(world, p) != NULL : world->frame.catches_up;
    if (swaps) moments_swap(world);
    salvo_status status =
        add(world,
            (struct timer){.owner = def->owner,
                           .repeats = def->repeats,
                           .awaits_input = def->awaits_input,
                           .first_due = world->state.clock.now + def->delay / scale,
                           .period = def->repeats ? lesser(def->period / scale, MAX_MAGNITUDE) : 0},
            timer);
    if (swaps) moments_swap(world);
    return status;
}

salvo_status timer_start_watch(struct world *world, const struct watch_def *def, salvo_id *watch) {
    TRY(check_range(error_of(world), "radius", def->radius, 0, MAX_MAGNITUDE));
    TRY(check_range(error_of(world), "searchPeriod", def->search_period, 0, MAX_MAGNITUDE));
    struct projectile *p = projectiles_find(&world->state.projectiles, def->projectile);
    if (!p) return report_gone(world, "projectile");
    TRY(add(world,
            (struct timer){.owner = def->projectile,
                           .is_watch = true,
                           .closest = def->closest,
                           .first_due = world->state.clock.now,
                           .period = def->search_period > INSTANT ? def->search_period : 0,
                           .radius = def->radius,
                           .mask = def->mask},
            watch));
    if (!*watch) return SALVO_OK;
    p->has_had_watch = true;
    flight_reschedule(world, p, flight_now(world, p));
    return SALVO_OK;
}

bool timer_is_pending(const struct world *world, salvo_id timer) {
    return timer_find(world, timer) != NULL;
}
