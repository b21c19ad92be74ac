#include "geometry/sweep/nearby.h"

#include "geometry/shapes/heightfield.h"
#include "geometry/sweep/first_contact.h"
#include "geometry/sweep/substep.h"

#define EXIT_CLEARANCE 1e-5
/* Parts of a compound that are nearer than this are one solid. */
#define SEAM_WIDTH 1e-8

enum {
    MAX_CANDIDATES = 12,
    MAX_EXIT_ROUNDS = 100000
};

struct candidate {
    struct contact contact;
    uint64_t rank;
    bool on_face;
};

/* Keeps the nearest few primitives that the surfaces already taken do not cover. */
struct nearby_search {
    struct scan scan;
    const struct pose *pose;
    const struct contact *taken;
    size_t taken_count, count;
    struct candidate candidates[MAX_CANDIDATES];
};

static bool is_covered(const struct candidate *candidate, const struct contact *taken, size_t count) {
    const struct contact *contact = &candidate->contact;
    for (size_t i = 0; i < count; i++) {
        if (vec_dot(contact->normal, taken[i].normal) > 1 - 1e-9) return true;
        double height = vec_dot(vec_sub(contact->point, taken[i].point), taken[i].normal);
        if (!candidate->on_face && height <= CONTACT_DEPTH + float_spacing(contact->point)) return true;
    }
    return false;
}

static void keep_candidate(struct scan *scan, const struct mover *mover, const struct primitive *primitive,
                           const struct primitive_label *label) {
    struct nearby_search *search = (struct nearby_search *)scan;
    struct separation separation;
    mover_separation(mover, primitive, 0, &separation);
    if (separation.gap > scan->limit) return;
    struct candidate candidate = {.rank = label->rank, .on_face = separation.on_face};
    contact_from_separation(&separation, label, search->pose, &candidate.contact);
    if (is_covered(&candidate, search->taken, search->taken_count)) return;
    struct candidate *list = search->candidates;
    size_t place = search->count;
    for (; place > 0 &&
           is_nearer(separation.gap, label->rank, list[place - 1].contact.gap, list[place - 1].rank);
         place--)
        if (place < MAX_CANDIDATES) list[place] = list[place - 1];
    if (place < MAX_CANDIDATES) list[place] = candidate;
    if (search->count < MAX_CANDIDATES) search->count++;
}

size_t sweep_nearby(const struct probe *probe, const salvo_shape *shape, const struct pose *pose,
                    double max_gap, struct contact *contacts, size_t capacity) {
    struct sweep_substep substep;
    substep_whole(&substep, probe, pose, 0);
    struct nearby_search search;
    search.scan = scan_for(probe, keep_candidate, true, max_gap);
    search.pose = pose;
    search.taken = contacts;
    search.taken_count = 0;
    do {
        search.count = 0;
        scan_substep(&search.scan, &substep, shape);
        for (size_t i = 0; i < search.count && search.taken_count < capacity; i++) {
            struct candidate *candidate = &search.candidates[i];
            candidate->contact.started_inside = candidate->contact.gap < -inside_depth(probe->arc.position);
            if (!is_covered(candidate, contacts, search.taken_count))
                contacts[search.taken_count++] = candidate->contact;
        }
    } while (search.count == MAX_CANDIDATES && search.taken_count < capacity);
    return search.taken_count;
}

struct nearest_search {
    struct scan scan;
    struct separation separation;
    struct primitive_label label;
};

static void keep_nearest(struct scan *scan, const struct mover *mover, const struct primitive *primitive,
                         const struct primitive_label *label) {
    struct nearest_search *search = (struct nearest_search *)scan;
    struct separation separation;
    mover_separation(mover, primitive, 0, &separation);
    if (!is_nearer(separation.gap, label->rank, scan->limit, search->label.rank)) return;
    scan->limit = separation.gap;
    search->separation = separation;
    search->label = *label;
}

/* Moves the probe to the nearest point of the shape, and gives the primitive that is there. */
static struct primitive_label move_to_nearest(struct probe *probe, const salvo_shape *shape,
                                              const struct pose *pose) {
    struct nearest_search search = {.scan = scan_for(probe, keep_nearest, true, INFINITY)};
    /* The answer if no triangle has an area, or all are holes. */
    search.label.surface = shape;
    search.separation = (struct separation){.gap = INFINITY, .point = shape->center};
    struct sweep_substep substep;
    substep_whole(&substep, probe, pose, 0);
    scan_substep(&search.scan, &substep, shape);
    struct contact contact;
    contact_from_separation(&search.separation, &(struct primitive_label){.part = search.label.part}, pose,
                            &contact);
    if (contact.gap > 0) probe->arc.position = contact.point;
    return search.label;
}

vector shape_closest_point(const struct tree_walker *walker, const salvo_shape *shape,
                           const struct pose *pose, vector point) {
    struct probe probe = {.arc.position = point, .walker = walker};
    move_to_nearest(&probe, shape, pose);
    return probe.arc.position;
}

struct exit_search {
    struct scan scan;
    double duration, latest;
};

static void keep_latest_parting(struct scan *scan, const struct mover *mover,
                                const struct primitive *primitive, const struct primitive_label *label) {
    (void)label;
    struct exit_search *search = (struct exit_search *)scan;
    if (search->latest == INFINITY) return;
    struct separation separation;
    mover_separation(mover, primitive, 0, &separation);
    if (separation.gap >= scan->limit) return;
    /* A little further, so that rounding does not find the same primitive again. */
    search->latest =
        greater(search->latest, first_parting(mover, primitive, 1.01 * scan->limit, search->duration));
}

/* Leaves all the primitives that the probe is in, then those that it is in by then, and so on. */
static double exit_time(const struct probe *probe, const salvo_shape *shape, const struct motion *motion,
                        double duration, double clearance) {
    double time = 0;
    for (int round = 0; round < MAX_EXIT_ROUNDS; round++) {
        struct sweep_substep substep;
        substep_from(&substep, probe, shape, motion, time, duration);
        struct exit_search search = {scan_for(probe, keep_latest_parting, true, clearance), substep.length,
                                     -1};
        scan_substep(&search.scan, &substep, shape);
        if (search.latest < 0) return time;
        if (time == duration) break;
        double step = lesser(search.latest, substep.length);
        time = step == duration - time ? duration : lesser(time + greater(step, time * 0x1p-50), duration);
    }
    return INFINITY;
}

double sweep_exit_time(const struct probe *probe, const salvo_shape *shape, const struct motion *motion,
                       double duration) {
    return exit_time(probe, shape, motion, duration, EXIT_CLEARANCE);
}

/* Whether a line that crosses this triangle goes under a heightfield. */
static bool goes_underground(const struct primitive_label *label, const struct pose *pose, vector direction) {
    if (label->surface->kind != SHAPE_HEIGHTFIELD) return false;
    vector corners[3];
    heightfield_triangle(&label->surface->as.heightfield->def, (uint32_t)label->rank, corners);
    vector up = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
    if (label->part) up = quat_rotate(label->part->pose.rotation, up);
    return vec_dot(quat_rotate(pose->rotation, up), direction) < 0;
}

double shape_thickness(const struct tree_walker *walker, const salvo_shape *shape, const struct pose *pose,
                       vector point, vector unit_direction, double limit) {
    struct probe probe = {.arc = {.position = point, .velocity = unit_direction}, .walker = walker};
    struct motion still = {.arc.position = pose->position, .rotation = pose->rotation};
    struct primitive_label entry = move_to_nearest(&probe, shape, pose);
    if (!entry.surface)
        return exit_time(&probe, shape, &still, lesser(limit, 4 * MAX_MAGNITUDE),
                         SEAM_WIDTH + rounding_at(point));
    /* Starts past the triangle that it enters by, and past those that share an edge there. */
    probe.arc = arc_from(&probe.arc, EXIT_CLEARANCE);
    double across = 2 * vec_length(shape->extent) + EXIT_CLEARANCE;
    struct contact contact;
    if (sweep_first_contact(&probe, shape, &still, across, across, &contact))
        return EXIT_CLEARANCE + contact.time;
    return goes_underground(&entry, pose, unit_direction) ? INFINITY : 0;
}
