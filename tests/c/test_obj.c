#include "suite.h"

#include "base/random.h"
#include "geometry/import/obj.h"
#include "geometry/import/polygon.h"
#include "geometry/math/vector.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CORNERS "v 0 0 0\nv 4 0 0\nv 0 3 0\n"

static struct obj obj;
static struct error error;

static struct heap {
    size_t bytes;
    long allowed; /* Allocations until one fails, or below 0 for no limit. */
} heap = {0, -1};

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    struct heap *counted = context;
    if (new_size > 0 && counted->allowed-- == 0) return NULL;
    counted->bytes += new_size - old_size;
    return memory_default_allocator().resize(NULL, block, old_size, new_size);
}

static const salvo_allocator allocator = {resize, &heap};

static void release(void) {
    obj_free(&allocator, &obj);
    ck_assert_uint_eq(heap.bytes, 0);
}

/* From a block of the exact size, so that a sanitizer sees any read past the end. */
static salvo_status parse_bytes(const char *text, size_t length) {
    release();
    char *copy = malloc(length > 0 ? length : 1);
    memcpy(copy, text, length);
    salvo_status status = obj_parse(&allocator, copy, length, "level.obj", &obj, &error);
    free(copy);
    return status;
}

static salvo_status parse(const char *text) {
    return parse_bytes(text, strlen(text));
}

static vector corner(size_t index) {
    return vec_from_floats(obj.vertices.items + 3 * (size_t)obj.indices.items[index]);
}

static double area(void) {
    double sum = 0;
    for (size_t i = 0; i < obj.indices.count; i += 3)
        sum +=
            vec_length(vec_cross(vec_sub(corner(i + 1), corner(i)), vec_sub(corner(i + 2), corner(i)))) / 2;
    return sum;
}

static const char *material(size_t triangle) {
    uint32_t start = obj.materials.items[triangle];
    return start == OBJ_NO_MATERIAL ? "none" : obj.names.items + start;
}

static const char *const same_triangle[] = {
    CORNERS "f 1 2 3",
    CORNERS "f -3 -2 -1\nv 9 9 9\n",
    CORNERS "vt 0 0\nvn 0 0 1\nf 1/1 2//1 3/1/1\n",
    CORNERS "f 1 2 3 3 1\n",
    CORNERS "f 1 \\\n2\\ \t\r\n 3 \\",
    CORNERS "f 1 2 3\n\x1a",
    CORNERS "mtllib a b.mtl\no 1\ng a \\\n 5\ns off\nl 1 2\np 1\nvp 0.5\nmy_own thing\nf 1 2 3\n",
    "f 1 2 3\n" CORNERS,
    "# saved in C:\\levels\\\n" CORNERS "\n  \nf 1 2 3# done\n",
    "\xef\xbb\xbfv 0 0 0\r\nv 4 0 0\r\n\xef\xbb\xbfv 0 3 0\r\nf 1 2 3\r\n",
    "v 0 0 0\rv 4 0 0\rv 0 3 0\rf 1 2 3\r",
    "\tv\t0\t0  0 \nV 4\xc2\xa0"
    "0 0\n  v 0 3 0 # top\nF 1\t2 3\n",
    "v 0 0 0 1\nv 4 0 0 0.5 0.5 0.5\nv 0 3 0 255 0 nan 1\nf 1 2 3\n",
    "v -0 .0 0e999\nv +4. 1e-999 0\nv 0 0.03E+002 0\nf 1 2 3\n",
    "v 0 0 0\nv 4000000000000000000000000e-24 0 0\nv 0 2.99999999999999999999999999 0\nf 1 2 3\n",
};

START_TEST(every_spelling_gives_the_same_triangle) {
    ck_assert_msg(parse(same_triangle[_i]) == SALVO_OK, "%s", error.message);
    ck_assert_uint_eq(obj.indices.count, 3);
    ck_assert_double_eq(area(), 6);
    ck_assert(vec_equal(vec_add(corner(0), vec_add(corner(1), corner(2))), vec(4, 3, 0)));
    ck_assert_str_eq(material(0), "none");
}
END_TEST

static const struct {
    const char *text, *message;
} faults[] = {
    {CORNERS "f 1 2 4", "4: '4' is out of range: the file has 3 vertices"},
    {CORNERS "f 0 1 2", "4: '0' is out of range: vertex indices start at 1"},
    {CORNERS "f -1 -2 -4\nv 1 1 1", "4: '-4' is out of range: the file has 3 vertices before this line"},
    {CORNERS "f 1 2 18446744073709551617", "4: '18446744073709551617' is out of range"},
    {CORNERS "f 1 2 \\\n 3.5", "5: '3.5' is not a vertex index"},
    {CORNERS "f 1 2\n", "4: a face needs 3 vertices or more, but this has 2"},
    {CORNERS "f1 2 3", "4: 'f1' is not an OBJ statement"},
    {CORNERS "f 1 2 3\n1 2 3", "5: '1' is not an OBJ statement"},
    {CORNERS "surf 0 1 0 1 1 2 3", "4: 'surf' is a free-form surface"},
    {CORNERS, "3: no faces"},
    {"", "1: no faces: the file is empty"},
    {"\r\n\r\r\n\rv 1 2\n3", "4: a vertex needs 3 numbers, but this has 2"},
    {"v 1 NaN 2", "1: 'NaN' is not a finite coordinate"},
    {"v 1 2 -inf", "1: '-inf' is not a finite coordinate"},
    {"v 1 2 -1.#IND00", "1: '-1.#IND00' is not a finite coordinate"},
    {"v 1 2 -1.1e9", "1: '-1.1e9' is beyond 1e9"},
    {"v 1 2 1e99999999999999999999", "1: '1e99999999999999999999' is beyond 1e9"},
    {"v 1,5 2,0 3,0", "1: '1,5' has a comma: write numbers with a decimal point"},
    {"v 1 2 3v 4 5 6", "1: '3v' is not a number"},
    {"v 1 2 3 v 4 5 6", "1: 'v' is not a number"},
    {"v 1 2 1e", "1: '1e' is not a number"},
    {"v 1 2 \xe2\x88\x92"
     "3",
     "1: '\\xe2\\x88\\x923' is not a number"},
};

static void expect_fault(salvo_status status, salvo_status expected, const char *message) {
    ck_assert_int_eq(status, expected);
    ck_assert_msg(strncmp(error.message, "level.obj:", 10) == 0 &&
                      strstr(error.message, message) == error.message + 10,
                  "%s", error.message);
    ck_assert_uint_eq(heap.bytes + obj.vertices.count + obj.indices.count, 0);
}

START_TEST(faults_name_their_line_and_cause) {
    expect_fault(parse(faults[_i].text), SALVO_ERROR_FILE, faults[_i].message);
}
END_TEST

START_TEST(a_binary_file_is_refused) {
    static const char bytes[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    expect_fault(parse_bytes(bytes, sizeof bytes), SALVO_ERROR_FILE, "3: this is a binary file");
}
END_TEST

START_TEST(a_face_may_have_corners_up_to_the_limit) {
    static char text[32 * POLYGON_MAX_CORNERS];
    char *end = text;
    for (int i = 0; i < POLYGON_MAX_CORNERS; i++)
        end += sprintf(end, "v %d %d 0\n", i / 2, i % 2);
    *end++ = 'f';
    for (int i = 1; i <= POLYGON_MAX_CORNERS; i += 2)
        end += sprintf(end, " %d", i);
    for (int i = POLYGON_MAX_CORNERS; i > 0; i -= 2)
        end += sprintf(end, " %d", i);
    ck_assert_int_eq(parse(text), SALVO_OK);
    ck_assert_double_eq(area(), POLYGON_MAX_CORNERS / 2.0 - 1);
    memcpy(end, " 1", sizeof " 1");
    expect_fault(parse(text), SALVO_ERROR_LIMIT, "20001: a face may have up to 20000 corners");
}
END_TEST

static const struct {
    const char *written, *read;
} names[] = {
    {"stone", "stone"},
    {"\told  brick\twall \r", "old brick wall"},
    {"béton armé 石", "béton armé 石"},
    {"b\xe9ton \x80", "béton €"},
    {"Material #25 # from the library", "Material #25"},
    {"steel#dark #comment", "steel#dark"},
    {"", "none"},
    {"(null)", "none"},
};

START_TEST(faces_take_the_latest_material) {
    char text[200];
    (void)snprintf(text, sizeof text, CORNERS "v 4 3 0\nusemtl first\nf 1 2 3\nusemtl %s\nf 1 2 4 3\n",
                   names[_i].written);
    ck_assert_int_eq(parse(text), SALVO_OK);
    ck_assert_uint_eq(obj.materials.count, 3);
    ck_assert_str_eq(material(0), "first");
    ck_assert_str_eq(material(1), names[_i].read);
    ck_assert_str_eq(material(2), names[_i].read);
}
END_TEST

/* Run once in each byte order. */
START_TEST(utf16_loads_or_reports_each_failed_allocation) {
    static const uint16_t units[] =
        u"\ufeff" CORNERS "v 1 1 0\r\nusemtl é 石 🧱\r\nf 1 2 4 3\r\nf 1 2 3 3 3\r\n";
    char bytes[sizeof units];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(units[i / 2] >> (i % 2 == (size_t)_i ? 8 : 0));
    long failures = 0;
    for (;; failures++) {
        heap.allowed = failures;
        salvo_status status = parse_bytes(bytes, sizeof bytes);
        if (heap.allowed >= 0) break;
        ck_assert_int_eq(status, SALVO_ERROR_MEMORY);
        ck_assert_uint_eq(heap.bytes, 0);
    }
    heap.allowed = -1;
    ck_assert_int_ge(failures, 10);
    ck_assert_double_eq(area(), 3.5 + 6);
    ck_assert_str_eq(material(2), "é 石 🧱");
}
END_TEST

START_TEST(floats_survive_printing_in_any_locale) {
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        double mantissa = 2 * random_unit(random_next(&seed)) - 1;
        float value = (float)ldexp(mantissa, 29 - i % 100);
        char text[200];
        (void)snprintf(text, sizeof text, "v %.9g %.17e %.60f\nf 1 1 1", value, value, value);
        /* Where no such locale is installed, the plain one stays. */
        if (i % 100 == 0) (void)setlocale(LC_NUMERIC, "de_DE.UTF-8");
        ck_assert_int_eq(parse(text), SALVO_OK);
        (void)setlocale(LC_NUMERIC, "C");
        ck_assert(vec_equal(corner(0), vec(value, value, value)));
    }
}
END_TEST

static const struct {
    const char *path;
    double area, tolerance;
    size_t triangles; /* 0 where the cut may vary. */
} samples[] = {
    {"meshes/dungeon.obj", 10483.46, 0.005, 10133},
    /* It is 5 km out, where a float rounds each vertex by up to 0.25 mm. */
    {"meshes/undulating.obj", 13273.16, 0.02, 5202},
    {"obj/trimesh_negative_indices.obj", 24, 1e-6, 12},
    {"obj/assimp_concave_polygon.obj", 0.2455, 0.00005, 0},
    {"obj/assimp_cube_with_vertexcolors.obj", 6, 1e-6, 12},
    {"obj/assimp_multiple_spaces.obj", 2.5981, 0.00005, 1},
    {"obj/box3d_stairs.obj", 26.78, 0.005, 0},
    {"obj/helix_line_continuation_multiple_breaks.obj", 2, 1e-6, 1},
};

START_TEST(files_from_other_tools_give_their_area) {
    const char *folder = getenv("SALVO_DATA");
    if (!folder || !*folder) SKIP_TEST("SALVO_DATA is not set");
    static char path[4096], text[1 << 20];
    (void)snprintf(path, sizeof path, "%s/%s", folder, samples[_i].path);
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot open %s", path);
    size_t length = fread(text, 1, sizeof text, file);
    (void)fclose(file);
    ck_assert_msg(parse_bytes(text, length) == SALVO_OK, "%s", error.message);
    ck_assert_double_eq_tol(area(), samples[_i].area, samples[_i].tolerance);
    if (samples[_i].triangles > 0) ck_assert_uint_eq(obj.materials.count, samples[_i].triangles);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("obj");
    TCase *tests = tcase_create("reader");
    tcase_add_checked_fixture(tests, NULL, release);
    tcase_add_loop_test(tests, every_spelling_gives_the_same_triangle, 0, COUNT_OF(same_triangle));
    tcase_add_loop_test(tests, faults_name_their_line_and_cause, 0, COUNT_OF(faults));
    tcase_add_test(tests, a_binary_file_is_refused);
    tcase_add_test(tests, a_face_may_have_corners_up_to_the_limit);
    tcase_add_loop_test(tests, faces_take_the_latest_material, 0, COUNT_OF(names));
    tcase_add_loop_test(tests, utf16_loads_or_reports_each_failed_allocation, 0, 2);
    tcase_add_test(tests, floats_survive_printing_in_any_locale);
    tcase_add_loop_test(tests, files_from_other_tools_give_their_area, 0, COUNT_OF(samples));
    suite_add_tcase(suite, tests);
    return suite;
}
