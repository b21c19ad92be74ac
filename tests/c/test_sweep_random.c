/* Seeded sweeps of every kind of probe against every kind of shape, checked by sampling distances. */
#include "base/random.h"
#include "figure.h"
#include "reference_walker.h"
#include "suite.h"

#include <stdlib.h>

struct trial {
    int number;
    struct figure body, own;
    struct motion motion;
    struct probe probe;
    double duration, speed, tolerance;
    double shrink; /* How much smaller the probe is taken to be. */
    double time;
};

static vector place_own_point(const void *context, vector point) {
    const struct trial *trial = context;
    vector center = arc_position(&trial->probe.arc, trial->time);
    return seen_from(&trial->motion, trial->time, vec_add(center, turned(trial->probe.rotation, point)));
}

static double gap_at(const void *context, double time) {
    struct trial *trial = (struct trial *)context;
    trial->time = time;
    double gap = INFINITY, shrink = trial->shrink;
    if (!trial->probe.shape) {
        vector center = place_own_point(trial, vec_zero());
        gap = trial->probe.radius > 0 ? figure_distance(&trial->body, center) + shrink
                                      : shrunken_distance(&trial->body, center, shrink);
    }
    for (int i = 0; trial->probe.shape && i < trial->own.count; i++) {
        struct solid solid = solid_placed(trial->own.solids[i], place_own_point, trial);
        if (solid.kind == SHAPE_BOX)
            solid.half_size = vec_sub(solid.half_size, vec(shrink, shrink, shrink));
        else
            solid.radius -= shrink;
        gap = lesser(gap, figure_gap(&trial->body, &solid));
    }
    /* A distance to a triangle is never below 0. */
    return gap - trial->probe.radius - 1e-8;
}

static double true_gap(struct trial *trial, double time) {
    trial->shrink = 0;
    return gap_at(trial, time);
}

static bool is_point_on_triangles(const struct trial *trial) {
    for (int i = 0; i < trial->body.count; i++)
        if (trial->body.solids[i].kind == SHAPE_MESH) return !trial->probe.shape && trial->probe.radius == 0;
    return false;
}

/* The probe passes near the body halfway through. */
static void set_up(uint64_t *seed, enum shape_kind kind, bool shaped, struct trial *trial) {
    static const enum shape_kind flying[] = {SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_BOX, SHAPE_BOX,
                                             SHAPE_COMPOUND};
    bool spins = random_next(seed) % 4 == 0;
    random_figure(seed, kind, 2, false, &trial->body);
    trial->motion = random_motion(seed, random_vector(seed, random_next(seed) % 4 ? 10 : 20000), spins);
    trial->duration = random_next(seed) % 2 ? 1.0 / 60 : random_between(seed, 0.001, spins ? 0.2 : 1);
    trial->tolerance = spins ? 1e-4 : 2e-6;
    struct probe *probe = &trial->probe;
    *probe = (struct probe){.rotation = random_rotation(seed), .walker = tree_walker_for(true)};
    if (shaped) {
        random_figure(seed, flying[random_next(seed) % COUNT_OF(flying)], 0.6, true, &trial->own);
        probe->shape = trial->own.shape;
    }
    if (random_next(seed) % 3 > (shaped ? 1 : 0) || (spins && is_point_on_triangles(trial)))
        probe->radius = random_between(seed, 0.001, 0.4);

    double half = trial->duration / 2;
    struct arc middle = arc_from(&trial->motion.arc, half);
    middle.position = vec_add(middle.position, random_vector(seed, 1.2));
    vector travel = random_vector(seed, 8);
    if (random_next(seed) % 8 == 0) travel = vec(travel.x, 0, 0);
    middle.velocity = vec_add_scaled(middle.velocity, travel, 1 / half);
    if (random_next(seed) % 2) middle.acceleration = random_vector(seed, 5 / (half * half));
    probe->arc = arc_from(&middle, -half);

    double speed = vec_distance(probe->arc.velocity, trial->motion.arc.velocity) +
                   vec_distance(probe->arc.acceleration, trial->motion.arc.acceleration) * trial->duration;
    trial->speed = speed + vec_length(trial->motion.spin) * 30;
}

static void check_contact(struct trial *trial, const struct contact *contact) {
    int number = trial->number;
    double gap = true_gap(trial, contact->time), tolerance = trial->tolerance;
    REQUIRE(gap <= tolerance, "trial %d hits %g short", number, gap);
    REQUIRE(fabs(vec_length(contact->normal) - 1) < 1e-9, "trial %d has no unit normal", number);
    if (!trial->probe.shape) {
        bool inside = true_gap(trial, 0) < -inside_depth(trial->probe.arc.position);
        REQUIRE(contact->started_inside == inside, "trial %d is wrong about starting inside", number);
        REQUIRE(fabs(contact->gap - gap) <= tolerance || !inside, "trial %d has gap %g, not %g", number,
                contact->gap, gap);
    }
    if (true_gap(trial, 0) <= 0) return;
    double off_surface =
        figure_distance(&trial->body, seen_from(&trial->motion, contact->time, contact->point));
    REQUIRE(fabs(off_surface) <= tolerance, "trial %d has a point %g off the surface", number, off_surface);

    /* Out along the normal from the point lies the probe's surface, and the body gets no nearer. */
    vector core = vec_add_scaled(contact->point, contact->normal, trial->probe.radius);
    vector offset = turned(quat_inverse(trial->probe.rotation),
                           vec_sub(core, arc_position(&trial->probe.arc, contact->time)));
    double off_probe = trial->probe.shape ? figure_distance(&trial->own, offset) : vec_length(offset);
    REQUIRE(fabs(off_probe) <= 2 * tolerance, "trial %d has a point %g off the probe", number, off_probe);
    if (trial->body.count > 1) return;
    vector above = seen_from(&trial->motion, contact->time, vec_add(contact->point, contact->normal));
    REQUIRE(figure_distance(&trial->body, above) > 1 - 2 * tolerance, "trial %d has a tilted normal", number);
}

static void check_time(struct trial *trial, double time) {
    if (true_gap(trial, 0) <= 0) return;
    bool is_thin = is_point_on_triangles(trial);
    trial->shrink = trial->tolerance;
    double samples = is_thin ? 1e12 : trial->probe.shape ? 50 : 400;
    double deep = first_negative(gap_at, trial, trial->speed, trial->duration, samples);
    double slack = is_thin ? 1e-4 / trial->speed : 0;
    REQUIRE(time <= deep + slack, "trial %d hits at %.12g, but overlaps at %.12g", trial->number, time, deep);
}

/* Neither the walker nor the limit changes a bit. */
static void check_same_bits(const struct trial *trial, const struct contact *expected) {
    const struct tree_walker *walkers[] = {tree_walker_for(false), reference_walker(), tree_walker_for(true)};
    struct probe probe = trial->probe;
    struct contact contact;
    for (size_t i = 0; i < COUNT_OF(walkers); i++) {
        probe.walker = walkers[i];
        double limit = expected && i > 0 ? expected->time : trial->duration;
        bool hit =
            sweep_first_contact(&probe, trial->body.shape, &trial->motion, trial->duration, limit, &contact);
        REQUIRE(expected ? hit && contacts_are_identical(&contact, expected) : !hit,
                "trial %d differs with walker %zu", trial->number, i);
    }
    if (expected && expected->time > 0)
        REQUIRE(!sweep_first_contact(&probe, trial->body.shape, &trial->motion, trial->duration,
                                     expected->time * 0.999, &contact),
                "trial %d hits after its limit", trial->number);
}

static struct first_touch look_ahead(const struct trial *trial, const struct probe *probe) {
    struct pose pose = {trial->motion.arc.position, trial->motion.rotation};
    struct first_touch touch = {.time = trial->duration, .alone_until = trial->duration};
    sweep_first_touch(probe, trial->body.shape, &pose, &touch);
    return touch;
}

/* While the first touch is alone, its triangle must stand for the whole shape. */
static void check_lone_touch(const struct trial *trial, const struct first_touch *touch) {
    if (!touch_is_lone(touch)) return;
    const salvo_shape *shape = trial->body.shape;
    struct contact whole, alone;
    bool hits = sweep_first_contact(&trial->probe, shape, &trial->motion, trial->duration, touch->alone_until,
                                    &whole);
    bool hits_alone = sweep_triangle(&trial->probe, shape, touch->triangle, &trial->motion, trial->duration,
                                     touch->alone_until, &alone);
    REQUIRE(hits == hits_alone && (!hits || contacts_are_identical(&whole, &alone)),
            "trial %d's first touch is not alone", trial->number);
}

static void check_clear_time(struct trial *trial, double first_hit) {
    struct first_touch touch = look_ahead(trial, &trial->probe);
    double clear = touch.time;
    check_lone_touch(trial, &touch);
    REQUIRE(clear <= first_hit, "trial %d is clear until %g, but hits at %g", trial->number, clear,
            first_hit);
    REQUIRE(clear == trial->duration || true_gap(trial, clear) < 1e-5, "trial %d is far too early",
            trial->number);
    struct probe probe = trial->probe;
    probe.walker = reference_walker();
    REQUIRE(clear == look_ahead(trial, &probe).time, "trial %d's clear time depends on the walker",
            trial->number);
    struct contact contact;
    for (int cut = 0; cut < 4 && clear > 0; cut++) {
        double length = clear * (1 - 1e-12) / 4;
        probe.arc = arc_from(&trial->probe.arc, cut * length);
        REQUIRE(!sweep_first_contact(&probe, trial->body.shape, &trial->motion, length, length, &contact),
                "trial %d hits while it is clear", trial->number);
    }
}

static double room_left(const void *context, double time) {
    const struct trial *trial = context;
    return 1e-5 + 2 * trial->tolerance - gap_at(context, time);
}

static void check_exit(struct trial *trial) {
    double time = sweep_exit_time(&trial->probe, trial->body.shape, &trial->motion, trial->duration);
    trial->shrink = 0;
    double clear = first_negative(room_left, trial, trial->speed, trial->duration, 50);
    REQUIRE(time <= clear, "trial %d leaves at %g, but is clear at %g", trial->number, time, clear);
    REQUIRE(time == INFINITY || true_gap(trial, time) >= 1e-5 - trial->tolerance, "trial %d leaves early",
            trial->number);
}

static void check_nearest(struct trial *trial) {
    struct pose pose = {trial->motion.arc.position, trial->motion.rotation};
    const salvo_shape *shape = trial->body.shape;
    struct contact found[2][4];
    struct probe probe = trial->probe;
    size_t count = sweep_nearby(&probe, shape, &pose, 3, found[0], 4);
    probe.walker = reference_walker();
    REQUIRE(count == sweep_nearby(&probe, shape, &pose, 3, found[1], 4),
            "trial %d's count depends on the walker", trial->number);
    for (size_t i = 0; i < count; i++)
        REQUIRE(contacts_are_identical(&found[0][i], &found[1][i]),
                "trial %d's surfaces depend on the walker", trial->number);
    double gap = true_gap(trial, 0);
    REQUIRE(count == 0 ? gap > 3
            : gap <= 0 ? found[0][0].gap <= 1e-6
                       : fabs(found[0][0].gap - gap) < 1e-6,
            "trial %d has the wrong nearest surface", trial->number);

    vector point = probe.arc.position,
           nearest = shape_closest_point(trial->probe.walker, shape, &pose, point);
    double distance = greater(figure_distance(&trial->body, seen_from(&trial->motion, 0, point)), 0);
    REQUIRE(fabs(vec_distance(point, nearest) - distance) < 1e-8 &&
                figure_distance(&trial->body, seen_from(&trial->motion, 0, nearest)) < 1e-8,
            "trial %d has the wrong closest point", trial->number);
}

static void check_swept_box(const struct trial *trial, const struct contact *contact) {
    if (trial->body.shape->reach == INFINITY) return;
    struct box box = shape_swept_box(trial->body.shape, &trial->motion, trial->duration);
    vector inside = vec_max(vec_from_floats(box.low), vec_min(contact->point, vec_from_floats(box.high)));
    REQUIRE(vec_equal(inside, contact->point), "trial %d hits outside the swept box", trial->number);
}

static void run_trials(enum shape_kind kind, bool shaped, int wanted_hits) {
    uint64_t seed = 2 * kind + shaped;
    struct trial trial = {0};
    for (int hits = 0; hits < wanted_hits; trial.number++) {
        REQUIRE(trial.number < 100 + 20 * hits, "too few trials hit");
        set_up(&seed, kind, shaped, &trial);
        struct contact contact;
        bool hit = sweep_first_contact(&trial.probe, trial.body.shape, &trial.motion, trial.duration,
                                       trial.duration, &contact);
        check_time(&trial, hit ? contact.time : INFINITY);
        check_same_bits(&trial, hit ? &contact : NULL);
        if (hit) check_contact(&trial, &contact);
        if (hit) check_swept_box(&trial, &contact);
        if (hit && contact.started_inside) check_exit(&trial);
        if (vec_is_zero(trial.motion.arc.velocity) && vec_is_zero(trial.motion.spin)) {
            check_clear_time(&trial, hit ? contact.time : INFINITY);
            check_nearest(&trial);
        }
        hits += hit && contact.time > 0;
        shape_release(trial.body.shape);
        shape_release((salvo_shape *)trial.probe.shape);
    }
}

START_TEST(spheres_and_points_agree_with_sampling) {
    run_trials((enum shape_kind)_i, false, getenv("SALVO_FULL") ? 200000 : 17000);
}
END_TEST

START_TEST(shaped_probes_agree_with_sampling) {
    run_trials((enum shape_kind)_i, true, getenv("SALVO_FULL") ? 17000 : 150);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("sweep_random");
    TCase *balls = tcase_create("balls"), *shapes = tcase_create("shapes");
    tcase_add_loop_test(balls, spheres_and_points_agree_with_sampling, SHAPE_SPHERE, SHAPE_COMPOUND + 1);
    tcase_add_loop_test(shapes, shaped_probes_agree_with_sampling, SHAPE_SPHERE, SHAPE_COMPOUND + 1);
    suite_add_tcase(suite, balls);
    suite_add_tcase(suite, shapes);
    return suite;
}
