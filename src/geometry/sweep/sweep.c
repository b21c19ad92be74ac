/* When a probe first meets a shape. */
#include "geometry/sweep/leg.h"

enum {
    MAX_RISES = 16
};

struct contact_search {
    struct scan scan;
    struct contact_rules rules;
    struct meeting first;
    struct piece_label label;
    double deepest_start;
    double rise; /* When the deepest overlap ends or turns. */
    int rises_left;
    double covered; /* How far on the next leg starts. */
    uint32_t only_triangle;
};

/* Of those at the start, the deepest comes first. */
static bool comes_first(const struct meeting *meeting, uint64_t rank, const struct contact_search *search) {
    if (meeting->time != search->first.time) return meeting->time < search->first.time;
    if (meeting->time == 0 && meeting->start_overlap != search->first.start_overlap)
        return meeting->start_overlap > search->first.start_overlap;
    return rank < search->label.rank;
}

static void keep_first_meeting(struct scan *scan, const struct mover *mover, const struct piece *piece,
                               const struct piece_label *label) {
    struct contact_search *search = (struct contact_search *)scan;
    struct meeting meeting;
    first_meeting(mover, piece, &search->rules, scan->limit, &meeting);
    if (meeting.start_overlap > search->deepest_start) {
        search->deepest_start = meeting.start_overlap;
        search->rise = rise_time(mover, piece);
    }
    if (meeting.time == INFINITY || !comes_first(&meeting, label->rank, search)) return;
    search->first = meeting;
    search->label = *label;
    scan->limit = meeting.time;
}

static bool search_leg(struct contact_search *search, const struct leg *leg, const salvo_shape *shape,
                       double limit) {
    vector position = leg->probe->arc.position;
    search->scan = scan_for(leg->probe, keep_first_meeting, false, limit);
    search->scan.only_triangle = search->only_triangle;
    search->rules = (struct contact_rules){leg->length, inside_depth(position), rounding_at(position), 0};
    search->first.time = INFINITY;
    search->deepest_start = 0;
    scan_leg(&search->scan, leg, shape);

    /* A shallow overlap is rare, and known only once every piece has been seen. */
    if (search->deepest_start <= CONTACT_DEPTH / 4 || search->deepest_start > search->rules.inside_depth)
        return search->first.time < INFINITY;

    /* The way back in is measured from the top of the way out. Measured from the depth at the sweep's start,
     * it would depend on the length of a step. */
    if (search->rise < leg->length && search->rises_left > 0) {
        search->rises_left--;
        search->covered = search->rise;
        limit = lesser(limit, search->rise);
    }
    if (shape->kind == SHAPE_MESH || shape->kind == SHAPE_COMPOUND) {
        search->rules.shared_overlap = search->deepest_start;
        search->scan.limit = limit;
        search->first.time = INFINITY;
        scan_leg(&search->scan, leg, shape);
    }
    return search->first.time <= limit;
}

/* How long it is until the probe is near enough for a spinning shape to reach it. */
static double time_out_of_reach(const struct leg *leg, const salvo_shape *shape, double limit) {
    double reach = shape->reach + leg->radius + (leg->probe->shape ? leg->probe->shape->reach : 0);
    if (vec_length(leg->arc.position) <= 1.5 * reach) return 0;
    struct mover point = {.count = 1, .corners = {leg->arc}};
    struct piece bounds = {.kind = SHAPE_SPHERE, .radius = 1.01 * reach + 1e-3};
    return first_touch(&point, &bounds, limit, 0.1 * reach);
}

/* Kept out of line, so that a plain miss does not pay for its stack frame. */
__attribute__((noinline)) static bool search_legs(const struct probe *probe, const salvo_shape *shape,
                                                  uint32_t only_triangle, const struct motion *motion,
                                                  double duration, double limit, struct contact *contact) {
    struct contact_search search;
    search.only_triangle = only_triangle;
    search.rises_left = MAX_RISES;
    struct leg leg;
    double start = 0;
    for (;;) {
        leg_from(&leg, probe, shape, motion, start, duration);
        double whole = duration - start;
        double wait = leg.length == whole ? 0 : time_out_of_reach(&leg, shape, whole);
        /* The sum of a leg's start and a time in it is rounded, so look a little further and check below. */
        double left = start > 0 ? limit * (1 + 0x1p-50) - start : limit;
        search.covered = wait == 0 ? leg.length : wait;
        if (wait == 0 && search_leg(&search, &leg, shape, lesser(left, leg.length))) break;
        start += search.covered;
        if ((wait == 0 && search.covered == whole) || !(start <= limit)) return false;
    }
    double time = lesser(start + search.first.time, duration);
    if (time > limit) return false;
    struct pose pose = {arc_position(&motion->arc, time), leg_rotation(&leg, search.first.time)};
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

/* Most sweeps miss by far. The arc is relative to a shape that does not spin. */
__attribute__((always_inline)) static inline bool plainly_misses(const struct probe *probe, struct arc arc,
                                                                 const salvo_shape *shape,
                                                                 const quaternion *rotation,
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
    return search_legs(probe, shape, EVERY_TRIANGLE, motion, duration, limit, contact);
}

bool sweep_triangle(const struct probe *probe, const salvo_shape *shape, uint32_t triangle,
                    const struct motion *motion, double duration, double limit, struct contact *contact) {
    return search_legs(probe, shape, shape->kind == SHAPE_MESH ? triangle : EVERY_TRIANGLE, motion, duration,
                       limit, contact);
}

struct touch_search {
    struct scan scan; /* Its limit is how long the first touch is alone. */
    struct first_touch *touch;
};

static void keep_first_touch(struct scan *scan, const struct mover *mover, const struct piece *piece,
                             const struct piece_label *label) {
    struct first_touch *touch = ((struct touch_search *)scan)->touch;
    double time = first_touch(mover, piece, scan->limit, CONTACT_DEPTH);
    if (time < touch->time) {
        scan->limit = lesser(touch->time, time + LONE_TOUCH_TIME);
        touch->time = time;
        touch->triangle = (uint32_t)label->rank;
    } else {
        scan->limit = lesser(scan->limit, time);
    }
}

__attribute__((noinline)) static bool search_touches(const struct probe *probe, const salvo_shape *shape,
                                                     const struct pose *pose, struct first_touch *touch) {
    struct touch_search search = {scan_for(probe, keep_first_touch, false, touch->alone_until), touch};
    double before = touch->time;
    struct leg leg;
    leg_past(&leg, probe, pose, touch->alone_until);
    leg.radius += search.scan.margin;
    scan_leg(&search.scan, &leg, shape);
    touch->alone_until = search.scan.limit;
    return touch->time < before;
}

bool sweep_first_touch(const struct probe *probe, const salvo_shape *shape, const struct pose *pose,
                       struct first_touch *touch) {
    struct arc arc = {vec_sub(probe->arc.position, pose->position), probe->arc.velocity,
                      probe->arc.acceleration};
    /* A tree has already tried the bounds of the rest. */
    bool is_quick_to_try = shape->kind == SHAPE_PLANE || shape->kind == SHAPE_SPHERE;
    if (is_quick_to_try && plainly_misses(probe, arc, shape, &pose->rotation, touch->alone_until))
        return false;
    return search_touches(probe, shape, pose, touch);
}
