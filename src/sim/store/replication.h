/* What the simulation knows of online play. Records themselves are written and read in lua/salvo/net. */
#ifndef SALVO_SIM_STORE_REPLICATION_H
#define SALVO_SIM_STORE_REPLICATION_H

#include "salvo.h"

struct world;
struct projectile;
struct body;

struct replication {
    salvo_id replicator; /* The scripted object that keeps track of records, or 0. */
    bool is_cosmetic;
};

/* What a projectile has from a record, or from the projectile that launched it. All zeros for any other. */
struct shot_tag {
    uint64_t shot;   /* The same for all that descend from one record. */
    uint64_t stream; /* Seeds its random draws, which otherwise depend on how many were launched before it. */
};

/* Nothing is launched under this shot. Those of records are odd. */
#define NO_LAUNCH 2

/* For a new projectile: the frame's next tag, or else one that follows from its parent's. */
struct shot_tag replication_take_tag(struct world *world, salvo_id launcher);
/* Destroys a shot's projectiles, fragments included, and lets them launch nothing as they go. */
void replication_withdraw(struct world *world, uint64_t shot);
/* Takes out of the events raised from `first` on both the launch and the end of each projectile that has
 * both.
 */
void replication_drop_whole_flights(struct world *world, size_t first);
bool replication_is_cosmetic(const struct world *world);
void replication_set_cosmetic(struct world *world, bool is_cosmetic);
/* The newest live collider or target with that user id, or 0. */
salvo_id replication_find_body(struct world *world, uint64_t user_id);
/* Whether damage leaves its health alone. No server sends a targetable projectile's, so that does change. */
bool keeps_health(const struct world *world, const struct body *target);

#endif
