/* Seen from a frame that drifts and falls with the shot, the shot can be anywhere on a sphere of radius
 * speed * t, and the target follows a parabola. They meet where |target(t)|² - (speed * t)² is zero: a
 * quartic in t. Closed formulas for its roots lose most of their digits when gravity is weak or the speeds
 * are alike, so each root is bracketed between turning points instead. */
#include "geometry/math/intercept.h"

#include <float.h>

enum {
    MAX_DEGREE = 4
};

struct polynomial {
    int degree;
    double terms[MAX_DEGREE + 1]; /* The constant first. */
};

/* In rising order. */
struct times {
    int count;
    double at[MAX_DEGREE];
};

/* The target in the shot's frame: offset + velocity * t + curve * t². */
struct chase {
    vector offset, velocity, curve;
    double speed;
};

/* ---- Roots ---- */

static double evaluate(const struct polynomial *polynomial, double t) {
    double value = 0;
    for (int i = polynomial->degree; i >= 0; i--)
        value = value * t + polynomial->terms[i];
    return value;
}

static struct polynomial derivative(const struct polynomial *polynomial) {
    struct polynomial slope = {polynomial->degree - 1, {0}};
    for (int i = 1; i <= polynomial->degree; i++)
        slope.terms[i - 1] = i * polynomial->terms[i];
    return slope;
}

/* Newton's method, with a bisection whenever it would leave the bracket. */
static double root_between(const struct polynomial *polynomial, double low, double high, bool rising) {
    enum {
        MAX_STEPS = 200
    };
    struct polynomial slope = derivative(polynomial);
    double t = (low + high) / 2;
    for (int step = 0; step < MAX_STEPS && t > low && t < high; step++) {
        double value = evaluate(polynomial, t);
        if ((value < 0) == rising) {
            low = t;
        } else {
            high = t;
        }
        double next = t - value / evaluate(&slope, t);
        if (fabs(next - t) <= 2 * DBL_EPSILON * t) break;
        t = next > low && next < high ? next : (low + high) / 2;
    }
    return t;
}

/* The roots after 0 and up to `end`. Between two turning points there is at most one. */
static struct times roots_between_turns(const struct polynomial *polynomial, const struct times *turns,
                                        double end) {
    struct times roots = {0};
    double low = 0, before = polynomial->terms[0];
    for (int i = 0; i <= turns->count; i++) {
        double high = i < turns->count ? turns->at[i] : end, after = evaluate(polynomial, high);
        if (before != 0 && (after == 0 || (before < 0) != (after < 0)))
            roots.at[roots.count++] = after == 0 ? high : root_between(polynomial, low, high, before < 0);
        low = high;
        before = after;
    }
    return roots;
}

static struct times turning_points(const struct polynomial *polynomial, double end) {
    if (polynomial->degree < 2) return (struct times){0};
    struct polynomial slope = derivative(polynomial);
    struct times turns = turning_points(&slope, end);
    return roots_between_turns(&slope, &turns, end);
}

/* ---- Meetings ---- */

static vector target_at(const struct chase *chase, double t) {
    return vec_add_scaled(chase->offset, vec_add_scaled(chase->velocity, chase->curve, t), t);
}

static struct polynomial squared_gap(const struct chase *chase) {
    double own = chase->speed * chase->speed, excess = vec_dot(chase->velocity, chase->velocity) - own;
    /* Speeds that differ only by rounding are equal. Otherwise a hopeless chase might end in a day's time. */
    if (fabs(excess) < 8 * DBL_EPSILON * own) excess = 0;
    return (struct polynomial){
        vec_is_zero(chase->curve) ? 2 : 4,
        {vec_dot(chase->offset, chase->offset), 2 * vec_dot(chase->offset, chase->velocity),
         excess + 2 * vec_dot(chase->offset, chase->curve), 2 * vec_dot(chase->velocity, chase->curve),
         vec_dot(chase->curve, chase->curve)}};
}

/* By this time the shot has fallen too far to make up, with a margin. */
static double latest_chance(const struct chase *chase) {
    double curve = vec_length(chase->curve), closing = chase->speed + vec_length(chase->velocity);
    if (curve == 0) return INTERCEPT_HORIZON;
    return lesser(1.1 * (closing / curve + sqrt(vec_length(chase->offset) / curve)), INTERCEPT_HORIZON);
}

/* At the very edge of the range the root is a double one, which rounding can lift clear of zero. */
static bool grazes(const struct chase *chase, const struct polynomial *gap, double t) {
    double reach = chase->speed * t, miss = vec_length(target_at(chase, t)) - reach;
    return evaluate(gap, t) > 0 && fabs(miss) <= 1e-12 * reach;
}

/* False if they never meet. */
static bool meeting_time(const struct chase *chase, bool last, double *time) {
    struct polynomial gap = squared_gap(chase);
    double end = latest_chance(chase), earliest = gap.terms[0] == 0 ? 0 : INFINITY, latest = 0;
    struct times turns = turning_points(&gap, end), roots = roots_between_turns(&gap, &turns, end);
    if (roots.count > 0) {
        earliest = lesser(earliest, roots.at[0]);
        latest = roots.at[roots.count - 1];
    }
    for (int i = 0; i < turns.count; i++) {
        if (!grazes(chase, &gap, turns.at[i])) continue;
        earliest = lesser(earliest, turns.at[i]);
        latest = greater(latest, turns.at[i]);
    }
    *time = last ? latest : earliest;
    return earliest <= end;
}

const char *intercept_solve(const struct intercept_problem *problem, struct intercept_solution *solution) {
    struct chase chase = {vec_sub(problem->position, problem->origin),
                          vec_sub(problem->velocity, problem->inherited_velocity),
                          vec_scale(problem->acceleration, -0.5), problem->speed};
    double time;
    if (!meeting_time(&chase, problem->lob && !vec_is_zero(chase.curve), &time)) {
        chase.curve = vec_zero();
        bool outrun =
            vec_length(chase.velocity) > chase.speed * (1 - 1e-12) && !meeting_time(&chase, false, &time);
        return outrun ? "the target is too fast to catch" : "the target is out of range";
    }
    /* A target at the muzzle is hit whichever way the shot leaves. */
    vector any_way = vec_unit_or(chase.velocity, vec(0, 0, -1));
    *solution = (struct intercept_solution){vec_unit_or(target_at(&chase, time), any_way),
                                            vec_add_scaled(problem->position, problem->velocity, time), time};
    return NULL;
}
