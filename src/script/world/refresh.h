/* Brings what is in flight up to date with definitions that have changed. */
#ifndef SALVO_SCRIPT_WORLD_REFRESH_H
#define SALVO_SCRIPT_WORLD_REFRESH_H

#include "script/defs/compiled_def.h"
#include "script/runtime/engine.h"
#include "script/world/script_world.h"

/* Brings worlds up to date with the definitions, unless one of them is busy. */
void worlds_catch_up(salvo_engine *engine);
/* The same after a reload, which also switches parts back on and sends onReload. */
void worlds_finish_reload(salvo_engine *engine);
bool worlds_are_busy(const salvo_engine *engine);

enum change {
    CHANGE_NONE,
    CHANGE_BY_SCRIPT,
    CHANGE_BY_RELOAD,
    CHANGE_UNTOLD /* Flights have taken it, but onReload has yet to be sent. */
};

/* For a world that has come from a snapshot or a save: applies the changes to definitions that it has missed,
 * and sends no message. Its `missed_reloads` must have room for every compiled def. */
void world_catch_up_alone(salvo_world *world,
                          enum change (*change_of)(const struct compiled_def *compiled, const void *context),
                          const void *context);
bool world_has_missed_reload(const salvo_world *world, uint32_t number);
void world_tell_missed_reloads(salvo_world *world);

#endif
