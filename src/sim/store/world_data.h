/* The inside of a world, for the simulation's own files. */
#ifndef SALVO_SIM_STORE_WORLD_DATA_H
#define SALVO_SIM_STORE_WORLD_DATA_H

#include "sim/store/catalog.h"
#include "sim/store/frame.h"
#include "sim/store/index_data.h"
#include "sim/store/projectile_store.h"
#include "sim/store/timer_store.h"

typedef ARRAY(salvo_event) event_list;

struct drawing {
    salvo_projectile_arrays arrays;
    id_list ids;
    ARRAY(salvo_prefab) prefabs;
    ARRAY(float) numbers;
    ARRAY(salvo_draw_group) groups;
};

struct ranked_id {
    double key;
    uint64_t serial;
    salvo_id id;
};

/* What the world was made with, and what its host has yet to be told. A snapshot needs none of it. */
struct environment {
    struct catalog *catalog;
    const salvo_allocator *allocator;
    salvo_world_def settings;
    struct hooks hooks;
    /* Carries out the deferred actions. They are rules, which the layers below cannot call by name. */
    void (*perform_actions)(struct world *world);
    void (*catch_up)(struct world *world, struct projectile *p, double birth); /* Likewise. */
    uint64_t work;                                                             /* See world_take_work. */
    bool lost_something; /* Memory ran out where nobody could be told. */
    bool host_erred;     /* Its `sweep` gave nonsense, which `host_fault` describes. */
    struct error host_fault;
};

/* Rough costs in Lua instructions, so that a script's budget pays for the C that it calls. */
enum {
    WORK_PER_QUERY = 60,
    WORK_PER_VISIT = 8, /* Of a body or projectile that a search looks at. */
    WORK_PER_TRIANGLE = 3,
    WORK_PER_BLADE_CUT = 3000,
    WORK_PER_EVENT = 100,
    WORK_PER_TICK = 80
};

/* All that decides the future. */
struct state {
    struct clock clock;
    struct projectile_store projectiles;
    struct body_store bodies;
    struct timer_store timers;
    struct zone_store zones;
    struct key_store keys;
    struct replication replication;
    struct history history;
    uint64_t random_count;
    id_list updating; /* The projectiles that have an onUpdate, in launch order. */
    event_list raised, reported;
};

/* What can be worked out again, and changes no result. */
struct cache {
    struct body_index index;
    struct mover_grid movers;
    struct projectile_index projectile_index;
    ARRAY(struct ranked_id) ranked;
    struct drawing drawing;
    ARRAY(double) kernel_scratch;
    struct frame ghost_frame;
    struct timer_store ghost_timers;
    uint64_t ghost_steps;
    struct frame past_frame;
    uint64_t past_steps;
};

struct world {
    struct state state;
    struct frame frame;
    struct cache cache;
    struct environment env;
};

static inline struct error *error_of(const struct world *world) {
    return &world->env.catalog->error;
}

/* `what` completes "the ... is gone". */
static inline salvo_status report_gone(const struct world *world, const char *what) {
    error_set(error_of(world), SALVO_ERROR_STALE_ID, "the %s is gone", what);
    return SALVO_ERROR_STALE_ID;
}

static inline const char *text_of(const struct world *world, name_id name) {
    return names_text(&world->env.catalog->names, name);
}

static inline const struct prefab *prefab_of(const struct world *world, const struct projectile *p) {
    return world->env.catalog->prefabs.items[p->prefab];
}

/* NULL if it has none. It moves when another is made. */
static inline struct projectile_cold *cold_of(const struct world *world, const struct projectile *p) {
    return projectiles_cold(&world->state.projectiles, p->cold);
}

static inline double damage_scale_of(const struct world *world, const struct projectile *p) {
    return p->cold && cold_of(world, p)->has_damage_scale ? cold_of(world, p)->damage_scale : 1;
}

/* For the mark of a target that is hit now. */
static inline double rehit_time(const struct world *world, const struct projectile *p) {
    double delay = prefab_of(world, p)->rehit_delay;
    return delay > 0 ? world->state.clock.now + delay : 0;
}

static inline void send_message(struct world *world, const struct projectile *p, enum message message,
                                union message_argument argument) {
    ASSERT(world->frame.defer_depth > 0);
    if (prefab_listens(prefab_of(world, p), message) && world->env.hooks.message)
        world->env.hooks.message(world->env.hooks.context, projectile_id(p), message, argument);
}

/* For work that cannot return a status: the step reports the failure instead. */
static inline bool remember_failure(struct world *world, bool succeeded) {
    world->env.lost_something |= !succeeded;
    return succeeded;
}

static inline struct projectile_cold *need_cold(struct world *world, struct projectile *p) {
    struct projectile_cold *cold = projectiles_need_cold(world->env.allocator, &world->state.projectiles, p);
    remember_failure(world, cold != NULL);
    return cold;
}

/* During a prediction only the ghost may change. */
static inline bool may_change(const struct world *world, const struct projectile *p) {
    return !world->frame.observer || p->slot == GHOST_SLOT;
}

/* The axis to turn about when any would do. */
static inline vector world_turn_axis(const struct world *world) {
    if (world->env.settings.plane == SALVO_PLANE_NONE) return world->env.settings.up;
    return world->env.settings.plane == SALVO_PLANE_XY ? vec(0, 0, 1) : vec(0, 1, 0);
}

/* Sorts `ranked` by key and then serial. */
void sort_ranked(struct world *world);

static inline bool is_predicting(const struct world *world) {
    return world->frame.observer != NULL;
}

static inline bool observer_ignores_bodies(const struct world *world) {
    return world->frame.observer && world->frame.observer->ignores_bodies;
}

/* The store that new timers go to, and whose queue the present step reads. */
static inline struct timer_store *present_timers(struct world *world) {
    return is_predicting(world) ? &world->cache.ghost_timers : &world->state.timers;
}

/* NULL for slot 0. */
static inline struct timer *timer_at(const struct world *world, uint32_t slot) {
    if (slot >= FIRST_GHOST_TIMER)
        return (struct timer *)world->cache.ghost_timers.pool.items + (slot - FIRST_GHOST_TIMER);
    return slot ? (struct timer *)world->state.timers.pool.items + slot : NULL;
}

static inline salvo_id timer_id(const struct timer *timer) {
    return id_make(ID_TIMER, timer->slot, timer->generation);
}

/* What keys start from. A contact is known without its time, so all that follows from one keeps its keys if
 * a replay moves it into another step. Anything else is known by its step. */
static inline uint64_t present_cause(const struct world *world) {
    return world->frame.cause ? world->frame.cause : world->state.keys.epoch * RANDOM_INCREMENT;
}

static inline bool chain_is_cut(const struct world *world) {
    return world->frame.chain_length > world->env.settings.max_event_chain;
}

/* The present chain's number, for an event that descends from it. */
uint32_t chain_share(struct world *world);

#endif
