#include "script/bind/snapshot.h"

#include "script/defs/shape_value.h"
#include "script/runtime/arguments.h"
#include "script/state/load.h"
#include "script/state/restore.h"
#include "script/state/save.h"
#include "script/state/state_diff.h"
#include "script/state/state_hash.h"

static salvo_snapshot *read_snapshot(lua_State *L, int index, const char *name) {
    salvo_snapshot *snapshot = gc_resource_test(L, index, &snapshot_class);
    if (!snapshot) script_type_error(L, index, name, "a snapshot");
    return snapshot;
}

/* The collector cannot see a snapshot's C memory, and would let thousands of dropped ones pile up. */
static void tell_collector(lua_State *L, size_t bytes) {
    if (bytes >= 1024) lua_gc(L, LUA_GCSTEP, (int)(bytes / 1024 < INT32_MAX ? bytes / 1024 : INT32_MAX));
}

int world_snapshot_method(lua_State *L) {
    salvo_world *world = open_world_self(L);
    lua_settop(L, 2);
    salvo_snapshot *snapshot =
        lua_isnil(L, 2) ? snapshot_new(L, world) : read_snapshot(L, 2, "the snapshot to reuse");
    size_t bytes = snapshot->bytes;
    script_check(L, world->engine, snapshot_take_protected(L, world, -1));
    if (bytes == 0) tell_collector(L, snapshot->bytes + sizeof(struct error));
    return 1;
}

static salvo_status restore_first_argument(lua_State *L, void *world) {
    return snapshot_restore(L, world, gc_resource_test(L, 1, &snapshot_class), 1);
}

int world_restore_method(lua_State *L) {
    salvo_world *world = open_world_self(L);
    read_snapshot(L, 2, "what is restored");
    script_check(L, world->engine, call_with_value(world->engine, L, 2, restore_first_argument, world));
    return 0;
}

/* The list of pointers stays on the stack. */
static struct known_shapes optional_shapes(lua_State *L, int index) {
    size_t count = optional_of_type(L, index, "shapes", LUA_TTABLE) ? lua_rawlen(L, index) : 0;
    const salvo_shape **shapes = (const salvo_shape **)lua_newuserdatauv(L, count * sizeof *shapes, 0);
    if (count == 0 && !lua_isnil(L, index) && (lua_pushnil(L), lua_next(L, index)))
        script_error(L, "shapes must be a list");
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        shapes[i] = read_shape(L, -1, "each of shapes");
    }
    return (struct known_shapes){shapes, count};
}

int world_save_method(lua_State *L) {
    static const char *const names[] = {"shapes", NULL};
    salvo_world *world = open_world_self(L);
    salvo_engine *engine = world->engine;
    lua_settop(L, 2);
    script_check(L, engine, world_save(L, world, optional_shapes(L, push_options(L, 2, "save", names))));
    lua_pushlstring(L, (const char *)engine->saved.items, engine->saved.count);
    array_free(&engine->def.allocator, &engine->saved);
    return 1;
}

int load_world(lua_State *L) {
    static const char *const names[] = {"tracker", "onError", "shapes", NULL};
    salvo_engine *engine = engine_of(L);
    struct load_def def = {0};
    if (lua_type(L, 1) != LUA_TSTRING) script_type_error(L, 1, "the save", "a string from world:save()");
    def.bytes = lua_tolstring(L, 1, &def.size);
    lua_settop(L, 2);
    int first = push_options(L, 2, "loadWorld", names);
    def.known = optional_shapes(L, first + 2);
    lua_createtable(L, 2, 0);
    for (int i = 0; i < 2; i++) {
        optional_of_type(L, first + i, names[i], LUA_TFUNCTION);
        lua_pushvalue(L, first + i);
        lua_rawseti(L, -2, i + 1);
    }
    salvo_world *world = NULL;
    script_check(L, engine, world_load(L, engine, &def, lua_gettop(L), &world));
    tell_collector(L, 64 * 1024 + def.size);
    return 1;
}

static int hash(lua_State *L) {
    uint64_t value = 0;
    script_check(L, engine_of(L), snapshot_hash(L, gc_resource_self(L, &snapshot_class), 1, &value));
    lua_pushinteger(L, (lua_Integer)value);
    return 1;
}

static int diff(lua_State *L) {
    struct snapshot_at first = {L, gc_resource_self(L, &snapshot_class), 1};
    struct snapshot_at second = {L, read_snapshot(L, 2, "what it is compared with"), 2};
    struct text text;
    script_check(L, engine_of(L), snapshot_diff(first, second, &text));
    lua_pushstring(L, text.length > 0 ? text.characters : NULL);
    return 1;
}

enum {
    FIELD_TIME,
    FIELD_WORLD
};

static void get_field(lua_State *L, void *object, int field) {
    const salvo_snapshot *snapshot = ((const struct gc_proxy *)object)->resource;
    if (field == FIELD_WORLD) {
        lua_getiuservalue(L, 1, SNAPSHOT_WORLD);
        return;
    }
    script_check(L, engine_of(L), snapshot_check_whole(snapshot));
    lua_pushnumber(L, world_time(snapshot->sim));
}

static const struct member members[] = {{"time", .field = FIELD_TIME},
                                        {"world", .field = FIELD_WORLD},
                                        {"hash", .method = hash},
                                        {"diff", .method = diff},
                                        {0}};

const struct binding snapshot_binding = {&snapshot_class, members, .get = get_field};
