#include "script/bind/twins.h"

#include "script/bind/timer.h"

int list_twins(lua_State *L) {
    static const struct twin *const twins[] = {&impact_damage_twin, &piercing_twin,       &ricochet_twin,
                                               &timed_fuse_twin,    &proximity_fuse_twin, &enemy_seeker_twin,
                                               &weapon_twin};
    lua_newtable(L);
    for (size_t i = 0; i < COUNT_OF(twins); i++) {
        lua_pushlightuserdata(L, (void *)twins[i]);
        lua_setfield(L, -2, twins[i]->component);
    }
    return 1;
}

int skip_twins(lua_State *L) {
    engine_of(L)->skips_twins = lua_toboolean(L, 1);
    return 0;
}

void twin_start_timer(struct twin_call *call, double seconds, const char *method) {
    lua_State *L = call->L;
    twin_need_self(call);
    lua_pushcfunction(L, timer_after);
    lua_pushvalue(L, TWIN_HANDLE);
    lua_pushnumber(L, seconds);
    lua_pushvalue(L, TWIN_SELF);
    lua_pushstring(L, method);
    lua_call(L, 4, 1);
}
