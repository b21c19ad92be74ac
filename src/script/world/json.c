#include "script/world/json.h"

#include "base/encoding.h"
#include "script/runtime/arguments.h"
#include "script/runtime/rotation.h"
#include "script/runtime/vector.h"
#include "script/world/events.h"
#include "script/world/handle_state.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 32,
    MAX_JSON_BYTES = 16 << 20
};

struct writer {
    lua_State *L;
    salvo_engine *engine;
    const void *open_tables[MAX_DEPTH];
    int depth;
};

static void put_bytes(const struct writer *writer, const char *bytes, size_t count) {
    salvo_engine *engine = writer->engine;
    if (engine->text.count + count > MAX_JSON_BYTES)
        script_error(writer->L, "an event's JSON would be over %d bytes", MAX_JSON_BYTES);
    if (!array_reserve(&engine->def.allocator, &engine->text, engine->text.count + count))
        script_error(writer->L, "out of memory");
    if (count > 0) memcpy(engine->text.items + engine->text.count, bytes, count);
    engine->text.count += count;
}

static void put(const struct writer *writer, const char *text) {
    put_bytes(writer, text, strlen(text));
}

static void put_integer(const struct writer *writer, lua_Integer integer) {
    char text[32];
    (void)snprintf(text, sizeof text, "%" PRId64, (int64_t)integer);
    put(writer, text);
}

static void put_id(const struct writer *writer, uint64_t id) {
    const char *quote = writer->engine->def.json_string_ids ? "\"" : "";
    put(writer, quote);
    put_integer(writer, (lua_Integer)id);
    put(writer, quote);
}

/* The shortest of two forms that reads back the same, with a point whatever the locale. */
static void put_number(const struct writer *writer, double number) {
    char text[48] = "null";
    if (isfinite(number)) {
        (void)snprintf(text, sizeof text, "%.15g", number == 0 ? 0 : number);
        if (strtod(text, NULL) != number) (void)snprintf(text, sizeof text, "%.17g", number);
    }
    size_t whole = strspn(text, "0123456789e+-nul");
    put_bytes(writer, text, whole);
    if (!text[whole]) return;
    put(writer, ".");
    put(writer, text + whole + strcspn(text + whole, "0123456789"));
}

static void put_numbers(const struct writer *writer, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put(writer, i == 0 ? "[" : ",");
        put_number(writer, numbers[i]);
    }
    put(writer, "]");
}

/* The length of the well-formed UTF-8 character at the start, or 0. */
static size_t character_length(const char *text, size_t length) {
    for (size_t size = 1; size <= 4 && size <= length; size++)
        if (encoding_is_utf8(text, size)) return size;
    return 0;
}

static void put_text(const struct writer *writer, const char *text, size_t length) {
    put(writer, "\"");
    for (size_t i = 0, size; i < length; i += size ? size : 1) {
        unsigned char byte = (unsigned char)text[i];
        char escape[8];
        size = byte < 0x80 ? 1 : character_length(text + i, length - i);
        if (byte == '"' || byte == '\\' || byte == '\n' || byte == '\t') {
            put_bytes(writer, (char[]){'\\', (char)(byte == '\n' ? 'n' : byte == '\t' ? 't' : byte)}, 2);
        } else if (byte < ' ' || size == 0) {
            (void)snprintf(escape, sizeof escape, "\\u%04x", size ? byte : 0xfffdU);
            put(writer, escape);
        } else {
            put_bytes(writer, text + i, size);
        }
    }
    put(writer, "\"");
}

static void put_key(const struct writer *writer, const char *key, size_t length, bool is_first) {
    if (!is_first) put(writer, ",");
    put_text(writer, key, length);
    put(writer, ":");
}

static void put_value(struct writer *writer, int index);

struct key {
    const char *text;
    size_t length;
};

static int compare_keys(const void *first, const void *second) {
    const struct key *a = first, *b = second;
    int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

/* Pushes a copy of the table with text for keys, and returns those keys in order. */
static const struct key *push_by_text(lua_State *L, int table, size_t *count) {
    lua_newtable(L);
    int copy = lua_gettop(L);
    *count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        const struct handle *handle = handle_test(L, -2);
        if (handle)
            lua_pushfstring(L, "%I", (lua_Integer)handle->id);
        else if (lua_isstring(L, -2) || lua_isboolean(L, -2))
            luaL_tolstring(L, -2, NULL);
        else
            continue;
        lua_pushvalue(L, -2);
        lua_rawset(L, copy);
        ++*count;
    }
    struct key *keys = lua_newuserdatauv(L, *count * sizeof *keys, 0);
    lua_insert(L, copy++);
    *count = 0;
    for (lua_pushnil(L); lua_next(L, copy); lua_pop(L, 1), ++*count)
        keys[*count].text = lua_tolstring(L, -2, &keys[*count].length);
    qsort(keys, *count, sizeof *keys, compare_keys);
    return keys;
}

static void put_members(struct writer *writer, int table, const struct event_field *taken,
                        size_t taken_count) {
    lua_State *L = writer->L;
    size_t count;
    const struct key *keys = push_by_text(L, table, &count);
    int copy = lua_gettop(L);
    for (size_t i = 0; i < count; i++) {
        bool is_taken = false;
        for (size_t j = 0; j < taken_count; j++)
            is_taken |= strcmp(taken[j].name, keys[i].text) == 0;
        if (is_taken) continue;
        put_key(writer, keys[i].text, keys[i].length, i == 0 && taken_count == 0);
        lua_pushlstring(L, keys[i].text, keys[i].length);
        lua_rawget(L, copy);
        put_value(writer, copy + 1);
        lua_settop(L, copy);
    }
}

static bool is_list(lua_State *L, int table) {
    lua_Unsigned count = 0, length = lua_rawlen(L, table);
    bool has_only_positions = length > 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1), count++)
        has_only_positions &= lua_isinteger(L, -2) && (lua_Unsigned)lua_tointeger(L, -2) - 1 < length;
    return has_only_positions && count == length;
}

static void put_table(struct writer *writer, int table) {
    lua_State *L = writer->L;
    if (!is_list(L, table)) {
        put(writer, "{");
        put_members(writer, table, NULL, 0);
        put(writer, "}");
        return;
    }
    int top = lua_gettop(L);
    for (lua_Integer i = 1; lua_rawgeti(L, table, i) != LUA_TNIL; i++) {
        put(writer, i == 1 ? "[" : ",");
        put_value(writer, top + 1);
        lua_settop(L, top);
    }
    put(writer, "]");
}

/* A definition is its name, and a read-only table is what it shows. */
static int unwrap(lua_State *L, int index) {
    if (luaL_getmetafield(L, index, "__metatable") != LUA_TTABLE) return index;
    lua_pushliteral(L, "contents");
    if (lua_rawget(L, -2) == LUA_TTABLE) return lua_gettop(L);
    lua_pushliteral(L, "name");
    return lua_rawget(L, -3) == LUA_TSTRING ? lua_gettop(L) : index;
}

static bool can_enter(const struct writer *writer, const void *table) {
    for (int i = 0; i < writer->depth; i++)
        if (writer->open_tables[i] == table) return false;
    return writer->depth < MAX_DEPTH;
}

static void put_value(struct writer *writer, int index) {
    lua_State *L = writer->L;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (lua_istable(L, index)) index = unwrap(L, index);
    const vector *v = test_vector(L, index);
    const quaternion *q = test_rotation(L, index);
    const struct handle *handle = handle_test(L, index);
    if (v) {
        put_numbers(writer, (double[]){v->x, v->y, v->z}, 3);
    } else if (q) {
        put_numbers(writer, (double[]){q->x, q->y, q->z, q->w}, 4);
    } else if (handle) {
        put_id(writer, handle->id);
    } else if (lua_isinteger(L, index)) {
        put_integer(writer, lua_tointeger(L, index));
    } else if (lua_type(L, index) == LUA_TNUMBER) {
        put_number(writer, lua_tonumber(L, index));
    } else if (lua_type(L, index) == LUA_TSTRING) {
        put_text(writer, lua_tostring(L, index), lua_rawlen(L, index));
    } else if (lua_istable(L, index) && can_enter(writer, lua_topointer(L, index))) {
        writer->open_tables[writer->depth++] = lua_topointer(L, index);
        put_table(writer, index);
        writer->depth--;
    } else {
        put(writer, !lua_isboolean(L, index) ? "null" : lua_toboolean(L, index) ? "true" : "false");
    }
}

static void put_field(const struct writer *writer, const struct event_field *field) {
    const vector *v = &field->as.vector;
    switch (field->type) {
    case EVENT_NUMBER: put_number(writer, field->as.number); break;
    case EVENT_BOOLEAN: put(writer, field->as.integer ? "true" : "false"); break;
    case EVENT_TEXT: put_text(writer, field->as.text, strlen(field->as.text)); break;
    case EVENT_VECTOR: put_numbers(writer, (double[]){v->x, v->y, v->z}, 3); break;
    case EVENT_INTEGER: put_integer(writer, (lua_Integer)field->as.integer); break;
    default: put_id(writer, field->as.integer);
    }
}

static bool has_own_key(lua_State *L, int extras) {
    if (!lua_istable(L, extras)) return false;
    lua_pushliteral(L, "key");
    bool has_key = lua_rawget(L, extras) != LUA_TNIL;
    lua_pop(L, 1);
    return has_key;
}

void write_event_json(lua_State *L, salvo_world *world, const salvo_event *event) {
    struct writer writer = {.L = L, .engine = world->engine};
    struct event_field fields[MAX_EVENT_FIELDS];
    size_t count = event_fields(world, event, fields);
    int extras = lua_gettop(L);
    if (world->engine->def.json_keys && !has_own_key(L, extras))
        fields[count++] = (struct event_field){"key", EVENT_USER_ID, .as.integer = event->key};
    world->engine->text.count = 0;
    put(&writer, "{");
    for (size_t i = 0; i < count; i++) {
        put_key(&writer, fields[i].name, strlen(fields[i].name), i == 0);
        put_field(&writer, &fields[i]);
    }
    if (lua_istable(L, extras)) put_members(&writer, extras, fields, count);
    put_bytes(&writer, "}", 2);
}
