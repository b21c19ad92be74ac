#include "sim/step/prediction.h"

#include "sim/rules/life.h"
#include "sim/step/step.h"
#include "sim/store/check.h"
#include "sim/store/past.h"

#define MOST_TICKS 1e6

/* Gives the length of the next step. A ghost that is in the past takes the steps that the world took. */
static double look_from_now(struct world *world, double dt) {
    struct past_view *view = &world->frame.past;
    *view = past_view_at(world, world->state.clock.now, world->frame.observer->present);
    return view->is_active ? lesser(view->until, view->present) - world->state.clock.now : dt;
}

static salvo_status fly(struct world *world, const struct prediction_def *def) {
    struct clock *clock = &world->state.clock;
    clock->now = clock->shown = clock->step_start = clock->step_end = life_birth_time(world, &def->launch);
    look_from_now(world, def->dt);
    struct projectile *p = NULL;
    TRY(life_create_ghost(world, def->prefab, &def->launch, &p));
    if (def->prepare) def->prepare(def->context, projectile_id(p));
    observer_see(world, p, NULL);
    projectile_start(world, projectile_id(p));
    double end = p->birth + def->max_time;
    while (p->alive && !world->frame.observer->over && clock->now < end - INSTANT) {
        step_run(world, lesser(look_from_now(world, def->dt), end - clock->now + INSTANT / 2));
        if (p->alive) observer_see(world, p, NULL);
    }
    if (p->alive) life_discard(world, p);
    return SALVO_OK;
}

salvo_status prediction_fly(struct world *world, const struct prediction_def *def,
                            struct observer *observer) {
    if (is_predicting(world))
        return error_set(error_of(world), SALVO_ERROR_STATE, "a prediction cannot be made inside another");
    TRY(check_range(error_of(world), "dt", def->dt, 1e-5, 3600));
    TRY(check_range(error_of(world), "maxTime", def->max_time, 0, MOST_TICKS * def->dt));

    struct cache *cache = &world->cache;
    const struct clock real_clock = world->state.clock;
    const struct frame real_frame = world->frame;
    bool had_lost_something = world->env.lost_something;
    double now = observer->real_time = real_clock.shown;
    observer->present = present_time(world);
    observer->over = false;
    world->state.clock = (struct clock){now, now, now, now, .steps = cache->ghost_steps};
    world->frame = cache->ghost_frame;
    world->frame.observer = observer;
    world->frame.past.is_active = false;
    world->frame.tracking = real_frame.tracking;

    salvo_status status = fly(world, def);
    if (def->finish) remember_failure(world, def->finish(def->finish_context));

    event_queue_clear(&cache->ghost_timers.queue);
    cache->ghost_timers.cancelled = 0;
    cache->ghost_steps = world->state.clock.steps;
    cache->ghost_frame = world->frame;
    world->frame = real_frame;
    world->state.clock = real_clock;
    if (world->env.lost_something && !had_lost_something) status = error_out_of_memory(error_of(world));
    world->env.lost_something = had_lost_something;
    return status;
}
