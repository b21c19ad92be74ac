#include "sim/store/stance.h"

#include "sim/store/body_store.h"
#include "sim/store/clock.h"

static size_t stance_size(size_t count) {
    return sizeof(struct stance) + count * sizeof(struct stance_part);
}

struct stance *stance_new(const salvo_allocator *allocator, size_t count) {
    struct stance *stance = memory_new(allocator, 1, stance_size(count));
    if (!stance) return NULL;
    stance->references = 1;
    stance->count = count;
    stance->allocator = *allocator;
    return stance;
}

/* From its pose. A copy from an earlier stance has its radius already. */
static inline void measure_part(struct stance_part *part, const salvo_shape *shape) {
    part->center = vec_taxicab_length(shape->center) == 0 ? part->pose.position
                                                          : pose_to_world(&part->pose, shape->center);
    if (part->radius > 0) return;
    part->radius = shape->kind == SHAPE_SPHERE ? shape->radius
                   : shape->kind == SHAPE_CAPSULE
                       ? vec_distance(shape->as.ends.a, shape->as.ends.b) / 2 + shape->radius
                       : vec_length(shape->extent);
}

void stance_measure(struct stance *stance, const salvo_shape *compound) {
    vector low = vec_all(INFINITY), high = vec_all(-INFINITY);
    double reach = 0;
    for (uint32_t i = 0; i < stance->count; i++) {
        const salvo_shape *shape = part_as_given(compound, i + 1)->shape;
        struct stance_part *part = &stance->parts[i];
        measure_part(part, shape);
        low = vec_min(low, vec_sub(part->center, vec_all(part->radius)));
        high = vec_max(high, vec_add(part->center, vec_all(part->radius)));
        reach = greater(reach, vec_length(part->pose.position) + shape->reach);
    }
    stance->low = low;
    stance->high = high;
    stance->reach = reach;
}

void stance_replace(struct stance **place, struct stance *stance) {
    struct stance *old = *place;
    *place = stance;
    if (!old || --old->references > 0) return;
    salvo_allocator allocator = old->allocator;
    memory_free(&allocator, old, 1, stance_size(old->count));
}

void body_retain_geometry(const struct body *body) {
    const struct posture *posture = &body->posture;
    struct stance *stances[] = {posture->stance, posture->destination, posture->goal, posture->next_stance};
    for (size_t i = 0; i < COUNT_OF(stances); i++)
        if (stances[i]) stances[i]->references++;
    shape_retain(body->shape);
    shape_retain(posture->next_shape);
}

void body_release_geometry(struct body *body) {
    struct posture *posture = &body->posture;
    stance_replace(&posture->stance, NULL);
    stance_replace(&posture->destination, NULL);
    stance_replace(&posture->goal, NULL);
    stance_replace(&posture->next_stance, NULL);
    shape_release(body->shape);
    shape_release(posture->next_shape);
    body->shape = posture->next_shape = NULL;
    body->is_posed = false;
}

struct stance_part stance_part(const struct stance *stance, const salvo_shape *compound, uint32_t part) {
    if (stance) return stance->parts[part - 1];
    struct stance_part given = {.pose = part_as_given(compound, part)->pose};
    measure_part(&given, part_as_given(compound, part)->shape);
    return given;
}

/* How far a turn from one rotation to the other can take a point off its chord, for each metre of its arm. */
static double turn_bulge(quaternion from, quaternion to) {
    if (quat_equal(from, to)) return 0;
    /* It is at most an eighth of the angle squared. The product is the cosine of half the angle. */
    return 1.25 * greater(1e-15, 1 - fabs(from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w));
}

void body_measure_swing(struct body *body, double start, double duration) {
    struct posture *posture = &body->posture;
    posture->start = start;
    posture->duration = duration;
    posture->bulge = 0;
    double slide = 0, turn = 0; /* The most of each, squared. */
    for (uint32_t part = 1; part <= posture->destination->count; part++) {
        const struct compound_part *given = part_as_given(body->shape, part);
        const struct pose *from = posture->stance ? &posture->stance->parts[part - 1].pose : &given->pose;
        const struct pose *to = &posture->destination->parts[part - 1].pose;
        double bulge = turn_bulge(from->rotation, to->rotation);
        vector travel = vec_sub(to->position, from->position);
        posture->bulge = greater(posture->bulge, bulge * given->shape->reach);
        slide = greater(slide, vec_dot(travel, travel));
        turn = greater(turn, 8 * bulge * given->shape->reach * given->shape->reach);
    }
    posture->speed = (sqrt(slide) + sqrt(turn)) / duration;
}

double body_measure_reach(const struct body *body) {
    const struct posture *posture = &body->posture;
    double reach = posture->stance ? posture->stance->reach : body->shape ? body->shape->reach : 0;
    return posture->destination ? greater(reach, posture->destination->reach) : reach;
}

static struct motion motion_in_body(const struct body *body, uint32_t part, double time) {
    const struct posture *posture = &body->posture;
    struct pose from =
        posture->stance ? posture->stance->parts[part - 1].pose : part_as_given(body->shape, part)->pose;
    struct motion motion = {{.position = from.position}, from.rotation, vec_zero()};
    if (!posture->destination) return motion;
    const struct pose *to = &posture->destination->parts[part - 1].pose;
    /* Only a prediction or a blade looks past the swing's end. */
    if (time > posture->start + posture->duration + 2 * INSTANT)
        return (struct motion){{.position = to->position}, to->rotation, vec_zero()};
    double rate = 1 / posture->duration;
    motion.arc.velocity = vec_scale(vec_sub(to->position, from.position), rate);
    if (!quat_equal(from.rotation, to->rotation))
        motion.spin = vec_scale(quat_to_turn(quat_multiply(to->rotation, quat_inverse(from.rotation))), rate);
    return motion_from(&motion, time - posture->start);
}

struct motion body_part_motion(const struct body *body, uint32_t part, double time) {
    struct motion whole = body_motion(body, time);
    if (part == 0) return whole;
    struct motion local = motion_in_body(body, part, time);
    vector position = vec_add(whole.arc.position, quat_rotate(whole.rotation, local.arc.position));
    vector velocity =
        vec_add(motion_velocity_at(&whole, position), quat_rotate(whole.rotation, local.arc.velocity));
    return (struct motion){{position, velocity, whole.arc.acceleration},
                           quat_multiply(whole.rotation, local.rotation),
                           vec_add(whole.spin, quat_rotate(whole.rotation, local.spin))};
}

struct motion body_seat_motion(const struct body *body, uint32_t part, double time) {
    if (!body->is_posed || part == 0 || part > part_count(body->shape)) return body_motion(body, time);
    struct motion motion = body_part_motion(body, part, time);
    const struct pose *given = &part_as_given(body->shape, part)->pose;
    quaternion rotation = quat_multiply(motion.rotation, quat_inverse(given->rotation));
    vector origin = vec_sub(motion.arc.position, quat_rotate(rotation, given->position));
    return (struct motion){
        {origin, motion_velocity_at(&motion, origin), motion.arc.acceleration}, rotation, motion.spin};
}

salvo_shape body_posed_bounds(const struct body *body) {
    const struct posture *posture = &body->posture;
    salvo_shape bounds = *body->shape;
    vector low = posture->stance ? posture->stance->low : vec_sub(bounds.center, bounds.extent);
    vector high = posture->stance ? posture->stance->high : vec_add(bounds.center, bounds.extent);
    if (posture->destination) {
        low = vec_sub(vec_min(low, posture->destination->low), vec_all(posture->bulge));
        high = vec_add(vec_max(high, posture->destination->high), vec_all(posture->bulge));
    }
    shape_set_bounds(&bounds, low, high);
    bounds.reach = body->reach;
    return bounds;
}
