/* Homing and kernels give the same bits in batches, at either width and on threads, as one at a time. */
#include "host.h"

#include <math.h>
#include <stdio.h>

enum {
    TARGETS = 12,
    SHOTS = 4500, /* Enough for threads. */
    STEPS = 24,
    PREFABS = 12
};

/* A layer that never begins keeps homing out of batches, and a plain function is no kernel. */
static const char SOURCE[] =
    "local salvo = require 'salvo'\n"
    "local alone = %s\n"
    "local function kernel(steer) return alone and steer or salvo.kernel(steer) end\n"
    "local function define(name, fields, ...)\n"
    "  fields.startSpeed, fields.collisionRadius, fields.components = 20, 0.2, { ... }\n"
    "  if alone then\n"
    "    table.insert(fields.components, salvo.GravityMovement { layered = true, activationDelay = 1e6 })\n"
    "  end\n"
    "  salvo.projectile(name)(fields)\n"
    "end\n"
    "local Homing = salvo.HomingMovement\n"
    "local Curve = salvo.component 'Curve' { rate = 90, total = 0, varies = false }\n"
    "function Curve:onLaunch(p) if self.varies then self.rate = p.position.x end end\n"
    "Curve.calculateVelocity = kernel(function(self, p, dt)\n"
    "  self.total = self.total + dt\n"
    "  if p.aimPoint and self.total > 0.5 then\n"
    "    return p.velocity:rotatedTowards(p.aimPoint - p.position, 200 * dt)\n"
    "  end\n"
    "  return p.velocity:rotated({ 0, 1, 0 }, self.rate * dt)\n"
    "end)\n"
    "local Stall = salvo.component 'Stall' {}\n"
    "Stall.calculateVelocity = kernel(function(self, p) if p.age > 0.3 then return 0, 0, 0 end end)\n"
    "local Meddle = salvo.component 'Meddle' {}\n"
    "function Meddle:calculateVelocity(p)\n"
    "  for _, other in ipairs(p.world:findProjectiles(p.position, 6)) do\n"
    "    if other.userId %% 12 < 7 then other.velocity = -other.velocity end\n"
    "  end\n"
    "end\n"
    "define('0', {}, Homing { angularTrackingSpeed = 200 })\n"
    "define('1', {}, Homing { guidance = 'lead', speed = 40, acceleration = 30 })\n"
    "define('2', { maxLifeTime = 0.83 }, Homing { guidance = 'proportional', angularTrackingSpeed = 400 })\n"
    "define('3', {}, Homing { angularTrackingSpeed = 1e5 }, salvo.ProximityFuse { trackingRadius = 1 })\n"
    "define('4', {}, Homing { speed = 0, acceleration = 40 })\n"
    "define('5', { collisionBehaviour = 'bounce' }, Homing {}, salvo.GravityMovement { activationDelay = "
    "0.61 })\n"
    "define('6', {}, salvo.GravityMovement {}, Homing { activationDelay = 0.22 })\n"
    "define('7', {}, Curve {})\n"
    "define('8', { maxLifeTime = 0.83 }, Curve { rate = -50 }, salvo.ProximityFuse { trackingRadius = 1 })\n"
    "define('9', { collisionBehaviour = 'bounce' }, Curve { varies = true })\n"
    "define('10', {}, Stall {})\n"
    "define('11', {}, Curve {}, salvo.GravityMovement { activationDelay = 0.61 })\n"
    "define('meddler', {}, Meddle {})\n";

static salvo_vec3 scattered(int index, double size) {
    return (salvo_vec3){size * sin(index * 1.1), size * sin(index * 2.3), size * sin(index * 3.7)};
}

static void add_bodies(struct host *host, salvo_id *targets) {
    salvo_body_def def = salvo_body_def_default();
    salvo_shape *shape;
    ASSERT_OK(host, salvo_shape_sphere(host->engine, 1, &shape));
    def.shape = shape;
    for (int i = 0; i < TARGETS; i++) {
        def.position = scattered(i + 1, 15);
        def.velocity = scattered(i + 50, i % 3 * 12);
        ASSERT_OK(host, salvo_target_add(host->world, &def, &targets[i]));
    }
    def.velocity = def.position = (salvo_vec3){0, 0, 0};
    ASSERT_OK(host, salvo_collider_add(host->world, &def, NULL));
    salvo_shape_release(shape);
}

/* The first come in runs of one prefab, and the rest are mixed. Some have their aim dead astern. */
static void launch(struct host *host, const salvo_id *targets, int index) {
    int kind = (index < SHOTS / 2 ? index / 150 : index) % PREFABS;
    char name[16];
    snprintf(name, sizeof name, "%d", kind);
    salvo_prefab prefab;
    ASSERT_OK(host, salvo_prefab_find(host->engine, index == SHOTS - 200 ? "meddler" : name, &prefab));
    salvo_launch_def def = salvo_launch_def_default();
    def.position = scattered(index + 100, 20);
    def.direction = index % 35 == 1 ? (salvo_vec3){1, 0, 0} : scattered(index + 7777, 1);
    def.user_id = (uint64_t)kind;
    def.aim = index % 5 > 1 ? targets[index % 11] : 0;
    def.has_aim_point = index % 5 == 1;
    def.aim_point = (salvo_vec3){def.position.x - 5, def.position.y, def.position.z};
    ASSERT_OK(host, salvo_launch(host->world, prefab, &def, NULL));
}

static void play(bool alone, bool portable, uint32_t thread_count, uint64_t *hashes) {
    static struct host host;
    char source[sizeof SOURCE + 8];
    snprintf(source, sizeof source, SOURCE, alone ? "true" : "false");
    salvo_engine_def def = host_def(&host);
    def.force_portable = portable;
    def.thread_count = thread_count;
    host_start(&host, &def, source);
    salvo_id targets[TARGETS];
    add_bodies(&host, targets);
    for (int index = 0; index < SHOTS; index++)
        launch(&host, targets, index);
    for (int step = 0; step < STEPS; step++) {
        if (step == STEPS / 2) ASSERT_OK(&host, salvo_body_remove(host.world, targets[1]));
        host_run(&host, 1, step % 2 ? 0.04 : 0.05);
        hashes[step] = salvo_world_hash(host.world);
    }
    ck_assert_msg(host.error_count == 0, "%s", host.log);
    ck_assert_uint_gt(salvo_world_projectile_count(host.world), SHOTS / 3);
    host_stop(&host);
}

START_TEST(every_way_of_steering_gives_the_same_world) {
    uint64_t expected[STEPS], hashes[STEPS];
    play(true, false, 1, expected);
    for (int way = 0; way < 3; way++) {
        play(false, way == 1, way == 2 ? 3 : 1, hashes);
        for (int step = 0; step < STEPS; step++)
            ck_assert_msg(hashes[step] == expected[step], "way %d differs at step %d", way, step);
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("steering in batches");
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 300);
    tcase_add_test(tests, every_way_of_steering_gives_the_same_world);
    suite_add_tcase(suite, tests);
    return suite;
}
