#include "match_salvo.h"

#include "bench.h"
#include "flight.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void define_arms(salvo_engine *engine, const struct arms *arms) {
    char components[256], source[1024];
    if (arms->blast_radius > 0)
        snprintf(components, sizeof components,
                 "salvo.DamagingExplosion { damage = %g, explosionRadius = %g, falloff = 'linear' }",
                 arms->damage, arms->blast_radius);
    else
        snprintf(components, sizeof components,
                 "salvo.GravityMovement { gravity = %g }, salvo.ImpactDamage { damage = %g }", arms->gravity,
                 arms->damage);
    snprintf(source, sizeof source,
             "local salvo, name = require 'salvo', '%s'\n"
             "local shot = salvo.projectile(name .. 'Shot') {\n"
             "  startSpeed = %g, maxLifeTime = %g, collisionRadius = 0, components = { %s },\n"
             "}\n"
             "salvo.weapon(name) {\n"
             "  fireRate = %g, continuousFire = true, clipSize = 30, infiniteClip = true,\n"
             "  maxAimDistance = %g,\n"
             "  launchers = { salvo.Launcher { projectilePrefab = shot, offset = { %g, %g, %g } } },\n"
             "}\n",
             arms->name, arms->speed, (double)arms->life_ticks * TICK_SECONDS, components,
             1 / ((double)arms->reload_ticks * TICK_SECONDS), AIM_DISTANCE, MUZZLE_RIGHT, MUZZLE_UP,
             MUZZLE_FORWARD);
    require_ok(engine, salvo_load_string(engine, source, arms->name));
}

static salvo_vec3 vector_of(const float point[3]) {
    return (salvo_vec3){point[0], point[1], point[2]};
}

static salvo_quat rotation_of(const struct bone_pose *pose) {
    return (salvo_quat){pose->rotation[0], pose->rotation[1], pose->rotation[2], pose->rotation[3]};
}

static salvo_shape *make_skeleton(const struct match *match) {
    salvo_compound_part parts[BONES_EACH] = {0};
    salvo_shape *capsules[BONES_EACH], *skeleton;
    for (size_t index = 0; index < BONES_EACH; index++) {
        struct bone bone = match->plan->bones[index];
        require_ok(match->engine,
                   salvo_shape_capsule(match->engine, (salvo_vec3){0, -bone.length / 2, 0},
                                       (salvo_vec3){0, bone.length / 2, 0}, bone.radius, &capsules[index]));
        parts[index].shape = capsules[index];
    }
    require_ok(match->engine, salvo_shape_compound(match->engine, parts, BONES_EACH, &skeleton));
    for (size_t index = 0; index < BONES_EACH; index++)
        salvo_shape_release(capsules[index]);
    return skeleton;
}

static void pose(const struct match *match, size_t character, const struct figure *figure, bool teleports) {
    salvo_pose_def def = {sizeof def,
                          BONES_EACH,
                          figure->bones[0].position,
                          figure->bones[0].rotation,
                          sizeof figure->bones[0],
                          sizeof figure->bones[0],
                          teleports};
    require_ok(match->engine, salvo_body_pose(match->world, match->characters[character], &def));
}

static void add_characters(struct match *match) {
    salvo_shape *skeleton = make_skeleton(match);
    const struct figure *figures = match_figures(match->plan, 0);
    for (size_t index = 0; index < CHARACTER_COUNT; index++) {
        salvo_body_def body = salvo_body_def_default();
        body.shape = skeleton;
        body.position = vector_of(figures[index].root.position);
        body.rotation = rotation_of(&figures[index].root);
        body.center.y = CENTER_HEIGHT;
        body.has_center = true;
        require_ok(match->engine, salvo_target_add(match->world, &body, &match->characters[index]));
        pose(match, index, &figures[index], true);
    }
    salvo_shape_release(skeleton);
}

struct match *match_create(const struct match_plan *plan, double history) {
    struct match *match = allocate(1, sizeof *match);
    match->plan = plan;
    match->engine = start_engine("");
    define_arms(match->engine, &rifle_arms);
    define_arms(match->engine, &launcher_arms);
    salvo_world_def every_event = salvo_world_def_default();
    every_event.history = history;
    require_ok(match->engine, salvo_world_create(match->engine, &every_event, &match->world));
    add_mesh_collider(match->engine, match->world, &plan->ground);
    add_characters(match);
    for (size_t index = 0; index < WEAPON_COUNT; index++) {
        salvo_weapon_def def = salvo_weapon_def_default();
        def.owner = match->characters[character_of(index)];
        require_ok(match->engine,
                   salvo_weapon_add(match->world, arms_of(index)->name, &def, &match->weapons[index]));
        require_ok(match->engine, salvo_weapon_equip(match->world, match->weapons[index], NULL));
    }
    return match;
}

static void give_inputs(const struct match *match) {
    const struct figure *figures = match_figures(match->plan, match->tick + 1);
    for (size_t index = 0; index < CHARACTER_COUNT; index++) {
        salvo_quat rotation = rotation_of(&figures[index].root);
        require_ok(match->engine, salvo_body_move_to(match->world, match->characters[index],
                                                     vector_of(figures[index].root.position), &rotation));
        pose(match, index, &figures[index], false);
    }
    for (size_t index = 0; index < WEAPON_COUNT; index++) {
        struct eye eye = match_eye(match->plan, index, match->tick);
        require_ok(match->engine, salvo_weapon_set_eye(match->world, match->weapons[index],
                                                       vector_of(eye.position), vector_of(eye.direction)));
        if (match->tick == first_shot_tick(index))
            require_ok(match->engine,
                       salvo_weapon_trigger(match->world, match->weapons[index], 1, true, NULL));
    }
}

struct tick match_tick(void *state) {
    struct match *match = state;
    give_inputs(match);
    require_ok(match->engine, salvo_world_step(match->world, TICK_SECONDS));
    match->tick++;
    struct tick tick = {.items = 1};
    struct match_score *score = &match->score;
    salvo_events events = salvo_world_events(match->world);
    for (size_t index = 0; index < events.count; index++) {
        const salvo_event *event = salvo_event_at(events, index);
        if (event->type == SALVO_EVENT_LAUNCH) {
            score->shots++;
        } else if (event->type == SALVO_EVENT_COLLISION) {
            tick.hits++;
            score->ground_hits += !event->body_is_target;
            score->bone_hits += event->body_is_target;
            score->own_bone_hits += event->source == event->body;
        } else if (event->type == SALVO_EVENT_DAMAGE) {
            score->blast_victims += strcmp(event->name, "explosion") == 0;
        } else if (event->type == SALVO_EVENT_DESTROY) {
            tick.expiries += strcmp(event->name, "expired") == 0;
        }
    }
    return tick;
}

void match_destroy(void *state) {
    struct match *match = state;
    salvo_engine_destroy(match->engine);
    free(match);
}
