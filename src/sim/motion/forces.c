#include "sim/motion/forces.h"

#include "base/compiler.h"
#include "geometry/math/elementary.h"
#include "sim/motion/builtin_movement.h"
#include "sim/motion/layers.h"
#include "sim/motion/steering.h"
#include "sim/motion/zone_forces.h"

#define STRAY 1e-4
/* A pull bends every shot in its zone all the time, and the ends of the segments are on the path anyway. */
#define STRAY_IN_PULL 1e-3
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

/* The closed form of v' = pull - drag * v. Here and below, a segment comes with the longest that it may last.
 */
static void linear_drag_segment(double drag, struct flight_segment *segment) {
    vector start = vec_add_scaled(segment->acceleration, segment->velocity, -drag);
    /* Until it is at terminal velocity, the velocity within a segment needs it shorter than the path does. */
    segment->duration = lesser(segment->duration, is_steady(start, drag, segment->velocity)
                                                      ? LONGEST_SEGMENT
                                                      : duration_for(drag * vec_length(start), 0.25 / drag));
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
    const salvo_world_def *settings;
    const struct forces *forces;
    vector pull;
};

/* The share of the airspeed that is lost each second. */
static double air_resistance(const struct air *air, vector velocity) {
    const salvo_world_def *settings = air->settings;
    double speed = vec_distance(velocity, settings->wind), resistance = 0;
    for (unsigned i = 0; i < air->forces->air_count; i++) {
        const struct steering *steering = air->forces->air[i];
        double scale = PI / 8 * settings->air_density / (SECTIONAL_DENSITY * steering->ballistic_coefficient);
        resistance +=
            scale * drag_coefficient(steering->drag_table, speed / settings->speed_of_sound) * speed;
    }
    return resistance;
}

static vector resisted_acceleration(const struct air *air, vector velocity, double resistance) {
    vector sum = vec_add_scaled(air->pull, vec_sub(velocity, air->settings->wind), -resistance);
    return air->forces->drag > 0 ? vec_add_scaled(sum, velocity, -air->forces->drag) : sum;
}

static vector air_acceleration(const struct air *air, vector velocity) {
    return resisted_acceleration(air, velocity, air_resistance(air, velocity));
}

/* One step of the classical Runge-Kutta method. */
static void ballistic_segment(const struct world *world, const struct forces *forces,
                              struct flight_segment *segment) {
    struct air air = {&world->env.settings, forces, segment->acceleration};
    vector velocity = segment->velocity;
    double present = air_resistance(&air, velocity);
    vector first = resisted_acceleration(&air, velocity, present);
    if (is_steady(first, present + forces->drag, velocity)) {
        segment->duration = lesser(segment->duration, LONGEST_SEGMENT);
        segment->acceleration = vec_zero();
        return;
    }
    double of_air =
        greater(present, air_resistance(&air, vec_add_scaled(velocity, air.pull, LONGEST_SEGMENT)));
    double resistance = of_air + forces->drag;
    double step =
        lesser(segment->duration, duration_for(2 * resistance * vec_length(first), 0.125 / resistance));
    if (resistance * step > 0.5) {
        /* Too stiff for an explicit method, which would overshoot and grow. */
        segment->acceleration = vec_add_scaled(air.pull, air.settings->wind, of_air);
        linear_drag_segment(resistance, segment);
        return;
    }
    vector second = air_acceleration(&air, vec_add_scaled(velocity, first, step / 2));
    vector third = air_acceleration(&air, vec_add_scaled(velocity, second, step / 2));
    vector fourth = air_acceleration(&air, vec_add_scaled(velocity, third, step));
    segment->duration = step;
    segment->acceleration = vec_scale(vec_add(first, vec_add(second, third)), 1.0 / 3);
    segment->velocity_excess = vec_scale(vec_sub(fourth, first), step / 6);
}

struct pulled_flight {
    const struct world *world;
    const struct projectile *p;
    struct air air;
    double time, scale;
};

static vector pulled_acceleration(const struct pulled_flight *flight, double elapsed, vector position,
                                  vector velocity) {
    const struct forces *forces = flight->air.forces;
    vector pull = zones_pull_at(flight->world, flight->p, flight->time + elapsed / flight->scale, position);
    return vec_add(pull, forces->air_count > 0 || forces->drag > 0 ? air_acceleration(&flight->air, velocity)
                                                                   : flight->air.pull);
}

/* A flight that is steered on every tick starts again from the next, so its parabola should be right there.
 */
static double time_until_steered(const struct world *world, const struct projectile *p, double time) {
    const struct clock *clock = &world->state.clock;
    if (!world->frame.stepping ||
        !page_bit(projectiles_page(&world->state.projectiles, p->slot)->steered, p->slot))
        return INFINITY;
    double left = clock->step_end - time > INSTANT ? clock->step_end - time : clock->dt;
    return greater(1.01 * left, SHORTEST_SEGMENT) + 4 * INSTANT;
}

/* The same method for a pull, which depends on the place too. False if drag is too stiff for it, and then the
 * segment has the pull as a constant. */
static bool pulled_segment(const struct world *world, const struct projectile *p, const struct forces *forces,
                           double time, vector position, struct flight_segment *segment) {
    struct pulled_flight flight = {
        world, p, {&world->env.settings, forces, segment->acceleration}, time, time_scale_of(world, p)};
    vector velocity = segment->velocity, first = pulled_acceleration(&flight, 0, position, velocity);
    struct pull_change change = zones_pull_change(world, p, time, position, velocity);
    double resistance =
        forces->drag +
        greater(air_resistance(&flight.air, velocity),
                air_resistance(&flight.air,
                               vec_add_scaled(velocity, first, lesser(change.longest, LONGEST_SEGMENT))));
    double jerk = change.jerk * (STRAY / STRAY_IN_PULL) + 2 * resistance * vec_length(first);
    double step = lesser(LONGEST_SEGMENT, lesser(change.longest, 0.125 / resistance));
    while (step > SHORTEST_SEGMENT && jerk * step * step * step * STRAY_PER_JERK > STRAY)
        step *= 0.8;
    step = lesser(greater(step, SHORTEST_SEGMENT), time_until_steered(world, p, time) * flight.scale);
    step = segment->duration = lesser(segment->duration, step);
    if (resistance * step > 0.5) {
        segment->acceleration = vec_add(segment->acceleration, zones_pull_at(world, p, time, position));
        return false;
    }
    vector halfway = vec_add_scaled(position, velocity, step / 2);
    vector second =
        pulled_acceleration(&flight, step / 2, halfway, vec_add_scaled(velocity, first, step / 2));
    vector third = pulled_acceleration(&flight, step / 2, vec_add_scaled(halfway, first, step * step / 4),
                                       vec_add_scaled(velocity, second, step / 2));
    vector fourth =
        pulled_acceleration(&flight, step, arc_position(&(struct arc){position, velocity, second}, step),
                            vec_add_scaled(velocity, third, step));
    segment->acceleration = vec_scale(vec_add(first, vec_add(second, third)), 1.0 / 3);
    segment->velocity_excess = vec_scale(vec_sub(fourth, first), step / 6);
    return true;
}

/* `resisted` is the acceleration that drag and pulls give it at present. */
static void thrust_segment(const struct steering *steering, vector forward, vector resisted,
                           struct flight_segment *segment) {
    double spare = steering->max_speed - vec_length(segment->velocity);
    bool braking = steering->acceleration < 0;
    if (braking) spare = vec_length(segment->velocity);
    double thrust = fabs(steering->acceleration);
    if (vec_is_zero(segment->acceleration) && vec_is_zero(resisted)) {
        /* Speeds are stored as floats, so the last millionth is not chased. */
        if (thrust == 0 || spare <= 1e-6 * (1 + vec_length(segment->velocity))) return;
        segment->duration = lesser(segment->duration, greater(spare / thrust, SHORTEST_SEGMENT));
    } else {
        segment->duration = lesser(segment->duration, THRUST_SEGMENT);
        if (!braking) spare -= vec_dot(vec_add(segment->acceleration, resisted), forward) * segment->duration;
    }
    if (segment->duration < INFINITY) thrust = clamp(spare / segment->duration, 0, thrust);
    segment->acceleration = vec_add_scaled(segment->acceleration, forward, braking ? -thrust : thrust);
}

static void add_thrusts(const struct world *world, const struct projectile *p, const struct forces *forces,
                        double time, vector position, struct flight_segment *segment) {
    bool has_heading = !p->posed && !vec_is_zero(segment->velocity);
    vector forward =
        has_heading ? vec_unit_or(segment->velocity, vec_zero()) : flight_forward(world, p, time);
    vector resisted =
        air_acceleration(&(struct air){&world->env.settings, forces, vec_zero()}, segment->velocity);
    if (forces->is_pulled) resisted = vec_add(resisted, zones_pull_at(world, p, time, position));
    /* Drag that is nothing at rest, and another thrust that ends, change what this one has to do. */
    if (forces->drag > 0 || forces->air_count > 0 || forces->thrust_count > 1)
        segment->duration = lesser(segment->duration, THRUST_SEGMENT);
    for (unsigned i = 0; i < forces->thrust_count; i++)
        thrust_segment(forces->thrusts[i], forward, resisted, segment);
}

static void add_fall(const struct world *world, const struct projectile *p, const struct steering *steering,
                     double time, struct forces *forces) {
    (void)p, (void)time;
    forces->acceleration = vec_add(forces->acceleration, gravity_of(world, steering->gravity));
    if (steering->kind == STEERING_BALLISTIC)
        forces->air[forces->air_count++] = steering;
    else
        forces->drag += steering->drag;
}

static void add_thrust(const struct world *world, const struct projectile *p, const struct steering *steering,
                       double time, struct forces *forces) {
    (void)world, (void)p, (void)time;
    forces->thrusts[forces->thrust_count++] = steering;
}

const struct builtin_movement gravity_movement = {.add_forces = add_fall, .falls = true};
const struct builtin_movement ballistic_movement = {.add_forces = add_fall, .falls = true};
const struct builtin_movement thrust_movement = {.add_forces = add_thrust};

static void add_forces_of(const struct world *world, const struct projectile *p,
                          const struct steering *steering, double time, struct forces *forces) {
    if (movement_of(steering)->add_forces)
        movement_of(steering)->add_forces(world, p, steering, time, forces);
}

static void gather_forces(const struct world *world, const struct projectile *p, double time,
                          struct forces *forces) {
    forces->acceleration = p->cold ? cold_of(world, p)->standing_acceleration : vec_zero();
    forces->drag = 0;
    forces->is_pulled = false;
    forces->longest = INFINITY;
    forces->air_count = forces->thrust_count = 0;
    if (p->falling || p->state == SALVO_RIGIDBODY)
        forces->acceleration = vec_add(forces->acceleration, gravity_of(world, NAN));
    if (p->cold && cold_of(world, p)->zones) zones_add_forces(world, p, forces);
    add_forces_of(world, p, steering_of(world, p), time, forces);
    for (steering_set layers = layers_acting(world, p); layers; layers &= layers - 1)
        add_forces_of(world, p, layer_values(world, p, first_steering(layers)), time, forces);
}

/* Out of line, so that a flight with no forces does not pay for its stack frame. */
NEVER_INLINE static void make_forced_segment(const struct world *world, const struct projectile *p,
                                             double time, vector position, struct flight_segment *segment) {
    struct forces forces;
    vector velocity = segment->velocity;
    double scale = time_scale_of(world, p);
    gather_forces(world, p, time, &forces);
    if (scale != 1) segment->velocity = vec_scale(velocity, 1 / scale);
    segment->acceleration = forces.acceleration;
    segment->duration = forces.longest;
    if (forces.thrust_count > 0) add_thrusts(world, p, &forces, time, position, segment);
    if (!forces.is_pulled || !pulled_segment(world, p, &forces, time, position, segment)) {
        if (forces.air_count > 0)
            ballistic_segment(world, &forces, segment);
        else if (forces.drag > 0)
            linear_drag_segment(forces.drag, segment);
    }
    if (scale == 1) return;
    *segment = (struct flight_segment){velocity, vec_scale(segment->acceleration, scale * scale),
                                       segment->duration / scale, vec_scale(segment->velocity_excess, scale)};
}

static inline bool only_falls(const struct world *world, const struct projectile *p,
                              const struct steering *steering) {
    return steering && steering->kind == STEERING_GRAVITY && steering->drag == 0 &&
           !prefab_of(world, p)->layers && !(p->cold && cold_of(world, p)->zones) &&
           time_scale_of(world, p) == 1;
}

void steering_make_segment(const struct world *world, const struct projectile *p, double time,
                           vector position, vector velocity, struct flight_segment *segment) {
    const struct projectile_cold *cold = cold_of(world, p);
    const struct steering *steering = steering_of(world, p);
    segment->velocity = velocity;
    if (only_falls(world, p, steering))
        segment->acceleration =
            vec_add(cold ? cold->standing_acceleration : vec_zero(), gravity_of(world, steering->gravity));
    else if (movement_of(steering)->add_forces || prefab_of(world, p)->layers || p->falling ||
             p->state == SALVO_RIGIDBODY || (cold && cold->zones))
        make_forced_segment(world, p, time, position, segment);
    else if (cold)
        segment->acceleration = cold->standing_acceleration;
}
