/* Steerings that are forces. Where the path is no parabola, each piece is the parabola with the path's start,
 * starting velocity and end, and is short enough to stay within STRAY of it. */
#include "geometry/math/elementary.h"
#include "sim/steering/steering.h"

#define STRAY 1e-4
/* Such a parabola strays by at most jerk * duration³ * 2/81. */
#define STRAY_PER_JERK (2.0 / 81)
#define LONGEST_PIECE 0.25
#define SHORTEST_PIECE 0x1p-16
/* How often a thrust that is being bent looks at its direction again. */
#define THRUST_PIECE (1.0 / 128)
/* A ballistic coefficient of 1 lb/in², in kg/m². */
#define SECTIONAL_DENSITY 703.0696

static vector gravity_of(const struct world *world, double gravity) {
    return vec_scale(world->settings.up, -(isnan(gravity) ? world->settings.gravity : gravity));
}

static double duration_for(double jerk, double longest) {
    double duration = LONGEST_PIECE;
    while (duration > SHORTEST_PIECE &&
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
static void linear_drag_piece(double drag, struct piece *piece) {
    vector start = vec_add_scaled(piece->acceleration, piece->velocity, -drag);
    /* Until it is at terminal velocity, the velocity within a piece needs it shorter than the path does. */
    piece->duration = is_steady(start, drag, piece->velocity)
                          ? LONGEST_PIECE
                          : duration_for(drag * vec_length(start), 0.25 / drag);
    double x = drag * piece->duration;
    double position_share =
        x < 1e-2 ? 0.5 - x * (1.0 / 6 - x * (1.0 / 24 - x / 120)) : (x - 1 + elementary_exp(-x)) / (x * x);
    double velocity_share = 1 - x * position_share;
    piece->acceleration = vec_scale(start, 2 * position_share);
    piece->velocity_excess = vec_scale(start, piece->duration * (velocity_share - 2 * position_share));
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
static void ballistic_piece(const struct world *world, const struct steering *steering, struct piece *piece) {
    const salvo_world_def *settings = &world->settings;
    struct air air = {piece->acceleration, settings->wind, steering->drag_table,
                      PI / 8 * settings->air_density / (SECTIONAL_DENSITY * steering->ballistic_coefficient),
                      settings->speed_of_sound};
    vector velocity = piece->velocity;
    vector first = air_acceleration(&air, velocity);
    double present = air_resistance(&air, velocity);
    if (is_steady(first, present, velocity)) {
        piece->duration = LONGEST_PIECE;
        piece->acceleration = vec_zero();
        return;
    }
    double resistance =
        greater(present, air_resistance(&air, vec_add_scaled(velocity, air.pull, LONGEST_PIECE)));
    double step = duration_for(2 * resistance * vec_length(first), 0.125 / resistance);
    piece->duration = step;
    if (resistance * step > 0.5) {
        /* Too stiff for an explicit method, which would overshoot and grow. */
        piece->acceleration = vec_add_scaled(air.pull, air.wind, resistance);
        linear_drag_piece(resistance, piece);
        return;
    }
    vector second = air_acceleration(&air, vec_add_scaled(velocity, first, step / 2));
    vector third = air_acceleration(&air, vec_add_scaled(velocity, second, step / 2));
    vector fourth = air_acceleration(&air, vec_add_scaled(velocity, third, step));
    piece->acceleration = vec_scale(vec_add(first, vec_add(second, third)), 1.0 / 3);
    piece->velocity_excess = vec_scale(vec_sub(fourth, first), step / 6);
}

static void thrust_piece(const struct steering *steering, vector forward, struct piece *piece) {
    double spare = steering->max_speed - vec_length(piece->velocity);
    bool braking = steering->acceleration < 0;
    if (braking) spare = vec_length(piece->velocity);
    double thrust = fabs(steering->acceleration);
    if (vec_is_zero(piece->acceleration)) {
        /* Speeds are stored as floats, so the last millionth is not chased. */
        if (thrust == 0 || spare <= 1e-6 * (1 + vec_length(piece->velocity))) return;
        piece->duration = greater(spare / thrust, SHORTEST_PIECE);
    } else {
        piece->duration = THRUST_PIECE;
        if (!braking) spare -= vec_dot(piece->acceleration, forward) * THRUST_PIECE;
    }
    if (piece->duration < INFINITY) thrust = clamp(spare / piece->duration, 0, thrust);
    piece->acceleration = vec_add_scaled(piece->acceleration, forward, braking ? -thrust : thrust);
}

void steering_make_piece(const struct world *world, const struct projectile *p, double time, vector velocity,
                         struct piece *piece) {
    const struct extra *extra = extra_of(world, p);
    const struct steering *steering = steering_of(world, p);
    piece->velocity = velocity;
    if (extra) piece->acceleration = extra->standing_acceleration;
    if (p->falling || p->state == SALVO_RIGIDBODY)
        piece->acceleration = vec_add(piece->acceleration, gravity_of(world, NAN));
    if (!steering) return;

    switch (steering->kind) {
    case STEERING_GRAVITY:
        piece->acceleration = vec_add(piece->acceleration, gravity_of(world, steering->gravity));
        if (steering->drag > 0) linear_drag_piece(steering->drag, piece);
        break;
    case STEERING_BALLISTIC:
        piece->acceleration = vec_add(piece->acceleration, gravity_of(world, steering->gravity));
        ballistic_piece(world, steering, piece);
        break;
    case STEERING_THRUST:
        thrust_piece(steering,
                     p->posed || vec_is_zero(velocity) ? flight_forward(world, p, time)
                                                       : vec_unit_or(velocity, vec_zero()),
                     piece);
        break;
    case STEERING_TUMBLING:
        if (extra) piece->duration = tumble_piece_duration(steering, time - extra->steering_began);
        break;
    default: break;
    }
}
