/* What snapshots cost: in match against one of its ticks, and in walled against copying as many bytes. */
#include "bench.h"
#include "flight.h"
#include "match_salvo.h"
#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROLLBACK_TICKS 8

/* A game, and snapshots of its last few ticks. */
struct timeline {
    salvo_world *world;
    struct method game;
    /* The game's own state, which it must put back itself. */
    struct {
        void *place;
        size_t size;
    } parts[2];
    struct slot {
        salvo_snapshot *snapshot;
        void *parts[2];
    } slots[ROLLBACK_TICKS + 1];
    size_t slot_count, now;
    uint64_t expected_hash;
    size_t replays, wrong_replays;
};

static void require(const struct timeline *timeline, salvo_status status) {
    require_ok(salvo_world_engine(timeline->world), status);
}

static struct slot *present_slot(struct timeline *timeline) {
    return &timeline->slots[timeline->now % timeline->slot_count];
}

/* The game's own state is copied here, so that a timed snapshot is only Salvo's. */
static void play(void *state) {
    struct timeline *timeline = state;
    timeline->game.tick(timeline->game.state);
    timeline->now++;
    struct slot *slot = present_slot(timeline);
    for (size_t part = 0; part < 2 && timeline->parts[part].size; part++) {
        if (!slot->parts[part]) slot->parts[part] = allocate(1, timeline->parts[part].size);
        memcpy(slot->parts[part], timeline->parts[part].place, timeline->parts[part].size);
    }
}

static struct tick take_snapshot(void *state) {
    struct timeline *timeline = state;
    require(timeline, salvo_world_snapshot(timeline->world, &present_slot(timeline)->snapshot));
    return (struct tick){.items = 1};
}

static void advance(struct timeline *timeline, size_t ticks) {
    for (size_t tick = 0; tick < ticks; tick++) {
        play(timeline);
        take_snapshot(timeline);
    }
}

static void go_back(struct timeline *timeline, size_t ticks) {
    timeline->now -= ticks;
    const struct slot *slot = present_slot(timeline);
    require(timeline, salvo_world_restore(timeline->world, slot->snapshot));
    for (size_t part = 0; part < 2 && timeline->parts[part].size; part++)
        memcpy(timeline->parts[part].place, slot->parts[part], timeline->parts[part].size);
}

static uint64_t present_hash(struct timeline *timeline) {
    uint64_t hash;
    require(timeline, salvo_snapshot_hash(present_slot(timeline)->snapshot, &hash));
    return hash;
}

static void prepare_replay(void *state) {
    struct timeline *timeline = state;
    uint64_t before = present_hash(timeline);
    advance(timeline, 1);
    timeline->expected_hash = present_hash(timeline);
    if (timeline->expected_hash == before) fail("a tick did not change the snapshot's hash");
}

static void check_replay(void *state) {
    struct timeline *timeline = state;
    timeline->replays++;
    timeline->wrong_replays += present_hash(timeline) != timeline->expected_hash;
}

static struct tick restore(void *state) {
    go_back(state, 1);
    return (struct tick){.items = 1};
}

static void check_restore(void *state) {
    advance(state, 1);
    check_replay(state);
}

static struct tick roll_back(void *state) {
    go_back(state, ROLLBACK_TICKS);
    advance(state, ROLLBACK_TICKS);
    return (struct tick){.items = 1};
}

/* The first restore of each round is of the last snapshot that was timed, so the replays check those too. */
static struct method snapshot_method(struct timeline *timeline, size_t ticks) {
    return (struct method){"a snapshot", timeline, take_snapshot, .before = play, .ticks_per_round = ticks};
}

static struct method restore_method(struct timeline *timeline, size_t ticks) {
    return (struct method){"a restore",
                           timeline,
                           restore,
                           .before = prepare_replay,
                           .after = check_restore,
                           .ticks_per_round = ticks};
}

static void finish(struct timeline *timeline, struct report *report) {
    printf("  A snapshot has %.2f MB. Of %zu replays, %zu %s\n",
           (double)salvo_snapshot_size(present_slot(timeline)->snapshot) / 1e6, timeline->replays,
           timeline->wrong_replays ? timeline->wrong_replays : timeline->replays,
           timeline->wrong_replays ? "CAME TO ANOTHER HASH." : "came to the same hash.");
    report->invalid |= timeline->wrong_replays > 0;
    for (struct slot *slot = timeline->slots; slot < timeline->slots + timeline->slot_count; slot++) {
        salvo_snapshot_destroy(slot->snapshot);
        free(slot->parts[0]);
        free(slot->parts[1]);
    }
    timeline->game.destroy(timeline->game.state);
}

static struct method warm_match(const struct match_plan *plan, size_t ticks_per_round) {
    struct match *match = match_create(plan, 0);
    while (match->tick < MATCH_WARM_UP_TICKS)
        match_tick(match);
    return (struct method){"a tick", match, match_tick, match_destroy, .ticks_per_round = ticks_per_round};
}

static void roll_back_match(const struct settings *settings, struct report *report) {
    struct match_plan plan = match_plan_create(settings->terrain_path);
    struct timeline timeline = {.game = warm_match(&plan, 0), .slot_count = ROLLBACK_TICKS + 1};
    struct match *match = timeline.game.state;
    timeline.world = match->world;
    timeline.parts[0].place = &match->tick;
    timeline.parts[0].size = sizeof match->tick;
    advance(&timeline, 2 * timeline.slot_count);
    printf("\nrollback in match: %zu in flight\n", salvo_world_projectile_count(match->world));

    size_t ticks = settings->quick ? 2 : 20;
    /* The tick is that of a match of its own, which takes no snapshots. */
    struct method methods[] = {
        warm_match(&plan, 6 * ticks),
        snapshot_method(&timeline, ticks),
        restore_method(&timeline, ticks),
        {"8 ticks again", &timeline, roll_back, .before = prepare_replay, .after = check_replay,
         .ticks_per_round = ticks},
    };
    measure(methods, 4, settings->rounds);
    methods_print(methods, 4, "call");
    report_add(report, cost_ratio(&methods[1], methods), AT_MOST, 1.5, "x",
               "match: a snapshot against a tick");
    report_add(report, cost_ratio(&methods[2], methods), AT_MOST, 1.5, "x",
               "match: a restore against a tick");
    report_add(report, cost_ratio(&methods[3], methods), AT_MOST, 22, "x",
               "match: a rollback of 8 ticks against a tick");
    report_add(report, methods[3].median_tick, AT_MOST, 8, " ms", "match: a rollback of 8 ticks");
    methods_destroy(methods, 4);
    finish(&timeline, report);
    match_plan_free(&plan);
}

/* Like the snapshots, it fills two places in turn. */
struct copy {
    char *source, *places[2];
    size_t size, count;
};

static struct tick copy_bytes(void *state) {
    struct copy *copy = state;
    memcpy(copy->places[copy->count++ % 2], copy->source, copy->size);
    return (struct tick){.items = 1};
}

static void copy_destroy(void *state) {
    struct copy *copy = state;
    free(copy->source);
    free(copy->places[0]);
    free(copy->places[1]);
    free(copy);
}

static struct method copy_method(size_t size, size_t ticks) {
    struct copy *copy = allocate(1, sizeof *copy);
    *copy = (struct copy){allocate(size, 1), {allocate(size, 1), allocate(size, 1)}, .size = size};
    /* Pages that were never written are all one page of zeros, which is too quick to read. */
    memset(copy->source, 1, size);
    copy_bytes(copy);
    copy_bytes(copy);
    return (struct method){"memcpy", copy, copy_bytes, copy_destroy, .ticks_per_round = ticks};
}

static void roll_back_walled(const struct settings *settings, struct report *report) {
    struct scene scene = scene_walled(settings->quick ? 10000 : 100000);
    struct flight *flight =
        flight_create(&scene, start_ballistic_engine(&scene, salvo_engine_def_default()), NULL);
    flight_warm_up(flight, 2 * LIFE_TICKS);
    struct timeline timeline = {
        .world = flight->world,
        .game = flight_method(flight, "walled", 0),
        .parts = {{flight, sizeof *flight}, {flight->targets, scene.target_count * sizeof *flight->targets}},
        .slot_count = 2,
    };
    advance(&timeline, 2 * timeline.slot_count);
    printf("\nrollback in walled: %zu in flight\n", salvo_world_projectile_count(flight->world));

    size_t ticks = settings->quick ? 2 : 6;
    struct method methods[] = {copy_method(salvo_snapshot_size(present_slot(&timeline)->snapshot), ticks),
                               snapshot_method(&timeline, ticks), restore_method(&timeline, ticks)};
    measure(methods, 3, settings->rounds);
    methods_print(methods, 3, "call");
    report_add(report, cost_ratio(&methods[1], methods), AT_MOST, 2, "x",
               "walled: a snapshot against memcpy");
    report_add(report, cost_ratio(&methods[2], methods), AT_MOST, 2, "x", "walled: a restore against memcpy");
    methods_destroy(methods, 3);
    finish(&timeline, report);
    scene_free(&scene);
}

void bench_rollback(const struct settings *settings, struct report *report) {
    roll_back_match(settings, report);
    roll_back_walled(settings, report);
}
