#include "script/bind/status.h"

#include "script/runtime/arguments.h"
#include "script/runtime/class.h"
#include "script/runtime/failure.h"
#include "script/world/blows.h"
#include "script/world/callback.h"
#include "script/world/handle_state.h"
#include "sim/body.h"
#include "sim/store/multipliers.h"
#include "sim/store/past.h"

static struct handle *target_self(lua_State *L) {
    struct handle *handle = handle_test(L, 1);
    if (handle && handle->class == &collider_class)
        script_error(L, "a collider cannot have a status; check `isTarget` first");
    return class_self(L, &target_class);
}

static bool may_change_statuses(lua_State *L, const struct handle *target) {
    const struct world *sim = target->world->sim;
    return handle_may_end(L, target) && !target_is_dead(sim, target->id) && !world_is_predicting(sim);
}

/* Calls one of the rules with all that is on the stack. Statuses live in the present. */
static int call_rule(lua_State *L, const struct handle *target, const char *name) {
    engine_charge(target->world->engine, L, COST_OF_QUERY);
    engine_push_core(target->world->engine, L, name);
    lua_insert(L, 1);
    struct world *sim = target->world->sim;
    if (!sim || !present_enter(sim)) {
        lua_call(L, lua_gettop(L) - 1, 1);
        return 1;
    }
    /* A rewound shot must get its own time back, even after an error. */
    int status = lua_pcall(L, lua_gettop(L) - 1, 1, 0);
    present_leave(sim, true);
    return status == LUA_OK ? 1 : lua_error(L);
}

int target_apply_method(lua_State *L) {
    static const char *const names[] = {"source",   "projectile", "weapon", "damageScale",
                                        "duration", "stacks",     NULL};
    const struct handle *target = target_self(L);
    lua_settop(L, 3);
    int first = push_options(L, 3, "apply", names);
    optional_handle(L, target->world, first, "source");
    const struct handle *projectile = optional_handle(L, target->world, first + 1, "projectile");
    if (projectile && projectile->class != &projectile_class)
        script_type_error(L, first + 1, "projectile", "a projectile");
    optional_weapon(L, target->world, first + 2);
    if (!lua_isnil(L, first + 3)) read_amount(L, first + 3, "damageScale", 0, MAX_DAMAGE_FACTOR);
    if (!lua_isnil(L, first + 4)) read_amount(L, first + 4, "duration", 0, INFINITY);
    if (!lua_isnil(L, first + 5)) read_integer(L, first + 5, "stacks", 1, INT32_MAX);
    lua_settop(L, first + 5);
    lua_pushboolean(L, may_change_statuses(L, target));
    lua_replace(L, 3);
    return call_rule(L, target, "applyStatus");
}

int target_stacks_method(lua_State *L) {
    const struct handle *target = target_self(L);
    lua_settop(L, 2);
    return call_rule(L, target, "countStacks");
}

int target_clear_status_method(lua_State *L) {
    const struct handle *target = target_self(L);
    lua_settop(L, 2);
    lua_pushboolean(L, may_change_statuses(L, target));
    return call_rule(L, target, "clearStatus");
}

/* (target, make) gives its table of statuses by name, or nil if it has none and `make` is false. */
static int statuses_of(lua_State *L) {
    const struct handle *target = class_self(L, &target_class);
    bool makes = lua_toboolean(L, 2);
    if (target->is_released) return 0;
    if (lua_getiuservalue(L, 1, HANDLE_STATUSES) != LUA_TNIL || !makes) return 1;
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, 1, HANDLE_STATUSES);
    return 1;
}

static int invoke(lua_State *L) {
    callback_invoke(L, engine_of(L), lua_gettop(L) - 1);
    return 0;
}

/* (name, source, weapon, damageScale, kind, function, status, target, ...) runs the function as a callback of
 * its own, whose errors are events, and whose damage has that credit unless it names another. */
static int call_status(lua_State *L) {
    enum {
        FUNCTION = 6,
        TARGET = 8
    };
    struct handle *target = handle_test(L, TARGET);
    if (!target) script_type_error(L, TARGET, "the status's target", "a target");
    salvo_world *world = target->world;
    salvo_damage_def credit = {.source = handle_id(optional_handle(L, world, 2, "source")),
                               .kind = optional_text(L, 5, "kind"),
                               .damage_scale = read_number(L, 4, "damageScale"),
                               .has_damage_scale = true};
    blows_credit_weapon(&credit, optional_weapon(L, world, 3));
    struct callback callback = {world, target, NO_PART, .budget = BUDGET_CALLBACK, .credit = &credit};
    script_check(L, world->engine,
                 catalog_keep_text(&world->engine->catalog, lua_tostring(L, 1), &callback.name));
    luaL_checkstack(L, CALL_STACK_SLOTS, NULL);
    lua_pushcfunction(L, failure_capture);
    lua_pushcfunction(L, invoke);
    lua_rotate(L, FUNCTION, 2);

    lua_State *previous = engine_switch_thread(world->engine, L);
    defer_begin(world->sim);
    callback_call(&callback, FUNCTION, lua_gettop(L) - (FUNCTION + 1), 0);
    defer_end(world->sim);
    engine_switch_thread(world->engine, previous);
    return 0;
}

void open_status_bindings(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"callStatus", call_status}, {"statusesOf", statuses_of}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
