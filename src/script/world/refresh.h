/* Brings what is in flight up to date with definitions that have changed. */
#ifndef SALVO_SCRIPT_WORLD_REFRESH_H
#define SALVO_SCRIPT_WORLD_REFRESH_H

#include "script/runtime/engine.h"

/* Brings worlds up to date with the definitions, unless one of them is busy. */
void worlds_catch_up(salvo_engine *engine);
/* The same after a reload, which also switches parts back on and sends onReload. */
void worlds_finish_reload(salvo_engine *engine);
bool worlds_are_busy(const salvo_engine *engine);

#endif
