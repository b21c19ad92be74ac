/* Rays are cast close together while the beam is near a body that could come or go between two of them. Where
 * two neighbours hit different bodies, bisection finds the moment of the change. */
#include "sim/query/beam_sweep.h"

#include "geometry/sweep/blade.h"
#include "sim/query/sweeps.h"
#include "sim/space/body_index.h"
#include "sim/space/body_walk.h"
#include "sim/store/past.h"

#include <stdlib.h>

/* Near a body, rays are this far apart in metres, or closer for a small one. A narrower sliver may be missed.
 */
#define WIDEST_SPACING 0.05
#define SPACINGS_IN_REACH 32
/* As shares of the sweep. */
#define LEAST_ADVANCE 0x1p-14
#define PRECISION 0x1p-22

struct beam {
    struct world *world;
    const struct blade_sweep *sweep;
    struct swing swing;
    double start;
    bool is_rewound;
    ARRAY(double) moments; /* Shares of the sweep. */
    hit_list *hits;
    salvo_status status;
};

struct sample {
    double moment;
    bool found;
    salvo_hit hit;
};

static double time_of(const struct beam *beam, double moment) {
    return beam->start + moment * beam->sweep->duration;
}

static void add_moment(struct beam *beam, double moment) {
    if (!array_push(beam->world->env.allocator, &beam->moments, moment))
        beam->status = error_out_of_memory(error_of(beam->world));
}

static double distance_from_ray(const struct beam *beam, double moment, vector point) {
    vector origin = swing_hilt(&beam->swing, moment), ray = vec_sub(swing_tip(&beam->swing, moment), origin);
    double along = clamp(vec_dot(vec_sub(point, origin), ray) / vec_dot(ray, ray), 0, 1);
    return vec_distance(point, vec_add_scaled(origin, ray, along));
}

/* The most that any point of the body moves in the whole sweep, as the beam sees it. */
static double relative_travel(const struct beam *beam, const struct body *body) {
    double duration = beam->sweep->duration, own = 0;
    struct motion motion = body_motion(body, beam->start);
    if (body->moves)
        own = duration * (vec_length(motion.arc.velocity) + vec_length(motion.arc.acceleration) * duration +
                          vec_length(motion.spin) * body->reach);
    if (body->is_posed && body->posture.destination) own += duration * body->posture.speed;
    own += vec_length(beam->swing.hilt_travel);
    return own +
           beam->swing.angle * (vec_distance(motion.arc.position, beam->swing.hilt) + body->reach + own);
}

static double add_moments_near(void *context, const struct body *body) {
    struct beam *beam = context;
    beam->world->env.work += WORK_PER_VISIT;
    bool matters = (body->is_target || body->moves) && isfinite(body->reach) &&
                   beam->sweep->mask >> body->layer & 1 && body->id != beam->sweep->ignore;
    double travel = matters ? relative_travel(beam, body) : 0;
    double spacing = lesser(WIDEST_SPACING, body->reach / SPACINGS_IN_REACH);
    for (double moment = 0; travel > spacing && moment < 1 && beam->status == SALVO_OK;) {
        double gap =
            distance_from_ray(beam, moment, body_pose(body, time_of(beam, moment)).position) - body->reach;
        if (gap <= 0) add_moment(beam, moment);
        moment += greater(greater(gap, spacing) / travel, LEAST_ADVANCE);
    }
    return 1;
}

static void walk(struct beam *beam) {
    const struct swing *swing = &beam->swing;
    vector origin = swing_hilt(swing, 0.5);
    struct arc middle = {origin, vec_sub(swing_tip(swing, 0.5), origin), vec_zero()};
    double radius = (vec_length(swing->hilt_travel) + swing->length * swing->angle) / 2;
    struct visitor visitor = {add_moments_near, beam, beam->sweep->mask, 0};
    sets_prepare(beam->world, SET_MOVING);
    set_walk_along(beam->world, SET_STATIC, &middle, 1, radius, time_of(beam, 1), &visitor);
    set_walk_along(beam->world, SET_MOVING, &middle, 1, radius, time_of(beam, 1), &visitor);
}

static void walk_in_past(struct beam *beam, double time) {
    struct glance glance;
    if (beam->status != SALVO_OK) return;
    beam->status = glance_begin(beam->world, &time, NULL, &glance);
    if (beam->status != SALVO_OK) return;
    walk(beam);
    glance_end(beam->world, &glance);
}

static void list_moments(struct beam *beam) {
    add_moment(beam, 1);
    if (!beam->is_rewound) {
        walk(beam);
        return;
    }
    /* It may lie across two steps of the history, in each of which the bodies moved in their own way. */
    walk_in_past(beam, time_of(beam, 0));
    walk_in_past(beam, time_of(beam, 1));
}

static struct sample cast(struct beam *beam, double moment) {
    struct sample sample = {.moment = moment};
    salvo_sweep_def def = {.size = sizeof def,
                           .origin = swing_hilt(&beam->swing, moment),
                           .mask = beam->sweep->mask,
                           .ignore = beam->sweep->ignore};
    def.translation = vec_sub(swing_tip(&beam->swing, moment), def.origin);
    def.at = time_of(beam, moment);
    def.has_at = beam->is_rewound;
    if (beam->status != SALVO_OK) return sample;
    beam->status = def.has_at ? world_sweep(beam->world, &def, &sample.hit, &sample.found)
                              : world_sweep_in_step(beam->world, &def, def.at, &sample.hit, &sample.found);
    return sample;
}

static bool is_same_body(const salvo_hit *a, const salvo_hit *b) {
    return a->body == b->body && (a->body || a->user_id == b->user_id);
}

static void credit(struct beam *beam, const struct sample *sample, double share) {
    if (!sample->found) return;
    hit_list *hits = beam->hits;
    size_t index = hits->count;
    while (index > 0 && !is_same_body(&hits->items[index - 1], &sample->hit))
        index--;
    salvo_hit hit = sample->hit;
    hit.fraction = share + (index > 0 ? hits->items[index - 1].fraction : 0);
    if (index > 0)
        hits->items[index - 1] = hit;
    else if (!array_push(beam->world->env.allocator, hits, hit))
        beam->status = error_out_of_memory(error_of(beam->world));
}

/* NOLINTNEXTLINE(misc-no-recursion): it is 22 deep at most. */
static void divide(struct beam *beam, const struct sample *first, const struct sample *last) {
    double share = last->moment - first->moment;
    if (share <= PRECISION ||
        (first->found == last->found && (!first->found || is_same_body(&first->hit, &last->hit)))) {
        credit(beam, last, share);
        return;
    }
    struct sample middle = cast(beam, first->moment + share / 2);
    divide(beam, first, &middle);
    divide(beam, &middle, last);
}

static int compare_moments(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

salvo_status world_sweep_beam(struct world *world, const struct blade_sweep *sweep, double rewind,
                              hit_list *hits) {
    hits->count = 0;
    struct beam beam = {
        .world = world,
        .sweep = sweep,
        .swing = swing_between(sweep->from.hilt, sweep->from.tip, sweep->to.hilt, sweep->to.tip, 0),
        .start = world->state.clock.shown - sweep->duration - rewind,
        .is_rewound = rewind > 0,
        .hits = hits};
    struct sample previous = cast(&beam, 0);
    if (beam.status == SALVO_OK) list_moments(&beam);
    if (beam.status == SALVO_OK)
        qsort(beam.moments.items, beam.moments.count, sizeof(double), compare_moments);
    for (size_t i = 0; i < beam.moments.count && beam.status == SALVO_OK; i++) {
        if (beam.moments.items[i] == previous.moment) continue;
        struct sample next = cast(&beam, beam.moments.items[i]);
        divide(&beam, &previous, &next);
        previous = next;
    }
    array_free(world->env.allocator, &beam.moments);
    return beam.status;
}
