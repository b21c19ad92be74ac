#include "geometry/sweep/first_contact.h"

#include "base/compiler.h"
#include "geometry/sweep/substep.h"

enum {
    MAX_RISES = 16,
    /* Bounds the work for a probe that grazes a spinning shape for the whole of a sweep. */
    MAX_EXACT_SUBSTEPS = 16 * MAX_SUBSTEPS
};

struct contact_search {
    struct scan scan;
    struct contact_rules rules;
    struct meeting first;
    struct primitive_label label;
    double deepest_start;
    double rise; /* When the deepest overlap at the start is gone, or stops shrinking. */
    int rises_left;
    double covered; /* How far on the next substep starts. */
    uint32_t only_triangle;
};

/* The earlier meeting wins. Of two at time 0 the deeper does, and other ties go by rank. */
static bool comes_first(const struct meeting *meeting, uint64_t rank, const struct contact_search *search) {
    if (meeting->time != search->first.time) return meeting->time < search->first.time;
    if (meeting->time == 0 && meeting->start_overlap != search->first.start_overlap)
        return meeting->start_overlap > search->first.start_overlap;
    return rank < search->label.rank;
}

static void keep_first_meeting(struct scan *scan, const struct mover *mover,
                               const struct primitive *primitive, const struct primitive_label *label) {
    struct contact_search *search = (struct contact_search *)scan;
    struct meeting meeting;
    first_meeting(mover, primitive, &search->rules, scan->limit, &meeting);
    if (meeting.start_overlap > search->deepest_start) {
        search->deepest_start = meeting.start_overlap;
        search->rise = rise_time(mover, primitive);
    }
    if (meeting.time == INFINITY || !comes_first(&meeting, label->rank, search)) return;
    search->first = meeting;
    search->label = *label;
    scan->limit = meeting.time;
}

static bool search_substep(struct contact_search *search, const struct sweep_substep *substep,
                           const salvo_shape *shape, double limit) {
    vector position = substep->probe->arc.position;
    search->scan = scan_for(substep->probe, keep_first_meeting, false, limit);
    search->scan.only_triangle = search->only_triangle;
    search->rules = (struct contact_rules){substep->length, inside_depth(position), rounding_at(position), 0};
    search->first.time = INFINITY;
    search->deepest_start = 0;
    scan_substep(&search->scan, substep, shape);

    /* A shallow overlap is rare, and known only once every primitive has been seen. */
    if (search->deepest_start <= CONTACT_DEPTH / 4 || search->deepest_start > search->rules.inside_depth)
        return search->first.time < INFINITY;

    /* A probe that is moving out of an overlap hits again once it sinks from its highest point, so the
     * substep ends there. Measuring from the depth at the sweep's start would depend on the tick rate. */
    if (search->rise < substep->length && search->rises_left > 0) {
        search->rises_left--;
        search->covered = search->rise;
        limit = lesser(limit, search->rise);
    }
    if (shape->triangle_count > 0 || shape->kind == SHAPE_COMPOUND) {
        search->rules.shared_overlap = search->deepest_start;
        search->scan.limit = limit;
        search->first.time = INFINITY;
        scan_substep(&search->scan, substep, shape);
    }
    return search->first.time <= limit;
}

/* How long it is until the probe is near enough for a spinning shape to reach it. */
static double time_out_of_reach(const struct sweep_substep *substep, const salvo_shape *shape, double limit) {
    double reach =
        shape->reach + substep->radius + (substep->probe->shape ? substep->probe->shape->reach : 0);
    if (vec_length(substep->arc.position) <= 1.5 * reach) return 0;
    struct mover point = {.count = 1, .corners = {substep->arc}};
    struct primitive bounds = {.kind = SHAPE_SPHERE, .radius = 1.01 * reach + 1e-3};
    return first_touch(&point, &bounds, limit, 0.1 * reach);
}

static void keep_earliest_touch(struct scan *scan, const struct mover *mover,
                                const struct primitive *primitive, const struct primitive_label *label) {
    (void)label;
    scan->limit = lesser(scan->limit, first_touch(mover, primitive, scan->limit, CONTACT_DEPTH / 4));
}

/* An error of SUBSTEP_ERROR can put a thin probe on the wrong side of a thin shape. So between those, a
 * substep's arcs are trusted only while the probe is further from the shape than their error, and the
 * substeps shrink as it closes in, until their error is that of rounding. Returns for how long the probe is
 * certainly clear, or else 0, with the substep cut short enough to search. `longest` carries the length from
 * one substep to the next. */
static double time_certainly_clear(struct sweep_substep *substep, const salvo_shape *shape, double shortest,
                                   double *longest) {
    substep->length = lesser(substep->length, *longest);
    for (;;) {
        double error = substep_error(substep);
        *longest = 2 * substep->length;
        if (error < rounding_at(substep->probe->arc.position) / 4 || substep->length <= shortest) return 0;
        struct sweep_substep grown = *substep;
        grown.radius += 2 * error + CONTACT_DEPTH;
        struct scan scan = scan_for(substep->probe, keep_earliest_touch, false, substep->length);
        scan_substep(&scan, &grown, shape);
        if (scan.limit == substep->length) return scan.limit;
        *longest = substep->length / 4;
        if (scan.limit > 0) return scan.limit;
        substep->length = *longest;
    }
}

static bool needs_exact_side(const struct sweep_substep *substep, const salvo_shape *shape) {
    const struct probe *probe = substep->probe;
    return !vec_is_zero(substep->spin) && shape->is_thin && probe->radius < THIN_HALF_THICKNESS &&
           (!probe->shape || probe->shape->is_thin);
}

/* Kept out of line, so that a plain miss does not pay for its stack frame. */
NEVER_INLINE static bool search_substeps(const struct probe *probe, const salvo_shape *shape,
                                         uint32_t only_triangle, const struct motion *motion, double duration,
                                         double limit, struct contact *contact) {
    struct contact_search search;
    search.only_triangle = only_triangle;
    search.rises_left = MAX_RISES;
    struct sweep_substep substep;
    double start = 0, longest = INFINITY;
    for (;;) {
        substep_from(&substep, probe, shape, motion, start, duration);
        double whole = duration - start;
        double wait = substep.length == whole ? 0 : time_out_of_reach(&substep, shape, whole);
        if (wait == 0 && needs_exact_side(&substep, shape))
            wait = time_certainly_clear(&substep, shape, duration / MAX_EXACT_SUBSTEPS, &longest);
        /* The sum of a substep's start and a time in it is rounded, so look a little further and check below.
         */
        double left = start > 0 ? limit * (1 + 0x1p-50) - start : limit;
        search.covered = wait == 0 ? substep.length : wait;
        if (wait == 0 && search_substep(&search, &substep, shape, lesser(left, substep.length))) break;
        start += search.covered;
        if (search.covered == whole || !(start <= limit)) return false;
    }
    double time = lesser(start + search.first.time, duration);
    if (time > limit) return false;
    struct pose pose = {arc_position(&motion->arc, time), substep_rotation(&substep, search.first.time)};
    contact_from_separation(&search.first.separation, &search.label, &pose, contact);
    contact->time = time;
    contact->started_inside = start == 0 && search.first.start_overlap > search.rules.inside_depth;
    return true;
}

static inline bool stays_beyond(double place, double rate, double acceleration, double bound,
                                double duration) {
    double side = copysign(1, place);
    return height_bound(fabs(place), side * rate, side * acceleration, duration) > bound;
}

/* Whether the whole line of the arc's chord stays clear of the whole line of a capsule's axis. */
static inline bool passes_by(const struct arc *arc, const salvo_shape *capsule, const quaternion *rotation,
                             double reach, double duration) {
    vector a = capsule->as.ends.a, axis = vec_sub(capsule->as.ends.b, a);
    if (!quat_is_identity(*rotation)) {
        a = quat_rotate(*rotation, a);
        axis = quat_rotate(*rotation, axis);
    }
    vector bend = vec_scale(arc->acceleration, duration * duration / 2);
    vector chord = vec_add_scaled(bend, arc->velocity, duration), across = vec_cross(chord, axis);
    double apart = vec_dot(vec_sub(arc->position, a), across), size = vec_dot(across, across);
    reach += capsule->radius + vec_taxicab_length(bend) / 4 +
             1e-10 * (vec_taxicab_length(chord) + vec_taxicab_length(arc->position) + capsule->reach);
    /* Rounding decides the direction across two lines that are nearly parallel. */
    return apart * apart > reach * reach * size && size > 1e-6 * vec_dot(chord, chord) * vec_dot(axis, axis);
}

/* Most sweeps miss by far. The arc is relative to a shape that does not spin. */
ALWAYS_INLINE static inline bool plainly_misses(const struct probe *probe, struct arc arc,
                                                const salvo_shape *shape, const quaternion *rotation,
                                                double duration) {
    double reach = probe->radius + (probe->shape ? probe->shape->reach : 0) + 2 * touch_margin(probe);
    if (shape->kind == SHAPE_PLANE) {
        vector normal =
            quat_is_identity(*rotation) ? shape->as.normal : quat_rotate(*rotation, shape->as.normal);
        return height_bound(vec_dot(arc.position, normal), vec_dot(arc.velocity, normal),
                            vec_dot(arc.acceleration, normal), duration) > reach;
    }
    if (shape->kind == SHAPE_SPHERE) {
        vector bend = vec_scale(arc.acceleration, duration * duration / 2),
               chord = vec_add_scaled(bend, arc.velocity, duration);
        double nearest = clamp(-vec_dot(arc.position, chord) / (vec_dot(chord, chord) + 1e-300), 0, 1);
        return vec_length(vec_add_scaled(arc.position, chord, nearest)) >
               shape->radius + reach + vec_length(bend) / 4;
    }
    if (shape->kind == SHAPE_CAPSULE && passes_by(&arc, shape, rotation, reach, duration)) return true;
    if (shape->reach == INFINITY || !quat_is_identity(*rotation)) return false;
    vector place = vec_sub(arc.position, shape->center), extent = shape->extent;
    unsigned beyond = stays_beyond(place.x, arc.velocity.x, arc.acceleration.x, extent.x + reach, duration);
    beyond |= stays_beyond(place.y, arc.velocity.y, arc.acceleration.y, extent.y + reach, duration);
    return beyond | stays_beyond(place.z, arc.velocity.z, arc.acceleration.z, extent.z + reach, duration);
}

bool sweep_first_contact(const struct probe *probe, const salvo_shape *shape, const struct motion *motion,
                         double duration, double limit, struct contact *contact) {
    if (vec_is_zero(motion->spin) &&
        plainly_misses(probe, arc_relative(&probe->arc, &motion->arc), shape, &motion->rotation, limit))
        return false;
    return search_substeps(probe, shape, EVERY_TRIANGLE, motion, duration, limit, contact);
}

bool sweep_triangle(const struct probe *probe, const salvo_shape *shape, uint32_t triangle,
                    const struct motion *motion, double duration, double limit, struct contact *contact) {
    return search_substeps(probe, shape, triangle < shape->triangle_count ? triangle : EVERY_TRIANGLE, motion,
                           duration, limit, contact);
}

struct touch_search {
    struct scan scan; /* Its limit becomes the touch's alone_until. */
    struct first_touch *touch;
};

static void keep_first_touch(struct scan *scan, const struct mover *mover, const struct primitive *primitive,
                             const struct primitive_label *label) {
    struct first_touch *touch = ((struct touch_search *)scan)->touch;
    double time = first_touch(mover, primitive, scan->limit, CONTACT_DEPTH);
    if (time < touch->time) {
        scan->limit = lesser(touch->time, time + LONE_TOUCH_TIME);
        touch->time = time;
        touch->triangle = (uint32_t)label->rank;
    } else {
        scan->limit = lesser(scan->limit, time);
    }
}

NEVER_INLINE static bool search_touches(const struct probe *probe, const salvo_shape *shape,
                                        const struct pose *pose, struct first_touch *touch) {
    struct touch_search search = {scan_for(probe, keep_first_touch, false, touch->alone_until), touch};
    double before = touch->time;
    struct sweep_substep substep;
    substep_whole(&substep, probe, pose, touch->alone_until);
    substep.radius += search.scan.margin;
    scan_substep(&search.scan, &substep, shape);
    touch->alone_until = search.scan.limit;
    return touch->time < before;
}

bool sweep_first_touch(const struct probe *probe, const salvo_shape *shape, const struct pose *pose,
                       struct first_touch *touch) {
    struct arc arc = {vec_sub(probe->arc.position, pose->position), probe->arc.velocity,
                      probe->arc.acceleration};
    /* For other shapes this would only repeat the box test of the caller's tree walk. */
    bool is_quick_to_try = shape->kind == SHAPE_PLANE || shape->kind == SHAPE_SPHERE;
    if (is_quick_to_try && plainly_misses(probe, arc, shape, &pose->rotation, touch->alone_until))
        return false;
    return search_touches(probe, shape, pose, touch);
}
