#include "sim/step/step.h"

#include "sim/steering/steering.h"
#include "sim/store/check.h"

#define LONGEST_STEP 3600.0

void timeline_begin_step(struct timeline *timeline, double dt) {
    timeline->dt = dt;
    timeline->step_start = timeline->now;
    timeline->step_end = timeline->now + dt;
    timeline->steps++;
    timeline->stepping = true;
    timeline->chain_lengths.count = 0;
}

void timeline_end_step(struct world *world) {
    struct timeline *timeline = &world->timeline;
    for (size_t i = 0; i < timeline->awaiting_input.count; i++)
        remember_failure(world,
                         agenda_push(world->allocator, &timeline->timers, timeline->awaiting_input.items[i]));
    timeline->awaiting_input.count = 0;
    timeline->stepping = timeline->surveyed = false;
}

void step_update(struct world *world, const struct projectile *p) {
    defer_begin(world);
    send_message(world, p, MESSAGE_UPDATE, (union message_argument){.number = world->timeline.dt});
    defer_end(world);
}

/* Those that these updates launch get their first in the next step. */
static void update_projectiles(struct world *world) {
    id_list *updating = &world->updating;
    size_t due = updating->count;
    size_t kept = 0;
    for (size_t i = 0; i < updating->count; i++) {
        const struct projectile *p = fleet_find(&world->fleet, updating->items[i]);
        if (!p) continue;
        updating->items[kept++] = updating->items[i];
        if (i < due) step_update(world, p);
    }
    updating->count = kept;
}

static void call_step_hook(struct world *world, void (*hook)(void *, double)) {
    if (!hook) return;
    defer_begin(world);
    hook(world->hooks.context, world->timeline.dt);
    defer_end(world);
}

static void run_step(struct world *world) {
    bodies_begin_step(world);
    steering_tick_all(world);
    kernel_tick_all(world);
    dispatch_catch_up(world);
    bodies_follow_projectiles(world);
    call_step_hook(world, world->hooks.step_starting);
    dispatch_catch_up(world);
    survey(world);
    dispatch_all(world);

    /* With no time left, what the updates change need not be swept until the next step. */
    world->timeline.surveyed = false;
    update_projectiles(world);
    call_step_hook(world, world->hooks.step_ending);
    dispatch_all(world);
    world->bodies.looked_ahead =
        world->fleet.count == 0 ? world->timeline.step_end
                                : greater(world->bodies.looked_ahead,
                                          world->timeline.step_end + look_ahead_limit(world) + 2 * INSTANT);
}

static salvo_status report_trouble(struct world *world) {
    bool lost_something = world->lost_something;
    bool host_erred = world->host_erred;
    world->lost_something = world->host_erred = false;
    if (lost_something)
        return error_set(error_of(world), SALVO_ERROR_MEMORY,
                         "out of memory: some of the step's events were lost");
    if (!host_erred) return SALVO_OK;
    return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "%s; the step took it as a miss",
                     world->host_fault.message);
}

salvo_status world_step(struct world *world, double dt) {
    TRY(check_range(error_of(world), "dt", dt, 0, LONGEST_STEP));
    if (world_is_busy(world))
        return error_set(error_of(world), SALVO_ERROR_STATE,
                         "a world cannot be stepped from inside its own callbacks");
    timeline_begin_step(&world->timeline, dt);
    run_step(world);
    timeline_end_step(world);
    bodies_end_step(world);
    events_end_step(world);
    return report_trouble(world);
}
