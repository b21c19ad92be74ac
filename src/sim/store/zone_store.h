/* Where zones are stored. A zone is a body that nothing can hit, and this is the rest of it. */
#ifndef SALVO_SIM_STORE_ZONE_STORE_H
#define SALVO_SIM_STORE_ZONE_STORE_H

#include "sim/store/body_store.h"

/* A stronger pull would swing a shot about the centre faster than the shortest segment can follow. */
#define STRONGEST_PULL 1e6
/* For one zone, and for the product of those that overlap. */
#define SLOWEST_TIME 1e-3
#define FASTEST_TIME 1e3

struct zone_effects {
    vector acceleration;
    double pull, time_scale;
};

struct zone {
    salvo_id body, carrier;
    struct zone_effects effects;
    double ends_at; /* May be infinite. */
    uint64_t mask;
    uint32_t targets;  /* Marks of those inside. A projectile keeps its own marks of zones. */
    uint32_t revision; /* Tells a crossing that was foreseen earlier in this step that it has moved since. */
    salvo_zone_affects affects;
    uint8_t own_effects; /* For the script layer: those that its definition does not decide. */
    bool has_moved;      /* Who crosses it, and when, must be worked out again. */
    bool has_changed;    /* So must the segments of those inside. */
};

struct zone_store {
    ARRAY(struct zone) all; /* In the order in which they were added. */
    bool has_news;          /* Some zone has moved or changed. */
};

/* A target's next crossing of a zone in this step, or without a target the zone's end. */
struct crossing {
    salvo_id zone, target;
    double time;
    uint32_t revision, chain;
};

/* It moves when a zone is added or released. */
static inline struct zone *zones_at(const struct zone_store *zones, const struct body *body) {
    ASSERT(body->zone > 0 && body->zone <= zones->all.count);
    return &zones->all.items[body->zone - 1];
}

static inline bool zone_pushes(const struct zone *zone) {
    return zone->effects.pull != 0 || !vec_is_zero(zone->effects.acceleration);
}

static inline bool zone_acts(const struct zone *zone) {
    return zone_pushes(zone) || zone->effects.time_scale != 1;
}

/* NULL unless it is a live zone. */
struct body *zones_find(const struct world *world, salvo_id id);
/* Frees the record of a zone whose body is being released. */
void zones_give(struct world *world, struct body *body);

#endif
