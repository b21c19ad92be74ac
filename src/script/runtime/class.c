#include "script/runtime/class.h"

#include "script/runtime/arguments.h"
#include "script/runtime/host_boundary.h"
#include "script/runtime/spelling.h"
#include "script/sandbox/libraries.h"

#include <string.h>

enum {
    INDEX_BITS = 8,
    INDEX_SIZE = 1 << INDEX_BITS
};

/* Lua interns short strings, so a member is found by its name's address, without a table look-up. */
struct member_index {
    const struct binding *binding;
    salvo_engine *engine;
    struct {
        const void *name;
        const struct member *member;
    } entries[INDEX_SIZE];
};

/* Its user values. */
enum {
    INDEX_NAMES = 1,
    INDEX_GUARDED_METHODS /* Only in a host's state. */
};

static size_t position_of(const struct member_index *index, const void *name) {
    size_t position = (size_t)((uint64_t)(uintptr_t)name * 0x9e3779b97f4a7c15U >> (64 - INDEX_BITS));
    while (index->entries[position].name != name && index->entries[position].name)
        position = (position + 1) % INDEX_SIZE;
    return position;
}

static const struct member *find_member(lua_State *L, const struct member_index *index) {
    return index->entries[position_of(index, lua_topointer(L, 2))].member;
}

/* These are left out of the index, so that they cost the other members nothing. */
static const struct member *find_yielding_member(lua_State *L, const struct binding *binding) {
    size_t length = 0;
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tolstring(L, 2, &length) : NULL;
    for (const struct member *member = binding->members; key && member->name; member++)
        if (member->yields && strcmp(member->name, key) == 0 && strlen(key) == length) return member;
    return NULL;
}

static _Noreturn void refuse_key(lua_State *L, const struct binding *binding, const char *advice) {
    const char *key = sandbox_to_string(L, 2, NULL);
    lua_newtable(L);
    for (lua_Integer i = 0; binding->members[i].name; i++) {
        lua_pushstring(L, binding->members[i].name);
        lua_rawseti(L, -2, i + 1);
    }
    const char *hint = spelling_hint(L, key, -1, *advice != '\0');
    script_error(L, "a %s has no field '%s'%s", binding->class->name, key, *hint ? hint : advice);
}

static void push_guarded_method(lua_State *L) {
    lua_getiuservalue(L, lua_upvalueindex(1), INDEX_GUARDED_METHODS);
    lua_pushvalue(L, 2);
    lua_rawget(L, -2);
}

static void get_yielding_member(lua_State *L, const struct member_index *index, void *object) {
    const struct member *member = find_yielding_member(L, index->binding);
    if (!member) refuse_key(L, index->binding, "");
    if (!member->method)
        index->binding->get(L, object, member->field);
    else if (index->engine->sandbox)
        lua_pushcfunction(L, member->method);
    else
        push_guarded_method(L);
}

static int get_member(lua_State *L) {
    const struct member_index *index = lua_touserdata(L, lua_upvalueindex(1));
    const struct member *member = find_member(L, index);
    if (member && member->method && !index->engine->is_closed) {
        lua_pushcfunction(L, member->method);
        return 1;
    }
    if (index->engine->is_closed) script_error(L, "salvo has been closed");
    const struct binding *binding = index->binding;
    void *object = lua_touserdata(L, 1);
    if (member)
        binding->get(L, object, member->field);
    else if (!binding->get_other || !binding->get_other(L, object))
        get_yielding_member(L, index, object);
    return 1;
}

static bool has_data(const struct binding *binding) {
    for (const struct member *member = binding->members; member->name; member++)
        if (strcmp(member->name, "data") == 0) return true;
    return false;
}

static int set_member(lua_State *L) {
    const struct member_index *index = lua_touserdata(L, lua_upvalueindex(1));
    if (index->engine->is_closed) script_error(L, "salvo has been closed");
    const struct member *member = find_member(L, index);
    const struct binding *binding = index->binding;
    void *object = lua_touserdata(L, 1);
    if (!member && !binding->set_other) member = find_yielding_member(L, binding);
    if (member && !member->is_writable)
        script_error(L, "a %s's %s is read-only", binding->class->name, member->name);
    if (member)
        binding->set(L, object, member->field);
    else if (!binding->set_other || !binding->set_other(L, object))
        refuse_key(L, binding, has_data(binding) ? "; keep your own values in its data table" : "");
    return 0;
}

/* In a host's state the host's own code may be the caller, in any floating-point mode. */
static int access_in_default_mode(lua_State *L, salvo_engine *engine, lua_CFunction accessor) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushcclosure(L, accessor, 1);
    lua_insert(L, 1);
    return host_call_in_default_mode(L, engine);
}

static int get_member_for_host(lua_State *L) {
    const struct member_index *index = lua_touserdata(L, lua_upvalueindex(1));
    const struct member *member = find_member(L, index);
    if (member && member->method && !index->engine->is_closed) {
        push_guarded_method(L);
        return 1;
    }
    if (float_mode_is_default()) return get_member(L);
    access_in_default_mode(L, index->engine, get_member);
    /* A method that is written in Lua, such as a weapon's. */
    if (!member && lua_isfunction(L, -1)) host_guard_function(L, index->engine);
    return 1;
}

static int set_member_for_host(lua_State *L) {
    const struct member_index *index = lua_touserdata(L, lua_upvalueindex(1));
    return float_mode_is_default() ? set_member(L) : access_in_default_mode(L, index->engine, set_member);
}

/* The index is on top of the stack. */
static void guard_methods(lua_State *L, const struct binding *binding, salvo_engine *engine) {
    lua_newtable(L);
    for (const struct member *member = binding->members; member->name; member++) {
        if (!member->method) continue;
        lua_pushcfunction(L, member->method);
        host_guard_function(L, engine);
        lua_setfield(L, -2, member->name);
    }
    lua_setiuservalue(L, -2, INDEX_GUARDED_METHODS);
}

static void push_index(lua_State *L, const struct binding *binding) {
    struct member_index *index = lua_newuserdatauv(L, sizeof *index, INDEX_GUARDED_METHODS);
    *index = (struct member_index){.binding = binding, .engine = engine_of(L)};
    lua_newtable(L);
    for (lua_Integer i = 0; binding->members[i].name; i++) {
        lua_pushstring(L, binding->members[i].name);
        size_t position = position_of(index, lua_topointer(L, -1));
        index->entries[position].name = lua_topointer(L, -1);
        index->entries[position].member = binding->members[i].yields ? NULL : &binding->members[i];
        lua_rawseti(L, -2, i + 1);
    }
    lua_setiuservalue(L, -2, INDEX_NAMES);
}

void class_bind(lua_State *L, const struct binding *binding) {
    static const luaL_Reg accessors[] = {{"__index", get_member}, {"__newindex", set_member}, {NULL, NULL}};
    static const luaL_Reg host_accessors[] = {
        {"__index", get_member_for_host}, {"__newindex", set_member_for_host}, {NULL, NULL}};
    luaL_checkstack(L, 6, NULL);
    lua_createtable(L, 0, 16);
    push_index(L, binding);
    salvo_engine *engine = engine_of(L);
    if (!engine->sandbox) guard_methods(L, binding, engine);
    luaL_setfuncs(L, engine->sandbox ? accessors : host_accessors, 1);
    if (binding->class->metamethods) luaL_setfuncs(L, binding->class->metamethods, 0);
    lua_pushstring(L, binding->class->name);
    lua_setfield(L, -2, "__name");
    lua_pushstring(L, binding->class->name);
    lua_setfield(L, -2, "__metatable");
    lua_rawsetp(L, LUA_REGISTRYINDEX, binding->class);
}

void *class_new(lua_State *L, const struct class *class, size_t size, int user_values) {
    const struct class **object = lua_newuserdatauv(L, size, user_values);
    memset((void *)object, 0, size);
    *object = class;
    lua_rawgetp(L, LUA_REGISTRYINDEX, class);
    lua_setmetatable(L, -2);
    return (void *)object;
}

void class_refuse_self(lua_State *L, const char *wanted) {
    lua_Debug frame;
    const char *name = lua_getstack(L, 0, &frame) && lua_getinfo(L, "n", &frame) ? frame.name : NULL;
    if (!name) name = "method";
    script_error(L, "call %s on a %s with a colon, as in object:%s(...)", name, wanted, name);
}
