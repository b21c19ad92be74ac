#include "script/world/pattern_hooks.h"

#include "base/random.h"
#include "script/defs/combination.h"
#include "script/defs/compiled_pattern.h"
#include "script/runtime/arguments.h"
#include "script/runtime/failure.h"
#include "script/runtime/vector.h"
#include "script/world/callback.h"
#include "script/world/handle_state.h"
#include "script/world/report.h"

#include <stdio.h>

enum {
    TITLE_SIZE = 128
};

static const struct pattern *find(void *context, name_id name) {
    return compiled_pattern_find(((salvo_world *)context)->engine, name);
}

static struct callback callback_for(salvo_world *world, name_id pattern, char title[TITLE_SIZE]) {
    (void)snprintf(title, TITLE_SIZE, "pattern '%.100s'", names_text(&world->engine->catalog.names, pattern));
    return (struct callback){world, .part = NO_PART, .name = title, .budget = BUDGET_CALLBACK};
}

/* v.random() is from 0 up to 1, and v.random(low, high) between those. A colon works too. */
static int draw(lua_State *L) {
    if (lua_istable(L, 1)) lua_remove(L, 1);
    bool has_range = lua_gettop(L) > 0;
    double low = has_range ? read_amount(L, 1, "low", -MAX_MAGNITUDE, MAX_MAGNITUDE) : 0;
    double high = has_range ? read_amount(L, 2, "high", low, MAX_MAGNITUDE) : 1;
    uint64_t state = (uint64_t)lua_tointeger(L, lua_upvalueindex(1));
    double share = random_unit(random_next(&state));
    lua_pushinteger(L, (lua_Integer)state);
    lua_replace(L, lua_upvalueindex(1));
    lua_pushnumber(L, low + (high - low) * share);
    return 1;
}

struct asking {
    salvo_engine *engine;
    const struct pattern_question *question;
    double answer;
};

/* The function's record is on top of the stack. */
static void push_variables(lua_State *L, const struct asking *job, const struct pattern *pattern) {
    const struct pattern_question *question = job->question;
    lua_getfield(L, -1, "counters");
    lua_createtable(L, 0, 4 + (int)pattern->argument_count);
    lua_pushnumber(L, question->rank);
    lua_setfield(L, -2, "rank");
    lua_pushinteger(L, (lua_Integer)question->seed);
    lua_pushcclosure(L, draw, 1);
    lua_setfield(L, -2, "random");
    for (uint32_t i = 0; i < pattern->argument_count; i++) {
        lua_pushnumber(L, isnan(question->arguments[i]) ? pattern->defaults[i] : question->arguments[i]);
        lua_setfield(L, -2, names_text(&job->engine->catalog.names, pattern->argument_names[i]));
    }
    for (int loop = 0; lua_rawgeti(L, -2, loop + 1) != LUA_TNIL; loop++) {
        lua_pushinteger(L, question->counters[loop]);
        lua_rawset(L, -3);
    }
    lua_pop(L, 1);
    lua_remove(L, -2);
}

static salvo_status call_function(lua_State *L, void *context) {
    struct asking *job = context;
    const struct pattern *pattern =
        compiled_pattern_push_function(L, job->engine, job->question->pattern, job->question->function);
    int record = lua_gettop(L);
    if (lua_isnil(L, record)) script_error(L, "the pattern was changed in the midst of a step");
    push_variables(L, job, pattern);
    lua_getfield(L, record, "call");
    lua_insert(L, -2);
    lua_call(L, 1, 1);
    job->answer = lua_tonumber(L, -1);
    if (lua_type(L, -1) == LUA_TNUMBER) return SALVO_OK;
    const char *type = luaL_typename(L, -1);
    lua_getfield(L, record, "title");
    lua_pushfstring(L, "%s must return a number, got %s", lua_tostring(L, -1), type);
    lua_error(L);
    return SALVO_ERROR_SCRIPT;
}

static bool ask(void *context, const struct pattern_question *question, double *answer) {
    salvo_world *world = context;
    char title[TITLE_SIZE];
    struct callback callback = callback_for(world, question->pattern, title);
    struct asking job = {world->engine, question, 0};
    callback.function = question->function;
    bool has_returned = callback_run(&callback, call_function, &job) == OUTCOME_RETURNED;
    *answer = job.answer;
    return has_returned;
}

struct weapon_search {
    const struct handle *weapon;
    struct weapon_stance *stance;
    bool can_fire;
};

static salvo_status read_stance(lua_State *L, void *context) {
    struct weapon_search *search = context;
    salvo_world *world = search->weapon->world;
    script_world_push_anchored(L, world, search->weapon->reference);
    engine_push_core(world->engine, L, "findWeaponEye");
    lua_pushvalue(L, 1);
    lua_call(L, 1, 3);
    search->stance->damage_scale = lua_tonumber(L, 4);
    search->can_fire = to_vector(L, 2, &search->stance->eye) && to_vector(L, 3, &search->stance->gaze);
    search->stance->owner = handle_owner(L, 1);
    search->stance->team = handle_side(L, 1);
    return SALVO_OK;
}

static bool find_weapon(void *context, salvo_id weapon, struct weapon_stance *stance) {
    struct weapon_search search = {handle_find(context, weapon), stance, false};
    struct callback callback = {context, .part = NO_PART, .name = "a weapon's pattern",
                                .budget = BUDGET_CALLBACK};
    return search.weapon && !search.weapon->is_released &&
           callback_run(&callback, read_stance, &search) == OUTCOME_RETURNED && search.can_fire;
}

struct arming {
    const struct handle *weapon;
    uint32_t prefab;
};

static salvo_status combine(lua_State *L, void *context) {
    struct arming *job = context;
    salvo_engine *engine = job->weapon->world->engine;
    engine_push_core(engine, L, "findWeaponEye");
    script_world_push_anchored(L, job->weapon->world, job->weapon->reference);
    lua_call(L, 1, 4);
    int with = lua_gettop(L);
    if (lua_isnil(L, with)) return SALVO_OK;
    struct compiled_def *base = compiled_def_at(engine, job->prefab);
    lua_pushstring(L, base->prefab.name);
    job->prefab = combination_find(L, engine, base, with + 1, with)->prefab.number;
    return SALVO_OK;
}

static bool arm(void *context, salvo_id weapon, uint32_t *prefab) {
    struct arming job = {handle_find(context, weapon), *prefab};
    struct callback callback = {context, .part = NO_PART, .name = "a weapon's pattern",
                                .budget = BUDGET_CALLBACK};
    if (!job.weapon || callback_run(&callback, combine, &job) != OUTCOME_RETURNED) return false;
    *prefab = job.prefab;
    return true;
}

static void failed(void *context, name_id pattern, const struct pattern_step *step, const char *message) {
    salvo_world *world = context;
    struct failure *failure = &world->engine->failure;
    char title[TITLE_SIZE];
    struct callback callback = callback_for(world, pattern, title);
    failure_set(failure, message);
    if (step->line > 0) {
        const char *file = names_text(&world->engine->catalog.names, step->file);
        failure->line = step->line;
        (void)snprintf(failure->file, sizeof failure->file, "%s", file);
        (void)snprintf(failure->message, sizeof failure->message, "%.1024s:%d: %.4096s", file, step->line,
                       message);
    }
    report_failure(&callback);
    report_tell_scripts(world);
}

const struct pattern_hooks script_pattern_hooks = {find, ask, find_weapon, arm, failed};
