/* Scripted objects' share of a step and of a reload. Nothing here raises. */
#ifndef SALVO_SCRIPT_WORLD_OBJECTS_H
#define SALVO_SCRIPT_WORLD_OBJECTS_H

#include "script/world/handle.h"

/* Calls a method of the object's table of state, if it has one. `dt` may be NULL. */
void object_call_state(struct handle *handle, const char *name, const double *dt);

void objects_start_step(salvo_world *world, double dt);
void objects_end_step(salvo_world *world, double dt);
void objects_announce_reload(salvo_world *world, bool (*was_reloaded)(const salvo_world *world,
                                                                      const struct compiled_def *compiled));

#endif
