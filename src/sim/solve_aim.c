#include "sim/solve_aim.h"

#include "geometry/math/intercept.h"
#include "sim/motion/builtin_movement.h"
#include "sim/motion/meeting.h"
#include "sim/rules/watch.h"
#include "sim/store/check.h"
#include "sim/world.h"

#define CLOSE_ENOUGH 2e-4
#define WORST_MISS 0.01
#define NUDGE 1e-4
#define LARGEST_CORRECTION 0.35

enum {
    MOST_CORRECTIONS = 30,
    MOST_HALVINGS = 6
};

struct shot {
    vector direction;
    vector miss; /* From the target to the ghost, where they are closest. */
    double distance, time;
};

struct aiming {
    struct world *world;
    struct prediction_def def;
    struct arc target; /* From the launch. */
    double start, range, tolerance;
    double earliest;   /* A pass before this time does not count. */
    bool high_arc;     /* Nor does one on the way up. */
    struct shot *shot; /* The one being flown. */
    struct sighting last;
};

static void consider(struct aiming *aiming, const struct arc *path, double start, double elapsed) {
    vector miss = arc_position(path, elapsed);
    if (vec_length(miss) < aiming->shot->distance)
        *aiming->shot = (struct shot){aiming->shot->direction, miss, vec_length(miss), start + elapsed};
}

static bool watch_shot(void *context, const struct sighting *sighting) {
    struct aiming *aiming = context;
    double start = aiming->last.time - aiming->start;
    double span = sighting->time - aiming->last.time;
    struct arc target = arc_from(&aiming->target, start);
    vector from = vec_sub(aiming->last.position, target.position);
    vector to = vec_sub(sighting->position, arc_position(&target, span));
    vector velocity = vec_sub(sighting->velocity, arc_velocity(&target, span));
    aiming->last = *sighting;

    vector up = aiming->world->env.settings.up;
    bool counts =
        start + span >= aiming->earliest && (!aiming->high_arc || vec_dot(sighting->velocity, up) <= 0);
    if (span > 0 && counts) {
        /* The parabola with both ends and the final velocity, as steering changes the first. */
        vector pull = vec_scale(vec_sub(vec_scale(velocity, span), vec_sub(to, from)), 2 / (span * span));
        struct arc path = {from, vec_add_scaled(velocity, pull, -span), pull};
        consider(aiming, &path, start,
                 vec_dot(to, velocity) < 0 ? span : lesser(first_closest_approach(&path, 0, span), span));
    }
    bool has_passed = vec_dot(to, velocity) > 0 &&
                      vec_length(to) > aiming->shot->distance + aiming->range / 16 &&
                      (!aiming->high_arc || vec_dot(to, up) < 0);
    return !(counts && start > 0 && has_passed) && !sighting->hit;
}

static salvo_status fire(struct aiming *aiming, vector direction, struct shot *shot) {
    vector origin = aiming->def.launch.position;
    *shot = (struct shot){vec_unit_or(direction, vec(0, 0, -1)), vec_sub(origin, aiming->target.position),
                          aiming->range, 0};
    /* A lob starts nearer than it may ever come again, and that start says nothing about its aim. */
    if (aiming->high_arc || aiming->earliest > 0) shot->distance = MAX_MAGNITUDE;
    aiming->shot = shot;
    aiming->last = (struct sighting){.time = aiming->start, .position = origin};
    aiming->def.launch.direction = shot->direction;
    return prediction_fly(
        aiming->world, &aiming->def,
        &(struct observer){.ignores_bodies = true, .observe = watch_shot, .context = aiming});
}

/* The turn that best cancels the miss, to first order. */
static salvo_status find_correction(struct aiming *aiming, const struct shot *shot, vector *correction) {
    vector axes[2] = {vec_perpendicular(shot->direction)};
    axes[1] = vec_cross(shot->direction, axes[0]);
    vector slopes[2];
    for (int i = 0; i < 2; i++) {
        struct shot nudged;
        TRY(fire(aiming, vec_add_scaled(shot->direction, axes[i], NUDGE), &nudged));
        slopes[i] = vec_scale(vec_sub(nudged.miss, shot->miss), 1 / NUDGE);
    }
    double damping = 1e-9 * aiming->range * aiming->range + 1e-30;
    double a = vec_dot(slopes[0], slopes[0]) + damping;
    double b = vec_dot(slopes[0], slopes[1]);
    double c = vec_dot(slopes[1], slopes[1]) + damping;
    double first = vec_dot(slopes[0], shot->miss);
    double second = vec_dot(slopes[1], shot->miss);
    vector turn =
        vec_scale(vec_add_scaled(vec_scale(axes[0], b * second - c * first), axes[1], b * first - a * second),
                  1 / (a * c - b * b));
    *correction = vec_scale(turn, lesser(1, LARGEST_CORRECTION / greater(vec_length(turn), 1e-30)));
    return SALVO_OK;
}

static salvo_status improve(struct aiming *aiming, struct shot *shot) {
    for (int round = 0; round < MOST_CORRECTIONS && shot->distance > CLOSE_ENOUGH; round++) {
        vector correction;
        TRY(find_correction(aiming, shot, &correction));
        struct shot trial = *shot;
        for (int i = 0; i < MOST_HALVINGS && trial.distance >= shot->distance; i++) {
            TRY(fire(aiming, vec_add(shot->direction, correction), &trial));
            correction = vec_scale(correction, 0.5);
        }
        bool has_stalled = trial.distance > 0.999 * shot->distance;
        if (trial.distance < shot->distance) *shot = trial;
        if (has_stalled) break;
    }
    return SALVO_OK;
}

/* The shot as it would be with no air and no steering but the gravity of its first stock fall. */
static struct intercept_problem vacuum_problem(const struct aiming *aiming) {
    const salvo_world_def *settings = &aiming->world->env.settings;
    const salvo_launch_def *launch = &aiming->def.launch;
    const struct prefab *prefab = aiming->world->env.catalog->prefabs.items[aiming->def.prefab];
    double gravity = 0;
    for (unsigned i = 0; i < prefab->steering_count; i++) {
        const struct steering *steering = &prefab->steerings[i];
        if (movement_of(steering)->falls && steering->activation_delay == 0)
            gravity = isnan(steering->gravity) ? settings->gravity : steering->gravity;
    }
    return (struct intercept_problem){.origin = launch->position,
                                      .inherited_velocity = launch->inherit_velocity,
                                      .acceleration = vec_scale(settings->up, -gravity),
                                      .speed = launch->speed < 0 ? prefab->start_speed : launch->speed,
                                      .position = aiming->target.position,
                                      .velocity = aiming->target.velocity,
                                      .lob = aiming->high_arc};
}

static vector straight_guess(const struct intercept_problem *problem) {
    vector offset = vec_sub(problem->position, problem->origin);
    vector drift = vec_sub(problem->velocity, problem->inherited_velocity);
    double time = meeting_time(offset, drift, problem->speed);
    return vec_unit_or(vec_add_scaled(offset, drift, time < INFINITY ? time : 0), vec(0, 0, -1));
}

static salvo_status find_target(struct aiming *aiming, vector point_velocity) {
    struct world *world = aiming->world;
    const salvo_launch_def *launch = &aiming->def.launch;
    const struct body *target = bodies_find(world, launch->aim);
    TRY(check_coordinates(error_of(world), "position", launch->position));
    if (launch->speed != -1) TRY(check_range(error_of(world), "speed", launch->speed, 0, MAX_MAGNITUDE));
    TRY(check_coordinates(error_of(world), "velocity", point_velocity));
    TRY(check_coordinates(error_of(world), "inheritVelocity", launch->inherit_velocity));
    if (launch->aim && !target) return report_gone(world, "target");
    if (!target && !launch->has_aim_point)
        return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "target must be a target or a point");
    if (!target) TRY(check_coordinates(error_of(world), "target", launch->aim_point));
    aiming->target = target ? body_center_arc(target, aiming->start, 0)
                            : (struct arc){launch->aim_point, point_velocity, vec_zero()};
    aiming->range = vec_distance(aiming->target.position, launch->position);
    aiming->tolerance = WORST_MISS + 1e-6 * aiming->range;
    return SALVO_OK;
}

/* Keeps the better of `best` and what comes of this guess. */
static salvo_status try_guess(struct aiming *aiming, vector guess, struct shot *best) {
    if (best->distance <= aiming->tolerance) return SALVO_OK;
    struct shot shot;
    TRY(fire(aiming, guess, &shot));
    TRY(improve(aiming, &shot));
    if (shot.distance < best->distance) *best = shot;
    return SALVO_OK;
}

/* A lob that would outlive the projectile must not turn into the low shot, which also arrives falling. */
static void rule_out_low_shots(struct aiming *aiming, struct intercept_problem problem,
                               const struct intercept_solution *lob) {
    struct intercept_solution low;
    problem.lob = false;
    if (intercept_solve(&problem, &low)) return;
    /* The two meet at the geometric mean of their times, and drag moves that only a little. */
    aiming->earliest = 0.75 * sqrt(low.time * lob->time);
    vector departure = vec_add_scaled(problem.inherited_velocity, lob->direction, problem.speed);
    vector arrival = vec_add_scaled(departure, problem.acceleration, lob->time);
    /* The last meeting with a moving target may still be on the way up. */
    aiming->high_arc = vec_dot(arrival, aiming->world->env.settings.up) < 0;
}

/* A ray takes no time, so it needs no lead and no trial flights. */
static salvo_aim aim_ray(const struct aiming *aiming, double range) {
    vector way = vec_sub(aiming->target.position, aiming->def.launch.position);
    double shortfall = greater(0, aiming->range - range);
    return (salvo_aim){shortfall <= aiming->tolerance ? NULL : "the target is out of reach",
                       vec_unit_or(way, vec(0, 0, -1)), aiming->target.position, 0, shortfall};
}

salvo_status world_solve_aim(struct world *world, const struct prediction_def *def, vector point_velocity,
                             bool high_arc, salvo_aim *solution) {
    struct aiming aiming = {.world = world, .def = *def, .start = world_time(world), .high_arc = high_arc};
    TRY(find_target(&aiming, point_velocity));
    double instant_range = world->env.catalog->prefabs.items[def->prefab]->instant_range;
    if (instant_range > 0) {
        *solution = aim_ray(&aiming, instant_range);
        return SALVO_OK;
    }
    struct shot shot = {.distance = INFINITY};
    struct intercept_problem problem = vacuum_problem(&aiming);
    struct intercept_solution vacuum;
    bool falls = !vec_is_zero(problem.acceleration);
    if (falls && problem.speed > 0 && !intercept_solve(&problem, &vacuum)) {
        if (high_arc) rule_out_low_shots(&aiming, problem, &vacuum);
        TRY(try_guess(&aiming, vacuum.direction, &shot));
    }
    vector straight = straight_guess(&problem);
    vector up = world->env.settings.up;
    if (high_arc)
        TRY(try_guess(&aiming,
                      vec_rotate_towards(straight, up, 0.8 * vec_angle(straight, up), world_turn_axis(world)),
                      &shot));
    /* What does not fall may have only the one way there. */
    if (!high_arc || !falls) {
        aiming.high_arc = false;
        TRY(try_guess(&aiming, straight, &shot));
        /* Drag can leave a flat start with nothing to learn from. */
        TRY(try_guess(&aiming, vec_add_scaled(straight, up, 0.5), &shot));
    }
    *solution =
        (salvo_aim){shot.distance <= aiming.tolerance ? NULL : "the target is out of reach", shot.direction,
                    arc_position(&aiming.target, shot.time), shot.time, shot.distance};
    return SALVO_OK;
}
