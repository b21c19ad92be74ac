#include "script/world/script_keys.h"

#include "script/runtime/call.h"
#include "script/world/handle_state.h"
#include "sim/store/host_events.h"
#include "sim/store/keys.h"

/* So that an event with much data costs no more to emit. */
enum {
    MAX_TELLING_FIELDS = 8,
    MAX_TELLING_BYTES = 64
};

salvo_id script_keys_actor(void *context) {
    const salvo_world *world = context;
    const struct callback *running = world->engine->running;
    if (!running || running->world != world || !running->subject || running->subject->is_scene) return 0;
    return running->subject->id;
}

uint64_t script_keys_of(void *context, salvo_id object) {
    const struct handle *handle = handle_find(context, object);
    return handle && !handle->is_released ? ((const struct object_handle *)handle)->key : 0;
}

/* Numbers and vectors count for nothing: they hold ids, and places that a replay moves by a hair. */
static uint64_t describe_value(lua_State *L, const salvo_world *world, int index) {
    if (lua_isboolean(L, index)) return 1 + (uint64_t)lua_toboolean(L, index);
    if (lua_type(L, index) == LUA_TSTRING)
        return lua_rawlen(L, index) <= MAX_TELLING_BYTES ? names_hash(lua_tostring(L, index)) : 0;
    const struct handle *handle = lua_isuserdata(L, index) ? handle_test(L, index) : NULL;
    return handle && handle->world == world && !handle->is_released ? keys_of(world->sim, handle->id) : 0;
}

/* Tells a scene's "score" for one player from that for another. A sum does not depend on the fields' order.
 */
static uint64_t describe_data(lua_State *L, const salvo_world *world, int data) {
    if (!lua_istable(L, data)) return describe_value(L, world, data);
    uint64_t sum = 0;
    int count = 0;
    for (lua_pushnil(L); lua_next(L, data); lua_pop(L, 1)) {
        if (++count > MAX_TELLING_FIELDS) return 0;
        uint64_t value = describe_value(L, world, data + 2);
        if (value) sum += key_join(describe_value(L, world, data + 1), value);
    }
    return sum;
}

static uint64_t own_key(lua_State *L, int index) {
    if (lua_isinteger(L, index)) return (uint64_t)lua_tointeger(L, index);
    return lua_type(L, index) == LUA_TSTRING ? key_for_event(key_join(0, names_hash(lua_tostring(L, index))))
                                             : 0;
}

uint64_t script_keys_take(lua_State *L, salvo_world *world, const salvo_event *event) {
    int extras = lua_gettop(L);
    luaL_checkstack(L, 8, NULL);
    lua_pushliteral(L, "key");
    lua_rawget(L, extras);
    uint64_t key = own_key(L, -1), detail = 0;
    if (!key && event->type == SALVO_EVENT_CUSTOM) {
        lua_getfield(L, extras, "data");
        detail = describe_data(L, world, lua_gettop(L));
    }
    lua_settop(L, extras);
    return key ? key : events_take_key(world->sim, event, detail);
}
