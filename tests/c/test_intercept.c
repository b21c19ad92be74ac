#include "suite.h"

#include "base/memory.h"
#include "base/random.h"
#include "geometry/math/intercept.h"

#include <stdlib.h>

#define TOO_FAST "the target is too fast to catch"
#define OUT_OF_RANGE "the target is out of range"
#define ROOT_HALF 0.70710678118654752

static const struct {
    struct intercept_problem problem;
    double time;
    vector direction;
} solvable[] = {
    /* Crossing, with and without the shooter's own motion: a 3-4-5 triangle. */
    {{.speed = 50, .position = {40, 0, 0}, .velocity = {0, 0, 30}}, 1, {0.8, 0, 0.6}},
    {{.speed = 50, .position = {40, 0, 0}, .inherited_velocity = {0, 0, 30}}, 1, {0.8, 0, -0.6}},
    /* Fleeing slowly, and closing at the shot's own speed. */
    {{.speed = 50, .position = {40, 0, 0}, .velocity = {49, 0, 0}}, 40, {1, 0, 0}},
    {{.speed = 50, .position = {60, 0, 0}, .velocity = {-30, 0, 40}}, 1, {0.6, 0, 0.8}},
    /* A faster target can be met twice, but without gravity neither is a lob. */
    {{.speed = 10, .position = {40, 0, 0}, .velocity = {-30, 0, 0}, .lob = true}, 1, {1, 0, 0}},
    /* Level ground: the range is 2 * 30 * 40 / 10 on both arcs, and 50² / 10 at most. */
    {{.speed = 50, .position = {240, 0, 0}, .acceleration = {0, -10, 0}}, 6, {0.8, 0.6, 0}},
    {{.speed = 50, .position = {240, 0, 0}, .acceleration = {0, -10, 0}, .lob = true}, 8, {0.6, 0.8, 0}},
    {{.speed = 50, .position = {250, 0, 0}, .acceleration = {0, -10, 0}},
     10 * ROOT_HALF,
     {ROOT_HALF, ROOT_HALF, 0}},
    /* At the muzzle: at once, or on the way back down. */
    {{.speed = 50, .velocity = {90, 0, 0}}, 0, {1, 0, 0}},
    {{.speed = 50, .acceleration = {0, -10, 0}}, 0, {0, 0, -1}},
    {{.speed = 50, .acceleration = {0, -10, 0}, .lob = true}, 10, {0, 1, 0}},
    /* Gravity so weak that the quartic is all but a quadratic. */
    {{.speed = 50, .position = {40, 0, 0}, .velocity = {0, 0, 30}, .acceleration = {0, -1e-12, 0}},
     1,
     {0.8, 0, 0.6}},
};

START_TEST(known_meetings_are_found) {
    struct intercept_solution solution;
    ck_assert_pstr_eq(intercept_solve(&solvable[_i].problem, &solution), NULL);
    ck_assert_double_eq_tol(solution.time, solvable[_i].time, 1e-6);
    ck_assert_double_lt(vec_distance(solution.direction, solvable[_i].direction), 1e-6);
}
END_TEST

static const struct {
    struct intercept_problem problem;
    const char *reason;
} hopeless[] = {
    {{.speed = 50, .position = {40, 0, 0}, .velocity = {60, 0, 0}}, TOO_FAST},
    {{.speed = 50, .position = {40, 0, 0}, .velocity = {50, 0, 0}}, TOO_FAST},
    {{.speed = 50, .position = {40, 0, 0}, .velocity = {0, 0, 60}, .acceleration = {0, -10, 0}}, TOO_FAST},
    /* Sideways at the shot's speed, give or take the last bit. */
    {{.speed = 1000, .position = {0.1, 0, 0}, .velocity = {0, 0, 1000 - 2e-13}}, TOO_FAST},
    {{.speed = 50, .position = {250.001, 0, 0}, .acceleration = {0, -10, 0}}, OUT_OF_RANGE},
    {{.speed = 50, .position = {0, 125.001, 0}, .acceleration = {0, -10, 0}, .lob = true}, OUT_OF_RANGE},
    {{.speed = 1, .position = {2 * INTERCEPT_HORIZON, 0, 0}}, OUT_OF_RANGE},
};

START_TEST(refusals_give_their_reason) {
    struct intercept_solution solution;
    ck_assert_pstr_eq(intercept_solve(&hopeless[_i].problem, &solution), hopeless[_i].reason);
}
END_TEST

static double between(uint64_t *seed, double low, double high) {
    return low + (high - low) * random_unit(random_next(seed));
}

static vector of_length(uint64_t *seed, double length) {
    double x = between(seed, -1, 1), y = between(seed, -1, 1), z = between(seed, -1, 1);
    return vec_scale(vec_unit_or(vec(x, y, z), vec(1, 0, 0)), length);
}

static vector shot_at(const struct intercept_problem *problem, vector direction, double t) {
    vector velocity = vec_add_scaled(problem->inherited_velocity, direction, problem->speed);
    return vec_add_scaled(vec_add_scaled(problem->origin, velocity, t), problem->acceleration, t * t / 2);
}

static vector target_at(const struct intercept_problem *problem, double t) {
    return vec_add_scaled(problem->position, problem->velocity, t);
}

/* How far short of the target the best direction falls at this time. Below 0, it would overshoot. */
static double shortfall(const struct intercept_problem *problem, double t) {
    return vec_distance(shot_at(problem, vec_zero(), t), target_at(problem, t)) - problem->speed * t;
}

/* Tries times 2% apart, and then narrows in on each dip, however brief. */
static bool meets_between(const struct intercept_problem *problem, double start, double end) {
    const double ratio = 1.02, rounding = 1e-6;
    double t = start, earlier = INFINITY, now = shortfall(problem, t);
    while (t < end) {
        double next = lesser(t * ratio, end), later = shortfall(problem, next);
        double low = greater(t / ratio, start), high = next;
        for (int i = now <= earlier && now <= later ? 60 : 0; i > 0; i--) {
            double third = (high - low) / 3;
            if (shortfall(problem, low + third) < shortfall(problem, high - third)) {
                high -= third;
            } else {
                low += third;
            }
        }
        if (lesser(later, shortfall(problem, low)) < -rounding) return true;
        earlier = now;
        now = later;
        t = next;
    }
    return false;
}

static struct intercept_problem random_problem(uint64_t *seed, int kind) {
    struct intercept_problem problem = {.speed = pow(10, between(seed, 0, 3.3)), .lob = kind % 2};
    problem.origin = of_length(seed, 1e4);
    vector offset = of_length(seed, pow(10, between(seed, -1, 3.7)));
    problem.position = vec_add(problem.origin, offset);
    if (kind % 3 > 0)
        problem.acceleration = kind % 3 == 1 ? vec(0, -9.81, 0) : of_length(seed, between(seed, 0.1, 30));
    if (kind % 5 < 2) problem.inherited_velocity = of_length(seed, between(seed, 0, 60));

    /* Still, at equal speed, nearly so, slower, faster, and diving past at speed, which can meet four times.
     */
    const double ratios[] = {0, 1, 1 + 1e-7, 1 - 1e-4, between(seed, 0, 1), 1.5, 0.8};
    problem.velocity = vec_add(problem.inherited_velocity, of_length(seed, problem.speed * ratios[kind % 7]));
    if (kind % 7 == 6)
        problem.velocity = vec_add_scaled(problem.velocity, offset, -3 * problem.speed / vec_length(offset));
    return problem;
}

static const char *fault_in(const struct intercept_problem *problem,
                            const struct intercept_solution *solution) {
    vector target = target_at(problem, solution->time);
    if (!(solution->time > 0 && fabs(vec_length(solution->direction) - 1) < 1e-12)) return "is malformed";
    if (!(vec_distance(shot_at(problem, solution->direction, solution->time), target) < 1e-4))
        return "misses";
    if (!(vec_distance(solution->point, target) < 1e-6)) return "has the wrong point";
    if (problem->lob && !vec_is_zero(problem->acceleration))
        return meets_between(problem, solution->time, INTERCEPT_HORIZON) ? "is not the last" : NULL;
    return meets_between(problem, 1e-6, solution->time) ? "is not the first" : NULL;
}

START_TEST(random_answers_hit_and_refusals_hold) {
    uint64_t seed = 1;
    int count = getenv("SALVO_FULL") ? 1000000 : 10000, refusals = 0;
    for (int i = 0; i < count; i++) {
        struct intercept_problem problem = random_problem(&seed, i);
        struct intercept_solution solution;
        const char *fault;
        if (intercept_solve(&problem, &solution)) {
            refusals++;
            fault = meets_between(&problem, 1e-6, INTERCEPT_HORIZON) ? "was wrongly refused" : NULL;
        } else {
            fault = fault_in(&problem, &solution);
        }
        if (fault) ck_abort_msg("shot %d %s", i, fault);
    }
    ck_assert(refusals > count / 5 && refusals < count * 3 / 5);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("intercept");
    TCase *tests = tcase_create("solver");
    tcase_add_loop_test(tests, known_meetings_are_found, 0, COUNT_OF(solvable));
    tcase_add_loop_test(tests, refusals_give_their_reason, 0, COUNT_OF(hopeless));
    tcase_add_test(tests, random_answers_hit_and_refusals_hold);
    suite_add_tcase(suite, tests);
    return suite;
}
