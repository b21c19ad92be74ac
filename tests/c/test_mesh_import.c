/* A host's own importer, for a format whose file holds only the name of another that holds a height. */
#include "host.h"

#include <stdlib.h>

static const uint32_t INDICES[] = {0, 1, 2};

/* It gives every file in one buffer, as a file reader may. */
static const char *read_packed(void *buffer, const char *path, size_t *size) {
    static const char *const files[][2] = {
        {"two.floors", "two.height"},   {"two.height", "2"},
        {"lost.floors", "lost.height"}, {"far.floors", "far.height"},
        {"far.height", "inf"},          {"bad.floors", "two.height"},
        {"none.floors", "two.height"},  {"old.mesh", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"}};
    for (size_t index = 0; index < sizeof files / sizeof *files; index++) {
        if (strcmp(path, files[index][0]) != 0) continue;
        *size = strlen(files[index][1]);
        memset(buffer, '9', 64);
        return memcpy(buffer, files[index][1], *size);
    }
    return NULL;
}

static void add_floor(salvo_import *import, float y, size_t vertex_count, const char *material) {
    salvo_import_add(import, (float[]){-1, y, -1, 3, y, -1, -1, y, 3}, vertex_count, INDICES, 1, material);
}

static bool import_floors(void *context, salvo_import *import, const char *path) {
    (void)context;
    if (!strstr(path, ".floors")) return false;
    size_t size;
    const char *name = salvo_import_read(import, path, &size);
    const char *height = name ? salvo_import_read(import, name, &size) : NULL;
    if (!height) salvo_import_fail(import, "this comes second, so it is dropped");
    if (!height || strcmp(path, "none.floors") == 0) return true;
    add_floor(import, strtof(height, NULL), strcmp(path, "bad.floors") == 0 ? 2 : 3, name);
    add_floor(import, -5, 3, NULL);
    return true;
}

static void start(struct host *host, char buffer[64], const char *source) {
    salvo_engine_def def = host_def(host);
    def.file_reader = (salvo_file_reader){.read = read_packed, .context = buffer};
    def.import_mesh = import_floors;
    host_start(host, &def, source);
}

START_TEST(an_importer_reads_through_the_file_reader_and_gives_materials) {
    struct host host = {0};
    char buffer[64];
    start(&host, buffer,
          SCRIPT("local world = salvo.newWorld() "
                 "world:addCollider { shape = salvo.loadMesh 'two.floors' } "
                 "local up, down = world:raycast({0, 0, 0}, {0, 9, 0}), world:raycast({0, 0, 0}, {0, -9, 0}) "
                 "print(('%g %s %g %s'):format(up.point.y, up.material, down.point.y, down.material))"));
    ck_assert_str_eq(host.log, "2 two.height -5 nil");
    salvo_shape *shape;
    size_t count;
    ASSERT_OK(&host, salvo_shape_load_mesh(host.engine, "old.mesh", &shape));
    salvo_shape_triangles(shape, &count);
    ck_assert_uint_eq(count, 1);
    host_stop(&host);
}
END_TEST

START_TEST(the_first_failure_is_the_loads) {
    static const char *const cases[][2] = {{"absent.floors", "cannot read 'absent.floors'"},
                                           {"lost.floors", "lost.floors: cannot read 'lost.height'"},
                                           {"far.floors", "far.floors: coordinates must be finite"},
                                           {"bad.floors", "bad.floors: a triangle names vertex 2 of 2"},
                                           {"none.floors", "none.floors: it has no faces"},
                                           {"level.glb", "level.glb: this program reads only OBJ"}};
    struct host host = {0};
    char buffer[64];
    start(&host, buffer, NULL);
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        salvo_shape *shape;
        ASSERT_FAILS(&host, salvo_shape_load_mesh(host.engine, cases[index][0], &shape), SALVO_ERROR_FILE,
                     cases[index][1]);
        ck_assert_ptr_null(shape);
    }
    host_stop(&host);
}
END_TEST

struct scarce {
    salvo_allocator inner;
    long left; /* Allocations until one fails, or negative. */
};

static void *resize_scarce(void *context, void *block, size_t old_size, size_t new_size) {
    struct scarce *scarce = context;
    if (new_size > old_size && scarce->left-- == 0) return NULL;
    return scarce->inner.resize(scarce->inner.context, block, old_size, new_size);
}

START_TEST(each_allocation_of_an_import_may_fail) {
    struct host host = {0};
    char buffer[64];
    salvo_engine_def def = host_def(&host);
    struct scarce scarce = {def.allocator, -1};
    def.allocator = (salvo_allocator){resize_scarce, &scarce};
    def.file_reader = (salvo_file_reader){.read = read_packed, .context = buffer};
    def.import_mesh = import_floors;
    host_start(&host, &def, NULL);
    salvo_shape *shape;
    salvo_status status;
    long failures = 0;
    for (scarce.left = 0; (status = salvo_shape_load_mesh(host.engine, "two.floors", &shape)) != SALVO_OK;
         scarce.left = ++failures)
        ck_assert_int_eq(status, SALVO_ERROR_MEMORY);
    ck_assert_int_ge(failures, 8);
    scarce.left = -1;
    host_stop(&host);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("mesh import");
    TCase *tests = tcase_create("mesh import");
    tcase_add_test(tests, an_importer_reads_through_the_file_reader_and_gives_materials);
    tcase_add_test(tests, the_first_failure_is_the_loads);
    tcase_add_test(tests, each_allocation_of_an_import_may_fail);
    suite_add_tcase(suite, tests);
    return suite;
}
