/* Prefabs with added components. */
#include "api/api.h"
#include "script/defs/combination.h"
#include "script/runtime/call.h"

#include <string.h>

struct combining {
    salvo_engine *engine;
    struct launchable base;
    const char *const *components;
    size_t count;
    salvo_prefab combined;
};

static salvo_status combine(lua_State *L, void *context) {
    struct combining *job = context;
    salvo_engine *engine = job->engine;
    luaL_Buffer names;
    luaL_buffinit(L, &names);
    if (job->base.with) luaL_addstring(&names, job->base.with);
    for (size_t i = 0; i < job->count; i++) {
        luaL_addstring(&names, job->components[i]);
        luaL_addchar(&names, COMPONENT_NAME_END);
    }
    luaL_pushresult(&names);
    struct launchable wanted = {.name = job->base.name, .with = lua_tostring(L, -1)};
    wanted.compiled = combination_of_launchable(L, engine, wanted)->prefab.number;
    wanted.linked_at = engine->revision;
    TRY(catalog_keep_text(&engine->catalog, wanted.with, &wanted.with));

    size_t index = 0;
    while (index < engine->launchables.count && (engine->launchables.items[index].name != wanted.name ||
                                                 engine->launchables.items[index].with != wanted.with))
        index++;
    if (index == engine->launchables.count &&
        !array_push(&engine->def.allocator, &engine->launchables, wanted))
        return error_out_of_memory(&engine->catalog.error);
    job->combined = (salvo_prefab)index + 1;
    return SALVO_OK;
}

salvo_status salvo_prefab_with(salvo_engine *engine, salvo_prefab prefab, const char *const *components,
                               size_t count, salvo_prefab *combined) {
    HOST_ENTRY(engine, salvo_prefab_with(engine, prefab, components, count, combined));
    TRY(api_check_engine(engine));
    TRY(api_check_pointer(engine, combined, "combined"));
    if (count > 0) TRY(api_check_pointer(engine, (const void *)components, "components"));
    for (size_t i = 0; i < count; i++) {
        TRY(api_check_pointer(engine, components[i], "a component's name"));
        if (strchr(components[i], COMPONENT_NAME_END))
            return error_set(&engine->catalog.error, SALVO_ERROR_ARGUMENT,
                             "a component's name must not hold a line break");
    }
    uint32_t compiled;
    TRY(compiled_def_of_prefab(engine, prefab, &compiled));
    struct combining job = {engine, engine->launchables.items[prefab - 1], components, count, prefab};
    if (count > 0) TRY(call_from_host(engine, BUDGET_LOAD, combine, &job));
    *combined = job.combined;
    return SALVO_OK;
}
