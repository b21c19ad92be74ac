#include "script/lifecycle.h"

#include "base/random.h"
#include "script/defs/compiled_def.h"
#include "script/module.h"
#include "script/runtime/arguments.h"
#include "script/runtime/call.h"
#include "script/runtime/host_boundary.h"
#include "script/world/script_world.h"

#include <string.h>

salvo_engine_def engine_default_def(void) {
    return (salvo_engine_def){.size = sizeof(salvo_engine_def),
                              .allocator = memory_default_allocator(),
                              .callback_budget = 10000000,
                              .load_budget = 500000000,
                              .max_script_bytes = (size_t)1 << 30,
                              .max_file_bytes = (size_t)1 << 30,
                              .max_nesting = 32,
                              .thread_count = 1};
}

static void print_line(void *context, const char *line) {
    engine_log(context, SALVO_LOG_PRINT, line);
}

static uint64_t next_random(void *context) {
    salvo_engine *engine = context;
    const struct callback *running = engine->running;
    return running ? script_world_random(running->world, running->subject)
                   : random_next(&engine->random_state);
}

static salvo_status prepare(salvo_engine *engine, const salvo_engine_def *def) {
    host_wrap_engine_def(engine, def);
    engine->sandbox_host = (struct sandbox_host){engine, next_random, print_line};
    engine->random_state = random_mix(def->seed);
    engine->revision = engine->linked_revision = 1;
    TRY(catalog_init(&engine->catalog, engine->def.allocator, def->force_portable));
    return catalog_use_threads(&engine->catalog, engine->def.tasks, def->thread_count);
}

static void close_to_scripts(salvo_engine *engine) {
    gc_resources_release_all(engine);
    engine->is_closed = true;
}

static void free_parts(salvo_engine *engine) {
    const salvo_allocator *allocator = &engine->def.allocator;
    compiled_defs_free(engine);
    /* A compound is newer than its parts, so by their turn only the host and the engine hold them. */
    while (engine->host_shapes.count > 0) {
        salvo_shape *shape = engine->host_shapes.items[--engine->host_shapes.count];
        shape->references = 1;
        shape_release(shape);
    }
    array_free(allocator, &engine->host_shapes);
    array_free(allocator, &engine->patterns);
    array_free(allocator, &engine->worlds);
    array_free(allocator, &engine->text);
    array_free(allocator, &engine->saved);
    catalog_free(&engine->catalog);
}

static void make_kept(salvo_engine *engine, lua_State *L) {
    for (int kept = 0; kept < KEPT_COUNT; kept++) {
        lua_newtable(L);
        engine->kept[kept] = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    push_weak_table(L, "v");
    engine_set_kept(engine, L, KEPT_ANCHORS);
    push_weak_table(L, "k");
    engine_set_kept(engine, L, KEPT_GC_PROXIES);
}

static salvo_status open_sandboxed(lua_State *L, void *context) {
    lua_pushlightuserdata(L, context);
    engine_register(L);
    make_kept(context, L);
    /* Nearly all that the stock library makes is kept, so collecting meanwhile would only take time. */
    lua_gc(L, LUA_GCSTOP);
    module_open(context, L);
    lua_gc(L, LUA_GCRESTART);
    return SALVO_OK;
}

salvo_status engine_create(const salvo_engine_def *def, salvo_engine **result) {
    salvo_engine *engine = memory_new(&def->allocator, 1, sizeof *engine);
    if (!engine) return SALVO_ERROR_MEMORY;
    struct host_entry entry;
    host_entry_begin(&entry, engine);
    salvo_status status = prepare(engine, def);
    if (status == SALVO_OK) {
        engine->sandbox =
            sandbox_create(&engine->def.allocator, def->max_script_bytes, &engine->sandbox_host);
        if (!engine->sandbox) status = SALVO_ERROR_MEMORY;
    }
    if (status == SALVO_OK) {
        engine->L = sandbox_state(engine->sandbox);
        engine->meter = sandbox_meter(engine->sandbox);
        status = call_from_host(engine, BUDGET_NONE, open_sandboxed, engine);
        if (status == SALVO_ERROR_SCRIPT) engine_log(engine, SALVO_LOG_ERROR, engine->catalog.error.message);
    }
    host_entry_end(&entry);
    if (status == SALVO_OK)
        *result = engine;
    else
        engine_destroy(engine);
    return status;
}

void engine_destroy(salvo_engine *engine) {
    close_to_scripts(engine);
    struct sandbox *sandbox = engine->sandbox;
    engine->meter = NULL;
    engine->sandbox = NULL; /* The calls of the allocator that free it must not look at it. */
    sandbox_destroy(sandbox);
    free_parts(engine);
    salvo_allocator allocator = engine->host_def.allocator;
    memory_free(&allocator, engine, 1, sizeof *engine);
}

static int collect_engine(lua_State *L) {
    salvo_engine *engine = lua_touserdata(L, 1);
    close_to_scripts(engine);
    free_parts(engine);
    return 0;
}

static int open_module(lua_State *L) {
    module_open(engine_of(L), L);
    return 0;
}

static int open_hosted(lua_State *L) {
    const salvo_engine_def *def = lua_touserdata(L, 1);
    salvo_engine *engine = lua_newuserdatauv(L, sizeof *engine, 0);
    memset(engine, 0, sizeof *engine);
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, collect_engine);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    if (prepare(engine, def) != SALVO_OK) return luaL_error(L, "%s", engine->catalog.error.message);
    engine_register(L);
    make_kept(engine, L);
    engine->L = lua_newthread(L);
    engine_set_kept(engine, L, KEPT_THREAD);
    lua_settop(L, 0);
    lua_pushcfunction(L, open_module);
    return host_call_in_default_mode(L, engine);
}

salvo_engine *engine_open(lua_State *L, const salvo_engine_def *def) {
    if (!engine_find(L)) {
        lua_pushcfunction(L, open_hosted);
        lua_pushlightuserdata(L, (void *)def);
        if (lua_pcall(L, 1, 0, 0) != LUA_OK) {
            /* Half an engine must not be found by the next attempt. */
            lua_pushnil(L);
            engine_register(L);
            lua_error(L);
        }
    }
    salvo_engine *engine = engine_of(L);
    module_push(engine, L);
    return engine;
}
