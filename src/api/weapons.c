/* Weapons and inventories. They are written in Lua, so most of these call the method that a script would. */
#include "api/api.h"
#include "script/runtime/call.h"
#include "script/runtime/vector.h"
#include "script/world/handle_state.h"

#include <inttypes.h>
#include <string.h>

#define FULL (-1)

void salvo_weapon_def_init(salvo_weapon_def *def, size_t size) {
    salvo_weapon_def defaults = {.ammo_in_clip = FULL, .ammo = FULL};
    api_write_def(def, size, &defaults, sizeof defaults);
}

/* An error in a weapon's own scripts is an event. So one that comes back here is about an argument. */
static salvo_status run(salvo_world *world, protected_body *body, void *context) {
    salvo_status status = call_from_host(world->engine, BUDGET_CALLBACK, body, context);
    return status == SALVO_ERROR_SCRIPT ? SALVO_ERROR_ARGUMENT : status;
}

/* Leaves a method and then its object, which is at `index`, on the stack. */
static void push_method(lua_State *L, int index, const char *method) {
    lua_getfield(L, index, method);
    lua_pushvalue(L, index);
}

/* ---- Adding ---- */

struct addition {
    salvo_world *world;
    const char *const *names;
    size_t name_count;
    bool is_inventory;
    salvo_weapon_def def;
    salvo_id id;
};

static void set_count(lua_State *L, const char *option, double count) {
    if (count == FULL) return;
    lua_pushnumber(L, count);
    lua_setfield(L, -2, option);
}

static salvo_status push_options_of(lua_State *L, salvo_world *world, const salvo_weapon_def *def) {
    lua_newtable(L);
    if (def->owner && !handle_push_if_alive(L, world, def->owner))
        return error_set(&world->engine->catalog.error, SALVO_ERROR_STALE_ID,
                         "the owner, %" PRIu64 ", is not the id of a live object in this world", def->owner);
    if (def->owner) lua_setfield(L, -2, "owner");
    lua_pushstring(L, def->team);
    lua_setfield(L, -2, "team");
    lua_pushinteger(L, (lua_Integer)def->user_id);
    lua_setfield(L, -2, "userId");
    set_count(L, "currentAmmoInClip", def->ammo_in_clip);
    set_count(L, "currentAmmo", def->ammo);
    return SALVO_OK;
}

static void push_names(lua_State *L, const struct addition *addition) {
    if (addition->is_inventory) lua_newtable(L);
    for (size_t i = 0; i < addition->name_count; i++) {
        lua_pushstring(L, addition->names[i]);
        if (addition->is_inventory) lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static salvo_status call_adder(lua_State *L, void *context) {
    struct addition *addition = context;
    script_world_push(L, addition->world);
    push_method(L, 1, addition->is_inventory ? "addInventory" : "addWeapon");
    push_names(L, addition);
    TRY(push_options_of(L, addition->world, &addition->def));
    lua_call(L, 3, 1);
    addition->id = handle_id(handle_test(L, -1));
    return SALVO_OK;
}

static salvo_status add(struct addition addition, const salvo_weapon_def *def, salvo_id *id) {
    if (id) *id = 0;
    TRY(api_check_change(addition.world));
    salvo_engine *engine = addition.world->engine;
    if (addition.name_count > 0) TRY(api_check_pointer(engine, (const void *)addition.names, "names"));
    for (size_t i = 0; i < addition.name_count; i++)
        TRY(api_check_pointer(engine, addition.names[i], "a weapon's name"));
    addition.def = salvo_weapon_def_default();
    TRY(api_read_def(&engine->catalog.error, def, &addition.def, sizeof addition.def));
    TRY(run(addition.world, call_adder, &addition));
    if (id) *id = addition.id;
    return SALVO_OK;
}

salvo_status salvo_weapon_add(salvo_world *world, const char *name, const salvo_weapon_def *def,
                              salvo_id *weapon) {
    WORLD_ENTRY(world, salvo_weapon_add(world, name, def, weapon));
    return add((struct addition){world, &name, 1, .is_inventory = false}, def, weapon);
}

salvo_status salvo_inventory_add(salvo_world *world, const char *const *names, size_t name_count,
                                 const salvo_weapon_def *def, salvo_id *inventory) {
    WORLD_ENTRY(world, salvo_inventory_add(world, names, name_count, def, inventory));
    return add((struct addition){world, names, name_count, .is_inventory = true}, def, inventory);
}

/* ---- Driving ---- */

struct order {
    salvo_world *world;
    salvo_id object;
    const char *method;
    const uint32_t *number;    /* Its argument, if it takes a mode or a slot. */
    const salvo_vec3 *vectors; /* Its two arguments, if it takes those. */
    bool needs_inventory;
    bool done;
};

static bool is_of_kind(const struct handle *handle, const char *kind) {
    return strcmp(handle_kind_name(handle), kind) == 0;
}

static salvo_status push_subject(lua_State *L, const struct order *order) {
    const struct handle *handle =
        handle_push_if_alive(L, order->world, order->object) ? handle_test(L, -1) : NULL;
    if (handle &&
        (is_of_kind(handle, "inventory") || (!order->needs_inventory && is_of_kind(handle, "weapon"))))
        return SALVO_OK;
    return error_set(&order->world->engine->catalog.error, SALVO_ERROR_STALE_ID,
                     "%" PRIu64 " is not the id of a live %s in this world", order->object,
                     order->needs_inventory ? "inventory" : "weapon or inventory");
}

static salvo_status call_method(lua_State *L, void *context) {
    struct order *order = context;
    TRY(push_subject(L, order));
    push_method(L, 1, order->method);
    if (order->number) lua_pushinteger(L, *order->number);
    for (int i = 0; order->vectors && i < 2; i++)
        push_vector(L, order->vectors[i]);
    lua_call(L, lua_gettop(L) - 2, 1);
    order->done = lua_toboolean(L, -1);
    return SALVO_OK;
}

static salvo_status give(struct order order, bool *done) {
    if (done) *done = false;
    TRY(api_check_change(order.world));
    TRY(run(order.world, call_method, &order));
    if (done) *done = order.done;
    return SALVO_OK;
}

/* Pushes the table that is behind the proxy of the weapon or inventory at `index`: see proxy.lua. */
static void push_state(lua_State *L, int index) {
    lua_getiuservalue(L, index, HANDLE_STATE);
    lua_rawgeti(L, -1, 1);
    lua_replace(L, -2);
}

/* As methods.setEye in inventory.lua, between steps. */
static salvo_status set_eyes(lua_State *L, void *context) {
    const struct order *order = context;
    vector position = order->vectors[0], gaze = vector_normalized(order->vectors[1]);
    handle_push(L, order->world, order->object);
    push_state(L, 1);
    push_vector(L, position);
    lua_setfield(L, 2, "eye");
    push_vector(L, gaze);
    lua_setfield(L, 2, "direction");
    lua_getfield(L, 2, "weapons");
    for (lua_Integer i = 1; lua_geti(L, 3, i) != LUA_TNIL; i++, lua_settop(L, 3)) {
        lua_getfield(L, 4, "handle");
        struct object_handle *weapon = class_test(L, 5, &object_class);
        if (!weapon) continue;
        weapon->eye = position;
        weapon->gaze = gaze;
        if (lua_getfield(L, 4, "eyeMount") == LUA_TNIL) continue;
        lua_pushnil(L);
        lua_setfield(L, 4, "eyeMount");
    }
    return SALVO_OK;
}

salvo_status salvo_weapon_set_eye(salvo_world *world, salvo_id weapon, salvo_vec3 position,
                                  salvo_vec3 direction) {
    WORLD_ENTRY(world, salvo_weapon_set_eye(world, weapon, position, direction));
    TRY(api_check_change(world));
    /* Hosts call this for every weapon on every frame. Lua is left the errors and the unusual times. */
    struct handle *handle = id_kind(weapon) == ID_SCRIPTED ? handle_find(world, weapon) : NULL;
    double length = vec_length(direction);
    bool is_usual = handle && !handle->is_released && !world_is_predicting(world->sim) &&
                    vec_length(position) < MAX_MAGNITUDE && length > 1e-150 && length < MAX_MAGNITUDE;
    if (is_usual && is_of_kind(handle, "weapon")) {
        ((struct object_handle *)handle)->eye = position;
        ((struct object_handle *)handle)->gaze = vec_unit_or(direction, direction);
        return SALVO_OK;
    }
    struct order order = {world, weapon, "setEye", .vectors = (salvo_vec3[]){position, direction}};
    if (is_usual && is_of_kind(handle, "inventory") &&
        world_step_end(world->sim) <= world_step_start(world->sim))
        return run(world, set_eyes, &order);
    return give(order, NULL);
}

salvo_status salvo_weapon_set_blade(salvo_world *world, salvo_id weapon, salvo_vec3 hilt, salvo_vec3 tip) {
    WORLD_ENTRY(world, salvo_weapon_set_blade(world, weapon, hilt, tip));
    return give((struct order){world, weapon, "setBlade", .vectors = (salvo_vec3[]){hilt, tip}}, NULL);
}

struct rewinding {
    struct order order;
    double seconds;
};

static salvo_status assign_rewind(lua_State *L, void *context) {
    const struct rewinding *rewinding = context;
    TRY(push_subject(L, &rewinding->order));
    lua_pushnumber(L, rewinding->seconds);
    lua_setfield(L, 1, "rewind");
    return SALVO_OK;
}

salvo_status salvo_weapon_set_rewind(salvo_world *world, salvo_id weapon, double seconds) {
    WORLD_ENTRY(world, salvo_weapon_set_rewind(world, weapon, seconds));
    TRY(api_check_change(world));
    return run(world, assign_rewind, &(struct rewinding){{.world = world, .object = weapon}, seconds});
}

salvo_status salvo_weapon_trigger(salvo_world *world, salvo_id weapon, uint32_t mode, bool down, bool *done) {
    WORLD_ENTRY(world, salvo_weapon_trigger(world, weapon, mode, down, done));
    return give((struct order){world, weapon, down ? "startFiring" : "stopFiring", .number = &mode}, done);
}

salvo_status salvo_weapon_reload(salvo_world *world, salvo_id weapon, uint32_t mode, bool *done) {
    WORLD_ENTRY(world, salvo_weapon_reload(world, weapon, mode, done));
    return give((struct order){world, weapon, "reload", .number = &mode}, done);
}

salvo_status salvo_weapon_equip(salvo_world *world, salvo_id weapon, bool *done) {
    WORLD_ENTRY(world, salvo_weapon_equip(world, weapon, done));
    return give((struct order){world, weapon, .method = "equip"}, done);
}

salvo_status salvo_weapon_unequip(salvo_world *world, salvo_id weapon, bool *done) {
    WORLD_ENTRY(world, salvo_weapon_unequip(world, weapon, done));
    return give((struct order){world, weapon, .method = "unequip"}, done);
}

salvo_status salvo_weapon_remove(salvo_world *world, salvo_id weapon) {
    WORLD_ENTRY(world, salvo_weapon_remove(world, weapon));
    return give((struct order){world, weapon, .method = "remove"}, NULL);
}

salvo_status salvo_inventory_select(salvo_world *world, salvo_id inventory, uint32_t slot, bool *done) {
    WORLD_ENTRY(world, salvo_inventory_select(world, inventory, slot, done));
    return give((struct order){world, inventory, "select", &slot, .needs_inventory = true}, done);
}

salvo_status salvo_inventory_next(salvo_world *world, salvo_id inventory, bool *done) {
    WORLD_ENTRY(world, salvo_inventory_next(world, inventory, done));
    return give((struct order){world, inventory, "next", .needs_inventory = true}, done);
}

salvo_status salvo_inventory_previous(salvo_world *world, salvo_id inventory, bool *done) {
    WORLD_ENTRY(world, salvo_inventory_previous(world, inventory, done));
    return give((struct order){world, inventory, "previous", .needs_inventory = true}, done);
}

/* ---- Reading ---- */

static double pop_number(lua_State *L) {
    double number = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return number;
}

static double number_in(lua_State *L, int table, const char *key) {
    lua_getfield(L, table, key);
    return pop_number(L);
}

/* Puts the current weapon, or nil, in the inventory's place. */
static void read_inventory(lua_State *L, salvo_weapon_info *info) {
    push_state(L, 1);
    lua_getfield(L, 2, "weapons");
    lua_getfield(L, 2, "current");
    for (; lua_geti(L, 3, info->slot_count + 1) != LUA_TNIL; lua_pop(L, 1)) {
        info->slot_count++;
        if (lua_rawequal(L, 4, -1)) info->slot = info->slot_count;
    }
    if (info->slot) lua_getfield(L, 4, "handle");
    lua_replace(L, 1);
    lua_settop(L, 1);
}

/* Hosts call this on every frame, so it reads the weapon's state as the getters in handle.lua do. */
static salvo_status read_weapon(lua_State *L, void *context) {
    static const char *const states[] = {"none",      "equipping",   "idle", "firing",
                                         "reloading", "unequipping", NULL};
    enum {
        STATE = 2,
        MODES,
        MODE,
        MAGAZINE
    };
    const struct order *order = context;
    salvo_weapon_info info = {0};
    TRY(push_subject(L, order));
    if (is_of_kind(handle_test(L, 1), "inventory")) read_inventory(L, &info);
    const struct handle *weapon = class_test(L, 1, &object_class);
    if (weapon && weapon->compiled) {
        info.weapon = weapon->id;
        info.name = weapon->compiled->prefab.name;
        push_state(L, 1);
        lua_getfield(L, STATE, "modes");
        info.mode_count = (uint32_t)lua_rawlen(L, MODES);
        /* Lua asks the scripts, or refuses the mode. */
        if (lua_geti(L, MODES, *order->number) == LUA_TNIL ||
            (lua_getfield(L, MODE, "hearsAim"), lua_toboolean(L, -1))) {
            push_method(L, 1, "getAim");
            lua_pushinteger(L, *order->number);
            lua_call(L, 2, 3);
            info.spread = pop_number(L);
            info.pitch = pop_number(L);
            info.yaw = pop_number(L);
        } else {
            info.spread = number_in(L, MODE, "aimSpread");
        }
        lua_settop(L, MODE);
        lua_getfield(L, MODE, "magazine");
        info.ammo_in_clip = number_in(L, MAGAZINE, "clip");
        info.ammo = number_in(L, MAGAZINE, "reserve");
        info.clip_size = number_in(L, MAGAZINE, "clipSize");
        info.max_ammo = number_in(L, MAGAZINE, "maxAmmo");
        lua_getfield(L, STATE, "state");
        info.state = (salvo_weapon_state)luaL_checkoption(L, -1, NULL, states);
    }
    order->world->weapon_info = info;
    return SALVO_OK;
}

salvo_status salvo_weapon_read(salvo_world *world, salvo_id weapon, uint32_t mode,
                               const salvo_weapon_info **info) {
    WORLD_ENTRY(world, salvo_weapon_read(world, weapon, mode, info));
    TRY(api_check_world(world));
    TRY(api_check_pointer(world->engine, (const void *)info, "info"));
    TRY(run(world, read_weapon, &(struct order){world, weapon, .number = &mode}));
    *info = &world->weapon_info;
    return SALVO_OK;
}
