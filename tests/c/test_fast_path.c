/* The cull, the look ahead, the trees, the vector path and threads change no result. */
#include "random_world.h"
#include "suite.h"

#include <stdio.h>

enum {
    STEPS = 40,
    POPULATION = 110
};

/* Plain projectiles that are still flying have hit nothing, so none may be inside a solid. */
static void require_none_inside(const struct random_world *world, uint64_t seed) {
    struct world *sim = world->bare->world;
    id_list ids = {0};
    REQUIRE_OK(projectile_list(sim, &ids));
    for (size_t i = 0; i < ids.count; i++) {
        salvo_projectile_info info;
        salvo_body_info body;
        projectile_read(sim, ids.items[i], &info);
        for (size_t n = 0; info.prefab < PLAIN_PREFABS && n < RANDOM_BODIES; n++) {
            if (world->bodies[n] == info.owner || body_read(sim, world->bodies[n], &body) != SALVO_OK)
                continue;
            struct motion motion = {{.position = body.position}, body.rotation, vec_zero()};
            double gap = figure_distance(&world->figures[n], seen_from(&motion, 0, info.position)) -
                         info.collision_radius;
            REQUIRE(gap > -1.2 * inside_depth(info.position), "world %d: one is %g m inside body %zu",
                    (int)seed, -gap, n);
        }
    }
    array_free(&world->bare->catalog.allocator, &ids);
}

static size_t count_hits(const struct random_world *world) {
    salvo_events events = world_events(world->bare->world);
    size_t hits = 0;
    for (size_t i = 0; i < events.count; i++)
        hits += salvo_event_at(events, i)->type == SALVO_EVENT_COLLISION &&
                !salvo_event_at(events, i)->started_inside;
    return hits;
}

START_TEST(the_fast_path_gives_the_reference_paths_events) {
    uint64_t worlds = runs_in_full() ? 1000 : 40;
    size_t hits = 0;
    for (uint64_t seed = 1; seed <= worlds; seed++) {
        struct random_world *fast = random_world_open(seed, seed % 4 ? PATH_FAST : PATH_PORTABLE, POPULATION);
        struct random_world *plain = random_world_open(seed, PATH_REFERENCE, POPULATION);
        for (int step = 0; step < STEPS; step++) {
            random_world_step(fast);
            random_world_step(plain);
            require_same_step(fast, plain, seed, step);
            if (step % 8 == 7) require_none_inside(fast, seed);
            hits += count_hits(fast);
        }
        random_world_close(fast);
        random_world_close(plain);
    }
    if (runs_in_full()) printf("%d worlds, %zu hits\n", (int)worlds, hits);
    ck_assert_uint_ge(hits, 100 * worlds);
}
END_TEST

/* Long enough for bodies to settle, for look-aheads to run out and for trees to be rebuilt. */
START_TEST(they_agree_over_a_long_run) {
    for (uint64_t seed = 2001; seed <= (runs_in_full() ? 2040U : 2003U); seed++) {
        struct random_world *fast = random_world_open(seed, PATH_FAST, POPULATION);
        struct random_world *plain = random_world_open(seed, PATH_REFERENCE, POPULATION);
        for (int step = 0; step < 300; step++) {
            random_world_step(fast);
            random_world_step(plain);
            require_same_step(fast, plain, seed, step);
        }
        random_world_close(fast);
        random_world_close(plain);
    }
}
END_TEST

static void run_backwards(void *context, void (*task)(void *data, size_t index), void *data, size_t count) {
    ++*(int *)context;
    while (count-- > 0)
        task(data, count);
}

START_TEST(threads_and_task_order_change_nothing) {
    enum {
        CROWD = 18000
    };
    int batches = 0;
    uint64_t seed = 3001 + (uint64_t)_i;
    struct random_world *alone = random_world_open(seed, PATH_FAST, CROWD);
    struct random_world *helped = random_world_open(seed, PATH_FAST, CROWD);
    salvo_task_system tasks = {_i == 0 ? run_backwards : NULL, &batches};
    REQUIRE_OK(catalog_use_threads(&helped->bare->catalog, tasks, 1 + (uint32_t)_i));
    for (int step = 0; step < 5; step++) {
        random_world_step(alone);
        random_world_step(helped);
        require_same_step(alone, helped, seed, step);
    }
    if (tasks.run) ck_assert_int_ge(batches, 5);
    random_world_close(alone);
    random_world_close(helped);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("fast path");
    TCase *tests = tcase_create("agreement");
    tcase_set_timeout(tests, 900);
    tcase_add_test(tests, the_fast_path_gives_the_reference_paths_events);
    tcase_add_test(tests, they_agree_over_a_long_run);
    tcase_add_loop_test(tests, threads_and_task_order_change_nothing, 0, 3);
    suite_add_tcase(suite, tests);
    return suite;
}
