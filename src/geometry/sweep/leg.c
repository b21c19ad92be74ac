#include "geometry/sweep/leg.h"

bool arc_can_follow(double jerk, double duration) {
    /* The error of a parabola through three even points is at most jerk T^3 / (72 sqrt 3). */
    return jerk * duration * duration * duration <= 124 * LEG_ERROR;
}

struct arc arc_through(vector start, vector middle, vector end, double duration) {
    /* Rounding would swamp the differences. */
    if (duration < 1e-12) return (struct arc){start, vec_zero(), vec_zero()};
    vector first = vec_sub(middle, start), bend = vec_sub(vec_sub(end, middle), first);
    return (struct arc){start, vec_scale(vec_sub(vec_scale(first, 2), bend), 1 / duration),
                        vec_scale(bend, 4 / (duration * duration))};
}

static bool leg_is_short_enough(const struct leg *leg) {
    double spin = vec_length(leg->spin), acceleration = vec_length(leg->arc.acceleration);
    double speed = vec_length(leg->arc.velocity) + acceleration * leg->length;
    double distance = vec_length(leg->arc.position) + speed * leg->length;
    if (leg->probe->shape) distance += leg->probe->shape->reach;
    return arc_can_follow(spin_jerk(spin, distance, speed, acceleration), leg->length);
}

void leg_from(struct leg *leg, const struct probe *probe, const salvo_shape *shape,
              const struct motion *motion, double start, double duration) {
    struct arc arc = arc_relative(&probe->arc, &motion->arc);
    if (start > 0) arc = arc_from(&arc, start);
    *leg = (struct leg){probe, probe->radius, arc, quat_identity(), vec_zero(), duration - start};
    if (shape->kind == SHAPE_SPHERE) return;
    leg->rotation = motion->rotation;
    if (vec_is_zero(motion->spin)) return;
    leg->spin = motion->spin;
    leg->rotation = leg_rotation(leg, start);
    while (leg->length > duration / MAX_LEGS && !leg_is_short_enough(leg))
        leg->length /= 2;
}

quaternion leg_rotation(const struct leg *leg, double time) {
    if (vec_is_zero(leg->spin) || time == 0) return leg->rotation;
    return quat_multiply(quat_from_turn(vec_scale(leg->spin, time)), leg->rotation);
}

/* Gives the mover's corners, which start as offsets from the probe's origin, their arcs in the shape's frame.
 */
static void set_corner_arcs(const struct leg *leg, const vector *offsets, struct mover *mover) {
    quaternion start = quat_inverse(leg->rotation), middle = start, end = start;
    bool spins = !vec_is_zero(leg->spin);
    if (spins) {
        middle = quat_inverse(leg_rotation(leg, leg->length / 2));
        end = quat_inverse(leg_rotation(leg, leg->length));
    }
    for (int i = 0; i < mover->count; i++) {
        struct arc arc = {vec_add(leg->arc.position, offsets[i]), leg->arc.velocity, leg->arc.acceleration};
        mover->corners[i] = !spins
                                ? arc_rotated(&arc, start)
                                : arc_through(quat_rotate(start, arc.position),
                                              quat_rotate(middle, arc_position(&arc, leg->length / 2)),
                                              quat_rotate(end, arc_position(&arc, leg->length)), leg->length);
    }
}

static void scan_probe_part(struct scan *scan, const struct leg *leg, const struct compound_part *part,
                            uint64_t rank, const salvo_shape *shape) {
    struct piece piece;
    struct hull hull;
    piece_of_shape(part->shape, &piece);
    piece_hull(&piece, &hull);
    for (int i = 0; i < hull.count; i++)
        hull.corners[i] = quat_rotate(leg->probe->rotation, pose_to_world(&part->pose, hull.corners[i]));
    struct mover mover;
    mover.count = hull.count;
    mover.radius = leg->radius + piece.radius;
    mover.half_thickness = piece_half_thickness(&piece) - piece.radius;
    set_corner_arcs(leg, hull.corners, &mover);
    scan_shape(scan, &mover, rank, shape);
}

static void scan_shaped_leg(struct scan *scan, const struct leg *leg, const salvo_shape *shape) {
    const salvo_shape *own = leg->probe->shape;
    if (own->kind != SHAPE_COMPOUND) {
        struct compound_part whole = {(salvo_shape *)own, {vec_zero(), quat_identity()}, 0};
        scan_probe_part(scan, leg, &whole, 0, shape);
        return;
    }
    for (size_t i = 0; i < own->as.compound->parts.count; i++)
        scan_probe_part(scan, leg, &own->as.compound->parts.items[i], i, shape);
}

void scan_leg(struct scan *scan, const struct leg *leg, const salvo_shape *shape) {
    if (leg->probe->shape) {
        scan_shaped_leg(scan, leg, shape);
        return;
    }
    struct mover ball;
    ball.count = 1;
    ball.radius = leg->radius;
    ball.half_thickness = 0;
    if (quat_is_identity(leg->rotation) && vec_is_zero(leg->spin))
        ball.corners[0] = leg->arc;
    else
        set_corner_arcs(leg, &(vector){0, 0, 0}, &ball);
    scan_shape(scan, &ball, 0, shape);
}
