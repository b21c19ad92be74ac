#include "sim/step/step.h"

#include "sim/motion/body_motion.h"
#include "sim/motion/flight_change.h"
#include "sim/motion/steering.h"
#include "sim/motion/zone_motion.h"
#include "sim/rules/body_removal.h"
#include "sim/space/look_ahead.h"
#include "sim/space/projectile_index.h"
#include "sim/step/broad_phase.h"
#include "sim/step/dispatch.h"
#include "sim/step/zone_schedule.h"
#include "sim/store/deferred.h"
#include "sim/store/host_events.h"

static void steer_all(struct world *world) {
    projectile_index_drop(world);
    steering_tick_all(world);
    kernel_tick_all(world);
    /* Steering turns flights without telling the index. */
    projectile_index_drop(world);
    /* Those that a steering launched, or handed over to another. */
    dispatch_catch_up(world);
}

static void call_step_hook(struct world *world, void (*hook)(void *, double)) {
    if (!hook) return;
    defer_begin(world);
    hook(world->env.hooks.context, world->state.clock.dt);
    defer_end(world);
}

static void start_weapons(struct world *world) {
    call_step_hook(world, world->env.hooks.step_starting);
    /* What they launched is steered before it is swept. */
    dispatch_catch_up(world);
}

static void update_weapons(struct world *world) {
    call_step_hook(world, world->env.hooks.step_ending);
}

static void schedule_ghost(struct world *world, struct projectile *ghost) {
    world->frame.all_scheduled = true;
    flight_reschedule(world, ghost, world->state.clock.step_start);
}

static void handle_events(struct world *world) {
    dispatch_all(world);
    /* With no time left, what changes from here on need not be swept until the next step. */
    world->frame.all_scheduled = false;
}

static void update(struct world *world, struct projectile *p) {
    defer_begin(world);
    send_message(world, p, MESSAGE_UPDATE,
                 (union message_argument){.number = world->state.clock.dt * time_scale_of(world, p)});
    defer_end(world);
}

/* Those that these updates launch get their first in the next step. */
static void update_all(struct world *world) {
    id_list *updating = &world->state.updating;
    size_t due = updating->count;
    size_t kept = 0;
    for (size_t i = 0; i < updating->count; i++) {
        struct projectile *p = projectiles_find(&world->state.projectiles, updating->items[i]);
        if (!p) continue;
        updating->items[kept++] = updating->items[i];
        if (i < due) update(world, p);
    }
    updating->count = kept;
}

/* Timers that wait to see the host's next input go back in the queue. */
static void stop_clock(struct world *world) {
    struct frame *frame = &world->frame;
    /* Last first, so that each goes back to the front of the queue's line. */
    for (size_t i = frame->awaiting_input.count; i-- > 0;) {
        struct queue_entry entry = frame->awaiting_input.items[i];
        bool is_queued = event_queue_push(world->env.allocator, &present_timers(world)->queue, entry);
        struct timer *lost = remember_failure(world, is_queued) ? NULL : timer_of_entry(world, &entry);
        if (lost) timer_end(world, lost);
    }
    frame->awaiting_input.count = frame->chain_lengths.count = frame->chain_launches.count = 0;
    frame->stepping = false;
}

static const struct phase {
    void (*run)(struct world *world);
    bool in_prediction; /* Whether `run` serves a prediction too. */
    void (*run_for_ghost)(struct world *world, struct projectile *ghost);
} PHASES[] = {
    {.run = bodies_begin_step},
    {.run = steer_all, .run_for_ghost = steering_tick},
    {.run = bodies_follow_projectiles},
    {.run = zones_follow_carriers},
    {.run = history_record_step},
    {.run = start_weapons},
    {.run = broad_phase_run, .run_for_ghost = schedule_ghost},
    {.run = zones_schedule},
    {.run = handle_events, .in_prediction = true},
    {.run = update_all, .run_for_ghost = update},
    {.run = update_weapons},
    {.run = handle_events, .in_prediction = true}, /* The timers that the updates set for this instant. */
    {.run = stop_clock, .in_prediction = true},
    {.run = look_ahead_end_step},
    {.run = bodies_release_forgotten},
    {.run = bodies_end_step},
    {.run = zones_follow_carriers},
    {.run = events_end_step},
};

void step_run(struct world *world, double dt) {
    struct clock *clock = &world->state.clock;
    clock->dt = dt;
    clock->step_start = clock->now;
    clock->step_end = clock->now + dt;
    clock->steps++;
    world->frame.stepping = true;

    struct projectile *ghost =
        is_predicting(world) ? projectiles_at(&world->state.projectiles, GHOST_SLOT) : NULL;
    world->env.work +=
        WORK_PER_TICK +
        (ghost ? 0 : WORK_PER_VISIT * (world->state.projectiles.count + world->state.bodies.active.count));
    for (const struct phase *phase = PHASES; phase < PHASES + COUNT_OF(PHASES); phase++) {
        if (!ghost || phase->in_prediction)
            phase->run(world);
        else if (phase->run_for_ghost && ghost->alive)
            phase->run_for_ghost(world, ghost);
    }
}

/* Those that `run` launches are left for a later pass. */
static void for_each_behind(struct world *world, void (*run)(struct world *world, struct projectile *p)) {
    id_list *behind = &world->frame.behind;
    size_t due = behind->count, kept = 0;
    for (size_t i = 0; i < behind->count; i++) {
        struct projectile *p = projectiles_find(&world->state.projectiles, behind->items[i]);
        if (!p) continue;
        behind->items[kept++] = behind->items[i];
        if (i < due) run(world, p);
    }
    behind->count = kept;
}

void step_run_behind(struct world *world, double until, bool updates) {
    world->env.work += WORK_PER_TICK;
    for_each_behind(world, steering_tick);
    dispatch_catch_up(world);
    world->state.clock.step_end = until;
    for_each_behind(world, schedule_ghost);
    handle_events(world);
    if (updates) for_each_behind(world, update);
    handle_events(world);
    stop_clock(world);
}
