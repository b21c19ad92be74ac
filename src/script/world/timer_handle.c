#include "script/world/timer_handle.h"

#include "script/runtime/failure.h"
#include "script/world/callback.h"
#include "script/world/handle_state.h"
#include "script/world/twin_call.h"
#include "sim/timer.h"

struct firing {
    struct timer_handle *timer;
    salvo_id target;
};

int timer_handle_push_method(lua_State *L, int index) {
    if (lua_getiuservalue(L, index, HANDLE_METHOD) == LUA_TTABLE) {
        lua_rawgeti(L, -1, CALL_METHOD);
        lua_remove(L, -2);
    }
    return lua_type(L, -1);
}

static int push_arguments(lua_State *L, int timer) {
    int call = lua_gettop(L) + 1, count = 0;
    if (lua_getiuservalue(L, timer, HANDLE_METHOD) == LUA_TTABLE) {
        lua_rawgeti(L, call, CALL_ARGUMENT_COUNT);
        /* It may come from a damaged save. */
        count = (int)clamp((double)lua_tointeger(L, -1), 0, MAX_TIMER_ARGUMENTS);
        lua_pop(L, 1);
        luaL_checkstack(L, count + CALL_STACK_SLOTS, "too many arguments");
    }
    for (int i = 0; i < count; i++)
        lua_rawgeti(L, call, CALL_FIRST_ARGUMENT + i);
    lua_remove(L, call);
    return count;
}

static salvo_status call_method(lua_State *L, void *context) {
    const struct firing *firing = context;
    const struct timer_handle *timer = firing->timer;
    const struct handle *handle = &timer->handle;
    if (timer->owner &&
        (timer->part == NO_PART ? twin_run_state_method(L, handle, timer->owner, timer->method)
                                : twin_run_method(L, timer->owner, (unsigned)timer->part, timer->method)))
        return SALVO_OK;
    script_world_push_anchored(L, handle->world, handle->reference);
    lua_getiuservalue(L, 1, HANDLE_RECEIVER);
    timer_handle_push_method(L, 1);
    if (lua_gettable(L, 2) == LUA_TNIL) {
        timer_cancel(handle->world->sim, handle->id);
        return SALVO_OK;
    }
    lua_insert(L, 2);
    lua_getiuservalue(L, 1, HANDLE_OWNER);
    if (firing->target) handle_push(L, handle->world, firing->target);
    callback_invoke(L, handle->world->engine, (firing->target ? 3 : 2) + push_arguments(L, 1));
    return SALVO_OK;
}

static bool describe(salvo_world *world, salvo_id id, struct callback *callback) {
    const struct timer_handle *timer = (const struct timer_handle *)handle_find(world, id);
    if (!timer) return false;
    *callback =
        (struct callback){world, timer->owner, timer->part, .name = timer->method, .budget = BUDGET_CALLBACK};
    return true;
}

static salvo_status blame_method(lua_State *L, void *context) {
    const struct handle *timer = context;
    script_world_push_anchored(L, timer->world, timer->reference);
    lua_getiuservalue(L, 1, HANDLE_RECEIVER);
    timer_handle_push_method(L, 1);
    lua_gettable(L, 2);
    failure_blame_function(&timer->world->engine->failure, L);
    return SALVO_OK;
}

bool timer_handle_blame(salvo_world *world, salvo_id id, struct callback *callback) {
    if (!describe(world, id, callback)) return false;
    call_protected(world->engine, blame_method, handle_find(world, id), 0);
    if (callback->part != NO_PART) handle_switch_off(callback->subject, callback->part);
    return true;
}

void timer_handle_fire(salvo_world *world, salvo_id id, salvo_id target) {
    struct timer_handle *timer = (struct timer_handle *)handle_find(world, id);
    lua_State *L = world->engine->L;
    struct callback callback;
    if (!describe(world, id, &callback) || !lua_checkstack(L, CALL_STACK_SLOTS)) return;
    if (timer->owner && timer->owner->is_released) {
        timer_cancel(world->sim, id);
        return;
    }
    bool is_off = !timer->owner || timer->part == NO_PART
                      ? handle_parts_off(&timer->handle) != 0
                      : (handle_parts_off(timer->owner) & part_bit(timer->part)) != 0;
    if (is_off) return;
    /* The method may cancel the timer, which must outlive the call. */
    script_world_push_anchored(L, world, timer->handle.reference);
    enum outcome outcome = callback_run(&callback, call_method, &(struct firing){timer, target});
    if (outcome == OUTCOME_FAILED && timer->part == NO_PART && !callback.was_cut_short)
        handle_switch_off(&timer->handle, 0);
    lua_pop(L, 1);
}
