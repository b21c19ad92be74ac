#include "script/state/graph_read.h"

#include "script/defs/shape_value.h"
#include "script/runtime/rotation.h"
#include "script/runtime/vector.h"
#include "script/state/graph.h"
#include "script/state/handle_archive.h"
#include "script/state/handle_load.h"

/* Its three Lua lists. A named value may keep its entries in another table, which is its container. The
 * containers have true at minus the position of each named value. */
struct reader {
    lua_State *L;
    struct references *references;
    salvo_world *world;
    int values, containers, finishing;
    size_t count;
    struct overwritten *overwritten;
};

static void push_text(const struct reader *reader) {
    size_t length = 0;
    const char *text = archive_bytes(reader->references->archive, "a string", NULL, &length);
    lua_pushlstring(reader->L, text, length);
}

/* Pushes the value and its container. */
static void push_named(const struct reader *reader) {
    lua_State *L = reader->L;
    engine_push_core(engine_of(L), L, "findValue");
    push_text(reader);
    push_text(reader);
    lua_pushvalue(L, reader->finishing);
    if (archive_is_ok(reader->references->archive)) lua_call(L, 3, 2);
}

static void push_numbers(const struct reader *reader, bool is_rotation) {
    double n[4] = {0};
    for (int i = 0; i < 3 + is_rotation; i++)
        n[i] = archive_any_number(reader->references->archive, "a coordinate", 0);
    if (is_rotation)
        push_rotation(reader->L, (quaternion){n[0], n[1], n[2], n[3]});
    else
        push_vector(reader->L, vec(n[0], n[1], n[2]));
}

static void push_shape(const struct reader *reader) {
    salvo_shape *shape = reference_shape(reader->references, "a shape", NULL);
    if (archive_require(reader->references->archive, shape != NULL, "a shape is missing"))
        *push_empty_shape(reader->L) = shape_retain(shape);
}

static void push_saved_hit(const struct reader *reader) {
    push_hit(reader->L, reader->world, &(salvo_hit){0}, 0);
    archive_hit(reader->references->archive, lua_touserdata(reader->L, -1));
}

static void read_head(const struct reader *reader, lua_Integer position) {
    lua_State *L = reader->L;
    struct archive *archive = reader->references->archive;
    int value = lua_gettop(L) + 1;
    uint64_t kind = archive_integer(archive, "a kind of value", 0, NODE_REBUILT);
    if (!archive_require(archive, reader->world || (kind != NODE_HIT && kind != NODE_HANDLE),
                         "a definition holds a handle"))
        return;
    switch (kind) {
    case NODE_TABLE: lua_newtable(L); break;
    case NODE_NAMED: push_named(reader); break;
    case NODE_VECTOR:
    case NODE_ROTATION: push_numbers(reader, kind == NODE_ROTATION); break;
    case NODE_SHAPE: push_shape(reader); break;
    case NODE_HIT: push_saved_hit(reader); break;
    case NODE_HANDLE: push_saved_handle(L, reader->references, reader->world); break;
    default: lua_pushnil(L);
    }
    if (kind == NODE_NAMED) {
        lua_pushboolean(L, true);
        lua_rawseti(L, reader->containers, -position);
    }
    if (kind == NODE_TABLE || kind == NODE_HIT || kind == NODE_HANDLE) lua_pushvalue(L, -1);
    lua_settop(L, archive_is_ok(archive) ? value + 1 : value - 1);
    if (!archive_is_ok(archive)) return;
    lua_rawseti(L, reader->containers, position);
    lua_rawseti(L, reader->values, position);
}

/* The two that are only keys push their number, or nil. */
static enum item_type push_item(const struct reader *reader) {
    lua_State *L = reader->L;
    struct archive *archive = reader->references->archive;
    enum item_type type = (enum item_type)archive_integer(archive, "a type", 0, ITEM_SLOT);
    if (type == ITEM_INTEGER || type == ITEM_SLOT) {
        uint64_t bits = archive_integer(archive, "an integer", 0, UINT64_MAX);
        lua_pushinteger(L, (lua_Integer)(bits >> 1 ^ (0 - (bits & 1))));
    } else if (type == ITEM_NUMBER) {
        lua_pushnumber(L, archive_any_number(archive, "a number", 0));
    } else if (type == ITEM_STRING) {
        push_text(reader);
    } else if (type == ITEM_NODE) {
        lua_rawgeti(L, reader->values,
                    (lua_Integer)archive_integer(archive, "a reference", 0, reader->count - 1) + 1);
    } else if (type == ITEM_WORLD && reader->world) {
        script_world_push(L, reader->world);
    } else if (type == ITEM_FALSE || type == ITEM_TRUE) {
        lua_pushboolean(L, type == ITEM_TRUE);
    } else {
        lua_pushnil(L);
    }
    return type;
}

/* The key and the new value are on top of the stack. */
static void note_overwrite(lua_State *L, struct overwritten *overwritten, int table) {
    if (overwritten->list == 0) {
        lua_newtable(L);
        overwritten->list = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    lua_rawgeti(L, LUA_REGISTRYINDEX, overwritten->list);
    lua_pushvalue(L, table);
    lua_rawseti(L, -2, overwritten->length + 1);
    lua_pushvalue(L, -3);
    lua_rawseti(L, -2, overwritten->length + 2);
    lua_pushvalue(L, -3);
    lua_rawget(L, table);
    lua_rawseti(L, -2, overwritten->length + 3);
    lua_pop(L, 1);
    overwritten->length += 3;
}

void overwritten_close(lua_State *L, const struct overwritten *overwritten, bool puts_back) {
    if (overwritten->list == 0) return;
    lua_rawgeti(L, LUA_REGISTRYINDEX, overwritten->list);
    int list = lua_gettop(L);
    for (lua_Integer at = overwritten->length; puts_back && at > 0; at -= 3, lua_settop(L, list)) {
        lua_rawgeti(L, list, at - 2);
        lua_rawgeti(L, list, at - 1);
        lua_pushvalue(L, -1);
        /* Assigning to a key that is there needs no memory. */
        if (lua_rawget(L, list + 1) == LUA_TNIL) continue;
        lua_pop(L, 1);
        lua_rawgeti(L, list, at);
        lua_rawset(L, list + 1);
    }
    lua_pop(L, 1);
    luaL_unref(L, LUA_REGISTRYINDEX, overwritten->list);
}

/* The key and the value are on top of the stack. Only a table that the save made may be given a metatable. */
static bool store_entry(const struct reader *reader, int container, enum item_type key, bool is_own) {
    lua_State *L = reader->L;
    if (lua_isuserdata(L, container))
        return key == ITEM_SLOT && store_saved_slot(L, reader->world, container, lua_tointeger(L, -2));
    if (!lua_istable(L, container)) return false;
    if (key == ITEM_METATABLE)
        return is_own && (lua_isnil(L, -1) || (lua_istable(L, -1) && lua_setmetatable(L, container)));
    if (key == ITEM_SLOT || lua_isnil(L, -2) || (key == ITEM_NUMBER && isnan(lua_tonumber(L, -2))))
        return false;
    if (!is_own && lua_isnil(L, -1)) return true;
    if (!is_own) note_overwrite(L, reader->overwritten, container);
    lua_rawset(L, container);
    return true;
}

static void read_entries(const struct reader *reader, lua_Integer position) {
    lua_State *L = reader->L;
    struct archive *archive = reader->references->archive;
    bool is_own = lua_rawgeti(L, reader->containers, -position) == LUA_TNIL;
    lua_rawgeti(L, reader->containers, position);
    int container = lua_gettop(L);
    size_t count = archive_count(archive, "entries", 0, 0);
    /* A file's table that has gone, or has become a class, takes none. */
    bool is_dropped = lua_isboolean(L, container);
    for (; count > 0 && archive_is_ok(archive); count--, lua_settop(L, container)) {
        enum item_type key = push_item(reader);
        push_item(reader);
        archive_require(archive,
                        !archive_is_ok(archive) || is_dropped || store_entry(reader, container, key, is_own),
                        "a value is where it cannot be");
    }
    lua_settop(L, container - 2);
}

void graph_read(lua_State *L, struct references *references, salvo_world *world,
                struct overwritten *overwritten) {
    struct archive *archive = references->archive;
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    int top = lua_gettop(L);
    struct reader reader = {
        L, references, world, top + 1, top + 2, top + 3, archive_count(archive, "values", 0, 0), overwritten};
    for (int list = 0; list < 3; list++)
        lua_newtable(L);
    archive_require(archive, reader.count > 0, "it has no values");
    for (size_t i = 1; i <= reader.count && archive_is_ok(archive); i++)
        read_head(&reader, (lua_Integer)i);
    for (size_t i = 1; i <= reader.count && archive_is_ok(archive); i++)
        read_entries(&reader, (lua_Integer)i);
    if (!archive_is_ok(archive)) return;

    engine_push_core(engine_of(L), L, "finishValues");
    lua_pushvalue(L, reader.finishing);
    lua_call(L, 1, 0);
    lua_settop(L, reader.values);
    lua_pushinteger(L, (lua_Integer)reader.count);
    lua_setfield(L, reader.values, "count");
    lua_Integer root = (lua_Integer)archive_integer(archive, "the root", 0, reader.count - 1);
    archive_require(archive, lua_rawgeti(L, reader.values, root + 1) == LUA_TTABLE, "its root is no table");
}
