/* A flight ends at the same place and time however the steps cut it. */
#include "bare_world.h"
#include "base/random.h"
#include "suite.h"

#include <stdio.h>

enum {
    BODIES = 12,
    SHOTS = 200
};

struct ending {
    double time; /* Of its first contact, or -1. */
    vector position;
};

static void add_bodies(struct bare_world *bare, uint64_t *seed, vector center) {
    for (size_t i = 0; i < BODIES; i++) {
        struct figure figure;
        enum shape_kind kind = (enum shape_kind)(i % (SHAPE_COMPOUND + 1));
        random_figure(seed, kind == SHAPE_PLANE ? SHAPE_MESH : kind, random_between(seed, 0.2, 2), true,
                      &figure);
        salvo_body_def def = bare_body_def(figure.shape, vec_add(center, random_vector(seed, 6)));
        def.rotation = random_rotation(seed);
        if (i % 4 == 0) def.velocity = random_vector(seed, 5);
        bare_add(bare, def, i % 2);
        shape_release(figure.shape);
    }
}

static void launch_shots(struct bare_world *bare, uint64_t *seed, vector center) {
    static const double radii[] = {0, 0.01, 0.05, 0.4}, speeds[] = {2, 8, 20, 300, 20};
    for (size_t i = 0; i < 2 * COUNT_OF(radii); i++) {
        struct prefab *prefab = bare_prefab(bare);
        prefab->radius = radii[i / 2];
        bare_steering(bare, prefab, STEERING_GRAVITY)->drag = (double)(i % 2);
    }
    for (size_t i = 0; i < SHOTS; i++) {
        vector position = vec_add(center, random_vector(seed, 6));
        salvo_launch_def def = bare_launch_def(position, random_vector(seed, speeds[i % COUNT_OF(speeds)]));
        def.user_id = i;
        bare_launch(bare, &bare->prefabs[i % (2 * COUNT_OF(radii))], def);
    }
}

static void fly_for_a_second(uint64_t seed, int rate, struct ending endings[SHOTS]) {
    struct bare_world *bare = bare_world_open(PATH_FAST, NULL);
    vector center = seed % 4 ? vec_zero() : vec(7000, -300, 7000);
    add_bodies(bare, &seed, center);
    launch_shots(bare, &seed, center);
    for (size_t i = 0; i < SHOTS; i++)
        endings[i] = (struct ending){.time = -1};
    for (int step = 0; step < rate; step++) {
        REQUIRE_OK(world_step(bare->world, 1.0 / rate));
        salvo_events events = world_events(bare->world);
        for (size_t i = 0; i < events.count; i++) {
            const salvo_event *event = salvo_event_at(events, i);
            if (event->type == SALVO_EVENT_COLLISION)
                endings[event->projectile_user_id] = (struct ending){event->time, event->position};
        }
    }
    bare_world_close(bare);
}

START_TEST(first_contacts_do_not_depend_on_the_rate) {
    static const int rates[] = {1, 10, 240};
    uint64_t worlds = runs_in_full() ? 5000 : 40;
    size_t hits = 0;
    for (uint64_t seed = 1; seed <= worlds; seed++) {
        struct ending expected[SHOTS], found[SHOTS];
        fly_for_a_second(seed, 60, expected);
        for (size_t rate = 0; rate < COUNT_OF(rates); rate++) {
            fly_for_a_second(seed, rates[rate], found);
            for (size_t i = 0; i < SHOTS; i++) {
                hits += found[i].time > 0;
                REQUIRE(fabs(found[i].time - expected[i].time) <= 2 * INSTANT &&
                            vec_distance(found[i].position, expected[i].position) < 1e-4,
                        "world %d: shot %zu hits at %.9f at %d Hz, and at %.9f at 60 Hz", (int)seed, i,
                        found[i].time, rates[rate], expected[i].time);
            }
        }
    }
    if (runs_in_full()) printf("%d worlds, %zu hits compared\n", (int)worlds, hits);
    ck_assert_uint_ge(hits, 30 * worlds);
}
END_TEST

/* Thrown up from 0.5 mm deep, a ball needs 0.1 m/s to get clear. One that does lands on the surface, and one
 * that does not hits as soon as it stops rising. */
START_TEST(a_ball_that_rises_from_a_shallow_overlap_hits_on_its_way_back) {
    static const int rates[] = {1, 60, 240, 1000};
    const int rate = rates[_i / 2];
    const double depth = 5e-4, gravity = 10, speed = _i % 2 ? 0.11 : 0.08;
    double expected = (speed + sqrt(greater(speed * speed - 2 * gravity * depth, 0))) / gravity;
    struct bare_world *bare = bare_world_open(PATH_FAST, NULL);
    const salvo_shape *floor_shape = kept_obj("v -1 0 -1\nv -1 0 1\nv 1 0 -1\nv 1 0 1\nf 1 2 3\nf 2 4 3\n");
    bare_add(bare, bare_body_def(floor_shape, vec_zero()), false);
    struct prefab *prefab = bare_prefab(bare);
    prefab->radius = 0.125;
    bare_steering(bare, prefab, STEERING_GRAVITY);
    bare_launch(bare, prefab, bare_launch_def(vec(-0.03, prefab->radius - depth, 0), vec(5, speed, 0)));
    while (world_projectile_count(bare->world) > 0)
        REQUIRE_OK(world_step(bare->world, 1.0 / rate));
    salvo_events events = world_events(bare->world);
    size_t first = salvo_event_at(events, 0)->type == SALVO_EVENT_LAUNCH;
    ck_assert_int_eq(salvo_event_at(events, first)->type, SALVO_EVENT_COLLISION);
    ck_assert_double_eq_tol(salvo_event_at(events, first)->time, expected, 1e-6);
    bare_world_close(bare);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("tick rate");
    TCase *tests = tcase_create("first contacts");
    tcase_set_timeout(tests, 900);
    tcase_add_test(tests, first_contacts_do_not_depend_on_the_rate);
    tcase_add_loop_test(tests, a_ball_that_rises_from_a_shallow_overlap_hits_on_its_way_back, 0, 8);
    suite_add_tcase(suite, tests);
    return suite;
}
