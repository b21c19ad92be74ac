/* What vec3 and rotations share as immutable Lua values. Only their bindings include this. */
#ifndef SALVO_SCRIPT_RUNTIME_VALUE_TYPE_H
#define SALVO_SCRIPT_RUNTIME_VALUE_TYPE_H

#include "geometry/math/vector.h"

#include <lauxlib.h>

/* Its address is the registry key of the metatable, which is also upvalue 1 of each of these functions. */
struct value_type {
    const char *name;
    const char *field_names; /* For messages. */
    int field_count;         /* Doubles, named x, y, z and w in turn. */
    const luaL_Reg *metamethods, *methods;
};

/* The tag makes a type test two API calls, with no use of the stack. */
struct value {
    const struct value_type *type;
    double fields[];
};

static inline size_t value_size(int field_count) {
    return sizeof(struct value) + (size_t)field_count * sizeof(double);
}

static inline const double *value_test(lua_State *L, int index, const struct value_type *type) {
    const struct value *value = lua_touserdata(L, index);
    bool matches = value && lua_rawlen(L, index) == value_size(type->field_count) && value->type == type;
    return matches ? value->fields : NULL;
}

/* Pushes a value that has no metatable yet, and returns its fields for the caller to fill. */
static inline double *value_new(lua_State *L, const struct value_type *type) {
    struct value *value = lua_newuserdatauv(L, value_size(type->field_count), 0);
    value->type = type;
    return value->fields;
}

/* Makes it on first use. */
void value_push_metatable(lua_State *L, const struct value_type *type);

/* The rest of value_index: finds a method in upvalue 2, or raises. */
int value_index_method(lua_State *L, const struct value_type *type);

/* The body of a type's __index. */
static inline int value_index(lua_State *L, const struct value_type *type) {
    lua_Unsigned field;
    if (lua_type(L, 2) == LUA_TSTRING) {
        size_t length;
        const char *key = lua_tolstring(L, 2, &length);
        if (length != 1 || key[0] < 'w' || key[0] > 'z') return value_index_method(L, type);
        field = key[0] == 'w' ? 3 : (lua_Unsigned)(key[0] - 'x');
    } else {
        field = (lua_Unsigned)lua_tointeger(L, 2) - 1;
    }
    const double *fields = value_test(L, 1, type);
    if (!fields || field >= (lua_Unsigned)type->field_count) return value_index_method(L, type);
    lua_pushnumber(L, fields[field]);
    return 1;
}

/* Reads a table of numbers, by position or by name, and returns how many it has: 0 if it is anything else. */
int value_read_table(lua_State *L, int index, double fields[4]);

/* If operand 2 is a table or userdata with its own metamethod for `event`, pushes what that makes of both. */
bool value_defer(lua_State *L, const char *event);

/* These return a string that they may leave on the stack. The first is like "vec3(1, 2, 3)". */
const char *value_text(lua_State *L, const char *name, const double *fields, int count);
const char *value_kind(lua_State *L, int index);

/* Raises "<name> must be <wanted>, got <kind>". */
int value_type_error(lua_State *L, int index, const char *name, const char *wanted);

/* A finite number of degrees, as radians. */
double value_check_angle(lua_State *L, int index, const char *name);

#endif
