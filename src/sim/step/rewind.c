#include "sim/step/rewind.h"

#include "sim/motion/body_motion.h"
#include "sim/motion/flight_change.h"
#include "sim/rules/life.h"
#include "sim/space/projectile_index.h"
#include "sim/step/step.h"
#include "sim/store/deferred.h"
#include "sim/store/past.h"

/* No real step has this bit, so a timer cannot take a past step's chain for a present one's. */
#define PAST_STEP ((uint64_t)1 << 63)

static void enter_step(struct world *world, struct past_view view, double now) {
    world->frame.past = view;
    world->frame.stepping = true;
    world->state.clock =
        (struct clock){now, now, view.from, view.until, view.dt, PAST_STEP | ++world->cache.past_steps};
}

static void fly_to_present(struct world *world, struct projectile *p, struct past_view view) {
    /* The present's own update_all has yet to come if its events are being handled. */
    bool updates_last = !world->frame.other->frame.all_scheduled;
    enter_step(world, view, p->birth);
    projectile_start(world, projectile_id(p));
    for (;;) {
        bool is_last = view.until >= view.present;
        step_run_behind(world, lesser(view.until, view.present),
                        !is_last || (updates_last && view.until == view.present));
        if (world->frame.behind.count == 0) return;
        view = past_view_at(world, view.until, view.present);
        if (!view.is_active) return;
        enter_step(world, view, view.from);
    }
}

/* Between steps nothing waits to be steered, though the past may have asked for that. */
static void drop_reschedulings(struct world *world) {
    struct frame *frame = &world->frame;
    for (size_t i = 0; i < frame->reschedulings.count; i++) {
        struct projectile *p =
            projectiles_find(&world->state.projectiles, frame->reschedulings.items[i].projectile);
        if (p) p->queued = p->unsteered = false;
    }
    frame->reschedulings.count = 0;
}

static void join_present(struct world *world, struct projectile *p) {
    const struct clock *clock = &world->state.clock;
    p->behind = p->queued = false;
    p->unsteered = world->frame.stepping && clock->shown <= clock->step_start &&
                   page_bit(projectiles_page(&world->state.projectiles, p->slot)->steered, p->slot);
    flight_look_again(world, p);
    bodies_follow_projectile(world, p);
}

void rewind_catch_up(struct world *world, struct projectile *p, double birth) {
    struct moment other = {world->state.clock, world->cache.past_frame};
    struct past_view view = past_view_at(world, birth, world->state.clock.shown);
    if (!view.is_active ||
        !remember_failure(world, array_push(world->env.allocator, &other.frame.behind, projectile_id(p)))) {
        projectile_start(world, projectile_id(p));
        return;
    }
    p->birth = projectiles_block(&world->state.projectiles, p->slot)->start[p->slot % LANES] = birth;
    p->behind = true;
    p->queued = false;
    other.frame.catches_up = true;
    other.frame.cause = world->frame.cause;
    other.frame.other = world->frame.other = &other;
    projectile_index_drop(world);

    /* What it makes the present do waits until it has caught up. */
    defer_begin(world);
    moments_swap(world);
    fly_to_present(world, p, view);
    moments_swap(world);
    other.frame.other = world->frame.other = NULL;
    for (size_t i = 0; i < other.frame.behind.count; i++) {
        struct projectile *shot = projectiles_find(&world->state.projectiles, other.frame.behind.items[i]);
        if (shot) join_present(world, shot);
    }
    if (!world->frame.stepping) drop_reschedulings(world);
    other.frame.behind.count = 0;
    world->cache.past_frame = other.frame;
    defer_end(world);
}
