/* Memory runs out at each allocation in turn, through starting, loading, launching, stepping and reloading.
 * Every call must succeed or say so, the engine must work afterwards, and nothing may leak. The process forks
 * at the allocation, so that each trial costs only what is left of the run. */
#include "bare_world.h"
#include "suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char script[] =
    "local salvo = require 'salvo'\n"
    "local Counter = salvo.component 'Counter' { step = %d }\n"
    "function Counter:onCollision(p, hit) self.count = (self.count or 0) + self.step end\n"
    "function Counter:onUpdate(p) p.world:emit('tick', { at = p.position }) end\n"
    "function Counter:calculateVelocity(p, dt) return p.velocity + { 0, -dt, 0 } end\n"
    "salvo.projectile 'chip' { collisionBehaviour = 'bounce', components = { Counter {} } }\n"
    "salvo.projectile 'bomb' { targetable = { radius = 0.1, health = 1 }, components = {\n"
    "  salvo.HomingMovement {}, salvo.EnemySeeker {}, salvo.ProximityFuse { trackingRadius = 2 },\n"
    "  salvo.DamagingExplosion { damage = 9 },\n"
    "  salvo.ProjectileSplit { projectilePrefab = 'chip', minCount = 3, maxCount = 3 } } }\n"
    "salvo.projectile 'dart' { startSpeed = 10 }\n"
    "salvo.status 'rot' { duration = 1, period = 0.1, damage = 1 }\n"
    "salvo.target 'knight' { components = { salvo.Shield { capacity = 1 }, salvo.Grazing { radius = 2 } } }\n"
    "salvo.projectile 'spike' { instantRange = 20, components = { salvo.ApplyStatus { status = 'rot' } } }\n"
    "salvo.projectile 'seed' { startSpeed = 20, onLaunch = function(_, p) p:play 'spray' end }\n"
    "salvo.pattern 'spray' { prefab = 'dart', salvo.steps.wait(0.05), salvo.steps.fire {\n"
    "  fan = function() return 2 end, arc = 9, play = { salvo.steps.turn { angle = 90, over = 1 } } } }\n"
    "salvo.weapon 'laser' { fireType = 'beam', shotComponents = { salvo.Piercing {} } }\n"
    "salvo.weapon 'gun' { launchers = { salvo.Launcher { projectilePrefab = 'bomb' } } }\n";

static struct memory {
    size_t bytes, allocations, stride;
    bool is_trial;
    size_t refusals_left;
    size_t trials, first_failed;
} memory;

/* Lua collects and tries again when it is refused, so a trial refuses either twice or until the call ends. */
static void fork_trial(void) {
    memory.allocations++;
    if (memory.is_trial || memory.stride == 0 || memory.allocations % memory.stride != 0) return;
    for (int lasting = 0; lasting < 2; lasting++) {
        if (!runs_in_full() && memory.allocations / memory.stride % 2 != (size_t)lasting) continue;
        pid_t child = fork();
        if (child == 0) {
            memory.is_trial = true;
            memory.refusals_left = lasting ? SIZE_MAX : 2;
            return;
        }
        int status = 1;
        memory.trials++;
        if ((child < 0 || waitpid(child, &status, 0) < 0 || status != 0) && !memory.first_failed)
            memory.first_failed = memory.allocations;
    }
}

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context;
    if (new_size > old_size) {
        fork_trial();
        if (memory.refusals_left > 0 && memory.refusals_left--) return NULL;
    }
    memory.bytes += new_size - old_size;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

static void require(bool holds, const char *what, const salvo_engine *engine) {
    if (holds) return;
    (void)fprintf(stderr, "allocation %zu: %s: %s\n", memory.allocations, what, salvo_engine_error(engine));
    _exit(EXIT_FAILURE);
}

/* A call may fail only for want of memory, and must then work when it is made again. */
#define INSIST(engine, call)                                                                                 \
    do {                                                                                                     \
        salvo_status status = (call);                                                                        \
        memory.refusals_left = 0;                                                                            \
        require(status == SALVO_OK || (memory.is_trial && status == SALVO_ERROR_MEMORY), #call, engine);     \
        require(status == SALVO_OK || (call) == SALVO_OK, "again, " #call, engine);                          \
    } while (0)

static void load_version(salvo_engine *engine, int version) {
    char source[sizeof script + 16];
    (void)snprintf(source, sizeof source, script, version);
    INSIST(engine, salvo_load_string(engine, source, "arms.lua"));
}

static void furnish(salvo_engine *engine, salvo_world *world) {
    static const float vertices[] = {-50, -1, -50, 50, -1, -50, 0, -1, 50};
    static const uint32_t indices[] = {0, 1, 2};
    salvo_shape *floor = NULL, *ball = NULL;
    salvo_body_def def = salvo_body_def_default();
    INSIST(engine, salvo_shape_mesh(engine, vertices, 3, indices, 1, &floor));
    INSIST(engine, salvo_shape_sphere(engine, 0.5, &ball));
    def.shape = floor;
    def.material = "stone";
    INSIST(engine, salvo_collider_add(world, &def, NULL));
    def.shape = ball;
    def.position.z = -4;
    def.velocity.x = 1;
    def.health = 5;
    INSIST(engine, salvo_target_add(world, &def, NULL));
    salvo_shape_release(floor);
    salvo_shape_release(ball);
}

static void step_and_read(salvo_engine *engine, salvo_world *world, int steps) {
    for (int step = 0; step < steps; step++) {
        const char *json = NULL;
        const salvo_projectile_arrays *arrays = NULL;
        INSIST(engine, salvo_world_step(world, 0.1));
        for (size_t i = 0; i < salvo_world_events(world).count; i++)
            INSIST(engine, salvo_event_json(world, i, &json));
        INSIST(engine, salvo_world_projectiles(world, &arrays));
    }
}

/* A posed knight in a slow field, who is shot at now and in the past. */
static void stage_duel(salvo_engine *engine, salvo_world *world) {
    static const salvo_vec3 corners[] = {{-1, -1, -1}, {1, -1, -1}, {0, -1, 1}, {0, 1, 0}};
    static const float heights[4] = {0};
    salvo_shape *hull = NULL, *figure = NULL, *terrain = NULL;
    salvo_heightfield_def field = salvo_heightfield_def_default();
    field.heights = heights;
    field.columns = field.rows = 2;
    INSIST(engine, salvo_shape_heightfield(engine, &field, &terrain));
    INSIST(engine, salvo_shape_hull(engine, corners, 4, &hull));
    const salvo_compound_part parts[] = {{.shape = hull, .name = "head"}, {.shape = hull}};
    INSIST(engine, salvo_shape_compound(engine, parts, 2, &figure));

    salvo_id knight = 0, laser = 0;
    salvo_body_def body = salvo_body_def_default();
    body.shape = figure;
    body.position = (salvo_vec3){0, 50, -4};
    body.health = 1000;
    body.survives_death = true;
    INSIST(engine, salvo_target_add_named(world, "knight", &body, &knight));
    salvo_zone_def zone = salvo_zone_def_default();
    zone.shape = hull;
    zone.position = (salvo_vec3){0, 50, -1.5};
    zone.time_scale = 0.5;
    INSIST(engine, salvo_zone_add(world, NULL, &zone, NULL));
    INSIST(engine, salvo_target_set_damage_multiplier(world, knight, "rot", 2));

    salvo_pose_def pose = salvo_pose_def_default();
    pose.count = 2;
    pose.positions = (const float[]){0, 0.2F, 0, 0.3F, 0, 0};
    INSIST(engine, salvo_body_pose(world, knight, &pose));
    INSIST(engine, salvo_weapon_add(world, "laser", NULL, &laser));
    INSIST(engine, salvo_weapon_set_eye(world, laser, (salvo_vec3){0, 50, 0}, (salvo_vec3){0, 0, -1}));
    INSIST(engine, salvo_weapon_equip(world, laser, NULL));
    INSIST(engine, salvo_weapon_trigger(world, laser, 1, true, NULL));
    salvo_play_def play = salvo_play_def_default();
    play.carrier = laser;
    INSIST(engine, salvo_play(world, "spray", &play, NULL));
    step_and_read(engine, world, 2);

    INSIST(engine, salvo_body_set_shape(world, knight, hull));
    salvo_launch_def launch = salvo_launch_def_default();
    launch.position.y = 50;
    launch.rewind = 0.15;
    for (int ray = 0; ray < 2; ray++) {
        salvo_prefab prefab = 0;
        INSIST(engine, salvo_prefab_find(engine, ray ? "spike" : "seed", &prefab));
        INSIST(engine, salvo_prefab_with(engine, prefab, (const char *[]){"ImpactDamage"}, 1, &prefab));
        INSIST(engine, salvo_launch(world, prefab, &launch, NULL));
    }
    const salvo_compound_part *hitboxes = NULL;
    size_t count = 0;
    INSIST(engine, salvo_body_hitboxes(world, knight, &(double){0.05}, &hitboxes, &count));
    step_and_read(engine, world, 1);

    salvo_damage_def blow = salvo_damage_def_default();
    blow.amount = 1e6;
    INSIST(engine, salvo_target_damage(world, knight, &blow));
    INSIST(engine, salvo_target_revive(world, knight, 10));
    INSIST(engine, salvo_target_apply(world, knight, "rot", NULL));
    INSIST(engine, salvo_body_set_enabled(world, knight, false));
    INSIST(engine, salvo_world_cancel_shots(world, NULL, NULL));
    INSIST(engine, salvo_weapon_remove(world, laser));
    salvo_shape_release(hull);
    salvo_shape_release(figure);
    salvo_shape_release(terrain);
}

static void require_usable(salvo_engine *engine, salvo_world *world) {
    salvo_prefab dart = 0;
    salvo_id id = 0;
    const salvo_projectile_info *info = NULL;
    salvo_launch_def def = salvo_launch_def_default();
    def.position.y = 100;
    memory.stride = 0;
    INSIST(engine, salvo_prefab_find(engine, "dart", &dart));
    INSIST(engine, salvo_launch(world, dart, &def, &id));
    step_and_read(engine, world, 1);
    require(salvo_projectile_read(world, id, &info) == SALVO_OK && info->position.z < -0.99, "flying",
            engine);
}

static void play(void) {
    salvo_engine_def def = salvo_engine_def_default();
    salvo_engine *engine = NULL;
    salvo_world *world = NULL;
    salvo_prefab bomb = 0;
    salvo_id gun = 0;
    def.allocator.resize = resize;
    /* Starting is mostly Lua compiling the stock scripts, with many allocations and few paths. */
    memory.stride = runs_in_full() ? 41 : 701;
    INSIST(NULL, salvo_engine_create(&def, &engine));
    memory.stride = runs_in_full() ? 1 : 29;
    load_version(engine, 1);
    salvo_world_def settings = salvo_world_def_default();
    settings.history = 0.3;
    INSIST(engine, salvo_world_create(engine, &settings, &world));
    stage_duel(engine, world);
    furnish(engine, world);
    INSIST(engine, salvo_prefab_find(engine, "bomb", &bomb));
    INSIST(engine, salvo_launch(world, bomb, NULL, NULL));
    INSIST(engine, salvo_weapon_add(world, "gun", NULL, &gun));
    INSIST(engine, salvo_weapon_equip(world, gun, NULL));
    INSIST(engine, salvo_weapon_trigger(world, gun, 1, true, NULL));
    step_and_read(engine, world, 3);
    load_version(engine, 2);
    step_and_read(engine, world, 2);
    require_usable(engine, world);
    require(memory.is_trial || salvo_engine_unhandled_errors(engine) == 0, "a run with memory to spare",
            engine);
    require(salvo_engine_destroy(engine) == SALVO_OK && memory.bytes == 0, "a leak", NULL);
}

START_TEST(any_allocation_may_fail) {
    play();
    if (memory.is_trial) _exit(EXIT_SUCCESS);
    if (runs_in_full()) printf("%zu trials over %zu allocations\n", memory.trials, memory.allocations);
    ck_assert_uint_gt(memory.trials, 100);
    ck_assert_msg(memory.first_failed == 0, "first at allocation %zu", memory.first_failed);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("allocation failure");
    TCase *tests = tcase_create("each in turn");
    tcase_set_timeout(tests, 3600);
    tcase_add_test(tests, any_allocation_may_fail);
    suite_add_tcase(suite, tests);
    return suite;
}
