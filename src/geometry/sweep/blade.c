#include "geometry/sweep/blade.h"

#include "geometry/math/elementary.h"
#include "geometry/sweep/substep.h"

struct swing swing_between(vector from_hilt, vector from_tip, vector to_hilt, vector to_tip, double radius) {
    vector from = vec_sub(from_tip, from_hilt), to = vec_sub(to_tip, to_hilt);
    vector first = vec_unit_or(from, vec_unit_or(to, vec(0, 0, -1))), last = vec_unit_or(to, first);
    vector side = vec_reject(last, first);
    side = vec_length(side) < 1e-9 ? vec_perpendicular(first) : vec_unit_or(side, side);
    return (struct swing){.hilt = from_hilt,
                          .hilt_travel = vec_sub(to_hilt, from_hilt),
                          .direction = first,
                          .side = side,
                          .angle = vec_angle(first, last),
                          .length = vec_length(from),
                          .growth = vec_length(to) - vec_length(from),
                          .radius = radius};
}

vector swing_hilt(const struct swing *swing, double fraction) {
    return vec_add_scaled(swing->hilt, swing->hilt_travel, fraction);
}

vector swing_tip(const struct swing *swing, double fraction) {
    double angle = swing->angle * fraction;
    vector direction = vec_add_scaled(vec_scale(swing->direction, elementary_cos(angle)), swing->side,
                                      elementary_sin(angle));
    return vec_add_scaled(swing_hilt(swing, fraction), direction, swing->length + swing->growth * fraction);
}

/* The same motion with the fraction of a duration as its time. */
static struct motion motion_by_fraction(const struct motion *motion, double duration) {
    struct motion scaled = *motion;
    scaled.arc.velocity = vec_scale(motion->arc.velocity, duration);
    scaled.arc.acceleration = vec_scale(motion->arc.acceleration, duration * duration);
    scaled.spin = vec_scale(motion->spin, duration);
    return scaled;
}

/* Enough for arcs to follow the blade's ends as the shape sees them. */
static int count_substeps(const struct swing *swing, const struct motion *motion) {
    double angle = swing->angle, growth = fabs(swing->growth), length = swing->length + growth;
    double fall = vec_length(motion->arc.acceleration), spin = vec_length(motion->spin);
    double drift = vec_distance(swing->hilt_travel, motion->arc.velocity) + fall;
    double distance = vec_distance(swing->hilt, motion->arc.position) + drift + length;
    double speed = drift + length * angle + growth;
    double acceleration = fall + angle * (length * angle + 2 * growth);
    double jerk =
        angle * angle * (length * angle + 3 * growth) + spin_jerk(spin, distance, speed, acceleration);
    int count = 1;
    while (count < MAX_SUBSTEPS && !arc_can_follow(jerk, 1.0 / count))
        count *= 2;
    return count;
}

struct ends {
    vector hilt, tip;
};

static struct ends ends_in_frame(const struct swing *swing, const struct motion *motion, double fraction) {
    struct pose pose = motion_pose(motion, fraction);
    return (struct ends){pose_to_local(&pose, swing_hilt(swing, fraction)),
                         pose_to_local(&pose, swing_tip(swing, fraction))};
}

struct touch_search {
    struct scan scan;
    double time;
    struct separation separation;
    struct primitive_label label;
};

/* Of touches at the same time, the deepest wins. */
static void keep_first_cut(struct scan *scan, const struct mover *mover, const struct primitive *primitive,
                           const struct primitive_label *label) {
    struct touch_search *search = (struct touch_search *)scan;
    double time = first_touch(mover, primitive, scan->limit, CONTACT_DEPTH);
    if (time > scan->limit) return;
    struct separation separation;
    mover_separation(mover, primitive, time, &separation);
    if (time == search->time &&
        !is_nearer(separation.gap, label->rank, search->separation.gap, search->label.rank))
        return;
    search->time = scan->limit = time;
    search->separation = separation;
    search->label = *label;
}

bool swing_first_contact(const struct tree_walker *walker, const struct swing *swing,
                         const salvo_shape *shape, const struct motion *motion, double duration,
                         struct contact *contact) {
    struct motion body = motion_by_fraction(motion, duration);
    int count = count_substeps(swing, &body);
    double length = 1.0 / count;
    struct touch_search search = {.time = INFINITY};
    search.scan = scan_for(&(struct probe){.arc.position = swing->hilt, .walker = walker}, keep_first_cut,
                           false, length);
    static const struct hull_topology segment = {2, 1, {{0, 1}}, NULL};
    /* Grown by the error of the substeps, so that a blade without a radius finds even a wire. */
    struct mover blade = {.count = 2, .topology = &segment, .radius = swing->radius + SUBSTEP_ERROR};
    struct ends start = ends_in_frame(swing, &body, 0);
    for (int substep = 0; substep < count; substep++) {
        struct ends middle = ends_in_frame(swing, &body, (substep + 0.5) * length);
        struct ends end = ends_in_frame(swing, &body, (substep + 1) * length);
        blade.corners[0] = arc_through(start.hilt, middle.hilt, end.hilt, length);
        blade.corners[1] = arc_through(start.tip, middle.tip, end.tip, length);
        scan_shape(&search.scan, &blade, 0, shape);
        start = end;
        if (search.time == INFINITY) continue;
        contact->time = substep * length + search.time;
        struct pose pose = motion_pose(&body, contact->time);
        contact_from_separation(&search.separation, &search.label, &pose, contact);
        contact->started_inside = contact->time == 0 && contact->gap < -inside_depth(swing->hilt);
        return true;
    }
    return false;
}
