/* Conservative advancement. A convex primitive lies behind the tangent plane at its nearest point, so nothing
 * happens before the mover reaches that plane, and when it does is the root of a quadratic. On a face that
 * is the answer; elsewhere it converges as Newton's method does. */
#include "geometry/sweep/advance.h"

#include "geometry/shapes/polyhedron_frame.h"

#define CONVERGED 1e-11
/* A contact is reported no longer than this before it is CONTACT_DEPTH deep. That bounds how far a sweep must
 * look past its end, and keeps the time the same however a flight is cut into sweeps. */
#define CONFIRM_TIME 1e-3
/* A curved path may leave a primitive by this much, and come back, unnoticed. */
#define PARTING_SAG 1e-5

enum {
    MAX_ADVANCES = 2000,
    MAX_PARTING_STEPS = 1024,
    MAX_BISECTIONS = 64
};

void mover_separation(const struct mover *mover, const struct primitive *primitive, double time,
                      struct separation *separation) {
    if (mover->count == 1) {
        vector center = arc_position(&mover->corners[0], time);
        separate_point(primitive, &center, separation);
    } else {
        struct hull hull;
        hull.count = mover->count;
        hull.topology = mover->topology;
        for (int i = 0; i < mover->count; i++)
            hull.corners[i] = arc_position(&mover->corners[i], time);
        separate_hull(primitive, &hull, separation);
    }
    separation->gap -= mover->radius;
}

static inline double arc_fall_time(const struct arc *arc, double time, vector normal, double height) {
    return fall_time(height, vec_dot(arc_velocity(arc, time), normal), vec_dot(arc->acceleration, normal));
}

/* closing_time for a mover whose corners are those of a box around a polyhedron. */
static double polyhedron_closing_time(const struct mover *mover, double time, vector normal, double gap) {
    struct hull places = {.topology = mover->topology}, rates = places, pulls = places;
    for (int i = 0; i < mover->count; i++) {
        places.corners[i] = arc_position(&mover->corners[i], time);
        rates.corners[i] = arc_velocity(&mover->corners[i], time);
        pulls.corners[i] = mover->corners[i].acceleration;
    }
    struct polyhedron_frame place = frame_of(&places), rate = frame_of(&rates), pull = frame_of(&pulls);
    vector heights = frame_slope(&place, normal), speeds = frame_slope(&rate, normal),
           falls = frame_slope(&pull, normal);
    double speed = vec_dot(rate.origin, normal), fall = vec_dot(pull.origin, normal);
    if (vec_is_zero(speeds) && vec_is_zero(falls)) return fall_time(gap, speed, fall);
    const vector *corners = place.solid->corners.items;
    double lowest = INFINITY, soonest = INFINITY;
    for (size_t i = 0; i < place.solid->corners.count; i++)
        lowest = lesser(lowest, vec_dot(corners[i], heights));
    for (size_t i = 0; i < place.solid->corners.count; i++)
        soonest = lesser(soonest,
                         fall_time(vec_dot(corners[i], heights) - lowest + gap,
                                   speed + vec_dot(corners[i], speeds), fall + vec_dot(corners[i], falls)));
    return soonest;
}

/* How long after `time` the mover has come `gap` nearer along the normal. */
static inline double closing_time(const struct mover *mover, double time, vector normal, double gap) {
    if (mover->count == 1) return arc_fall_time(&mover->corners[0], time, normal, gap);
    if (mover->topology->polyhedron) return polyhedron_closing_time(mover, time, normal, gap);
    double heights[MAX_CORNERS], lowest = INFINITY, soonest = INFINITY;
    for (int i = 0; i < mover->count; i++) {
        heights[i] = vec_dot(arc_position(&mover->corners[i], time), normal);
        lowest = lesser(lowest, heights[i]);
    }
    for (int i = 0; i < mover->count; i++)
        soonest = lesser(soonest, arc_fall_time(&mover->corners[i], time, normal, heights[i] - lowest + gap));
    return soonest;
}

/* `advance` for a ball and a sphere or a capsule, which most targets are. Each step waits for the last, so it
 * pays to keep them all in registers. */
static double advance_to_round(const struct mover *ball, const struct primitive *primitive, double level,
                               double tolerance, double time, double end, struct separation *separation) {
    const struct arc *arc = &ball->corners[0];
    struct separation now = *separation;
    for (int i = 0; i < MAX_ADVANCES && now.gap - level > tolerance; i++) {
        double next = time + arc_fall_time(arc, time, now.normal, now.gap - level);
        if (!(next <= end)) time = INFINITY;
        if (!(next <= end) || next == time) break;
        time = next;
        separate_from_round(primitive, arc_position(arc, time), &now);
        now.gap -= ball->radius;
    }
    *separation = now;
    return time;
}

/* From `time` to when the gap is within `tolerance` of `level`, keeping `separation` up to date. Infinite if
 * that is after `end`. */
static double advance(const struct mover *mover, const struct primitive *primitive, double level,
                      double tolerance, double time, double end, struct separation *separation) {
    if (mover->count == 1 && is_round(primitive))
        return advance_to_round(mover, primitive, level, tolerance, time, end, separation);
    for (int i = 0; i < MAX_ADVANCES && separation->gap - level > tolerance; i++) {
        double next = time + closing_time(mover, time, separation->normal, separation->gap - level);
        if (!(next <= end)) return INFINITY;
        if (next == time) break;
        time = next;
        mover_separation(mover, primitive, time, separation);
    }
    return time;
}

/* A ball's motion across a triangle's plane, seen from the side that it starts on. */
struct descent {
    double side, height, rate, acceleration;
};

static inline struct descent descent_to(const struct primitive *triangle, const struct arc *arc) {
    double height = vec_dot(vec_sub(arc->position, triangle->a), triangle->normal),
           side = copysign(1, height);
    return (struct descent){side, fabs(height), side * vec_dot(arc->velocity, triangle->normal),
                            side * vec_dot(arc->acceleration, triangle->normal)};
}

/* When a ball first touches the plane. */
static inline double landing_time(const struct descent *descent, double radius) {
    return descent->height > radius
               ? fall_time(descent->height - radius, descent->rate, descent->acceleration)
               : 0;
}

static inline bool is_ball_and_triangle(const struct mover *mover, const struct primitive *primitive) {
    return mover->count == 1 && primitive->kind == SHAPE_MESH;
}

/* When a coordinate first comes within `half` of zero. */
static inline double slab_time(double place, double rate, double acceleration, double half) {
    double side = copysign(1, place), height = fabs(place) - half;
    return height > 0 ? fall_time(height, side * rate, side * acceleration) : 0;
}

/* A ball cannot touch a box before it has reached each of its three slabs. */
static inline double box_time(const struct arc *arc, vector half, double radius) {
    double x = slab_time(arc->position.x, arc->velocity.x, arc->acceleration.x, half.x + radius);
    double y = slab_time(arc->position.y, arc->velocity.y, arc->acceleration.y, half.y + radius);
    double z = slab_time(arc->position.z, arc->velocity.z, arc->acceleration.z, half.z + radius);
    return greater(x, greater(y, z));
}

double first_touch(const struct mover *mover, const struct primitive *primitive, double limit,
                   double tolerance) {
    double time = 0;
    struct separation separation;
    if (is_ball_and_triangle(mover, primitive)) {
        struct descent descent = descent_to(primitive, &mover->corners[0]);
        time = landing_time(&descent, mover->radius);
        if (time > limit) return INFINITY;
        vector center = arc_position(&mover->corners[0], time);
        unsigned passed = edges_passed(primitive, center);
        if (!passed) return time;
        separate_from_triangle(primitive, &center, passed, &separation);
        separation.gap -= mover->radius;
    } else {
        if (mover->count == 1 && primitive->kind == SHAPE_BOX)
            time = box_time(&mover->corners[0], primitive->shape->as.half_size, mover->radius);
        if (time > limit) return INFINITY;
        mover_separation(mover, primitive, time, &separation);
    }
    return advance(mover, primitive, 0, tolerance, time, limit, &separation);
}

static inline void meet_face(const struct arc *arc, double radius, const struct primitive *triangle,
                             double side, double time, struct meeting *meeting) {
    vector center = arc_position(arc, time);
    vector normal = side < 0 ? vec_negate(triangle->normal) : triangle->normal;
    double height = vec_dot(vec_sub(center, triangle->a), normal);
    meeting->time = time;
    set_separation(&meeting->separation, center, normal, height, true);
    meeting->separation.gap = height - radius;
}

ALWAYS_INLINE static inline bool try_crossing(const struct arc *arc, double radius,
                                              const struct primitive *triangle, double side, double time,
                                              double limit, struct meeting *meeting) {
    if (!(time <= limit)) return false;
    vector center = arc_position(arc, time);
    unsigned passed = edges_passed(triangle, center);
    if (passed) {
        struct separation separation;
        separate_from_triangle(triangle, &center, passed, &separation);
        if (!separation.on_face && separation.gap > CONTACT_DEPTH) return false;
    }
    meet_face(arc, radius, triangle, side, time, meeting);
    return true;
}

/* A point cannot overlap a triangle, so it hits where it crosses the plane, which an arc can do twice. One
 * that ends the sweep within `skin` of the plane hits at the end, because the next sweep could not tell its
 * side. */
bool cross_triangle(const struct arc *arc, double radius, const struct primitive *triangle,
                    const struct contact_rules *rules, double limit, struct meeting *meeting) {
    struct descent descent = descent_to(triangle, arc);
    double rate = descent.rate, acceleration = descent.acceleration;
    double time = 0;
    if (descent.height >= rules->skin / 2) {
        time = fall_time(descent.height, rate, acceleration);
        if (try_crossing(arc, radius, triangle, descent.side, time, limit, meeting)) return true;
    }
    bool returns = false;
    if (time <= rules->duration) {
        double leaving = rate + acceleration * time;
        returns = leaving * acceleration < 0 && leaving * leaving > 2 * fabs(acceleration) * rules->skin;
        if (!returns) return false;
        if (try_crossing(arc, radius, triangle, descent.side * copysign(1, leaving),
                         time - 2 * leaving / acceleration, limit, meeting))
            return true;
    }
    double end = rules->duration, end_rate = rate + acceleration * end;
    double end_height = descent.height + (rate + end_rate) / 2 * end;
    return fabs(end_height) < rules->skin && (returns ? end_rate * acceleration > 0 : end_rate < 0) &&
           try_crossing(arc, radius, triangle, descent.side * -copysign(1, end_rate), end, limit, meeting);
}

/* Most hits land squarely on a face, too fast for there to be any doubt that they go deeper. */
static inline bool is_plain_hit(double rate, double acceleration, double time, double shared_overlap) {
    return time > 0 && shared_overlap == 0 && -rate > 0.1 + fabs(acceleration) * CONFIRM_TIME;
}

/* Goes on from `time`, before which nothing touches. The separation is that of `time`. */
static void meet_by_advancing(const struct mover *mover, const struct primitive *primitive,
                              double shared_overlap, double time, double limit, struct meeting *meeting) {
    struct separation *separation = &meeting->separation;
    double level = -meeting->start_overlap;
    time = advance(mover, primitive, level, CONVERGED, time, limit, separation);
    if (time > limit) return;

    const struct arc *arc = &mover->corners[0];
    if (mover->count == 1 && separation->on_face &&
        is_plain_hit(vec_dot(arc_velocity(arc, time), separation->normal),
                     vec_dot(arc->acceleration, separation->normal), time, shared_overlap)) {
        meeting->time = time;
        return;
    }

    /* A thin primitive must still be able to stop what has sunk into a thick one. */
    double deepest = primitive_half_thickness(primitive) + mover->half_thickness + mover->radius;
    /* One that sinks by less than CONTACT_DEPTH in each sweep must be caught before it reaches the middle. */
    if (primitive->kind != SHAPE_MESH && meeting->start_overlap > deepest / 2 &&
        vec_dot(arc_velocity(arc, time), separation->normal) < -CONVERGED) {
        meeting->time = time;
        return;
    }
    double hit_level = lesser(level, -lesser(shared_overlap, deepest / 2)) - CONTACT_DEPTH;
    struct separation deeper = *separation;
    double confirmed =
        advance(mover, primitive, hit_level, CONTACT_DEPTH / 4, time, limit + CONFIRM_TIME, &deeper);
    if (confirmed == INFINITY) return;

    /* The first touch may have been a graze, or a start that hops away before it lands. */
    double hop = closing_time(mover, time, separation->normal, 0);
    double earliest = greater(confirmed - CONFIRM_TIME, time + hop <= confirmed ? time + hop : time);
    if (earliest > time) {
        mover_separation(mover, primitive, earliest, separation);
        time = advance(mover, primitive, level, CONVERGED, earliest, confirmed, separation);
    }
    if (time <= limit) meeting->time = time;
}

void first_meeting(const struct mover *mover, const struct primitive *primitive,
                   const struct contact_rules *rules, double limit, struct meeting *meeting) {
    const double least_radius = 3 * CONTACT_DEPTH;
    meeting->time = INFINITY;
    meeting->start_overlap = 0;
    double time = 0;
    bool on_triangle = is_ball_and_triangle(mover, primitive);
    if (on_triangle && mover->radius < least_radius) {
        cross_triangle(&mover->corners[0], mover->radius, primitive, rules, limit, meeting);
        return;
    }
    if (on_triangle) {
        struct descent descent = descent_to(primitive, &mover->corners[0]);
        time = landing_time(&descent, mover->radius);
        if (time > limit) return;
        if (is_plain_hit(descent.rate + descent.acceleration * time, descent.acceleration, time,
                         rules->shared_overlap) &&
            !edges_passed(primitive, arc_position(&mover->corners[0], time))) {
            meet_face(&mover->corners[0], mover->radius, primitive, descent.side, time, meeting);
            return;
        }
    }
    mover_separation(mover, primitive, time, &meeting->separation);
    if (time == 0) meeting->start_overlap = greater(-meeting->separation.gap, 0);
    if (meeting->start_overlap > rules->inside_depth)
        meeting->time = 0;
    else if (on_triangle && mover->radius - meeting->start_overlap < least_radius)
        cross_triangle(&mover->corners[0], mover->radius, primitive, rules, limit, meeting);
    else
        meet_by_advancing(mover, primitive, rules->shared_overlap, time, limit, meeting);
}

double rise_time(const struct mover *mover, const struct primitive *primitive) {
    const struct arc *arc = &mover->corners[0];
    /* The corners of a hull that turns have no one rate. */
    if (!vec_equal(arc->velocity, mover->corners[mover->count - 1].velocity)) return INFINITY;
    struct separation separation;
    mover_separation(mover, primitive, 0, &separation);
    double rate = vec_dot(arc->velocity, separation.normal),
           pull = vec_dot(arc->acceleration, separation.normal);
    if (rate <= 0) return INFINITY;
    double time = lesser(fall_time(-separation.gap, -rate, -pull), pull < 0 ? rate / -pull : INFINITY);
    return rate * time > CONVERGED ? time : INFINITY;
}

static double gap_at(const struct mover *mover, const struct primitive *primitive, double time) {
    struct separation separation;
    mover_separation(mover, primitive, time, &separation);
    return separation.gap;
}

/* A line leaves a convex primitive only once, so steps that are nearly straight cannot miss it. */
double first_parting(const struct mover *mover, const struct primitive *primitive, double clearance,
                     double duration) {
    double speed = 0, acceleration = 0;
    for (int i = 0; i < mover->count; i++) {
        speed = greater(speed, vec_length(mover->corners[i].velocity));
        acceleration = greater(acceleration, vec_length(mover->corners[i].acceleration));
    }
    speed += acceleration * duration;
    double step = acceleration > 0
                      ? greater(sqrt(8 * PARTING_SAG / acceleration), duration / MAX_PARTING_STEPS)
                      : duration;
    double inside = 0, outside = lesser(step, duration);
    for (double gap; (gap = gap_at(mover, primitive, outside)) < clearance;) {
        if (outside >= duration) return INFINITY;
        inside = outside;
        outside = lesser(outside + greater(step, (clearance - gap) / speed), duration);
    }
    for (int i = 0; i < MAX_BISECTIONS && (outside - inside) * speed > clearance / 100; i++) {
        double middle = (inside + outside) / 2;
        *(gap_at(mover, primitive, middle) < clearance ? &inside : &outside) = middle;
    }
    return outside;
}
