/* Where colliders and targets are stored. A pointer to a body lasts until the next one is added. */
#ifndef SALVO_SIM_STORE_BODY_STORE_H
#define SALVO_SIM_STORE_BODY_STORE_H

#include "base/names.h"
#include "base/pool.h"
#include "geometry/math/arc.h"
#include "sim/store/stance.h"

struct world;

enum body_life {
    BODY_UNUSED,
    BODY_ARRIVING, /* Added inside a step, and waiting for its end. */
    BODY_PRESENT,
    BODY_LEAVING /* Dead, but still readable by its last messages. */
};

enum set_name {
    SET_STATIC,  /* Shapes that stand still, which flights may look ahead at. */
    SET_MOVING,  /* Shapes that move, or that some flight has not yet looked at. */
    SET_TARGETS, /* Centres. */
    SET_COUNT
};

enum membership {
    NOT_IN_SET,
    IN_TREE,
    PENDING /* In the set, but its box in the tree is missing or wrong. */
};

/* What was asked for inside a step, or for the next one. The values are in the body. */
struct body_change {
    bool has_position, has_rotation, has_velocity, has_goal, has_goal_rotation;
    bool has_shape, has_stance, has_stance_goal;
    bool rejoins; /* It has been enabled or revived. */
};

/* In the order of how often they are read, because a large crowd's cost is the cache lines that it takes. */
struct body {
    salvo_id id; /* A proxy has its projectile's. */
    uint8_t life, layer, membership[SET_COUNT];
    bool is_target, is_proxy, watched;
    bool active; /* It is in the list that each step looks at. */
    bool moves;
    bool is_round;    /* Known, with its reach, without fetching its shape. */
    bool is_centered; /* Its `center` is known to be zero. */
    bool sweeping;    /* It reaches `destination` at this step's end. */
    bool turning;     /* And `destination_rotation`. */
    bool stirred;     /* Its motion has changed since the last step began. */
    bool was_stirred; /* The same, for the step under way. */
    bool is_posed, is_swinging;
    bool is_disabled, is_dead;
    bool carries_zone; /* Or once did. */
    uint8_t still_steps;
    struct body_change change;
    uint32_t load_count; /* How many of its links are of those that it holds. */
    uint32_t zone;       /* Its place among the zones, counted from 1, or 0 if it is solid. */
    double reach;        /* Its shape's, kept here to spare a cache miss. */
    double since;
    vector goal, destination;
    vector velocity; /* Its own, which a sweep overrides. */
    struct motion motion;

    salvo_shape *shape;
    uint64_t serial;
    name_id team, material;
    uint64_t user_id;
    double health;
    uint32_t multipliers; /* The first of its damage multipliers, or 0. */
    uint32_t key; /* Two that share one by chance only count as siblings. A proxy uses its projectile's. */

    vector center;
    quaternion goal_rotation, destination_rotation;
    double moving_until;
    uint32_t place[SET_COUNT]; /* Among a set's members, counted from 1, or 0. */
    uint32_t pending_at[SET_COUNT];
    name_id ragdoll;
    bool is_unseekable, gives_no_cover;
    uint32_t generation, random_count, first_link, first_timer;
    struct pose next_pose;
    vector next_velocity;
    struct posture posture;
    bool has_own_center, survives_death;
    double full_health;
    double revived_at;
    double unchanged_since; /* What it was before this time is in the history. */
};

/* All that a tick reads of one that is moved without turning. */
#define BODY_WALKING_BYTES offsetof(struct body, motion.arc.acceleration)

enum {
    STEPS_BEFORE_SETTLING = 8
};

struct body_store {
    struct pool pool;
    ARRAY(uint32_t) active; /* The slots that each step looks at. It has room for every body. */
    struct pool multipliers;
    uint64_t added;
    bool has_had_proxies;
};

static inline bool body_is_live(const struct body *body) {
    return body->life == BODY_PRESENT || body->life == BODY_ARRIVING;
}

/* Whether searches for targets find it. */
static inline bool body_is_sought(const struct body *body) {
    return body->is_target && !body->is_dead && !body->is_disabled;
}

static inline struct body *bodies_at(const struct body_store *bodies, uint32_t slot) {
    ASSERT(slot < bodies->pool.count);
    return (struct body *)bodies->pool.items + slot;
}

/* For a pass over a list of slots: gives one body, and asks memory for the start of one that is soon to come.
 */
static inline struct body *bodies_fetch_in_turn(const struct body_store *bodies, const uint32_t *slots,
                                                size_t index, size_t count, size_t size) {
    if (index + 16 < count) memory_prefetch(bodies_at(bodies, slots[index + 16]), size);
    return bodies_at(bodies, slots[index]);
}

static inline void body_prefetch_path(const struct body *body) {
    memory_fetch(body);
    memory_prefetch(&body->motion.arc, sizeof body->motion.arc);
}

/* All that a sweep and a hit read. */
static inline void body_prefetch_for_contact(const struct body *body) {
    memory_fetch(body);
    memory_prefetch(&body->motion, offsetof(struct body, center) - offsetof(struct body, motion));
}

static inline uint32_t bodies_slot(const struct body_store *bodies, const struct body *body) {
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
    if (body->is_centered || vec_is_zero(body->center))
        return arc_position(&body->motion.arc, body->moves ? time - body->since : 0);
    struct pose pose = body_pose(body, time);
    return pose_to_world(&pose, body->center);
}

/* The centre's path from `time`: exact unless the body turns, and then its chord over `duration`. */
struct arc body_center_arc(const struct body *body, double time, double duration);
/* Also gives one that is leaving. */
struct body *bodies_find_readable(const struct world *world, salvo_id id);

/* NULL once it has been removed. One that is disabled, or has survived its death, is still there. */
struct body *bodies_find(const struct world *world, salvo_id id);
/* A blank body, which needs bodies_enter. NULL if memory runs out. */
struct body *bodies_take(struct world *world);
void bodies_free(const salvo_allocator *allocator, struct body_store *bodies);
/* Makes room in the lists of bodies, so that waking one or putting it in a set cannot fail. */
bool bodies_reserve(struct world *world, size_t count);

#endif
