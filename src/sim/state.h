/* The inside of a world, for the simulation's own files. */
#ifndef SALVO_SIM_STATE_H
#define SALVO_SIM_STATE_H

#include "sim/bodies/bodies.h"
#include "sim/flight/fleet.h"
#include "sim/step/cull.h"
#include "sim/step/timeline.h"
#include "sim/world.h"

typedef ARRAY(salvo_event) event_list;

struct drawing {
    salvo_projectile_arrays arrays;
    id_list ids;
    ARRAY(salvo_prefab) prefabs;
    ARRAY(float) numbers;
};

struct ranked_id {
    double key;
    uint64_t serial;
    salvo_id id;
};

struct ghost_flight;

struct world {
    struct catalog *catalog;
    const salvo_allocator *allocator;
    salvo_world_def settings;
    struct hooks hooks;
    struct timeline timeline, spare_timeline;
    struct fleet fleet;
    struct bodies bodies;
    struct mover_map movers;
    struct pool timers;
    uint64_t timers_started;
    uint64_t random_count;
    id_list updating; /* In launch order. */
    event_list raised, reported;
    struct ghost_flight *ghost; /* Set during a prediction. */
    bool tracking;              /* Inside the `track` hook, where searches are the built-in ones. */
    bool lost_something;        /* Memory ran out where nobody could be told. */
    bool host_erred;            /* Its `sweep` gave nonsense, which `host_fault` describes. */
    struct error host_fault;
    ARRAY(struct ranked_id) ranked;
    struct drawing drawing;
    ARRAY(double) kernel_scratch;
};

static inline struct error *error_of(const struct world *world) {
    return &world->catalog->error;
}

/* `what` completes "the ... is gone". */
static inline salvo_status report_gone(const struct world *world, const char *what) {
    error_set(error_of(world), SALVO_ERROR_STALE_ID, "the %s is gone", what);
    return SALVO_ERROR_STALE_ID;
}

static inline const char *text_of(const struct world *world, name_id name) {
    return names_text(&world->catalog->names, name);
}

static inline const struct prefab *prefab_of(const struct world *world, const struct projectile *p) {
    return world->catalog->prefabs.items[p->prefab];
}

/* NULL if it has none. It moves when another is made. */
static inline struct extra *extra_of(const struct world *world, const struct projectile *p) {
    return fleet_extra(&world->fleet, p->extra);
}

static inline void send_message(struct world *world, const struct projectile *p, enum message message,
                                union message_argument argument) {
    if (prefab_listens(prefab_of(world, p), message) && world->hooks.message)
        world->hooks.message(world->hooks.context, projectile_id(p), message, argument);
}

/* For work that cannot return a status: the step reports the failure instead. */
static inline bool remember_failure(struct world *world, bool succeeded) {
    world->lost_something |= !succeeded;
    return succeeded;
}

static inline struct extra *need_extra(struct world *world, struct projectile *p) {
    struct extra *extra = fleet_need_extra(world->allocator, &world->fleet, p);
    remember_failure(world, extra != NULL);
    return extra;
}

/* During a prediction only the ghost may change. */
static inline bool may_change(const struct world *world, const struct projectile *p) {
    return !world->ghost || p->slot == GHOST_SLOT;
}

/* The axis to turn about when any would do. */
static inline vector world_turn_axis(const struct world *world) {
    if (world->settings.plane == SALVO_PLANE_NONE) return world->settings.up;
    return world->settings.plane == SALVO_PLANE_XY ? vec(0, 0, 1) : vec(0, 1, 0);
}

/* events.c. Both give a blank event at the present time to fill in, or NULL if it is not kept. */
salvo_event *events_add(struct world *world, salvo_event_type type);
salvo_event *events_add_about(struct world *world, salvo_event_type type, const struct projectile *p);
void events_end_step(struct world *world);

/* world.c. Sorts `ranked` by key and then serial. */
void sort_ranked(struct world *world);
/* The time outside any prediction. */
double world_real_time(const struct world *world);
uint64_t projectile_random(const struct world *world, struct projectile *p);

#endif
