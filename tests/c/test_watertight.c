/* Nothing gets out of a closed mesh, even when aimed exactly at its edges and corners. */
#include "figure.h"
#include "globe.h"
#include "reference_walker.h"
#include "suite.h"

#include <stdlib.h>

/* The shot reaches the edge just as one of its ticks ends. */
static void shoot(uint64_t *seed, const salvo_shape *globe, vector center, const struct motion *motion,
                  int shot) {
    static const double radii[] = {0, 0, 1e-7, 1e-5, 0.05};
    double tick = random_between(seed, 0.002, 0.1), flight = tick * (1 + shot % 3);
    struct pose first = motion_pose(motion, 0), last = motion_pose(motion, flight);
    vector edge = pose_to_world(&last, point_on_an_edge(seed, globe));
    struct arc arc = {.position = pose_to_world(&first, vec_add(center, random_vector(seed, 1))),
                      .acceleration.y = shot % 2 * -10};
    arc.velocity =
        vec_add_scaled(vec_scale(vec_sub(edge, arc.position), 1 / flight), arc.acceleration, -flight / 2);
    struct probe probe = {.radius = radii[shot % COUNT_OF(radii)]};
    for (int i = 0; i < 5; i++) {
        struct motion now = motion_from(motion, i * tick);
        struct contact contact, plain;
        probe.arc = arc_from(&arc, i * tick);
        probe.walker = shot % 4 == 3 ? &tree_walker_plain : tree_walker_for(shot % 4);
        if (!sweep_first_contact(&probe, globe, &now, tick, tick, &contact)) continue;
        probe.walker = reference_walker();
        REQUIRE(sweep_first_contact(&probe, globe, &now, tick, tick, &plain) &&
                    contacts_are_identical(&contact, &plain),
                "shot %d depends on the walker", shot);
        if (!vec_is_zero(motion->spin)) return;
        REQUIRE(i * tick + contact.time <= flight + 1e-9, "shot %d hits late", shot);
        struct first_touch touch = {.time = 1, .alone_until = 1};
        REQUIRE(sweep_first_touch(&probe, globe, &first, &touch) && touch.time <= contact.time,
                "shot %d is clear too long", shot);
        return;
    }
    ck_abort_msg("shot %d leaks", shot);
}

/* At the origin, with its vertices 10 km out, placed and turned 10 km out, and spinning there. */
START_TEST(shots_at_edges_and_corners_never_leak) {
    uint64_t seed = _i;
    vector far = vec(10000, -3000, 10000), center = _i == 1 ? far : vec_zero();
    struct motion motion = standing_at(_i < 2 ? vec_zero() : far);
    if (_i >= 2) motion.rotation = quat_normalize((quaternion){1, 2, 3, 4});
    if (_i == 3) motion.spin = vec(1, 2, -1);
    for (int round = 0; round < (getenv("SALVO_FULL") ? 1000 : 10); round++) {
        salvo_shape *globe = make_globe(&seed, center);
        for (int shot = 0; shot < 1000; shot++)
            shoot(&seed, globe, center, &motion, shot);
        shape_release(globe);
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("watertight");
    TCase *tests = tcase_create("watertight");
    tcase_add_loop_test(tests, shots_at_edges_and_corners_never_leak, 0, 4);
    suite_add_tcase(suite, tests);
    return suite;
}
