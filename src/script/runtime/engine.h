/* An engine: a Lua state, which is its own sandbox or a host's, and what has been defined in it. */
#ifndef SALVO_SCRIPT_RUNTIME_ENGINE_H
#define SALVO_SCRIPT_RUNTIME_ENGINE_H

#include "script/sandbox/sandbox.h"
#include "sim/store/catalog.h"

#include <fenv.h>
#include <lauxlib.h>

/* Lua values that the engine keeps in the registry. */
enum kept {
    KEPT_CORE,          /* The functions of lua/salvo/core that C calls. */
    KEPT_MODULES,       /* The embedded modules that have run, by name. */
    KEPT_ANCHORS,       /* Weak: each world's anchors, by its number. */
    KEPT_GC_PROXIES,    /* Has every GC proxy as a weak key. */
    KEPT_COMPILED_DEFS, /* The compiled def for each name or definition launched since the last change. */
    KEPT_RESULT,        /* The last text given to the host. */
    KEPT_ARGUMENT,      /* On its way into a protected call. */
    KEPT_LOGGER,
    KEPT_THREAD,
    KEPT_COUNT
};

/* Why the last protected call failed. It needs no allocation, so that a lack of memory can be told too. */
struct failure {
    salvo_status status;
    char message[8192]; /* Starts with "file:line: " if line is not 0. */
    char traceback[4096];
    char file[1024];
    int line;
};

/* What a salvo_prefab stands for. */
struct launchable {
    const char *name;
    uint32_t compiled;
    uint64_t linked_at; /* The compiled def is current while this is the engine's revision. */
    const char *with;   /* The names of the components that a host has added, or NULL. */
};

/* A compiled pattern, which the registry holds. It is current while `linked_at` is the engine's revision. */
struct linked_pattern {
    const struct pattern *pattern;
    int reference;
    uint64_t linked_at;
};

struct salvo_engine {
    struct catalog catalog;
    salvo_engine_def def; /* Its callbacks lead to those of host_def: see host_boundary.h. */
    salvo_engine_def host_def;
    const fenv_t *host_float_mode; /* Set while Salvo runs in place of a mode that is not the default. */
    struct sandbox *sandbox;       /* NULL in a host's state. */
    struct sandbox_host sandbox_host;
    struct sandbox_meter *meter; /* The sandbox's, or NULL. */
    lua_State *L;                /* Where callbacks run. */
    int kept[KEPT_COUNT];
    bool is_closed;
    bool skips_twins;
    bool is_rehearsing; /* A sync test is replaying, which the host must not hear of twice. */

    struct callback *running; /* The innermost. */
    unsigned nesting;
    unsigned entries; /* Calls from the host, and steps, that have not returned. */
    bool has_budget, expiry_is_reported;
    bool is_calling_again; /* See HOST_ENTRY. */
    uint64_t budgets_opened;
    uint64_t random_state, unhandled_errors;

    uint64_t revision; /* Rises whenever a definition changes. */
    uint64_t linked_revision;
    uint64_t relinks,
        relinks_applied; /* Changes to compiled defs, and how many of them the worlds have taken. */
    uint32_t reloads;
    bool is_reloading, has_changed_compiled_defs, has_postponed;
    ARRAY(struct launchable) launchables;  /* By salvo_prefab, less 1. */
    ARRAY(struct linked_pattern) patterns; /* By name. */
    ARRAY(struct drag_table) drag_tables;
    const char *main_scene;

    struct gc_resource *resources; /* Those not yet released, the newest first. */
    size_t resource_count, resources_at_last_search;
    ARRAY(salvo_world *) worlds;
    lua_Integer worlds_made;
    ARRAY(salvo_shape *) host_shapes; /* Each has one reference that is the engine's. */
    size_t host_shapes_kept;
    ARRAY(char) text;     /* Scratch for files and JSON, so that a Lua error leaks nothing. */
    ARRAY(uint8_t) saved; /* The last save. */
    struct failure failure;
    salvo_aim aim; /* A result for the host. */
};

/* Pops a userdata, or nil, and makes it what engine_find gives. It may raise. */
void engine_register(lua_State *L);
/* NULL if the state has none. */
salvo_engine *engine_find(lua_State *L);
/* Raises if the state is closing. */
salvo_engine *engine_of(lua_State *L);

void engine_log(salvo_engine *engine, salvo_log_level level, const char *text);
/* Work in C that a script asks for, counted in instructions, so that a loop over it meets the budget. */
enum {
    COST_OF_QUERY = 20,
    COST_OF_OBJECT = 40,
    COST_OF_SHAPE_QUERY = 150,
    COST_OF_GC_PROXY = 200,
    COST_OF_LISTED_PROJECTILE = 12,
    COST_OF_SPELLING = 100, /* For each name that is compared. */
    COST_OF_FILE = 500,
    COST_OF_WORLD = 20000
};

/* Charges work done in C to the running budget. It may raise. */
void engine_charge(salvo_engine *engine, lua_State *L, uint64_t instructions);

/* The same for work of any size: see sandbox_spend_on_request. It never raises. */
static inline void engine_spend_on_request(salvo_engine *engine, uint64_t instructions) {
    if (engine->has_budget) sandbox_spend_on_request(engine->sandbox, instructions);
}

/* The same for code that also runs in a state with no engine. */
void state_spend_on_request(lua_State *L, uint64_t instructions);

static inline int engine_push_kept(const salvo_engine *engine, lua_State *L, enum kept kept) {
    return lua_rawgeti(L, LUA_REGISTRYINDEX, engine->kept[kept]);
}

/* Pops the value, which must not be nil. It never raises. */
static inline void engine_set_kept(const salvo_engine *engine, lua_State *L, enum kept kept) {
    lua_rawseti(L, LUA_REGISTRYINDEX, engine->kept[kept]);
}

/* It may raise. */
void engine_push_core(const salvo_engine *engine, lua_State *L, const char *name);

/* A Lua thread that calls the simulation gets the callbacks too, so that a host's hooks on it apply to them.
 */
static inline lua_State *engine_switch_thread(salvo_engine *engine, lua_State *L) {
    lua_State *previous = engine->L;
    engine->L = L;
    return previous;
}

#endif
