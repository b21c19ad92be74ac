/* A mistake that wastes a budget or the memory costs one error and about one budget, however many objects
 * share it. Work is counted in turns of the scripts' loops, never by the clock. */
#include "host.h"

#include <stdio.h>

enum {
    BUDGET = 200000
};

/* Each turn is at least four instructions: a get, an add, a set and a jump. */
#define SPIN "local d = world.data while true do d.turns = d.turns + 1 end"
#define MOST_TURNS (BUDGET / 4.0)

static void run(struct host *host, const char *source) {
    char text[2048];
    (void)snprintf(
        text, sizeof text,
        SCRIPT("salvo.projectile 'runner' { onLaunch = function(_, p) local world = p.world %s end }"),
        source);
    ASSERT_OK(host, salvo_load_string(host->engine, text, "runner.lua"));
    host_launch(host, "runner");
}

static void start(struct host *host, salvo_engine_def def, const char *source) {
    host_start(host, &def, source);
    ASSERT_OK(host,
              salvo_object_set(host->world, 0, "data.turns", (salvo_value){SALVO_NUMBER, .as.number = 0}));
}

static void start_with_budget(struct host *host, const char *source) {
    salvo_engine_def def = host_def(host);
    def.callback_budget = BUDGET;
    start(host, def, source);
}

static double turns(struct host *host) {
    return host_get(host, 0, "data.turns").as.number;
}

static void launch_many(struct host *host, const char *prefab, int count) {
    for (int i = 0; i < count; i++)
        host_launch(host, prefab);
}

#define FAULTY(fields)                                                                                       \
    SCRIPT("local T = {} function T:spin(owner) local world = owner.world " SPIN                             \
           " end salvo.projectile 'faulty' { " fields " }")

static const char *const shared_loops[] = {
    FAULTY("onUpdate = function(_, p) T:spin(p) end"),
    FAULTY("onLaunch = function(_, p) T:spin(p) end"),
    FAULTY("calculateVelocity = function(_, p) T:spin(p) end"),
    FAULTY("spin = T.spin, onLaunch = function(self, p) p:after(0.15, self, 'spin') end"),
    FAULTY("onLaunch = function(_, p) p:every(0.15, T, 'spin') end"),
    FAULTY("onLaunch = function(_, p) p:after(0.15, { go = function(_, q) T:spin(q) end }, 'go') end"),
    FAULTY("spin = T.spin, onUpdate = function(_, p) p:sendMessage 'spin' end"),
    FAULTY("onLaunch = function(_, p) p.world:addTarget { position = { 0, 99, 0 }, onDamage = function(t) "
           "T:spin(t) end }:damage(1) end"),
};

START_TEST(a_loop_that_many_share_costs_one_budget) {
    struct host host = {0};
    start_with_budget(&host, shared_loops[_i / 2]);
    launch_many(&host, "faulty", _i % 2 ? 100 : _i == 0 ? 100000 : 1000);
    host_run(&host, 3, 0.1);
    launch_many(&host, "faulty", 10);
    host_run(&host, 3, 0.1);
    ck_assert_uint_eq(host.error_count, 1);
    ASSERT_HAS(host.log, "ran past its budget");
    ck_assert_double_gt(turns(&host), 0);
    ck_assert_double_le(turns(&host), MOST_TURNS);
    host_stop(&host);
}
END_TEST

START_TEST(an_endless_recursion_that_many_share_is_stopped_too) {
    struct host host = {0};
    start(&host, host_def(&host),
          SCRIPT("local function f() return 1 + f() end salvo.projectile 'faulty' { onUpdate = function(_, p)"
                 " p.world.data.turns = p.world.data.turns + 1 f() end }"));
    launch_many(&host, "faulty", 1000);
    host_run(&host, 1, 0.1);
    ck_assert_uint_eq(host.error_count, 1);
    /* Filling a million stack slots allocates 16 MB, which is a twentieth of the budget at the least. */
    ck_assert_double_le(turns(&host), 20);
    host_stop(&host);
}
END_TEST

#define COUNTER "onUpdate = function(_, p) p.data.ticks = (p.data.ticks or 0) + 1 end"

START_TEST(the_loop_is_blamed_and_not_what_it_calls) {
    struct host host = {0};
    start_with_budget(&host, SCRIPT("salvo.projectile 'sound' { onLaunch = function(_, p) for i = 1, 3000 do "
                                    "end p.data.armed = true end }"
                                    "salvo.projectile 'faulty' { onUpdate = function(_, p) local d = "
                                    "p.world.data d.turns = d.turns + 1"
                                    " while true do p:launch 'sound' end end }"));
    launch_many(&host, "faulty", 100);
    host_run(&host, 2, 0.1);
    ck_assert_double_eq(turns(&host), 1);
    ck_assert(host_get(&host, host_launch(&host, "sound"), "data.armed").type == SALVO_BOOLEAN);
    host_stop(&host);
}
END_TEST

START_TEST(an_ordinary_error_stops_only_its_own_projectile) {
    struct host host = {0};
    start_with_budget(&host, SCRIPT("salvo.projectile 'shot' { onUpdate = function(_, p) "
                                    "assert(p.data.isSound) p.data.ran = true end }"));
    launch_many(&host, "shot", 5000);
    host_run(&host, 1, 0.1);
    salvo_id sound = host_launch(&host, "shot");
    ASSERT_OK(&host, salvo_object_set(host.world, sound, "data.isSound",
                                      (salvo_value){SALVO_BOOLEAN, .as.boolean = true}));
    host_run(&host, 1, 0.1);
    ck_assert(host_get(&host, sound, "data.ran").type == SALVO_BOOLEAN);
    host_stop(&host);
}
END_TEST

START_TEST(another_method_of_the_same_name_still_runs) {
    struct host host = {0};
    start_with_budget(&host, NULL);
    run(&host,
        "world:every(0.1, { tick = function() " SPIN " end }, 'tick')\n"
        "world:every(0.1, { tick = function() world.data.ticks = (world.data.ticks or 0) + 1 end }, 'tick')");
    host_run(&host, 1, 0.55);
    ck_assert_double_eq(host_get(&host, 0, "data.ticks").as.number, 5);
    host_stop(&host);
}
END_TEST

START_TEST(a_reload_lets_it_run_again) {
    struct host host = {0};
    start_with_budget(&host, shared_loops[0]);
    host_launch(&host, "faulty");
    salvo_id second = host_launch(&host, "faulty");
    host_run(&host, 1, 0.1);
    ASSERT_OK(&host, salvo_load_string(host.engine, FAULTY(COUNTER), "game.lua"));
    host_run(&host, 3, 0.1);
    ck_assert_double_eq(host_get(&host, second, "data.ticks").as.number, 3);
    host_stop(&host);
}
END_TEST

START_TEST(a_loop_in_a_prediction_stops_no_real_projectile) {
    struct host host = {0};
    /* A prediction's writes to `data` are undone, so these turns are counted in a local. */
    start_with_budget(&host, "local turns = 0 " FAULTY(
                                 "onUpdate = function(_, p) while p.predicting do turns = turns + 1 end "
                                 "p.world.data.turns = turns p.data.ticks = (p.data.ticks or 0) + 1 end"));
    salvo_prefab prefab;
    const salvo_prediction *prediction;
    ASSERT_OK(&host, salvo_prefab_find(host.engine, "faulty", &prefab));
    for (int i = 0; i < 10; i++)
        ASSERT_OK(&host, salvo_world_predict(host.world, prefab, NULL, NULL, &prediction));
    salvo_id real = host_launch(&host, "faulty");
    host_run(&host, 3, 0.1);
    ck_assert_double_gt(turns(&host), 0);
    ck_assert_double_le(turns(&host), MOST_TURNS);
    ck_assert_double_eq(host_get(&host, real, "data.ticks").as.number, 3);
    host_stop(&host);
}
END_TEST

/* ---- Work in C ---- */

#define CROWD                                                                                                \
    "for i = 1, 200 do world:addTarget { shape = salvo.sphere(0.5), position = { i % 20 - 10, 0, -2 - i // " \
    "20 * 2 } } end "
#define FLIGHTS(world) "for i = 1, 500 do " world ":launch('sound', { position = { i, 9, 0 } }) end "
#define KEYS "local t = {} for i = 1, 4096 do t[-i] = i end "

/* `items` is how many things one call cannot avoid looking at. Each must cost an instruction or more. */
static const struct {
    const char *setup, *call;
    double items;
} engine_calls[] = {
    {CROWD, "world:sweepBlade({ { 0, 0, 0 }, { -50, 0, -1 } }, { { 0, 0, 0 }, { 0, 0, -50 } })", 1000},
    {CROWD, "world:sweep({ 0, 20, -12 }, { 0, -5, 0 }, 17)", 100},
    {"world:addCollider { shape = salvo.loadMesh 'fan.obj' } ", "world:sweep({ 0, 20, 0 }, { 0, -30, 0 }, 5)",
     2000},
    {CROWD, "world:findTargets({ 0, 0, 0 }, 99)", 200 * 7 /* A sort of them. */},
    {FLIGHTS("world"), "world:findProjectiles({ 0, 0, 0 }, 999)", 500 * 2},
    {FLIGHTS("world"), "world:projectiles()", 500 * 8},
    {FLIGHTS("world"), "world:hash()", 500 * 6 /* Each number of a position and a velocity. */},
    {"local other = salvo.newWorld() " FLIGHTS("other"), "other:step(0.01)", 500},
    {"", "world:predict('sound', { dt = 0.01, maxTime = 2 })", 200 * 30},
    {"", "world:solveAim('sound', { target = { 30, 0, 0 } })", 1000},
    {KEYS, "pairs(t)", 4096 * 12},
    {KEYS, "next(t)", 4096 * 2},
    {"", "salvo.loadMesh 'fan.obj'", 2000 * 8 /* Each byte. */},
};

static const char *read_fan(void *context, const char *path, size_t *size) {
    static char text[32 + 2000 * 8];
    (void)context, (void)path;
    char *end = stpcpy(text, "v 0 0 0\nv 1 0 0\nv 0 0 1\n");
    for (int i = 0; i < 2000; i++)
        end = stpcpy(end, "f 1 2 3\n");
    *size = (size_t)(end - text);
    return text;
}

START_TEST(a_loop_of_engine_calls_pays_for_their_work) {
    enum {
        ROOMY_BUDGET = 1000000
    };
    struct host host = {0};
    char source[1024];
    salvo_engine_def def = host_def(&host);
    def.callback_budget = ROOMY_BUDGET;
    def.file_reader.read = read_fan;
    start(&host, def,
          SCRIPT("salvo.projectile 'sound' { components = { salvo.GravityMovement { drag = 0.1 } } }"));
    (void)snprintf(source, sizeof source, "%s while true do %s world.data.turns = world.data.turns + 1 end",
                   engine_calls[_i].setup, engine_calls[_i].call);
    run(&host, source);
    ck_assert_uint_eq(host.error_count, 1);
    ASSERT_HAS(host.log, "ran past its budget");
    ck_assert_double_ge(turns(&host), 1);
    ck_assert_double_le(turns(&host), ROOMY_BUDGET / engine_calls[_i].items);
    host_stop(&host);
}
END_TEST

START_TEST(a_script_does_not_pay_for_the_hosts_steps) {
    struct host host = {0};
    start_with_budget(&host, SCRIPT("salvo.projectile 'sound' { maxLifeTime = false, components = { "
                                    "salvo.GravityMovement { drag = 0.1 } } }"));
    launch_many(&host, "sound", 1000);
    host_run(&host, 300, 0.01);
    run(&host, "world:raycast({ 0, 0, 0 }, { 1, 0, 0 }) for _ = 1, 150000 do end");
    ck_assert_uint_eq(host.error_count, 0);
    host_stop(&host);
}
END_TEST

/* ---- Memory ---- */

START_TEST(a_timer_that_multiplies_fills_the_memory_once) {
    struct host host = {0};
    salvo_engine_def def = host_def(&host);
    def.max_script_bytes = 16 << 20;
    start(&host, def,
          SCRIPT("salvo.projectile 'sound' { maxLifeTime = false, onUpdate = function(_, p) p.data.last = { "
                 "p.age } end }"));
    salvo_id sound = host_launch(&host, "sound");
    run(&host, "local T = {} function T:tick() world:every(0.1, self, 'tick') end T:tick()");
    host_run(&host, 30, 0.1);
    ck_assert_uint_eq(host.error_count, 1);
    ASSERT_HAS(host.log, "out of memory");
    ck_assert_uint_le(salvo_engine_unhandled_errors(host.engine), 2);
    ck_assert_double_eq_tol(host_get(&host, sound, "data.last.1").as.number, 3, 1e-6);
    host_stop(&host);
}
END_TEST

#define HOARDER(body)                                                                                        \
    SCRIPT("local kept = {} local Hoarder = salvo.component 'Hoarder' { onUpdate = function(self, p) " body  \
           " end }"                                                                                          \
           "salvo.projectile 'greedy' { maxLifeTime = false, components = { Hoarder {} } }"                  \
           "salvo.projectile 'sound' { maxLifeTime = false, onUpdate = function(self, p) local made = {}"    \
           " for i = 1, 100 do made[i] = p.position * i end self.made = made"                                \
           " p.world.data.turns = p.world.data.turns + 1 end }")

static const char *const hoarders[] = {
    HOARDER("for _ = 1, 20 do kept = { kept } end"),
    HOARDER("while true do kept = { kept } end"),
    HOARDER("kept[#kept + 1] = ('x'):rep(900) .. #kept"),
    HOARDER("for _ = 1, 20 do p.data.chain = { p.data.chain } end"),
    HOARDER("for _ = 1, 20 do p.world.data.chain = { p.world.data.chain } end"),
    HOARDER("for _ = 1, 20 do self.chain = { self.chain } end"),
};

START_TEST(a_hoarder_starves_nobody_else) {
    enum {
        STEPS = 150,
        SOUND = 20
    };
    struct host host = {0};
    salvo_engine_def def = host_def(&host);
    def.max_script_bytes = 8 << 20;
    /* Less than a collection of this heap is charged, as the default budget is for the default heap. */
    if (_i % 2) def.callback_budget = 400000;
    start(&host, def, hoarders[_i / 2]);
    launch_many(&host, "greedy", 100);
    launch_many(&host, "sound", SOUND);
    host_run(&host, STEPS, 0.1);
    ck_assert_uint_eq(host.error_count, 1);
    ASSERT_HAS(host.log, "Hoarder:onUpdate");
    ck_assert_double_eq(turns(&host), STEPS * SOUND);
    ck_assert_uint_le(salvo_engine_unhandled_errors(host.engine), 2);
    ASSERT_OK(&host, salvo_load_string(host.engine, SCRIPT("salvo.projectile 'later' {}"), "later.lua"));
    host_stop(&host);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("runaways");
    TCase *tests = tcase_create("runaways");
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, a_loop_that_many_share_costs_one_budget, 0,
                        2 * (int)(sizeof shared_loops / sizeof *shared_loops));
    tcase_add_test(tests, an_endless_recursion_that_many_share_is_stopped_too);
    tcase_add_test(tests, the_loop_is_blamed_and_not_what_it_calls);
    tcase_add_test(tests, an_ordinary_error_stops_only_its_own_projectile);
    tcase_add_test(tests, another_method_of_the_same_name_still_runs);
    tcase_add_test(tests, a_reload_lets_it_run_again);
    tcase_add_test(tests, a_loop_in_a_prediction_stops_no_real_projectile);
    tcase_add_loop_test(tests, a_loop_of_engine_calls_pays_for_their_work, 0,
                        (int)(sizeof engine_calls / sizeof *engine_calls));
    tcase_add_test(tests, a_script_does_not_pay_for_the_hosts_steps);
    tcase_add_test(tests, a_timer_that_multiplies_fills_the_memory_once);
    tcase_add_loop_test(tests, a_hoarder_starves_nobody_else, 0,
                        2 * (int)(sizeof hoarders / sizeof *hoarders));
    suite_add_tcase(suite, tests);
    return suite;
}
