/* Reloading through a host's file reader, and for a long time. */
#include "host.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    PACK_SIZE = 4
};

/* Files in the folder "pack". */
struct pack {
    struct {
        const char *name;
        char text[1024];
        uint64_t version;
    } files[PACK_SIZE];
    size_t count, reads;
};

static size_t find_file(const struct pack *pack, const char *path) {
    size_t index = 0;
    while (index < pack->count &&
           !(strncmp(path, "pack/", 5) == 0 && strcmp(path + 5, pack->files[index].name) == 0))
        index++;
    return index;
}

static const char *read_packed(void *context, const char *path, size_t *size) {
    struct pack *pack = context;
    size_t index = find_file(pack, path);
    if (index == pack->count) return NULL;
    pack->reads++;
    *size = strlen(pack->files[index].text);
    return pack->files[index].text;
}

static const char *list_packed(void *context, const char *folder, size_t index) {
    const struct pack *pack = context;
    return strcmp(folder, "pack") == 0 && index < pack->count ? pack->files[index].name : NULL;
}

static uint64_t packed_version(void *context, const char *path) {
    const struct pack *pack = context;
    size_t index = find_file(pack, path);
    return index < pack->count ? pack->files[index].version : 0;
}

#define WRITE(pack, index, ...)                                                                              \
    ((pack)->files[index].version++,                                                                         \
     (void)snprintf((pack)->files[index].text, sizeof(pack)->files[0].text, __VA_ARGS__))

static void start_packed(struct host *host, struct pack *pack, bool has_versions) {
    salvo_engine_def def = host_def(host);
    def.file_reader =
        (salvo_file_reader){read_packed, list_packed, has_versions ? packed_version : NULL, pack};
    def.load_budget = 1000000;
    host_start(host, &def, NULL);
    ASSERT_OK(host, salvo_load(host->engine, "pack"));
}

static size_t reload(struct host *host) {
    size_t changed = 99;
    ASSERT_OK(host, salvo_reload(host->engine, &changed));
    return changed;
}

START_TEST(packed_scripts_and_meshes_load_and_reload) {
    struct host host = {0};
    struct pack pack = {
        {{.name = "shot.lua"}, {.name = "speed.lua"}, {.name = "floor.obj"}, {.name = "new.lua"}},
        .count = 3};
    WRITE(&pack, 0,
          SCRIPT("salvo.projectile 'shot' { startSpeed = require 'speed' * "
                 "salvo.loadMesh('floor.obj').triangleCount }"));
    WRITE(&pack, 1, "return 2");
    WRITE(&pack, 2, "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nf 1 2 3 4\n");
    WRITE(&pack, 3, SCRIPT("salvo.projectile 'new' {}"));
    start_packed(&host, &pack, _i);
    salvo_prefab shot = 0, added = 0;
    salvo_id id = 0;
    ASSERT_OK(&host, salvo_prefab_find(host.engine, "shot", &shot));
    size_t reads = pack.reads;
    ck_assert_uint_eq(reload(&host), 0);
    ck_assert_uint_eq(pack.reads - reads, _i ? 0 : 2);

    WRITE(&pack, 1, "return 3");
    pack.count = 4;
    ck_assert_uint_eq(reload(&host), 2);
    ASSERT_OK(&host, salvo_launch(host.world, shot, NULL, &id));
    ck_assert_double_eq(host_get(&host, id, "velocity.z").as.number, -6);
    ASSERT_OK(&host, salvo_prefab_find(host.engine, "new", &added));

    pack.count = 3;
    ck_assert_uint_eq(reload(&host), 1);
    ASSERT_FAILS(&host, salvo_launch(host.world, added, NULL, NULL), SALVO_ERROR_ARGUMENT,
                 "no projectile 'new'");
    WRITE(&pack, 1, "while true do end");
    size_t changed = 0;
    ASSERT_FAILS(&host, salvo_reload(host.engine, &changed), SALVO_ERROR_SCRIPT,
                 "pack/speed.lua:1: the script ran past");
    ck_assert_uint_eq(changed, 1);
    ASSERT_FAILS(&host, salvo_reload(host.engine, &changed), SALVO_ERROR_SCRIPT, "load_budget");
    ck_assert_uint_eq(changed, 0);
    ASSERT_OK(&host, salvo_launch(host.world, shot, NULL, NULL));
    host_stop(&host);
}
END_TEST

static void write_version(struct pack *pack, int version) {
    static const char *const faults[] = {"if", "error 'stop'", "salvo.projectile 'bad' { startSpeed = -1 }",
                                         "salvo.TimedFuse { dealy = 1 }", "salvo.newWorld()"};
    WRITE(
        pack, 0,
        SCRIPT("local Count = salvo.component 'Count' { version = %d, list = { %d } }\n"
               "function Count:onLaunch(p) p:every(0.05, self, 'tick') end\n"
               "function Count:tick(p) p.data.ticks = (p.data.ticks or 0) + 1 end\n"
               "function Count:onReload(p) p.data.version = self.version end\n"
               "local Faulty = salvo.component 'Faulty' { onUpdate = function() error 'fault %d' end }\n"
               "salvo.projectile 'shot' { maxLifeTime = false, targetable = { radius = %d }, components = {\n"
               "  Count {}, Faulty {}, salvo.GravityMovement { gravity = %d }, %s } }\n%s"),
        version, version, version, version % 3 + 1, version % 2 ? 1 : -1,
        version % 3 ? "" : "salvo.TimedFuse { delay = 1e6 }",
        version % 4 == 3 ? faults[version / 4 % 5] : "");
}

/* The collector makes the heap swing, so its floor over many reloads is what must not rise. The first
 * fifth is left out, as the blocks kept for reuse take some 800 reloads to reach their number. */
START_TEST(many_reloads_leave_memory_flat_and_lose_no_projectile) {
    enum {
        PROJECTILES = 20
    };
    const int reloads = getenv("SALVO_FULL") ? 10000 : 4000;
    struct host host = {0};
    struct pack pack = {{{.name = "shot.lua"}}, .count = 1};
    write_version(&pack, 0);
    start_packed(&host, &pack, true);
    salvo_id last = 0;
    for (int i = 0; i < PROJECTILES; i++)
        last = host_launch(&host, "shot");

    size_t floors[5] = {SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX};
    for (int version = 1; version <= reloads; version++) {
        write_version(&pack, version);
        ck_assert_int_eq(salvo_reload(host.engine, NULL) == SALVO_OK, version % 4 != 3);
        host_run(&host, 1, 0.01);
        size_t *floor = &floors[(version - 1) * 5 / reloads];
        if (host.bytes < *floor) *floor = host.bytes;
    }
    ck_assert_uint_le(floors[4], floors[1] + 32768);
    ck_assert_uint_eq(salvo_world_projectile_count(host.world), PROJECTILES);
    ck_assert_double_eq(host_get(&host, last, "data.version").as.number, reloads);
    ck_assert_double_eq(host_get(&host, last, "data.ticks").as.number, reloads / 5.0);
    ck_assert_double_eq_tol(host_get(&host, last, "position.x").as.number, 20 * 0.01 * reloads, 0.01);
    host_stop(&host);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("reload");
    TCase *tests = tcase_create("reload");
    tcase_set_timeout(tests, 600);
    tcase_add_loop_test(tests, packed_scripts_and_meshes_load_and_reload, 0, 2);
    tcase_add_test(tests, many_reloads_leave_memory_flat_and_lose_no_projectile);
    suite_add_tcase(suite, tests);
    return suite;
}
