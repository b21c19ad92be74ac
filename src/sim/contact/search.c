/* Probes against the world's bodies. No result depends on the order in which a tree offers them. */
#include "sim/contact/contact.h"
#include "sim/step/step.h"

struct filter filter_of(const struct world *world, const struct projectile *p) {
    const struct prefab *prefab = prefab_of(world, p);
    const struct body *aim = prefab->hits_only_aim ? link_body(world, p, LINK_AIM) : NULL;
    return (struct filter){.mask = ghost_ignores_bodies(world) ? 0 : prefab->mask,
                           .ignored = {projectile_id(p), prefab->hits_owner ? 0 : p->owner},
                           .only_aim = prefab->hits_only_aim,
                           .aim = aim ? aim->id : 0,
                           .passing = p->extra ? extra_of(world, p)->passing : 0};
}

static double probe_reach(const struct probe *probe) {
    return probe->radius + (probe->shape ? probe->shape->reach : 0);
}

static double sweep_body(void *context, const struct body *body) {
    struct first_contact *search = context;
    double limit = search->body ? search->contact.time : search->duration;
    if (!filter_allows(search->world, search->filter, body)) return limit;
    struct motion motion = body_motion(body, search->time);
    if (search->frozen)
        motion = (struct motion){{.position = motion.arc.position}, motion.rotation, vec_zero()};

    struct contact contact;
    if (!sweep_first_contact(search->probe, body->shape, &motion, search->duration, limit, &contact))
        return limit;
    if (search->body && contact.time == limit && search->body->serial < body->serial) return limit;
    search->body = body;
    search->contact = contact;
    return contact.time;
}

void search_first_contact(struct first_contact *search, enum set_name name) {
    if (set_is_empty(&search->world->bodies.sets[name])) return;
    double duration = search->body ? search->contact.time : search->duration;
    set_walk_along(search->world, name, &search->probe->arc, duration, probe_reach(search->probe),
                   search->time + (search->frozen ? 0 : duration), sweep_body, search);
}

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
    const struct body_set *set = &look->world->bodies.sets[SET_SETTLED];
    const struct arc *arc = &look->probe.arc;
    double margin = look->probe.radius + inside_depth(arc->position);
    double start = set->members.count > 0 ? lesser(time_outside(&set->bounds, margin, arc), limit) : limit;
    if (start > 4 * tick || start == limit) {
        look_until(look, start);
        return;
    }
    double span = time_inside(&set->bounds, 2 * margin, arc, walk_limit);
    look_until(look, span);
    set_walk_tree_along(look->world, arc, span, look->probe.radius, look_at_body, look);
    if (look->touched) return;
    struct arc rest = arc_from(arc, span);
    look_until(look, lesser(span + time_outside(&set->bounds, margin, &rest), limit));
}

struct outlook search_ahead(const struct first_contact *search, double walk_limit, double limit) {
    const struct world *world = search->world;
    const struct probe *probe = search->probe;
    if (world->bodies.sets[SET_SETTLED].aside_count > 0) return (struct outlook){0};
    /* A shape may turn before it gets there, so its bounding sphere looks ahead for it. */
    struct look_ahead look = {
        world, search->filter,
        .probe = {probe->arc, probe_reach(probe), NULL, quat_identity(), probe->walker}};
    look_among_boxes(&look, search->duration, walk_limit, limit);
    if (world->bodies.sets[SET_SETTLED].unbounded.count > 0)
        set_walk_planes_along(world, &probe->arc, look.touch.alone_until, look.probe.radius, look_at_body,
                              &look);
    struct outlook outlook = {look.touch.time, .ends_at_surface = look.touched != NULL};
    if (look.touched && look.touch.time > 0 && touch_is_lone(&look.touch) && !probe->shape)
        outlook.foreseen = (struct foreseen){bodies_slot(&world->bodies, look.touched), look.touch.triangle};
    return outlook;
}

bool search_foreseen(struct first_contact *search, struct foreseen foreseen, double clear_time) {
    double limit = lesser(clear_time + 0.9 * LONE_TOUCH_TIME - search->time, search->duration);
    if (!foreseen.body || limit < 0) return false;
    /* A body that has moved since, or has taken over the slot, is loose until this look ahead has run out. */
    const struct body *body = bodies_at(&search->world->bodies, foreseen.body);
    if (body->filing[SET_SETTLED] != FILED_IN_TREE || body->filing[SET_LOOSE] != FILED_NOWHERE ||
        !filter_allows(search->world, search->filter, body) ||
        !sweep_triangle(search->probe, body->shape, foreseen.triangle, &body->motion, search->duration, limit,
                        &search->contact))
        return false;
    search->body = body;
    return true;
}

struct surface_search {
    const struct world *world;
    const struct probe *probe;
    const struct filter *filter;
    double time, max_gap;
    bool skips_settled;
    struct surfaces *surfaces;
};

static bool is_nearer(const struct surface *a, const struct surface *b) {
    return a->gap < b->gap || (a->gap == b->gap && a->serial < b->serial);
}

static void keep_surface(struct surfaces *surfaces, struct surface surface) {
    if (surfaces->count == MAX_SURFACES && !is_nearer(&surface, &surfaces->items[MAX_SURFACES - 1])) return;
    size_t place = surfaces->count < MAX_SURFACES ? surfaces->count++ : MAX_SURFACES - 1;
    for (; place > 0 && is_nearer(&surface, &surfaces->items[place - 1]); place--)
        surfaces->items[place] = surfaces->items[place - 1];
    surfaces->items[place] = surface;
}

static double gather_surfaces(void *context, const struct body *body) {
    const struct surface_search *search = context;
    bool seen = search->skips_settled && body->filing[SET_SETTLED] != FILED_NOWHERE;
    if (!seen && filter_allows(search->world, search->filter, body)) {
        struct motion motion = body_motion(body, search->time);
        struct pose pose = {motion.arc.position, motion.rotation};
        struct contact contacts[MAX_SURFACES];
        size_t count =
            sweep_nearby(search->probe, body->shape, &pose, search->max_gap, contacts, MAX_SURFACES);
        for (size_t i = 0; i < count; i++)
            keep_surface(search->surfaces,
                         (struct surface){contacts[i].normal, motion_velocity_at(&motion, contacts[i].point),
                                          contacts[i].gap, bodies_slot(&search->world->bodies, body),
                                          body->serial});
    }
    return probe_reach(search->probe) + search->max_gap;
}

void search_surfaces(struct world *world, const struct probe *probe, const struct filter *filter, double time,
                     double max_gap, struct surfaces *surfaces) {
    struct surface_search search = {world, probe, filter, time, max_gap, false, surfaces};
    double distance = probe_reach(probe) + max_gap;
    surfaces->count = 0;
    sets_prepare(world, SET_LOOSE);
    set_walk_near(world, SET_SETTLED, probe->arc.position, distance, time, gather_surfaces, &search);
    search.skips_settled = true;
    set_walk_near(world, SET_LOOSE, probe->arc.position, distance, time, gather_surfaces, &search);
}
