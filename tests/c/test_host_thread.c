/* The host's thread may be in any floating-point mode and any locale, and may have a small stack. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for feenableexcept */
#include "host.h"

#include <fenv.h>
#include <lauxlib.h>
#include <locale.h>
#include <lualib.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

/* ---- The floating-point mode ---- */

enum mode {
    MODE_DEFAULT,
    MODE_UPWARD,
    MODE_TOWARD_ZERO,
    MODE_FLUSH_TO_ZERO,
    MODE_TRAPS,
    MODE_COUNT
};

/* False if this platform has no such mode. */
static bool set_mode(enum mode mode) {
    fesetenv(FE_DFL_ENV);
    switch (mode) {
    case MODE_UPWARD: return fesetround(FE_UPWARD) == 0;
    case MODE_TOWARD_ZERO: return fesetround(FE_TOWARDZERO) == 0;
#if defined(__SSE2__)
    case MODE_FLUSH_TO_ZERO: _mm_setcsr(_mm_getcsr() | 0x8040); return true;
#endif
#if defined(__GLIBC__)
    case MODE_TRAPS: return feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) != -1;
#endif
    default: return mode == MODE_DEFAULT;
    }
}

/* Told by what arithmetic does, not by the registers that the library reads. */
static enum mode present_mode(void) {
    volatile double one = 1, tiny = 0x1p-60, least_normal = 0x1p-1022;
#if defined(__GLIBC__)
    if (fegetexcept() & FE_INVALID) return MODE_TRAPS;
#endif
    if (one + tiny > 1) return MODE_UPWARD;
    if (one - tiny < 1) return MODE_TOWARD_ZERO;
    return least_normal / 2 == 0 ? MODE_FLUSH_TO_ZERO : MODE_DEFAULT;
}

#define DEFINITIONS                                                                                          \
    "salvo.projectile 'slow' { maxLifeTime = false, components = { salvo.GravityMovement { drag = 20 } } }"  \
    "salvo.projectile 'shot' { startSpeed = 33.3, components = { salvo.GravityMovement {} } }"               \
    "salvo.projectile 'scripted' { calculateVelocity = function(_, p, dt) return p.velocity * (1 - dt / 3) " \
    "end }"

/* Each task runs on a new thread, which inherits the host's mode. */
struct job {
    void (*task)(void *data, size_t index);
    void *data;
    size_t index;
};

static void *run_job(void *context) {
    const struct job *job = context;
    enum mode mode = present_mode();
    job->task(job->data, job->index);
    return present_mode() == mode ? NULL : context;
}

static void run_on_new_threads(void *batches, void (*task)(void *data, size_t index), void *data,
                               size_t count) {
    ++*(int *)batches;
    for (size_t i = 0; i < count; i++) {
        pthread_t thread;
        void *has_changed;
        struct job job = {task, data, i};
        ck_assert_int_eq(pthread_create(&thread, NULL, run_job, &job), 0);
        pthread_join(thread, &has_changed);
        ck_assert_ptr_null(has_changed);
    }
}

enum threads {
    THREADS_NONE,
    THREADS_OWN,
    THREADS_HOSTS,
    THREADS_COUNT
};

static uint64_t play(enum threads threads) {
    struct host host = {0};
    int batches = 0;
    salvo_engine_def def = host_def(&host);
    def.thread_count = threads == THREADS_OWN ? 3 : 1;
    if (threads == THREADS_HOSTS) def.tasks = (salvo_task_system){run_on_new_threads, &batches};
    host_start(&host, &def, SCRIPT(DEFINITIONS));
    salvo_body_def wall = salvo_body_def_default();
    salvo_shape *shape;
    ASSERT_OK(&host, salvo_shape_sphere(host.engine, 3.25, &shape));
    wall.shape = shape;
    wall.position = (salvo_vec3){20, -1, 1};
    wall.velocity = (salvo_vec3){-1, 0, 0};
    ASSERT_OK(&host, salvo_collider_add(host.world, &wall, NULL));
    host_launch(&host, "slow");
    host_launch(&host, "scripted");
    for (int i = 0; i < (threads == THREADS_NONE ? 1 : 20000); i++)
        host_launch(&host, "shot");
    uint64_t hash = 0;
    for (int second = 0; second < 6; second++) {
        host_run(&host, 16, 0.0625);
        hash = hash * 31 + salvo_world_hash(host.world);
    }
    ck_assert_int_eq(batches > 0, threads == THREADS_HOSTS);
    ck_assert_uint_eq(host.error_count, 0);
    host_stop(&host);
    return hash;
}

START_TEST(the_mode_changes_no_result_and_is_kept) {
    enum mode mode = 1 + _i / THREADS_COUNT;
    uint64_t expected = play(_i % THREADS_COUNT);
    if (!set_mode(mode)) SKIP_TEST("no such mode");
    uint64_t hash = play(_i % THREADS_COUNT);
    ck_assert_int_eq(present_mode(), mode);
    set_mode(MODE_DEFAULT);
    ck_assert_uint_eq(hash, expected);
}
END_TEST

static int set_mode_from_lua(lua_State *L) {
    set_mode((enum mode)lua_tointeger(L, 1));
    return 0;
}

/* The host's own code here does no arithmetic. `step` is fetched before the mode changes. */
static lua_Integer play_in_lua(enum mode mode) {
    static const char source[] =
        "local setMode, mode = ... local salvo = require 'salvo' " DEFINITIONS
        "local step = salvo.newWorld().step setMode(mode)"
        "local world = salvo.newWorld { up = { 0.1, 1, 0 } } "
        "world:addCollider { shape = salvo.plane { 0.3, 1, 0.1 }, position = { 0, -90, 0 } } "
        "world:launch('slow', { direction = { 1, 2, 3 } }) world:launch 'scripted' "
        "local shot = world:launch 'shot' step(world, 0.1) shot.forward = { 1, 2, 3 } "
        "local object = world:addObject('scene', nil, { state = { third = function() local one = 1 return "
        "one / 3 end } }) "
        "assert(object:third() == 0x1.5555555555555p-2) "
        "for _ = 1, 100 do step(world, 0.06) end\n"
        "local _, message = pcall(function() world:launch('shot', { position = 'here' }) end) "
        "assert(message:find '^host.lua:2: position must be', message) "
        "return world:hash()";
    lua_State *L = luaL_newstate();
    salvo_engine *engine;
    luaL_openlibs(L);
    ck_assert_int_eq(salvo_engine_open(L, NULL, &engine), SALVO_OK);
    ck_assert_int_eq(luaL_loadbuffer(L, source, sizeof source - 1, "@host.lua"), LUA_OK);
    lua_pushcfunction(L, set_mode_from_lua);
    lua_pushinteger(L, mode);
    ck_assert_msg(lua_pcall(L, 2, 1, 0) == LUA_OK, "%s", lua_tostring(L, -1));
    lua_Integer hash = lua_tointeger(L, -1);
    lua_close(L);
    ck_assert_int_eq(present_mode(), mode);
    set_mode(MODE_DEFAULT);
    return hash;
}

START_TEST(the_mode_changes_no_result_in_a_hosts_lua_state) {
    if (!set_mode(_i)) SKIP_TEST("no such mode");
    set_mode(MODE_DEFAULT);
    ck_assert_int_eq(play_in_lua(_i), play_in_lua(MODE_DEFAULT));
}
END_TEST

/* ---- Callbacks ---- */

enum callback {
    CALLED_RESIZE,
    CALLED_LOG,
    CALLED_AFTER_STEP,
    CALLED_OBSERVER,
    CALLED_READ,
    CALLED_LIST,
    CALLED_VERSION,
    CALLED_SWEEP,
    CALLED_TRACK,
    CALLED_FUNCTION,
    CALLED_COUNT
};

struct witness {
    enum mode mode;
    locale_t locale;
    unsigned called, wronged; /* A bit for each callback. */
    salvo_world *world;
    salvo_prefab prefab;
};

static void witness(void *context, enum callback callback) {
    struct witness *witness = context;
    witness->called |= 1U << callback;
    if (present_mode() != witness->mode || uselocale((locale_t)0) != witness->locale)
        witness->wronged |= 1U << callback;
}

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    (void)old_size;
    witness(context, CALLED_RESIZE);
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

static void log_line(void *context, salvo_log_level level, const char *text) {
    ck_assert_msg(level == SALVO_LOG_PRINT, "%s", text);
    witness(context, CALLED_LOG);
}

static void after_step(void *context, salvo_world *world) {
    (void)world;
    witness(context, CALLED_AFTER_STEP);
}

static void observe(void *context, const salvo_callback_info *info) {
    (void)info;
    witness(context, CALLED_OBSERVER);
}

/* 0.1 + 0.2 is rounded up to the nearest double, and 1 / 3 down. */
static const char *read_file(void *context, const char *path, size_t *size) {
    static const char source[] =
        SCRIPT("local function check() local one, tenth = 1, 0.1"
               " assert(one / 3 == 0x1.5555555555555p-2 and tenth + 0.2 == 0x1.3333333333334p-2 and "
               "0x1p-1022 / (one + 1) > 0) end "
               "salvo.projectile 'inner' { onLaunch = function() check() print 'inner' end } "
               "salvo.projectile 'outer' { onUpdate = function(_, p) salvo.host.launch() check() "
               "p.world:findTargets(p.position, 1) end }");
    witness(context, CALLED_READ);
    *size = sizeof source - 1;
    return strcmp(path, "pack/a.lua") == 0 ? source : NULL;
}

static const char *list_files(void *context, const char *folder, size_t index) {
    witness(context, CALLED_LIST);
    return strcmp(folder, "pack") == 0 && index == 0 ? "a.lua" : NULL;
}

static uint64_t file_version(void *context, const char *path) {
    (void)path;
    witness(context, CALLED_VERSION);
    return 1;
}

static bool sweep(void *context, const salvo_host_sweep *def, salvo_host_hit *hit) {
    (void)def, (void)hit;
    witness(context, CALLED_SWEEP);
    return false;
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
static size_t track(void *context, salvo_vec3 center, double radius, salvo_id *targets, size_t capacity) {
    (void)center, (void)radius, (void)targets, (void)capacity;
    witness(context, CALLED_TRACK);
    return 0;
}

/* It calls back in, and then leaves another mode behind, as a physics library might. */
static const char *launch(void *context, const salvo_value *arguments, size_t count, salvo_value *result) {
    const struct witness *seen = context;
    (void)arguments, (void)count, (void)result;
    witness(context, CALLED_FUNCTION);
    ck_assert_int_eq(salvo_launch(seen->world, seen->prefab, NULL, NULL), SALVO_OK);
    witness(context, CALLED_FUNCTION);
    set_mode(MODE_UPWARD);
    return NULL;
}

START_TEST(callbacks_run_in_the_hosts_mode_and_locale) {
    struct witness seen = {.mode = _i, .locale = LC_GLOBAL_LOCALE};
    salvo_engine_def def = salvo_engine_def_default();
    def.allocator = (salvo_allocator){resize, &seen};
    def.file_reader = (salvo_file_reader){read_file, list_files, file_version, &seen};
    def.log = log_line;
    def.after_step = after_step;
    def.observe_callback = observe;
    def.log_context = def.after_step_context = def.observe_callback_context = &seen;
    salvo_world_def world_def = salvo_world_def_default();
    world_def.sweep = sweep;
    world_def.track = track;
    world_def.context = &seen;
    if (!set_mode(_i)) SKIP_TEST("no such mode");

    struct host host = {0};
    ck_assert_int_eq(salvo_engine_create(&def, &host.engine), SALVO_OK);
    ASSERT_OK(&host, salvo_register_function(host.engine, "launch", launch, &seen));
    ASSERT_OK(&host, salvo_load(host.engine, "pack"));
    ASSERT_OK(&host, salvo_prefab_find(host.engine, "inner", &seen.prefab));
    ASSERT_OK(&host, salvo_world_create(host.engine, &world_def, &host.world));
    seen.world = host.world;
    host_launch(&host, "outer");
    host_run(&host, 2, 0.125);
    ck_assert_int_eq(salvo_engine_destroy(host.engine), SALVO_OK);

    ck_assert_int_eq(present_mode(), _i);
    ck_assert(uselocale((locale_t)0) == LC_GLOBAL_LOCALE);
    set_mode(MODE_DEFAULT);
    ck_assert_uint_eq(seen.called, (1U << CALLED_COUNT) - 1);
    ck_assert_uint_eq(seen.wronged, 0);
}
END_TEST

/* ---- The stack ---- */

#define WITH(event, body) "local t t = setmetatable({}, { " event " = function() return " body " end }) "

static const char *const recursions[] = {
    "local function f() return (('a'):gsub('a', f)) end f()",
    WITH("__index", "(('a'):gsub('a', t))") "return t.x",
    WITH("__index", "table.concat(t, '', 1, 1)") "return t.x",
    WITH("__index", "table.unpack(t, 1, 1)") "return t.x",
    WITH("__index", "salvo.vec3(t)") "return t.x",
    WITH("__index", "p.world:launch('inner', t)") "return t.x",
    WITH("__index", "p.world:predict('inner', t)") "return t.x",
    WITH("__index", "salvo.newWorld(t)") "return t.x",
    WITH("__index", "p.world:addTarget(t)") "return t.x",
    WITH("__tostring", "print(t)") "print(t)",
    WITH("__tostring", "('%s'):format(t)") "print(t)",
    "local function f() table.sort({ 1, 2 }, f) end f()",
    "local function f() assert(pcall(f)) end f()",
    "assert(load(('('):rep(300) .. 1 .. (')'):rep(300)))",
    "assert(load(('return function() '):rep(300) .. (' end'):rep(300)))",
    "p:launch 'deep'",
    WITH("__index", "p.world:solveAim('inner', t)") "return t.x",
    WITH("__index", "p.world:launch('inner', { position = t })") "return t.x",
    WITH("__index", "p:launch('inner', { position = t })") "return t.x",
    WITH("__index", "p.world:solveAim('inner', { position = t })") "return t.x",
    WITH("__index", "p.world:addTarget { position = t }") "return t.x",
    WITH("__index", "p:launch('inner', t)") "return t.x",
    WITH("__index",
         "p.world:sweepBlade({ { 0, 0 }, { 1, 0 } }, { { 0, 0 }, { 0, 1 } }, { mask = t })") "return t.x",
    WITH("__index", "p.world:findTargets(t, 1)") "return t.x",
    WITH("__index", "p.world:sweepBlade(t, t)") "return t.x",
    WITH("__index", "salvo.compound { t }") "return t.x",
    WITH("__index", "salvo.intercept(t)") "return t.x",
    /* Whatever depth the first recursion leaves, the second takes. */
    WITH("__index", "p.world:predict('inner', t)") "p:launch 'deep' return t.x",
    WITH("__index",
         "p.world:predict('inner', t)") "local w = salvo.newWorld() w:addCollider { shape = salvo.sphere(1), "
                                        "position = { 0, 0, -2 } } w:predict 'hitting' return t.x",
    WITH("__index", "p.world:predict('inner', t)") "salvo.newWorld():solveAim('deep', { target = { 5, 0, 0 } "
                                                   "}) return t.x",
    "p.world:predict 'deep'",
    "local w = salvo.newWorld() w:launch 'stepping' w:step(0.1)",
    "local w = salvo.newWorld() w:addCollider { shape = salvo.sphere(1), position = { 0, 0, -2 } } w:launch "
    "'hitting' w:step(0.1)",
    "salvo.newWorld():solveAim('deep', { target = { 5, 0, 0 } })",
    "local n = 0 function salvo.host.f() n = n + 1 assert(salvo.loadString('require(\"salvo\").host.f()', "
    "'f' .. n)) end salvo.host.f()",
};

static void *recurse(void *context) {
    struct host host = {0};
    char source[1024];
    salvo_engine_def def = host_def(&host);
    def.max_nesting = 48;
    def.callback_budget = 100000000;
    (void)snprintf(source, sizeof source,
                   SCRIPT("local function body(_, p) %s end salvo.projectile 'inner' {} salvo.projectile "
                          "'deep' { onLaunch = body }"
                          "salvo.projectile 'stepping' { onUpdate = body } salvo.projectile 'hitting' { "
                          "onCollision = body }"),
                   (const char *)context);
    host_start(&host, &def, source);
    host_launch(&host, "deep");
    ck_assert_uint_ge(host.error_count, 1);
    host_stop(&host);
    return NULL;
}

START_TEST(any_recursion_is_an_error_on_a_small_stack) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || !defined(__OPTIMIZE__)
    SKIP_TEST("frames are larger in this build");
#endif
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    ck_assert_int_eq(pthread_attr_setstacksize(&attributes, 256 << 10), 0);
    ck_assert_int_eq(pthread_create(&thread, &attributes, recurse, (void *)recursions[_i]), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("host_thread");
    TCase *tests = tcase_create("host_thread");
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, the_mode_changes_no_result_and_is_kept, 0, (MODE_COUNT - 1) * THREADS_COUNT);
    tcase_add_loop_test(tests, the_mode_changes_no_result_in_a_hosts_lua_state, 1, MODE_COUNT);
    tcase_add_loop_test(tests, callbacks_run_in_the_hosts_mode_and_locale, 0, MODE_COUNT);
    tcase_add_loop_test(tests, any_recursion_is_an_error_on_a_small_stack, 0,
                        (int)(sizeof recursions / sizeof *recursions));
    suite_add_tcase(suite, tests);
    return suite;
}
