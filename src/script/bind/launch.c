#include "script/bind/launch.h"

#include "base/compiler.h"
#include "script/defs/combination.h"
#include "script/runtime/arguments.h"
#include "script/runtime/vector.h"
#include "script/state/undo.h"
#include "script/world/handle_state.h"
#include "script/world/hit_value.h"
#include "script/world/refresh.h"
#include "sim/predict.h"
#include "sim/projectile.h"
#include "sim/solve_aim.h"
#include "sim/store/shot_weapons.h"

enum {
    OPTION_POSITION,
    OPTION_DIRECTION,
    OPTION_SPEED,
    OPTION_OWNER,
    OPTION_AIM,
    OPTION_WITH,
    OPTION_LOOK_AT,
    OPTION_INHERIT_VELOCITY,
    OPTION_TEAM,
    OPTION_DATA,
    OPTION_USER_ID,
    OPTION_WEAPON,
    OPTION_DAMAGE_SCALE,
    OPTION_REWIND,
    OPTION_OUTRUNS_HISTORY,
    OPTION_DT,
    OPTION_MAX_TIME,
    OPTION_THROUGH_HITS,
    OPTION_TARGET = OPTION_THROUGH_HITS,
    OPTION_VELOCITY,
    OPTION_ARC
};

#define LAUNCH_OPTIONS                                                                                       \
    "position", "direction", "speed", "owner", "aim", "with", "lookAt", "inheritVelocity", "team", "data",   \
        "userId", "weapon", "damageScale", "rewind", "outrunsHistory"

struct launch {
    salvo_world *world;
    struct compiled_def *compiled;
    salvo_launch_def def;
    int first; /* Of the options on the stack. */
    salvo_id launcher;
    bool is_clamped;
};

struct handle *read_aim(lua_State *L, salvo_world *world, int index, const char *name,
                        salvo_launch_def *def) {
    struct handle *target = handle_test(L, index) ? optional_handle(L, world, index, name) : NULL;
    def->aim = target && handle_is_alive(target) ? target->id : 0;
    def->has_aim_point = !target && !lua_isnoneornil(L, index);
    bool is_target =
        target && (target->class == &target_class || (target->class == &projectile_class &&
                                                      (!def->aim || target->compiled->prefab.target_shape)));
    if ((target && !is_target) || (def->has_aim_point && !to_vector(L, index, &def->aim_point)))
        script_type_error(L, index, name, "a target, a targetable projectile or a point");
    return target;
}

static void read_direction(lua_State *L, struct launch *launch) {
    salvo_launch_def *def = &launch->def;
    int direction = launch->first + OPTION_DIRECTION, look_at = launch->first + OPTION_LOOK_AT;
    def->direction = optional_vector(L, direction, "direction", def->direction);
    if (lua_isnil(L, look_at)) return;
    if (!lua_isnil(L, direction)) script_error(L, "give either direction or lookAt, not both");
    if (handle_test(L, look_at)) {
        lua_getfield(L, look_at, "center");
        lua_replace(L, look_at);
    }
    def->direction = vec_sub(check_vector(L, look_at, "lookAt"), def->position);
    if (vec_is_zero(def->direction)) script_error(L, "lookAt must not be the launch position itself");
}

static void inherit_option(lua_State *L, int option, int from, int user_value) {
    if (!lua_isnil(L, option)) return;
    lua_getiuservalue(L, from, user_value);
    lua_replace(L, option);
}

static void read_sides(lua_State *L, struct launch *launch) {
    int owner = launch->first + OPTION_OWNER, weapon = launch->first + OPTION_WEAPON;
    salvo_launch_def *def = &launch->def;
    bool has_weapon = optional_handle(L, launch->world, weapon, "weapon") != NULL;
    if (has_weapon && handle_test(L, weapon)->class != &object_class)
        script_type_error(L, weapon, "weapon", "a weapon");
    if (has_weapon) launch->launcher = handle_test(L, weapon)->id;
    if (optional_handle(L, launch->world, owner, "owner")) {
        def->owner = handle_test(L, owner)->id;
        def->team = handle_side(L, owner);
    } else if (has_weapon) {
        inherit_option(L, owner, weapon, HANDLE_OWNER);
        def->owner = handle_owner(L, weapon);
    }
    if (has_weapon && (handle_team(handle_test(L, weapon)) || !def->team)) def->team = handle_side(L, weapon);
    if (!lua_isnil(L, launch->first + OPTION_TEAM))
        def->team = optional_team(L, launch->world, launch->first + OPTION_TEAM);
}

/* The prefab is at index 2 and the options at 3. What they leave out stays as it is in the def. */
static void read_launch(lua_State *L, struct launch *launch, const char *what, const char *const *names) {
    salvo_launch_def *def = &launch->def;
    lua_settop(L, 3);
    launch->compiled = compiled_def_of_projectile(L, launch->world->engine, 2);
    int first = launch->first = push_options(L, 3, what, names);
    if (!lua_isnil(L, first + OPTION_WITH))
        launch->compiled =
            combination_find(L, launch->world->engine, launch->compiled, 2, first + OPTION_WITH);
    def->size = sizeof *def;
    def->position = optional_vector(L, first + OPTION_POSITION, "position", def->position);
    read_direction(L, launch);
    def->speed = lua_isnil(L, first + OPTION_SPEED)
                     ? -1
                     : read_amount(L, first + OPTION_SPEED, "speed", 0, MAX_MAGNITUDE);
    def->inherit_velocity =
        optional_vector(L, first + OPTION_INHERIT_VELOCITY, "inheritVelocity", vec_zero());
    def->user_id = optional_user_id(L, first + OPTION_USER_ID);
    if (lua_isboolean(L, first + OPTION_AIM) && !lua_toboolean(L, first + OPTION_AIM)) {
        def->aim = 0;
        def->has_aim_point = false;
    } else if (!lua_isnil(L, first + OPTION_AIM)) {
        read_aim(L, launch->world, first + OPTION_AIM, "aim", def);
    }
    def->damage_scale = optional_number(L, first + OPTION_DAMAGE_SCALE, "damageScale",
                                        def->has_damage_scale ? def->damage_scale : 1);
    def->has_damage_scale = true;
    def->rewind = optional_number(L, first + OPTION_REWIND, "rewind", 0);
    def->outruns_history = optional_boolean(L, first + OPTION_OUTRUNS_HISTORY, "outrunsHistory");
    if (!lua_isnil(L, first + OPTION_REWIND)) def->clamped = &launch->is_clamped;
    read_sides(L, launch);
}

static struct launch plain_launch(lua_State *L) {
    return (struct launch){changeable_world_self(L), .def = {.direction = {0, 0, -1}}};
}

static int start(lua_State *L, const struct launch *launch, unsigned generation, bool is_wanted) {
    salvo_world *world = launch->world;
    salvo_engine *engine = world->engine;
    salvo_id weapon = handle_id(lua_touserdata(L, launch->first + OPTION_WEAPON));
    if (weapon && !shot_weapons_reserve(world->sim)) script_error(L, "out of memory");
    engine_charge(engine, L, COST_OF_OBJECT);
    struct projectile_handle *p = handle_prepare(L, world, &projectile_class, sizeof *p, launch->compiled);
    p->generation = generation;
    p->health = INFINITY;
    p->last = (salvo_projectile_info){.position = launch->def.position,
                                      .rotation = quat_identity(),
                                      .damage_scale = launch->def.damage_scale};
    handle_keep(L, HANDLE_DATA, launch->first + OPTION_DATA);
    handle_keep(L, HANDLE_OWNER, launch->first + OPTION_OWNER);
    handle_keep(L, HANDLE_WEAPON, launch->first + OPTION_WEAPON);

    salvo_id id = 0;
    lua_State *previous = engine_switch_thread(engine, L);
    salvo_status status = is_wanted ? projectile_create(world->sim, launch->compiled->prefab.number,
                                                        &launch->def, generation, launch->launcher, &id)
                                    : SALVO_OK;
    handle_adopt(L, &p->handle, status == SALVO_OK ? id : 0);
    if (p->handle.id) {
        world_watch_object(world->sim, id);
        if (weapon) shot_set_weapon(world->sim, id, weapon);
        projectile_start(world->sim, id);
    }
    engine_switch_thread(engine, previous);
    if (status != SALVO_ERROR_LIMIT) {
        script_check(L, engine, status);
        if (launch->def.clamped) lua_pushboolean(L, launch->is_clamped);
        return launch->def.clamped ? 2 : 1;
    }
    lua_pushnil(L);
    lua_pushstring(L, engine->catalog.error.message);
    return 2;
}

static const char *const launch_options[] = {LAUNCH_OPTIONS, NULL};

int world_launch(lua_State *L) {
    struct launch launch = plain_launch(L);
    read_launch(L, &launch, "launch", launch_options);
    return start(L, &launch, 0, true);
}

int projectile_launch_method(lua_State *L) {
    struct projectile_handle *parent = class_self(L, &projectile_class);
    bool is_wanted = handle_may_change(L, &parent->handle, "launch from it");
    script_world_need_open(L, parent->handle.world);
    salvo_projectile_info info = projectile_handle_read(&parent->handle);
    struct launch launch = {parent->handle.world, .def = {.position = info.position,
                                                          .direction = quat_forward(info.rotation),
                                                          .aim = info.aim,
                                                          .aim_point = info.aim_point,
                                                          .has_aim_point = info.has_aim_point && !info.aim,
                                                          .owner = info.owner,
                                                          .team = info.team,
                                                          .damage_scale = info.damage_scale,
                                                          .has_damage_scale = true}};
    if (is_wanted) launch.def.direction = projectile_forward(launch.world->sim, parent->handle.id);
    read_launch(L, &launch, "launch", launch_options);
    inherit_option(L, launch.first + OPTION_OWNER, 1, HANDLE_OWNER);
    inherit_option(L, launch.first + OPTION_WEAPON, 1, HANDLE_WEAPON);
    launch.launcher = parent->handle.id;
    return start(L, &launch, parent->generation + 1, is_wanted);
}

/* ---- Prediction ---- */

struct ghost {
    const struct launch *launch;
    lua_State *L;
    salvo_id id;
};

static int set_ghost_values(lua_State *L) {
    const struct ghost *ghost = lua_touserdata(L, 1);
    salvo_world *world = ghost->launch->world;
    engine_push_core(world->engine, L, "copy");
    lua_pushvalue(L, 2);
    lua_call(L, 1, 1);
    handle_push(L, world, ghost->id);
    handle_keep(L, HANDLE_DATA, -2);
    handle_keep(L, HANDLE_WEAPON, 3);
    return 0;
}

/* Gives the predicted projectile a copy of `data`, and its weapon. If memory runs out here, its own callbacks
 * report that. */
static void prepare_ghost(void *context, salvo_id id) {
    struct ghost *ghost = context;
    lua_State *L = ghost->L;
    int data = ghost->launch->first + OPTION_DATA, weapon = ghost->launch->first + OPTION_WEAPON;
    if (lua_isnil(L, data) && lua_isnil(L, weapon)) return;
    ghost->id = id;
    lua_pushcfunction(L, set_ghost_values);
    lua_pushlightuserdata(L, ghost);
    lua_pushvalue(L, data);
    lua_pushvalue(L, weapon);
    if (lua_pcall(L, 3, 0, 0) != LUA_OK) lua_pop(L, 1);
}

static struct prediction_def read_prediction(lua_State *L, struct ghost *ghost) {
    const struct launch *launch = ghost->launch;
    struct prediction_def def = {launch->compiled->prefab.number, launch->def,
                                 .prepare = prepare_ghost,        .context = ghost,
                                 .finish = undo_prediction,       .finish_context = launch->world};
    def.dt = optional_number(L, launch->first + OPTION_DT, "dt", PREDICTION_DT);
    def.max_time = optional_number(L, launch->first + OPTION_MAX_TIME, "maxTime", PREDICTION_MAX_TIME);
    worlds_catch_up(launch->world->engine);
    return def;
}

static void set_number(lua_State *L, const char *key, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, key);
}

static int push_prediction(lua_State *L) {
    salvo_world *world = lua_touserdata(L, 1);
    const struct prediction *prediction = lua_touserdata(L, 2);
    lua_createtable(L, 0, 3);
    lua_createtable(L, (int)prediction->points.count, 0);
    for (size_t i = 0; i < prediction->points.count; i++) {
        push_vector(L, prediction->points.items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "points");
    set_number(L, "time", prediction->time);
    if (!prediction->has_hit) return 1;
    push_hit(L, world, &prediction->hit, prediction->hit_time);
    lua_setfield(L, -2, "hit");
    return 1;
}

/* This and solve_aim are apart from the reading of the options, whose metamethods may predict again, to keep
 * their large frames out of that recursion. */
NEVER_INLINE static int predict(lua_State *L, const struct launch *launch) {
    salvo_engine *engine = launch->world->engine;
    struct ghost ghost = {launch, L, 0};
    struct prediction_def def = read_prediction(L, &ghost);
    def.through_hits = optional_boolean(L, launch->first + OPTION_THROUGH_HITS, "throughHits");

    struct prediction prediction = {0};
    lua_State *previous = engine_switch_thread(engine, L);
    salvo_status status = world_predict(launch->world->sim, &def, &prediction);
    engine_switch_thread(engine, previous);
    size_t ticks = prediction.points.count;
    lua_pushcfunction(L, push_prediction);
    lua_pushlightuserdata(L, launch->world);
    lua_pushlightuserdata(L, &prediction);
    int pushed = status == SALVO_OK ? lua_pcall(L, 2, 1, 0) : LUA_OK;
    array_free(&engine->def.allocator, &prediction.points);
    if (pushed != LUA_OK) return lua_error(L);
    script_check(L, engine, status);
    engine_charge(engine, L, ticks * COST_OF_QUERY);
    return 1;
}

int world_predict_method(lua_State *L) {
    static const char *const names[] = {LAUNCH_OPTIONS, "dt", "maxTime", "throughHits", NULL};
    struct launch launch = plain_launch(L);
    read_launch(L, &launch, "predict", names);
    return predict(L, &launch);
}

NEVER_INLINE static int solve_aim(lua_State *L, const struct launch *launch, vector velocity, bool is_high,
                                  bool is_dead) {
    salvo_engine *engine = launch->world->engine;
    struct ghost ghost = {launch, L, 0};
    struct prediction_def def = read_prediction(L, &ghost);
    engine_charge(engine, L, COST_OF_WORLD);

    salvo_aim solution = {.refusal = "the target is no longer alive"};
    lua_State *previous = engine_switch_thread(engine, L);
    salvo_status status =
        is_dead ? SALVO_OK : world_solve_aim(launch->world->sim, &def, velocity, is_high, &solution);
    engine_switch_thread(engine, previous);
    script_check(L, engine, status);
    if (solution.refusal) {
        lua_pushnil(L);
        lua_pushstring(L, solution.refusal);
        return 2;
    }
    lua_createtable(L, 0, 4);
    push_vector(L, solution.direction);
    lua_setfield(L, -2, "direction");
    push_vector(L, solution.point);
    lua_setfield(L, -2, "point");
    set_number(L, "time", solution.time);
    set_number(L, "missDistance", solution.miss_distance);
    return 1;
}

int world_solve_aim_method(lua_State *L) {
    static const char *const names[] = {LAUNCH_OPTIONS, "dt", "maxTime", "target", "velocity", "arc", NULL};
    static const char *const arcs[] = {"low", "high", NULL};
    struct launch launch = plain_launch(L);
    read_launch(L, &launch, "solveAim", names);
    int first = launch.first;
    if (launch.def.rewind != 0) script_error(L, "solveAim aims from the present, so it takes no rewind");
    if (lua_isnil(L, first + OPTION_TARGET))
        script_type_error(L, first + OPTION_TARGET, "target", "a target or a point");
    bool is_dead = read_aim(L, launch.world, first + OPTION_TARGET, "target", &launch.def) && !launch.def.aim;
    vector velocity = optional_vector(L, first + OPTION_VELOCITY, "velocity", vec_zero());
    bool is_high = !lua_isnil(L, first + OPTION_ARC) && read_choice(L, first + OPTION_ARC, "arc", arcs) == 1;
    return solve_aim(L, &launch, velocity, is_high, is_dead);
}
