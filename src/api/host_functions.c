/* Offering C functions to scripts. */
#include "api/api.h"
#include "api/value_conversion.h"
#include "script/module.h"
#include "script/runtime/arguments.h"
#include "script/runtime/call.h"
#include "script/runtime/vector.h"
#include "script/world/handle_state.h"

enum {
    MAX_HOST_ARGUMENTS = 16
};

struct host_function {
    salvo_engine *engine;
    salvo_host_function *function;
    void *context;
    const char *name;
    bool is_exact;
};

/* Tables that are vectors arrive as vectors, since any vector can be given that way. */
static salvo_value read_argument(lua_State *L, int index, bool is_exact) {
    salvo_value value = api_read_value(L, index, is_exact);
    if (value.type == SALVO_TABLE && to_vector(L, index, &value.as.vector)) value.type = SALVO_VECTOR;
    return value;
}

static int call_host(lua_State *L) {
    const struct host_function *host = lua_touserdata(L, lua_upvalueindex(1));
    salvo_engine *engine = engine_of(L);
    salvo_world *world = engine->running ? engine->running->world : NULL;
    int count = lua_gettop(L);
    if (count > MAX_HOST_ARGUMENTS)
        script_error(L, "salvo.host.%s takes at most %d arguments, got %d", host->name, MAX_HOST_ARGUMENTS,
                     count);
    salvo_value arguments[MAX_HOST_ARGUMENTS], result = {.type = SALVO_NIL};
    for (int i = count; i-- > 0;) {
        const struct handle *handle = handle_test(L, i + 1);
        salvo_world *its_world = handle ? handle->world : gc_resource_test(L, i + 1, &world_class);
        if (its_world) world = its_world;
        arguments[i] = read_argument(L, i + 1, host->is_exact);
    }
    engine_charge(engine, L, COST_OF_QUERY);
    engine_enter(engine);
    struct host_call call = host_call_begin(engine);
    const char *fault = host->function(host->context, arguments, (size_t)count, &result);
    host_call_end(&call);
    engine_leave(engine);
    if (fault) script_error(L, "salvo.host.%s: %s", host->name, fault);
    api_push_value(L, world, &result);
    return 1;
}

static salvo_status add_host_function(lua_State *L, void *context) {
    const struct host_function *given = context;
    module_push(given->engine, L);
    lua_getfield(L, -1, "host");
    struct host_function *host = lua_newuserdatauv(L, sizeof *host, 0);
    *host = *given;
    host->name = lua_pushstring(L, given->name);
    lua_pushcclosure(L, call_host, 2);
    lua_setfield(L, -2, given->name);
    return SALVO_OK;
}

static salvo_status register_function(struct host_function host) {
    TRY(api_check_engine(host.engine));
    TRY(api_check_pointer(host.engine, host.name, "name"));
    if (!host.function) return api_check_pointer(host.engine, NULL, "function");
    return call_from_host(host.engine, BUDGET_NONE, add_host_function, &host);
}

salvo_status salvo_register_function(salvo_engine *engine, const char *name, salvo_host_function *function,
                                     void *context) {
    HOST_ENTRY(engine, salvo_register_function(engine, name, function, context));
    return register_function((struct host_function){engine, function, context, name, .is_exact = false});
}

salvo_status salvo_register_exact_function(salvo_engine *engine, const char *name,
                                           salvo_host_function *function, void *context) {
    HOST_ENTRY(engine, salvo_register_exact_function(engine, name, function, context));
    return register_function((struct host_function){engine, function, context, name, .is_exact = true});
}
