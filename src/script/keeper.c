#include "script/keeper.h"

#include <string.h>

enum {
    LEAST_WARDS_TO_SEARCH = 16
};

static void release_ward(struct ward *ward, bool by_finalizer) {
    ward_release *release = ward->release;
    ward->release = NULL;
    *ward->link = ward->next;
    if (ward->next) ward->next->link = ward->link;
    ward->engine->ward_count--;
    release(ward, by_finalizer);
}

static int finalize(lua_State *L) {
    const struct keeper *keeper = lua_touserdata(L, 1);
    struct ward *ward = keeper ? keeper->ward : NULL;
    if (!ward || !ward->release) return 0;
    release_ward(ward, true);
    luaL_unref(L, LUA_REGISTRYINDEX, ward->reference);
    return 0;
}

const luaL_Reg keeper_metamethods[] = {{"__gc", finalize}, {NULL, NULL}};

/* A weak key lasts until its object is freed, so one that still awaits its finalizer is found too. */
static void release_orphans(lua_State *L, salvo_engine *engine) {
    engine_push_kept(engine, L, KEPT_KEEPERS);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        ((struct ward *)((const struct keeper *)lua_touserdata(L, -2))->ward)->has_keeper = true;
    lua_pop(L, 1);
    for (struct ward *ward = engine->wards, *next; ward; ward = next) {
        next = ward->next;
        if (ward->has_keeper) {
            ward->has_keeper = false;
        } else {
            release_ward(ward, false);
            luaL_unref(L, LUA_REGISTRYINDEX, ward->reference);
        }
    }
    engine->wards_at_last_search = engine->ward_count;
}

void *keeper_new(lua_State *L, const struct class *class, int user_values, size_t ward_size,
                 ward_release *release) {
    salvo_engine *engine = engine_of(L);
    luaL_checkstack(L, 8, NULL);
    /* Searching only when the count has doubled keeps the cost for each keeper constant. */
    if (engine->ward_count < engine->wards_at_last_search) engine->wards_at_last_search = engine->ward_count;
    if (engine->ward_count >= LEAST_WARDS_TO_SEARCH + 2 * engine->wards_at_last_search)
        release_orphans(L, engine);

    struct keeper *keeper = class_new(L, class, sizeof *keeper, user_values + 1);
    struct ward *ward = keeper->ward = memset(lua_newuserdatauv(L, ward_size, 0), 0, ward_size);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, -3, user_values + 1);
    engine_push_kept(engine, L, KEPT_KEEPERS);
    lua_pushvalue(L, -3);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    int reference = luaL_ref(L, LUA_REGISTRYINDEX);

    *ward = (struct ward){release, engine, engine->wards, &engine->wards, reference, false};
    if (ward->next) ward->next->link = &ward->next;
    engine->wards = ward;
    engine->ward_count++;
    return ward;
}

void wards_release_all(salvo_engine *engine) {
    while (engine->wards)
        release_ward(engine->wards, false);
}
