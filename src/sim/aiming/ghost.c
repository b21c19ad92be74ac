#include "sim/aiming/ghost.h"

#include "sim/projectile.h"
#include "sim/steering/steering.h"
#include "sim/step/step.h"
#include "sim/store/check.h"

#define MOST_TICKS 1e6

bool world_is_predicting(const struct world *world) {
    return world->ghost != NULL;
}

bool projectile_is_ghost(salvo_id projectile) {
    return id_kind(projectile) == ID_PROJECTILE && id_slot(projectile) == GHOST_SLOT;
}

double world_real_time(const struct world *world) {
    return world->ghost ? world->ghost->real.shown : world->timeline.shown;
}

bool ghost_ignores_bodies(const struct world *world) {
    return world->ghost && world->ghost->ignores_bodies;
}

static void observe(struct world *world, const struct projectile *p, const salvo_hit *hit) {
    struct ghost_flight *flight = world->ghost;
    double now = flight_now(world, p);
    struct sighting sighting = {world->timeline.shown, flight_position(world, p, now),
                                flight_velocity(world, p, now), hit};
    flight->over = flight->over || !flight->observe(flight->context, &sighting);
}

bool ghost_note_hit(struct world *world, struct projectile *p, const salvo_hit *hit) {
    observe(world, p, hit);
    if (!world->ghost->over) return true;
    life_discard(world, p);
    return false;
}

void ghost_note_end(struct world *world, const struct projectile *p) {
    observe(world, p, NULL);
    world->ghost->over = true;
}

/* A step of the world, as this one projectile sees it. */
static void tick(struct world *world, struct projectile *p, double dt) {
    timeline_begin_step(&world->timeline, dt);
    steering_tick(world, p);
    world->timeline.surveyed = true;
    if (p->alive) flight_replan(world, p, world->timeline.step_start);
    dispatch_all(world);
    world->timeline.surveyed = false;
    if (p->alive) step_update(world, p);
    dispatch_all(world);
    timeline_end_step(world);
}

static salvo_status fly(struct world *world, struct ghost_flight *flight) {
    const struct prediction_def *def = flight->def;
    struct projectile *p = NULL;
    TRY(life_create_ghost(world, def->prefab, &def->launch, &p));
    if (def->prepare) def->prepare(def->context, projectile_id(p));
    observe(world, p, NULL);
    projectile_start(world, projectile_id(p));
    double end = p->birth + def->max_time;
    while (p->alive && !flight->over && world->timeline.now < end - INSTANT) {
        tick(world, p, lesser(def->dt, end - world->timeline.now + INSTANT / 2));
        if (p->alive) observe(world, p, NULL);
    }
    if (p->alive) life_discard(world, p);
    return SALVO_OK;
}

salvo_status ghost_fly(struct world *world, struct ghost_flight *flight) {
    const struct prediction_def *def = flight->def;
    if (world->ghost)
        return error_set(error_of(world), SALVO_ERROR_STATE, "a prediction cannot be made inside another");
    TRY(check_range(error_of(world), "dt", def->dt, 1e-5, 3600));
    TRY(check_range(error_of(world), "maxTime", def->max_time, 0, MOST_TICKS * def->dt));

    bool had_lost_something = world->lost_something;
    struct timeline *timeline = &world->timeline;
    flight->over = false;
    flight->real = *timeline;
    *timeline = world->spare_timeline;
    timeline->now = timeline->shown = timeline->step_start = timeline->step_end = flight->real.shown;
    world->ghost = flight;
    salvo_status status = fly(world, flight);
    world->ghost = NULL;
    timeline->timers.entries.count = timeline->cancelled_timers = 0;
    world->spare_timeline = *timeline;
    *timeline = flight->real;

    if (world->lost_something && !had_lost_something) status = error_out_of_memory(error_of(world));
    world->lost_something = had_lost_something;
    return status;
}
