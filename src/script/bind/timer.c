#include "script/bind/timer.h"

#include "script/runtime/arguments.h"
#include "script/runtime/spelling.h"
#include "script/world/handle_state.h"
#include "script/world/timer_handle.h"
#include "sim/timer.h"

enum {
    ARGUMENT_OWNER = 1,
    ARGUMENT_AMOUNT,
    ARGUMENT_RECEIVER,
    ARGUMENT_METHOD,
    ARGUMENT_OPTIONS
};

static int cancel(lua_State *L) {
    struct handle *handle = class_self(L, &timer_class);
    if (handle_may_end(L, handle)) timer_cancel(handle->world->sim, handle->id);
    return 0;
}

static void get_alive(lua_State *L, void *object, int field) {
    const struct timer_handle *timer = object;
    (void)field;
    lua_pushboolean(L, !timer->handle.is_released && (!timer->owner || !timer->owner->is_released));
}

const struct binding timer_binding = {
    .class = &timer_class,
    .members = (const struct member[]){{"alive", .field = 0}, {"cancel", .method = cancel}, {0}},
    .get = get_alive};

static void add_function_names(lua_State *L, int names, int table) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING || !lua_isfunction(L, -1)) continue;
        lua_pushvalue(L, -2);
        lua_rawseti(L, names, (lua_Integer)lua_rawlen(L, names) + 1);
    }
}

static _Noreturn void refuse_method(lua_State *L, const char *what, const char *method) {
    lua_newtable(L);
    int names = lua_gettop(L);
    if (lua_istable(L, ARGUMENT_RECEIVER)) add_function_names(L, names, ARGUMENT_RECEIVER);
    if (luaL_getmetafield(L, ARGUMENT_RECEIVER, "__index") == LUA_TTABLE)
        add_function_names(L, names, names + 1);
    script_error(L, "%s cannot call '%s': there is no such method%s", what, method,
                 spelling_hint(L, method, names, true));
}

/* Pushes the method's name, or if there are `args` a list of that and of them. */
static void push_call(lua_State *L, int args) {
    if (!args || !optional_of_type(L, args, "args", LUA_TTABLE)) {
        lua_pushvalue(L, ARGUMENT_METHOD);
        return;
    }
    if (lua_getfield(L, args, "n") == LUA_TNIL) lua_len(L, args);
    lua_Integer count = read_integer(L, -1, "the length of args", 0, MAX_TIMER_ARGUMENTS);
    lua_pushnil(L);
    if (count == 0 && lua_next(L, args) && lua_getfield(L, args, "n") == LUA_TNIL)
        script_error(L, "args must be a list; to pass one table, put it in further braces");
    lua_createtable(L, CALL_ARGUMENT_COUNT + (int)count, 0);
    lua_pushvalue(L, ARGUMENT_METHOD);
    lua_rawseti(L, -2, CALL_METHOD);
    lua_pushinteger(L, count);
    lua_rawseti(L, -2, CALL_ARGUMENT_COUNT);
    for (lua_Integer i = 0; i < count; i++) {
        lua_geti(L, args, i + 1);
        lua_rawseti(L, -2, CALL_FIRST_ARGUMENT + i);
    }
}

/* Checks the receiver and the method, and pushes a timer that has yet to be adopted. `args` may be 0. */
static struct timer_handle *prepare_timer(lua_State *L, salvo_world *world, struct handle *owner,
                                          const char *what, int args) {
    if (!lua_istable(L, ARGUMENT_RECEIVER) && !lua_isuserdata(L, ARGUMENT_RECEIVER))
        script_error(L,
                     "%s takes an object and the name of its method, as in p:%s(1, self, \"method\"); got %s",
                     what, what, luaL_typename(L, ARGUMENT_RECEIVER));
    const char *method = read_text(L, ARGUMENT_METHOD, "the method's name");
    if (lua_getfield(L, ARGUMENT_RECEIVER, method) != LUA_TFUNCTION) refuse_method(L, what, method);
    push_call(L, args);
    int call = lua_gettop(L);
    script_world_need_changeable(L, world);
    engine_charge(world->engine, L, COST_OF_QUERY);

    struct timer_handle *timer = handle_prepare(L, world, &timer_class, sizeof *timer, NULL);
    uint64_t serial = world_is_predicting(world->sim) ? world->timers_made : world->timers_made++;
    timer->serial = id_make(ID_TIMER, serial % MAX_SLOTS, 1 + serial / MAX_SLOTS);
    timer->owner = owner;
    timer->method = method;
    timer->part = owner ? handle_part_of_self(L, owner, ARGUMENT_OWNER, ARGUMENT_RECEIVER) : NO_PART;
    handle_keep(L, HANDLE_OWNER, ARGUMENT_OWNER);
    handle_keep(L, HANDLE_RECEIVER, ARGUMENT_RECEIVER);
    handle_keep(L, HANDLE_METHOD, call);
    return timer;
}

static int finish_timer(lua_State *L, struct timer_handle *timer, salvo_status status, salvo_id id) {
    handle_adopt(L, &timer->handle, status == SALVO_OK ? id : 0);
    script_check(L, timer->handle.world->engine, status);
    return 1;
}

static int start_timer(lua_State *L, const char *what, bool repeats) {
    static const char *const names[] = {"awaitsInput", "args", NULL};
    struct handle *owner = handle_test(L, ARGUMENT_OWNER);
    salvo_world *world = owner ? owner->world : open_world_self(L);
    bool is_wanted =
        !owner || (!handle_is_dying_target(owner) && handle_may_change(L, owner, "start a timer"));
    struct timer_def def = {.repeats = repeats};
    def.delay = read_number(L, ARGUMENT_AMOUNT, repeats ? "period" : "seconds");
    if (repeats && def.delay <= 0) script_error(L, "every needs a period above 0, got %f", def.delay);
    if (repeats) def.period = def.delay;
    lua_settop(L, ARGUMENT_OPTIONS);
    int first = lua_isnil(L, ARGUMENT_OPTIONS) ? 0 : push_options(L, ARGUMENT_OPTIONS, what, names);
    if (first) def.awaits_input = optional_boolean(L, first, names[0]);
    /* The simulation does not know scripted objects, so it takes their timers for the world's.
     * timer_handle_fire checks that the object is still alive. */
    def.owner = owner && owner->class != &object_class ? owner->id : 0;

    struct timer_handle *timer = prepare_timer(L, world, owner, what, first ? first + 1 : 0);
    salvo_id id = 0;
    salvo_status status = is_wanted ? timer_start(world->sim, &def, &id) : SALVO_OK;
    return finish_timer(L, timer, status, id);
}

int timer_after(lua_State *L) {
    return start_timer(L, "after", false);
}

int timer_every(lua_State *L) {
    return start_timer(L, "every", true);
}

int timer_watch(lua_State *L) {
    static const char *const names[] = {"closest", "mask", "searchPeriod", "args", NULL};
    struct handle *owner = class_self(L, &projectile_class);
    bool is_wanted = handle_may_change(L, owner, "start a watch");
    struct watch_def def = {.projectile = owner->id, .radius = read_number(L, ARGUMENT_AMOUNT, "radius")};
    lua_settop(L, ARGUMENT_OPTIONS);
    int first = push_options(L, ARGUMENT_OPTIONS, "watch", names);
    def.closest = optional_boolean(L, first, "closest");
    def.mask = optional_mask(L, first + 1, "mask");
    def.search_period = optional_number(L, first + 2, "searchPeriod", 0);

    struct timer_handle *timer = prepare_timer(L, owner->world, owner, "watch", first + 3);
    salvo_id id = 0;
    salvo_status status = is_wanted ? timer_start_watch(owner->world->sim, &def, &id) : SALVO_OK;
    return finish_timer(L, timer, status, id);
}
