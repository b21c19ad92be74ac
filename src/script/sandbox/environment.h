/* The globals: an allow-list that scripts can read and cannot change. */
#ifndef SALVO_SCRIPT_SANDBOX_ENVIRONMENT_H
#define SALVO_SCRIPT_SANDBOX_ENVIRONMENT_H

#include "script/sandbox/sandbox.h"

/* Replaces the state's globals. */
void open_environment(lua_State *L, const struct sandbox_host *host);

#endif
