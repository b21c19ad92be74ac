#include "script/state/record.h"

#include "base/random.h"
#include "script/runtime/arguments.h"
#include "script/world/handle_state.h"
#include "script/world/hit_value.h"

#include <string.h>

/* Its address marks a key during a restore. */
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

static inline const struct recorded_value *value_of(const struct record *record,
                                                    const struct recorded *object, uint32_t position) {
    return &record->values.items[object->first + position];
}

int record_push_value(const struct recording *recording, const struct recorded *object, uint32_t position) {
    lua_State *L = recording->L;
    const struct recorded_value *value = value_of(recording->record, object, position);
    lua_Number number;
    memcpy(&number, &value->bits, sizeof number);
    if (value->place)
        lua_rawgeti(L, value->is_object ? recording->objects : recording->others, value->place);
    else if (value->is_integer)
        lua_pushinteger(L, (lua_Integer)value->bits);
    else if (value->type == LUA_TNUMBER)
        lua_pushnumber(L, number);
    else if (value->type == LUA_TBOOLEAN)
        lua_pushboolean(L, value->bits != 0);
    else
        lua_pushnil(L);
    return value->type;
}

/* All but its place. */
static inline struct recorded_value identify(lua_State *L, int index) {
    struct recorded_value value = {.type = (uint8_t)lua_type(L, index)};
    if (value.type == LUA_TNUMBER) {
        value.is_integer = lua_isinteger(L, index);
        lua_Number number = value.is_integer ? 0 : lua_tonumber(L, index);
        memcpy(&value.bits, &number, sizeof number);
        if (value.is_integer) value.bits = (uint64_t)lua_tointeger(L, index);
    } else {
        value.bits = value.type == LUA_TBOOLEAN ? (uint64_t)lua_toboolean(L, index)
                                                : (uintptr_t)lua_topointer(L, index);
    }
    return value;
}

/* Unlike Lua, this tells 1 from 1.0, and 0.0 from -0.0. */
static inline bool are_identical(struct recorded_value a, const struct recorded_value *b) {
    return a.bits == b->bits && a.type == b->type && a.is_integer == b->is_integer;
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

/* Gives its number among the objects, or 0 for a metatable that is not walked. */
static uint32_t queue(const struct walk *walk, int index, enum recorded_kind kind, bool is_metatable) {
    lua_State *L = walk->recording->L;
    struct record *record = walk->recording->record;
    void *address = (void *)lua_topointer(L, index);
    uint32_t *number = pointer_map_place(walk->allocator, &record->numbers, address);
    if (!number) script_error(L, "out of memory");
    if (*number) return *number == STATIC_METATABLE ? 0 : *number;
    index = lua_absindex(L, index);
    if (is_metatable && (has_raw_field(L, index, "__static") || has_raw_field(L, index, "__metatable"))) {
        *number = STATIC_METATABLE;
        return 0;
    }
    if (!array_reserve(walk->allocator, &record->objects, record->objects.count + 1))
        script_error(L, "out of memory");
    lua_pushvalue(L, index);
    lua_rawseti(L, walk->recording->objects, (lua_Integer)record->objects.count + 1);
    record->objects.items[record->objects.count++] = (struct recorded){address, .kind = (uint8_t)kind};
    return *number = (uint32_t)record->objects.count;
}

/* Likewise, and 0 for whatever is not walked. */
static inline uint32_t discover(const struct walk *walk, int index, int type, bool is_metatable) {
    lua_State *L = walk->recording->L;
    const salvo_world *world = walk->recording->world;
    if (type == LUA_TTABLE) return queue(walk, index, RECORDED_TABLE, is_metatable);
    if (type != LUA_TUSERDATA || !world) return 0;
    const struct hit_value *hit = class_test(L, index, &hit_class);
    bool is_ours = hit ? hit->world == world : any_handle_test(L, index, world) != NULL;
    return is_ours ? queue(walk, index, hit ? RECORDED_HIT : RECORDED_HANDLE, false) : 0;
}

/* For the value that is about to be added. Gives its place among the others. */
static inline uint32_t hold(const struct recording *recording, int index, struct recorded_value value) {
    struct record *record = recording->record;
    uint32_t *recent = &record->recent[value.bits * RANDOM_INCREMENT >> (64 - RECENT_VALUE_BITS)];
    if (*recent < record->values.count && are_identical(value, &record->values.items[*recent]) &&
        !record->values.items[*recent].is_object)
        return record->values.items[*recent].place;
    lua_pushvalue(recording->L, index);
    lua_rawseti(recording->L, recording->others, (lua_Integer)record->other_count + 1);
    *recent = (uint32_t)record->values.count;
    return (uint32_t)++record->other_count;
}

ALWAYS_INLINE static inline void keep_value(const struct walk *walk, int index, bool is_metatable) {
    lua_State *L = walk->recording->L;
    struct record *record = walk->recording->record;
    if (record->values.count == INT32_MAX ||
        !array_reserve(walk->allocator, &record->values, record->values.count + 1))
        script_error(L, "out of memory");
    struct recorded_value value = identify(L, index);
    if (value.type != LUA_TNIL && value.type != LUA_TBOOLEAN && value.type != LUA_TNUMBER) {
        value.place = discover(walk, index, value.type, is_metatable);
        value.is_object = value.place != 0;
        if (!value.is_object) value.place = hold(walk->recording, index, value);
    }
    record->values.items[record->values.count++] = value;
}

static void walk_table(const struct walk *walk, int table) {
    lua_State *L = walk->recording->L;
    if (!lua_getmetatable(L, table)) lua_pushnil(L);
    keep_value(walk, table + 1, true);
    lua_settop(L, table);
    for (lua_pushnil(L); lua_next(L, table); lua_settop(L, table + 1)) {
        keep_value(walk, table + 1, false);
        keep_value(walk, table + 2, false);
    }
}

static void walk_user_values(const struct walk *walk, int userdata) {
    lua_State *L = walk->recording->L;
    for (int slot = HANDLE_WORLD + 1; lua_getiuservalue(L, userdata, slot) != LUA_TNONE;
         slot++, lua_pop(L, 1))
        keep_value(walk, userdata + 1, false);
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
    discover(&walk, index, lua_type(L, index), false);
    for (int object = lua_gettop(L) + 1; record->walked < record->objects.count;
         record->walked++, lua_pop(L, 1)) {
        size_t first = record->values.count;
        enum recorded_kind kind = record->objects.items[record->walked].kind;
        lua_rawgeti(L, recording->objects, (lua_Integer)record->walked + 1);
        if (kind == RECORDED_TABLE)
            walk_table(&walk, object);
        else
            walk_user_values(&walk, object);
        uint32_t copy = kind == RECORDED_HANDLE ? copy_struct(&walk, object) : 0;
        struct recorded *done = &record->objects.items[record->walked];
        *done = (struct recorded){done->address, (uint32_t)first, (uint32_t)(record->values.count - first),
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
    if (record->other_count > record->stale_others) record->stale_others = record->other_count;
    record->objects.count = record->copies.count = record->values.count = 0;
    record->walked = record->other_count = 0;
    pointer_map_clear(&record->numbers);
}

void record_drop_stale(const struct recording *recording) {
    struct record *record = recording->record;
    blank_list(recording->L, recording->objects, record->objects.count, record->stale_objects);
    blank_list(recording->L, recording->others, record->other_count, record->stale_others);
    record->stale_objects = record->stale_others = 0;
}

void record_clear(const struct recording *recording) {
    record_restart(recording->record);
    record_drop_stale(recording);
}

void record_free(const salvo_allocator *allocator, struct record *record) {
    array_free(allocator, &record->objects);
    array_free(allocator, &record->values);
    array_free(allocator, &record->copies);
    pointer_map_free(allocator, &record->numbers);
}

/* ---- Restoring ---- */

/* Most tables still have their keys in the order in which they were recorded, so one pass compares them. */
static enum repair judge_table(const struct recording *recording, const struct recorded *object, int table) {
    lua_State *L = recording->L;
    enum repair repair = REPAIR_NOTHING;
    uint32_t position = 1;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1), position += 2) {
        if (position == object->count) return REPAIR_KEYS;
        const struct recorded_value *pair = value_of(recording->record, object, position);
        if (!are_identical(identify(L, table + 1), &pair[0])) return REPAIR_KEYS;
        if (!are_identical(identify(L, table + 2), &pair[1])) repair = REPAIR_VALUES;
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
    recording.others = 3;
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
    lua_pushvalue(L, recording->others);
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
    uintptr_t metatable = lua_getmetatable(L, table) ? (uintptr_t)lua_topointer(L, -1) : 0;
    if (metatable) lua_pop(L, 1);
    if (metatable != value_of(recording->record, object, 0)->bits) {
        record_push_value(recording, object, 0);
        lua_setmetatable(L, table);
    }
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
