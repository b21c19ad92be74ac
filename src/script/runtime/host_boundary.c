#include "script/runtime/host_boundary.h"

#include "script/runtime/failure.h"

/* A budget sets the locale when it starts. One that is already running means that the host has called back in
 * from a callback, and so from its own locale. */
void host_entry_switch(struct host_entry *entry, salvo_engine *engine) {
    entry->engine = engine;
    entry->has_set_locale = engine->has_budget;
    if (entry->has_set_locale) sandbox_enter(engine->sandbox);
    entry->has_set_mode = !float_mode_is_default();
    if (!entry->has_set_mode) return;
    float_mode_replace(&entry->mode);
    entry->outer_mode = engine->host_float_mode;
    engine->host_float_mode = &entry->mode;
}

bool host_entry_switch_once(struct host_entry *entry, salvo_engine *engine) {
    engine->is_calling_again = !engine->is_calling_again;
    if (engine->is_calling_again) host_entry_switch(entry, engine);
    return engine->is_calling_again;
}

void host_entry_switch_back(struct host_entry *entry) {
    if (entry->has_set_locale) sandbox_leave(entry->engine->sandbox);
    if (!entry->has_set_mode) return;
    entry->engine->host_float_mode = entry->outer_mode;
    float_mode_restore(&entry->mode);
}

struct host_call host_call_begin(salvo_engine *engine) {
    struct host_call call = {engine, engine->host_float_mode, float_mode_is_default(),
                             engine->sandbox ? sandbox_suspend(engine->sandbox) : 0};
    engine->host_float_mode = NULL;
    if (call.mode) float_mode_restore(call.mode);
    return call;
}

/* The callback may have changed the mode itself. The allocator is also called where the mode was never set,
 * as when a shape is released, and there the host's must stay. */
void host_call_end(const struct host_call *call) {
    if ((call->mode || call->was_default) && !float_mode_is_default()) float_mode_set_default();
    call->engine->host_float_mode = call->mode;
    if (call->sandbox_entries) sandbox_resume(call->engine->sandbox, call->sandbox_entries);
}

/* ---- An engine's callbacks ---- */

/* Runs a statement that is the host's code. */
#define HOST_CALL(engine, ...)                                                                               \
    do {                                                                                                     \
        const struct host_call host_call = host_call_begin(engine);                                          \
        __VA_ARGS__;                                                                                         \
        host_call_end(&host_call);                                                                           \
    } while (0)

static const salvo_engine_def *given(const salvo_engine *engine) {
    return &engine->host_def;
}

static void *call_resize(void *engine, void *block, size_t old_size, size_t new_size) {
    void *result;
    HOST_CALL(engine, result = given(engine)->allocator.resize(given(engine)->allocator.context, block,
                                                               old_size, new_size));
    return result;
}

static void call_log(void *engine, salvo_log_level level, const char *text) {
    HOST_CALL(engine, given(engine)->log(given(engine)->log_context, level, text));
}

static void call_after_step(void *engine, salvo_world *world) {
    HOST_CALL(engine, given(engine)->after_step(given(engine)->after_step_context, world));
}

static void call_observer(void *engine, const salvo_callback_info *info) {
    HOST_CALL(engine, given(engine)->observe_callback(given(engine)->observe_callback_context, info));
}

static const char *call_read(void *engine, const char *path, size_t *size) {
    const char *result;
    HOST_CALL(engine,
              result = given(engine)->file_reader.read(given(engine)->file_reader.context, path, size));
    return result;
}

static const char *call_list(void *engine, const char *folder, size_t index) {
    const char *result;
    HOST_CALL(engine,
              result = given(engine)->file_reader.list(given(engine)->file_reader.context, folder, index));
    return result;
}

static uint64_t call_version(void *engine, const char *path) {
    uint64_t result;
    HOST_CALL(engine, result = given(engine)->file_reader.version(given(engine)->file_reader.context, path));
    return result;
}

static bool call_importer(void *engine, salvo_import *import, const char *path) {
    bool result;
    HOST_CALL(engine, result = given(engine)->import_mesh(given(engine)->import_mesh_context, import, path));
    return result;
}

struct task {
    void (*run)(void *data, size_t index);
    void *data;
};

/* It runs on any of the host's threads, so it leaves the engine alone. */
static void run_task(void *context, size_t index) {
    const struct task *task = context;
    fenv_t mode;
    bool is_default = float_mode_is_default();
    if (!is_default) float_mode_replace(&mode);
    task->run(task->data, index);
    if (!is_default) float_mode_restore(&mode);
}

static void call_tasks(void *engine, void (*run)(void *data, size_t index), void *data, size_t count) {
    HOST_CALL(engine, given(engine)->tasks.run(given(engine)->tasks.context, run_task,
                                               &(struct task){run, data}, count));
}

void host_wrap_engine_def(salvo_engine *engine, const salvo_engine_def *def) {
    salvo_engine_def *own = &engine->def;
    engine->host_def = *own = *def;
    if (def->allocator.resize != memory_default_allocator().resize)
        own->allocator = (salvo_allocator){call_resize, engine};
    if (def->tasks.run) own->tasks = (salvo_task_system){call_tasks, engine};
    if (def->log) own->log = call_log;
    if (def->after_step) own->after_step = call_after_step;
    if (def->observe_callback) own->observe_callback = call_observer;
    if (def->file_reader.read) own->file_reader.read = call_read;
    if (def->file_reader.list) own->file_reader.list = call_list;
    if (def->file_reader.version) own->file_reader.version = call_version;
    if (def->import_mesh) own->import_mesh = call_importer;
    own->import_mesh_context = engine;
    own->log_context = own->after_step_context = own->observe_callback_context = own->file_reader.context =
        engine;
}

/* ---- A world's callbacks ---- */

static bool call_sweep(void *context, const salvo_host_sweep *sweep, salvo_host_hit *hit) {
    const struct world_callbacks *callbacks = context;
    bool result;
    HOST_CALL(callbacks->engine, result = callbacks->sweep(callbacks->context, sweep, hit));
    return result;
}

static size_t call_track(void *context, salvo_vec3 center, double radius, salvo_id *targets,
                         size_t capacity) {
    const struct world_callbacks *callbacks = context;
    size_t result;
    HOST_CALL(callbacks->engine,
              result = callbacks->track(callbacks->context, center, radius, targets, capacity));
    return result;
}

salvo_world_def host_wrap_world_def(salvo_engine *engine, const salvo_world_def *def,
                                    struct world_callbacks *callbacks) {
    *callbacks = (struct world_callbacks){engine, def->sweep, def->track, def->context};
    salvo_world_def own = *def;
    if (def->sweep) own.sweep = call_sweep;
    if (def->track) own.track = call_track;
    own.context = callbacks;
    return own;
}

/* ---- A host's Lua state ---- */

int host_call_in_default_mode(lua_State *L, salvo_engine *engine) {
    struct host_entry entry;
    host_entry_begin(&entry, engine);
    int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    host_entry_end(&entry);
    if (status == LUA_OK) return lua_gettop(L);
    /* luaL_error gives the line of the function's caller, which was this C function. */
    if (status == LUA_ERRRUN && lua_type(L, -1) == LUA_TSTRING && !failure_has_place(lua_tostring(L, -1)))
        return luaL_error(L, "%s", lua_tostring(L, -1));
    return lua_error(L);
}

#define GUARDED_FUNCTION lua_upvalueindex(1)
#define GUARDED_ENGINE lua_upvalueindex(2)

static int call_guarded(lua_State *L) {
    lua_pushvalue(L, GUARDED_FUNCTION);
    lua_insert(L, 1);
    if (!float_mode_is_default()) return host_call_in_default_mode(L, lua_touserdata(L, GUARDED_ENGINE));
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

/* A C function with no upvalues can run in the guard's own frame, which is faster. */
static int call_guarded_in_place(lua_State *L) {
    return float_mode_is_default() ? lua_tocfunction(L, GUARDED_FUNCTION)(L) : call_guarded(L);
}

void host_guard_function(lua_State *L, salvo_engine *engine) {
    bool has_upvalues = lua_getupvalue(L, -1, 1) != NULL;
    lua_pop(L, has_upvalues);
    bool is_plain = lua_iscfunction(L, -1) && !has_upvalues;
    lua_pushlightuserdata(L, engine);
    lua_pushcclosure(L, is_plain ? call_guarded_in_place : call_guarded, 2);
}
