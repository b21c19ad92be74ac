#include "effects.h"

#include "view.h"

#include <string.h>

#define MAX_SPARKS 500
#define MAX_PUFFS_A_STEP 4
#define MAX_SWEEPS_A_STEP 200
#define MAX_CONTACTS_A_STEP 20
#define MAX_EFFECTS_A_STEP 200
#define SMALLEST_FIREBALL 1.0f
#define MAX_RAYS_A_STEP 200
#define TRACER_PIECES 6
#define BEAM_KINKS 14
#define DEBUG_SECONDS 1.5f

static float between(struct effects *effects, float low, float high) {
    return glm_lerp(low, high, random_fraction(&effects->particles.random));
}

/* Leans away from a surface, if there is one. */
static vec3s scatter(struct effects *effects, vec3s normal, float speed) {
    float height = between(effects, -1, 1), angle = between(effects, 0, FULL_TURN);
    float width = sqrtf(1 - height * height);
    vec3s direction = along(xyz(width * cosf(angle), height, width * sinf(angle)), normal, 0.9f);
    return glms_vec3_scale(direction, speed * between(effects, 0.3f, 1));
}

static void add_sparks(struct effects *effects, struct particle spark, vec3s normal, float count) {
    float radius = spark.radius;
    spark.drag = 2.5f;
    spark.gravity = 5;
    spark.blur = 0.035f;
    spark.radius = spark.last_radius = 0.015f + 0.012f * radius;
    for (int index = 0; index < (int)glm_clamp(count, 0, MAX_SPARKS); index++) {
        spark.velocity = scatter(effects, normal, 4 + 4.5f * radius);
        spark.seconds = between(effects, 0.4f, 1) * fminf(0.35f + 0.25f * radius, 1.2f);
        particles_add(&effects->particles, spark);
    }
}

static void add_fireball(struct effects *effects, struct particle base, vec3s normal) {
    struct particle ring = base, flame = base, smoke = base;
    ring.style = SPRITE_RING;
    ring.radius = 0.2f * base.radius;
    ring.last_radius = base.radius;
    ring.seconds = 0.3f;
    ring.opacity = 0.45f;
    particles_add(&effects->particles, ring);

    flame.style = smoke.style = SPRITE_PUFF;
    flame.drag = smoke.drag = 5;
    flame.gravity = smoke.gravity = -1.2f;
    flame.radius = smoke.radius = 0.12f * base.radius;
    flame.last_radius = 0.36f * base.radius;
    smoke.last_radius = 0.5f * base.radius;
    flame.opacity = 0.75f;
    smoke.color = rgb(0x302E32);
    smoke.opacity = 0.7f;
    smoke.cover = 1;
    for (int index = 0; index < 7; index++) {
        flame.velocity = scatter(effects, normal, 1.8f * base.radius);
        flame.seconds = between(effects, 0.35f, 0.7f);
        smoke.velocity = scatter(effects, normal, 2 * base.radius);
        smoke.seconds = between(effects, 1, 1.8f);
        particles_add(&effects->particles, flame);
        particles_add(&effects->particles, smoke);
    }
}

static void add_effect(struct effects *effects, const salvo_event *event) {
    struct view view = view_of_definition(effects->looks->engine, "effect", event->name, "view");
    vec3s normal = vector_of(event->normal);
    float radius = fmaxf(view_number(&view, "radius", 1.5f), 0.01f);
    struct particle base = {
        .position = along(vector_of(event->position), normal, 0.1f * radius),
        .birth = event->time,
        .radius = radius,
        .color = view_color(&view, "color", rgb(0xFF9933)),
        .opacity = 1,
    };
    add_sparks(effects, base, normal, view_number(&view, "sparks", 20));
    if (radius >= SMALLEST_FIREBALL) add_fireball(effects, base, normal);
    base.last_radius = 0.8f * radius;
    base.radius = 0.5f * radius;
    base.seconds = radius >= SMALLEST_FIREBALL ? 0.35f : 0.12f;
    base.light_radius = 1 + 3 * radius;
    particles_add(&effects->particles, base);
}

static void add_smoke(struct effects *effects, struct particle puff, const struct trail *trail) {
    float count = fminf(ceilf(glms_vec3_norm(puff.span) / (2 * trail->size)), MAX_PUFFS_A_STEP);
    puff.style = SPRITE_PUFF;
    puff.span = glms_vec3_divs(puff.span, count);
    puff.head_delay /= count;
    puff.drag = 1;
    puff.gravity = -0.3f;
    puff.opacity = 0.3f;
    puff.cover = 1;
    for (int index = 0; index < (int)count; index++) {
        puff.velocity = scatter(effects, xyz(0, 0, 0), 2 * trail->size);
        puff.last_radius = trail->size * between(effects, 1.4f, 2.4f);
        particles_add(&effects->particles, puff);
        puff.position = glms_vec3_add(puff.position, puff.span);
        puff.birth += puff.head_delay;
    }
}

static void add_debug_line(struct effects *effects, struct particle line, uint32_t color) {
    line.style = SPRITE_LINE;
    line.seconds = DEBUG_SECONDS;
    line.color = rgb(color);
    line.opacity = 2;
    particles_add(&effects->particles, line);
}

static void add_path(struct effects *effects, const struct look *look, struct waypoint from,
                     struct waypoint to) {
    struct particle piece = {
        .style = SPRITE_RIBBON,
        .position = from.position,
        .span = glms_vec3_sub(to.position, from.position),
        .birth = from.time,
        .head_delay = (float)(to.time - from.time),
        .opacity = 1,
    };
    if (!(glms_vec3_norm2(piece.span) > 1e-8f)) return;
    /* Colours alternate, to show where each step's sweep ends. */
    if (effects->shows_sweeps && effects->sweeps_shown++ < MAX_SWEEPS_A_STEP)
        add_debug_line(effects, piece, fmod(effects->step_start * 30 + 0.25, 1) < 0.5 ? 0x30FFFF : 0x2060FF);
    for (const struct trail *trail = look->trails; trail < look->trails + look->trail_count; trail++) {
        piece.seconds = trail->seconds;
        piece.color = trail->color;
        piece.radius = trail->size / 2;
        piece.last_radius = trail->size / 5;
        if (trail->is_smoke)
            add_smoke(effects, piece, trail);
        else
            particles_add(&effects->particles, piece);
    }
}

static struct waypoint *waypoint_of(struct effects *effects, salvo_id projectile) {
    return &effects->waypoints[(projectile * 0x9E3779B97F4A7C15u >> 40) % WAYPOINT_SLOTS];
}

static void follow(struct effects *effects, salvo_prefab prefab, vec3s at_step_start,
                   struct waypoint reached) {
    const struct look *look = looks_of(effects->looks, prefab);
    const struct waypoint *last = waypoint_of(effects, reached.projectile);
    struct waypoint start = {reached.projectile, at_step_start, effects->step_start};
    add_path(effects, look, last->projectile == reached.projectile ? *last : start, reached);
}

static void follow_event(struct effects *effects, const salvo_event *event) {
    struct waypoint reached = {event->projectile, vector_of(event->position), event->time};
    float elapsed = (float)(event->time - effects->step_start);
    if (event->type != SALVO_EVENT_LAUNCH)
        follow(effects, event->prefab, along(reached.position, vector_of(event->vector), -elapsed), reached);
    *waypoint_of(effects, event->projectile) = reached;
}

/* An instant shot leaves its prefab's trails, and a glow. A strip fades as a whole when an end is near the
 * camera, so the glow is in pieces, which are short at the muzzle. */
static void add_tracer(struct effects *effects, const salvo_event *event) {
    const struct look *look = looks_of(effects->looks, event->prefab);
    struct waypoint from = {event->projectile, vector_of(event->position), event->time};
    struct waypoint to = {event->projectile, vector_of(event->point), event->time};
    struct particle glow = {.position = from.position,
                            .birth = event->time,
                            .seconds = 0.45f,
                            .radius = look->size,
                            .last_radius = look->size / 2,
                            .color = look->color,
                            .opacity = 2};
    for (int halvings = TRACER_PIECES - 1; halvings >= 0; halvings--) {
        vec3s end = glms_vec3_lerp(from.position, to.position, ldexpf(1, -halvings));
        glow.span = glms_vec3_sub(end, glow.position);
        particles_add(&effects->particles, glow);
        glow.position = end;
    }
    add_path(effects, look, from, to);
    *waypoint_of(effects, event->projectile) = to;
}

/* The event comes at a step's end, and stands for all of the step. A straight core, and an arc around it. */
static void add_beam(struct effects *effects, const salvo_event *event) {
    struct view view = view_of_definition(effects->looks->engine, "weapon",
                                          event->weapon_name ? event->weapon_name : "", "view");
    vec3s start = vector_of(event->position), span = glms_vec3_sub(vector_of(event->point), start);
    struct particle piece = {
        .position = start,
        .span = span,
        .birth = effects->step_start,
        /* It outlasts the step a little and is too bright to fade, so that it shows in a pause. */
        .seconds = 1.1f * (float)(event->time - effects->step_start),
        .opacity = 40,
        .radius = 0.035f,
        .last_radius = 0.035f,
        .color = view_color(&view, "color", rgb(0x52C8FF)),
    };
    particles_add(&effects->particles, piece);
    piece.radius = piece.last_radius = 0.02f;
    for (int kink = 1; kink <= BEAM_KINKS; kink++) {
        float part = (float)(kink * kink) / (BEAM_KINKS * BEAM_KINKS);
        vec3s end = glms_vec3_add(along(start, span, part),
                                  scatter(effects, xyz(0, 0, 0), 0.25f * sinf(part * GLM_PIf)));
        piece.span = glms_vec3_sub(end, piece.position);
        particles_add(&effects->particles, piece);
        piece.position = end;
    }
}

static void add_contact(struct effects *effects, const salvo_event *event) {
    vec3s normal = vector_of(event->normal);
    struct particle mark = {.position = vector_of(event->point), .birth = event->time};
    if (effects->shows_sweeps) {
        struct particle line = mark;
        line.span = normal;
        add_debug_line(effects, line, 0xFF40C0);
    }
    if (event->body_is_target) return;
    mark.style = SPRITE_PUFF;
    mark.position = along(mark.position, normal, 0.01f);
    mark.seconds = 6;
    mark.radius = mark.last_radius = 0.05f;
    mark.opacity = 3;
    mark.cover = 1;
    particles_add(&effects->particles, mark);
}

void effects_add_step(struct effects *effects, salvo_world *world, const salvo_projectile_arrays *projectiles,
                      double step_start) {
    particles_expire(&effects->particles, step_start);
    memset(effects->waypoints, 0, sizeof effects->waypoints);
    effects->step_start = step_start;
    effects->sweeps_shown = 0;
    salvo_events events = salvo_world_events(world);
    int contacts = 0, blasts = 0, rays = 0;
    for (size_t index = 0; index < events.count; index++) {
        const salvo_event *event = salvo_event_at(events, index);
        bool is_contact = event->type == SALVO_EVENT_COLLISION;
        if (is_contact || event->type == SALVO_EVENT_LAUNCH || event->type == SALVO_EVENT_DESTROY)
            follow_event(effects, event);
        if (event->type == SALVO_EVENT_RAY && rays++ < MAX_RAYS_A_STEP)
            (event->projectile ? add_tracer : add_beam)(effects, event);
        if (is_contact && contacts++ < MAX_CONTACTS_A_STEP) add_contact(effects, event);
        if (event->type == SALVO_EVENT_EFFECT && blasts++ < MAX_EFFECTS_A_STEP) add_effect(effects, event);
    }
    double now = salvo_world_time(world);
    for (size_t index = 0; index < projectiles->count; index++)
        if (effects->shows_sweeps || looks_of(effects->looks, projectiles->prefabs[index])->trail_count > 0)
            follow(effects, projectiles->prefabs[index], vector_at(projectiles->previous_positions, index),
                   (struct waypoint){projectiles->ids[index], vector_at(projectiles->positions, index), now});
}
