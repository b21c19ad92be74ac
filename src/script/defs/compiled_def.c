#include "script/defs/compiled_def.h"

#include "base/random.h"
#include "geometry/shapes/convex.h"
#include "geometry/shapes/mirror.h"
#include "script/defs/combination.h"
#include "script/defs/movement.h"
#include "script/defs/shape_value.h"
#include "script/defs/twin.h"
#include "script/runtime/arguments.h"
#include "script/runtime/call.h"

#include <string.h>

#define MESSAGE_NAME(constant, name, argument) name,
const char *const message_names[] = {MESSAGES(MESSAGE_NAME) NULL};
const char *const projectile_message_names[] = {PROJECTILE_MESSAGES(MESSAGE_NAME) NULL};
const char *const target_message_names[] = {TARGET_MESSAGES(MESSAGE_NAME) NULL};
const char *const response_names[] = {"explode", "destroy", "nothing", "stop", "bounce", "rigidbody", NULL};

void compiled_def_push_entry(lua_State *L, const struct compiled_def *compiled, lua_Integer entry) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, compiled->table);
    lua_rawgeti(L, -1, entry);
    lua_remove(L, -2);
}

void compiled_def_push_values(lua_State *L, const struct compiled_def *compiled, unsigned part) {
    compiled_def_push_entry(L, compiled, compiled_def_entry(part, PART_VALUES));
}

/* ---- Reading what the linker resolved. It has checked the values. ---- */

enum {
    ARGUMENT_INDEX = 1,
    ARGUMENT_SLOT,
    ARGUMENT_RESOLVED,
    ARGUMENT_PARTS,
    ARGUMENT_METATABLES,
    NEW_TABLE
};

static double number_field(lua_State *L, int table, const char *key, double fallback) {
    double number = lua_getfield(L, table, key) == LUA_TNUMBER ? lua_tonumber(L, -1) : fallback;
    lua_pop(L, 1);
    return number;
}

static bool boolean_field(lua_State *L, int table, const char *key) {
    lua_getfield(L, table, key);
    bool value = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return value;
}

static const char *kept_field(lua_State *L, salvo_engine *engine, int table, const char *key) {
    int top = lua_gettop(L);
    const char *text = lua_getfield(L, table, key) == LUA_TNIL ? NULL : luaL_tolstring(L, -1, NULL);
    script_check(L, engine, catalog_keep_text(&engine->catalog, text, &text));
    lua_settop(L, top);
    return text;
}

static salvo_prefab prefab_number(lua_State *L, salvo_engine *engine, const char *name) {
    for (size_t i = 0; i < engine->launchables.count; i++)
        if (engine->launchables.items[i].name == name) return (salvo_prefab)i + 1;
    if (!array_push(&engine->def.allocator, &engine->launchables, (struct launchable){.name = name}))
        script_error(L, "out of memory");
    return (salvo_prefab)engine->launchables.count;
}

/* From the shape on top of the stack, whose axes are right, up and forward. */
static salvo_shape *push_flying_shape(lua_State *L, salvo_engine *engine) {
    const salvo_shape *drawn = read_shape(L, -1, "shape");
    salvo_shape **image = push_empty_shape(L);
    struct shape_maker maker = catalog_shape_maker(&engine->catalog);
    script_check(L, engine, shape_mirror(&maker, drawn, image));
    return *image;
}

/* The prefab only borrows its shapes: they are left on the stack. */
static void read_prefab(lua_State *L, salvo_engine *engine, struct prefab *prefab) {
    lua_getfield(L, ARGUMENT_RESOLVED, "mask");
    prefab->mask = (uint64_t)lua_tointeger(L, -1);
    lua_getfield(L, ARGUMENT_RESOLVED, "values");
    int values = lua_gettop(L);
    prefab->definition = prefab_number(L, engine, prefab->name);
    prefab->start_speed = number_field(L, values, "startSpeed", 0);
    prefab->max_life_time = number_field(L, values, "maxLifeTime", INFINITY);
    prefab->instant_range = number_field(L, values, "instantRange", 0);
    prefab->radius = number_field(L, values, "collisionRadius", 0);
    prefab->bounciness = number_field(L, values, "bounciness", 0);
    prefab->friction = number_field(L, values, "friction", 0);
    prefab->auto_rotate = boolean_field(L, values, "autoRotateToVelocity");
    prefab->destroy_on_explosion = boolean_field(L, values, "destroyOnExplosion");
    prefab->hits_owner = boolean_field(L, values, "hitsOwner");
    prefab->hits_only_aim = boolean_field(L, values, "hitsOnlyAim");
    prefab->spares_team = !boolean_field(L, values, "hitsTeam");
    prefab->rehit_delay = number_field(L, values, "rehitDelay", 0);
    prefab->explosion_effect = kept_field(L, engine, values, "explosionPrefab");
    lua_getfield(L, values, "collisionBehaviour");
    prefab->response = (enum response)read_choice(L, -1, "collisionBehaviour", response_names);
    prefab->shape = lua_getfield(L, values, "shape") == LUA_TNIL ? NULL : push_flying_shape(L, engine);
    prefab->target_shape = NULL;
    if (lua_getfield(L, values, "targetable") != LUA_TTABLE) return;
    prefab->target_health = number_field(L, -1, "health", INFINITY);
    double radius = number_field(L, -1, "radius", 0);
    salvo_shape **sphere = push_empty_shape(L);
    struct shape_maker maker = catalog_shape_maker(&engine->catalog);
    script_check(L, engine, shape_sphere(&maker, radius, sphere));
    prefab->target_shape = *sphere;
}

static void read_callbacks(lua_State *L, struct compiled_def *compiled, unsigned part, int values,
                           bool is_child) {
    for (int message = 0; message < MESSAGE_COUNT; message++) {
        bool listens = lua_getfield(L, values, message_names[message]) == LUA_TFUNCTION &&
                       (!is_child || message == MESSAGE_EXPLODE);
        if (listens) compiled->listeners[message] |= part_bit(part);
        lua_rawseti(L, NEW_TABLE, compiled_def_entry(part, message));
    }
}

/* Projectiles in flight know their steering by its index, so a part that stops steering keeps its place. */
static void read_steering(lua_State *L, salvo_engine *engine, struct compiled_def *compiled, unsigned part,
                          int values, bool steers) {
    uint8_t *index = &compiled->parts[part].steering;
    if (steers && *index == NO_STEERING) {
        *index = compiled->prefab.steering_count++;
        compiled->steering_parts[*index] = (uint8_t)part;
    }
    if (*index == NO_STEERING) return;
    struct steering *steering = &compiled->prefab.steerings[*index];
    *steering =
        (struct steering){.kind = STEERING_STRAIGHT, .part = (uint8_t)part, .activation_delay = INFINITY};
    compiled->prefab.layers &= ~part_bit(*index);
    if (!steers) return;
    if (compiled->listeners[MESSAGE_VELOCITY] & part_bit(part)) {
        steering->kind = STEERING_SCRIPT;
    } else {
        *steering = steering_read(L, engine, values);
        compiled->builtin_movements |= part_bit(part);
    }
    steering->part = (uint8_t)part;
    bool waits = lua_getfield(L, values, "activationDelay") == LUA_TBOOLEAN;
    steering->activation_delay = waits ? INFINITY : lua_tonumber(L, -1);
    steering->layered =
        boolean_field(L, values, "layered") && lua_getfield(L, values, "layered") == LUA_TBOOLEAN;
    if (steering->layered) compiled->prefab.layers |= part_bit(*index);
    steering->listens = (compiled->listeners[MESSAGE_ACTIVATE] & part_bit(part)) != 0;
}

/* The part's metatable is on top of the stack. */
static void read_kernel(lua_State *L, struct compiled_def *compiled, unsigned part) {
    /* Only projectiles have columns. Elsewhere a kernel never runs, and its `self` is a plain one. */
    if (boolean_field(L, -1, "columns") && strcmp(compiled->kind, "projectile") == 0)
        compiled->has_columns |= part_bit(part);
    if (boolean_field(L, -1, "moved")) compiled->rearranged |= compiled->has_columns & part_bit(part);
    if (lua_getfield(L, -1, "kernel") == LUA_TUSERDATA && compiled->parts[part].steering != NO_STEERING)
        compiled->prefab.steerings[compiled->parts[part].steering].kernel = lua_touserdata(L, -1);
    lua_rawseti(L, NEW_TABLE, compiled_def_entry(part, PART_KERNEL));
}

static void read_twin_values(lua_State *L, salvo_engine *engine, struct compiled_def *compiled, unsigned part,
                             int values) {
    const char *const *fields = compiled->parts[part].twin ? compiled->parts[part].twin->fields : NULL;
    size_t count = 0;
    while (fields && fields[count])
        count++;
    struct twin_value *copies = count > 0 ? lua_newuserdatauv(L, count * sizeof *copies, 0) : NULL;
    if (count > 0) lua_rawseti(L, NEW_TABLE, compiled_def_entry(part, PART_TWIN_VALUES));
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        int type = lua_getfield(L, values, fields[i]);
        copies[i] = (struct twin_value){lua_tonumber(L, -1),
                                        type == LUA_TSTRING ? kept_field(L, engine, values, fields[i]) : NULL,
                                        lua_toboolean(L, -1)};
    }
    compiled->parts[part].twin_values = copies;
}

static void read_part(lua_State *L, salvo_engine *engine, struct compiled_def *compiled, unsigned part) {
    int top = lua_gettop(L), description = top + 1, values = top + 2;
    lua_geti(L, ARGUMENT_PARTS, part + 1);
    lua_getfield(L, description, "values");
    compiled->parts[part].name = kept_field(L, engine, description, "name");
    lua_getfield(L, description, "twin");
    compiled->parts[part].twin = lua_touserdata(L, -1);
    read_twin_values(L, engine, compiled, part, values);
    name_id name;
    script_check(L, engine, catalog_name(&engine->catalog, compiled->parts[part].name, &name));
    compiled->parts[part].account = (uint16_t)(1 + name % PART_ACCOUNTS);
    if (!boolean_field(L, description, "configured")) compiled->own_part = part;
    read_callbacks(L, compiled, part, values, boolean_field(L, description, "child"));
    read_steering(L, engine, compiled, part, values, boolean_field(L, description, "steers"));
    lua_pushvalue(L, values);
    lua_rawseti(L, NEW_TABLE, compiled_def_entry(part, PART_VALUES));
    lua_geti(L, ARGUMENT_METATABLES, part + 1);
    read_kernel(L, compiled, part);
    lua_rawseti(L, NEW_TABLE, compiled_def_entry(part, PART_METATABLE));
    lua_settop(L, top);
}

static message_set find_twinned(const struct compiled_def *compiled) {
    message_set twinned = compiled->prefab.listens;
    for (unsigned message = 0; message < MESSAGE_COUNT; message++) {
        for (part_set parts = compiled->listeners[message]; parts; parts &= parts - 1) {
            const struct twin *twin = compiled->parts[first_part(parts)].twin;
            if (!twin || !twin->messages[message]) twinned &= ~message_bit((enum message)message);
        }
    }
    return twinned;
}

/* With no `keys` it only counts them. */
static uint32_t list_column_keys(lua_State *L, const struct compiled_def *compiled, uint64_t *keys) {
    uint32_t count = 0;
    int top = lua_gettop(L);
    for (unsigned part = 0; part < compiled->part_count; part++, lua_settop(L, top)) {
        lua_geti(L, ARGUMENT_METATABLES, part + 1);
        if (lua_getfield(L, top + 1, "columns") != LUA_TTABLE) continue;
        for (lua_Integer i = 1; lua_geti(L, top + 2, i) != LUA_TNIL; i++, lua_settop(L, top + 2)) {
            uint32_t first = (uint32_t)number_field(L, top + 3, "first", 0),
                     width = (uint32_t)number_field(L, top + 3, "width", 0);
            lua_getfield(L, top + 3, "name");
            for (uint32_t axis = 0; keys && axis < width; axis++)
                keys[first + axis] =
                    random_nth(names_hash(lua_tostring(L, -1)), part * 16 + width * 4 + axis) | 1;
            if (first + width > count) count = first + width;
        }
    }
    return count;
}

static void read_column_keys(lua_State *L, struct compiled_def *compiled) {
    if (!compiled->has_columns) return;
    compiled->prefab.column_count = list_column_keys(L, compiled, NULL);
    uint64_t *keys = lua_newuserdatauv(L, compiled->prefab.column_count * sizeof *keys, 0);
    list_column_keys(L, compiled, keys);
    compiled->prefab.column_keys = keys;
    lua_rawseti(L, NEW_TABLE, ENTRY_COLUMN_KEYS);
}

static void free_compiled_def(const salvo_allocator *allocator, struct compiled_def *compiled) {
    shape_release(compiled->prefab.shape);
    shape_release(compiled->prefab.target_shape);
    memory_free(allocator, compiled->prefab.steerings, compiled->part_count, sizeof(struct steering));
    memory_free(allocator, compiled, 1, sizeof *compiled);
}

static struct compiled_def *add_compiled_def(lua_State *L, salvo_engine *engine,
                                             const struct compiled_def *draft) {
    const salvo_allocator *allocator = &engine->def.allocator;
    lua_pushboolean(L, false);
    int table = luaL_ref(L, LUA_REGISTRYINDEX);
    struct compiled_def *compiled = memory_new(allocator, 1, sizeof *compiled);
    if (compiled) {
        compiled->part_count = draft->part_count;
        compiled->table = table;
        compiled->prefab.number = (uint32_t)engine->catalog.prefabs.count;
        compiled->prefab.steerings = memory_new(allocator, draft->part_count, sizeof(struct steering));
        if (compiled->prefab.steerings && array_push(allocator, &engine->catalog.prefabs, &compiled->prefab))
            return compiled;
        free_compiled_def(allocator, compiled);
    }
    luaL_unref(L, LUA_REGISTRYINDEX, table);
    script_error(L, "out of memory");
}

/* Every `self` of a part shares one metatable, so this reaches all that are in flight. */
static void switch_values(lua_State *L, unsigned part_count) {
    for (unsigned part = 0; part < part_count; part++) {
        lua_rawgeti(L, NEW_TABLE, compiled_def_entry(part, PART_METATABLE));
        lua_rawgeti(L, NEW_TABLE, compiled_def_entry(part, PART_VALUES));
        lua_setfield(L, -2, "__index");
        lua_geti(L, ARGUMENT_PARTS, part + 1);
        lua_setfield(L, -2, "part");
        lua_pop(L, 1);
    }
}

static void commit(lua_State *L, struct compiled_def *compiled, struct compiled_def *draft) {
    shape_retain(draft->prefab.shape);
    shape_retain(draft->prefab.target_shape);
    shape_release(compiled->prefab.shape);
    shape_release(compiled->prefab.target_shape);
    memcpy(compiled->prefab.steerings, draft->prefab.steerings, draft->part_count * sizeof(struct steering));
    draft->prefab.steerings = compiled->prefab.steerings;
    draft->table = compiled->table;
    draft->prefab.number = compiled->prefab.number;
    *compiled = *draft;
    lua_pushvalue(L, NEW_TABLE);
    lua_rawseti(L, LUA_REGISTRYINDEX, compiled->table);
    switch_values(L, compiled->part_count);
}

int compiled_def_set(lua_State *L) {
    salvo_engine *engine = engine_of(L);
    struct compiled_def *compiled =
        lua_isnil(L, ARGUMENT_INDEX) ? NULL : compiled_def_at(engine, lua_tointeger(L, 1));
    struct steering steerings[MAX_PARTS] = {0};
    struct compiled_def draft =
        compiled ? *compiled : (struct compiled_def){.part_count = lua_rawlen(L, ARGUMENT_PARTS)};
    for (unsigned part = 0; !compiled && part < draft.part_count; part++)
        draft.parts[part].steering = NO_STEERING;
    memset(draft.listeners, 0, sizeof draft.listeners);
    draft.builtin_movements = 0;
    draft.prefab.steerings = steerings;
    draft.prefab.name = kept_field(L, engine, ARGUMENT_SLOT, "name");
    draft.prefab.name_hash = names_hash(draft.prefab.name);
    draft.kind = kept_field(L, engine, ARGUMENT_SLOT, "kind");

    lua_settop(L, ARGUMENT_METATABLES);
    lua_createtable(L, (int)compiled_def_entry(draft.part_count, 0), 0);
    lua_getfield(L, ARGUMENT_SLOT, "proxy");
    lua_rawseti(L, NEW_TABLE, ENTRY_DEFINITION);
    for (unsigned part = 0; part < draft.part_count; part++)
        read_part(L, engine, &draft, part);
    read_column_keys(L, &draft);
    draft.prefab.listens = 0;
    for (unsigned message = 0; message < MESSAGE_COUNT; message++)
        if (draft.listeners[message]) draft.prefab.listens |= 1U << message;
    draft.twinned = find_twinned(&draft);
    if (strcmp(draft.kind, "projectile") == 0) read_prefab(L, engine, &draft.prefab);

    draft.prefab.changed = compiled != NULL;
    draft.changed_at = engine->reloads;
    draft.relinked_at = compiled ? ++engine->relinks : 0;
    if (compiled) engine->has_changed_compiled_defs = true;
    if (!compiled) compiled = add_compiled_def(L, engine, &draft);
    commit(L, compiled, &draft);
    lua_pushinteger(L, compiled->prefab.number);
    return 1;
}

/* ---- Finding ---- */

struct compiled_def *compiled_def_find(lua_State *L, salvo_engine *engine, const char *kind, int index) {
    index = lua_absindex(L, index);
    engine_push_core(engine, L, "link");
    lua_pushstring(L, kind);
    lua_pushvalue(L, index);
    lua_call(L, 2, 1);
    struct compiled_def *compiled = compiled_def_at(engine, (uint32_t)lua_tointeger(L, -1));
    lua_pop(L, 1);
    return compiled;
}

struct compiled_def *compiled_def_of_projectile(lua_State *L, salvo_engine *engine, int index) {
    int top = lua_gettop(L);
    if (engine_push_kept(engine, L, KEPT_COMPILED_DEFS) == LUA_TTABLE) {
        lua_pushvalue(L, index);
        struct compiled_def *known = lua_rawget(L, -2) == LUA_TNIL ? NULL : lua_touserdata(L, -1);
        lua_settop(L, top);
        if (known) return known;
    }
    struct compiled_def *compiled = compiled_def_find(L, engine, "projectile", index);
    if (engine_push_kept(engine, L, KEPT_COMPILED_DEFS) != LUA_TTABLE) {
        lua_newtable(L);
        lua_pushvalue(L, -1);
        engine_set_kept(engine, L, KEPT_COMPILED_DEFS);
    }
    lua_pushvalue(L, index);
    lua_pushlightuserdata(L, compiled);
    lua_rawset(L, -3);
    lua_settop(L, top);
    return compiled;
}

struct linking {
    salvo_engine *engine;
    salvo_prefab prefab;
};

static salvo_status link_prefab(lua_State *L, void *context) {
    const struct linking *linking = context;
    salvo_engine *engine = linking->engine;
    struct launchable launchable = engine->launchables.items[linking->prefab - 1];
    launchable.compiled = combination_of_launchable(L, engine, launchable)->prefab.number;
    launchable.linked_at = engine->revision;
    engine->launchables.items[linking->prefab - 1] = launchable;
    return SALVO_OK;
}

salvo_status compiled_def_of_prefab(salvo_engine *engine, salvo_prefab prefab, uint32_t *number) {
    if (prefab == 0 || prefab > engine->launchables.count)
        return error_set(&engine->catalog.error, SALVO_ERROR_ARGUMENT,
                         "prefab must come from salvo_prefab_find, got %u", (unsigned)prefab);
    if (engine->launchables.items[prefab - 1].linked_at != engine->revision)
        TRY(call_from_host(engine, BUDGET_LOAD, link_prefab, &(struct linking){engine, prefab}));
    *number = engine->launchables.items[prefab - 1].compiled;
    return SALVO_OK;
}

void compiled_defs_free(salvo_engine *engine) {
    const salvo_allocator *allocator = &engine->def.allocator;
    while (engine->catalog.prefabs.count > 0)
        free_compiled_def(allocator, compiled_def_at(engine, (uint32_t)--engine->catalog.prefabs.count));
    for (size_t i = 0; i < engine->drag_tables.count; i++) {
        const struct drag_table *table = &engine->drag_tables.items[i];
        memory_free(allocator, (void *)table->points, table->count, sizeof *table->points);
    }
    array_free(allocator, &engine->drag_tables);
    array_free(allocator, &engine->launchables);
}
