#include "geometry/sweep/substep.h"

/* The error of a parabola through three even points is at most jerk T^3 / (72 sqrt 3). */
#define JERK_PER_ERROR 124

bool arc_can_follow(double jerk, double duration) {
    return jerk * duration * duration * duration <= JERK_PER_ERROR * SUBSTEP_ERROR;
}

struct arc arc_through(vector start, vector middle, vector end, double duration) {
    /* Rounding would swamp the differences. */
    if (duration < 1e-12) return (struct arc){start, vec_zero(), vec_zero()};
    vector first = vec_sub(middle, start), bend = vec_sub(vec_sub(end, middle), first);
    return (struct arc){start, vec_scale(vec_sub(vec_scale(first, 2), bend), 1 / duration),
                        vec_scale(bend, 4 / (duration * duration))};
}

static inline double substep_jerk(const struct sweep_substep *substep) {
    double spin = vec_length(substep->spin), acceleration = vec_length(substep->arc.acceleration);
    double speed = vec_length(substep->arc.velocity) + acceleration * substep->length;
    double distance = vec_length(substep->arc.position) + speed * substep->length;
    if (substep->probe->shape) distance += substep->probe->shape->reach;
    return spin_jerk(spin, distance, speed, acceleration);
}

double substep_error(const struct sweep_substep *substep) {
    return substep_jerk(substep) * substep->length * substep->length * substep->length / JERK_PER_ERROR;
}

void substep_from(struct sweep_substep *substep, const struct probe *probe, const salvo_shape *shape,
                  const struct motion *motion, double start, double duration) {
    struct arc arc = arc_relative(&probe->arc, &motion->arc);
    if (start > 0) arc = arc_from(&arc, start);
    *substep =
        (struct sweep_substep){probe, probe->radius, arc, quat_identity(), vec_zero(), duration - start};
    if (shape->kind == SHAPE_SPHERE) return;
    substep->rotation = motion->rotation;
    if (vec_is_zero(motion->spin)) return;
    substep->spin = motion->spin;
    substep->rotation = substep_rotation(substep, start);
    while (substep->length > duration / MAX_SUBSTEPS &&
           !arc_can_follow(substep_jerk(substep), substep->length))
        substep->length /= 2;
}

quaternion substep_rotation(const struct sweep_substep *substep, double time) {
    if (vec_is_zero(substep->spin) || time == 0) return substep->rotation;
    return quat_multiply(quat_from_turn(vec_scale(substep->spin, time)), substep->rotation);
}

/* Sets each corner's arc in the shape's frame. `offsets` are from the probe's origin, on the world's axes. */
static void set_corner_arcs(const struct sweep_substep *substep, const vector *offsets, struct mover *mover) {
    quaternion start = quat_inverse(substep->rotation), middle = start, end = start;
    bool spins = !vec_is_zero(substep->spin);
    if (spins) {
        middle = quat_inverse(substep_rotation(substep, substep->length / 2));
        end = quat_inverse(substep_rotation(substep, substep->length));
    }
    for (int i = 0; i < mover->count; i++) {
        struct arc arc = {vec_add(substep->arc.position, offsets[i]), substep->arc.velocity,
                          substep->arc.acceleration};
        mover->corners[i] =
            !spins ? arc_rotated(&arc, start)
                   : arc_through(quat_rotate(start, arc.position),
                                 quat_rotate(middle, arc_position(&arc, substep->length / 2)),
                                 quat_rotate(end, arc_position(&arc, substep->length)), substep->length);
    }
}

static void scan_probe_part(struct scan *scan, const struct sweep_substep *substep,
                            const struct compound_part *part, uint64_t rank, const salvo_shape *shape) {
    struct primitive primitive;
    struct hull hull;
    primitive_of_shape(part->shape, &primitive);
    primitive_hull(&primitive, &hull);
    for (int i = 0; i < hull.count; i++)
        hull.corners[i] = quat_rotate(substep->probe->rotation, pose_to_world(&part->pose, hull.corners[i]));
    struct mover mover;
    mover.count = hull.count;
    mover.topology = hull.topology;
    mover.radius = substep->radius + primitive.radius;
    mover.half_thickness = primitive_half_thickness(&primitive) - primitive.radius;
    set_corner_arcs(substep, hull.corners, &mover);
    scan_shape(scan, &mover, rank, shape);
}

static void scan_shaped_substep(struct scan *scan, const struct sweep_substep *substep,
                                const salvo_shape *shape) {
    const salvo_shape *own = substep->probe->shape;
    if (own->kind != SHAPE_COMPOUND) {
        struct compound_part whole = {.shape = (salvo_shape *)own, .pose = {vec_zero(), quat_identity()}};
        scan_probe_part(scan, substep, &whole, 0, shape);
        return;
    }
    for (size_t i = 0; i < own->as.compound->parts.count; i++)
        scan_probe_part(scan, substep, &own->as.compound->parts.items[i], i, shape);
}

void scan_substep(struct scan *scan, const struct sweep_substep *substep, const salvo_shape *shape) {
    if (substep->probe->shape) {
        scan_shaped_substep(scan, substep, shape);
        return;
    }
    struct mover ball;
    ball.count = 1;
    ball.topology = NULL;
    ball.radius = substep->radius;
    ball.half_thickness = 0;
    if (quat_is_identity(substep->rotation) && vec_is_zero(substep->spin))
        ball.corners[0] = substep->arc;
    else
        set_corner_arcs(substep, &(vector){0, 0, 0}, &ball);
    scan_shape(scan, &ball, 0, shape);
}
