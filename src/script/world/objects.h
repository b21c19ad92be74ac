/* Scripted objects' share of a step and of a reload. Nothing here raises. */
#ifndef SALVO_SCRIPT_WORLD_OBJECTS_H
#define SALVO_SCRIPT_WORLD_OBJECTS_H

#include "script/world/handle.h"

/* Calls a method of the object's table of state, if it has one. `dt` may be NULL. */
void object_call_state(struct handle *handle, const char *name, const double *dt);

/* For the objects that this body owns, once it has died or been removed, and again before it is revived. */
void objects_tell_owner_down(salvo_world *world, salvo_id owner);
/* These are body_remove and target_revive, and tell them. */
void objects_remove_owner(salvo_world *world, salvo_id body);
salvo_status objects_revive_owner(salvo_world *world, salvo_id target, double health);

void objects_start_step(salvo_world *world, double dt);
void objects_end_step(salvo_world *world, double dt);
void objects_announce_reload(salvo_world *world, bool (*was_reloaded)(const salvo_world *world,
                                                                      const struct compiled_def *compiled));

#endif
