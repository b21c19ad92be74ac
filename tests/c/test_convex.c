/* A new type of convex shape need give only its corners. This takes the shortcuts away from the stock types,
 * and checks that what is worked out from their corners agrees with them. */
#include "figure.h"
#include "geometry/shapes/primitive.h"
#include "suite.h"

START_TEST(corners_alone_give_the_same_distances) {
    uint64_t seed = 1;
    salvo_shape *stock = NULL;
    salvo_shape_part description = {(salvo_shape_type)_i, .a = {1, 0, 2}, .b = {-1, 1, 0}, .radius = 0.5,
                                    .size = {1, 2, 3}};
    ck_assert(shape_convex(test_maker(), &description, &stock) == SALVO_OK);
    struct shape_type type = {.topology = stock->type->topology, .corners = stock->type->corners};
    salvo_shape bare = *stock;
    bare.kind = SHAPE_OTHER_CONVEX;
    bare.type = &type;
    struct primitive with_shortcuts, without;
    primitive_of_shape(stock, &with_shortcuts);
    primitive_of_shape(&bare, &without);
    for (int i = 0; i < 2000; i++) {
        vector point = random_vector(&seed, i % 2 ? 3 : 1);
        struct separation wanted, got;
        separate_point(&with_shortcuts, &point, &wanted);
        separate_point(&without, &point, &got);
        REQUIRE(fabs(got.gap - wanted.gap) < 1e-9 && vec_distance(got.normal, wanted.normal) < 1e-6 &&
                    vec_distance(got.point, wanted.point) < 1e-5 && got.on_face == wanted.on_face,
                "point %d is %g away, not %g", i, got.gap, wanted.gap);
    }
    shape_release(stock);
}
END_TEST

START_TEST(a_mesh_is_not_made_from_dimensions) {
    salvo_shape *shape = NULL;
    ck_assert(shape_convex(test_maker(), &(salvo_shape_part){.type = SALVO_SHAPE_MESH}, &shape) ==
              SALVO_ERROR_ARGUMENT);
    ck_assert_ptr_null(shape);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("convex");
    TCase *tests = tcase_create("convex");
    tcase_add_loop_test(tests, corners_alone_give_the_same_distances, SALVO_SHAPE_SPHERE,
                        SALVO_SHAPE_BOX + 1);
    tcase_add_test(tests, a_mesh_is_not_made_from_dimensions);
    suite_add_tcase(suite, tests);
    return suite;
}
