/* A weave written in Lua: with numbers, with vec3 and as a kernel, in the open air above a plane. A steering
 * costs what a tick takes beyond that of a straight flight. */
#include "bench.h"
#include "measure.h"
#include "report.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

#define TICK (1.0 / 60)
/* As the engine's own hook. */
#define HOOK_INSTRUCTIONS 1000

static const char with_vectors[] = "function(self, p, dt)\n"
                                   "  local side = p.forward:cross { 0, 1, 0 }\n"
                                   "  local push = self.amplitude * salvo.math.sin(p.age * self.frequency)\n"
                                   "  if p.age > 2 then push = push / 2 end\n"
                                   "  return p.velocity + side * (push * dt)\n"
                                   "end";

static const char with_numbers[] = "function(self, p, dt)\n"
                                   "  local x, y, z = p:getVelocity()\n"
                                   "  local age = p.age\n"
                                   "  local push = self.amplitude * sin(age * self.frequency)\n"
                                   "  if age > 2 then push = push / 2 end\n"
                                   "  local turn = push * dt / sqrt(x * x + y * y + z * z)\n"
                                   "  return x - z * turn, y, z + x * turn\n"
                                   "end";

static const char preamble[] = "local sin, sqrt = math.sin, math.sqrt\n";

struct weaving {
    salvo_engine *engine;
    salvo_world *world;
};

static struct tick weaving_tick(void *state) {
    const struct weaving *weaving = state;
    require_ok(weaving->engine, salvo_world_step(weaving->world, TICK));
    return (struct tick){.items = salvo_world_projectile_count(weaving->world)};
}

static void weaving_destroy(void *state) {
    salvo_engine_destroy(((struct weaving *)state)->engine);
    free(state);
}

static void add_ground(salvo_engine *engine, salvo_world *world) {
    salvo_body_def ground = salvo_body_def_default();
    salvo_shape *plane;
    require_ok(engine, salvo_shape_plane(engine, (salvo_vec3){0, 1, 0}, &plane));
    ground.shape = plane;
    ground.position.y = -5;
    require_ok(engine, salvo_collider_add(world, &ground, NULL));
    salvo_shape_release(plane);
}

static struct method weaving_method(const char *name, const char *wrapper, const char *function,
                                    size_t count) {
    char source[2048];
    snprintf(source, sizeof source,
             "local salvo = require 'salvo'\n%s"
             "local Weave = salvo.component 'Weave' { amplitude = 4, frequency = 6 }\n"
             "Weave.calculateVelocity = %s(%s)\n"
             "salvo.projectile 'shot' { maxLifeTime = false, components = { Weave {} } }",
             preamble, wrapper, function);
    struct weaving *weaving = allocate(1, sizeof *weaving);
    salvo_engine *engine = weaving->engine = start_engine(source);
    salvo_world_def def = salvo_world_def_default();
    salvo_prefab prefab;
    require_ok(engine, salvo_prefab_find(engine, "shot", &prefab));
    require_ok(engine, salvo_world_create(engine, &def, &weaving->world));
    add_ground(engine, weaving->world);
    salvo_launch_def launch = salvo_launch_def_default();
    /* Launches are spread over ticks, so that ages differ. */
    for (size_t i = 0; i < count; i++) {
        launch.direction = (salvo_vec3){(double)(i % 19) - 9, (double)(i % 5), 10};
        require_ok(engine, salvo_launch(weaving->world, prefab, &launch, NULL));
        if (i % (count / 50) == 0) weaving_tick(weaving);
    }
    return (struct method){name, weaving, weaving_tick, weaving_destroy, .ticks_per_round = 10};
}

/* ---- The least that calling the same function can cost: a `self` and a userdata each, and no engine ---- */

struct bare_projectile {
    double velocity[3], age;
};

struct bare {
    lua_State *L;
    size_t count;
    struct bare_projectile **projectiles;
};

enum {
    BARE_FUNCTION = 1,
    BARE_ARGUMENTS
};

static int bare_velocity(lua_State *L) {
    const struct bare_projectile *p = lua_touserdata(L, 1);
    for (int axis = 0; axis < 3; axis++)
        lua_pushnumber(L, p->velocity[axis]);
    return 3;
}

static int bare_index(lua_State *L) {
    if (*lua_tostring(L, 2) == 'a')
        lua_pushnumber(L, ((const struct bare_projectile *)lua_touserdata(L, 1))->age);
    else
        lua_pushcfunction(L, bare_velocity);
    return 1;
}

static void bare_hook(lua_State *L, lua_Debug *event) {
    (void)L;
    (void)event;
}

static struct tick bare_tick(void *state) {
    const struct bare *bare = state;
    lua_State *L = bare->L;
    for (size_t i = 0; i < bare->count; i++) {
        lua_pushvalue(L, BARE_FUNCTION);
        lua_rawgeti(L, BARE_ARGUMENTS, 2 * (lua_Integer)i + 1);
        lua_rawgeti(L, BARE_ARGUMENTS, 2 * (lua_Integer)i + 2);
        lua_pushnumber(L, TICK);
        if (lua_pcall(L, 3, 3, 0) != LUA_OK) fail("%s", lua_tostring(L, -1));
        for (int axis = 0; axis < 3; axis++)
            bare->projectiles[i]->velocity[axis] = lua_tonumber(L, axis - 3);
        bare->projectiles[i]->age += TICK;
        lua_pop(L, 3);
    }
    return (struct tick){.items = bare->count};
}

static void bare_destroy(void *state) {
    struct bare *bare = state;
    lua_close(bare->L);
    free((void *)bare->projectiles);
    free(bare);
}

static struct method bare_method(size_t count) {
    struct bare *bare = allocate(1, sizeof *bare);
    *bare = (struct bare){luaL_newstate(), count, allocate(count, sizeof(void *))};
    lua_State *L = bare->L;
    luaL_openlibs(L);
    char source[1024];
    snprintf(source, sizeof source, "%sreturn %s, {}, { __index = { amplitude = 4, frequency = 6 } }, {}",
             preamble, with_numbers);
    if (luaL_dostring(L, source)) fail("%s", lua_tostring(L, -1));
    int self_metatable = BARE_ARGUMENTS + 1, projectile_metatable = BARE_ARGUMENTS + 2;
    lua_pushcfunction(L, bare_index);
    lua_setfield(L, projectile_metatable, "__index");
    for (size_t i = 0; i < count; i++) {
        lua_newtable(L);
        lua_pushvalue(L, self_metatable);
        lua_setmetatable(L, -2);
        lua_rawseti(L, BARE_ARGUMENTS, 2 * (lua_Integer)i + 1);
        struct bare_projectile *p = bare->projectiles[i] = lua_newuserdatauv(L, sizeof *p, 0);
        *p = (struct bare_projectile){{(double)(i % 19) - 9, (double)(i % 5), 10},
                                      (double)i * 50 / (double)count * TICK};
        lua_pushvalue(L, projectile_metatable);
        lua_setmetatable(L, -2);
        lua_rawseti(L, BARE_ARGUMENTS, 2 * (lua_Integer)i + 2);
    }
    lua_sethook(L, bare_hook, LUA_MASKCOUNT, HOOK_INSTRUCTIONS);
    return (struct method){"bare lua_pcall, numbers", bare, bare_tick, bare_destroy, .ticks_per_round = 10};
}

/* ---- The comparison ---- */

enum {
    STRAIGHT,
    BARE,
    NUMBERS,
    VECTORS,
    KERNEL,
    METHOD_COUNT
};

static uint64_t hash_of(const struct method *method) {
    return salvo_world_hash(((const struct weaving *)method->state)->world);
}

void bench_scripted(const struct settings *settings, struct report *report) {
    size_t count = settings->quick ? 200 : 10000;
    printf("\nscripted: %zu projectiles with a weave in Lua\n", count);
    struct method methods[METHOD_COUNT] = {
        [STRAIGHT] = weaving_method("Salvo, no steering", "", "nil", count),
        [BARE] = bare_method(count),
        [NUMBERS] = weaving_method("Salvo, plain, numbers", "", with_numbers, count),
        [VECTORS] = weaving_method("Salvo, plain, vec3", "", with_vectors, count),
        [KERNEL] = weaving_method("Salvo, kernel", "salvo.kernel", with_vectors, count)};
    measure(methods, METHOD_COUNT, settings->rounds);
    methods_print(methods, METHOD_COUNT, "projectile-tick");
    bool agree = hash_of(&methods[KERNEL]) == hash_of(&methods[VECTORS]);
    printf("  The kernel's world and the plain function's have %s.\n",
           agree ? "one hash" : "DIFFERENT hashes");
    report->invalid |= !agree;

    for (size_t method = NUMBERS; method < METHOD_COUNT; method++)
        for (size_t round = 0; round < methods[method].round_count; round++)
            methods[method].round_costs[round] -= methods[STRAIGHT].round_costs[round];
    report_add(report, cost_ratio(&methods[NUMBERS], &methods[BARE]), AT_MOST, 1.3, "x",
               "scripted: plain steering with numbers, to a bare lua_pcall");
    report_add(report, cost_ratio(&methods[VECTORS], &methods[KERNEL]), AT_LEAST, 50, "x",
               "scripted: kernel steering against plain vec3");
    methods_destroy(methods, METHOD_COUNT);
}
