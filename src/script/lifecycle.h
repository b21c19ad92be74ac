/* Creating and destroying an engine, in a sandbox of its own or in a host's Lua state. */
#ifndef SALVO_SCRIPT_LIFECYCLE_H
#define SALVO_SCRIPT_LIFECYCLE_H

#include "script/runtime/engine.h"

/* `def` is whole and has been checked. */
salvo_status engine_create(const salvo_engine_def *def, salvo_engine **result);
void engine_destroy(salvo_engine *engine);
/* Pushes the `salvo` module of a host's state, making its engine if need be. It may raise. */
salvo_engine *engine_open(lua_State *L, const salvo_engine_def *def);
salvo_engine_def engine_default_def(void);

#endif
