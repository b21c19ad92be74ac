#include "suite.h"

#include "base/random.h"
#include "geometry/import/polygon.h"
#include "geometry/math/elementary.h"
#include "geometry/math/vector.h"

#include <stdlib.h>
#include <string.h>

/* Whole coordinates, so that all the arithmetic here is exact. */
struct outline {
    uint32_t count;
    int points[POLYGON_MAX_CORNERS][2];
};

struct cut {
    size_t count;
    uint32_t triangles[3 * POLYGON_MAX_CORNERS];
};

static struct outline outline;
static struct cut cut;

static void add_point(int x, int y) {
    outline.points[outline.count][0] = x;
    outline.points[outline.count++][1] = y;
}

static void cut_vertices(const float *vertices, uint32_t count, uint32_t first) {
    static uint32_t corners[POLYGON_MAX_CORNERS];
    for (uint32_t i = 0; i < count; i++)
        corners[i] = (first + i) % count;
    salvo_allocator allocator = memory_default_allocator();
    struct polygon_scratch scratch = {0};
    if (!polygon_triangulate(&allocator, &scratch, vertices, corners, count, cut.triangles, &cut.count) ||
        cut.count > count - 2)
        ck_abort_msg("no triangles, or too many");
    polygon_scratch_free(&allocator, &scratch);
}

/* `pose`, 0 to 11, chooses among mirrored and tilted planes that face each axis. */
static void cut_outline(uint32_t first, uint32_t pose) {
    static float vertices[POLYGON_MAX_CORNERS][3];
    for (uint32_t i = 0; i < outline.count; i++) {
        float x = (float)outline.points[i][0], y = (float)outline.points[i][1];
        vertices[i][pose % 3] = pose / 3 % 2 ? 5000 - x : x;
        vertices[i][(pose + 1) % 3] = y;
        vertices[i][(pose + 2) % 3] = pose / 6 ? 2 * x - y : 7;
    }
    cut_vertices(&vertices[0][0], outline.count, first);
}

static double side_of(uint32_t from, uint32_t to, double x, double y) {
    const int *a = outline.points[from], *b = outline.points[to];
    return (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]);
}

/* With the outline's winding, triangles cancel along every diagonal. So if none is turned over and the areas
 * agree, they cover each point of the polygon once, and nothing else. */
static void expect_exact_cover(uint32_t first, uint32_t pose) {
    cut_outline(first, pose);
    double expected = 0, covered = 0;
    for (uint32_t i = 0; i < outline.count; i++)
        expected += side_of(i, (i + 1) % outline.count, 0, 0);
    for (size_t i = 0; i < cut.count; i++) {
        const uint32_t *triangle = cut.triangles + 3 * i;
        const int *tip = outline.points[triangle[2]];
        double area = side_of(triangle[0], triangle[1], tip[0], tip[1]);
        if (area <= 0)
            ck_abort_msg("a triangle is turned over (%u corners from %u, pose %u)", outline.count, first,
                         pose);
        covered += area;
    }
    if (covered != expected) ck_abort_msg("covered %g of %g", covered / 2, expected / 2);
}

static const char *const awkward_outlines[] = {
    /* A dart, an L with corners along its edges, and a square with each corner twice. */
    "0,0 4,2 0,4 1,2",
    "0,0 1,0 2,0 4,0 4,2 3,2 2,2 2,3 2,4 0,4 0,2",
    "0,0 0,0 4,0 4,0 4,4 4,4 0,4 0,4 0,0",
    /* Keyholes: one hole, two holes, a bent bridge, and a hole that touches an edge. */
    "0,0 6,0 6,6 0,6 0,0 2,2 2,4 4,4 4,2 2,2",
    "0,0 9,0 9,5 0,5 0,0 1,1 1,3 3,3 5,3 7,3 7,1 5,1 5,3 3,3 3,1 1,1",
    "0,0 9,0 9,9 0,9 0,0 3,1 4,4 4,6 6,6 6,4 4,4 3,1",
    "0,0 3,0 2,2 4,2 3,0 6,0 6,6 0,6",
    /* Spikes out and in, squares that meet at a point, and islands joined by a bent bridge. */
    "0,0 4,0 4,2 7,3 8,6 7,3 4,2 4,4 2,4 2,1 2,4 0,4",
    "0,0 2,0 2,2 4,2 4,4 2,4 2,2 0,2",
    "0,0 2,0 2,2 5,1 6,4 8,4 8,6 6,6 6,4 5,1 2,2 0,2",
    /* No area at all. */
    "0,0 1,1 2,2 5,5 3,3",
};

START_TEST(awkward_outlines_are_covered_exactly) {
    outline.count = 0;
    for (char *at = (char *)awkward_outlines[_i]; *at;) {
        int x = (int)strtol(at, &at, 10);
        add_point(x, (int)strtol(at + 1, &at, 10));
    }
    for (uint32_t first = 0; first < outline.count; first++) {
        for (uint32_t pose = 0; pose < 12; pose++)
            expect_exact_cover(first, pose);
    }
}
END_TEST

enum {
    GRID = 9
};

/* Grows a region of grid cells at random. Each new cell bulges one edge of the outline, so where it meets
 * older cells it leaves slits, holes and points that touch. */
static void grow_outline(uint64_t *seed) {
    bool filled[GRID][GRID] = {[4][4] = true};
    outline.count = 0;
    for (int i = 0; i < 4; i++)
        add_point(4 + (i == 1 || i == 2), 4 + i / 2);
    for (uint64_t tries = random_next(seed) % 300; tries > 0; tries--) {
        uint32_t edge = (uint32_t)(random_next(seed) % outline.count);
        const int *a = outline.points[edge], *b = outline.points[(edge + 1) % outline.count];
        int out_x = b[1] - a[1], out_y = a[0] - b[0];
        int bulge[2][2] = {{a[0] + out_x, a[1] + out_y}, {b[0] + out_x, b[1] + out_y}};
        int x = (a[0] + bulge[1][0] + 1) / 2 - 1, y = (a[1] + bulge[1][1] + 1) / 2 - 1;
        if (x < 0 || y < 0 || x >= GRID || y >= GRID || filled[x][y]) continue;
        filled[x][y] = true;
        memmove(outline.points + edge + 3, outline.points + edge + 1,
                (outline.count - edge - 1) * sizeof bulge[0]);
        memcpy(outline.points + edge + 1, bulge, sizeof bulge);
        outline.count += 2;
    }
}

START_TEST(random_outlines_that_touch_themselves_are_covered_exactly) {
    uint64_t seed = 1;
    for (uint32_t i = getenv("SALVO_FULL") ? 300000 : 5000; i > 0; i--) {
        grow_outline(&seed);
        expect_exact_cover(i % outline.count, i % 12);
    }
}
END_TEST

static void make_star(uint64_t *seed, uint32_t count) {
    outline.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        double radius = 1e5 + 1e6 * random_unit(random_next(seed)), angle = 2 * PI * i / count;
        add_point((int)(radius * cos(angle)), (int)(radius * sin(angle)));
    }
}

START_TEST(random_stars_are_covered_exactly) {
    uint64_t seed = 2;
    for (uint32_t i = 0; i < 2000; i++) {
        make_star(&seed, 4 + i % 60);
        expect_exact_cover(0, i % 12);
    }
    make_star(&seed, getenv("SALVO_FULL") ? POLYGON_MAX_CORNERS : 3000);
    expect_exact_cover(0, 0);
}
END_TEST

START_TEST(corners_along_an_edge_stay_in_use) {
    outline.count = 0;
    for (int x = 0; x < 10; x++)
        add_point(x, 0);
    add_point(4, 3);
    for (uint32_t first = 0; first < outline.count; first++) {
        expect_exact_cover(first, 0);
        ck_assert_uint_eq(cut.count, 9);
    }
}
END_TEST

START_TEST(a_bent_quad_is_cut_from_its_first_corner) {
    cut_vertices((const float[]){0, 0, 0, 4, 0, 1, 4, 4, 0, 0, 4, 1}, 4, 0);
    ck_assert_uint_eq(cut.count, 2);
    ck_assert_mem_eq(cut.triangles, ((uint32_t[]){0, 1, 2, 0, 2, 3}), 6 * sizeof(uint32_t));
}
END_TEST

START_TEST(a_scribble_still_gets_all_its_triangles) {
    static float vertices[3 * 1000];
    uint64_t seed = 3;
    for (size_t i = 0; i < COUNT_OF(vertices); i++)
        vertices[i] = (float)random_unit(random_next(&seed));
    cut_vertices(vertices, 1000, 0);
    ck_assert_uint_eq(cut.count, 998);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("polygon");
    TCase *tests = tcase_create("ear clipping");
    tcase_add_loop_test(tests, awkward_outlines_are_covered_exactly, 0, COUNT_OF(awkward_outlines));
    tcase_add_test(tests, random_outlines_that_touch_themselves_are_covered_exactly);
    tcase_add_test(tests, random_stars_are_covered_exactly);
    tcase_add_test(tests, corners_along_an_edge_stay_in_use);
    tcase_add_test(tests, a_bent_quad_is_cut_from_its_first_corner);
    tcase_add_test(tests, a_scribble_still_gets_all_its_triangles);
    suite_add_tcase(suite, tests);
    return suite;
}
