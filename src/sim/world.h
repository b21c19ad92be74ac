/* One simulation. Functions here and in the other sim headers that return a status check their arguments,
 * change nothing on failure, and leave the message in the catalog's error, using the names that Lua has. */
#ifndef SALVO_SIM_WORLD_H
#define SALVO_SIM_WORLD_H

#include "sim/hash.h"
#include "sim/store/catalog.h"
#include "sim/store/clock.h"
#include "sim/store/deferred.h"
#include "sim/store/hooks.h"
#include "sim/store/host_events.h"
#include "sim/store/id.h"
#include "sim/store/random_streams.h"
#include "sim/store/replication.h"

struct world;

salvo_world_def world_default_def(void);
/* `def` is whole: of this version's size. */
salvo_status world_create(struct catalog *catalog, const salvo_world_def *def, const struct hooks *hooks,
                          struct world **world);
/* Calls no hook. Not while the world is busy. */
void world_destroy(struct world *world);
/* As given, with `up` normalised. */
const salvo_world_def *world_settings(const struct world *world);
/* Inside a step, a prediction or a script call. */
bool world_is_busy(const struct world *world);
/* Inside a hook, the event's instant. */
double world_time(const struct world *world);
/* The present step's end, or the time between steps. */
double world_step_end(const struct world *world);
double world_step_start(const struct world *world);
/* Those that have ended. */
uint64_t world_step_count(const struct world *world);
size_t world_projectile_count(const struct world *world);

/* Has `released` called for the object when it goes, and `damaged` and `died` for a target. */
void world_watch_object(struct world *world, salvo_id object);

/* After a reload, between steps: projectiles whose prefab is marked `changed` take its new values. Any
 * projectile_tune_steering on them is forgotten. */
void world_refresh_prefabs(struct world *world);
/* Lists the projectiles that have an onUpdate afresh, in launch order. False if memory runs out. */
bool world_list_updating(struct world *world);

/* SALVO_ERROR_MEMORY means that the step was taken, but some of what happened in it was lost. */
salvo_status world_step(struct world *world, double dt);
/* What searches, predictions and steps have cost since the last call, in Lua instructions. */
uint64_t world_take_work(struct world *world);

#endif
