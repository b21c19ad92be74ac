#include "script/state/undo.h"

#include "script/runtime/call.h"
#include "script/state/record.h"

struct undo {
    struct gc_resource resource;
    struct record record;
    lua_Integer slot_count;
};

/* Its user values. The last lists each slot that was filled or assigned: its owner, its number and its old
 * value. */
enum {
    UNDO_OBJECTS = 1,
    UNDO_OTHERS,
    UNDO_SLOTS
};

static const struct class undo_class = {"undo", gc_proxy_metamethods};
const struct binding undo_binding = {&undo_class, .members = (const struct member[]){{0}}};

static void release_undo(struct gc_resource *resource, bool by_finalizer) {
    (void)by_finalizer;
    record_free(&resource->engine->def.allocator, &((struct undo *)resource)->record);
}

/* Replaces the undo on top of the stack with its three lists. */
static struct recording open_lists(lua_State *L, struct undo *undo) {
    int proxy = lua_gettop(L);
    for (int list = UNDO_OBJECTS; list <= UNDO_SLOTS; list++)
        lua_getiuservalue(L, proxy, list);
    lua_remove(L, proxy);
    return (struct recording){L, &undo->record, proxy, proxy + 1, NULL};
}

static struct undo *push_undo(lua_State *L, salvo_world *world) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (script_world_push_field(L, world, WORLD_UNDO) != LUA_TNIL)
        return gc_resource_test(L, -1, &undo_class);
    lua_pop(L, 1);
    struct undo *undo = gc_proxy_new(L, &undo_class, UNDO_SLOTS, sizeof *undo, release_undo);
    for (int list = UNDO_OBJECTS; list <= UNDO_SLOTS; list++) {
        lua_newtable(L);
        lua_setiuservalue(L, -2, list);
    }
    script_world_push(L, world);
    handle_keep(L, WORLD_UNDO, -2);
    lua_pop(L, 1);
    return undo;
}

static void note_slot(lua_State *L, salvo_world *world, int slot, bool is_assigned) {
    if (!world->sim || !world_is_predicting(world->sim) || !script_world_is_open(L, world)) return;
    const struct handle *handle = any_handle_test(L, 1, world);
    if (handle && (handle->is_inert || projectile_is_ghost(handle->id))) return;
    int top = lua_gettop(L);
    struct undo *undo = push_undo(L, world);
    struct recording recording = open_lists(L, undo);
    int slots = lua_gettop(L);
    world->has_undo = true;
    if (lua_getiuservalue(L, 1, slot) == LUA_TNIL || is_assigned) {
        lua_Integer first = 3 * undo->slot_count;
        lua_rawseti(L, slots, first + 3);
        lua_pushinteger(L, slot);
        lua_rawseti(L, slots, first + 2);
        lua_pushvalue(L, 1);
        lua_rawseti(L, slots, first + 1);
        undo->slot_count++;
    } else {
        size_t before = undo->record.values.count;
        record_add(&recording, -1);
        engine_spend_on_request(world->engine, 4 * (undo->record.values.count - before));
    }
    lua_settop(L, top);
}

void undoable_push_data(lua_State *L, salvo_world *world) {
    note_slot(L, world, HANDLE_DATA, false);
    handle_push_data(L, 1);
}

void undoable_set_data(lua_State *L, salvo_world *world) {
    note_slot(L, world, HANDLE_DATA, true);
    lua_setiuservalue(L, 1, HANDLE_DATA);
}

void undoable_push_self(lua_State *L, struct handle *handle, unsigned part) {
    /* Making a kernel's `self` may move values out of its columns, so it stays once it is made. */
    handle_push_self(L, handle, 1, part);
    note_slot(L, handle->world, HANDLE_FIRST_SELF + (int)part, false);
}

static void restore_slots(lua_State *L, struct undo *undo, int slots) {
    for (; undo->slot_count > 0; undo->slot_count--) {
        lua_Integer first = 3 * (undo->slot_count - 1);
        for (lua_Integer i = 1; i <= 3; i++) {
            if (lua_rawgeti(L, slots, first + i) == LUA_TNIL) continue;
            lua_pushnil(L);
            lua_rawseti(L, slots, first + i);
        }
        lua_setiuservalue(L, -3, (int)lua_tointeger(L, -2));
        lua_pop(L, 2);
    }
}

bool undo_prediction(void *context) {
    salvo_world *world = context;
    lua_State *L = world->engine->L;
    if (!world->has_undo) return true;
    if (!lua_checkstack(L, CALL_STACK_SLOTS)) return false;
    world->has_undo = false;
    int top = lua_gettop(L);
    script_world_push_field(L, world, WORLD_UNDO);
    struct undo *undo = gc_resource_test(L, -1, &undo_class);
    struct recording recording = open_lists(L, undo);
    restore_slots(L, undo, lua_gettop(L));
    bool has_room = record_prepare_restore(&recording);
    if (has_room) record_restore(&recording);
    record_clear(&recording);
    lua_settop(L, top);
    return has_room;
}
