#include "script/state/record.h"

#include "script/runtime/arguments.h"
#include "script/world/handle_state.h"
#include "script/world/hit_value.h"

#include <string.h>

/* Its address stands for nil in the list of values, which is faster without holes, and marks a key during a
 * restore. */
static const char nothing;

/* The number of a metatable that is not walked. */
#define STATIC_METATABLE UINT32_MAX

enum repair {
    REPAIR_NOTHING,
    REPAIR_VALUES, /* It has the recorded keys and no others. */
    REPAIR_KEYS
};

struct handle *any_handle_test(lua_State *L, int index, const salvo_world *world) {
    struct handle *handle = handle_test(L, index);
    if (!handle) handle = class_test(L, index, &timer_class);
    return handle && handle->world == world ? handle : NULL;
}

const struct recorded *record_find(const struct record *record, const void *address) {
    uint32_t number = pointer_map_find(&record->numbers, address);
    return number && number != STATIC_METATABLE ? &record->objects.items[number - 1] : NULL;
}

static bool is_nothing(lua_State *L, int index) {
    return lua_islightuserdata(L, index) && lua_touserdata(L, index) == &nothing;
}

int record_push_value(const struct recording *recording, const struct recorded *object, uint32_t position) {
    lua_State *L = recording->L;
    int type = lua_rawgeti(L, recording->values, (lua_Integer)object->first + position + 1);
    if (type != LUA_TLIGHTUSERDATA || !is_nothing(L, -1)) return type;
    lua_pop(L, 1);
    lua_pushnil(L);
    return LUA_TNIL;
}

/* ---- Recording ---- */

static bool has_raw_field(lua_State *L, int table, const char *name) {
    lua_pushstring(L, name);
    bool is_there = lua_rawget(L, table) != LUA_TNIL;
    lua_pop(L, 1);
    return is_there;
}

struct walk {
    const struct recording *recording;
    const salvo_allocator *allocator;
};

static void queue(const struct walk *walk, int index, enum recorded_kind kind, bool is_metatable) {
    lua_State *L = walk->recording->L;
    struct record *record = walk->recording->record;
    void *address = (void *)lua_topointer(L, index);
    uint32_t *number = pointer_map_place(walk->allocator, &record->numbers, address);
    if (!number) script_error(L, "out of memory");
    if (*number) return;
    index = lua_absindex(L, index);
    if (is_metatable && (has_raw_field(L, index, "__static") || has_raw_field(L, index, "__metatable"))) {
        *number = STATIC_METATABLE;
        return;
    }
    if (!array_reserve(walk->allocator, &record->objects, record->objects.count + 1))
        script_error(L, "out of memory");
    lua_pushvalue(L, index);
    lua_rawseti(L, walk->recording->objects, (lua_Integer)record->objects.count + 1);
    record->objects.items[record->objects.count++] = (struct recorded){address, .kind = (uint8_t)kind};
    *number = (uint32_t)record->objects.count;
}

static inline void discover(const struct walk *walk, int index, int type) {
    lua_State *L = walk->recording->L;
    const salvo_world *world = walk->recording->world;
    if (type == LUA_TTABLE) queue(walk, index, RECORDED_TABLE, false);
    if (type != LUA_TUSERDATA || !world) return;
    const struct hit_value *hit = class_test(L, index, &hit_class);
    if (hit ? hit->world == world : any_handle_test(L, index, world) != NULL)
        queue(walk, index, hit ? RECORDED_HIT : RECORDED_HANDLE, false);
}

/* Pops it. */
static inline void keep_value(const struct walk *walk, int type) {
    lua_State *L = walk->recording->L;
    if (type == LUA_TNIL) {
        lua_pop(L, 1);
        lua_pushlightuserdata(L, (void *)&nothing);
    }
    lua_rawseti(L, walk->recording->values, (lua_Integer)walk->recording->record->value_count + 1);
    walk->recording->record->value_count++;
}

static void walk_table(const struct walk *walk, int table) {
    lua_State *L = walk->recording->L;
    if (lua_getmetatable(L, table))
        queue(walk, -1, RECORDED_TABLE, true);
    else
        lua_pushnil(L);
    keep_value(walk, lua_type(L, -1));
    for (lua_pushnil(L); lua_next(L, table);) {
        int key_type = lua_type(L, -2), type = lua_type(L, -1);
        discover(walk, -2, key_type);
        discover(walk, -1, type);
        lua_pushvalue(L, -2);
        keep_value(walk, key_type);
        keep_value(walk, type);
    }
}

static void walk_user_values(const struct walk *walk, int userdata) {
    lua_State *L = walk->recording->L;
    for (int slot = HANDLE_WORLD + 1, type; (type = lua_getiuservalue(L, userdata, slot)) != LUA_TNONE;
         slot++) {
        discover(walk, -1, type);
        keep_value(walk, type);
    }
    lua_pop(L, 1);
}

static uint32_t copy_struct(const struct walk *walk, int userdata) {
    lua_State *L = walk->recording->L;
    struct record *record = walk->recording->record;
    size_t size = lua_rawlen(L, userdata), first = record->copies.count;
    size_t end = first + (size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    if (end > UINT32_MAX || !array_reserve(walk->allocator, &record->copies, end))
        script_error(L, "out of memory");
    memcpy(&record->copies.items[first], lua_touserdata(L, userdata), size);
    record->copies.count = end;
    return (uint32_t)first;
}

void record_add(const struct recording *recording, int index) {
    lua_State *L = recording->L;
    struct record *record = recording->record;
    const struct walk walk = {recording, &engine_of(L)->def.allocator};
    luaL_checkstack(L, 8, NULL);
    discover(&walk, index, lua_type(L, index));
    for (int object = lua_gettop(L) + 1; record->walked < record->objects.count;
         record->walked++, lua_pop(L, 1)) {
        size_t first = record->value_count;
        enum recorded_kind kind = record->objects.items[record->walked].kind;
        lua_rawgeti(L, recording->objects, (lua_Integer)record->walked + 1);
        if (kind == RECORDED_TABLE)
            walk_table(&walk, object);
        else
            walk_user_values(&walk, object);
        if (record->value_count > INT32_MAX) script_error(L, "out of memory");
        uint32_t copy = kind == RECORDED_HANDLE ? copy_struct(&walk, object) : 0;
        struct recorded *done = &record->objects.items[record->walked];
        *done = (struct recorded){done->address, (uint32_t)first, (uint32_t)(record->value_count - first),
                                  copy,          done->kind,      REPAIR_NOTHING};
    }
}

/* With false and not nil, so that the lists keep their size. */
static void blank_list(lua_State *L, int list, size_t kept, size_t count) {
    for (size_t i = kept + 1; i <= count; i++) {
        lua_pushboolean(L, false);
        lua_rawseti(L, list, (lua_Integer)i);
    }
}

void record_restart(struct record *record) {
    if (record->objects.count > record->stale_objects) record->stale_objects = record->objects.count;
    if (record->value_count > record->stale_values) record->stale_values = record->value_count;
    record->objects.count = record->copies.count = record->walked = record->value_count = 0;
    pointer_map_clear(&record->numbers);
}

void record_drop_stale(const struct recording *recording) {
    struct record *record = recording->record;
    blank_list(recording->L, recording->objects, record->objects.count, record->stale_objects);
    blank_list(recording->L, recording->values, record->value_count, record->stale_values);
    record->stale_objects = record->stale_values = 0;
}

void record_clear(const struct recording *recording) {
    record_restart(recording->record);
    record_drop_stale(recording);
}

void record_free(const salvo_allocator *allocator, struct record *record) {
    array_free(allocator, &record->objects);
    array_free(allocator, &record->copies);
    pointer_map_free(allocator, &record->numbers);
}

/* ---- Restoring ---- */

/* Lua takes 1 for 1.0, and 0.0 for -0.0. */
static bool are_identical(lua_State *L, int first, int second) {
    if (!lua_rawequal(L, first, second)) return false;
    return lua_type(L, first) != LUA_TNUMBER ||
           (lua_isinteger(L, first) == lua_isinteger(L, second) &&
            !signbit(lua_tonumber(L, first)) == !signbit(lua_tonumber(L, second)));
}

/* Most tables still have their keys in the order in which they were recorded, so one pass compares them. */
static enum repair judge_table(const struct recording *recording, const struct recorded *object, int table) {
    lua_State *L = recording->L;
    enum repair repair = REPAIR_NOTHING;
    uint32_t position = 1;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 3), position += 2) {
        if (position == object->count) return REPAIR_KEYS;
        record_push_value(recording, object, position);
        record_push_value(recording, object, position + 1);
        if (!lua_rawequal(L, -2, -4)) return REPAIR_KEYS;
        if (!are_identical(L, -1, -3)) repair = REPAIR_VALUES;
    }
    return position == object->count ? repair : REPAIR_KEYS;
}

static void add_missing_keys(const struct recording *recording, const struct recorded *object, int table) {
    lua_State *L = recording->L;
    for (uint32_t position = 1; position < object->count; position += 2, lua_pop(L, 1)) {
        record_push_value(recording, object, position);
        if (lua_rawget(L, table) != LUA_TNIL) continue;
        record_push_value(recording, object, position);
        lua_pushlightuserdata(L, (void *)&nothing);
        lua_rawset(L, table);
    }
}

/* Only adding a key to a table can need memory, so that is all done first. */
static int make_room(lua_State *L) {
    struct recording recording = *(const struct recording *)lua_touserdata(L, 1);
    recording.objects = 2;
    recording.values = 3;
    for (size_t i = 0; i < recording.record->walked; i++, lua_settop(L, 3)) {
        struct recorded *object = &recording.record->objects.items[i];
        if (object->kind != RECORDED_TABLE) continue;
        lua_rawgeti(L, recording.objects, (lua_Integer)i + 1);
        object->repair = (uint8_t)judge_table(&recording, object, 4);
        if (object->repair == REPAIR_KEYS) add_missing_keys(&recording, object, 4);
    }
    return 0;
}

static void drop_marked_keys(lua_State *L, int table) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (!is_nothing(L, -1)) continue;
        lua_pushvalue(L, -2);
        lua_pushnil(L);
        lua_rawset(L, table);
    }
}

bool record_prepare_restore(const struct recording *recording) {
    lua_State *L = recording->L;
    if (!lua_checkstack(L, LUA_MINSTACK)) return false;
    lua_pushcfunction(L, make_room);
    lua_pushlightuserdata(L, (void *)recording);
    lua_pushvalue(L, recording->objects);
    lua_pushvalue(L, recording->values);
    if (lua_pcall(L, 3, 0, 0) == LUA_OK) return true;
    lua_pop(L, 1);
    for (size_t i = 0; i < recording->record->walked; i++) {
        if (recording->record->objects.items[i].repair != REPAIR_KEYS) continue;
        lua_rawgeti(L, recording->objects, (lua_Integer)i + 1);
        drop_marked_keys(L, lua_gettop(L));
        lua_pop(L, 1);
    }
    return false;
}

static void restore_table(const struct recording *recording, const struct recorded *object, int table) {
    lua_State *L = recording->L;
    record_push_value(recording, object, 0);
    if (!lua_getmetatable(L, table)) lua_pushnil(L);
    bool has_same_metatable = lua_rawequal(L, -1, -2);
    lua_pop(L, has_same_metatable ? 2 : 1);
    if (!has_same_metatable) lua_setmetatable(L, table);
    if (object->repair == REPAIR_NOTHING) return;

    if (object->repair == REPAIR_KEYS) {
        for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
            lua_pushvalue(L, -2);
            lua_pushlightuserdata(L, (void *)&nothing);
            lua_rawset(L, table);
        }
    }
    for (uint32_t position = 1; position < object->count; position += 2) {
        record_push_value(recording, object, position);
        record_push_value(recording, object, position + 1);
        lua_rawset(L, table);
    }
    if (object->repair == REPAIR_KEYS) drop_marked_keys(L, table);
}

static void restore_handle(const struct recording *recording, const struct recorded *object, int userdata) {
    memcpy(object->address, record_handle(recording->record, object), lua_rawlen(recording->L, userdata));
    for (uint32_t position = 0; position < object->count; position++) {
        record_push_value(recording, object, position);
        lua_setiuservalue(recording->L, userdata, HANDLE_WORLD + 1 + (int)position);
    }
}

void record_restore(const struct recording *recording) {
    lua_State *L = recording->L;
    int place = lua_gettop(L) + 1;
    for (size_t i = 0; i < recording->record->walked; i++, lua_pop(L, 1)) {
        const struct recorded *object = &recording->record->objects.items[i];
        lua_rawgeti(L, recording->objects, (lua_Integer)i + 1);
        if (object->kind == RECORDED_TABLE) restore_table(recording, object, place);
        if (object->kind == RECORDED_HANDLE) restore_handle(recording, object, place);
    }
}
