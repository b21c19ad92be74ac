/* Where colliders and targets are stored, and the three trees that find them. */
#ifndef SALVO_SIM_BODIES_BODIES_H
#define SALVO_SIM_BODIES_BODIES_H

#include "base/pool.h"
#include "geometry/shapes/shape.h"

struct world;
struct projectile;

enum body_life {
    BODY_UNUSED,
    BODY_ARRIVING, /* Added inside a step, and waiting for its end. */
    BODY_PRESENT,
    BODY_LEAVING /* Dead, but still readable by its last messages. */
};

enum set_name {
    SET_SETTLED, /* Shapes that stand still, which flights may look ahead at. */
    SET_LOOSE,   /* Shapes that move, or that some flight has not yet looked at. */
    SET_TARGETS, /* Centres. */
    SET_COUNT
};

enum filing {
    FILED_NOWHERE,
    FILED_IN_TREE,
    FILED_ASIDE /* In the set, but its box in the tree is missing or wrong. */
};

/* What was asked for inside a step, or for the next one. The values are in the body. */
struct body_change {
    bool has_position, has_rotation, has_velocity, has_goal, has_goal_rotation;
};

/* In the order of how often they are read, because a large crowd's cost is the cache lines that it takes. */
struct body {
    salvo_id id; /* A proxy has its projectile's. */
    uint8_t life, layer, filing[SET_COUNT];
    bool is_target, is_proxy, watched;
    bool restless; /* It is in the list that each step looks at. */
    bool moves;
    bool is_round; /* Known, with its reach, without fetching its shape. */
    bool sweeping; /* It reaches `destination` at this step's end. */
    bool stirred;  /* Its motion has changed since the last step began. */
    uint8_t still_steps;
    struct body_change change;
    uint32_t load_count; /* How many of its links are of those that it holds. */
    name_id team, material;
    salvo_shape *shape;
    uint64_t serial;
    double reach; /* Its shape's, kept here to spare a cache miss. */
    double since;
    vector center;
    struct motion motion;
    struct pose goal, destination;
    vector velocity; /* Its own, which a sweep overrides. */

    uint64_t user_id;
    double health;
    double loose_until;
    name_id ragdoll;
    uint32_t generation, random_count, first_link, first_timer;
    struct pose next_pose;
    vector next_velocity;
};

enum {
    MAX_ASIDE = 48,
    STEPS_BEFORE_SETTLING = 8
};

/* A body that no box holds. If it is one plane that stands still, it is all behind this; if not, the normal
 * is zero. */
struct unbounded_body {
    uint32_t slot;
    vector normal;
    double offset;
};

struct body_set {
    struct tree tree;
    ARRAY(uint32_t) members;
    ARRAY(struct box) boxes;
    struct box bounds; /* Of all the boxes. */
    ARRAY(struct unbounded_body) unbounded;
    uint32_t aside[MAX_ASIDE];
    size_t aside_count; /* Above MAX_ASIDE, the tree must be refreshed before it is used. */
    bool has_newcomers, has_gaps;
    unsigned wear;       /* Refits and steps of lag since the tree was built. */
    double until;        /* The boxes hold their bodies up to this time; later, the two bounds below do. */
    double judged_until; /* The end of the last step for which they were renewed, or found good enough. */
    double top_speed, top_acceleration;
    double top_reach; /* From a target's centre to the far side of its shape. */
};

struct bodies {
    struct pool pool;
    ARRAY(uint32_t) restless;
    struct body_set sets[SET_COUNT];
    uint64_t added;
    bool has_had_proxies;
    double from, until;    /* The real step under way, or the time between steps. */
    double looked_ahead;   /* No flight has looked at the settled bodies beyond this time. */
    uint64_t steps_waited; /* Since still bodies were last settled. */
};

static inline bool set_is_empty(const struct body_set *set) {
    return set->members.count + set->unbounded.count + set->aside_count == 0;
}

static inline struct body *bodies_at(const struct bodies *bodies, uint32_t slot) {
    return (struct body *)bodies->pool.items + slot;
}

/* For a pass over a list of slots: gives one body, and asks memory for the start of one that is soon to come.
 */
static inline struct body *bodies_fetch_in_turn(const struct bodies *bodies, const uint32_t *slots,
                                                size_t index, size_t count, size_t size) {
    if (index + 6 < count) memory_prefetch(bodies_at(bodies, slots[index + 6]), size);
    return bodies_at(bodies, slots[index]);
}

static inline uint32_t bodies_slot(const struct bodies *bodies, const struct body *body) {
    return (uint32_t)(body - (const struct body *)bodies->pool.items);
}

static inline struct motion body_motion(const struct body *body, double time) {
    return body->moves ? motion_from(&body->motion, time - body->since) : body->motion;
}

static inline struct pose body_pose(const struct body *body, double time) {
    if (!body->moves) return (struct pose){body->motion.arc.position, body->motion.rotation};
    return motion_pose(&body->motion, time - body->since);
}

static inline vector body_center(const struct body *body, double time) {
    if (vec_is_zero(body->center))
        return arc_position(&body->motion.arc, body->moves ? time - body->since : 0);
    struct pose pose = body_pose(body, time);
    return pose_to_world(&pose, body->center);
}

/* The centre's path from `time`: exact unless the body turns, and then its chord over `duration`. */
struct arc body_center_arc(const struct body *body, double time, double duration);

/* store.c. A pointer to a body lasts until the next one is added. */
/* NULL unless it is alive. */
struct body *bodies_find(const struct world *world, salvo_id id);
/* Also gives one that is leaving. */
struct body *bodies_find_readable(const struct world *world, salvo_id id);
/* A blank body, which needs bodies_enter. NULL if memory runs out. */
struct body *bodies_take(struct world *world);
void bodies_enter(struct world *world, struct body *body);
/* Takes it out of the world at once, and releases it when the present message ends. */
void bodies_retire(struct world *world, struct body *body);
void bodies_release(struct world *world, uint32_t slot);
void bodies_free(const salvo_allocator *allocator, struct bodies *bodies);

/* movement.c */
/* Applies what `change` asks for, at once or at the step's end. */
void bodies_request_change(struct world *world, struct body *body);
void bodies_follow_projectile(struct world *world, const struct projectile *p);
void bodies_begin_step(struct world *world);
void bodies_follow_projectiles(struct world *world);
void bodies_end_step(struct world *world);

/* sets.c */
/* For a body that is new or has jumped. */
void sets_file(struct bodies *bodies, struct body *body);
/* For a body whose motion changed without a jump. */
void sets_note_motion(struct bodies *bodies, struct body *body);
void sets_remove(struct bodies *bodies, struct body *body);
/* The loose bodies that have stood still for long enough to be settled. */
struct still_ones {
    size_t count;
    double longest;
};

/* For each restless body that stands still, at the start of a step. */
void sets_note_still(struct bodies *bodies, struct body *body, struct still_ones *still);
/* Moves them from the loose set to the settled one, when that is worth its cost. */
void sets_settle(struct world *world, struct still_ones still);
/* Makes a set fit to walk. After it, walks write nothing and may run on several threads. */
void sets_prepare(struct world *world, enum set_name name);
/* The same, and leaves nothing aside unless memory runs out. */
void sets_tidy(struct world *world, enum set_name name);
void sets_free(const salvo_allocator *allocator, struct bodies *bodies);

/* walk.c */
/* The furthest that any body of the set moves in this long. */
double set_drift(const struct body_set *set, double seconds);
/* Returns how far the walk must still look, as a tree_visit does. */
typedef double body_visit(void *context, const struct body *body);

/* Both visit at least the bodies that are in reach at some time from now to `until`. */
void set_walk_along(const struct world *world, enum set_name name, const struct arc *arc, double duration,
                    double radius, double until, body_visit *visit, void *context);
/* Its two halves, for a settled set with nothing aside. */
void set_walk_tree_along(const struct world *world, const struct arc *arc, double duration, double radius,
                         body_visit *visit, void *context);
void set_walk_planes_along(const struct world *world, const struct arc *arc, double duration, double radius,
                           body_visit *visit, void *context);
void set_walk_near(const struct world *world, enum set_name name, vector point, double distance, double until,
                   body_visit *visit, void *context);

/* links.c. The projectile must have its extra. A body of NULL only unlinks. */
void link_set(struct world *world, const struct projectile *p, unsigned role, struct body *body);
struct body *link_body(const struct world *world, const struct projectile *p, unsigned role);
void links_clear_supports(struct world *world, const struct projectile *p);
/* Those that rest on it look again at what holds them. */
void links_body_moved(struct world *world, struct body *body);
/* Targetable projectiles that ride on it are found at their new places. Only between steps. */
void links_body_jumped(struct world *world, const struct body *body);
/* Those that aim at it lose their aim, in launch order, and those that it holds fall. Needs a message. */
void links_body_gone(struct world *world, struct body *body);

#endif
