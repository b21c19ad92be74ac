/* Userdata with fields and methods. Its first member is a pointer to its class. */
#ifndef SALVO_SCRIPT_RUNTIME_CLASS_H
#define SALVO_SCRIPT_RUNTIME_CLASS_H

#include <lauxlib.h>
#include <stdbool.h>

struct member {
    const char *name;
    lua_CFunction method; /* NULL for a field. */
    int field;
    bool is_writable;
    bool yields; /* To get_other, so that a new name does not hide one that scripts have already added. */
};

/* A type of userdata. It is apart from its binding so that code below src/script/bind can make and recognise
 * objects without depending on their methods. */
struct class {
    const char *name;
    const luaL_Reg *metamethods;
};

/* What scripts can do with a class. In all four functions, the object is at index 1, the key at 2 and an
 * assigned value at 3. */
struct binding {
    const struct class *class;
    const struct member *members; /* Up to one without a name. */
    void (*get)(lua_State *L, void *object, int field);
    void (*set)(lua_State *L, void *object, int field);
    /* For keys that are not members. False makes it an error. Either may be NULL. */
    bool (*get_other)(lua_State *L, void *object);
    bool (*set_other)(lua_State *L, void *object);
};

/* Makes the class's metatable, which class_new needs. It may raise. */
void class_bind(lua_State *L, const struct binding *binding);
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
