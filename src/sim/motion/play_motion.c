#include "sim/motion/play_motion.h"

#include "sim/motion/flight_change.h"
#include "sim/store/own_time.h"

/* A parabola that stands for this much of a turn strays by a twenty-thousandth of the turn's radius. */
#define DEGREES_PER_SEGMENT 10.0
#define SHORTEST_SEGMENT 0x1p-10
#define LONGEST_SEGMENT 16.0
/* A projectile's velocity is kept in floats, so a smaller share of it is not a change. */
#define ROUNDING 1e-6

bool play_motion_is_changing(const struct play_motion *motion) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (motion->rates[channel] != 0) return true;
    return false;
}

vector play_motion_advance(struct play_motion *motion, double now) {
    double elapsed = greater(0, now - motion->since);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        double rate = motion->rates[channel];
        if (rate == 0) continue;
        bool ends = motion->until[channel] <= now + INSTANT;
        motion->values[channel] += rate * (ends ? motion->until[channel] - motion->since : elapsed);
        if (!ends) continue;
        /* What is left of a speed that was to reach 0 would point the shot anywhere. */
        if (fabs(motion->values[channel]) < 1e-10 * fabs(rate)) motion->values[channel] = 0;
        motion->rates[channel] = motion->until[channel] = 0;
    }
    vector moved = vec_scale(vec_add_scaled(motion->velocity, motion->pull, elapsed / 2), elapsed);
    motion->velocity = vec_add_scaled(motion->velocity, motion->pull, elapsed);
    motion->since += elapsed;
    return moved;
}

void play_motion_drive(struct play_motion *motion, enum channel channel, double rate, double seconds) {
    bool lasts = seconds > INSTANT && rate != 0;
    motion->rates[channel] = lasts ? rate : 0;
    motion->until[channel] = lasts ? motion->since + seconds : 0;
}

void play_motion_reach(struct play_motion *motion, enum channel channel, double goal, double seconds) {
    if (seconds <= INSTANT) motion->values[channel] = goal;
    play_motion_drive(motion, channel, (goal - motion->values[channel]) / greater(seconds, INSTANT), seconds);
}

static vector drift_of(const double *values) {
    return vec(values[CHANNEL_DRIFT_X], values[CHANNEL_DRIFT_Y], values[CHANNEL_DRIFT_Z]);
}

static vector velocity_after(const struct play_motion *motion, const struct compass *compass,
                             double seconds) {
    double values[CHANNEL_COUNT];
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        values[channel] = motion->values[channel] + motion->rates[channel] * seconds;
    struct bearing bearing = {values[CHANNEL_ANGLE], values[CHANNEL_PITCH]};
    return vec_add_scaled(drift_of(values), bearing_direction(compass, bearing), values[CHANNEL_SPEED]);
}

double play_motion_plan(struct play_motion *motion, const struct compass *compass, double latest) {
    motion->velocity = velocity_after(motion, compass, 0);
    motion->pull = vec_zero();
    if (!play_motion_is_changing(motion)) return latest;

    const double *rates = motion->rates;
    bool moves = motion->values[CHANNEL_SPEED] != 0 || rates[CHANNEL_SPEED] != 0;
    double turn_rate = moves ? fabs(rates[CHANNEL_ANGLE]) + fabs(rates[CHANNEL_PITCH]) : 0;
    double longest = turn_rate > 0 ? DEGREES_PER_SEGMENT / turn_rate : LONGEST_SEGMENT;
    double end = lesser(latest, motion->since + clamp(longest, SHORTEST_SEGMENT, LONGEST_SEGMENT));
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (rates[channel] != 0) end = lesser(end, motion->until[channel]);

    double seconds = greater(end - motion->since, INSTANT);
    vector first = motion->velocity, last = velocity_after(motion, compass, seconds);
    motion->pull = vec_scale(vec_sub(last, first), 1 / seconds);
    if (turn_rate == 0) return end;
    /* Simpson's rule gives the mean velocity, so the parabola ends where the curve does. */
    vector middle = velocity_after(motion, compass, seconds / 2);
    vector mean = vec_scale(vec_add_scaled(vec_add(first, last), middle, 4), 1.0 / 6);
    motion->velocity = vec_add_scaled(mean, motion->pull, -seconds / 2);
    return end;
}

void play_motion_follow(struct play_motion *motion, const struct compass *compass, const struct world *world,
                        const struct projectile *p) {
    vector actual = vec_scale(flight_velocity(world, p, flight_now(world, p)), 1 / time_scale_of(world, p));
    vector surprise = vec_sub(actual, motion->velocity);
    double scale = vec_taxicab_length(motion->velocity) + LONGEST_SEGMENT * vec_taxicab_length(motion->pull);
    if (vec_taxicab_length(surprise) <= ROUNDING * scale) return;
    vector own = vec_sub(vec_add(velocity_after(motion, compass, 0), surprise), drift_of(motion->values));
    motion->velocity = actual;
    if (vec_is_zero(actual) || vec_is_zero(own)) {
        motion->values[CHANNEL_SPEED] = 0;
        return;
    }
    struct bearing bearing = bearing_of(compass, own);
    motion->values[CHANNEL_ANGLE] = bearing.angle;
    motion->values[CHANNEL_PITCH] = bearing.pitch;
    motion->values[CHANNEL_SPEED] = vec_length(own);
}

void play_motion_apply(const struct play_motion *motion, vector old_pull, struct world *world,
                       struct projectile *p) {
    struct projectile_cold *cold = cold_of(world, p);
    cold->standing_acceleration = vec_add(vec_sub(cold->standing_acceleration, old_pull), motion->pull);
    if (!flight_is_free(p)) return;
    struct encounter *encounter = frame_encounter(&world->frame, p);
    if (encounter) encounter->velocity_set = true;
    double now = flight_now(world, p);
    flight_restart(world, p, now, flight_position(world, p, now),
                   vec_scale(motion->velocity, time_scale_of(world, p)));
}
