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
            require_same_step(fast->bare, plain->bare, seed, step);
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
            require_same_step(fast->bare, plain->bare, seed, step);
        }
        random_world_close(fast);
        random_world_close(plain);
    }
}
END_TEST

/* A wall across the x axis, of `strips` pairs of triangles. */
static salvo_id add_wall(struct bare_world *bare, float x, size_t strips) {
    enum {
        MOST_STRIPS = 64
    };
    float vertices[(MOST_STRIPS + 1) * 2][3];
    uint32_t indices[MOST_STRIPS * 2][3];
    for (size_t i = 0; i < (strips + 1) * 2; i++) {
        size_t row = i / 2;
        vec_to_floats(vec(x, 2 * (double)row / (double)strips - 1, i % 2 ? 1 : -1), vertices[i]);
    }
    for (uint32_t i = 0; i < strips * 6; i++)
        indices[i / 3][i % 3] = i / 3 + i % 3;
    salvo_shape *shape = NULL;
    REQUIRE_OK(shape_mesh(test_maker(), vertices[0], (strips + 1) * 2, indices[0], strips * 2, &shape));
    salvo_id wall = bare_add(bare, bare_body_def(shape, vec_zero()), false);
    shape_release(shape);
    return wall;
}

/* The look ahead names a triangle of the first wall. The second takes its slot, and has no such triangle. */
START_TEST(a_wall_that_replaces_the_foreseen_one_is_hit_where_it_stands) {
    const float second_wall = _i == 0 ? 5.1F : 7.1F;
    struct bare_world *bare = bare_world_open(PATH_FAST, NULL);
    salvo_id wall = add_wall(bare, 5.1F, 64);
    REQUIRE_OK(world_step(bare->world, 1.0 / 60));
    bare_launch(bare, bare_prefab(bare), bare_launch_def(vec(0, -0.9, 0.3), vec(10, 0, 0)));
    for (int step = 0; world_projectile_count(bare->world) > 0; step++) {
        ck_assert_int_lt(step, 60);
        if (step == 10) {
            body_remove(bare->world, wall);
            wall = add_wall(bare, second_wall, 1);
        }
        REQUIRE_OK(world_step(bare->world, 1.0 / 60));
    }
    const salvo_event *hit = salvo_event_at(world_events(bare->world), 0);
    ck_assert_int_eq(hit->type, SALVO_EVENT_COLLISION);
    ck_assert_uint_eq(hit->body, wall);
    ck_assert_double_eq_tol(hit->time, 1.0 / 60 + second_wall / 10.0, 1e-7);
    bare_world_close(bare);
}
END_TEST

/* It sinks slowly, so it comes within a look ahead's margin of the floor first, but meets the wall 2 us
 * sooner. */
START_TEST(the_first_contact_wins_over_the_first_touch) {
    struct bare_world *bare = bare_world_open(PATH_FAST, NULL);
    bare_add(bare, bare_body_def(kept_plane(vec(0, 1, 0)), vec_zero()), false);
    salvo_id wall = add_wall(bare, 8, 1);
    bare_launch(bare, bare_prefab(bare),
                bare_launch_def(vec(0, 0.5 * (0.125 + 2e-6), 0.3), vec(64, -0.5, 0)));
    for (int step = 0; step < 8; step++)
        REQUIRE_OK(world_step(bare->world, 1.0 / 60));
    ck_assert_uint_gt(world_events(bare->world).count, 0);
    ck_assert_uint_eq(salvo_event_at(world_events(bare->world), 0)->body, wall);
    bare_world_close(bare);
}
END_TEST

/* Within an instant, every collision comes before every expiry, and each kind is in launch order. */
START_TEST(a_volley_ends_in_order_whatever_its_slots) {
    const size_t count = _i == 0 ? 12 : 1500;
    struct bare_world *bare = bare_world_open(PATH_FAST, NULL);
    struct prefab *prefab = bare_prefab(bare);
    prefab->response = RESPONSE_DESTROY;
    prefab->max_life_time = 0.5;
    add_wall(bare, 5, 1);
    salvo_id place_holders[1500];
    /* The survey sorts only as many plans as an earlier step has made room for. */
    for (size_t i = 0; i < count; i++)
        bare_launch(bare, prefab, bare_launch_def(vec_zero(), vec(1, 0, 0)));
    REQUIRE_OK(world_step(bare->world, 1));
    for (size_t i = 0; i < count; i++)
        place_holders[i] = bare_launch(bare, prefab, bare_launch_def(vec_zero(), vec(1, 0, 0)));
    for (size_t i = 0; i < count; i++) {
        projectile_destroy(bare->world, place_holders[i * 7 % count]);
        salvo_launch_def def = bare_launch_def(vec(0, 0.9, 0.3), vec(i % 3 ? -10 : 10, 0, 0));
        def.user_id = i % 3 ? count + i : i;
        bare_launch(bare, prefab, def);
    }
    REQUIRE_OK(world_step(bare->world, 0.3));
    REQUIRE_OK(world_step(bare->world, 0.3));
    salvo_events events = world_events(bare->world);
    ck_assert_uint_eq(events.count, count + count / 3);
    for (size_t i = 1; i < events.count; i++)
        REQUIRE(salvo_event_at(events, i - 1)->projectile_user_id <=
                    salvo_event_at(events, i)->projectile_user_id,
                "event %zu is out of order", i);
    bare_world_close(bare);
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
        require_same_step(alone->bare, helped->bare, seed, step);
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
    tcase_add_loop_test(tests, a_wall_that_replaces_the_foreseen_one_is_hit_where_it_stands, 0, 2);
    tcase_add_test(tests, the_first_contact_wins_over_the_first_touch);
    tcase_add_loop_test(tests, a_volley_ends_in_order_whatever_its_slots, 0, 2);
    tcase_add_loop_test(tests, threads_and_task_order_change_nothing, 0, 3);
    suite_add_tcase(suite, tests);
    return suite;
}
