/* Userdata with fields and methods. Its first member is a pointer to its class. */
#ifndef SALVO_SCRIPT_CLASS_H
#define SALVO_SCRIPT_CLASS_H

#include "script/arguments.h"

struct member {
    const char *name;
    lua_CFunction method; /* NULL for a field. */
    int field;
    bool is_writable;
};

/* In all four, the object is at index 1, the key at 2 and an assigned value at 3. */
struct class {
    const char *name;
    const struct member *members; /* Up to one without a name. */
    void (*get)(lua_State *L, void *object, int field);
    void (*set)(lua_State *L, void *object, int field);
    /* For keys that are not members. False makes it an error. Either may be NULL. */
    bool (*get_other)(lua_State *L, void *object);
    bool (*set_other)(lua_State *L, void *object);
    const luaL_Reg *metamethods;
};

/* Pushes a zeroed object. It may raise. */
void *class_new(lua_State *L, const struct class *class, size_t size, int user_values);

/* What class the value would have if it were an object: good only for comparing. */
static inline const struct class *class_claimed(lua_State *L, int index, void **object) {
    *object = lua_touserdata(L, index);
    bool can_be = *object && lua_rawlen(L, index) >= sizeof(const struct class *);
    return can_be ? *(const struct class **)*object : NULL;
}

static inline void *class_test(lua_State *L, int index, const struct class *class) {
    void *object;
    return class_claimed(L, index, &object) == class ? object : NULL;
}

/* For a method that was not called on what it belongs to. */
_Noreturn void class_refuse_self(lua_State *L, const char *wanted);

static inline void *class_self(lua_State *L, const struct class *class) {
    void *object = class_test(L, 1, class);
    if (!object) class_refuse_self(L, class->name);
    return object;
}

#endif
