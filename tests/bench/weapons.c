/* A thousand riflemen in the arena, and weapons that nobody is firing. */
#include "bench.h"
#include "flight.h"
#include "report.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SHOTS_A_SECOND 10
#define STEPS_IN_IDLE_TICK 1000

static const char source[] =
    "local salvo = require 'salvo'\n"
    "salvo.projectile 'shot' {\n"
    "  startSpeed = 400, maxLifeTime = 1, components = { salvo.GravityMovement {} },\n"
    "}\n"
    "salvo.weapon 'rifle' {\n"
    "  fireRate = 10, continuousFire = true, clipSize = 30, infiniteClip = true, aimSpread = 1,\n"
    "  fireAnimTrigger = 'fire', fireAnimBool = 'firing',\n"
    "  launchers = { salvo.Launcher { projectilePrefab = 'shot', offset = { 0.2, -0.1, 0.8 } } },\n"
    "}\n";

struct battle {
    struct flight *flight;
    salvo_id *rifles;
    size_t rifle_count;
    bool moves_eyes;
};

/* Each looks a little below the horizon, so that most shots land. */
static void set_eye(const struct battle *battle, size_t index) {
    const struct flight *flight = battle->flight;
    const struct launch *post = &flight->scene->launches[index];
    salvo_vec3 eye = {post->position[0], post->position[1], post->position[2]};
    double sway = 0.05 * sin(salvo_world_time(flight->world) + (double)index);
    salvo_vec3 direction = {post->direction[0] + sway, -0.05, post->direction[2]};
    require_ok(flight->engine, salvo_weapon_set_eye(flight->world, battle->rifles[index], eye, direction));
}

static void add_rifleman(struct battle *battle, size_t index, const salvo_shape *shape) {
    const struct flight *flight = battle->flight;
    const float *position = flight->scene->launches[index].position;
    salvo_body_def body = salvo_body_def_default();
    body.shape = shape;
    body.position = (salvo_vec3){position[0], position[1], position[2]};
    salvo_weapon_def rifle = salvo_weapon_def_default();
    require_ok(flight->engine, salvo_target_add(flight->world, &body, &rifle.owner));
    require_ok(flight->engine, salvo_weapon_add(flight->world, "rifle", &rifle, &battle->rifles[index]));
    require_ok(flight->engine, salvo_weapon_equip(flight->world, battle->rifles[index], NULL));
    set_eye(battle, index);
}

static void step(const struct battle *battle, double dt) {
    require_ok(battle->flight->engine, salvo_world_step(battle->flight->world, dt));
}

static struct battle *battle_create(const struct scene *scene, size_t rifle_count) {
    struct battle *battle = allocate(1, sizeof *battle);
    salvo_world_def every_event = salvo_world_def_default();
    battle->flight = flight_create(scene, start_engine(source), &every_event);
    battle->rifles = allocate(rifle_count, sizeof *battle->rifles);
    battle->rifle_count = rifle_count;
    salvo_engine *engine = battle->flight->engine;
    salvo_shape *shape;
    require_ok(engine, salvo_shape_capsule(engine, (salvo_vec3){0, -1.3, 0}, (salvo_vec3){0}, 0.3, &shape));
    for (size_t index = 0; index < rifle_count; index++)
        add_rifleman(battle, index, shape);
    for (int tick = 0; tick < LIFE_TICKS; tick++)
        step(battle, TICK_SECONDS);
    return battle;
}

static void battle_destroy(void *state) {
    struct battle *battle = state;
    flight_destroy(battle->flight);
    free(battle->rifles);
    free(battle);
}

static struct tick firing_tick(void *state) {
    const struct battle *battle = state;
    struct tick tick = {0};
    for (size_t index = 0; battle->moves_eyes && index < battle->rifle_count; index++)
        set_eye(battle, index);
    step(battle, TICK_SECONDS);
    salvo_events events = salvo_world_events(battle->flight->world);
    for (size_t index = 0; index < events.count; index++) {
        tick.items += salvo_event_at(events, index)->type == SALVO_EVENT_LAUNCH;
        tick.hits += salvo_event_at(events, index)->type == SALVO_EVENT_COLLISION;
    }
    return tick;
}

/* The triggers are pulled one after another, so that every tick has its share of the shots. */
static struct method firing_method(const struct scene *scene, size_t rifle_count, bool moves_eyes) {
    struct battle *battle = battle_create(scene, rifle_count);
    battle->moves_eyes = moves_eyes;
    for (size_t index = 0; index < rifle_count; index++) {
        require_ok(battle->flight->engine,
                   salvo_weapon_trigger(battle->flight->world, battle->rifles[index], 1, true, NULL));
        step(battle, 1.0 / SHOTS_A_SECOND / (double)rifle_count);
    }
    for (int tick = 0; tick < LIFE_TICKS; tick++)
        firing_tick(battle);
    return (struct method){moves_eyes ? "aimed every tick" : "firing", battle, firing_tick, battle_destroy,
                           .ticks_per_round = 60};
}

static struct tick idle_tick(void *state) {
    for (int index = 0; index < STEPS_IN_IDLE_TICK; index++)
        step(state, TICK_SECONDS);
    return (struct tick){.items = STEPS_IN_IDLE_TICK};
}

static struct method idle_method(const struct scene *scene, size_t rifle_count) {
    return (struct method){rifle_count ? "idle rifles" : "no weapons", battle_create(scene, rifle_count),
                           idle_tick, battle_destroy, .ticks_per_round = 10};
}

void bench_weapons(const struct settings *settings, struct report *report) {
    size_t count = settings->quick ? 60 : 1000;
    struct scene scene = scene_arena(count, 0);
    printf("\nweapons: %zu rifles in the arena, at %d shots a second\n", count, SHOTS_A_SECOND);

    struct method firing[] = {firing_method(&scene, count, false), firing_method(&scene, count, true)};
    measure(firing, 2, settings->rounds);
    methods_print(firing, 2, "shot");
    report->invalid |= tick_total(&firing[0], 60).items != count * SHOTS_A_SECOND;
    report_add(report, firing[0].median_tick, AT_MOST, 2, " ms", "1,000 rifles firing, a tick");
    methods_destroy(firing, 2);

    struct method idle[] = {idle_method(&scene, count), idle_method(&scene, 0)};
    measure(idle, 2, settings->rounds);
    printf("  An empty step takes %.0f ns with the rifles idle, and %.0f ns with none.\n", idle[0].cost,
           idle[1].cost);
    report_add(report, cost_ratio(&idle[0], &idle[1]), AT_MOST, 1.1, "x", "1,000 idle rifles against none");
    methods_destroy(idle, 2);
    scene_free(&scene);
}
