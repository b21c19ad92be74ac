/* Saves that are cut short, damaged, too new or too large. */
#include "../fuzz/save_trial.h"
#include "bare_world.h"
#include "base/random.h"
#include "every_kind.h"
#include "script/state/save_header.h"

#include <stdio.h>
#include <stdlib.h>

START_TEST(the_error_says_what_is_wrong) {
    struct host host = {0};
    every_kind_start(&host, NULL);
    salvo_world *world = NULL;
    size_t size = 0;
    uint8_t *bytes = save_of(host.world, &size);
    for (size_t length = 0; length < size; length += 1 + length / 40)
        ASSERT_FAILS(&host, salvo_world_load(host.engine, bytes, length, NULL, &world), SALVO_ERROR_FILE,
                     "truncated");
    for (size_t place = 20; place < size; place += 1 + place / 40) {
        bytes[place] ^= 4;
        ASSERT_FAILS(&host, salvo_world_load(host.engine, bytes, size, NULL, &world), SALVO_ERROR_FILE,
                     "checksum");
        bytes[place] ^= 4;
    }
    bytes[8]++;
    ASSERT_FAILS(&host, salvo_world_load(host.engine, bytes, size, NULL, &world), SALVO_ERROR_FILE,
                 "newer Salvo");
    bytes[6] = '\n';
    ASSERT_FAILS(&host, salvo_world_load(host.engine, bytes, size, NULL, &world), SALVO_ERROR_FILE,
                 "as text");
    bytes[0] = 'P';
    ASSERT_FAILS(&host, salvo_world_load(host.engine, bytes, size, NULL, &world), SALVO_ERROR_FILE,
                 "not a Salvo save");
    free(bytes);
    host_stop(&host);
}
END_TEST

START_TEST(a_load_that_fails_late_leaves_a_files_tables_alone) {
    struct host host = {0};
    every_kind_start(&host, NULL);
    salvo_world *world = NULL;
    size_t size = 0;
    uint8_t *bytes = save_of(host.world, &size), *longer = calloc(size + 1, 1);
    ck_assert_ptr_nonnull(longer);
    save_header_write(memcpy(longer, bytes, size), size + 1);
    host_run(&host, 1, 1); /* The bell rings at 0.25 s and 1.25 s. */
    ASSERT_FAILS(&host, salvo_world_load(host.engine, longer, size + 1, NULL, &world), SALVO_ERROR_FILE,
                 "after its end");
    ck_assert(host_get(&host, 0, "data.values.bell.rings").as.number == 2);
    free(bytes);
    free(longer);
    host_stop(&host);
}
END_TEST

START_TEST(a_load_keeps_to_the_limits_of_its_engine) {
    struct host big = {0}, small = {0};
    host_start(&big, NULL, SCRIPT("salvo.projectile 'dart' {}"));
    for (int dart = 0; dart < 40000; dart++)
        host_launch(&big, "dart");
    size_t size = 0;
    uint8_t *bytes = save_of(big.world, &size);
    for (int by_size = 0; by_size < 2; by_size++) {
        salvo_engine_def def = host_def(&small);
        *(by_size ? &def.max_file_bytes : &def.max_script_bytes) = by_size ? size - 1 : 3 << 20;
        host_start(&small, &def, SCRIPT("salvo.projectile 'dart' {}"));
        ASSERT_FAILS(&small, salvo_world_load(small.engine, bytes, size, NULL, &small.world),
                     SALVO_ERROR_LIMIT, by_size ? "max_file_bytes" : "max_script_bytes");
        host_stop(&small);
    }
    free(bytes);
    host_stop(&big);
}
END_TEST

static void *resize(void *block, size_t old_size, size_t new_size) {
    (void)old_size;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

/* Each is the body of a function of the world and a count. */
static const char *const fillers[] = {
    ("local corners = {} for i = 1, 3 * n do corners[i] = i * i // 7 % 100 + 1 end local points = {}"
     " for i = 1, 100 do points[i] = { i % 10, i // 10, i * i % 7 } end"
     " world:addCollider { shape = salvo.mesh(points, corners) }"),
    "for i = 1, n do world:addTarget { shape = salvo.sphere(1), position = { 3 * i, 0, 0 } } end",
    "for i = 1, n do world:launch 'rover' end world:step(0.1)",
    "for i = 1, n do world:addCollider { shape = salvo.box { 1, 1, i }, material = 'm' .. i } end",
    "for i = 1, n do world.data[i] = { i } end",
};

START_TEST(a_load_takes_at_most_four_times_the_limit) {
    struct save_trial trial = {.resize = resize};
    save_trial_start(&trial);
    salvo_status status = SALVO_OK;
    for (int count = 1000; status == SALVO_OK; count *= 2) {
        struct host host = {0};
        char source[512];
        (void)snprintf(source, sizeof source,
                       SCRIPT("salvo.scene 'full' { setup = function(_, world) local n = %d %s end }"), count,
                       fillers[_i]);
        salvo_engine_def def = host_def(&host);
        def.callback_budget = def.load_budget = 1000000000;
        host_start(&host, &def, source);
        ASSERT_OK(&host, salvo_load(host.engine, EVERY_KIND_SCRIPT));
        ASSERT_OK(&host, salvo_scene_start(host.engine, "full", &host.world));
        ck_assert_msg(host.error_count == 0, "%s", host.log);
        ASSERT_OK(&trial, salvo_load_string(trial.engine, source, "game.lua"));
        const void *bytes = NULL;
        size_t size = 0, before = trial.most_held = trial.bytes_held;
        salvo_world *world = NULL;
        ASSERT_OK(&host, salvo_world_save(host.world, NULL, &bytes, &size));
        status = salvo_world_load(trial.engine, bytes, size, NULL, &world);
        ck_assert_uint_le(trial.most_held - before, 4 * (size_t)SAVE_TRIAL_LIMIT);
        ck_assert(status == SALVO_OK ? salvo_world_destroy(world) == SALVO_OK : count > 1000);
        host_stop(&host);
    }
    ck_assert(status == SALVO_ERROR_LIMIT || status == SALVO_ERROR_MEMORY);
    save_trial_finish(&trial);
}
END_TEST

START_TEST(damage_under_a_right_checksum_is_refused_or_harmless) {
    struct save_trial trial = {.resize = resize};
    save_trial_start(&trial);
    size_t size = 0, loaded = 0, trials = runs_in_full() ? 10000 : 150;
    const uint8_t *sample = save_trial_sample(&trial, 16 * _i, &size);
    uint8_t *bytes = malloc(size);
    ck_assert_ptr_nonnull(bytes);
    memcpy(bytes, sample, size);
    ck_assert(save_trial_run(&trial, bytes, size));
    uint64_t random = random_mix((uint64_t)_i);
    for (size_t i = 0; i < trials; i++) {
        size_t place = random_next(&random) % size;
        uint8_t was = bytes[place];
        bytes[place] += (uint8_t)(i % 2 ? random_next(&random) : random_next(&random) % 5 - 2);
        loaded += save_trial_run(&trial, bytes, size);
        bytes[place] = was;
    }
    ck_assert(loaded > trials / 20 && loaded < trials - trials / 20);
    free(bytes);
    save_trial_finish(&trial);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("damaged saves");
    TCase *tests = tcase_create("loading");
    tcase_add_test(tests, the_error_says_what_is_wrong);
    tcase_add_test(tests, a_load_that_fails_late_leaves_a_files_tables_alone);
    tcase_add_test(tests, a_load_keeps_to_the_limits_of_its_engine);
    tcase_add_loop_test(tests, a_load_takes_at_most_four_times_the_limit, 0,
                        sizeof fillers / sizeof *fillers);
    tcase_add_loop_test(tests, damage_under_a_right_checksum_is_refused_or_harmless, 0, 3);
    suite_add_tcase(suite, tests);
    return suite;
}
