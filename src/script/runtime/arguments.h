/* Reading what scripts pass. Any of this may raise, at the script's line, with a message that starts with
 * `name`. Ranges are mostly left to the simulation, which checks them for hosts too. */
#ifndef SALVO_SCRIPT_RUNTIME_ARGUMENTS_H
#define SALVO_SCRIPT_RUNTIME_ARGUMENTS_H

#include "script/runtime/engine.h"

/* The nearest Lua frame outside the engine's core, or with `past_stock` outside all stock Lua. */
const char *script_caller(lua_State *L, bool past_stock, int *line);
/* Takes lua_pushfstring's formats. */
_Noreturn void script_error(lua_State *L, const char *format, ...);
_Noreturn void script_type_error(lua_State *L, int index, const char *name, const char *wanted);

static inline void script_check(lua_State *L, const salvo_engine *engine, salvo_status status) {
    if (status != SALVO_OK) script_error(L, "%s", engine->catalog.error.message);
}

/* Never NaN. */
double read_number(lua_State *L, int index, const char *name);
double read_amount(lua_State *L, int index, const char *name, double low, double high);
lua_Integer read_integer(lua_State *L, int index, const char *name, lua_Integer low, lua_Integer high);
const char *read_text(lua_State *L, int index, const char *name);
/* `choices` ends with NULL. */
int read_choice(lua_State *L, int index, const char *name, const char *const *choices);

/* For nil these give the fallback, or else zero. */
double optional_number(lua_State *L, int index, const char *name, double fallback);
bool optional_boolean(lua_State *L, int index, const char *name);
const char *optional_text(lua_State *L, int index, const char *name);
vector optional_vector(lua_State *L, int index, const char *name, vector fallback);
quaternion optional_rotation(lua_State *L, int index, const char *name);
uint64_t optional_user_id(lua_State *L, int index);
/* From a list of layer names. The default is every layer but "projectiles". */
uint64_t optional_mask(lua_State *L, int index, const char *name);
/* Whether it is given; it must then have the type. */
bool optional_of_type(lua_State *L, int index, const char *name, int type);

/* Pushes the value of each of `names`, which ends with NULL, and returns the index of the first. The table
 * may be absent. A key that is not listed is an error. */
int push_options(lua_State *L, int index, const char *what, const char *const *names);

/* A table whose values ("v") or keys ("k") do not keep anything alive. */
void push_weak_table(lua_State *L, const char *mode);

#endif
