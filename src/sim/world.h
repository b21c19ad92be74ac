/* One simulation. Functions here and in the other sim headers that return a status check their arguments,
 * change nothing on failure, and leave the message in the catalog's error, using the names that Lua has. */
#ifndef SALVO_SIM_WORLD_H
#define SALVO_SIM_WORLD_H

#include "sim/store/catalog.h"
#include "sim/store/hooks.h"
#include "sim/store/id.h"

/* Events this close together are one instant. */
#define INSTANT 1e-6

struct world;

salvo_world_def world_default_def(void);
/* `def` is whole: of this version's size. */
salvo_status world_create(struct catalog *catalog, const salvo_world_def *def, const struct hooks *hooks,
                          struct world **world);
/* Calls no hook. Not while the world is busy. */
void world_destroy(struct world *world);
/* As given, with `up` normalised. */
const salvo_world_def *world_settings(const struct world *world);

/* SALVO_ERROR_MEMORY means that the step was taken, but some of what happened in it was lost. */
salvo_status world_step(struct world *world, double dt);
/* Inside a step, a prediction or a message. */
bool world_is_busy(const struct world *world);
/* Inside a hook, the event's instant. */
double world_time(const struct world *world);
/* The present step's end, or the time between steps. */
double world_step_end(const struct world *world);
double world_step_start(const struct world *world);
size_t world_projectile_count(const struct world *world);
uint64_t world_hash(const struct world *world);

/* Explosions, destructions and the messages of damage wait until the outermost message ends. Hooks are
 * already inside one; wrap any other call to scripts in these. */
void defer_begin(struct world *world);
void defer_end(struct world *world);

/* Has `released` called for the object when it goes, and `damaged` and `died` for a target. */
void world_watch_object(struct world *world, salvo_id object);
/* The next bits from a projectile's or body's stream, or from the world's own for 0. */
uint64_t world_random(struct world *world, salvo_id object);

/* Stamps the event with the time. Its texts must last until the step after next: see catalog_keep_text.
 * False if it was not kept, as during a prediction or when its type is not wanted. */
bool world_emit(struct world *world, const salvo_event *event);
salvo_events world_events(const struct world *world);
/* A bit for each salvo_event_type to keep. */
void world_want_events(struct world *world, uint64_t types);

/* After a reload, between steps: projectiles whose prefab is marked `changed` take its new values. Any
 * projectile_tune_steering on them is forgotten. */
void world_refresh_prefabs(struct world *world);

#endif
