/* Posing, respawning and lag compensation from C. */
#include "host.h"

#include <math.h>

static const char source[] = SCRIPT("salvo.projectile 'bullet' { startSpeed = 100, collisionRadius = 0,"
                                    " components = { salvo.ImpactDamage { damage = 10 } } }");

enum {
    BONE_COUNT = 2
};

struct bone {
    float rotation[4], translation[3], scale[3];
};

struct game {
    struct host host;
    salvo_shape *ball, *skeleton;
    salvo_id hero;
};

static void start(struct game *game) {
    struct host *host = &game->host;
    host_start(host, NULL, source);
    salvo_world_def settings = salvo_world_def_default();
    settings.history = 1;
    ASSERT_OK(host, salvo_world_create(host->engine, &settings, &host->world));
    ASSERT_OK(host, salvo_shape_sphere(host->engine, 0.5, &game->ball));
    const salvo_compound_part parts[BONE_COUNT] = {{game->ball, .name = "chest"},
                                                   {game->ball, {0, 2, 0}, .name = "head"}};
    ASSERT_OK(host, salvo_shape_compound(host->engine, parts, BONE_COUNT, &game->skeleton));
    salvo_body_def def = salvo_body_def_default();
    def.shape = game->skeleton;
    def.position.x = 10;
    def.health = 20;
    def.survives_death = true;
    ASSERT_OK(host, salvo_target_add(host->world, &def, &game->hero));
}

static salvo_status raise_head(struct game *game, float height) {
    const struct bone bones[BONE_COUNT] = {{{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}},
                                           {{0, 1, 0, 0}, {0, height, 0}, {1, 1, 1}}};
    salvo_pose_def pose = salvo_pose_def_default();
    pose.count = BONE_COUNT;
    pose.positions = bones[0].translation;
    pose.rotations = bones[0].rotation;
    pose.position_stride = pose.rotation_stride = sizeof bones[0];
    return salvo_body_pose(game->host.world, game->hero, &pose);
}

static const char *part_at(struct game *game, double height, double time, bool *clamped) {
    salvo_sweep_def ray = salvo_sweep_def_default();
    ray.origin.y = height;
    ray.translation.x = 20;
    ray.at = time;
    ray.has_at = true;
    ray.clamped = clamped;
    const salvo_hit *hit = NULL;
    ASSERT_OK(&game->host, salvo_world_sweep(game->host.world, &ray, &hit));
    return !hit ? "nothing" : hit->part ? hit->part : "no part";
}

static const salvo_body_info *hero_info(struct game *game) {
    const salvo_body_info *info = NULL;
    ASSERT_OK(&game->host, salvo_body_read(game->host.world, game->hero, &info));
    return info;
}

START_TEST(a_strided_pose_moves_the_parts_over_the_step) {
    struct game game;
    start(&game);
    ASSERT_OK(&game.host, raise_head(&game, 6));
    host_run(&game.host, 1, 0.5);
    ck_assert_str_eq(part_at(&game, 6, 0.5, NULL), "head");
    ck_assert_str_eq(part_at(&game, 6, 0.25, NULL), "nothing");
    ck_assert_str_eq(part_at(&game, 4, 0.25, NULL), "head");
    const salvo_compound_part *parts = NULL;
    size_t count = 0;
    ASSERT_OK(&game.host, salvo_body_hitboxes(game.host.world, game.hero, &(double){0.125}, &parts, &count));
    ck_assert(count == BONE_COUNT && parts[1].position.x == 10 && parts[1].position.y == 3);
    ck_assert_double_eq_tol(fabs(parts[1].rotation.y), sin(M_PI / 8), 1e-9);
    host_stop(&game.host);
}
END_TEST

START_TEST(a_bad_pose_or_time_is_named) {
    struct game game;
    start(&game);
    salvo_world *world = game.host.world;
    ASSERT_FAILS(&game.host, raise_head(&game, NAN), SALVO_ERROR_ARGUMENT, "part 2: position");
    salvo_pose_def pose = salvo_pose_def_default();
    ASSERT_FAILS(&game.host, salvo_body_pose(world, game.hero, &pose), SALVO_ERROR_ARGUMENT, "has 2 parts");
    pose.position_stride = 3;
    ASSERT_FAILS(&game.host, salvo_body_pose(world, game.hero, &pose), SALVO_ERROR_ARGUMENT, "in bytes");
    salvo_search_def search = salvo_search_def_default();
    search.has_at = true;
    search.at = NAN;
    const salvo_id *ids = NULL;
    size_t count = 0;
    ASSERT_FAILS(&game.host, salvo_world_find_targets(world, &search, &ids, &count), SALVO_ERROR_ARGUMENT,
                 "NaN");
    host_stop(&game.host);
}
END_TEST

START_TEST(a_rewound_shot_kills_and_the_target_respawns) {
    struct game game;
    start(&game);
    salvo_world *world = game.host.world;
    host_run(&game.host, 20, 0.1);
    ASSERT_OK(&game.host, salvo_body_set_shape(world, game.hero, game.ball));
    host_run(&game.host, 1, 0.1);
    bool clamped = false;
    ck_assert_str_eq(part_at(&game, 2, 0, &clamped), "head");
    ck_assert(clamped);

    salvo_prefab bullet;
    ASSERT_OK(&game.host, salvo_prefab_find(game.host.engine, "bullet", &bullet));
    salvo_launch_def shot = salvo_launch_def_default();
    shot.position.y = 2;
    shot.direction = (salvo_vec3){1, 0, 0};
    shot.rewind = 0.3;
    shot.clamped = &clamped;
    for (int i = 0; i < 3; i++)
        ASSERT_OK(&game.host, salvo_launch(world, bullet, &shot, NULL));
    ck_assert(!clamped && hero_info(&game)->is_dead && hero_info(&game)->health == 0);

    ASSERT_OK(&game.host, salvo_target_revive(world, game.hero, 0));
    ck_assert(!hero_info(&game)->is_dead && hero_info(&game)->health == 20);
    ck_assert_str_eq(part_at(&game, 0, salvo_world_time(world), NULL), "no part");
    ASSERT_OK(&game.host, salvo_body_set_enabled(world, game.hero, false));
    ck_assert_str_eq(part_at(&game, 0, salvo_world_time(world), NULL), "nothing");
    host_stop(&game.host);
}
END_TEST

START_TEST(snapshots_keep_poses_and_history_that_the_world_has_dropped) {
    struct game game;
    start(&game);
    salvo_snapshot *snapshot = NULL;
    for (int tick = 1; tick <= 30; tick++) {
        ASSERT_OK(&game.host, raise_head(&game, (float)tick));
        host_run(&game.host, 1, 0.1);
        if (tick <= 10) ASSERT_OK(&game.host, salvo_world_snapshot(game.host.world, &snapshot));
    }
    ASSERT_OK(&game.host, salvo_body_remove(game.host.world, game.hero));
    ASSERT_OK(&game.host, salvo_world_restore(game.host.world, snapshot));
    ck_assert_str_eq(part_at(&game, 5.5, 0.55, NULL), "head");
    host_stop(&game.host);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("characters");
    TCase *tests = tcase_create("characters");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, a_strided_pose_moves_the_parts_over_the_step);
    tcase_add_test(tests, a_bad_pose_or_time_is_named);
    tcase_add_test(tests, a_rewound_shot_kills_and_the_target_respawns);
    tcase_add_test(tests, snapshots_keep_poses_and_history_that_the_world_has_dropped);
    suite_add_tcase(suite, tests);
    return suite;
}
