/* A userdata that owns C memory. Lua skips a finalizer that it has no stack or memory to call, and frees the
 * userdata all the same. So the keeper, which scripts hold, only points at its ward, which the engine holds
 * until it has been released. */
#ifndef SALVO_SCRIPT_KEEPER_H
#define SALVO_SCRIPT_KEEPER_H

#include "script/class.h"

struct ward;
/* Unless it is the finalizer that calls, the keeper and what only it referred to may have been freed. */
typedef void ward_release(struct ward *ward, bool by_finalizer);

/* The first member of what is kept. It stays readable for as long as its keeper does. */
struct ward {
    ward_release *release; /* NULL once it has been called. */
    salvo_engine *engine;
    struct ward *next, **link;
    int reference;
    bool has_keeper;
};

struct keeper {
    const struct class *class;
    void *ward;
};

/* The class of every keeper has these. */
extern const luaL_Reg keeper_metamethods[];

/* Pushes a keeper, and returns its zeroed ward. It may raise. */
void *keeper_new(lua_State *L, const struct class *class, int user_values, size_t ward_size,
                 ward_release *release);

static inline void *ward_test(lua_State *L, int index, const struct class *class) {
    const struct keeper *keeper = class_test(L, index, class);
    return keeper ? keeper->ward : NULL;
}

static inline void *ward_self(lua_State *L, const struct class *class) {
    return ((const struct keeper *)class_self(L, class))->ward;
}

/* For when the state is about to go. */
void wards_release_all(salvo_engine *engine);

#endif
