#include "sim/query/body_geometry.h"

#include "geometry/sweep/first_contact.h"
#include "geometry/sweep/nearby.h"
#include "geometry/sweep/substep.h"
#include "sim/store/clock.h"

/* More than any tolerance of a sweep. */
#define CULL_MARGIN 2e-3

enum {
    /* Bounds the work for a part that swings on a body that spins, both of them absurdly fast. */
    MOST_PIECES = 1024,
    MOST_NEARBY = 8
};

static struct motion stilled(struct motion motion) {
    return (struct motion){{.position = motion.arc.position}, motion.rotation, vec_zero()};
}

static struct motion whole_motion(const struct body_span *span) {
    struct motion motion = body_motion(span->body, span->time);
    return span->frozen ? stilled(motion) : motion;
}

static struct pose part_pose(const struct body *body, uint32_t part, double time) {
    struct motion motion = body_part_motion(body, part, time);
    return (struct pose){motion.arc.position, motion.rotation};
}

static const salvo_shape *part_shape(const struct body *body, uint32_t part) {
    return part_as_given(body->shape, part)->shape;
}

static void label(const struct body *body, uint32_t part, struct contact *contact) {
    const struct compound_part *given = part_as_given(body->shape, part);
    contact->given_part = part;
    if (!contact->part) contact->part = given->name;
    if (!contact->material) contact->material = given->material;
}

/* ---- Passing over the parts that are far away ---- */

/* A line in the body's frame, and how far from it the probe can touch anything. */
struct corridor {
    vector start, chord;
    double radius, turn;
};

static struct corridor corridor_of(const struct arc *path, double radius, const struct body_span *span) {
    struct motion whole = whole_motion(span);
    struct arc arc = arc_relative(path, &whole.arc);
    vector bend = vec_scale(arc.acceleration, span->duration * span->duration / 2);
    quaternion back = quat_inverse(whole.rotation);
    return (struct corridor){quat_rotate(back, arc.position),
                             quat_rotate(back, vec_add_scaled(bend, arc.velocity, span->duration)),
                             radius + vec_length(bend) / 4 + CULL_MARGIN + inside_depth(path->position),
                             lesser(2, vec_length(whole.spin) * span->duration)};
}

static struct corridor probe_corridor(const struct probe *probe, double gap, const struct body_span *span) {
    return corridor_of(&probe->arc, probe->radius + (probe->shape ? probe->shape->reach : 0) + gap, span);
}

static bool may_meet(const struct corridor *corridor, const struct body *body, uint32_t part) {
    const struct posture *posture = &body->posture;
    struct stance_part ball = stance_part(posture->stance, body->shape, part);
    if (posture->destination) {
        vector travel = vec_sub(posture->destination->parts[part - 1].center, ball.center);
        ball.center = vec_add_scaled(ball.center, travel, 0.5);
        ball.radius += vec_length(travel) / 2 + posture->bulge;
    }
    vector offset = vec_sub(ball.center, corridor->start), chord = corridor->chord;
    offset = vec_add_scaled(offset, chord,
                            -clamp(vec_dot(offset, chord) / (vec_dot(chord, chord) + 1e-300), 0, 1));
    double reach = corridor->radius + ball.radius + corridor->turn * vec_taxicab_length(ball.center);
    return vec_dot(offset, offset) <= reach * reach;
}

/* The next part after `part` that the corridor may meet, or 0. */
static uint32_t next_part(const struct corridor *corridor, const struct body *body, uint32_t part) {
    while (++part <= part_count(body->shape))
        if (may_meet(corridor, body, part)) return part;
    return 0;
}

/* ---- A part's motion, in pieces that a sweep can follow ---- */

struct piece {
    struct motion motion;
    double length;
};

/* A part that swings on a body that spins follows no one arc and spin, so its motion is cut short enough for
 * those to be within SUBSTEP_ERROR. Each piece starts and ends at the true pose. */
static struct piece piece_from(const struct body_span *span, uint32_t part, double start) {
    const struct body *body = span->body;
    double time = span->time + (span->frozen ? 0 : start);
    struct piece piece = {body_part_motion(body, part, time), span->duration - start};
    if (span->frozen) return (struct piece){stilled(piece.motion), piece.length};
    double swing_left = body->posture.start + body->posture.duration + 3 * INSTANT - time;
    if (body->posture.destination && swing_left > INSTANT / 2)
        piece.length = lesser(piece.length, swing_left);
    if (vec_is_zero(body->motion.spin) || piece.length <= INSTANT) return piece;

    double spin = vec_length(body->motion.spin);
    double jerk = spin_jerk(spin, body->reach, body->posture.speed, 0);
    double twist =
        vec_length(vec_cross(body->motion.spin, piece.motion.spin)) * part_shape(body, part)->reach;
    while (piece.length > span->duration / MOST_PIECES &&
           (!arc_can_follow(jerk, piece.length) || twist * piece.length * piece.length > 8 * SUBSTEP_ERROR ||
            vec_length(piece.motion.spin) * piece.length > 1))
        piece.length /= 2;
    struct pose end = part_pose(body, part, time + piece.length);
    piece.motion.arc =
        arc_through(piece.motion.arc.position, part_pose(body, part, time + piece.length / 2).position,
                    end.position, piece.length);
    piece.motion.spin = vec_scale(
        quat_to_turn(quat_multiply(end.rotation, quat_inverse(piece.motion.rotation))), 1 / piece.length);
    return piece;
}

static bool is_last(const struct piece *piece, const struct body_span *span, double start) {
    return piece->length >= span->duration - start;
}

static struct probe probe_from(const struct probe *probe, double time) {
    struct probe later = *probe;
    later.arc = arc_from(&probe->arc, time);
    return later;
}

/* ---- Sweeps ---- */

static bool part_first_contact(const struct probe *probe, const struct body_span *span, uint32_t part,
                               double limit, struct contact *contact) {
    for (double start = 0; start <= limit;) {
        struct piece piece = piece_from(span, part, start);
        struct probe later = probe_from(probe, start);
        if (sweep_first_contact(&later, part_shape(span->body, part), &piece.motion, piece.length,
                                piece.length, contact)) {
            contact->time = lesser(contact->time + start, span->duration);
            contact->started_inside &= start == 0;
            return contact->time <= limit;
        }
        if (is_last(&piece, span, start)) break;
        start += piece.length;
    }
    return false;
}

/* As within one compound: of two that it starts in the deeper wins, and other ties go to the first part. */
static bool comes_first(const struct contact *contact, const struct contact *other) {
    return contact->time < other->time || (contact->time == 0 && contact->gap < other->gap);
}

static bool posed_first_contact(const struct probe *probe, const struct body_span *span, double limit,
                                struct contact *contact) {
    struct corridor corridor = probe_corridor(probe, 0, span);
    bool found = false;
    for (uint32_t part = 0; (part = next_part(&corridor, span->body, part)) != 0;) {
        struct contact met;
        if (!part_first_contact(probe, span, part, limit, &met) || (found && !comes_first(&met, contact)))
            continue;
        label(span->body, part, &met);
        *contact = met;
        limit = met.time;
        found = true;
    }
    return found;
}

bool body_first_contact(const struct probe *probe, const struct body_span *span, double limit,
                        struct contact *contact) {
    if (span->body->is_posed) return posed_first_contact(probe, span, limit, contact);
    struct motion motion = whole_motion(span);
    return sweep_first_contact(probe, span->body->shape, &motion, span->duration, limit, contact);
}

static double part_exit_time(const struct probe *probe, const struct body_span *span, uint32_t part,
                             double start) {
    for (;;) {
        struct piece piece = piece_from(span, part, start);
        struct probe later = probe_from(probe, start);
        double time = sweep_exit_time(&later, part_shape(span->body, part), &piece.motion, piece.length);
        if (time < INFINITY || is_last(&piece, span, start)) return start + time;
        start += piece.length;
    }
}

double body_exit_time(const struct probe *probe, const struct body_span *span) {
    if (!span->body->is_posed) {
        struct motion motion = whole_motion(span);
        return sweep_exit_time(probe, span->body->shape, &motion, span->duration);
    }
    struct corridor corridor = probe_corridor(probe, 0, span);
    /* It leaves each part that it is in, until it is in none. */
    double time = 0, before = -1;
    for (int round = 0; round < MOST_PIECES && time > before && time < INFINITY; round++) {
        before = time;
        for (uint32_t part = 0; time < INFINITY && (part = next_part(&corridor, span->body, part)) != 0;)
            time = part_exit_time(probe, span, part, lesser(time, span->duration));
    }
    return time;
}

static bool part_blade_contact(const struct tree_walker *walker, const struct swing *swing,
                               const struct body_span *span, uint32_t part, struct contact *contact) {
    for (double start = 0;;) {
        struct piece piece = piece_from(span, part, start);
        double from = start > 0 ? start / span->duration : 0;
        double to = is_last(&piece, span, start) ? 1 : (start + piece.length) / span->duration;
        struct swing share = swing_between(swing_hilt(swing, from), swing_tip(swing, from),
                                           swing_hilt(swing, to), swing_tip(swing, to), swing->radius);
        if (swing_first_contact(walker, from == 0 && to == 1 ? swing : &share, part_shape(span->body, part),
                                &piece.motion, piece.length, contact)) {
            contact->time = from + contact->time * (to - from);
            contact->started_inside &= start == 0;
            return true;
        }
        if (is_last(&piece, span, start)) return false;
        start += piece.length;
    }
}

bool body_blade_contact(const struct tree_walker *walker, const struct swing *swing,
                        const struct body_span *span, struct contact *contact) {
    const struct body *body = span->body;
    if (!body->is_posed) {
        struct motion motion = whole_motion(span);
        return swing_first_contact(walker, swing, body->shape, &motion, span->duration, contact);
    }
    double reach = vec_length(swing->hilt_travel) + swing->length + greater(swing->growth, 0) + swing->radius;
    struct corridor corridor = corridor_of(&(struct arc){.position = swing->hilt}, reach, span);
    bool found = false;
    for (uint32_t part = 0; (part = next_part(&corridor, body, part)) != 0;) {
        struct contact met;
        if (!part_blade_contact(walker, swing, span, part, &met) || (found && !comes_first(&met, contact)))
            continue;
        label(body, part, &met);
        *contact = met;
        found = true;
    }
    return found;
}

/* ---- Measurements ---- */

static size_t keep_nearest(struct contact *contacts, size_t count, size_t capacity, struct contact contact) {
    if (count == capacity && contact.gap >= contacts[count - 1].gap) return count;
    size_t place = count < capacity ? count++ : count - 1;
    for (; place > 0 && contact.gap < contacts[place - 1].gap; place--)
        contacts[place] = contacts[place - 1];
    contacts[place] = contact;
    return count;
}

size_t body_nearby(const struct probe *probe, const struct body *body, double time, double max_gap,
                   struct contact *contacts, size_t capacity) {
    if (!body->is_posed) {
        struct pose pose = body_pose(body, time);
        return sweep_nearby(probe, body->shape, &pose, max_gap, contacts, capacity);
    }
    struct corridor corridor = probe_corridor(probe, max_gap, &(struct body_span){body, time, 0, true});
    size_t count = 0;
    for (uint32_t part = 0; (part = next_part(&corridor, body, part)) != 0;) {
        struct pose pose = part_pose(body, part, time);
        struct contact near[MOST_NEARBY];
        size_t found = sweep_nearby(probe, part_shape(body, part), &pose, max_gap, near, MOST_NEARBY);
        for (size_t i = 0; i < found; i++) {
            label(body, part, &near[i]);
            count = keep_nearest(contacts, count, capacity, near[i]);
        }
    }
    return count;
}

/* Moves the point to the nearest part, and gives that part. */
static uint32_t move_to_nearest_part(const struct tree_walker *walker, const struct body *body, double time,
                                     vector *point) {
    const vector start = *point;
    struct corridor corridor =
        corridor_of(&(struct arc){.position = start}, 0, &(struct body_span){body, time, 0, true});
    double margin = corridor.radius, least = corridor.radius = INFINITY;
    uint32_t nearest = 1;
    for (uint32_t part = 0; (part = next_part(&corridor, body, part)) != 0;) {
        struct pose pose = part_pose(body, part, time);
        vector closest = shape_closest_point(walker, part_shape(body, part), &pose, start);
        if (vec_distance(closest, start) >= least) continue;
        least = vec_distance(closest, start);
        corridor.radius = least + margin;
        nearest = part;
        *point = closest;
    }
    return nearest;
}

vector body_nearest_point(const struct tree_walker *walker, const struct body *body, double time,
                          vector point) {
    struct pose pose = body_pose(body, time);
    if (!body->is_posed) return shape_closest_point(walker, body->shape, &pose, point);
    move_to_nearest_part(walker, body, time, &point);
    return point;
}

double body_depth(const struct tree_walker *walker, const struct body *body, double time, vector point,
                  vector unit_direction, double limit) {
    struct pose pose = body_pose(body, time);
    if (!body->is_posed) return shape_thickness(walker, body->shape, &pose, point, unit_direction, limit);
    uint32_t part = move_to_nearest_part(walker, body, time, &point);
    pose = part_pose(body, part, time);
    double depth = shape_thickness(walker, part_shape(body, part), &pose, point, unit_direction, limit);
    if (depth == INFINITY || !part_shape(body, part)->can_fly) return depth;
    /* A solid part may run on into others. */
    struct probe probe = {{point, unit_direction, vec_zero()}, 0, NULL, quat_identity(), walker};
    double through = body_exit_time(&probe, &(struct body_span){body, time, limit, true});
    return through > depth + CULL_MARGIN ? through : depth;
}
