#include "sim/space/look_ahead.h"

#include "geometry/sweep/first_contact.h"
#include "sim/space/body_walk.h"

struct look_ahead {
    const struct world *world;
    const struct filter *filter;
    struct probe probe;
    struct first_touch touch;
    const struct body *touched;
};

static double look_at_body(void *context, const struct body *body) {
    struct look_ahead *look = context;
    if (filter_allows(look->world, look->filter, body)) {
        struct pose pose = {body->motion.arc.position, body->motion.rotation};
        if (sweep_first_touch(&look->probe, body->shape, &pose, &look->touch)) look->touched = body;
    }
    return look->touch.time > 0 ? look->touch.alone_until : -1;
}

static inline bool box_holds(const struct box *box, double margin, vector point) {
    vector beyond =
        vec_max(vec_sub(point, vec_from_floats(box->high)), vec_sub(vec_from_floats(box->low), point));
    return greater(beyond.x, greater(beyond.y, beyond.z)) <= margin;
}

/* A time before which the arc stays outside the box grown by `margin`. May be infinite. */
static inline double time_outside(const struct box *box, double margin, const struct arc *arc) {
    if (box_holds(box, margin, arc->position)) return 0;
    double position[3] = {arc->position.x, arc->position.y, arc->position.z};
    double velocity[3] = {arc->velocity.x, arc->velocity.y, arc->velocity.z};
    double acceleration[3] = {arc->acceleration.x, arc->acceleration.y, arc->acceleration.z};
    double time = 0;
    for (int axis = 0; axis < 3; axis++) {
        double above = position[axis] - box->high[axis] - margin;
        double below = box->low[axis] - margin - position[axis];
        if (above > 0) time = greater(time, fall_time(above, velocity[axis], acceleration[axis]));
        if (below > 0) time = greater(time, fall_time(below, -velocity[axis], -acceleration[axis]));
    }
    return time;
}

/* When the arc leaves the grown box through the face that it is thrown up at, or else `limit`. */
static double time_inside(const struct box *box, double margin, const struct arc *arc, double limit) {
    vector pull = vec_abs(arc->acceleration);
    int axis = pull.z > pull.y ? 2 : 1;
    double position = axis == 2 ? arc->position.z : arc->position.y;
    double velocity = axis == 2 ? arc->velocity.z : arc->velocity.y;
    double acceleration = axis == 2 ? arc->acceleration.z : arc->acceleration.y;
    double room = box->high[axis] + margin - position;
    return room >= 0 && velocity > 0 ? lesser(limit, fall_time(room, -velocity, -acceleration)) : limit;
}

static void look_until(struct look_ahead *look, double time) {
    look->touch.time = look->touch.alone_until = time;
}

static void look_among_boxes(struct look_ahead *look, double tick, double walk_limit, double limit) {
    const struct body_set *set = &look->world->cache.index.sets[SET_STATIC];
    const struct arc *arc = &look->probe.arc;
    double margin = look->probe.radius + inside_depth(arc->position);
    double start = set->members.count > 0 ? lesser(time_outside(&set->bounds, margin, arc), limit) : limit;
    if (start > 4 * tick || start == limit) {
        look_until(look, start);
        return;
    }
    double span = time_inside(&set->bounds, 2 * margin, arc, walk_limit);
    look_until(look, span);
    set_walk_trees_along(look->world, arc, span, look->probe.radius,
                         &(struct visitor){look_at_body, look, look->filter->mask, 0});
    if (look->touched) return;
    struct arc rest = arc_from(arc, span);
    look_until(look, lesser(span + time_outside(&set->bounds, margin, &rest), limit));
}

struct outlook search_ahead(const struct world *world, const struct probe *probe, const struct filter *filter,
                            double tick, double walk_limit, double limit) {
    if (world->cache.index.sets[SET_STATIC].pending.count > 0) return (struct outlook){0};
    /* A shape may turn before it gets there, so its bounding sphere looks ahead for it. */
    struct look_ahead look = {
        world, filter, .probe = {probe->arc, probe_reach(probe), NULL, quat_identity(), probe->walker}};
    look_among_boxes(&look, tick, walk_limit, limit);
    if (world->cache.index.sets[SET_STATIC].unbounded.count > 0)
        set_walk_planes_along(world, &probe->arc, look.touch.alone_until, look.probe.radius,
                              &(struct visitor){look_at_body, &look, filter->mask, 0});
    struct outlook outlook = {look.touch.time, .ends_at_surface = look.touched != NULL};
    if (look.touched && look.touch.time > 0 && touch_is_lone(&look.touch) && !probe->shape)
        outlook.foreseen =
            (struct foreseen){bodies_slot(&world->state.bodies, look.touched), look.touch.triangle};
    return outlook;
}

void look_ahead_end_step(struct world *world) {
    struct body_index *index = &world->cache.index;
    double end = world->state.clock.step_end;
    index->looked_ahead = world->state.projectiles.count == 0
                              ? end
                              : greater(index->looked_ahead, end + look_ahead_limit(world) + 2 * INSTANT);
}
