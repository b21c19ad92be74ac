#include "sim/motion/forces.h"

#include "geometry/math/elementary.h"
#include "sim/motion/builtin_movement.h"
#include "sim/motion/steering.h"

#define STRAY 1e-4
/* Such a parabola strays by at most jerk * duration³ * 2/81. */
#define STRAY_PER_JERK (2.0 / 81)
#define LONGEST_SEGMENT 0.25
#define SHORTEST_SEGMENT 0x1p-16
/* How often a thrust that is being bent looks at its direction again. */
#define THRUST_SEGMENT (1.0 / 128)
/* A ballistic coefficient of 1 lb/in², in kg/m². */
#define SECTIONAL_DENSITY 703.0696

static vector gravity_of(const struct world *world, double gravity) {
    return vec_scale(world->env.settings.up, -(isnan(gravity) ? world->env.settings.gravity : gravity));
}

static double duration_for(double jerk, double longest) {
    double duration = LONGEST_SEGMENT;
    while (duration > SHORTEST_SEGMENT &&
           (duration > longest || jerk * duration * duration * duration * STRAY_PER_JERK > STRAY))
        duration /= 2;
    return duration;
}

/* Whether it is as near its terminal velocity as STRAY a second, or the floats that it is kept in, can tell.
 */
static bool is_steady(vector acceleration, double resistance, vector velocity) {
    return vec_length(acceleration) < resistance * greater(STRAY, 1e-6 * vec_length(velocity));
}

/* The closed form of v' = pull - drag * v. */
static void linear_drag_segment(double drag, struct flight_segment *segment) {
    vector start = vec_add_scaled(segment->acceleration, segment->velocity, -drag);
    /* Until it is at terminal velocity, the velocity within a segment needs it shorter than the path does. */
    segment->duration = is_steady(start, drag, segment->velocity)
                            ? LONGEST_SEGMENT
                            : duration_for(drag * vec_length(start), 0.25 / drag);
    double x = drag * segment->duration;
    double position_share =
        x < 1e-2 ? 0.5 - x * (1.0 / 6 - x * (1.0 / 24 - x / 120)) : (x - 1 + elementary_exp(-x)) / (x * x);
    double velocity_share = 1 - x * position_share;
    segment->acceleration = vec_scale(start, 2 * position_share);
    segment->velocity_excess = vec_scale(start, segment->duration * (velocity_share - 2 * position_share));
}

static double drag_coefficient(struct drag_table table, double mach) {
    const struct drag_point *low = table.points;
    for (size_t count = table.count; count > 1; count -= count / 2)
        low += low[count / 2].mach <= mach ? count / 2 : 0;
    if (mach <= low->mach || low == &table.points[table.count - 1]) return low->coefficient;
    return low->coefficient +
           (low[1].coefficient - low->coefficient) * (mach - low->mach) / (low[1].mach - low->mach);
}

struct air {
    vector pull, wind;
    struct drag_table table;
    double drag_scale, speed_of_sound;
};

/* The share of the airspeed that is lost each second. */
static double air_resistance(const struct air *air, vector velocity) {
    double speed = vec_distance(velocity, air->wind);
    return air->drag_scale * drag_coefficient(air->table, speed / air->speed_of_sound) * speed;
}

static vector air_acceleration(const struct air *air, vector velocity) {
    return vec_add_scaled(air->pull, vec_sub(velocity, air->wind), -air_resistance(air, velocity));
}

/* One step of the classical Runge-Kutta method. */
static void ballistic_segment(const struct world *world, const struct steering *steering,
                              struct flight_segment *segment) {
    const salvo_world_def *settings = &world->env.settings;
    struct air air = {segment->acceleration, settings->wind, steering->drag_table,
                      PI / 8 * settings->air_density / (SECTIONAL_DENSITY * steering->ballistic_coefficient),
                      settings->speed_of_sound};
    vector velocity = segment->velocity;
    vector first = air_acceleration(&air, velocity);
    double present = air_resistance(&air, velocity);
    if (is_steady(first, present, velocity)) {
        segment->duration = LONGEST_SEGMENT;
        segment->acceleration = vec_zero();
        return;
    }
    double resistance =
        greater(present, air_resistance(&air, vec_add_scaled(velocity, air.pull, LONGEST_SEGMENT)));
    double step = duration_for(2 * resistance * vec_length(first), 0.125 / resistance);
    segment->duration = step;
    if (resistance * step > 0.5) {
        /* Too stiff for an explicit method, which would overshoot and grow. */
        segment->acceleration = vec_add_scaled(air.pull, air.wind, resistance);
        linear_drag_segment(resistance, segment);
        return;
    }
    vector second = air_acceleration(&air, vec_add_scaled(velocity, first, step / 2));
    vector third = air_acceleration(&air, vec_add_scaled(velocity, second, step / 2));
    vector fourth = air_acceleration(&air, vec_add_scaled(velocity, third, step));
    segment->acceleration = vec_scale(vec_add(first, vec_add(second, third)), 1.0 / 3);
    segment->velocity_excess = vec_scale(vec_sub(fourth, first), step / 6);
}

static void thrust_segment(const struct steering *steering, vector forward, struct flight_segment *segment) {
    double spare = steering->max_speed - vec_length(segment->velocity);
    bool braking = steering->acceleration < 0;
    if (braking) spare = vec_length(segment->velocity);
    double thrust = fabs(steering->acceleration);
    if (vec_is_zero(segment->acceleration)) {
        /* Speeds are stored as floats, so the last millionth is not chased. */
        if (thrust == 0 || spare <= 1e-6 * (1 + vec_length(segment->velocity))) return;
        segment->duration = greater(spare / thrust, SHORTEST_SEGMENT);
    } else {
        segment->duration = THRUST_SEGMENT;
        if (!braking) spare -= vec_dot(segment->acceleration, forward) * THRUST_SEGMENT;
    }
    if (segment->duration < INFINITY) thrust = clamp(spare / segment->duration, 0, thrust);
    segment->acceleration = vec_add_scaled(segment->acceleration, forward, braking ? -thrust : thrust);
}

static void shape_fall(const struct world *world, const struct projectile *p, const struct steering *steering,
                       double time, struct flight_segment *segment) {
    (void)p, (void)time;
    segment->acceleration = vec_add(segment->acceleration, gravity_of(world, steering->gravity));
    if (steering->drag > 0) linear_drag_segment(steering->drag, segment);
}

static void shape_ballistic(const struct world *world, const struct projectile *p,
                            const struct steering *steering, double time, struct flight_segment *segment) {
    (void)p, (void)time;
    segment->acceleration = vec_add(segment->acceleration, gravity_of(world, steering->gravity));
    ballistic_segment(world, steering, segment);
}

static void shape_thrust(const struct world *world, const struct projectile *p,
                         const struct steering *steering, double time, struct flight_segment *segment) {
    bool has_heading = !p->posed && !vec_is_zero(segment->velocity);
    thrust_segment(steering,
                   has_heading ? vec_unit_or(segment->velocity, vec_zero()) : flight_forward(world, p, time),
                   segment);
}

const struct builtin_movement gravity_movement = {.shape_segment = shape_fall, .falls = true};
const struct builtin_movement ballistic_movement = {.shape_segment = shape_ballistic, .falls = true};
const struct builtin_movement thrust_movement = {.shape_segment = shape_thrust};

void steering_make_segment(const struct world *world, const struct projectile *p, double time,
                           vector velocity, struct flight_segment *segment) {
    const struct projectile_cold *cold = cold_of(world, p);
    const struct steering *steering = steering_of(world, p);
    const struct builtin_movement *movement = movement_of(steering);
    segment->velocity = velocity;
    if (cold) segment->acceleration = cold->standing_acceleration;
    if (p->falling || p->state == SALVO_RIGIDBODY)
        segment->acceleration = vec_add(segment->acceleration, gravity_of(world, NAN));
    if (movement->shape_segment) movement->shape_segment(world, p, steering, time, segment);
}
