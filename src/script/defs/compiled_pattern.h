/* Patterns as C needs them. Each is compiled when it is first wanted after any definition has changed. */
#ifndef SALVO_SCRIPT_DEFS_COMPILED_PATTERN_H
#define SALVO_SCRIPT_DEFS_COMPILED_PATTERN_H

#include "script/runtime/engine.h"

/* NULL on failure, with the reason in the catalog's error: SALVO_ERROR_ARGUMENT if there is no such pattern.
 * It lasts until a script runs. This never raises. */
const struct pattern *compiled_pattern_find(salvo_engine *engine, name_id name);
/* Pushes a pattern that has been found, and the compiler's record of one of its functions, or nil. */
const struct pattern *compiled_pattern_push_function(lua_State *L, const salvo_engine *engine, name_id name,
                                                     uint32_t function);

#endif
