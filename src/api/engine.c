/* Engines, loading and prefabs. */
#include "api/api.h"
#include "base/workers.h"
#include "script/defs/compiled_def.h"
#include "script/lifecycle.h"
#include "script/runtime/call.h"
#include "script/runtime/failure.h"
#include "script/runtime/lua_release.h"
#include "script/state/sync_test.h"
#include "script/world/refresh.h"

#include <string.h>

enum {
    /* Lua allows 200 nested C calls, and each level of callbacks can take four. */
    MOST_NESTING = 48
};

const char *salvo_version(void) {
    return SALVO_VERSION;
}

const char *salvo_status_text(salvo_status status) {
    switch (status) {
    case SALVO_OK: return "no error";
    case SALVO_ERROR_ARGUMENT: return "an argument is missing or out of range";
    case SALVO_ERROR_STALE_ID: return "the object is gone";
    case SALVO_ERROR_SCRIPT: return "a script failed";
    case SALVO_ERROR_FILE: return "a file is missing or malformed";
    case SALVO_ERROR_MEMORY: return "out of memory";
    case SALVO_ERROR_LIMIT: return "a limit was reached";
    case SALVO_ERROR_STATE: return "the call makes no sense now";
    case SALVO_ERROR_WRONG_LUA:
        return "another Lua in this process has taken the place of Lua 5.4; open the library with "
               "RTLD_DEEPBIND. Lua 5.4.0, 5.4.1 and builds with LUA_32BITS will not do either";
    }
    return "unknown status";
}

/* LuaJIT exports some of Lua 5.4's names, and then gets those calls. These few mean the same in every
 * version, and only since 5.3 is a float written with its point. */
static salvo_status check_lua(const salvo_engine_def *def) {
    lua_State *L = luaL_newstate();
    if (!L) return SALVO_ERROR_MEMORY;
    lua_pushnumber(L, 1);
    bool is_lua_5_4 = strlen(lua_tolstring(L, -1, NULL)) > 1;
    const char *reason = is_lua_5_4 ? unsupported_lua_reason(L) : NULL;
    lua_close(L);
    if (reason && def->log) def->log(def->log_context, SALVO_LOG_ERROR, reason);
    return is_lua_5_4 && !reason ? SALVO_OK : SALVO_ERROR_WRONG_LUA;
}

/* There is no engine yet to keep a message, so it goes to the log. */
salvo_status api_read_engine_def(const salvo_engine_def *given, salvo_engine_def *def) {
    struct error error;
    *def = engine_default_def();
    TRY(api_read_def(&error, given, def, sizeof *def));
    if (!def->allocator.resize) def->allocator = memory_default_allocator();
    const char *fault = NULL;
    if (def->max_nesting < 1 || def->max_nesting > MOST_NESTING) fault = "max_nesting must be from 1 to 48";
    if (def->thread_count < 1 || def->thread_count > MAX_THREADS)
        fault = "thread_count must be from 1 to 256";
    if (def->sync_test_ticks > MAX_SYNC_TEST_TICKS) fault = "sync_test_ticks must be at most 600";
    if (def->callback_budget == 0) fault = "callback_budget must be above 0";
    if (def->load_budget == 0) fault = "load_budget must be above 0";
    if (!def->file_reader.read && (def->file_reader.list || def->file_reader.version))
        fault = "file_reader needs its read function";
    if (fault && def->log) def->log(def->log_context, SALVO_LOG_ERROR, fault);
    return fault ? SALVO_ERROR_ARGUMENT : check_lua(def);
}

salvo_status salvo_engine_create(const salvo_engine_def *def, salvo_engine **engine) {
    if (!engine) return SALVO_ERROR_ARGUMENT;
    *engine = NULL;
    salvo_engine_def whole;
    TRY(api_read_engine_def(def, &whole));
    return engine_create(&whole, engine);
}

salvo_status salvo_engine_destroy(salvo_engine *engine) {
    if (!engine) return SALVO_OK;
    TRY(api_check_engine(engine));
    if (!engine->sandbox)
        return error_set(&engine->catalog.error, SALVO_ERROR_STATE,
                         "this engine belongs to the host's Lua state, and ends when that is closed");
    TRY(api_check_idle(engine, "an engine"));
    engine_destroy(engine);
    return SALVO_OK;
}

salvo_status api_check_idle(salvo_engine *engine, const char *what) {
    if (engine->entries == 0 && !engine->running && !worlds_are_busy(engine)) return SALVO_OK;
    return error_set(&engine->catalog.error, SALVO_ERROR_STATE,
                     "%s cannot be destroyed from inside a callback, a script or a step", what);
}

const char *salvo_engine_error(const salvo_engine *engine) {
    return engine ? engine->catalog.error.message : "there is no engine";
}

const char *salvo_engine_vector_path(const salvo_engine *engine) {
    return engine && engine->catalog.uses_avx2 ? "avx2" : "portable";
}

uint64_t salvo_engine_unhandled_errors(const salvo_engine *engine) {
    return engine ? engine->unhandled_errors : 0;
}

/* ---- Loading ---- */

struct load {
    salvo_engine *engine;
    const char *function; /* Of the core. */
    const char *texts[2];
    const char *const *arguments;
    size_t count; /* Of the arguments, or of the files that a reload found changed. */
};

/* The loader gives true, or nil, a message and whether it was reading that failed. They are at 1 to 3. */
static salvo_status take_result(lua_State *L, salvo_engine *engine) {
    if (lua_toboolean(L, 1)) return SALVO_OK;
    const char *message = lua_tostring(L, 2);
    salvo_status status = lua_isboolean(L, 3) ? SALVO_ERROR_FILE : SALVO_ERROR_SCRIPT;
    if (failure_is_about_memory(message)) status = SALVO_ERROR_MEMORY;
    return error_set(&engine->catalog.error, status, "%s", message);
}

static salvo_status call_loader(lua_State *L, void *context) {
    struct load *load = context;
    engine_push_core(load->engine, L, load->function);
    lua_pushstring(L, load->texts[0]);
    lua_pushstring(L, load->texts[1]);
    lua_call(L, 2, 3);
    load->count = (size_t)lua_tointeger(L, lua_toboolean(L, 1) ? 2 : 3);
    return take_result(L, load->engine);
}

static salvo_status check_path(salvo_engine *engine, const char *path) {
    TRY(api_check_engine(engine));
    TRY(api_check_pointer(engine, path, "path"));
    return *path ? SALVO_OK
                 : error_set(&engine->catalog.error, SALVO_ERROR_ARGUMENT, "path must not be empty");
}

salvo_status salvo_load(salvo_engine *engine, const char *path) {
    HOST_ENTRY(engine, salvo_load(engine, path));
    TRY(check_path(engine, path));
    return call_from_host(engine, BUDGET_NONE, call_loader, &(struct load){engine, "load", .texts = {path}});
}

salvo_status salvo_load_string(salvo_engine *engine, const char *source, const char *name) {
    HOST_ENTRY(engine, salvo_load_string(engine, source, name));
    TRY(api_check_engine(engine));
    TRY(api_check_pointer(engine, source, "source"));
    return call_from_host(engine, BUDGET_NONE, call_loader,
                          &(struct load){engine, "loadString", .texts = {source, name}});
}

salvo_status salvo_reload(salvo_engine *engine, size_t *changed_files) {
    HOST_ENTRY(engine, salvo_reload(engine, changed_files));
    if (changed_files) *changed_files = 0;
    TRY(api_check_engine(engine));
    struct load load = {engine, .function = "reload"};
    salvo_status status = call_from_host(engine, BUDGET_NONE, call_loader, &load);
    if (changed_files) *changed_files = load.count;
    return status;
}

static void push_arguments(lua_State *L, const struct load *load) {
    lua_createtable(L, (int)load->count, 1);
    for (size_t i = 0; i <= load->count; i++) {
        lua_pushstring(L, i == 0 ? load->texts[0] : load->arguments[i - 1]);
        lua_rawseti(L, -2, (lua_Integer)i);
    }
}

static salvo_status run_program(lua_State *L, void *context) {
    const struct load *load = context;
    salvo_engine *engine = load->engine;
    push_arguments(L, load);
    lua_setglobal(L, "arg");
    engine_push_core(engine, L, "runFile");
    lua_pushstring(L, load->texts[0]);
    push_arguments(L, load);
    lua_pushstring(L, load->texts[1]);
    lua_call(L, 3, 3);
    TRY(take_result(L, engine));
    return catalog_keep_text(&engine->catalog, lua_tostring(L, 2), &engine->main_scene);
}

static salvo_status run(salvo_engine *engine, const char *path, const char *source,
                        const char *const *arguments, size_t argument_count) {
    if (argument_count > 0) TRY(api_check_pointer(engine, (const void *)arguments, "arguments"));
    return call_from_host(engine, BUDGET_NONE, run_program,
                          &(struct load){engine, NULL, {path, source}, arguments, argument_count});
}

salvo_status salvo_run_file(salvo_engine *engine, const char *path, const char *const *arguments,
                            size_t argument_count) {
    HOST_ENTRY(engine, salvo_run_file(engine, path, arguments, argument_count));
    TRY(check_path(engine, path));
    return run(engine, path, NULL, arguments, argument_count);
}

salvo_status salvo_run_string(salvo_engine *engine, const char *source, const char *name,
                              const char *const *arguments, size_t argument_count) {
    HOST_ENTRY(engine, salvo_run_string(engine, source, name, arguments, argument_count));
    TRY(api_check_engine(engine));
    TRY(api_check_pointer(engine, source, "source"));
    TRY(api_check_pointer(engine, name, "name"));
    return run(engine, name, source, arguments, argument_count);
}

const char *salvo_main_scene(const salvo_engine *engine) {
    return engine ? engine->main_scene : NULL;
}

/* ---- Names ---- */

struct prefab_search {
    salvo_engine *engine;
    const char *name;
    salvo_prefab *prefab;
};

static salvo_status find_prefab(lua_State *L, void *context) {
    const struct prefab_search *search = context;
    lua_pushstring(L, search->name);
    *search->prefab = compiled_def_of_projectile(L, search->engine, 1)->prefab.definition;
    return SALVO_OK;
}

salvo_status salvo_prefab_find(salvo_engine *engine, const char *name, salvo_prefab *prefab) {
    HOST_ENTRY(engine, salvo_prefab_find(engine, name, prefab));
    TRY(api_check_engine(engine));
    TRY(api_check_pointer(engine, name, "name"));
    TRY(api_check_pointer(engine, prefab, "prefab"));
    return call_from_host(engine, BUDGET_LOAD, find_prefab, &(struct prefab_search){engine, name, prefab});
}

const char *salvo_prefab_name(const salvo_engine *engine, salvo_prefab prefab) {
    return engine && prefab >= 1 && prefab <= engine->launchables.count
               ? engine->launchables.items[prefab - 1].name
               : NULL;
}

salvo_status salvo_layer_mask(salvo_engine *engine, const char *layer, uint64_t *mask) {
    HOST_ENTRY(engine, salvo_layer_mask(engine, layer, mask));
    TRY(api_check_engine(engine));
    TRY(api_check_pointer(engine, layer, "layer"));
    TRY(api_check_pointer(engine, mask, "mask"));
    unsigned bit = 0;
    TRY(catalog_layer(&engine->catalog, layer, &bit));
    *mask = (uint64_t)1 << bit;
    return SALVO_OK;
}
