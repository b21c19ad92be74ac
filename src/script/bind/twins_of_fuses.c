/* TimedFuse and ProximityFuse. */
#include "script/bind/timer.h"
#include "script/bind/twins.h"
#include "sim/projectile.h"

static bool detonate(struct twin_call *call) {
    projectile_explode(call->world->sim, call->id);
    return true;
}

/* ---- TimedFuse ---- */

static bool start_countdown(struct twin_call *call) {
    double age = projectile_age(call->world->sim, call->id);
    twin_need_self(call);
    if (age > 0) {
        lua_pushnumber(call->L, age);
        twin_set(call, "armedAtAge");
    }
    lua_pushvalue(call->L, TWIN_HANDLE);
    twin_set(call, "armed");
    twin_start_timer(call, twin_number(call, "delay", 0), "detonate");
    twin_set(call, "countdown");
    return true;
}

static bool timed_launch(struct twin_call *call) {
    return twin_flag(call, "armOnCollision") || start_countdown(call);
}

static bool timed_collide(struct twin_call *call) {
    return twin_flag(call, "armed") || start_countdown(call);
}

const struct twin timed_fuse_twin = {"TimedFuse",
                                     {[MESSAGE_LAUNCH] = timed_launch, [MESSAGE_COLLISION] = timed_collide},
                                     .timer_method = {"detonate", detonate}};

/* ---- ProximityFuse ---- */

static void start_watch(struct twin_call *call) {
    lua_State *L = call->L;
    lua_pushcfunction(L, timer_watch);
    lua_pushvalue(L, TWIN_HANDLE);
    twin_push(call, "trackingRadius");
    lua_pushvalue(L, TWIN_SELF);
    lua_pushliteral(L, "detonate");
    lua_createtable(L, 0, 3);
    lua_pushboolean(L, !twin_flag(call, "explodeImmediately"));
    lua_setfield(L, -2, "closest");
    twin_push(call, "updateTargetDelay");
    lua_setfield(L, -2, "searchPeriod");
    twin_push(call, "targetLayers");
    lua_setfield(L, -2, "mask");
    lua_call(L, 5, 1);
    twin_set(call, "watch");
}

static bool start_arming(struct twin_call *call) {
    twin_set_flag(call, "started", true);
    double delay = twin_number(call, "armingDelay", 0);
    if (delay == 0)
        start_watch(call);
    else
        twin_start_timer(call, delay, "arm");
    return true;
}

static bool proximity_launch(struct twin_call *call) {
    return twin_flag(call, "armOnCollision") || start_arming(call);
}

static bool proximity_collide(struct twin_call *call) {
    return twin_flag(call, "started") || start_arming(call);
}

const struct twin proximity_fuse_twin = {
    "ProximityFuse",
    {[MESSAGE_LAUNCH] = proximity_launch, [MESSAGE_COLLISION] = proximity_collide},
    .timer_method = {"detonate", detonate}};
