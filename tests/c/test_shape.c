#include "figure.h"
#include "suite.h"

#include <string.h>

static const char two_floors[] =
    "v 0 0 0\nv 1 0 0\nv 0 0 1\nv 5 0 0\nv 6 0 0\nv 5 0 1\nv 9 0 0\nv 10 0 0\nv 9 0 1\n"
    "f 7 8 9\nusemtl stone\nf 1 2 3\nusemtl wood\nf 4 5 6\n";

static void assert_refused(salvo_status status, salvo_status expected, const char *words) {
    ck_assert_int_eq(status, expected);
    ck_assert_msg(strstr(test_maker()->error->message, words), "%s", test_maker()->error->message);
}

START_TEST(bad_arguments_are_named) {
    const struct shape_maker *maker = test_maker();
    const salvo_status bad = SALVO_ERROR_ARGUMENT;
    salvo_shape *shape = NULL, *ball;
    assert_refused(shape_sphere(maker, -1, &shape), bad, "radius must be above 0");
    assert_refused(shape_sphere(maker, NAN, &shape), bad, "radius");
    assert_refused(shape_capsule(maker, vec_zero(), vec(0, NAN, 0), 1, &shape), bad, "b must be finite");
    assert_refused(shape_box(maker, vec(1, 0, 1), &shape), bad, "size must be above 0");
    assert_refused(shape_box(maker, vec(1, 1, 2e9), &shape), bad, "size must be finite");
    assert_refused(shape_plane(maker, vec_zero(), &shape), bad, "normal must not be zero");
    float vertices[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, INFINITY, 0};
    assert_refused(shape_mesh(maker, vertices, 4, (uint32_t[]){0, 1, 2}, 1, &shape), bad, "vertex 3");
    assert_refused(shape_mesh(maker, vertices, 3, (uint32_t[]){0, 3, 2}, 1, &shape), bad, "index 1");
    assert_refused(shape_mesh(maker, vertices, 3, NULL, 0, &shape), bad, "triangles, not 0");
    assert_refused(shape_from_obj(maker, "v 0 0 0\n", 8, "a.obj", &shape), SALVO_ERROR_FILE, "a.obj");

    ck_assert(shape_sphere(maker, 1, &ball) == SALVO_OK);
    salvo_compound_part parts[2] = {{.shape = ball}};
    assert_refused(shape_compound(maker, parts, 0, &shape), bad, "at least one part");
    assert_refused(shape_compound(maker, parts, 2, &shape), bad, "part 2 has no shape");
    parts[0].position.z = NAN;
    assert_refused(shape_compound(maker, parts, 1, &shape), bad, "position of part 1");
    parts[0].rotation.w = NAN;
    assert_refused(shape_compound(maker, parts, 1, &shape), bad, "rotation of part 1");
    ck_assert_ptr_null(shape);
    shape_release(ball);
}
END_TEST

START_TEST(nesting_stops_at_the_part_limit) {
    salvo_shape *shape, *doubled;
    ck_assert(shape_sphere(test_maker(), 1, &shape) == SALVO_OK);
    for (int count = 2; count <= MAX_COMPOUND_PARTS; count *= 2) {
        salvo_compound_part parts[] = {{.shape = shape}, {.shape = shape, .position = {count, 0, 0}}};
        ck_assert(shape_compound(test_maker(), parts, 2, &doubled) == SALVO_OK);
        shape_release(shape);
        shape = doubled;
    }
    ck_assert(shape_can_fly(shape));
    salvo_compound_part parts[] = {{.shape = shape}, {.shape = shape}};
    assert_refused(shape_compound(test_maker(), parts, 2, &doubled), SALVO_ERROR_LIMIT, "65536 parts");
    shape_release(shape);
}
END_TEST

/* Floors at x = 0, 5 and 9 and a ball at 20, in a compound within a compound that also has a plane. */
static salvo_status make_nest(const struct shape_maker *maker, salvo_shape **nest) {
    salvo_shape *made[4] = {NULL};
    salvo_status status = shape_from_obj(maker, two_floors, strlen(two_floors), "floors.obj", &made[0]);
    if (!status) status = shape_sphere(maker, 1, &made[1]);
    if (!status) status = shape_plane(maker, vec(0, 1, 0), &made[2]);
    salvo_compound_part inner[] = {{.shape = made[0]},
                                   {.shape = made[1], .position = {20, 0, 0}, .name = "head"}};
    if (!status) status = shape_compound(maker, inner, 2, &made[3]);
    salvo_compound_part outer[] = {{.shape = made[2], .position = {0, -5, 0}},
                                   {.shape = made[3], .name = "body"}};
    if (!status) status = shape_compound(maker, outer, 2, nest);
    for (size_t i = 0; i < COUNT_OF(made); i++)
        shape_release(made[i]);
    return status;
}

START_TEST(hits_name_their_part_and_material) {
    static const struct {
        double x;
        const char *part, *material;
    } drops[] = {{0.2, "body", "stone"},
                 {5.2, "body", "wood"},
                 {9.2, "body", NULL},
                 {20, "head", NULL},
                 {30, NULL, NULL}};
    salvo_shape *nest = NULL;
    ck_assert(make_nest(test_maker(), &nest) == SALVO_OK);
    ck_assert(!shape_can_fly(nest));
    for (size_t i = 0; i < COUNT_OF(drops); i++) {
        struct probe probe = {.arc = {{drops[i].x, 3, 0.2}, {0, -10, 0}, {0, 0, 0}},
                              .walker = tree_walker_for(true)};
        struct contact contact;
        ck_assert(sweep_first_contact(&probe, nest, &(struct motion){.rotation.w = 1}, 1, 1, &contact));
        ck_assert_pstr_eq(names_text(test_maker()->names, contact.part), drops[i].part);
        ck_assert_pstr_eq(names_text(test_maker()->names, contact.material), drops[i].material);
    }
    shape_release(nest);
}
END_TEST

struct ration {
    int left;
    size_t bytes;
};

static void *resize_rationed(void *context, void *block, size_t old_size, size_t new_size) {
    struct ration *ration = context;
    if (new_size > 0 && ration->left-- == 0) return NULL;
    ration->bytes += new_size - old_size;
    return memory_default_allocator().resize(NULL, block, old_size, new_size);
}

START_TEST(each_allocation_may_fail_and_nothing_leaks) {
    int failures = 0;
    for (int allowed = 0, left = -1; left < 0; allowed++) {
        struct ration ration = {allowed, 0};
        salvo_allocator allocator = {resize_rationed, &ration};
        struct names names = {0};
        salvo_shape *nest = NULL;
        salvo_status status =
            make_nest(&(struct shape_maker){&allocator, &names, test_maker()->error}, &nest);
        ck_assert(status == (nest ? SALVO_OK : SALVO_ERROR_MEMORY));
        failures += !nest;
        shape_release(nest);
        names_free(&allocator, &names);
        ck_assert_uint_eq(ration.bytes, 0);
        left = ration.left;
    }
    ck_assert_int_gt(failures, 20);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("shape");
    TCase *tests = tcase_create("shape");
    tcase_add_test(tests, bad_arguments_are_named);
    tcase_add_test(tests, nesting_stops_at_the_part_limit);
    tcase_add_test(tests, hits_name_their_part_and_material);
    tcase_add_test(tests, each_allocation_may_fail_and_nothing_leaks);
    suite_add_tcase(suite, tests);
    return suite;
}
